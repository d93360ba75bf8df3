//! What `vendor=amd`, `vendor=intel` and `vendor=nvidia` mean. Each driver spells its vendor in its
//! own way, and Mesa's may name Mesa, so these three words go by the vendor's id too.

use super::attribute::Attribute;
use crate::model::catalog::Owner;
use crate::model::report::DeviceRef;
use crate::model::value::{Value, vendor_ids};

/// A company that people name with one word.
pub struct Maker {
    /// How drivers' strings name it, in lower case. The first is the word that people type.
    spellings: &'static [&'static str],
    pci_ids: &'static [u32],
}

static MAKERS: [Maker; 3] = [
    Maker {
        spellings: &["amd", "advanced micro devices", "authenticamd"],
        pci_ids: &[vendor_ids::AMD, vendor_ids::AMD_PROCESSORS],
    },
    Maker { spellings: &["intel", "genuineintel"], pci_ids: &[vendor_ids::INTEL] },
    Maker { spellings: &["nvidia"], pci_ids: &[vendor_ids::NVIDIA] },
];

impl Maker {
    /// `word` must be in lower case.
    pub fn named(word: &str) -> Option<&'static Maker> {
        MAKERS.iter().find(|maker| maker.spellings[0] == word)
    }

    /// Only whole words count, since other companies have `Intelligence` in their names.
    fn is_named_in(&self, vendor: &str) -> bool {
        let words = vendor.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
        let words = format!(" {words} ");
        self.spellings.iter().any(|spelling| words.contains(&format!(" {spelling} ")))
    }

    /// Whether it is the vendor of the device or of its platform, whichever `vendor` reads. It is
    /// `None` if the report does not tell.
    pub fn made(&self, vendor: Attribute, device: DeviceRef) -> Option<bool> {
        let (properties, property) = (vendor.properties(device), vendor.property());
        if let Some(Value::Text(text)) = properties.shown(property) {
            // A string that names a maker goes before the id, since AMD's runtime gives its own id
            // to a `GenuineIntel` CPU.
            if MAKERS.iter().any(|maker| maker.is_named_in(text)) {
                return Some(self.is_named_in(text));
            }
        }
        match device.device.vendor_id() {
            Some(id) if property.owner == Owner::Device => Some(self.pci_ids.contains(&id)),
            _ if properties.value(property).is_some() => Some(false),
            _ => None,
        }
    }
}
