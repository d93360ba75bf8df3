//! Splits a file or a pipe that holds the output of many hosts.
//!
//! `decode` gives its text, `marks` and `ansible` know how the tools name a host, and `sorter` puts
//! each line under its name, in a `spool`. `unended` helps it with output that has no line end. This
//! file then decides which of the names are hosts.

mod ansible;
mod decode;
mod marks;
mod sender;
mod sorter;
mod spool;
mod unended;

pub use decode::TextChunks;
pub use marks::begins_as_report;

use crate::format::input::REPORT_LIMIT;
use crate::format::load;
use crate::model::{Error, ErrorKind, Result};
use memchr::{memchr_iter, memmem, memrchr};
use sender::Sender;

use sorter::{LineSorter, MAX_HOSTS};
use spool::{PieceId, Spool};
use std::collections::HashMap;
use std::sync::Arc;

/// What a file or a pipe turned out to hold.
pub enum StreamContents {
    /// No names of hosts. The text is there if it was to be kept.
    Plain(SpooledText),
    Hosts(Vec<StreamHost>),
    TooManyHosts(Error),
}

pub struct StreamHost {
    /// `None` for a report that stands among the hosts without a name.
    pub name: Option<String>,
    /// What it printed. There is at least one text, and more if it came up more than once.
    pub texts: Vec<SpooledText>,
    /// What the tool said went wrong.
    pub failure: Option<String>,
    /// How the tool spoiled its output, which is no fault of the host.
    pub spoiled: Option<&'static str>,
}

pub struct SpooledText {
    spool: Arc<Spool>,
    pieces: Vec<PieceId>,
}

impl SpooledText {
    pub fn read(&self) -> Result<Vec<u8>> {
        self.spool.read(&self.pieces)
    }

    /// The `host.name` of a report that was saved with `--with-host`.
    pub fn own_name(&self) -> Option<String> {
        load::host_name(&self.read().ok()?)
    }
}

/// Reads to the end. `keep_text` is for a pipe, which cannot be read again if it is no stream.
pub fn split(mut chunks: TextChunks, keep_text: bool) -> Result<StreamContents> {
    let mut sorter = LineSorter::default();
    let whole_text = sorter.spool.new_piece();
    let start = read_up_to_a_report(&mut chunks)?;
    let mut chunk = &start[..];
    let mut line = Vec::new();
    let mut size = 0;
    let mut is_known_stream = false;
    while !chunk.is_empty() {
        if keep_text {
            sorter.spool.append(whole_text, chunk);
        }
        add_lines(&mut sorter, &mut line, chunk);
        // Only a stream may be larger than one report, so any other input is refused here.
        size += chunk.len() as u64;
        if size > REPORT_LIMIT.bytes() && !is_known_stream {
            is_known_stream = StreamEvidence::of(&sorter).is_stream();
            if !is_known_stream {
                return Err(REPORT_LIMIT.exceeded());
            }
        }
        if is_known_stream && sorter.is_overfull {
            break;
        }
        chunks.advance()?;
        chunk = chunks.current();
    }
    sorter.add(&line);
    sorter.finish();

    let evidence = StreamEvidence::of(&sorter);
    if !evidence.is_stream() {
        let text = SpooledText { spool: Arc::new(sorter.spool), pieces: vec![whole_text] };
        return Ok(StreamContents::Plain(text));
    }
    if sorter.is_overfull {
        let message = format!("more than {MAX_HOSTS} hosts, the limit for a stream");
        return Ok(StreamContents::TooManyHosts(Error::new(ErrorKind::TooLarge, message)));
    }
    Ok(StreamContents::Hosts(hosts(sorter, evidence)))
}

/// The text through the first chunk that speaks of a platform or a device, as every report does.
/// Sorting lines is slower than this search, and endless input of another kind should fail at once.
fn read_up_to_a_report(chunks: &mut TextChunks) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    loop {
        let chunk = chunks.current();
        REPORT_LIMIT.check((text.len() + chunk.len()) as u64)?;
        text.extend_from_slice(chunk);
        let has = |word: &str| memmem::find(chunk, word.as_bytes()).is_some();
        // The first letters are left off, since reports write them in either case.
        if chunk.is_empty() || ["latform", "evice", "CL_"].into_iter().any(has) {
            return Ok(text);
        }
        chunks.advance()?;
    }
}

/// `unended` holds the start of a line from one chunk to the next.
fn add_lines(sorter: &mut LineSorter, unended: &mut Vec<u8>, chunk: &[u8]) {
    let last_line = memrchr(b'\n', chunk).map_or(0, |end| end + 1);
    let after_report = marks::last_joined_report(&chunk[last_line..]).map(|at| last_line + at);
    let mut start = 0;
    for end in memchr_iter(b'\n', chunk).map(|end| end + 1).chain(after_report) {
        if unended.is_empty() {
            sorter.add(&chunk[start..end]);
        } else {
            unended.extend_from_slice(&chunk[start..end]);
            sorter.add(unended);
            unended.clear();
        }
        start = end;
    }
    // A line that is past the limit makes its host fail, whatever more it holds.
    if unended.len() as u64 <= REPORT_LIMIT.bytes() {
        unended.extend_from_slice(&chunk[start..]);
    }
}

