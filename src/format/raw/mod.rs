//! The raw report's lines: `[SUFFIX/N]  KEY  value`.

mod value;

pub use value::{answer, foreign, value};
pub(super) use value::{join, of};

use super::View;
use super::lines::LineWriter;
use crate::model::catalog::Properties;
use crate::model::report::Report;
use crate::model::text::escape;
use std::io;

pub const LOADER_TAG: &str = "[OCLICD/*] ";

/// Makes the `[SUFFIX/N]` that opens a line, at one width for the whole report.
pub struct Tags {
    suffixes: Vec<String>,
    width: usize,
}

/// The platform's ICD suffix, or one made from its index.
pub fn suffix(report: &Report, platform: usize) -> String {
    match report.platforms[platform].properties.icd_suffix_khr.value() {
        Some(stated) => stated.into(),
        None => format!("P{platform}"),
    }
}

impl Tags {
    pub fn new(report: &Report, view: &View) -> Tags {
        let suffixes: Vec<String> = (0..report.platforms.len())
            .map(|index| escape(&suffix(report, index)).into())
            .collect();
        let (mut longest_suffix, mut most_devices) = (0, 0);
        for (index, platform) in view.platforms(report) {
            longest_suffix = longest_suffix.max(suffixes[index].len());
            most_devices = most_devices.max(platform.online().len());
        }
        let width = longest_suffix + most_devices.to_string().len() + "[/]  ".len();
        // `format!` panics on a greater width.
        Tags { suffixes, width: width.min(u16::MAX.into()) }
    }

    pub fn tag(&self, platform: usize, device: impl std::fmt::Display) -> String {
        let tag = format!("[{}/{device}]", self.suffixes[platform]);
        format!("{tag:width$}", width = self.width)
    }
}

/// Writes the lines of one platform, device or loader.
pub fn write(lines: &mut LineWriter, properties: &dyn Properties, view: &View) -> io::Result<()> {
    for (property, answer) in view.known(properties) {
        let text = value::marked(property, answer, properties.gap(property));
        lines.indented(property.name, &text)?;
    }
    for (key, value) in view.unknown(properties) {
        lines.indented(key, &foreign(value))?;
    }
    Ok(())
}
