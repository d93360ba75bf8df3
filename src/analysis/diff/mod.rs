//! The differences between two reports. The fields of [`Differences`] are the JSON of `diff`.

pub mod hosts;
pub mod identity;
pub mod plan;
pub mod properties;
mod rules;
pub mod text;
pub mod values;

pub use rules::{Rules, UnknownNames};

use crate::model::catalog::Properties;
use crate::model::report::{DeviceId, DeviceRef, Problem, Report};
use identity::OldAndNew;
use properties::{PropertyChange, Side};
use serde::Serialize;
use std::collections::{HashMap, HashSet};

#[derive(Serialize)]
pub struct Differences {
    pub different: bool,
    changes: Vec<SubjectChange>,
    /// What made either report incomplete.
    problems: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum ChangeStatus {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
struct SubjectChange {
    subject: &'static str,
    status: ChangeStatus,
    name: String,
    /// `P:D` or `P` in each report that has the subject.
    old: Option<String>,
    new: Option<String>,
    properties: Vec<PropertyChange>,
    /// The platform in the new report that it is, or belongs to.
    #[serde(skip)]
    platform: Option<usize>,
}

impl SubjectChange {
    /// `None` if both reports have the subject and nothing of it changed. It has no name yet.
    fn of<T>(
        subject: &'static str,
        (old, new): OldAndNew<T>,
        changes: impl FnOnce(T, T) -> Vec<PropertyChange>,
    ) -> Option<SubjectChange> {
        let (status, properties) = match (old, new) {
            (Some(old), Some(new)) => (
                ChangeStatus::Changed,
                Some(changes(old, new)).filter(|changes| !changes.is_empty())?,
            ),
            (Some(_), None) => (ChangeStatus::Removed, Vec::new()),
            (None, Some(_)) => (ChangeStatus::Added, Vec::new()),
            (None, None) => return None,
        };
        let name = String::new();
        Some(SubjectChange {
            subject,
            status,
            name,
            old: None,
            new: None,
            properties,
            platform: None,
        })
    }
}

/// Whether the machine may have platforms that the report leaves out, after `-d` or in a text
/// that is cut short.
fn may_lack_platforms(report: &Report) -> bool {
    !report.only.is_empty() || report.may_lack_platforms
}

/// The same for devices, of a platform that the report may not have.
fn may_lack_devices(report: &Report, platform: Option<&usize>) -> bool {
    match platform {
        Some(&index) => !report.only.is_empty() || report.platforms[index].may_lack_devices,
        None => may_lack_platforms(report),
    }
}

pub struct ReportComparison<'a> {
    pub old: &'a Report,
    pub new: &'a Report,
    pub rules: &'a Rules,
}

impl<'a> ReportComparison<'a> {
    pub fn everything(&self) -> Differences {
        let (platforms, devices) = self.pairs();
        let entries = (platforms.into_iter().map(|pair| self.platform(pair)))
            .chain(devices.into_iter().map(|pair| self.device(pair)))
            .chain([self.loader(), self.other_keys()]);
        self.collect(entries)
    }

    /// A device of the old report, wherever it is in the new one.
    pub fn one_device(&self, id: DeviceId) -> Differences {
        let mut pairs = self.pairs().1.into_iter();
        let pair = pairs.find(|(old, _)| old.is_some_and(|at| at.id == id));
        self.with_platform(pair.unwrap_or((None, None)))
    }

    pub fn two_devices(&self, old: DeviceId, new: DeviceId) -> Differences {
        let old = self.old.devices().find(|at| at.id == old);
        self.with_platform((old, self.new.devices().find(|at| at.id == new)))
    }

    /// The platforms and the devices, without those that one report has and the other may have
    /// left out.
    pub fn pairs(&self) -> (Vec<OldAndNew<usize>>, Vec<OldAndNew<DeviceRef<'a>>>) {
        let mut devices = identity::devices(self.old, self.new);
        let mut platforms = identity::platforms(self.old, self.new, &devices);
        let paired = || platforms.iter().filter_map(|&(old, new)| old.zip(new));
        let in_new: HashMap<_, _> = paired().collect();
        let in_old: HashMap<_, _> = paired().map(|(old, new)| (new, old)).collect();
        devices.retain(|pair| match pair {
            (Some(old), None) => !may_lack_devices(self.new, in_new.get(&old.id.platform)),
            (None, Some(new)) => !may_lack_devices(self.old, in_old.get(&new.id.platform)),
            _ => true,
        });
        platforms.retain(|pair| match pair {
            (_, None) => !may_lack_platforms(self.new),
            (None, _) => !may_lack_platforms(self.old),
            _ => true,
        });
        (platforms, devices)
    }

    fn with_platform(&self, (old, new): OldAndNew<DeviceRef>) -> Differences {
        let both = old.zip(new).map(|(old, new)| (Some(old.id.platform), Some(new.id.platform)));
        self.collect([both.and_then(|pair| self.platform(pair)), self.device((old, new))])
    }

    fn changes(&self, old: &dyn Properties, new: &dyn Properties) -> Vec<PropertyChange> {
        properties::changes(Side::of(self.old, old), Side::of(self.new, new), self.rules)
    }

    fn device(&self, (old, new): OldAndNew<DeviceRef>) -> Option<SubjectChange> {
        let entry = SubjectChange::of("device", (old, new), |old, new| {
            self.changes(old.properties(), new.properties())
        })?;
        let named = new.filter(|at| at.properties().name.value().is_some()).or(old).or(new)?;
        Some(SubjectChange {
            name: format!("{} ({})", named.device.name().trim(), named.platform.name()),
            old: old.map(|at| at.id.to_string()),
            new: new.map(|at| at.id.to_string()),
            platform: new.map(|at| at.id.platform),
            ..entry
        })
    }

    fn platform(&self, (old, new): OldAndNew<usize>) -> Option<SubjectChange> {
        let before = old.map(|index| &self.old.platforms[index]);
        let after = new.map(|index| &self.new.platforms[index]);
        let entry = SubjectChange::of("platform", (before, after), |old, new| {
            self.changes(&old.properties, &new.properties)
        })?;
        let named =
            after.filter(|one| one.properties.name.value().is_some()).or(before).or(after)?;
        Some(SubjectChange {
            name: named.name().into(),
            old: old.map(|index| index.to_string()),
            new: new.map(|index| index.to_string()),
            platform: new,
            ..entry
        })
    }

    /// Only if both name theirs: many reports are saved without the loader's section.
    fn loader(&self) -> Option<SubjectChange> {
        let both = (Some(self.old.loader()?), Some(self.new.loader()?));
        SubjectChange::of("loader", both, |old, new| self.changes(old, new))
    }

    fn other_keys(&self) -> Option<SubjectChange> {
        SubjectChange::of("report", (Some(self.old), Some(self.new)), |old, new| {
            let [old, new] = [old, new].map(|report| (&report.provenance, &report.unknown));
            properties::unknown(old, new, self.rules)
        })
    }

    fn collect(&self, entries: impl IntoIterator<Item = Option<SubjectChange>>) -> Differences {
        let changes: Vec<_> = entries.into_iter().flatten().collect();
        let known: HashSet<_> = self.old.problems.iter().map(|one| &one.message).collect();
        let of_new = self.new.problems.iter().filter(|one| !known.contains(&one.message));
        let problems = self.old.problems.iter().chain(of_new).cloned();
        Differences { different: !changes.is_empty(), changes, problems: problems.collect() }
    }
}
