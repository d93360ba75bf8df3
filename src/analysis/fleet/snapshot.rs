//! What is kept of each report. Devices that say the same share one profile, so that a fleet of
//! thousands needs the memory of a few.

use super::jitter::{self, Numbers};
use super::model;
use crate::analysis::host_plan::PlanBreach;
use crate::model::catalog::{self, Properties, Property, key};
use crate::model::report::{
    Card, CardState, Device, DeviceId, DeviceRef, Excuse, HostFacts, Platform, Provenance, Report,
};
use crate::model::value::{Value, ValueKind};
use chrono::{DateTime, Utc};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The keys of the facts of a card that are compared as if they were its devices' properties.
pub const VBIOS: &str = "vbios";
pub const LINK_WIDTH: &str = "link_width";

/// One device and its platform, without what tells one card from another of its model.
#[derive(Clone, PartialEq)]
pub struct CardProfile {
    report: Report,
    pub card: CardSettings,
}

/// What the system says of a device's card.
#[derive(Clone, Default, PartialEq, Hash)]
pub struct CardSettings {
    pub vbios: Option<String>,
    pub link_width: Option<u64>,
    /// `None` if the card is whole, or if that is not shown.
    pub partition: Option<String>,
}

pub struct KeptDevice {
    pub id: DeviceId,
    /// It lacks `numbers` and `measurements`.
    pub profile: Arc<CardProfile>,
    pub numbers: Numbers,
    /// `None` where `bench` got no figure.
    pub measurements: Vec<(&'static Property, Option<u64>)>,
}

#[derive(Default)]
pub struct Snapshot {
    /// There are none if it has `faults`.
    pub devices: Vec<KeptDevice>,
    /// It was saved with `-d`, or with a `--prop` that hides how many devices there are.
    pub is_selection: bool,
    /// Why the host cannot be compared, in sentences.
    pub faults: Vec<String>,
    pub may_have_device: bool,
    /// It has a device that is no CPU, or a card that should or could have one.
    pub has_gpu: bool,
    /// The system lists the host's cards, and there is none but an idle integrated GPU.
    pub lists_no_card: bool,
    /// How many cards the system lists, apart from an idle integrated GPU.
    pub listed_cards: usize,
    /// How many of those are reserved, or not given to this job or container.
    pub withheld_cards: usize,
    pub has_idle_integrated_gpu: bool,
    /// A sentence on each card that has neither a device nor an excuse.
    pub lost_cards: Vec<String>,
    /// Those of NVIDIA's cards, each once.
    pub uuids: Vec<String>,
    pub own_name: Option<String>,
    pub time: Option<DateTime<Utc>>,
    pub machine: Option<String>,
    /// The lines of the plan that it does not meet.
    pub breaches: Vec<PlanBreach>,
}

/// Takes snapshots, in any number of threads.
#[derive(Default)]
pub struct Profiles(Mutex<HashMap<u64, Vec<Arc<CardProfile>>>>);

/// Whether hosts are compared by this property.
fn is_compared(property: &Property) -> bool {
    let is_identity = matches!(property.kind, ValueKind::Uuid | ValueKind::Luid)
        || *property == *key::CL_DEVICE_NODE_MASK_KHR
        || Device::pci_inputs().contains(&property);
    // The original's JSON repeats a key in these, and jq and most libraries keep only the last.
    let repeats_keys = *property == *key::CL_DEVICE_OPENCL_C_ALL_VERSIONS
        || *property == *key::CL_DEVICE_ILS_WITH_VERSION;
    !is_identity && !repeats_keys && !property.volatile
}

impl CardSettings {
    fn of(card: &Card) -> CardSettings {
        let partition = match card.partition.as_deref() {
            // These are NVIDIA's and AMD's modes for a card that is whole.
            None | Some("none" | "SPX") => None,
            Some(mode) => Some(mode.into()),
        };
        CardSettings { vbios: card.vbios.clone(), link_width: card.link_width, partition }
    }
}

impl CardProfile {
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn device(&self) -> DeviceRef<'_> {
        self.report.devices().next().expect("a profile has one device")
    }

