//! Sorts the lines of a text by the hosts that they may be from. Much that looks like a label is
//! none, so whether these are hosts is decided afterwards, by what they hold.

use super::ansible::{self, AnsibleBody, AnsibleHeading};
use super::marks::{self, ToolError};
use super::sender::Sender;
use super::spool::{PieceId, Spool};
use super::unended::UnendedReports;
use crate::format::input::REPORT_LIMIT;
use foldhash::fast::RandomState;
use memchr::memchr_iter;
use std::collections::HashMap;

pub const MAX_HOSTS: usize = 100_000;
/// Each time that a label such as `gpu[1-9000]` comes up, all its hosts must note that. This bounds
/// the memory that a short text can take in that way.
const MAX_MENTIONS: usize = 20_000_000;

const MIXED_UP: &str = "pdsh mixed up its JSON with another host's, since that has no line end; \
    run `clinfo --json; echo` on the hosts";
const CUT_OFF: &str = "pdsh kept only 128 KiB of its JSON; collect the report as text";

/// A word that was seen before a colon.
struct SeenLabel {
    word: Vec<u8>,
    senders: Vec<usize>,
    /// Where its last line went.
    piece: Option<PieceId>,
}

/// What the next line belongs to.
#[derive(Default)]
enum Section {
    /// No heading has been seen.
    #[default]
    Top,
    Block(PieceId),
    AnsibleLines(PieceId),
    /// A JSON object so far. The output in it goes to the piece.
    AnsibleResult(PieceId, Vec<u8>),
    /// dshbak gives the messages of pdsh a heading, as if they were a host's.
    PdshErrors(String),
    /// What Ansible says between its hosts.
    AnsibleOwn,
}

#[derive(Default)]
pub struct LineSorter {
    pub spool: Spool,
    pub senders: Vec<Sender>,
    /// The lines with no label and under no heading, split wherever a JSON document begins.
    pub nameless: Vec<PieceId>,
    /// There were more hosts than we keep.
    pub is_overfull: bool,
    sender_by_name: HashMap<String, usize, RandomState>,
    labels: Vec<SeenLabel>,
    label_by_word: HashMap<Vec<u8>, usize, RandomState>,
    previous_label: Option<usize>,
    unended: UnendedReports,
    mentions: usize,
    section: Section,
    /// A rule and the line after it, until the next shows whether they are a heading.
    held: Vec<Vec<u8>>,
}

impl LineSorter {
    /// Takes a line with its line end.
    pub fn add(&mut self, line: &[u8]) {
        // A carriage return alone ends a line too. clush prints one after its progress, `clush: 2/6`.
        let mut start = 0;
        for end in memchr_iter(b'\r', line) {
            if !matches!(&line[end..], b"\r\n" | b"\r\r\n") {
                self.add_line(&[&line[start..end], b"\n"].concat());
                start = end + 1;
            }
        }
        self.add_line(&line[start..]);
    }

    fn add_line(&mut self, line: &[u8]) {
        let plain;
        let mut line = line;
        // clush and Ansible colour their marks.
        if line.starts_with(b"\x1b") || line.ends_with(b"\x1b[0m\n") {
            plain = anstream::adapter::strip_bytes(line).into_vec();
            line = &plain;
        }
        if let [_, heading] = &self.held[..] {
            let heading = String::from_utf8_lossy(heading.trim_ascii()).into_owned();
            if marks::is_rule(line) && self.open_ruled_heading(heading) {
                self.held.clear();
                return;
            }
            self.release_held();
        }
        if !self.held.is_empty() || marks::is_rule(line) {
            self.held.push(line.into());
        } else {
            self.sort(line);
        }
    }

    /// Call it after the last line.
    pub fn finish(&mut self) {
        self.release_held();
        self.enter(Section::Top);
    }

    fn release_held(&mut self) {
        for line in std::mem::take(&mut self.held) {
            self.sort(&line);
        }
    }

    fn sort(&mut self, line: &[u8]) {
        let mut line = line;
        if let Section::Block(piece) = self.section {
            if let Some(start) = marks::mark_after_json(line) {
                self.spool.append(piece, &line[..start]);
                self.enter(Section::Top);
                line = &line[start..];
            }
        }
        if let Some(name) = marks::our_heading(line) {
            let piece = self.new_block(&[name]);
            return self.enter(Section::Block(piece));
        }
        if let Some(heading) = ansible::heading(line) {
            return self.open_ansible_heading(heading);
        }
        if let Section::PdshErrors(pdsh) = &self.section {
            if let Some(error) = marks::tool_error(pdsh, &String::from_utf8_lossy(line)) {
                self.add_error(error);
            }
            return;
        }
        // Under a heading, what looks like a label is most likely a part of the report.
        if !self.sort_by_labels(line) || !matches!(self.section, Section::Top) {
            self.add_to_section(line);
        }
    }

