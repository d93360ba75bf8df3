//! The places where one host's report may be, and the reading of one report from them.

use super::stream::SpooledText;
use crate::analysis::diff::{ReportComparison, Rules};
use crate::cli::source::notes_on_text;
use crate::format::input::REPORT_LIMIT;
use crate::format::json::Wanted;
use crate::format::load;
use crate::format::screen::shorten;
use crate::model::report::{FurtherRuns, Problem, ProblemKind, Report};
use crate::model::{Error, ErrorKind, Result};
use std::path::PathBuf;
use std::time::SystemTime;

/// The most characters of a host's own error that a message quotes.
const QUOTED: usize = 120;

/// A file, or a part of a stream.
pub struct ReportSource {
    /// What a message calls it.
    pub origin: String,
    pub content: SourceContent,
}

pub enum SourceContent {
    File(PathBuf),
    /// All that came through a pipe.
    Piped(SpooledText),
    /// A host's part of a stream, with what the tool said went wrong.
    Part(SpooledText, Option<String>),
    /// It is known to hold no report.
    NoReport(Error),
    /// It is known to hold one that we cannot use.
    Damaged(Error),
    /// We could not read it, which says nothing of the host.
    Unreadable(Error),
}

impl SourceContent {
    /// For a file that could not be read to its end.
    pub fn of_error(error: Error) -> SourceContent {
        match error.kind() {
            ErrorKind::TooLarge => SourceContent::NoReport(error),
            ErrorKind::Io(_) => SourceContent::Unreadable(error),
            _ => SourceContent::Damaged(error),
        }
    }
}

/// How to read the hosts.
#[derive(Clone, Copy)]
pub struct ReadingRules {
    /// `--show-unread`: print every note, and the lines of a text that were not understood.
    pub show_unread: bool,
    /// The command's status is a verdict, which must not rest on one of two reports that differ.
    pub is_gate: bool,
}

/// What came of reading one host.
pub struct HostReading<T> {
    pub origin: String,
    /// The error starts with the origin.
    pub report: Result<T>,
    pub problems: Vec<Problem>,
    pub is_our_fault: bool,
    /// What to tell stderr.
    pub notes: Vec<String>,
}

impl ReportSource {
    /// The error does not name the origin.
    fn load(&self, wanted: Wanted) -> Result<Report> {
        match &self.content {
            SourceContent::File(path) => load::parse(&REPORT_LIMIT.read_file(path)?, wanted),
            SourceContent::Piped(text) => load::parse(&text.read()?, wanted),
            SourceContent::Part(text, failure) => load_part(&text.read()?, failure, wanted),
            SourceContent::NoReport(error)
            | SourceContent::Damaged(error)
            | SourceContent::Unreadable(error) => Err(error.clone()),
        }
    }

    /// The `host.name` of a report that was saved with `--with-host`.
    pub fn own_name(&self) -> Option<String> {
        match &self.content {
            SourceContent::File(path) => load::host_name(&REPORT_LIMIT.read_file(path).ok()?),
            SourceContent::Piped(text) | SourceContent::Part(text, _) => text.own_name(),
            _ => None,
        }
    }

    fn lacks_report(&self, loaded: &Result<Report>) -> bool {
        matches!(self.content, SourceContent::NoReport(_))
            || loaded.as_ref().is_err_and(Error::means_no_report)
    }

    fn is_unreadable(&self, loaded: &Result<Report>) -> bool {
        match self.content {
            SourceContent::Unreadable(_) => true,
            // A dangling link is a file that the host did not write.
            SourceContent::NoReport(_) => false,
            _ => loaded.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::Io(_))),
        }
    }

    fn modified(&self) -> Option<SystemTime> {
        let SourceContent::File(path) = &self.content else { return None };
        path.metadata().ok()?.modified().ok()
    }
}

fn load_part(text: &[u8], failure: &Option<String>, wanted: Wanted) -> Result<Report> {
    match load::parse(text, wanted) {
        Ok(mut report) => {
            // A command that crashed or timed out may have left what looks like a whole report.
            if let Some(failure) = failure {
                if report.problems.is_empty() {
                    let message = format!("the command failed: {failure}");
                    report.problems.push(Problem::new(ProblemKind::Other, message));
                }
            }
            Ok(report)
        }
        Err(error) if error.means_no_report() => {
            let printed = String::from_utf8_lossy(text);
            let last_line = printed.trim().lines().next_back().map(|line| shorten(line, QUOTED));
            let cause = match (last_line, failure) {
                (Some(line), Some(failure)) => format!("{line} ({failure})"),
                (Some(line), None) => line.into(),
                (None, Some(failure)) => failure.clone(),
                (None, None) => return Err(Error::new(ErrorKind::Empty, "no report")),
            };
            Err(Error::new(ErrorKind::NotAReport, format!("no report: {cause}")))
        }
        Err(error) => Err(error),
    }
}

