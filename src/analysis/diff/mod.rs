//! `clinfo diff`: the differences between two reports, or between two devices.
//!
//! `identity` pairs the platforms and devices, `properties` compares each pair, and `values` compares
//! two answers. `host_facts` does all that for the system and its cards. `text` prints the result,
//! and `hosts` sums it up for many hosts.

mod host_facts;
pub mod hosts;
mod identity;
pub mod plan;
pub mod properties;
mod rules;
pub mod text;
pub mod values;

pub use rules::{Rules, UnknownNames};

use crate::model::catalog::Properties;
use crate::model::report::{Card, DeviceId, DeviceRef, HostFacts, Problem, Report};
use host_facts::CardMarks;
use identity::OldAndNew;
use properties::{PropertyChange, ReportedKeys, Side};
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// The result of a comparison. Its fields are the JSON of `diff`.
#[derive(Serialize)]
pub struct Differences {
    pub different: bool,
    changes: Vec<SubjectChange>,
    /// What made either report incomplete.
    problems: Vec<Problem>,
}

/// The kinds of thing that can differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, strum::IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "lowercase")]
enum SubjectKind {
    Platform,
    Device,
    Loader,
    /// The report itself, which may have keys at the top that this release does not know.
    Report,
    /// A host whose system changed, or that only one of two directories has.
    Host,
    /// A card that the system lists, whether or not it has a device.
    Card,
}

/// What happened to a subject between the old report and the new one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeStatus {
    Added,
    Removed,
    Changed,
}

/// A platform, device or other subject that was added, removed or changed.
#[derive(Serialize)]
struct SubjectChange {
    subject: SubjectKind,
    status: ChangeStatus,
    name: String,
    /// The name for people, which has a device's model too.
    #[serde(skip)]
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    /// Which card it is, for a device or card that was added or removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<CardMarks>,
    /// Its `P:D`, `P` or address in the old report, if that has it.
    old: Option<String>,
    /// The same for the new report.
    new: Option<String>,
    properties: Vec<PropertyChange>,
    /// The platform in the new report that it is, or belongs to.
    #[serde(skip)]
    platform: Option<usize>,
}

impl SubjectChange {
    /// A change with no name, place or property yet.
    fn new(subject: SubjectKind, status: ChangeStatus) -> SubjectChange {
        SubjectChange {
            subject,
            status,
            name: String::new(),
            title: String::new(),
            model: None,
            card: None,
            old: None,
            new: None,
            properties: Vec::new(),
            platform: None,
        }
    }

    /// For a subject that both reports have. It is `None` if no property changed.
    fn of_properties(
        subject: SubjectKind,
        properties: Vec<PropertyChange>,
    ) -> Option<SubjectChange> {
        if properties.is_empty() {
            return None;
        }
        Some(SubjectChange { properties, ..SubjectChange::new(subject, ChangeStatus::Changed) })
    }
}

/// Whether the machine may have platforms that the report leaves out, after `-d` or in a text
/// that is cut short.
fn may_lack_platforms(report: &Report) -> bool {
    !report.saved_devices.is_empty() || report.may_lack_platforms
}

/// The same for the devices of one platform, which is `None` if the report does not have it.
fn may_lack_devices(report: &Report, platform: Option<&usize>) -> bool {
    match platform {
        Some(&index) => {
            !report.saved_devices.is_empty() || report.platforms[index].may_lack_devices
        }
        None => may_lack_platforms(report),
    }
}

/// Two reports, and what to compare in them. For two devices of one report, both are that report.
pub struct ReportComparison<'a> {
    old: &'a Report,
    new: &'a Report,
    rules: &'a Rules,
    /// The card of each device of the old report and of the new, where the host lists it.
    cards: [HashMap<DeviceId, &'a Card>; 2],
}

