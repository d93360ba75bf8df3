//! When `--min-cards` warns that its count may be too high.

use crate::model::report::DeviceRef;
use std::collections::HashMap;

/// Whether `count_cards` may have counted a card twice. That can happen if two platforms list
/// devices of one vendor that cannot be compared: they do not both have an address, or both a UUID.
///
/// The devices must come in the order of their platforms.
pub fn may_be_overcounted(devices: &[DeviceRef]) -> bool {
    const ADDRESS: u8 = 1;
    const UUID: u8 = 2;
    // For each vendor and each set of identifiers, the first platform that has such a device.
    let mut first_platforms = HashMap::new();
    for device in devices {
        let vendor = device.properties().vendor_id.value();
        let identifiers = match (device.pci_address(), device.device.uuid()) {
            (None, None) => 0,
            (Some(_), None) => ADDRESS,
            (None, Some(_)) => UUID,
            (Some(_), Some(_)) => ADDRESS | UUID,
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
