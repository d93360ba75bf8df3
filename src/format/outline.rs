//! The order of sections, headings and blank lines, which the human and raw reports share.

use super::lines::LineWriter;
use super::raw::foreign;
use super::{Format, View, human, json, list, raw};
use crate::model::catalog::{Properties, key};
use crate::model::report::{Device, Platform, Report};
use crate::model::value::Failure;
use std::io::{self, Write};

struct ReportWriter<'a> {
    lines: LineWriter<'a>,
    report: &'a Report,
    view: &'a View,
    tags: raw::Tags,
    human: bool,
}

pub fn write_report(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    match view.format {
        Format::Json => json::write(out, &json::document(report, view)),
        _ if view.list => list::write(out, report, view),
        Format::Human | Format::Raw => write(out, report, view),
    }
}

fn write(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    let lines = LineWriter { out, tag: String::new() };
    let tags = raw::Tags::new(report, view);
    ReportWriter { lines, report, view, tags, human: view.format == Format::Human }.write()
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
                self.gap()?;
            }
        }
        for (index, platform) in view.platforms(report) {
            self.platform_with_devices(index, platform)?;
        }
        self.lines.tag.clear();
        if let Some(behavior) =
            report.null_behavior.as_ref().filter(|_| self.human && view.is_whole())
        {
            human::null_behavior::write(&mut self.lines, report, behavior)?;
        }
        if view.shows_loader() {
            self.loader()?;
        }
        self.lines.tag.clear();
        for (key, value) in report.unknown.iter().filter(|_| view.is_whole()) {
            self.lines.at_margin(key, &foreign(value))?;
        }
        Ok(())
    }

    fn gap(&mut self) -> io::Result<()> {
        if self.view.is_whole() { self.lines.blank() } else { Ok(()) }
    }

    fn tag(&mut self, platform: usize, device: impl std::fmt::Display) {
        if !self.human {
            self.lines.tag = self.tags.tag(platform, device);
        }
    }

    /// A list that failed is shown in every view: the reader must not take it for an empty one.
    fn count(
        &mut self,
        [human, raw]: [&str; 2],
        count: Result<usize, &Failure>,
        may_be_more: bool,
    ) -> io::Result<()> {
        let label = if self.human { human } else { raw };
        match count {
            Ok(count) if self.view.is_whole() => self
                .lines
                .at_margin(label, &format!("{count}{}", if may_be_more { " or more" } else { "" })),
            Err(failure) if self.view.patterns.is_empty() => {
                self.lines.at_margin(label, &failure.to_string())
            }
            _ => Ok(()),
        }
    }

    fn properties(&mut self, properties: &dyn Properties) -> io::Result<()> {
        if self.human {
            human::write(&mut self.lines, properties, self.report)
        } else {
            raw::write(&mut self.lines, properties, self.view)
        }
    }

    fn platform_with_devices(&mut self, index: usize, platform: &Platform) -> io::Result<()> {
        self.tag(index, "*");
        if self.view.patterns.is_empty() {
            let name = &key::CL_PLATFORM_NAME;
            let text = raw::of(&platform.properties, name);
            self.lines.indented(
                if self.human { name.label } else { name.name },
                &text.unwrap_or_default(),
            )?;
        }
        let size = |devices: &[Device]| devices.len();
        self.count(
            ["Number of devices", "#DEVICES"],
            platform.devices.as_deref().map(size),
            platform.may_lack_devices,
        )?;
        for (number, device) in self.view.devices(index, platform.online()) {
            self.tag(index, number);
            self.properties(&device.properties)?;
            if number + 1 < platform.online().len() || self.has_gap_after(index, number) {
                self.gap()?;
            }
        }
        if let Some(offline) = &platform.offline {
            self.gap()?;
            // The misspelling is part of the interface.
            self.count(
                ["Number of offine devices (AMD)", "#OFFDEVICES"],
                offline.as_deref().map(size),
                false,
            )?;
            for (number, device) in self.view.devices(index, platform.offline()) {
                self.tag(index, -(number as isize));
                self.properties(&device.properties)?;
                if self.has_gap_after(index, number) {
                    self.gap()?;
                }
            }
        }
        self.gap()
    }

    /// The original clinfo spaces the devices of platform P by the device count of platform 2P.
    /// That doubles some blank lines, and byte-for-byte comparisons see them.
    fn has_gap_after(&self, platform: usize, device: usize) -> bool {
        let count = self.report.platforms.get(2 * platform).map_or(0, |other| other.online().len());
        count == 0 || device + 1 < count
    }

    fn loader(&mut self) -> io::Result<()> {
        let loader = &self.report.loader;
        if let Some(properties) = &loader.properties {
            if self.human {
                if self.report.null_behavior.is_some() || self.report.platforms.is_empty() {
                    self.lines.blank()?;
                }
                writeln!(self.lines.out, "ICD loader properties")?;
            } else {
                self.lines.tag = raw::LOADER_TAG.into();
            }
            self.properties(properties)?;
        }
        if self.human { human::version_notes(self.lines.out, self.report) } else { Ok(()) }
    }
}