    /// Gives each part of a line to its label, and says whether it had one.
    fn sort_by_labels(&mut self, line: &[u8]) -> bool {
        let mut rest = line;
        if let Some(label) = self.interrupted_label(line) {
            let own;
            (own, rest) = self.split_at_next_label(label, line);
            self.unended.go_on(own);
            self.add_labelled(label, own);
            self.close_ended_reports();
        }
        while let Some((word, text)) = marks::split_label(rest) {
            let label = self.label(word);
            if self.labels[label].senders.is_empty() {
                let text = String::from_utf8_lossy(text);
                let Some(error) = marks::tool_error(&String::from_utf8_lossy(word), &text) else {
                    break;
                };
                self.add_error(error);
                return true;
            }
            let own;
            (own, rest) = self.split_at_next_label(label, text);
            if let Some(earlier) = self.unended.begin(label, own) {
                self.spoil(earlier, MIXED_UP);
                self.spoil(label, MIXED_UP);
            }
            if own.len() == marks::PDSH_LINE && !marks::begins_as_json_report(own) {
                self.spoil(label, CUT_OFF);
            }
            self.add_labelled(label, own);
            self.close_ended_reports();
        }
        rest.len() < line.len()
    }

    /// The label whose unended JSON the line goes on with, if the line has none of its own.
    fn interrupted_label(&self, line: &[u8]) -> Option<usize> {
        let label = *self.unended.labels.last()?;
        let Some((word, _)) = marks::split_label(line) else { return Some(label) };
        // A few letters of the JSON may be left before the next host's label.
        let name_start = marks::start_in_series(&self.labels[label].word, word)?;
        if name_start > 0 { Some(label) } else { None }
    }