    /// Whether it has a value for a property or a fact of its card.
    pub fn shows(&self, key: &str) -> bool {
        match catalog::by_name(key) {
            Some(property) => {
                let at = self.device();
                at.properties().entry(property).or(at.platform.properties.entry(property)).is_some()
            }
            None if key == VBIOS => self.card.vbios.is_some(),
            None => self.card.link_width.is_some(),
        }
    }

    /// A copy with these values of the properties that jitter.
    pub fn with(&self, numbers: &Numbers) -> CardProfile {
        let mut whole = self.clone();
        for device in whole.report.platforms[0].devices.iter_mut().flatten() {
            for (property, number) in jitter::PROPERTIES.iter().zip(numbers) {
                if let Some(number) = *number {
                    device.properties.insert(property, Ok(Value::Number(number)));
                }
            }
        }
        whole
    }

    /// A hash of some of its values, which is the same for equal profiles.
    fn fingerprint(&self) -> u64 {
        let (at, mut hasher) = (self.device(), DefaultHasher::new());
        let answers = at.platform.properties.iter().chain(at.device.properties.iter());
        for (property, answer) in answers {
            match answer {
                Ok(Value::Text(text)) if property.kind == ValueKind::Text => text.hash(&mut hasher),
                Ok(Value::Number(number)) => number.hash(&mut hasher),
                _ => {}
            }
        }
        self.card.hash(&mut hasher);
        hasher.finish()
    }
}

impl Snapshot {
    pub fn of_fault(sentence: impl Into<String>) -> Snapshot {
        Snapshot { faults: vec![sentence.into()], ..Snapshot::default() }
    }

    /// All but the devices.
    fn of_host(report: &Report) -> Snapshot {
        let is_selection = !report.lists_all_devices();
        let mut uuids: Vec<_> = report.devices().filter_map(|at| at.device.card_uuid()).collect();
        uuids.sort_unstable();
        uuids.dedup();
        let mut snapshot = Snapshot {
            is_selection,
            faults: faults(report),
            may_have_device: is_selection || report.devices().next().is_some(),
            has_gpu: report.devices().any(|at| model::is_cpu(at) != Some(true)),
            uuids,
            ..Snapshot::default()
        };
        let Some(host) = &report.host else { return snapshot };
        snapshot.own_name.clone_from(&host.name);
        snapshot.machine.clone_from(&host.machine);
        snapshot.time = host.time;
        for card in &host.cards {
            snapshot.add_card(card, report.card_state(card));
        }
        snapshot.lists_no_card = host.are_cards_known && !snapshot.has_gpu;
        snapshot
    }

    fn add_card(&mut self, card: &Card, state: CardState) {
        match state {
            CardState::Excused(Excuse::IdleIntegrated) => {
                self.has_idle_integrated_gpu = true;
                return;
            }
            CardState::Excused(_) => self.withheld_cards += 1,
            CardState::WithoutDevice => {
                self.lost_cards.push(format!("{} has no device", card.label()));
            }
            CardState::AmongLacking { lacking, cards } => {
                let model = card.model.as_ref().or(card.vendor.as_ref()).map_or("card", |it| it);
                self.lost_cards.push(format!("no device for {lacking} of {cards} x {model}"));
            }
            // The rule for unavailable devices names those.
            CardState::Working | CardState::Unavailable | CardState::NotShown => {}
        }
        self.listed_cards += 1;
        self.has_gpu = true;
    }
}

impl Profiles {
    pub fn snapshot(&self, report: Report) -> Snapshot {
        let mut snapshot = Snapshot::of_host(&report);
        if snapshot.faults.is_empty() {
            snapshot.devices = self.devices(report);
        }
        snapshot
    }

