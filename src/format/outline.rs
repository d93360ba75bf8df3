//! The order of sections, headings and blank lines, which the human and raw reports share.

use super::lines::{ELLIPSIS, INCOMPLETE, LineWriter};
use super::raw::foreign;
use super::{Format, View, human, json, list, raw};
use crate::model::catalog::{Properties, key};
use crate::model::report::{Platform, Report};
use crate::model::value::Failure;
use std::io::{self, Write};

/// Writes one human or raw report.
struct ReportWriter<'a> {
    lines: LineWriter<'a>,
    report: &'a Report,
    view: &'a View,
    tags: raw::Tags,
    is_human: bool,
}

/// Writes the part of the report that the view shows, in its format.
pub fn write_report(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    if view.format == Format::Json {
        return json::write(out, &json::document(report, view));
    }
    if report.problems.is_empty() {
        return write_text(out, report, view);
    }
    let mut text = Vec::new();
    write_text(&mut text, report, view)?;
    // Scripts take an empty output to mean that there is no device.
    if !text.is_empty() {
        writeln!(text, "{INCOMPLETE}")?;
    }
    out.write_all(&text)
}

fn write_text(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    if view.list {
        return list::write(out, report, view);
    }
    let lines = LineWriter { out, tag: String::new() };
    let tags = raw::Tags::new(report, view);
    ReportWriter { lines, report, view, tags, is_human: view.format == Format::Human }.write()
}

impl ReportWriter<'_> {
    fn write(&mut self) -> io::Result<()> {
        let ReportWriter { report, view, .. } = *self;
        self.count(
            ["Number of platforms", "#PLATFORMS"],
            Ok(report.listed_platforms().len()),
            report.may_lack_platforms,
        )?;
        if view.shows_platforms() {
            for (_, platform) in view.platforms(report) {
                self.properties(&platform.properties)?;
                self.blank_line()?;
            }
        }
        for (index, platform) in view.platforms(report) {
            self.platform_with_devices(index, platform)?;
        }
        self.lines.tag.clear();
        if let Some(behavior) = &report.null_behavior {
            if self.is_human && view.is_whole() {
                human::null_behavior::write(&mut self.lines, report, behavior)?;
            }
        }
        if view.shows_loader() {
            self.loader()?;
        }
        self.lines.tag.clear();
        if view.is_whole() {
            for (key, value) in &report.unknown {
                self.lines.at_margin(key, &foreign(value))?;
            }
        }
        Ok(())
    }

    /// Only the whole report has blank lines.
    fn blank_line(&mut self) -> io::Result<()> {
        if self.view.is_whole() { self.lines.blank() } else { Ok(()) }
    }

    fn set_tag(&mut self, platform: usize, device: impl std::fmt::Display) {
        if !self.is_human {
            self.lines.tag = self.tags.tag(platform, device);
        }
    }

    /// Writes the size of a list under its human or raw label.
    ///
    /// A list that failed is shown also with `-d`: the reader must not take it for an empty one.
    fn count(
        &mut self,
        [human, raw]: [&str; 2],
        count: Result<usize, &Failure>,
        may_be_more: bool,
    ) -> io::Result<()> {
        let label = if self.is_human { human } else { raw };
        match count {
            Ok(count) if self.view.is_whole() => {
                let more = if may_be_more { " or more" } else { "" };
                self.lines.at_margin(label, &format!("{count}{more}"))
            }
            Err(failure) if self.view.patterns.is_empty() => {
                self.lines.at_margin(label, &failure.to_string())
            }
            _ => Ok(()),
        }
    }

    fn properties(&mut self, properties: &dyn Properties) -> io::Result<()> {
        if self.is_human {
            human::write(&mut self.lines, properties, self.report)
        } else {
            raw::write(&mut self.lines, properties, self.view)
        }
    }

    fn platform_with_devices(&mut self, index: usize, platform: &Platform) -> io::Result<()> {
        self.set_tag(index, "*");
        if self.view.patterns.is_empty() {
            let name = &key::CL_PLATFORM_NAME;
            let label = if self.is_human { name.label } else { name.name };
            let text = raw::of(&platform.properties, name).unwrap_or_default();
            self.lines.indented(label, &text)?;
        }
        let count = platform.devices.as_ref().map(Vec::len);
        self.count(["Number of devices", "#DEVICES"], count, platform.may_lack_devices)?;
        for (number, device) in self.view.devices(index, platform.online()) {
            self.set_tag(index, number);
            // Without a mark, lines that have lost their start would read as the last device's.
            let lacks_name = device.properties.entry(&key::CL_DEVICE_NAME).is_none();
            if self.is_human && self.report.provenance.from_text && lacks_name && number > 0 {
                self.lines.indented(ELLIPSIS.trim(), "")?;
            }
            self.properties(&device.properties)?;
            if number + 1 < platform.online().len() || self.has_blank_line_after(index, number) {
                self.blank_line()?;
            }
        }
        if let Some(offline) = &platform.offline {
            self.blank_line()?;
            // The original clinfo has this misspelling, and scripts may match it.
            let labels = ["Number of offine devices (AMD)", "#OFFDEVICES"];
            self.count(labels, offline.as_ref().map(Vec::len), false)?;
            for (number, device) in self.view.devices(index, platform.offline()) {
                self.set_tag(index, -(number as isize));
                self.properties(&device.properties)?;
                if self.has_blank_line_after(index, number) {
                    self.blank_line()?;
                }
            }
        }
        self.blank_line()
    }

    /// The original clinfo spaces the devices of platform P by the device count of platform 2P.
    /// That doubles some blank lines, and byte-for-byte comparisons see them.
    fn has_blank_line_after(&self, platform: usize, device: usize) -> bool {
        let count = self.report.platforms.get(2 * platform).map_or(0, |other| other.online().len());
        count == 0 || device + 1 < count
    }

    fn loader(&mut self) -> io::Result<()> {
        let loader = &self.report.loader;
        if let Some(properties) = &loader.properties {
            if self.is_human {
                if self.report.null_behavior.is_some() || self.report.platforms.is_empty() {
                    self.lines.blank()?;
                }
                writeln!(self.lines.out, "ICD loader properties")?;
            } else {
                self.lines.tag = raw::LOADER_TAG.into();
            }
            self.properties(properties)?;
        }
        if self.is_human { human::version_notes(self.lines.out, self.report) } else { Ok(()) }
    }
}
