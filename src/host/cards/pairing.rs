//! Finds which card each OpenCL device is.

use super::found::FoundCard;
use crate::model::report::{DeviceId, DeviceRef, Excuse, Report};
use crate::model::value::PciAddress;
use std::collections::BTreeMap;

/// Devices that do not say which card they are, by their platform and the cards that they may be.
pub type Unplaced = BTreeMap<(usize, Vec<usize>), Vec<DeviceId>>;

/// Gives each card the devices that name it, and returns the others.
pub fn pair(cards: &mut [FoundCard], report: &Report) -> Unplaced {
    let mut unplaced = Unplaced::new();
    for device in report.devices().filter(|device| device.device.may_be_card()) {
        let mut candidates = cards_named_by(cards, device);
        if let [index] = candidates[..] {
            cards[index].card.devices.push(device.id);
            continue;
        }
        // These devices are counted against the cards, so only a card's first partition is one.
        if !candidates.is_empty() && device.pci_address() != device.device.card_address() {
            continue;
        }
        if candidates.is_empty() {
            candidates = cards_of_maker(cards, device);
        }
        unplaced.entry((device.id.platform, candidates)).or_default().push(device.id);
    }
    unplaced
}

/// Gives those others to the cards that are left for them. Where several are, the devices are only
/// possible ones: they show how many of those cards work, and not which.
pub fn share_out(cards: &mut [FoundCard], unplaced: Unplaced) {
    for ((platform, mut candidates), devices) in unplaced {
        // A platform lists a card once, and cannot list one that is kept from this process.
        candidates.retain(|&index| {
            let card = &cards[index].card;
            let is_listed = card.devices.iter().any(|id| id.platform == platform);
            !is_listed && matches!(card.excuse, None | Some(Excuse::IdleIntegrated))
        });
        // An idle GPU or a display is taken for one of them only if the cards are too few.
        let mut likely = candidates.clone();
        likely.retain(|&index| cards[index].card.excuse.is_none() && !cards[index].may_be_display);
        if likely.len() >= devices.len() {
            candidates = likely;
        }
        for &index in &candidates {
            let card = &mut cards[index].card;
            if candidates.len() == 1 {
                card.devices.extend(&devices);
            } else {
                card.possible_devices.extend(&devices);
                card.possible_cards = card.possible_cards.max(candidates.len());
            }
        }
    }
}

/// The cards that have the device's UUID, or else its address.
fn cards_named_by(cards: &[FoundCard], device: DeviceRef) -> Vec<usize> {
    if let Some(uuid) = device.device.card_uuid() {
        let named = matching(cards, &|found| found.card.uuid.as_ref() == Some(&uuid));
        if !named.is_empty() {
            return named;
        }
    }
    let Some(address) = device.pci_address() else { return Vec::new() };
    let is_at = |place: &PciAddress| {
        let domain = if device.device.knows_pci_domain() { address.domain } else { place.domain };
        *place == PciAddress { domain, ..address }
    };
    let exactly = matching(cards, &|found| {
        found.card.pci_address.iter().chain(&found.virtual_functions).any(is_at)
    });
    if !exactly.is_empty() {
        return exactly;
    }
    // AMD numbers the partitions of a card as its functions.
    matching(cards, &|found| {
        let place = found.card.pci_address;
        place.is_some_and(|place| is_at(&PciAddress { function: address.function, ..place }))
    })
}

/// The cards that a device may be, if no address tells.
fn cards_of_maker(cards: &[FoundCard], device: DeviceRef) -> Vec<usize> {
    let has_address = device.pci_address().is_some();
    let may_be = |found: &FoundCard| !has_address || found.card.pci_address.is_none();
    let vendor_id = device.device.vendor_id();
    let is_of_maker = |found: &FoundCard| vendor_id.is_some() && found.vendor_id() == vendor_id;
    if !cards.iter().any(is_of_maker) {
        // The drivers for a system on a chip give all kinds of vendor ids.
        return matching(cards, &|found| found.vendor_id().is_none() && may_be(found));
    }
    let of_maker = matching(cards, &|found| {
        is_of_maker(found) && may_be(found) && !(device.is_gpu() && found.is_other_accelerator)
    });
    let mut integrated = of_maker.clone();
    integrated.retain(|&index| cards[index].is_integrated);
    let shares_memory = device.properties().host_unified_memory.value() == Some(&true);
    if shares_memory && !integrated.is_empty() { integrated } else { of_maker }
}

fn matching(cards: &[FoundCard], test: &dyn Fn(&FoundCard) -> bool) -> Vec<usize> {
    (0..cards.len()).filter(|&index| test(&cards[index])).collect()
}
