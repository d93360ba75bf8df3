//! The cards of a report: those that its host lists, or else one for each card that its devices show.

use super::naming::stable_name;
use super::{Card, Device, DeviceRef, Report};
use crate::model::catalog::{Property, key};
use crate::model::sorting::StableSort;
use crate::model::value::PciAddress;
use crate::model::value::constants::{
    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
};
use crate::model::value::vendor_ids::{AMD, INTEL, NVIDIA};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

impl Report {
    /// Whether the system listed the cards, so that one without a device would show.
    pub(crate) fn knows_cards(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.are_cards_known)
    }

    /// The host's cards, or else those that the devices show. It reads [`Report::card_inputs`].
    pub(crate) fn cards(&self) -> Cow<'_, [Card]> {
        match &self.host {
            Some(host) if host.are_cards_known => Cow::Borrowed(&host.cards),
            _ => {
                let devices: Vec<_> = self.devices().filter(|at| at.device.may_be_card()).collect();
                Cow::Owned(cards_of_devices(&devices))
            }
        }
    }

    /// The properties that cards are made from, paired by and judged by, for a plan to ask for.
    pub(crate) fn card_inputs() -> Vec<&'static Property> {
        let mut inputs: Vec<&'static Property> = vec![
            &key::CL_DEVICE_TYPE,
            &key::CL_DEVICE_VENDOR,
            &key::CL_DEVICE_VENDOR_ID,
            &key::CL_DEVICE_AVAILABLE,
            &key::CL_DEVICE_UUID_KHR,
            &key::CL_DEVICE_HOST_UNIFIED_MEMORY,
        ];
        inputs.extend(Device::model_inputs());
        inputs.extend(Device::pci_inputs());
        inputs
    }
}

/// How many cards these devices of one report are, taking a CPU for a card too. They must be in the
/// report's order. It reads [`Report::card_inputs`].
pub(crate) fn count_cards(devices: &[DeviceRef]) -> usize {
    cards_of_devices(devices).len()
}

impl Device {
    /// Whether it is of a type that a card has. A simulator claims every type at once, and is none.
    pub(crate) fn may_be_card(&self) -> bool {
        let Some(flags) = self.properties.device_type.value() else {
            return self.pci_address().is_some();
        };
        let is_cpu = flags.contains(CL_DEVICE_TYPE_CPU);
        !is_cpu
            && (flags.contains(CL_DEVICE_TYPE_GPU) || flags.contains(CL_DEVICE_TYPE_ACCELERATOR))
    }

    pub(crate) fn vendor_id(&self) -> Option<u32> {
        u32::try_from(*self.properties.vendor_id.value()?).ok()
    }

    /// Whether the domain of its PCI address is the driver's word. AMD's extension has none, and nor
    /// had NVIDIA's at first.
    pub(crate) fn knows_pci_domain(&self) -> bool {
        let properties = &self.properties;
        properties.pci_bus_info_khr.value().is_some()
            || properties.pci_domain_id_nv.value().is_some()
    }

    /// NVIDIA's driver adds the size of an instance to the name of its card: `MIG 1g.10gb`.
    pub(crate) fn is_mig_instance(&self) -> bool {
        self.name().split(' ').any(|word| word == "MIG")
    }

    /// The address of its card. AMD numbers the partitions of a card as its functions.
    pub(crate) fn card_address(&self) -> Option<PciAddress> {
        let address = self.pci_address()?;
        if self.vendor_id() == Some(AMD) {
            return Some(PciAddress { function: 0, ..address });
        }
        Some(address)
    }

    /// The UUID of its card as `nvidia-smi` writes it. Other makers' drivers make theirs from the
    /// address, and a MIG instance's is not its card's.
    pub(crate) fn card_uuid(&self) -> Option<String> {
        if self.vendor_id() != Some(NVIDIA) || self.is_mig_instance() {
            return None;
        }
        Some(format!("GPU-{}", self.uuid()?))
    }

