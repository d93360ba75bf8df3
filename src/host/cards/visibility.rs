//! Excuses the cards that a variable such as `CUDA_VISIBLE_DEVICES` leaves out.
//!
//! Its indices are the runtime's, and need not follow the bus. So the evidence is a count: if a
//! maker's cards have as many devices as the variable lists, none that it lists is lost.

use super::found::FoundCard;
use crate::knowledge::variables::HIDING;
use crate::model::report::{DeviceId, Excuse};
use std::collections::{BTreeMap, BTreeSet};

/// One entry of such a variable.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Listed<'a> {
    /// A device, or with Intel's `0.1` a part of one.
    Index(usize, &'a str),
    /// The UUID of a card or of a MIG instance, which may be cut short.
    Uuid(&'a str),
}

pub fn excuse(cards: &mut [FoundCard]) {
    let mut seen = BTreeSet::new();
    for &(vendor, name) in HIDING.iter() {
        // A variable speaks for its first maker. Few releases of AMD's OpenCL read CUDA's.
        if !seen.insert(name) {
            continue;
        }
        let Ok(value) = std::env::var(name) else { continue };
        // Only these two take an empty list for one without devices.
        if value.is_empty() && !matches!(name, "CUDA_VISIBLE_DEVICES" | "ROCR_VISIBLE_DEVICES") {
            continue;
        }
        // The runtime numbers the cards that it can open, and a variable hides only those.
        let mut reachable = Vec::new();
        for found in cards.iter_mut() {
            let suits_maker = found.gpu.kernel_driver.is_some()
                && found.gpu.known_kernel_driver().is_none_or(|driver| driver.suits_maker)
                && !found.is_other_accelerator;
            let is_withheld = !matches!(found.card.excuse, None | Some(Excuse::IdleIntegrated));
            if found.gpu.vendor == vendor && suits_maker && !is_withheld {
                reachable.push(found);
            }
        }
        excuse_unlisted(&mut reachable, &parse(&value));
    }
}

/// The runtimes stop at the first entry that is not valid, such as `-1`.
fn parse(value: &str) -> BTreeSet<Listed<'_>> {
    let mut list = BTreeSet::new();
    for entry in value.split(',').map(str::trim) {
        let (index, part) = entry.split_once('.').unwrap_or((entry, ""));
        if let Ok(index) = index.parse() {
            list.insert(Listed::Index(index, part));
        } else if entry.starts_with("GPU-") || entry.starts_with("MIG-") {
            list.insert(Listed::Uuid(entry));
        } else {
            break;
        }
    }
    list
}

fn excuse_unlisted(cards: &mut [&mut FoundCard], list: &BTreeSet<Listed>) {
    let device_count = count_devices(cards);
    let card_with_device_count = cards.iter().filter(|it| !it.card.devices.is_empty()).count();
    // More cards than it lists show that the runtime does not heed the variable.
    if card_with_device_count > list.len() {
        return;
    }
    let names = |entry: &Listed, position: usize, found: &FoundCard| match entry {
        Listed::Index(index, _) => *index == position,
        Listed::Uuid(start) => found.card.uuid.as_ref().is_some_and(|uuid| uuid.starts_with(start)),
    };
    let is_listed: Vec<bool> = (0..cards.len())
        .map(|position| list.iter().any(|entry| names(entry, position, cards[position])))
        .collect();
    let has_all = device_count >= list.len();
    // A listed device is missing, and nothing shows which card it is.
    if !has_all && device_count == 0 && !is_listed.contains(&true) {
        return;
    }
    for (found, is_listed) in cards.iter_mut().zip(is_listed) {
        if found.card.devices.is_empty() && (has_all || !is_listed) {
            found.card.excuse.get_or_insert(Excuse::NotInJob);
        }
    }
}

/// The most devices that one platform has on these cards.
fn count_devices(cards: &[&mut FoundCard]) -> usize {
    let mut by_platform: BTreeMap<usize, BTreeSet<DeviceId>> = BTreeMap::new();
    for found in cards {
        for &id in found.card.devices.iter().chain(&found.card.possible_devices) {
            by_platform.entry(id.platform).or_default().insert(id);
        }
    }
    by_platform.values().map(BTreeSet::len).max().unwrap_or(0)
}
