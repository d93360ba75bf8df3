//! Reads a saved or pasted report, in whichever form it is.

use super::json::{self, Wanted, banners};
use super::{input, text};
use crate::model::report::Report;
use crate::model::{Error, ErrorKind, Result};
use flate2::read::MultiGzDecoder;
use std::path::Path;

const LIMIT: input::SizeLimit = input::SizeLimit { mebibytes: 64, what: "a saved report" };
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const FORMS: &str = "we read the output of clinfo, plain or with --json, --raw or -l, and that \
    of AMD's clinfo, also in gzip";

/// `-` is standard input. An error names the file.
pub fn report(path: &Path, wanted: Wanted) -> Result<Report> {
    let bytes = input::read(path, LIMIT.mebibytes, LIMIT.what);
    bytes.and_then(|bytes| parse(&bytes, wanted)).map_err(|error| error.at(input::name(path)))
}

pub fn parse(bytes: &[u8], wanted: Wanted) -> Result<Report> {
    LIMIT.check(bytes.len() as u64)?;
    if !bytes.starts_with(&GZIP_MAGIC) {
        return parse_plain(bytes, wanted);
    }
    let unpacked =
        LIMIT.read(MultiGzDecoder::new(bytes), 0).map_err(|error| match error.kind() {
            ErrorKind::TooLarge => error.at("unpacked"),
            _ => Error::new(ErrorKind::Damaged, error).at("damaged or truncated gzip"),
        })?;
    parse_plain(&unpacked, wanted)
}

fn parse_plain(bytes: &[u8], wanted: Wanted) -> Result<Report> {
    // This follows a byte order mark, so the UTF-16 of a PowerShell redirect reads too.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim_start().is_empty() {
        return Err(Error::new(
            ErrorKind::Empty,
            "empty; save a report with `clinfo --json > FILE`",
        ));
    }
    let as_json = match parse_json(&text, wanted) {
        Some(Ok(report)) => return Ok(report),
        Some(Err(error))
            if matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::NewerFormat) =>
        {
            return Err(error);
        }
        other => other,
    };
    // A human report may stand beside a piece of JSON.
    let result = match text::read(&text, wanted) {
        Err(error) if error.kind() == ErrorKind::NotAReport => as_json.unwrap_or(Err(error)),
        as_text => as_text,
    };
    result.map_err(|error| match error.kind() {
        ErrorKind::NotAReport => Error::new(error.kind(), format!("{error}; {FORMS}")),
        _ => error,
    })
}

/// `None` if the text is not JSON, and has no JSON report in it.
fn parse_json(text: &str, wanted: Wanted) -> Option<Result<Report>> {
    let start = text.trim_start();
    let clean = start.starts_with('{').then(|| json::read(text, wanted));
    if clean
        .as_ref()
        .is_some_and(|read| !matches!(read, Err(error) if error.kind() == ErrorKind::Damaged))
    {
        return clean;
    }
    if start.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        let is_deep =
            start.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(129).eq([b'['; 129]);
        let cause = if is_deep { "it is nested too deeply" } else { "it is not an object" };
        return Some(Err(json::not_a_report(cause)));
    }
    if !banners::has_report(text) {
        // Only a report that a tool has sorted can be cut off before its platforms.
        return clean.filter(|_| text.contains("\"CL_") || text.contains("\"clinfo\""));
    }
    let extracted = banners::extract(text)?;
    Some(match json::read(&extracted.json, wanted) {
        Ok(mut report) => {
            report.provenance.has_second_run = extracted.has_second_run;
            Ok(report)
        }
        // The first attempt's line and column are those of the file.
        Err(error) => clean.unwrap_or(Err(error)),
    })
}
