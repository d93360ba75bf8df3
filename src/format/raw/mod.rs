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

pub struct Tags {
    suffixes: Vec<String>,
    width: usize,
}

pub fn suffix(report: &Report, platform: usize) -> String {
    let stated = report.platforms[platform].properties.icd_suffix_khr.value();
    stated.map_or(format!("P{platform}"), Into::into)
}

impl Tags {
    pub fn new(report: &Report, view: &View) -> Tags {
        let suffixes: Vec<String> = (0..report.platforms.len())
            .map(|index| escape(&suffix(report, index)).into())
            .collect();
        let longest = view.platforms(report).map(|(index, _)| suffixes[index].len()).max();
        let most = view.platforms(report).map(|(_, platform)| platform.online().len()).max();
        Tags { width: longest.unwrap_or(0) + most.unwrap_or(0).to_string().len() + 5, suffixes }
    }

    pub fn tag(&self, platform: usize, device: impl std::fmt::Display) -> String {
        format!(
            "{:width$}",
            format!("[{}/{device}]", self.suffixes[platform]),
            width = self.width.min(u16::MAX.into())
        )
    }
}

pub fn write(lines: &mut LineWriter, properties: &dyn Properties, view: &View) -> io::Result<()> {
    for (property, answer) in view.known(properties) {
        lines
            .indented(property.name, &value::marked(property, answer, properties.gap(property)))?;
    }
    view.unknown(properties).try_for_each(|(key, value)| lines.indented(key, &foreign(value)))
}