/// Reads all of a host's sources, of which the most faithful comes first, and gives one report.
pub fn read(sources: &[ReportSource], wanted: Wanted, rules: ReadingRules) -> HostReading<Report> {
    // Two reports are compared in full, so that every command finds the same disagreements.
    let wanted: Wanted = if sources.len() > 1 { &|_| true } else { wanted };
    let loaded = sources.iter().map(|source| (source, source.load(wanted)));
    let (mut others, mut reports): (Vec<_>, Vec<_>) =
        loaded.partition(|(source, loaded)| source.lacks_report(loaded));
    if reports.is_empty() {
        reports.push(others.remove(0));
    }
    let mut notes = Vec::new();
    for (source, _) in others {
        if matches!(source.content, SourceContent::NoReport(_)) {
            notes.push(format!("{}: skipped, since it is no clinfo report", source.origin));
        }
    }

    let unreadable = reports.iter().position(|(source, loaded)| source.is_unreadable(loaded));
    let rival = reports.iter().skip(1).find(|(_, loaded)| !agree(&reports[0].1, loaded));
    let mut chosen = unreadable.unwrap_or(0);
    if let (Some((rival, _)), None) = (rival, unreadable) {
        let first = &reports[0].0.origin;
        let disagreement = if rival.origin == *first {
            "it has two reports that disagree".into()
        } else {
            format!("it disagrees with {}, which is of the same host", rival.origin)
        };
        if rules.is_gate {
            return undecided(first, format!("{disagreement}; keep one of them"), notes);
        }
        chosen = newest(&reports);
        notes.push(format!("{first}: {disagreement}; {} was read", reports[chosen].0.origin));
    }

    let (source, loaded) = reports.swap_remove(chosen);
    let origin = source.origin.clone();
    let mut problems = Vec::new();
    if let Ok(report) = &loaded {
        if rules.is_gate {
            if let Some(cause) = why_one_run_is_not_enough(report) {
                return undecided(&origin, cause.into(), notes);
            }
        }
        notes.extend(notes_on_text(&origin, report, rules.show_unread));
        problems.clone_from(&report.problems);
    }
    let report = loaded.map_err(|error| error.at(&origin));
    HostReading { origin, report, problems, is_our_fault: unreadable.is_some(), notes }
}

fn why_one_run_is_not_enough(report: &Report) -> Option<&'static str> {
    let has_name = report.host.as_ref().is_some_and(|host| host.name.is_some());
    match report.provenance.further_runs {
        FurtherRuns::None => None,
        _ if has_name => Some(
            "it holds several runs, which count as hosts only if each has a name \
            and the file itself is an argument",
        ),
        FurtherRuns::Same => None,
        FurtherRuns::Different => Some(
            "it holds several runs that differ, and no host names; \
            collect them with `clinfo -H` or `clinfo --json --with-host`",
        ),
    }
}

fn agree(first: &Result<Report>, second: &Result<Report>) -> bool {
    let (Ok(old), Ok(new)) = (first, second) else { return first.is_err() && second.is_err() };
    let differences = ReportComparison::new(old, new, &Rules::default()).everything();
    old.problems.is_empty() == new.problems.is_empty() && !differences.different
}

/// The position of the file that was written last. Of equals it is the first.
fn newest(reports: &[(&ReportSource, Result<Report>)]) -> usize {
    let positions = (0..reports.len()).rev();
    positions.max_by_key(|&position| reports[position].0.modified()).unwrap_or(0)
}

/// The reading of a host of which we cannot tell which report to judge.
fn undecided(origin: &str, cause: String, notes: Vec<String>) -> HostReading<Report> {
    let report = Err(Error::new(ErrorKind::NotAReport, cause).at(origin));
    HostReading { origin: origin.into(), report, problems: Vec::new(), is_our_fault: true, notes }
}

impl HostReading<Report> {
    /// Replaces the report with what `keep` makes of it.
    pub fn map<T>(self, keep: impl FnOnce(Report) -> T) -> HostReading<T> {
        let HostReading { origin, report, problems, is_our_fault, notes } = self;
        HostReading { origin, report: report.map(keep), problems, is_our_fault, notes }
    }
}
