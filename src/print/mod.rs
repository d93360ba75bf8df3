//! Writes a report. Nothing here asks a driver or reads the command line.

mod format_table;
mod human;
pub mod human_value;
pub mod json;
pub mod json_value;
mod lines;
mod list;
mod null_behavior;
mod outline;
mod raw;
pub mod raw_value;

use crate::catalog::{Pattern, Property, key};
use crate::report::{Answers, Device, DeviceId, Platform, Report};
use crate::value::Answer;
use std::io::{self, Write};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Human,
    Raw,
    Json,
}

/// The part of a report to show, and how.
#[derive(Default)]
pub struct View {
    pub format: Format,
    /// Only the names.
    pub list: bool,
    /// Only these devices, or all if there are none.
    pub devices: Vec<DeviceId>,
    /// Only the properties that match, or all if there are none.
    pub patterns: Vec<Pattern>,
}

impl View {
    pub fn shows(&self, property: &Property) -> bool {
        if self.patterns.is_empty() {
            !self.list || [&*key::CL_PLATFORM_NAME, &*key::CL_DEVICE_NAME].contains(&property)
        } else {
            self.patterns.iter().any(|pattern| pattern.matches(property))
                && (!self.list
                    || property.owner != crate::catalog::Owner::Device
                    || *property == *key::CL_DEVICE_NAME)
        }
    }

    /// With headings, counts and the sections that belong to no device.
    pub fn is_whole(&self) -> bool {
        !self.list && self.devices.is_empty() && self.patterns.is_empty()
    }

    /// Their properties, that is. With `-d` a platform has only its name.
    pub fn shows_platforms(&self) -> bool {
        self.devices.is_empty() || !self.patterns.is_empty()
    }

    pub fn shows_loader(&self) -> bool {
        self.is_whole() || !self.patterns.is_empty()
    }

    fn known<'a>(
        &'a self,
        answers: &'a Answers,
    ) -> impl Iterator<Item = (&'static Property, &'a Answer)> {
        answers.iter().filter(|(property, _)| self.shows(property))
    }

    fn unknown<'a>(
        &'a self,
        answers: &'a Answers,
    ) -> impl Iterator<Item = (&'a String, &'a serde_json::Value)> {
        let matches = |key| {
            self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches_key(key))
        };
        answers.unknown.iter().filter(move |(key, _)| !self.list && matches(key))
    }

    fn platforms<'a>(&'a self, report: &'a Report) -> impl Iterator<Item = (usize, &'a Platform)> {
        let all = report.platforms.iter().enumerate();
        all.filter(|(index, _)| {
            self.devices.is_empty() || self.devices.iter().any(|id| id.platform == *index)
        })
    }

    fn devices<'a>(
        &'a self,
        platform: usize,
        devices: &'a [Device],
    ) -> impl Iterator<Item = (usize, &'a Device)> {
        let all = devices.iter().enumerate();
        all.filter(move |&(device, _)| DeviceId { platform, device }.is_among(&self.devices))
    }
}

pub fn report(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    match view.format {
        Format::Json => json::write(out, &json::document(report, view)),
        _ if view.list => list::write(out, report, view),
        Format::Human | Format::Raw => outline::write(out, report, view),
    }
}
