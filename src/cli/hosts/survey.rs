//! Looks into each file just enough to tell a report, a stream of hosts and anything else apart.

use super::names::FileEndings;
use super::sources::{ReportSource, SourceContent};
use super::stream::{self, SpooledText, StreamContents, StreamHost, TextChunks};
use super::walk::{PathKind, WalkedPath};
use crate::format::input::{self, REPORT_LIMIT};
use crate::format::load;
use crate::model::{Error, ErrorKind, Result};
use serde::de::IgnoredAny;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Something that may be a host.
pub struct HostCandidate {
    /// Its last part is the host's name. A host of a stream lies below the stream's own stem.
    pub stem: PathBuf,
    /// `None` if a folder gives the name.
    pub endings: Option<FileEndings>,
    /// The file or folder, as in `WalkedPath`.
    pub path: PathBuf,
    pub argument: usize,
    pub depth: usize,
    pub claim: HostClaim,
    pub sources: Vec<ReportSource>,
}

/// Why something may be a host, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HostClaim {
    Folder,
    /// It is a file that holds no report.
    OtherFile,
    /// It holds no report, but has the name that the reports have in the other hosts' folders.
    InPlaceOfReport,
    /// It holds a report, or we may not look.
    Report,
    /// A stream names it.
    InStream,
    /// The user named this very file.
    Named,
}

/// What a file holds.
enum FileContents {
    One(SourceContent),
    /// All that came through a pipe.
    Pipe(SpooledText),
    Hosts(Vec<StreamHost>),
}

/// `is_alone`: it is the only argument.
pub fn candidates(found: &WalkedPath, is_alone: bool) -> Vec<HostCandidate> {
    let path = &found.path;
    let (stem, endings) =
        FileEndings::split(if input::is_stdin(path) { "stdin".as_ref() } else { path });
    let mut candidate = HostCandidate {
        stem,
        endings: Some(endings.clone()),
        path: path.clone(),
        argument: found.argument,
        depth: found.depth,
        claim: HostClaim::Report,
        sources: Vec::new(),
    };
    let contents = match &found.kind {
        PathKind::File => look_into(path, found.depth == 0, &endings)
            .unwrap_or_else(|error| FileContents::One(SourceContent::of_error(error))),
        PathKind::NoFile(error) => FileContents::One(SourceContent::NoReport(error.clone())),
        PathKind::Unreadable(error) => FileContents::One(SourceContent::Unreadable(error.clone())),
        PathKind::Folder => {
            (candidate.stem, candidate.endings) = (path.clone(), None);
            FileContents::One(SourceContent::NoReport(Error::new(
                ErrorKind::Empty,
                "has no report",
            )))
        }
    };
    let content = match contents {
        FileContents::Hosts(hosts) => return of_stream(candidate, hosts, is_alone),
        FileContents::One(content) => content,
        FileContents::Pipe(text) => {
            candidate.stem.extend(text.own_name());
            SourceContent::Piped(text)
        }
    };
    candidate.claim = match (&found.kind, &content) {
        (PathKind::File, _) if found.depth == 0 => HostClaim::Named,
        (PathKind::Folder, _) => HostClaim::Folder,
        (_, SourceContent::NoReport(_)) => HostClaim::OtherFile,
        _ => HostClaim::Report,
    };
    candidate.sources.push(ReportSource { origin: input::name(path), content });
    vec![candidate]
}

fn look_into(path: &Path, is_named: bool, endings: &FileEndings) -> Result<FileContents> {
    let (source, is_pipe): (Box<dyn Read>, bool) = if input::is_stdin(path) {
        (Box::new(std::io::stdin()), true)
    } else {
        let file = File::open(path).map_err(|error| input::open_error(path, error))?;
        let is_pipe = !file.metadata()?.is_file();
        (Box::new(file), is_pipe)
    };
    let chunks = TextChunks::open(source)?;
    let file = FileContents::One(SourceContent::File(path.into()));
    let is_json = chunks.current().trim_ascii_start().starts_with(b"{");
    let is_report = stream::begins_as_report(chunks.current());
    // The only stream that begins as a report does is JSON reports joined, each with its name. To look
    // for those in every file of a directory would take a second pass over all its reports.
    if is_report && !is_pipe && !(is_json && is_named) {
        return Ok(file);
    }
    let contents = match stream::split(chunks, is_pipe) {
        Ok(contents) => contents,
        Err(error) if is_report && error.kind() == ErrorKind::TooLarge => {
            return Ok(FileContents::One(SourceContent::Damaged(error)));
        }
        Err(error) => return Err(error),
    };
    match contents {
        StreamContents::Hosts(hosts) => Ok(FileContents::Hosts(hosts)),
        StreamContents::TooManyHosts(error) => {
            Ok(FileContents::One(SourceContent::Unreadable(error)))
        }
        StreamContents::Plain(text) if is_pipe => Ok(FileContents::Pipe(text)),
        StreamContents::Plain(_) if is_named => Ok(file),
        StreamContents::Plain(_) => {
            let bytes = REPORT_LIMIT.read_file(path)?;
            let Err(error) = load::parse(&bytes, &|_| false) else { return Ok(file) };
            // JSON that breaks off may have been a report, so it is not passed over.
            let may_be_cut_report = is_json
                && endings.has_json()
                && serde_json::from_slice::<IgnoredAny>(&bytes).is_err_and(|it| it.is_eof());
            if error.means_no_report() && !may_be_cut_report {
                return Ok(FileContents::One(SourceContent::NoReport(error)));
            }
            Ok(file)
        }
    }
}

fn of_stream(file: HostCandidate, hosts: Vec<StreamHost>, is_alone: bool) -> Vec<HostCandidate> {
    let file_name = input::name(&file.path);
    let is_one_host = hosts.len() == 1;
    // Among other files, one that holds a single host names it as they do.
    let keeps_file_name = is_one_host && !(is_alone && file.depth == 0) && file.path.is_file();
    let claim = if is_one_host && file.depth == 0 { HostClaim::Named } else { HostClaim::InStream };
    let mut candidates = Vec::new();
    for StreamHost { name, texts, failure, spoiled } in hosts {
        let mut stem = file.stem.clone();
        let mut origin = file_name.clone();
        if let Some(name) = name {
            if !keeps_file_name {
                // `tail` and `grep` label their output with the names of files.
                stem.push(FileEndings::split(name.as_ref()).0);
            }
            origin = format!("{origin}: {name}");
        }
        let mut sources = Vec::new();
        for text in texts {
            let content = match spoiled {
                Some(how) => SourceContent::Unreadable(Error::new(ErrorKind::Damaged, how)),
                None => SourceContent::Part(text, failure.clone()),
            };
            sources.push(ReportSource { origin: origin.clone(), content });
        }
        let (endings, path) = (file.endings.clone(), file.path.clone());
        candidates.push(HostCandidate { stem, endings, path, claim, sources, ..file });
    }
    candidates
}
