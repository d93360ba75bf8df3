//! Reads a saved or pasted report, in whichever form it is.

use super::input::{self, GZIP_MAGIC, REPORT_LIMIT};
use super::json::{self, Wanted, banners};
use super::{encoding, text};
use crate::model::catalog::Property;
use crate::model::report::{FurtherRuns, Report};
use crate::model::{Error, ErrorKind, Result};
use flate2::read::MultiGzDecoder;
use serde::de::IgnoredAny;
use std::borrow::Cow;
use std::path::Path;

/// The limit of serde_json.
const MAX_JSON_DEPTH: usize = 128;
const FORMS: &str = "we read the output of clinfo, plain or with --json, --raw or -l, and that \
    of AMD's clinfo, also in gzip";

/// Reads a report from a file, or from standard input for `-`. An error names the file.
pub fn report(path: &Path, wanted: Wanted) -> Result<Report> {
    REPORT_LIMIT
        .read_file(path)
        .and_then(|bytes| parse(&bytes, wanted))
        .map_err(|error| error.at(input::name(path)))
}

/// Reads a report from the contents of a file, which may be in gzip.
pub fn parse(bytes: &[u8], wanted: Wanted) -> Result<Report> {
    parse_text(&encoding::decode(&unpack(bytes)?), wanted)
}

/// The `host.name` in the contents of a file, if it has one that is not empty.
pub fn host_name(bytes: &[u8]) -> Option<String> {
    let unpacked = unpack(bytes).ok()?;
    let text = encoding::decode(&unpacked);
    // The hosts of a stream are named one after another, so parsing each report for that would
    // double the time. It is needed only where a tool has changed the report.
    let key = memchr::memmem::find(text.as_bytes(), b"\"host\"")?;
    let host = json::host::read_before_header(&text[key..])
        .or_else(|| parse_text(&text, &|_| false).ok()?.host)?;
    host.name.filter(|name| !name.is_empty())
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    REPORT_LIMIT.check(bytes.len() as u64)?;
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Ok(bytes.into());
    }
    match REPORT_LIMIT.read(MultiGzDecoder::new(bytes), 0) {
        Ok(unpacked) => Ok(unpacked.into()),
        Err(error) if error.kind() == ErrorKind::TooLarge => Err(error.at("unpacked")),
        Err(error) => Err(input::damaged_gzip(error)),
    }
}

fn parse_text(text: &str, wanted: Wanted) -> Result<Report> {
    if text.trim_start().is_empty() {
        return Err(Error::new(
            ErrorKind::Empty,
            "empty; save a report with `clinfo --json > FILE`",
        ));
    }
    let json_error = match parse_json(text, wanted) {
        Ok(Some(report)) => return Ok(report),
        Ok(None) => None,
        Err(error) if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::NewerFormat) => {
            return Err(error);
        }
        Err(error) => Some(error),
    };
    // A human report may stand beside a piece of JSON, so that error counts only if there is none.
    let error = match text::read(text, wanted) {
        Err(error) if error.kind() == ErrorKind::NotAReport => json_error.unwrap_or(error),
        result => return result,
    };
    if error.kind() == ErrorKind::NotAReport {
        return Err(Error::new(error.kind(), format!("{error}; {FORMS}")));
    }
    Err(error)
}

/// `None` if the text is not JSON, and has no JSON report in it.
fn parse_json(text: &str, wanted: Wanted) -> Result<Option<Report>> {
    // Most files are JSON and nothing else. Only if that fails do we look for a report within.
    let start = text.trim_start();
    let mut damage = None;
    if start.starts_with('{') {
        match json::read(text, wanted) {
            Ok(report) => return Ok(Some(report)),
            Err(error) if error.kind() == ErrorKind::Damaged => damage = Some(error),
            Err(error) => return Err(error),
        }
    }
    if start.starts_with('[') && serde_json::from_str::<IgnoredAny>(text).is_ok() {
        let tokens = start.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let is_deep = tokens.take_while(|&byte| byte == b'[').count() > MAX_JSON_DEPTH;
        let cause = if is_deep { "it is nested too deeply" } else { "it is not an object" };
        return Err(json::not_a_report(cause));
    }
    if !banners::has_report(text) {
        // A report whose keys a tool has sorted can be cut off before its platforms.
        return match damage {
            Some(error) if text.contains("\"CL_") || text.contains("\"clinfo\"") => Err(error),
            _ => Ok(None),
        };
    }
    let mut runs = banners::extract(text).peekable();
    let Some(first) = runs.next() else { return Ok(None) };
    // Runs may differ in any property, so all are read where there are several.
    let wanted = if runs.peek().is_some() { &|_: &Property| true } else { wanted };
    // The first attempt's error is the better one: its line and column are those of the file.
    let mut report = json::read(&first, wanted).map_err(|error| damage.unwrap_or(error))?;
    for run in runs {
        match json::read(&run, wanted) {
            Ok(later) => report.note_further_run(&later),
            Err(_) => report.provenance.further_runs = FurtherRuns::Different,
        }
        if report.provenance.further_runs == FurtherRuns::Different {
            break;
        }
    }
    Ok(Some(report))
}
