//! `--all-cards`: whether each card that the system lists has a working device or an excuse.

use crate::model::report::{Card, CardState, Report};
use crate::model::sorting::StableSort;
use crate::model::text::count;
use serde::Serialize;

const NOT_SAVED: &str = "The report does not show whether a card lacks a device; \
    save one that does with `clinfo --json --with-host`.";
const NOT_LISTED: &str =
    "The system does not list its cards, so it is not shown whether one lacks a device.";

/// The JSON's `all_cards`.
#[derive(Serialize)]
pub struct AllCardsVerdict {
    pub met: bool,
    /// The system listed the cards. If not, they are only those that the devices show.
    listed: bool,
    cards: Vec<CardVerdict>,
    #[serde(skip)]
    has_host_facts: bool,
}

#[derive(Serialize)]
struct CardVerdict {
    pci_address: Option<String>,
    slot: Option<String>,
    model: Option<String>,
    devices: Vec<String>,
    met: bool,
    excuse: Option<&'static str>,
    /// The sentence on a card that is not shown to have a working device.
    reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    not_shown: bool,
}

impl CardVerdict {
    fn of(card: &Card, state: CardState) -> CardVerdict {
        let excuse = match state {
            CardState::Excused(excuse) => Some(excuse.into()),
            _ => None,
        };
        CardVerdict {
            pci_address: card.pci_address.map(|address| address.to_string()),
            slot: card.slot.clone(),
            model: card.model.clone(),
            devices: card.devices.iter().map(ToString::to_string).collect(),
            met: state == CardState::Working || excuse.is_some(),
            excuse,
            reason: reason(card, state),
            not_shown: state == CardState::NotShown,
        }
    }
}

fn reason(card: &Card, state: CardState) -> Option<String> {
    if state == CardState::Working {
        return None;
    }
    Some(format!("Card {} {}.", card.label(), state.description()))
}

impl AllCardsVerdict {
    pub fn of(report: &Report) -> AllCardsVerdict {
        let judge = |card: &Card| CardVerdict::of(card, report.card_state(card));
        let cards: Vec<_> = report.cards().iter().map(judge).collect();
        let listed = report.knows_cards();
        AllCardsVerdict {
            met: listed && cards.iter().all(|card| card.met),
            listed,
            cards,
            has_host_facts: report.host.is_some(),
        }
    }

    /// For a no, one sentence for each card that fails, and those that are shown to fail come first.
    /// For a yes, the count and then each excuse.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.met {
            let working = self.cards.iter().filter(|card| card.excuse.is_none()).count();
            sentences.push(match self.cards.len() {
                0 => "The host has no card.".into(),
                all => {
                    format!("There is a working device for {working} of {}.", count(all, "card"))
                }
            });
        }
        let mut cards: Vec<_> = self.cards.iter().filter(|card| card.met == self.met).collect();
        cards.stable_sort_by_key(|card| card.not_shown);
        sentences.extend(cards.into_iter().filter_map(|card| card.reason.clone()));
        if !self.listed {
            sentences.push(if self.has_host_facts { NOT_LISTED } else { NOT_SAVED }.into());
        }
        sentences
    }
}