impl<'a> ReportComparison<'a> {
    pub fn new(old: &'a Report, new: &'a Report, rules: &'a Rules) -> ReportComparison<'a> {
        let cards = [old, new]
            .map(|report| report.host.as_ref().map(HostFacts::cards_by_device).unwrap_or_default());
        ReportComparison { old, new, rules, cards }
    }

    /// Compares the system and its cards, all platforms and devices, the loader, and unknown keys
    /// at the top.
    pub fn everything(&self) -> Differences {
        let (platforms, devices) = self.pairs();
        let mut changes = Vec::new();
        changes.extend(self.system_change());
        for pair in host_facts::card_pairs(self.old, self.new) {
            changes.extend(self.card_change(pair));
        }
        for pair in platforms {
            changes.extend(self.platform_change(pair));
        }
        for pair in devices {
            changes.extend(self.device_change(pair));
        }
        changes.extend(self.loader_change());
        changes.extend(self.unknown_keys_change());
        self.with_problems(changes)
    }

    /// Compares a device of the old report with itself, wherever it is in the new one.
    pub fn one_device(&self, id: DeviceId) -> Differences {
        let (_, devices) = self.pairs();
        let pair = devices.into_iter().find(|(old, _)| old.is_some_and(|device| device.id == id));
        self.device_and_platform(pair.unwrap_or((None, None)))
    }

    /// Compares a device of the old report with one of the new, whatever they are.
    pub fn two_devices(&self, old_id: DeviceId, new_id: DeviceId) -> Differences {
        let old = self.old.devices().find(|device| device.id == old_id);
        let new = self.new.devices().find(|device| device.id == new_id);
        self.device_and_platform((old, new))
    }

    /// The pairs of platforms and of devices. One that has no partner is left out if the other
    /// report may have omitted it, since it is then not shown to be added or removed.
    fn pairs(&self) -> (Vec<OldAndNew<usize>>, Vec<OldAndNew<DeviceRef<'a>>>) {
        let mut devices = identity::devices(self.old, self.new);
        let mut platforms = identity::platforms(self.old, self.new, &devices);
        let mut index_in_new = HashMap::new();
        let mut index_in_old = HashMap::new();
        for &pair in &platforms {
            if let (Some(old), Some(new)) = pair {
                index_in_new.insert(old, new);
                index_in_old.insert(new, old);
            }
        }
        devices.retain(|pair| match pair {
            (Some(old), None) => !may_lack_devices(self.new, index_in_new.get(&old.id.platform)),
            (None, Some(new)) => !may_lack_devices(self.old, index_in_old.get(&new.id.platform)),
            _ => true,
        });
        platforms.retain(|pair| match pair {
            (_, None) => !may_lack_platforms(self.new),
            (None, _) => !may_lack_platforms(self.old),
            _ => true,
        });
        (platforms, devices)
    }

    /// Compares two devices and, if both are there, their platforms.
    fn device_and_platform(&self, devices: OldAndNew<DeviceRef>) -> Differences {
        let mut changes = Vec::new();
        if let (Some(old), Some(new)) = devices {
            changes.extend(self.platform_change((Some(old.id.platform), Some(new.id.platform))));
        }
        changes.extend(self.device_change(devices));
        self.with_problems(changes)
    }

    /// What became of a subject, given its properties in each report that has it. The result has no
    /// name or place yet, and is `None` if nothing differs.
    fn change(
        &self,
        subject: SubjectKind,
        old: Option<&dyn Properties>,
        new: Option<&dyn Properties>,
    ) -> Option<SubjectChange> {
        match (old, new) {
            (Some(old), Some(new)) => {
                let (old, new) = (Side::of(self.old, old), Side::of(self.new, new));
                SubjectChange::of_properties(subject, properties::changes(old, new, self.rules))
            }
            (Some(_), None) => Some(SubjectChange::new(subject, ChangeStatus::Removed)),
            (None, Some(_)) => Some(SubjectChange::new(subject, ChangeStatus::Added)),
            (None, None) => None,
        }
    }

    fn device_change(&self, (old, new): OldAndNew<DeviceRef>) -> Option<SubjectChange> {
        let old_properties = old.map(|device| device.properties() as &dyn Properties);
        let new_properties = new.map(|device| device.properties() as &dyn Properties);
        let change = self.change(SubjectKind::Device, old_properties, new_properties)?;
        // It goes by its new name, if the new report shows one.
        let named = match new {
            Some(device) if device.properties().name.value().is_some() => device,
            _ => old.or(new)?,
        };
        let [old_cards, new_cards] = &self.cards;
        let card = match (old, new) {
            (Some(old), None) => CardMarks::of_device(old, old_cards.get(&old.id).copied()),
            (None, Some(new)) => CardMarks::of_device(new, new_cards.get(&new.id).copied()),
            _ => None,
        };
        let platform = named.platform.name();
        Some(SubjectChange {
            name: format!("{} ({platform})", named.device.name().trim()),
            title: format!("{} ({platform})", named.device.title()),
            model: named.device.model().map(String::from),
            card,
            old: old.map(|device| device.id.to_string()),
            new: new.map(|device| device.id.to_string()),
            platform: new.map(|device| device.id.platform),
            ..change
        })
    }

    fn platform_change(&self, (old_index, new_index): OldAndNew<usize>) -> Option<SubjectChange> {
        let old = old_index.map(|index| &self.old.platforms[index]);
        let new = new_index.map(|index| &self.new.platforms[index]);
        let old_properties = old.map(|platform| &platform.properties as &dyn Properties);
        let new_properties = new.map(|platform| &platform.properties as &dyn Properties);
        let change = self.change(SubjectKind::Platform, old_properties, new_properties)?;
        let named = match new {
            Some(platform) if platform.properties.name.value().is_some() => platform,
            _ => old.or(new)?,
        };
        Some(SubjectChange {
            name: named.name().into(),
            title: named.name().into(),
            old: old_index.map(|index| index.to_string()),
            new: new_index.map(|index| index.to_string()),
            platform: new_index,
            ..change
        })
    }

    fn system_change(&self) -> Option<SubjectChange> {
        let (old, new) = (self.old.host.as_ref()?, self.new.host.as_ref()?);
        let changes = host_facts::system_changes(old, new, self.rules);
        SubjectChange::of_properties(SubjectKind::Host, changes)
    }

    fn card_change(&self, (old, new): OldAndNew<&Card>) -> Option<SubjectChange> {
        let alone = |status, card| SubjectChange {
            card: CardMarks::of_card(card),
            ..SubjectChange::new(SubjectKind::Card, status)
        };
        let change = match (old, new) {
            (Some(old), Some(new)) => {
                let changes = host_facts::card_changes(old, new, self.rules);
                SubjectChange::of_properties(SubjectKind::Card, changes)?
            }
            (Some(old), None) => alone(ChangeStatus::Removed, old),
            (None, new) => alone(ChangeStatus::Added, new?),
        };
        // A card that lost its driver may have lost its model too.
        let model = new.into_iter().chain(old).find_map(|card| card.model.clone());
        let name = model.clone().or(new.or(old)?.vendor.clone()).unwrap_or_default();
        let address = |card: Option<&Card>| Some(card?.pci_address?.to_string());
        let (old, new) = (address(old), address(new));
        Some(SubjectChange { title: name.clone(), name, model, old, new, ..change })
    }

    /// Loaders are compared only if both reports have one, since many are saved without that section.
    fn loader_change(&self) -> Option<SubjectChange> {
        self.change(SubjectKind::Loader, Some(self.old.loader()?), Some(self.new.loader()?))
    }

    fn unknown_keys_change(&self) -> Option<SubjectChange> {
        let old = ReportedKeys { provenance: &self.old.provenance, keys: &self.old.unknown };
        let new = ReportedKeys { provenance: &self.new.provenance, keys: &self.new.unknown };
        let changes = properties::unknown_key_changes(old, new, self.rules);
        SubjectChange::of_properties(SubjectKind::Report, changes)
    }

    /// Completes the result with the problems of both reports. One that both have is given once.
    fn with_problems(&self, changes: Vec<SubjectChange>) -> Differences {
        let mut problems = self.old.problems.clone();
        let old_messages: HashSet<_> =
            self.old.problems.iter().map(|problem| &problem.message).collect();
        for problem in &self.new.problems {
            if !old_messages.contains(&problem.message) {
                problems.push(problem.clone());
            }
        }
        Differences { different: !changes.is_empty(), changes, problems }
    }
}
