//! Whether a card has a working device. `check`, `fleet` and the metrics all ask here.

use super::{Card, DeviceId, Excuse, Report};
use std::collections::HashMap;

/// What a report shows of one card's devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardState {
    /// It has a device that is available.
    Working,
    Excused(Excuse),
    /// It has neither a device nor an excuse.
    WithoutDevice,
    /// It has devices, and each says that it is not available.
    Unavailable,
    /// It is one of `cards` alike, of which `lacking` have no working device. The devices do not
    /// say which card they are.
    AmongLacking {
        lacking: usize,
        cards: usize,
    },
    /// The report has only some of the devices, or does not say whether they are available.
    NotShown,
}

impl CardState {
    /// Whether the report shows a fault of this card or, for `AmongLacking`, of one like it.
    pub fn is_fault(self) -> bool {
        !matches!(self, CardState::Working | CardState::Excused(_) | CardState::NotShown)
    }

    /// Completes a sentence that starts with the card.
    pub fn description(self) -> String {
        match self {
            CardState::Working => "has a working device".into(),
            CardState::Excused(excuse) => {
                format!("has no OpenCL device; it is {}", excuse.description())
            }
            CardState::WithoutDevice => "has no OpenCL device".into(),
            CardState::Unavailable => "has no OpenCL device that is available".into(),
            CardState::AmongLacking { lacking, cards } => {
                format!("is one of {cards} alike, with no working device for {lacking} of them")
            }
            CardState::NotShown => "is not shown to have a working device".into(),
        }
    }
}

impl Report {
    /// The state of one of [`Report::cards`]. It reads [`Report::card_inputs`].
    pub(crate) fn card_state(&self, card: &Card) -> CardState {
        let own = self.state_of_devices(&card.devices);
        if own == CardState::Working {
            return own;
        }
        if let Some(excuse) = card.excuse {
            return CardState::Excused(excuse);
        }
        if own != CardState::WithoutDevice {
            return own;
        }

        // The devices of one platform are different cards, so there are enough of them or not.
        let mut working_by_platform = HashMap::new();
        for id in &card.possible_devices {
            match self.state_of_devices(&[*id]) {
                CardState::Working => *working_by_platform.entry(id.platform).or_insert(0) += 1,
                CardState::NotShown => return CardState::NotShown,
                _ => {}
            }
        }
        let working: usize = working_by_platform.into_values().max().unwrap_or(0);
        let cards = card.possible_cards.max(1);
        if working >= cards {
            CardState::Working
        } else if !self.lists_all_devices() {
            CardState::NotShown
        } else if working == 0 {
            CardState::WithoutDevice
        } else {
            CardState::AmongLacking { lacking: cards - working, cards }
        }
    }

    /// How many cards are shown to have neither a working device nor an excuse.
    pub(crate) fn count_cards_without_device(&self) -> usize {
        let mut count = 0;
        let mut lacking_by_group = HashMap::new();
        let cards = self.cards();
        for card in cards.iter() {
            match self.card_state(card) {
                CardState::AmongLacking { lacking, .. } => {
                    lacking_by_group.insert(&card.possible_devices, lacking);
                }
                state if state.is_fault() => count += 1,
                _ => {}
            }
        }
        lacking_by_group.into_values().fold(count, usize::saturating_add).min(cards.len())
    }

    /// The state of a card that has just these devices.
    fn state_of_devices(&self, ids: &[DeviceId]) -> CardState {
        let mut state = CardState::WithoutDevice;
        for id in ids {
            let platform = self.platforms.get(id.platform);
            let Some(device) = platform.and_then(|it| it.online().get(id.device)) else { continue };
            match device.properties.available.value() {
                Some(true) => return CardState::Working,
                Some(false) if state == CardState::NotShown => {}
                Some(false) => state = CardState::Unavailable,
                None => state = CardState::NotShown,
            }
        }
        state
    }
}
