//! The cards among the adapters of Windows's Device Manager.

use super::found::FoundCard;
use crate::host::gpu::{Gpu, Pci};
use crate::model::sorting::StableSort;
use crate::probe::windows_setup::Adapter;

/// The cards in the order of the bus.
pub fn cards(adapters: &[Adapter]) -> Vec<FoundCard> {
    let mut cards: Vec<FoundCard> = adapters.iter().map(card).collect();
    cards.stable_sort_by_key(|found| found.card.pci_address);
    cards
}

fn card(adapter: &Adapter) -> FoundCard {
    let mut gpu = pci(adapter).map(Gpu::of_pci).unwrap_or_default();
    gpu.kernel_driver.clone_from(&adapter.service);
    // Without its maker's driver, an adapter bears the name of Microsoft's stand-in.
    let has_own_driver = adapter.service.as_ref().is_some_and(|name| name != "BasicDisplay");
    if has_own_driver && !adapter.name.is_empty() {
        gpu.model = Some(adapter.name.clone());
    }
    FoundCard::of_gpu(gpu, adapter.pci_address)
}

fn pci(adapter: &Adapter) -> Option<Pci> {
    let id_after = |label| {
        let digits = adapter.hardware_id.split_once(label)?.1.get(..4)?;
        u32::from_str_radix(digits, 16).ok()
    };
    Some(Pci {
        address: adapter.pci_address.map(|address| address.to_string()).unwrap_or_default(),
        vendor_id: id_after(r"PCI\VEN_")?,
        device_id: id_after("&DEV_")?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_a_card_by_its_ids_whatever_its_driver() {
        let card_of = |hardware_id: &str, service: &str| {
            let (name, service) = ("Its name".into(), Some(service.into()));
            card(&Adapter { name, hardware_id: hardware_id.into(), service, ..Adapter::default() })
        };
        let geforce = card_of(r"PCI\VEN_10DE&DEV_2684&SUBSYS_16F310DE&REV_A1", "nvlddmkm");
        assert_eq!(geforce.card.model.as_deref(), Some("Its name"));
        let without_driver = card_of(r"PCI\VEN_10DE&DEV_2684", "BasicDisplay");
        assert_eq!(without_driver.card.label(), "NVIDIA");
        assert!(!geforce.may_be_display && !without_driver.may_be_display);
        assert!(card_of(r"PCI\VEN_8086&DEV_9A49", "igfx").is_integrated);
        assert!(card_of(r"PCI\VEN_1A03&DEV_2000", "astkmd").may_be_display);
        assert!(card_of("RdpIdd_IndirectDisplay", "WUDFRd").may_be_display);
    }
}