    /// The name of its card.
    pub(crate) fn card_model(&self) -> Option<&str> {
        self.model().map(stable_name)
    }
}

/// Something that the devices of one card have in common, whichever platform lists them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CardSign<'a> {
    Address(PciAddress),
    /// An address whose domain is not known. Cards in several domains may share it.
    Bus(PciAddress),
    Uuid(&'a str),
    Model(Option<u32>, &'a str),
    Maker(u32),
}

/// The signs that a device has without an address, the surest first. The maker is one because
/// drivers name one card in different ways.
fn weak_signs(device: &Device) -> [Option<CardSign<'_>>; 3] {
    // A CPU may have the same maker as a card.
    let maker = if device.may_be_card() { device.vendor_id() } else { None };
    [
        device.uuid().map(CardSign::Uuid),
        device.card_model().map(|model| CardSign::Model(device.vendor_id(), model)),
        maker.map(CardSign::Maker),
    ]
}

/// The cards that the devices have shown so far.
#[derive(Default)]
struct ShownCards<'a> {
    cards: Vec<Card>,
    by_sign: HashMap<CardSign<'a>, Vec<usize>>,
}

fn cards_of_devices(devices: &[DeviceRef]) -> Vec<Card> {
    let (mut with_address, without): (Vec<DeviceRef>, Vec<DeviceRef>) =
        devices.iter().partition(|at| at.pci_address().is_some());
    // Those that say most of their cards go first, so that the others find those cards.
    with_address.stable_sort_by_key(|at| !at.device.knows_pci_domain());
    let mut shown = ShownCards::default();
    shown.add_by_address(&with_address);
    for of_platform in without.chunk_by(|one, next| one.id.platform == next.id.platform) {
        shown.add_by_weak_signs(of_platform.to_vec());
    }

    let mut cards = shown.cards;
    for card in &mut cards {
        card.devices.sort_unstable();
    }
    cards
        .stable_sort_by_key(|card| (card.pci_address.is_none(), card.pci_address, card.devices[0]));
    cards
}

