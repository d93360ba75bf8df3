//! The part of a report to show, and in which format.

use crate::model::catalog;
use crate::model::catalog::{Owner, Pattern, Properties, Property, key};
use crate::model::report::{Asked, Device, DeviceId, Platform, Report};
use crate::model::value::Answer;

/// The forms in which a report is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people, as `clinfo` prints it.
    #[default]
    Human,
    /// OpenCL's own names, one property a line, as `clinfo --raw` prints them.
    Raw,
    /// As `clinfo --json` prints it.
    Json,
}

/// The part of a report to show, and how.
#[derive(Default)]
pub struct View {
    pub format: Format,
    /// Only the names.
    pub list: bool,
    /// Only these devices, which are sorted, or all if there are none.
    pub devices: Vec<DeviceId>,
    /// Only the properties that match, or all if there are none.
    pub patterns: Vec<Pattern>,
}

impl View {
    /// The view that shows everything in the report.
    pub fn whole(report: &Report, format: Format) -> View {
        View { format, devices: report.saved_devices.clone(), ..View::default() }
    }

    pub fn shows(&self, property: &Property) -> bool {
        let is_name = || *property == *key::CL_PLATFORM_NAME || *property == *key::CL_DEVICE_NAME;
        if self.patterns.is_empty() {
            return !self.list || is_name();
        }
        // Of a device, a list has only the name, whatever the patterns match.
        if self.list && property.owner == Owner::Device && !is_name() {
            return false;
        }
        self.patterns.iter().any(|pattern| pattern.matches(property))
    }

    /// The properties that the report was asked for and this view shows.
    pub(super) fn asked(&self, report: &Report) -> Asked {
        let asked = &report.provenance.asked;
        if !self.list && self.patterns.is_empty() {
            return asked.clone();
        }
        let shown = catalog::all().filter(|property| self.shows(property));
        Asked::only(shown.filter(|property| asked.includes(property)))
    }

    /// Whether it has the headings, the counts and the sections that belong to no device.
    pub fn is_whole(&self) -> bool {
        !self.list && self.devices.is_empty() && self.patterns.is_empty()
    }

    /// Whether it has the platforms' properties. With `-d` a platform has only its name.
    pub fn shows_platforms(&self) -> bool {
        self.devices.is_empty() || !self.patterns.is_empty()
    }

    pub fn shows_loader(&self) -> bool {
        self.is_whole() || !self.patterns.is_empty()
    }

    /// The answers to show, of the properties in the catalog.
    pub(super) fn known<'a>(
        &'a self,
        properties: &'a dyn Properties,
    ) -> impl Iterator<Item = (&'static Property, &'a Answer)> {
        properties.iter().filter(|(property, _)| self.shows(property))
    }

    /// The values to show that a saved report has and the catalog does not know.
    pub(super) fn unknown<'a>(
        &'a self,
        properties: &'a dyn Properties,
    ) -> impl Iterator<Item = (&'a String, &'a serde_json::Value)> {
        let matches = |key| {
            self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches_key(key))
        };
        properties.unknown().iter().filter(move |(key, _)| !self.list && matches(key))
    }

    /// The platforms to show, with their indices.
    pub(super) fn platforms<'a>(
        &'a self,
        report: &'a Report,
    ) -> impl Iterator<Item = (usize, &'a Platform)> {
        let all = report.platforms.iter().enumerate();
        all.filter(|(index, _)| {
            self.devices.is_empty()
                || self.devices.binary_search_by_key(index, |id| id.platform).is_ok()
        })
    }

    /// The devices to show of one platform, with their indices.
    pub(super) fn devices<'a>(
        &'a self,
        platform: usize,
        devices: &'a [Device],
    ) -> impl Iterator<Item = (usize, &'a Device)> {
        let all = devices.iter().enumerate();
        all.filter(move |&(device, _)| {
            self.devices.is_empty()
                || self.devices.binary_search(&DeviceId { platform, device }).is_ok()
        })
    }
}
