//! Finds the cards that more than one platform of a report lists, so that each is counted once.

use super::Attribute;
use crate::model::catalog::key;
use crate::model::plan::Plan;
use crate::model::report::matching::CardId;
use crate::model::report::{DeviceId, DeviceRef, Report};
use crate::model::value::PciAddress;
use std::collections::{HashMap, HashSet};

/// Which devices of a report are the same card.
#[derive(Default)]
pub struct Cards {
    /// For each device that an earlier platform lists too, its first place there.
    earlier: HashMap<DeviceId, DeviceId>,
}

fn card_id(device: DeviceRef<'_>) -> CardId<PciAddress, &str> {
    CardId { address: device.pci_address(), uuid: device.device.uuid() }
}

impl Cards {
    /// Asks for the properties that tell cards apart.
    pub fn add_to(plan: &mut Plan) {
        Attribute::PciAddress.add_to(plan);
        plan.add(&key::CL_DEVICE_UUID_KHR);
    }

    pub fn of(report: &Report) -> Cards {
        // Comparing each device with all earlier ones would take quadratic time. The earliest match
        // is the first device with its address, or the first with its UUID and with or without an
        // address, so only those are kept.
        let mut first_at_address = HashMap::new();
        let mut first_with_uuid = HashMap::new();
        let mut cards = Cards::default();
        for device in report.devices() {
            let card = card_id(device);
            let candidates = [
                first_at_address.get(&card.address),
                first_with_uuid.get(&(card.uuid, true)),
                first_with_uuid.get(&(card.uuid, false)),
            ];
            let earliest_match = candidates
                .into_iter()
                .flatten()
                .filter(|(_, other)| card.is_same(other) == Some(true))
                .map(|&(id, _)| id)
                .min();
            // Two devices of one platform are never taken for one card.
            if let Some(id) =
                earliest_match.filter(|id: &DeviceId| id.platform < device.id.platform)
            {
                cards.earlier.insert(device.id, id);
            }
            first_at_address.entry(card.address).or_insert((device.id, card));
            first_with_uuid.entry((card.uuid, card.address.is_some())).or_insert((device.id, card));
        }
        cards
    }

    /// Where an earlier platform lists the same card.
    pub fn same_as(&self, id: DeviceId) -> Option<DeviceId> {
        self.earlier.get(&id).copied()
    }

    /// The number of distinct cards among these devices.
    pub fn count(&self, devices: impl Iterator<Item = DeviceId>) -> usize {
        let mut first_places = HashSet::new();
        for mut id in devices {
            while let Some(earlier) = self.same_as(id) {
                id = earlier;
            }
            first_places.insert(id);
        }
        first_places.len()
    }
}

/// Whether [`Cards::count`] may have counted a card twice. That can happen if two platforms list
/// devices of one vendor that cannot be compared: they do not both have an address, or both a UUID.
///
/// The devices must come in the order of their platforms.
pub fn may_be_overcounted<'a>(devices: impl Iterator<Item = DeviceRef<'a>>) -> bool {
    const ADDRESS: u8 = 1;
    const UUID: u8 = 2;
    // For each vendor and each set of identifiers, the first platform that has such a device.
    let mut first_platforms = HashMap::new();
    for device in devices {
        let vendor = device.properties().vendor_id.value();
        let identifiers = match card_id(device) {
            CardId { address: None, uuid: None } => 0,
            CardId { address: Some(_), uuid: None } => ADDRESS,
            CardId { address: None, uuid: Some(_) } => UUID,
            CardId { address: Some(_), uuid: Some(_) } => ADDRESS | UUID,
        };
        for others in [0, ADDRESS, UUID, ADDRESS | UUID] {
            let Some(&platform) = first_platforms.get(&(vendor, others)) else { continue };
            if identifiers & others == 0 && platform != device.id.platform {
                return true;
            }
        }
        first_platforms.entry((vendor, identifiers)).or_insert(device.id.platform);
    }
    false
}