impl<'a> ShownCards<'a> {
    fn add_by_address(&mut self, devices: &[DeviceRef<'a>]) {
        let mut times_seen = HashMap::new();
        for &at in devices {
            let Some(address) = at.device.card_address() else { continue };
            let bus = CardSign::Bus(PciAddress { domain: 0, ..address });
            let (mut signs, mut turn) = (vec![bus], 0);
            if at.device.knows_pci_domain() {
                signs.insert(0, CardSign::Address(address));
            }
            // A platform's second device at this very address is a part of the first one's card,
            // unless it may be in another domain or has the UUID of a whole card.
            if !at.device.knows_pci_domain() || at.device.card_uuid().is_some() {
                let seen = times_seen.entry((at.id.platform, at.pci_address())).or_insert(0);
                turn = *seen;
                *seen += 1;
            }
            let alike = self.by_sign.get(&signs[0]).map_or(&[][..], Vec::as_slice);
            let Some(&index) = alike.get(turn) else {
                self.add_card(at, signs);
                continue;
            };
            // Of several cards alike, it is not shown which one another platform means.
            let card = &mut self.cards[index];
            if alike.len() == 1 || card.devices[0].platform == at.id.platform {
                card.devices.push(at.id);
            }
        }
    }

    /// The devices of one platform are different cards. Each is a further card only if none of
    /// those that other platforms have shown is left for it.
    fn add_by_weak_signs(&mut self, mut devices: Vec<DeviceRef<'a>>) {
        let mut taken = HashSet::new();
        let mut unseen_by_sign = HashMap::new();
        for rank in 0..3 {
            devices.retain(|at| {
                let Some(sign) = weak_signs(at.device)[rank] else { return true };
                let Some(alike) = self.by_sign.get(&sign) else { return true };
                let unseen = unseen_by_sign.entry(sign).or_insert_with(|| alike.iter());
                for &index in unseen {
                    let card = &mut self.cards[index];
                    if card.devices[0].platform != at.id.platform && taken.insert(index) {
                        if alike.len() == 1 {
                            card.devices.push(at.id);
                        }
                        return false;
                    }
                }
                true
            });
        }
        for at in devices {
            self.add_card(at, Vec::new());
        }
    }

    fn add_card(&mut self, at: DeviceRef<'a>, mut signs: Vec<CardSign<'a>>) {
        let [uuid, model, maker] = weak_signs(at.device);
        signs.extend(uuid.into_iter().chain(model));
        // Two devices of which neither has an address are one card only by a UUID or a name.
        if at.pci_address().is_some() {
            signs.extend(maker);
        }
        for sign in signs {
            self.by_sign.entry(sign).or_default().push(self.cards.len());
        }
        self.cards.push(at.card());
    }
}

impl DeviceRef<'_> {
    /// Its card, as far as this device alone shows it.
    pub(crate) fn card(self) -> Card {
        let vendor = match self.device.vendor_id() {
            Some(AMD) => Some("AMD"),
            Some(INTEL) => Some("Intel"),
            Some(NVIDIA) => Some("NVIDIA"),
            _ => self.properties().vendor.value(),
        };
        Card {
            pci_address: self.device.card_address(),
            vendor: vendor.map(Into::into),
            model: self.device.card_model().map(Into::into),
            devices: vec![self.id],
            uuid: self.device.card_uuid(),
            ..Card::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value as Json, json};

    fn radeon(name: &str, address: Option<(&str, &str)>) -> Json {
        let mut device = json!({
            "CL_DEVICE_NAME": name, "CL_DEVICE_VENDOR_ID": AMD, "CL_DEVICE_TYPE": { "raw": 4 },
        });
        if let Some((key, address)) = address {
            device[key] = json!(format!("PCI-E, {address}"));
        }
        device
    }

    fn rocm(address: &str) -> Json {
        radeon("gfx1030", Some(("CL_DEVICE_TOPOLOGY_AMD", address)))
    }

    fn rusticl(address: &str) -> Json {
        radeon("Radeon RX 6800", Some(("CL_DEVICE_PCI_BUS_INFO_KHR", address)))
    }

    /// The devices of each card, in a report whose platforms have these.
    fn devices_of_cards(platforms: &[&[Json]]) -> Vec<String> {
        let lists: Vec<_> = platforms.iter().map(|online| json!({ "online": online })).collect();
        let report = json!({ "platforms": vec![json!({}); lists.len()], "devices": lists });
        let report: Report = report.to_string().parse().unwrap();
        let ids = |card: &Card| card.devices.iter().map(|id| id.to_string()).collect::<Vec<_>>();
        report.cards().iter().map(|card| ids(card).join(" ")).collect()
    }

    #[test]
    fn a_card_counts_once_under_several_platforms_and_in_several_partitions() {
        let partitions = [rocm("0000:03:00.0"), rocm("0000:03:00.1")];
        let clover = [radeon("SIENNA_CICHLID", None)];
        let cards = devices_of_cards(&[&clover, &partitions, &[rusticl("0001:03:00.0")]]);
        assert_eq!(cards, ["0:0 1:0 1:1 2:0"]);
    }

    #[test]
    fn the_devices_of_one_platform_are_different_cards_unless_an_address_says_otherwise() {
        let in_two_domains = [rocm("0000:03:00.0"), rocm("0000:03:00.0")];
        assert_eq!(devices_of_cards(&[&in_two_domains]), ["0:0", "0:1"]);
        let clover = [radeon("Vega 8", None), radeon("Radeon RX 6800", None)];
        assert_eq!(devices_of_cards(&[&[rusticl("0000:03:00.0")], &clover]), ["0:0 1:1", "1:0"]);
        let twins = [radeon("Vega 8", None), radeon("Vega 8", None)];
        assert_eq!(devices_of_cards(&[&twins, &twins]), ["0:0", "0:1"]);
    }
}
