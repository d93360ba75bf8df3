//! The columns that only `--cards` has, and what stderr says of a card without a device.

use super::{Cell, InventoryFormat};
use crate::model::catalog::{Entry, Property, key, normalise};
use crate::model::report::{Card, CardState, Report};
use crate::model::value::Value;
use strum::VariantArray;

/// One fact of a card. The variants' names are the columns' keys, and are in their default order.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum CardField {
    PciAddress,
    Vendor,
    Model,
    KernelDriver,
    Devices,
    Serial,
    Uuid,
    Vbios,
    Slot,
    LinkWidth,
    LinkSpeed,
    MaxLinkWidth,
    MaxLinkSpeed,
    NumaNode,
    Cpus,
    Partition,
    Node,
    State,
    Excuse,
    /// Its place among the host's cards. It tells apart the metrics of cards that have no address.
    Index,
}

/// A card, with what only its report knows of it.
#[derive(Clone, Copy)]
pub struct ListedCard<'a> {
    pub card: &'a Card,
    pub index: usize,
    pub state: CardState,
}

impl CardField {
    /// Finds it by its key or its heading, in any case.
    pub fn find(typed: &str) -> Option<CardField> {
        let name = normalise(typed);
        if name == "pci" {
            return Some(CardField::PciAddress);
        }
        CardField::VARIANTS.iter().copied().find(|field| normalise(field.key()) == name)
    }

    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn is_default(self) -> bool {
        !matches!(self, CardField::State | CardField::Excuse | CardField::Index)
    }

    /// Whether it differs between equal cards. An idle card lowers the speed of its link.
    pub fn is_individual(self) -> bool {
        use CardField::*;
        matches!(
            self,
            PciAddress | Devices | Serial | Uuid | Slot | LinkSpeed | NumaNode | Cpus | Node
        )
    }

    /// Whether an NVIDIA card may tell it only through NVML.
    pub fn needs_nvml(self) -> bool {
        matches!(self, CardField::Serial | CardField::Vbios | CardField::Partition)
    }

    /// For a quantity: the measurement of `bench` that has its unit.
    pub fn measured_as(self) -> Option<&'static Property> {
        match self {
            CardField::LinkWidth | CardField::MaxLinkWidth => Some(&key::MEASURED_PCIE_LINK_WIDTH),
            CardField::LinkSpeed | CardField::MaxLinkSpeed => Some(&key::MEASURED_PCIE_LINK_SPEED),
            _ => None,
        }
    }

    /// Its value as JSON has it.
    pub fn exact(self, ListedCard { card, index, state }: ListedCard) -> Cell {
        let text = |text: &Option<String>| Cell::of_text(text.as_ref());
        let number = |number: Option<u64>| number.map_or(Cell::Missing, Cell::Number);
        match self {
            CardField::PciAddress => Cell::of_text(card.pci_address),
            CardField::Vendor => text(&card.vendor),
            CardField::Model => text(&card.model),
            CardField::KernelDriver => text(&card.kernel_driver),
            CardField::Devices if may_have_unlisted_device(card, state) => Cell::Missing,
            CardField::Devices => Cell::of_texts(&card.devices),
            CardField::Serial => text(&card.serial),
            CardField::Uuid => text(&card.uuid),
            CardField::Vbios => text(&card.vbios),
            CardField::Slot => text(&card.slot),
            CardField::LinkWidth => number(card.link_width),
            CardField::LinkSpeed => number(card.link_speed),
            CardField::MaxLinkWidth => number(card.max_link_width),
            CardField::MaxLinkSpeed => number(card.max_link_speed),
            CardField::NumaNode => number(card.numa_node),
            CardField::Cpus => text(&card.cpus),
            CardField::Partition => text(&card.partition),
            CardField::Node => text(&card.node),
            CardField::State => Cell::of_text(state_name(state)),
            CardField::Excuse => Cell::of_text(card.excuse.map(<&str>::from)),
            CardField::Index => Cell::Number(index as u64),
        }
    }

    pub fn cell(self, card: ListedCard, format: InventoryFormat) -> Cell {
        match (self.exact(card), self.measured_as()) {
            (Cell::Number(number), Some(property)) => {
                Cell::of(property, &Entry { answer: Ok(Value::Number(number)), gap: None }, format)
            }
            // A table's dash would say that the card has no device.
            (Cell::Missing, _) if self == CardField::Devices && format.is_for_people() => {
                Cell::Text("?".into())
            }
            (exact, _) => exact,
        }
    }
}

/// Whether no device is shown to be the card, and yet the report does not show that it has none.
fn may_have_unlisted_device(card: &Card, state: CardState) -> bool {
    card.devices.is_empty() && !matches!(state, CardState::WithoutDevice | CardState::Excused(_))
}

/// The values of the column `state`.
pub const STATE_NAMES: [&str; 5] = ["working", "excused", "no-device", "unavailable", "undecided"];

fn state_name(state: CardState) -> Option<&'static str> {
    let [working, excused, no_device, unavailable, undecided] = STATE_NAMES;
    match state {
        CardState::Working => Some(working),
        CardState::Excused(_) => Some(excused),
        CardState::WithoutDevice => Some(no_device),
        CardState::Unavailable => Some(unavailable),
        CardState::AmongLacking { .. } => Some(undecided),
        CardState::NotShown => None,
    }
}

/// A sentence on a card that has no working device.
pub struct CardNote {
    pub text: String,
    pub is_excused: bool,
}

/// One note for each of the host's cards that has no working device.
pub fn notes(report: &Report) -> Vec<CardNote> {
    let mut notes = Vec::new();
    if !report.knows_cards() {
        return notes;
    }
    for card in report.cards().iter() {
        let state = report.card_state(card);
        if matches!(state, CardState::Working | CardState::NotShown) {
            continue;
        }
        // The label of a card that has no address is its model, or says that it is a card.
        let noun = if card.pci_address.is_some() { "card " } else { "" };
        let text = format!("{noun}{} {}", card.label(), state.description());
        notes.push(CardNote { text, is_excused: !state.is_fault() });
    }
    notes
}
