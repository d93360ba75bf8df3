//! The cards of a report: those that its host lists, or else one for each card that its devices show.

use super::naming::stable_name;
use super::{Card, Device, DeviceRef, Report};
use crate::model::catalog::{Property, key};
use crate::model::value::PciAddress;
use crate::model::value::constants::{
    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
};
use std::borrow::Cow;
use std::collections::HashMap;

const AMD: u64 = 0x1002;
const INTEL: u64 = 0x8086;
const NVIDIA: u64 = 0x10de;

impl Report {
    /// Whether the system listed the cards, so that one without a device would show.
    pub(crate) fn knows_cards(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.are_cards_known)
    }

    /// The host's cards, or else those that the devices show. It reads [`Report::card_inputs`].
    pub(crate) fn cards(&self) -> Cow<'_, [Card]> {
        match &self.host {
            Some(host) if host.are_cards_known => Cow::Borrowed(&host.cards),
            _ => Cow::Owned(cards_of_devices(self)),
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

    pub(crate) fn vendor_id(&self) -> Option<u64> {
        self.properties.vendor_id.value().map(|&id| id.into())
    }

    /// Whether the domain of its PCI address is the driver's word. AMD's extension has none, and nor
    /// had NVIDIA's at first.
    pub(crate) fn knows_pci_domain(&self) -> bool {
        let properties = &self.properties;
        properties.pci_bus_info_khr.value().is_some()
            || properties.pci_domain_id_nv.value().is_some()
    }

    /// The UUID of its card as `nvidia-smi` writes it. Other makers' drivers make theirs from the
    /// address, and a MIG instance's is not its card's.
    pub(crate) fn card_uuid(&self) -> Option<String> {
        let is_instance = self.name().split(' ').any(|word| word == "MIG");
        if self.vendor_id() != Some(NVIDIA) || is_instance {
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
    Model(Option<u64>, &'a str),
}

/// The address of the device's card. AMD numbers the partitions of a card as its functions.
fn card_address(device: &Device) -> Option<PciAddress> {
    let address = device.pci_address()?;
    if device.vendor_id() == Some(AMD) {
        return Some(PciAddress { function: 0, ..address });
    }
    Some(address)
}

/// The surest comes first.
fn signs(device: &Device) -> Vec<CardSign<'_>> {
    let mut signs = Vec::new();
    if let Some(address) = card_address(device) {
        if device.knows_pci_domain() {
            signs.push(CardSign::Address(address));
        }
        signs.push(CardSign::Bus(PciAddress { domain: 0, ..address }));
    }
    signs.extend(device.uuid().map(CardSign::Uuid));
    signs.extend(device.card_model().map(|model| CardSign::Model(device.vendor_id(), model)));
    signs
}

fn cards_of_devices(report: &Report) -> Vec<Card> {
    let mut devices: Vec<DeviceRef> =
        report.devices().filter(|at| at.device.may_be_card()).collect();
    // Those that say most of their cards go first, so that the others find those cards.
    devices.sort_by_key(|at| {
        (!at.device.knows_pci_domain(), at.pci_address().is_none(), at.device.uuid().is_none())
    });

    let mut cards: Vec<Card> = Vec::new();
    let mut cards_by_sign: HashMap<CardSign, Vec<usize>> = HashMap::new();
    let mut times_seen = HashMap::new();
    for at in devices {
        let signs = signs(at.device);
        let mut found = None;
        if let Some(&sign) = signs.first() {
            // Only a whole address shows that two devices of one platform are one card. With any
            // other sign, a platform's second device is the second card that has it.
            let mut turn = 0;
            if !matches!(sign, CardSign::Address(_)) {
                let function = at.pci_address().map(|address| address.function);
                let seen = times_seen.entry((at.id.platform, sign, function)).or_insert(0);
                turn = *seen;
                *seen += 1;
            }
            let alike = cards_by_sign.get(&sign).map_or(&[][..], Vec::as_slice);
            found = alike.get(turn).map(|&index| (index, alike));
        }
        match found {
            Some((index, alike)) => {
                let is_own_platform = cards[index].devices[0].platform == at.id.platform;
                // Of several cards alike, it is not shown which one another platform means.
                if alike.len() == 1 || is_own_platform {
                    cards[index].devices.push(at.id);
                }
            }
            None => {
                for sign in signs {
                    cards_by_sign.entry(sign).or_default().push(cards.len());
                }
                cards.push(at.card());
            }
        }
    }
    for card in &mut cards {
        card.devices.sort();
    }
    cards.sort_by_key(|card| (card.pci_address.is_none(), card.pci_address, card.devices[0]));
    cards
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
            pci_address: card_address(self.device),
            vendor: vendor.map(Into::into),
            model: self.device.card_model().map(Into::into),
            devices: vec![self.id],
            uuid: self.device.card_uuid(),
            ..Card::default()
        }
    }
}
