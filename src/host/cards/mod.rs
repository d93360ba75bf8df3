//! The physical cards of this host, each with its devices or its excuse. `docs/cards.md` says where
//! each fact comes from.

mod excuses;
mod found;
mod linux;
mod mig;
mod pairing;
mod visibility;
mod windows;

use super::gpu::{Gpu, Pci};
use super::gpus;
use super::sysroot::Sysroot;
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Card, Report};
use crate::model::sorting::StableSort;
use crate::model::value::PciAddress;
use crate::model::value::vendor_ids::NVIDIA;
use crate::probe::{NvmlCard, Probe, windows_setup};
use found::FoundCard;
use std::time::Duration;

/// The cards that the system shows, before they are joined with a report's devices.
pub struct CardList {
    cards: Vec<FoundCard>,
    /// The system lists its cards, so there are no others.
    is_listed: bool,
    /// A sandbox shows NVIDIA's nodes and no bus.
    has_only_nvidia_nodes: bool,
}

impl CardList {
    /// `limit` is the longest that a kernel driver may take to answer.
    pub fn read(root: &Sysroot, limit: Duration) -> CardList {
        let cards = match windows_setup() {
            Some(setup) => Some(windows::cards(&setup.adapters)),
            None => linux::read(root, limit),
        };
        CardList {
            is_listed: cards.is_some(),
            has_only_nvidia_nodes: cards.is_none()
                && gpus::sandboxed_vendors(root) == [Vendor::Nvidia],
            cards: cards.unwrap_or_default(),
        }
    }

    /// Whether these are the host's cards. If not, the devices are all that shows of them.
    pub fn is_known(&self) -> bool {
        self.is_listed || !self.cards.is_empty()
    }

    pub fn may_have_any(&self) -> bool {
        !self.is_listed || !self.cards.is_empty()
    }

    /// Whether NVML has something to add. It would wake every card of its driver that sleeps.
    pub fn may_ask_nvml(&self) -> bool {
        let mut has_card = self.has_only_nvidia_nodes;
        for found in self.cards.iter().filter(|found| found.gpu.is_on_nvidia_driver()) {
            if found.is_asleep {
                return false;
            }
            has_card = true;
        }
        has_card
    }

    /// Whether MIG may hide cards from this report, so that their excuse needs NVML.
    pub fn may_be_hidden_by_mig(&self, report: &Report) -> bool {
        let on_driver = self.cards.iter().filter(|found| found.gpu.is_on_nvidia_driver());
        on_driver.count() > 1 && mig::devices_with_one_instance(report).is_some()
    }

    /// Whether there may be more to read after a probe, since an OpenCL driver wakes its cards and
    /// may load their kernel driver.
    pub fn may_change_with_probe(&self) -> bool {
        let mut cards = self.cards.iter().filter(|found| !found.may_be_display);
        cards.any(|found| found.is_asleep || found.card.kernel_driver.is_none())
    }

    /// Adds what NVML says. Where the system lists no cards, those that NVML knows are the list.
    pub fn add_nvml(&mut self, answers: Vec<NvmlCard>) {
        for answer in answers {
            let Ok(address) = answer.address.parse::<PciAddress>() else { continue };
            if !self.is_listed {
                let pci = Pci { address: address.to_string(), vendor_id: NVIDIA, device_id: 0 };
                let gpu = Gpu { kernel_driver: Some("nvidia".into()), ..Gpu::of_pci(pci) };
                self.cards.push(FoundCard::of_gpu(gpu, Some(address)));
            }
            let is_it = |found: &&mut FoundCard| found.card.pci_address == Some(address);
            let Some(found) = self.cards.iter_mut().find(is_it) else { continue };
            found.answers_nvml = true;
            let card = &mut found.card;
            card.model = answer.name.or(card.model.take());
            card.uuid = answer.uuid.or(card.uuid.take());
            card.vbios = answer.vbios.or(card.vbios.take());
            card.node =
                answer.minor.map(|minor| format!("/dev/nvidia{minor}")).or(card.node.take());
            card.serial = answer.serial;
            card.partition =
                answer.has_mig_on.map(|is_on| if is_on { "MIG" } else { "none" }.into());
        }
    }

    /// The cards, each with its devices in this report of the probe, or with its excuse.
    pub fn join(self, report: &Report, root: &Sysroot, probe: &Probe) -> Vec<Card> {
        let mut cards = self.cards;
        if self.is_listed {
            linux::add_cards_of_other_classes(&mut cards, report, root);
        }
        let unplaced = pairing::pair(&mut cards, report);
        excuses::excuse(&mut cards, root, probe, &report.loader);
        pairing::share_out(&mut cards, unplaced);
        visibility::excuse(&mut cards);
        mig::excuse(&mut cards, report, root);
        cards.retain(|found| !found.may_be_display || !found.card.devices.is_empty());
        cards
            .stable_sort_by_key(|found| (found.card.pci_address.is_none(), found.card.pci_address));
        cards.into_iter().map(|found| complete(found.card, report)).collect()
    }
}

/// Takes from the card's own devices what the system does not say.
fn complete(mut card: Card, report: &Report) -> Card {
    card.devices.sort_unstable();
    for device in report.devices().filter(|device| card.devices.contains(&device.id)) {
        let shown = device.card();
        card.vendor = card.vendor.or(shown.vendor);
        card.model = card.model.or(shown.model);
        card.uuid = card.uuid.or(shown.uuid);
    }
    if !card.devices.is_empty() {
        card.excuse = None;
        card.possible_devices.clear();
        card.possible_cards = 0;
    }
    card
}
