//! The column `same_as`: where an earlier platform lists a device too.

use crate::analysis::requirement::Attribute;
use crate::model::catalog::key;
use crate::model::plan::Plan;
use crate::model::report::matching::CardId;
use crate::model::report::{DeviceId, DeviceRef, Report};
use crate::model::value::PciAddress;
use std::collections::HashMap;

/// The devices of a report that more than one platform lists.
#[derive(Default)]
pub struct Repeats {
    /// For each device that an earlier platform lists too, its first place there.
    earlier: HashMap<DeviceId, DeviceId>,
}

fn card_id(device: DeviceRef<'_>) -> CardId<PciAddress, &str> {
    CardId { address: device.pci_address(), uuid: device.device.uuid() }
}

impl Repeats {
    /// Asks for the properties that tell cards apart.
    pub fn add_to(plan: &mut Plan) {
        Attribute::PciAddress.add_to(plan);
        plan.add(&key::CL_DEVICE_UUID_KHR);
    }

    pub fn of(report: &Report) -> Repeats {
        // Comparing each device with all earlier ones would take quadratic time. The earliest match
        // is the first device with its address, or the first with its UUID and with or without an
        // address, so only those are kept.
        let mut first_at_address = HashMap::new();
        let mut first_with_uuid = HashMap::new();
        let mut repeats = Repeats::default();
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
                repeats.earlier.insert(device.id, id);
            }
            first_at_address.entry(card.address).or_insert((device.id, card));
            first_with_uuid.entry((card.uuid, card.address.is_some())).or_insert((device.id, card));
        }
        repeats
    }

    /// Where an earlier platform lists the same card.
    pub fn same_as(&self, id: DeviceId) -> Option<DeviceId> {
        self.earlier.get(&id).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_device_is_known_by_its_address_and_else_by_its_uuid() {
        let uuid = "00112233-4455-6677-8899-aabbccddeeff";
        let at = |bus| {
            let address = format!("PCI-E, 0000:{bus}:00.0");
            json!({ "CL_DEVICE_PCI_BUS_INFO_KHR": address, "CL_DEVICE_UUID_KHR": uuid })
        };
        let devices = json!([
            { "online": [at("01"), at("02")] },
            { "online": [at("02"), at("03"), {}] },
            { "online": [{ "CL_DEVICE_UUID_KHR": uuid }] },
        ]);
        let report = json!({ "platforms": [{}, {}, {}], "devices": devices });
        let report: Report = report.to_string().parse().unwrap();
        let repeats = Repeats::of(&report);
        let earlier =
            |at: DeviceRef| repeats.same_as(at.id).map_or("-".into(), |id| id.to_string());
        let all: Vec<_> = report.devices().map(earlier).collect();
        assert_eq!(all, ["-", "-", "0:1", "-", "-", "0:0"]);
    }
}