    fn split_at_next_label<'a>(&self, label: usize, text: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let is_json = !self.unended.labels.is_empty() || marks::begins_as_json_report(text);
        let is_known =
            |name: &[u8]| self.sender_by_name.contains_key(&*String::from_utf8_lossy(name));
        let next = marks::next_label_within(&self.labels[label].word, text, is_json, &is_known);
        text.split_at(next.unwrap_or(text.len()))
    }

    /// Hosts that were mixed up get their reports back if those were all the same.
    fn close_ended_reports(&mut self) {
        if self.unended.labels.is_empty() || !self.unended.have_ended() {
            return;
        }
        let ended = std::mem::take(&mut self.unended);
        let Some(report) = ended.common_report() else { return };
        let piece = self.spool.new_piece();
        self.spool.append(piece, &report);
        for label in ended.labels {
            for &sender in &self.labels[label].senders {
                self.senders[sender].labelled = vec![piece];
                self.senders[sender].spoiled = None;
            }
        }
    }

    fn spoil(&mut self, label: usize, how: &'static str) {
        for &sender in &self.labels[label].senders {
            self.senders[sender].spoiled = Some(how);
        }
    }

    fn add_to_section(&mut self, line: &[u8]) {
        match &mut self.section {
            Section::Top => {
                let has_room = self.nameless.len() < MAX_HOSTS;
                self.is_overfull |= !has_room;
                if self.nameless.is_empty() || (line.starts_with(b"{") && has_room) {
                    self.nameless.push(self.spool.new_piece());
                }
                self.spool.append(self.nameless[self.nameless.len() - 1], line);
            }
            Section::Block(piece) => self.spool.append(*piece, line),
            Section::AnsibleLines(_) if ansible::is_warning(line) => {
                self.enter(Section::AnsibleOwn);
            }
            Section::AnsibleLines(piece) => {
                match line.trim_ascii_end().strip_suffix(ansible::FAILURE_SUFFIX) {
                    Some(output) => self.spool.append(*piece, &[output, b"\n"].concat()),
                    None => self.spool.append(*piece, line),
                }
            }
            Section::AnsibleResult(_, object) => {
                if object.len() as u64 <= REPORT_LIMIT.bytes() {
                    object.extend_from_slice(line);
                }
            }
            Section::PdshErrors(_) | Section::AnsibleOwn => {}
        }
    }

    fn add_labelled(&mut self, index: usize, text: &[u8]) {
        let label = &mut self.labels[index];
        let is_same_label = self.previous_label.replace(index) == Some(index);
        // `clush -bL` gives a host's lines under several labels. They stay in order if a piece only
        // grows while it is the last of all its hosts.
        let is_last = match label.senders[..] {
            [only] => self.senders[only].labelled.last() == label.piece.as_ref(),
            _ => is_same_label,
        };
        let piece = match label.piece {
            Some(piece) if is_last => piece,
            _ => {
                self.mentions += label.senders.len();
                if self.mentions > MAX_MENTIONS {
                    self.is_overfull = true;
                    return;
                }
                let piece = *label.piece.insert(self.spool.new_piece());
                for &sender in &label.senders {
                    self.senders[sender].labelled.push(piece);
                    self.senders[sender].is_at_top |= matches!(self.section, Section::Top);
                }
                piece
            }
        };
        let unended = text.strip_suffix(b"\n").unwrap_or(text);
        let unended = unended.strip_suffix(b"\r").unwrap_or(unended);
        let is_broken = unended.len() == marks::SRUN_LINE && marks::is_task(&label.word);
        self.spool.append(piece, if is_broken { unended } else { text });
    }

    fn label(&mut self, word: &[u8]) -> usize {
        if let Some(&index) = self.label_by_word.get(word) {
            return index;
        }
        // Past the limit no host is added, so that all further words can share one entry.
        let word = if self.is_overfull { b"" } else { word };
        let text = String::from_utf8_lossy(word);
        let senders =
            if self.is_overfull { Vec::new() } else { self.senders_of(&marks::hosts_of(&text)) };
        let index = *self.label_by_word.entry(word.into()).or_insert(self.labels.len());
        if index == self.labels.len() {
            self.labels.push(SeenLabel { word: word.into(), senders, piece: None });
        }
        index
    }

    /// The positions of the senders with these names, which are added if they are new.
    fn senders_of(&mut self, names: &[String]) -> Vec<usize> {
        self.mentions += names.len();
        let mut positions = Vec::new();
        for name in names {
            if self.senders.len() > MAX_HOSTS || self.mentions > MAX_MENTIONS {
                self.is_overfull = true;
                break;
            }
            let position = *self.sender_by_name.entry(name.clone()).or_insert(self.senders.len());
            if position == self.senders.len() {
                self.senders.push(Sender { name: name.clone(), ..Sender::default() });
            }
            positions.push(position);
        }
        positions
    }

    fn add_error(&mut self, error: ToolError) {
        for position in self.senders_of(&error.hosts) {
            let sender = &mut self.senders[position];
            // A later message tells only how the tool cleaned up.
            sender.failure.get_or_insert_with(|| error.message.clone());
            sender.node.clone_from(&error.node);
        }
    }

    fn new_block(&mut self, names: &[String]) -> PieceId {
        let piece = self.spool.new_piece();
        for position in self.senders_of(names) {
            self.senders[position].blocks.push(piece);
        }
        piece
    }

    /// Says whether the line between two rules is a heading.
    fn open_ruled_heading(&mut self, heading: String) -> bool {
        if marks::is_pdsh(&heading) {
            self.enter(Section::PdshErrors(heading));
            return true;
        }
        let names = marks::hosts_of(&heading);
        if names.is_empty() {
            return false;
        }
        let piece = self.new_block(&names);
        self.enter(Section::Block(piece));
        true
    }

    fn open_ansible_heading(&mut self, AnsibleHeading { host, failure, body }: AnsibleHeading) {
        let hosts = vec![host];
        let piece = self.new_block(&hosts);
        if let Some(message) = failure {
            self.add_error(ToolError { hosts, node: None, message });
        }
        let section = match body {
            AnsibleBody::Lines => Section::AnsibleLines(piece),
            AnsibleBody::Result(start) => Section::AnsibleResult(piece, start.into_bytes()),
            AnsibleBody::Output(output) => {
                self.add_ansible_output(piece, &output);
                Section::AnsibleOwn
            }
        };
        self.enter(section);
    }

    /// Ansible takes off the last line end, without which a text would seem cut short.
    fn add_ansible_output(&mut self, piece: PieceId, output: &str) {
        self.spool.append(piece, output.as_bytes());
        self.spool.append(piece, b"\n");
    }

    fn enter(&mut self, section: Section) {
        if let Section::AnsibleResult(piece, object) = std::mem::replace(&mut self.section, section)
        {
            self.add_ansible_output(piece, &ansible::output_in(&object));
        }
    }
}
