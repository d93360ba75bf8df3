//! What a report knows of itself: who wrote it, and what was asked.

use super::{Platform, Report};
use crate::model::catalog::{
    self, Owner, Properties, Property, UnknownKeys, ValueSource, When, by_name,
};
use crate::model::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Where a report came from, and how much of its source was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provenance {
    pub writer: Writer,
    /// It was read from a human, raw or list report. Spaces at the ends of a string may be lost.
    pub from_text: bool,
    pub asked: Asked,
    /// The text lacks its start, its end, or a part between.
    pub is_cut_short: bool,
    pub further_runs: FurtherRuns,
    /// Lines of the text that look like properties and were not understood, with their numbers.
    pub unread_lines: Vec<(usize, String)>,
    /// What a later release recorded here.
    pub unknown: UnknownKeys,
}

/// What the file holds after its first run, which is the report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FurtherRuns {
    /// Nothing, or only quotations from the report.
    #[default]
    None,
    /// Runs that agree with the report in all that they show.
    Same,
    /// A run that contradicts the report. The file may be of several machines.
    Different,
}

/// The program that asked the drivers. Saving a report again does not change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Writer {
    #[default]
    ClinfoRs,
    #[serde(rename = "clinfo")]
    Original,
    #[serde(rename = "amd-clinfo")]
    Amd,
    /// Text that either we or the original could have printed.
    #[serde(other)]
    Unknown,
}

/// Which properties the writer asked the drivers for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Asked {
    /// Every property that the writer knows, within the report's scope.
    #[default]
    All,
    /// The properties with these keys, as after `--prop` or `-l`.
    Only(BTreeSet<&'static str>),
}

impl Asked {
    /// The properties that `wants` accepts. If those include every info query of a device, that
    /// counts as everything, even without image formats and measurements.
    pub fn of(wants: impl Fn(&Property) -> bool) -> Asked {
        let mut queries =
            Owner::Device.properties().filter(|row| matches!(row.source, ValueSource::Info(_)));
        if queries.all(&wants) {
            Asked::All
        } else {
            Asked::only(catalog::all().filter(|row| wants(row)))
        }
    }

    pub fn only<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Asked {
        Asked::Only(properties.into_iter().map(|property| property.name).collect())
    }

    /// Keys that this release does not know are passed over.
    pub fn keys<'a>(keys: impl IntoIterator<Item = &'a str>) -> Asked {
        Asked::only(keys.into_iter().filter_map(by_name))
    }

    pub fn includes(&self, property: &Property) -> bool {
        match self {
            Asked::All => true,
            Asked::Only(keys) => keys.contains(property.name),
        }
    }
}

impl Report {
    /// Works out what was asked, for a report that does not record it.
    ///
    /// If the report lacks a property that every driver must answer, it is taken to have been asked
    /// only for those that it has. `decoded` says which properties its reader kept.
    pub(crate) fn infer_asked(&mut self, decoded: &dyn Fn(&Property) -> bool) {
        let is_complete = catalog::all()
            .filter(|property| decoded(property) && self.must_have(property))
            .all(|property| self.has_anywhere(property));
        self.provenance.asked = if is_complete {
            Asked::All
        } else {
            Asked::only(catalog::all().filter(|property| self.has_anywhere(property)))
        };
    }

    /// Whether the report would have this property if everything had been asked for.
    fn must_have(&self, property: &Property) -> bool {
        if !matches!(property.when, When::Always) {
            return false;
        }
        match property.owner {
            // With `-d`, a platform has only its name.
            Owner::Platform => !self.platforms.is_empty() && self.saved_devices.is_empty(),
            Owner::Device => self.devices().next().is_some(),
            Owner::Loader => false,
        }
    }

    /// Whether any platform or device, or the loader, has an entry for this property.
    fn has_anywhere(&self, property: &Property) -> bool {
        let has = |properties: &dyn Properties| properties.entry(property).is_some();
        match property.owner {
            Owner::Platform => self.platforms().any(|platform| has(platform.properties())),
            Owner::Device => self.devices().any(|device| has(device.properties())),
            Owner::Loader => self.loader().is_some_and(|loader| has(loader)),
        }
    }
}

impl Report {
    /// Records a run that came later in the same file.
    pub(crate) fn note_further_run(&mut self, later: &Report) {
        // `grep Name` also finds the names that come again in the NULL platform's section.
        let has_only_names = later.devices().all(|one| {
            one.properties().iter().count() == 1 && one.properties().name.value().is_some()
        });
        let is_quotation =
            later.provenance.is_cut_short && (has_only_names || !self.provenance.is_cut_short);
        let found = match self.has_room_for(later) {
            true if is_quotation => FurtherRuns::None,
            true => FurtherRuns::Same,
            false => FurtherRuns::Different,
        };
        self.provenance.further_runs = self.provenance.further_runs.max(found);
    }

    /// Whether each platform and device of another run can be one of this report's, in its order.
    fn has_room_for(&self, later: &Report) -> bool {
        let counts = |report: &Report| (report.platforms().count(), report.devices().count());
        if later.lists_all_devices() && counts(later) != counts(self) {
            return false;
        }
        if self.problems.is_empty() && !later.problems.is_empty() {
            return false;
        }
        let mut platforms = self.platforms().map(Platform::properties);
        let mut devices = self.devices();
        later.platforms().all(|one| platforms.any(|own| agree(own, one.properties())))
            && later
                .devices()
                .all(|one| devices.any(|own| agree(own.properties(), one.properties())))
    }
}

/// Whether two runs give the same answer wherever both have all of it.
fn agree(first: &dyn Properties, later: &dyn Properties) -> bool {
    let mut rows = later.owner().properties().filter(|row| !row.volatile);
    rows.all(|row| match (first.answer(row), later.answer(row)) {
        // A paste may have lost spaces.
        (Some(Ok(Value::Text(one))), Some(Ok(Value::Text(other)))) => {
            one.split_ascii_whitespace().eq(other.split_ascii_whitespace())
        }
        (Some(one), Some(other)) => one == other,
        _ => true,
    })
}
