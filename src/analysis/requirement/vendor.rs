//! What `vendor=amd`, `vendor=intel` and `vendor=nvidia` mean. Each driver spells its vendor in its
//! own way, and Mesa's may name Mesa, so these three words go by the vendor's id too.

use crate::model::catalog::{DeviceProperties, Properties, key};
use crate::model::value::Value;

/// A company that people name with one word.
pub struct Maker {
    /// How drivers' strings name it, in lower case. The first is the word that people type.
    spellings: &'static [&'static str],
    pci_ids: &'static [u64],
}

static MAKERS: [Maker; 3] = [
    // AMD's graphics and its CPUs have different ids.
    Maker { spellings: &["amd", "advanced micro devices"], pci_ids: &[0x1002, 0x1022] },
    Maker { spellings: &["intel"], pci_ids: &[0x8086] },
    Maker { spellings: &["nvidia"], pci_ids: &[0x10de] },
];

impl Maker {
    /// `word` must be in lower case.
    pub fn named(word: &str) -> Option<&'static Maker> {
        MAKERS.iter().find(|maker| maker.spellings[0] == word)
    }

    fn is_named_in(&self, vendor: &str) -> bool {
        self.spellings.iter().any(|spelling| vendor.contains(spelling))
    }

    /// Whether it made the device, or `None` if the report does not tell.
    pub fn made(&self, device: &DeviceProperties) -> Option<bool> {
        if let Some(Value::Text(vendor)) = device.shown(&key::CL_DEVICE_VENDOR) {
            // A string that names a maker goes before the id, since AMD's runtime gives its own id
            // to a `GenuineIntel` CPU.
            let vendor = vendor.to_lowercase();
            if MAKERS.iter().any(|maker| maker.is_named_in(&vendor)) {
                return Some(self.is_named_in(&vendor));
            }
        }
        match device.vendor_id.value() {
            Some(id) => Some(self.pci_ids.contains(id)),
            None if device.vendor.value().is_some() => Some(false),
            None => None,
        }
    }
}
