//! The library's ways to read and write a report and its fields.

use super::view::{Format, View};
use super::{json, load, raw};
use crate::model::catalog::AnyField;
use crate::model::report::Report;
use crate::model::text::escape;
use crate::model::{Error, Result};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::io::Write;
use std::path::Path;

impl Report {
    /// Reads a report from a file, in any of the forms that `clinfo FILE` reads.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is no report, or is past a limit. The message names it.
    pub fn load(path: impl AsRef<Path>) -> Result<Report> {
        // To a program, `-` is a file like any other.
        let path = path.as_ref();
        let path = if super::input::is_stdin(path) { Path::new("./-") } else { path };
        load::report(path, &|_| true).map(Report::for_library)
    }

    /// Reads a report from the content of a file, as [`load`](Report::load) does.
    ///
    /// # Errors
    ///
    /// Fails if the bytes are no report, or are past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Report> {
        load::parse(bytes, &|_| true).map(Report::for_library)
    }

    /// Writes the report as `clinfo` prints it. [`Format::Json`] is the form in which to save one.
    ///
    /// # Errors
    ///
    /// Fails only if `out` does.
    pub fn write(&self, mut out: impl Write, format: Format) -> Result<()> {
        Ok(super::outline::write_report(&mut out, self, &View::whole(self, format))?)
    }
}

impl std::str::FromStr for Report {
    type Err = Error;

    fn from_str(text: &str) -> Result<Report> {
        Report::from_bytes(text.as_bytes())
    }
}

/// As the JSON report.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::document(self, &View::whole(self, Format::Json)).serialize(serializer)
    }
}

/// From the JSON report, ours or the original clinfo's, or the same structure in any format that
/// describes itself.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Node {
///     rack: u32,
///     opencl: clinfo::Report,
/// }
///
/// # let report: clinfo::Report = r#"{ "platforms": [{}], "devices": [{ "online": [
/// #     { "CL_DEVICE_NAME": "Example GPU" }
/// # ] }] }"#.parse()?;
/// let json = serde_json::to_string(&Node { rack: 7, opencl: report.clone() })?;
/// let node: Node = serde_json::from_str(&json)?;
/// assert_eq!(node.opencl, report);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<'de> Deserialize<'de> for Report {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Report, D::Error> {
        // The reader works on JSON text. A `serde_json::Value` on the way there would drop repeated
        // keys, and the original clinfo repeats one for each version of OpenCL C.
        let mut text = Vec::new();
        serde_transcode::transcode(deserializer, &mut serde_json::Serializer::new(&mut text))
            .map_err(D::Error::custom)?;
        if !text.starts_with(b"{") {
            return Err(D::Error::custom(json::not_a_report("it is not an object")));
        }
        let report = json::read(&String::from_utf8_lossy(&text), &|_| true);
        report.map(Report::for_library).map_err(D::Error::custom)
    }
}

impl fmt::Display for AnyField<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match raw::of(self.properties, self.property) {
            Some(text) => f.pad(&escape(&text)),
            None => f.pad("<not asked>"),
        }
    }
}
