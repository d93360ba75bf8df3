//! What the system says of a report's host, and of the cards in it.

use super::DeviceId;
use crate::model::catalog::UnknownKeys;
use crate::model::value::PciAddress;
use chrono::{DateTime, Utc};
use std::collections::HashMap;

/// Which machine a report is of, and when it was made. What the system does not say is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostFacts {
    pub name: Option<String>,
    /// To the second.
    pub time: Option<DateTime<Utc>>,
    /// The kernel's release, such as `6.1.0-18-amd64`.
    pub kernel: Option<String>,
    /// The operating system, such as `Debian GNU/Linux 12 (bookworm)`.
    pub system: Option<String>,
    /// The product's name, such as `PowerEdge XE9680`.
    pub machine: Option<String>,
    pub cards: Vec<Card>,
    /// False where the system does not list its cards, as on macOS or under WSL. An empty `cards`
    /// then does not mean that there are none.
    pub are_cards_known: bool,
    /// What a later release or another program recorded here.
    pub unknown: UnknownKeys,
}

/// A physical GPU or accelerator. What the system does not say is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub pci_address: Option<PciAddress>,
    pub vendor: Option<String>,
    pub model: Option<String>,
    pub kernel_driver: Option<String>,
    /// The OpenCL devices that are shown to be this card or a part of it.
    pub devices: Vec<DeviceId>,
    /// The board's serial number.
    pub serial: Option<String>,
    /// As the maker's tools write it: `GPU-` and then its digits.
    pub uuid: Option<String>,
    pub vbios: Option<String>,
    /// The firmware's name for the slot.
    pub slot: Option<String>,
    /// The number of lanes of the link to the slot.
    pub link_width: Option<u64>,
    /// In transfers a second on each lane. An idle card lowers it.
    pub link_speed: Option<u64>,
    /// The most that the card supports, whatever its slot does.
    pub max_link_width: Option<u64>,
    pub max_link_speed: Option<u64>,
    pub numa_node: Option<u64>,
    /// The processors that are nearest to it, such as `0-15,32-47`.
    pub cpus: Option<String>,
    /// `MIG`, or `none` where MIG is off; or AMD's mode, such as `SPX` or `CPX`.
    pub partition: Option<String>,
    /// Its device file, such as `/dev/nvidia0`.
    pub node: Option<String>,
    /// Why it rightly has no device.
    pub excuse: Option<Excuse>,
    /// Devices that do not say which card they are, and that may be this one.
    pub possible_devices: Vec<DeviceId>,
    /// How many cards, this one included, those devices may be.
    pub possible_cards: usize,
    /// What a later release recorded here.
    pub unknown: UnknownKeys,
}

/// Why a card that has no device is no fault. The names are those of a saved report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Excuse {
    Reserved,
    NotInJob,
    NotInContainer,
    IdleIntegrated,
    HiddenByMig,
    /// One that a later release knows.
    Other,
}

impl HostFacts {
    /// The card of each device that is shown to have one.
    pub fn cards_by_device(&self) -> HashMap<DeviceId, &Card> {
        let mut cards = HashMap::new();
        for card in &self.cards {
            cards.extend(card.devices.iter().map(|&id| (id, card)));
        }
        cards
    }
}

impl Excuse {
    /// Completes "The card is".
    pub fn description(self) -> &'static str {
        match self {
            Excuse::Reserved => "reserved for a virtual machine",
            Excuse::NotInJob => "not given to this job",
            Excuse::NotInContainer => "not given to this container",
            Excuse::IdleIntegrated => "an idle integrated GPU",
            Excuse::HiddenByMig => "hidden from a process that is shown one MIG instance",
            Excuse::Other => "excused",
        }
    }
}

impl Card {
    /// Names it in a sentence: `0000:3b:00.0 in slot 4 (NVIDIA H100 PCIe)`. The parts come from the
    /// system or from a file, so it must be escaped like any such text.
    pub fn label(&self) -> String {
        let kind = self.model.as_ref().or(self.vendor.as_ref());
        let place = self.pci_address.map(|address| address.to_string());
        let Some(mut label) = place.or_else(|| self.node.clone()) else {
            return kind.map_or("an unnamed card".into(), Clone::clone);
        };
        if let Some(slot) = &self.slot {
            label += &format!(" in slot {slot}");
        }
        if let Some(kind) = kind {
            label += &format!(" ({kind})");
        }
        label
    }
}