/// What shows that the names in a text are those of hosts.
struct StreamEvidence {
    /// How many names have a report. It stops at two.
    senders_with_report: usize,
    has_labelled_report: bool,
    has_failed_host: bool,
    /// The reports under no label or heading, each with its own name if it has one.
    unlabelled: Vec<(PieceId, Option<String>)>,
}

impl StreamEvidence {
    fn of(LineSorter { spool, senders, nameless, .. }: &LineSorter) -> StreamEvidence {
        let mut unlabelled = Vec::new();
        for &piece in nameless {
            if let Some(report) = report_in(spool, &[piece]) {
                unlabelled.push((piece, load::host_name(&report)));
            }
        }
        let mut evidence = StreamEvidence {
            senders_with_report: 0,
            has_labelled_report: false,
            has_failed_host: false,
            unlabelled,
        };
        // `grep -n` numbers lines as srun does tasks, but has no 0, nor a report under one number.
        let has_task_zero = senders.iter().any(|sender| sender.name == "0");
        for sender in senders {
            // After `srun clinfo`, the one report is that of the one task.
            let is_only_task = sender.name == "0" && evidence.unlabelled.len() == 1;
            evidence.has_failed_host |= sender.failure.is_some() && !is_only_task;
            evidence.has_failed_host |= sender.spoiled.is_some();
            if evidence.senders_with_report == 2 {
                continue;
            }
            let may_be_line_number = marks::is_task(sender.name.as_bytes()) && !has_task_zero;
            let report = report_in(spool, &sender.labelled);
            if report.is_some_and(|text| !may_be_line_number || goes_on_after_start(&text)) {
                evidence.has_labelled_report = true;
                evidence.senders_with_report += 1;
            } else if sender.blocks.iter().any(|&block| report_in(spool, &[block]).is_some()) {
                evidence.senders_with_report += 1;
            }
        }
        evidence
    }

    fn is_stream(&self) -> bool {
        let are_all_named = self.unlabelled.iter().all(|(_, name)| name.is_some());
        let is_joined_json = self.unlabelled.len() > 1 && are_all_named;
        // Beside an unlabelled report, one label may be a word before its first line.
        let senders_needed = if self.unlabelled.is_empty() { 1 } else { 2 };
        self.has_failed_host || is_joined_json || self.senders_with_report >= senders_needed
    }

    fn is_host(&self, sender: &Sender, spool: &Spool) -> bool {
        if sender.failure.is_some() || sender.spoiled.is_some() || !sender.blocks.is_empty() {
            return true;
        }
        // Among labelled reports, a label with none is a host that printed an error.
        let is_among_labels = self.has_labelled_report && sender.is_at_top;
        is_among_labels || report_in(spool, &sender.labelled).is_some()
    }
}

fn hosts(sorter: LineSorter, evidence: StreamEvidence) -> Vec<StreamHost> {
    let spool = Arc::new(sorter.spool);
    let text = |pieces: Vec<PieceId>| SpooledText { spool: spool.clone(), pieces };
    let mut hosts = Vec::new();
    let mut nodes_of_tasks = Vec::new();
    for sender in sorter.senders {
        if !evidence.is_host(&sender, &spool) {
            continue;
        }
        let mut texts: Vec<_> = sender.blocks.iter().map(|&block| text(vec![block])).collect();
        if texts.is_empty() || !sender.labelled.is_empty() {
            texts.push(text(sender.labelled));
        }
        if marks::is_task(sender.name.as_bytes()) {
            let node = texts[0].own_name().or(sender.node);
            nodes_of_tasks.extend(node.map(|node| (hosts.len(), node)));
        }
        let Sender { name, failure, spoiled, .. } = sender;
        hosts.push(StreamHost { name: Some(name), texts, failure, spoiled });
    }
    name_tasks_by_node(&mut hosts, &nodes_of_tasks);
    for (piece, name) in evidence.unlabelled {
        hosts.push(StreamHost {
            name,
            texts: vec![text(vec![piece])],
            failure: None,
            spoiled: None,
        });
    }
    hosts
}

/// Tasks that share a node keep their numbers, since each may have been given other devices.
fn name_tasks_by_node(hosts: &mut [StreamHost], nodes_of_tasks: &[(usize, String)]) {
    let mut tasks_on_node: HashMap<&str, usize> = HashMap::new();
    for (_, node) in nodes_of_tasks {
        *tasks_on_node.entry(node).or_default() += 1;
    }
    for (position, node) in nodes_of_tasks {
        if tasks_on_node[node.as_str()] == 1 {
            hosts[*position].name = Some(node.clone());
        }
    }
}

/// Whether the text has the first line of a report, and ends with another.
fn goes_on_after_start(text: &[u8]) -> bool {
    let last_line = memrchr(b'\n', text.trim_ascii_end()).unwrap_or(0);
    begins_as_report(text) && !begins_as_report(&text[last_line..])
}

/// The text of the pieces if it is a report, even a damaged one.
fn report_in(spool: &Spool, pieces: &[PieceId]) -> Option<Vec<u8>> {
    let text = spool.read(pieces).ok()?;
    let is_report = begins_as_report(&text)
        || !load::parse(&text, &|_| false).is_err_and(|error| error.means_no_report());
    if is_report { Some(text) } else { None }
}
