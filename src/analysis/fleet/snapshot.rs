//! What is kept of each report. Devices that say the same share one profile, so that a fleet of
//! thousands needs the memory of a few.

use super::jitter::{self, Numbers};
use crate::model::catalog::{self, Properties, Property, key};
use crate::model::report::{Device, DeviceId, DeviceRef, Platform, Provenance, Report};
use crate::model::value::{Value, ValueKind};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// One device and its platform, without what tells one card from another of its model.
#[derive(Clone, PartialEq)]
pub struct CardProfile(Report);

pub struct Card {
    pub id: DeviceId,
    /// It lacks `numbers` and `measurements`.
    pub profile: Arc<CardProfile>,
    pub numbers: Numbers,
    /// `None` where `bench` got no figure.
    pub measurements: Vec<(&'static Property, Option<u64>)>,
}

#[derive(Default)]
pub struct Snapshot {
    pub cards: Vec<Card>,
    /// It was saved with `-d`, or with a `--prop` that hides how many devices there are.
    pub is_selection: bool,
    /// Why the host cannot be compared, in sentences.
    pub faults: Vec<String>,
}

/// Takes snapshots, in any number of threads.
#[derive(Default)]
pub struct Profiles(Mutex<HashMap<u64, Vec<Arc<CardProfile>>>>);

/// Whether hosts are compared by this property.
pub fn is_compared(property: &Property) -> bool {
    let is_identity = matches!(property.kind, ValueKind::Uuid | ValueKind::Luid)
        || *property == *key::CL_DEVICE_NODE_MASK_KHR
        || Device::pci_inputs().contains(&property);
    !is_identity && !property.volatile
}

impl CardProfile {
    pub fn report(&self) -> &Report {
        &self.0
    }

    pub fn device(&self) -> DeviceRef<'_> {
        self.0.devices().next().expect("a profile has one device")
    }

    pub fn with(&self, numbers: &Numbers) -> CardProfile {
        let mut whole = self.clone();
        for device in whole.0.platforms[0].devices.iter_mut().flatten() {
            for (property, number) in jitter::PROPERTIES.iter().zip(numbers) {
                number
                    .iter()
                    .for_each(|&n| device.properties.insert(property, Ok(Value::Number(n))));
            }
        }
        whole
    }

    /// Equal profiles have the same.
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
        hasher.finish()
    }
}

impl Snapshot {
    pub fn of_fault(sentence: impl Into<String>) -> Snapshot {
        Snapshot { faults: vec![sentence.into()], ..Snapshot::default() }
    }
}

impl Profiles {
    pub fn snapshot(&self, report: Report) -> Snapshot {
        let faults = faults(&report);
        if !faults.is_empty() {
            return Snapshot { faults, ..Snapshot::default() };
        }
        let is_selection = !report.saved_devices.is_empty() || report.may_lack_devices();
        let listed = report.listed_platforms().len();
        let Report { platforms, saved_devices, scope, provenance, .. } = report;
        let provenance = Provenance { unread_lines: Vec::new(), ..provenance };
        let mut cards: Vec<Card> = Vec::new();
        for (p, platform) in platforms.into_iter().take(listed).enumerate() {
            // Each device takes its turn as the only one of this report.
            let mut profile = CardProfile(Report {
                platforms: vec![Platform::new(platform.properties)],
                scope,
                provenance: provenance.clone(),
                ..Report::default()
            });
            profile.0.platforms[0].properties.unknown_mut().clear();
            for (d, Device { mut properties, .. }) in
                platform.devices.into_iter().flatten().enumerate()
            {
                let id = DeviceId { platform: p, device: d };
                if saved_devices.is_empty() || saved_devices.binary_search(&id).is_ok() {
                    let (numbers, measurements) = take_individual(&mut properties);
                    profile.0.platforms[0].devices = Ok(vec![Device::new(properties)]);
                    let previous = cards.last().map(|card| &card.profile);
                    let same = previous.filter(|previous| ***previous == profile).cloned();
                    let profile = same.unwrap_or_else(|| self.share(&profile));
                    cards.push(Card { id, profile, numbers, measurements });
                }
            }
        }
        cards.shrink_to_fit();
        Snapshot { cards, is_selection, faults }
    }

    fn share(&self, profile: &CardProfile) -> Arc<CardProfile> {
        let fingerprint = profile.fingerprint();
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let similar = all.entry(fingerprint).or_default();
        similar.iter().find(|known| ***known == *profile).cloned().unwrap_or_else(|| {
            let new = Arc::new(profile.clone());
            similar.push(new.clone());
            new
        })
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
    let numbers = jitter::PROPERTIES
        .map(|property| number(properties, property).inspect(|_| properties.set(property, None)));
    DROPPED.iter().for_each(|property| properties.set(property, None));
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
    let incomplete = causes.into_iter().map(|cause| format!("the report is incomplete: {cause}"));
    let cut_short = report.provenance.is_cut_short.then(|| "the report is cut short".into());
    incomplete.chain(cut_short).collect()
}
