//! A card as the system shows it, with what its devices and its excuse are judged by.

use crate::host::gpu::Gpu;
use crate::knowledge::vendor::Vendor;
use crate::model::report::Card;
use crate::model::value::PciAddress;

/// A card, and what a report does not save of it.
#[derive(Default)]
pub struct FoundCard {
    pub card: Card,
    pub gpu: Gpu,
    /// An accelerator that is no GPU, such as an FPGA or an NPU.
    pub is_other_accelerator: bool,
    pub is_integrated: bool,
    /// It may be a BMC's display or a virtual machine's, so it is a card only if it has a device.
    pub may_be_display: bool,
    pub is_asleep: bool,
    /// NVML was asked, and could reach it.
    pub answers_nvml: bool,
    /// It is divided into shares for virtual machines.
    pub serves_guests: bool,
    /// Where its SR-IOV functions are. A device there is a part of this card.
    pub virtual_functions: Vec<PciAddress>,
}

impl FoundCard {
    /// All that the GPU's ids and its kernel driver say.
    pub fn of_gpu(gpu: Gpu, pci_address: Option<PciAddress>) -> FoundCard {
        let is_known_maker = gpu.vendor != Vendor::Other;
        let card = Card {
            pci_address,
            vendor: if is_known_maker { Some(gpu.vendor.name().into()) } else { None },
            model: gpu.model.clone(),
            kernel_driver: gpu.kernel_driver.clone(),
            node: gpu.node.clone(),
            ..Card::default()
        };
        let is_integrated = gpu.is_integrated();
        FoundCard { card, gpu, is_integrated, may_be_display: !is_known_maker, ..Self::default() }
    }

    /// Its PCI vendor id. A system on a chip has none.
    pub fn vendor_id(&self) -> Option<u32> {
        self.gpu.pci.as_ref().map(|pci| pci.vendor_id)
    }
}