    fn devices(&self, report: Report) -> Vec<KeptDevice> {
        let listed = report.listed_platforms().len();
        let Report { platforms, saved_devices, scope, provenance, host, .. } = report;
        let provenance = Provenance { unread_lines: Vec::new(), ..provenance };
        let cards = host.as_ref().map(HostFacts::cards_by_device).unwrap_or_default();
        let mut kept: Vec<KeptDevice> = Vec::new();
        for (p, platform) in platforms.into_iter().take(listed).enumerate() {
            // Each device takes its turn as the only one of this report.
            let mut report = Report {
                platforms: vec![Platform::new(platform.properties)],
                scope,
                provenance: provenance.clone(),
                ..Report::default()
            };
            report.platforms[0].properties.unknown_mut().clear();
            let mut profile = CardProfile { report, card: CardSettings::default() };
            for (d, device) in platform.devices.into_iter().flatten().enumerate() {
                let id = DeviceId { platform: p, device: d };
                if !saved_devices.is_empty() && saved_devices.binary_search(&id).is_err() {
                    continue;
                }
                let mut properties = device.properties;
                let (numbers, measurements) = take_individual(&mut properties);
                profile.report.platforms[0].devices = Ok(vec![Device::new(properties)]);
                profile.card = cards.get(&id).map(|it| CardSettings::of(it)).unwrap_or_default();
                let profile = match kept.last() {
                    Some(previous) if *previous.profile == profile => previous.profile.clone(),
                    _ => self.share(&profile),
                };
                kept.push(KeptDevice { id, profile, numbers, measurements });
            }
        }
        kept.shrink_to_fit();
        kept
    }

    fn share(&self, profile: &CardProfile) -> Arc<CardProfile> {
        let fingerprint = profile.fingerprint();
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let similar = all.entry(fingerprint).or_default();
        if let Some(known) = similar.iter().find(|known| known.as_ref() == profile) {
            return Arc::clone(known);
        }
        let new = Arc::new(profile.clone());
        similar.push(Arc::clone(&new));
        new
    }
}

/// Removes all that may differ between two cards that are alike, and returns what is of use.
fn take_individual(
    properties: &mut dyn Properties,
) -> (Numbers, Vec<(&'static Property, Option<u64>)>) {
    static DROPPED: LazyLock<Vec<&Property>> = LazyLock::new(|| {
        let rows = catalog::Owner::Device.properties();
        rows.filter(|property| property.is_measured() || !is_compared(property)).collect()
    });
    let measured = DROPPED.iter().filter(|property| property.is_measured());
    let measurements = measured
        .filter(|property| properties.answer(property).is_some())
        .map(|&property| (property, number(properties, property)))
        .collect();
    let numbers = jitter::PROPERTIES.map(|property| {
        let value = number(properties, property)?;
        properties.set(property, None);
        Some(value)
    });
    for property in DROPPED.iter() {
        properties.set(property, None);
    }
    properties.unknown_mut().clear();
    (numbers, measurements)
}

pub fn number(properties: &dyn Properties, property: &Property) -> Option<u64> {
    match properties.value(property)? {
        Value::Number(number) => Some(*number),
        _ => None,
    }
}

fn faults(report: &Report) -> Vec<String> {
    let mut causes: Vec<_> =
        report.problems.iter().map(|problem| problem.message.clone()).collect();
    // The original clinfo's reports have no list of problems.
    if causes.is_empty() {
        causes.extend(report.platforms().filter_map(|platform| {
            let failure = platform.devices.as_ref().err()?;
            Some(format!("{} did not list its devices: {failure}", platform.name()))
        }));
    }
    let mut faults =
        Vec::from_iter(causes.iter().map(|cause| format!("the report is incomplete: {cause}")));
    if report.provenance.is_cut_short {
        faults.push("the report is cut short".into());
    }
    faults
}
