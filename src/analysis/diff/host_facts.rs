//! Compares what two reports of `--with-host` say of the system and of its cards. What the system
//! did not say on one side is no difference.

use super::identity::{OldAndNew, pairs};
use super::properties::PropertyChange;
use super::rules::{CARD_FACTS, Rules, SYSTEM_FACTS};
use super::values::{Detail, ShownAnswer};
use crate::format::{human, json, raw};
use crate::model::catalog::{Unit, UnknownKeys};
use crate::model::report::matching::Pairing;
use crate::model::report::{Card, DeviceRef, HostFacts, Report};
use crate::model::value::PciAddress;
use serde::Serialize;
use serde_json::Value as Json;
use std::fmt;

/// What finds a card in its machine, or in a list of assets.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct CardMarks {
    pci_address: Option<String>,
    slot: Option<String>,
    uuid: Option<String>,
    serial: Option<String>,
}

impl CardMarks {
    /// `None` if nothing marks it, as with a CPU.
    pub fn of_card(card: &Card) -> Option<CardMarks> {
        let marks = CardMarks {
            pci_address: card.pci_address.map(|address| address.to_string()),
            slot: card.slot.clone(),
            uuid: card.uuid.clone(),
            serial: card.serial.clone(),
        };
        if marks == CardMarks::default() { None } else { Some(marks) }
    }

    /// The device's own address and UUID, and the rest from its `card`, if its host lists that.
    pub fn of_device(device: DeviceRef, card: Option<&Card>) -> Option<CardMarks> {
        let mut card = card.cloned().unwrap_or_default();
        card.pci_address = card.pci_address.or(device.pci_address());
        card.uuid = device.device.uuid().map(String::from).or(card.uuid);
        CardMarks::of_card(&card)
    }
}

impl fmt::Display for CardMarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (label, mark) in [
            ("address", &self.pci_address),
            ("slot", &self.slot),
            ("UUID", &self.uuid),
            ("serial", &self.serial),
        ] {
            if let Some(mark) = mark {
                parts.push(format!("{label} {mark}"));
            }
        }
        f.write_str(&parts.join(", "))
    }
}

/// The facts that must be equal for two cards to be paired in one pass.
#[derive(PartialEq, Eq, Hash)]
enum CardKey<'a> {
    AddressAnd(PciAddress, &'a str),
    Text(&'a str),
    Address(PciAddress),
}

/// The surest evidence comes first. Addresses shift when a card is taken out, and the two GPUs of
/// one board share a serial.
const PASSES: [for<'a> fn(&'a Card) -> Option<CardKey<'a>>; 6] = [
    |card| Some(CardKey::AddressAnd(card.pci_address?, card.uuid.as_ref()?)),
    |card| Some(CardKey::Text(card.uuid.as_ref()?)),
    |card| Some(CardKey::AddressAnd(card.pci_address?, card.serial.as_ref()?)),
    |card| Some(CardKey::Text(card.serial.as_ref()?)),
    |card| Some(CardKey::Address(card.pci_address?)),
    |card| match card.pci_address {
        Some(_) => None,
        None => Some(CardKey::Text(card.model.as_deref().unwrap_or_default())),
    },
];

/// Finds each card of the old report in the new one. There is no pair unless both list their cards.
pub fn card_pairs<'a>(old: &'a Report, new: &'a Report) -> Vec<OldAndNew<&'a Card>> {
    if !old.knows_cards() || !new.knows_cards() {
        return Vec::new();
    }
    let [old, new]: [Vec<&Card>; 2] =
        [old, new].map(|report| listed_cards(report).iter().collect());
    let mut pairing = Pairing::new(old.len(), new.len());
    for key in PASSES {
        pairing.join_by_key(&|position| key(old[position]), &|position| key(new[position]));
    }
    pairs(&pairing, &old, &new)
}

/// The cards that the report's host lists, which are none without `--with-host`.
fn listed_cards(report: &Report) -> &[Card] {
    report.host.as_ref().map_or(&[], |host| &host.cards)
}

/// The name and the time say which report it is, and are not compared.
pub fn system_changes(old: &HostFacts, new: &HostFacts, rules: &Rules) -> Vec<PropertyChange> {
    let keys = keys_to_compare(&SYSTEM_FACTS, &old.unknown, rules);
    changes(&keys, &json::host::write(old), &json::host::write(new))
}

pub fn card_changes(old: &Card, new: &Card, rules: &Rules) -> Vec<PropertyChange> {
    let keys = keys_to_compare(&CARD_FACTS, &old.unknown, rules);
    changes(&keys, &json::host::write_card(old), &json::host::write_card(new))
}

fn keys_to_compare<'a>(known: &[&'a str], unknown: &'a UnknownKeys, rules: &Rules) -> Vec<&'a str> {
    let mut keys = known.to_vec();
    if rules.unknown_keys {
        keys.extend(unknown.keys().map(String::as_str).filter(|key| !known.contains(key)));
    }
    keys.retain(|key| rules.compares_fact(key));
    keys
}

fn changes(keys: &[&str], old: &Json, new: &Json) -> Vec<PropertyChange> {
    let mut changes = Vec::new();
    for &key in keys {
        let [old, new] = [old, new].map(|facts| facts.get(key).filter(|value| !value.is_null()));
        // The kernel always says which driver has a card, so there the lack of one is a fact.
        let both_say = (old.is_some() && new.is_some()) || key == "kernel_driver";
        if both_say && old != new {
            let shown = |value| shown_answer(key, value);
            let detail = Detail::Value { old: old.map(shown), new: new.map(shown) };
            changes.push(PropertyChange { property: key.into(), detail });
        }
    }
    changes
}

fn shown_answer(key: &str, value: &Json) -> ShownAnswer {
    let text = match (key, value.as_u64()) {
        ("link_speed" | "max_link_speed", Some(speed)) => {
            human::number(Unit::TransfersPerSecond, speed)
        }
        _ => raw::foreign(value),
    };
    ShownAnswer { text, json: value.clone() }
}
