//! Which OpenCL devices the system's GPUs are.

use super::Facts;
use super::listing::DeviceFacts;
use crate::host::gpu::Gpu;
use crate::knowledge::generations::IntelLine;
use crate::knowledge::vendor::Vendor;

pub struct MappedGpu<'a> {
    pub gpu: &'a Gpu,
    pub devices: Vec<&'a DeviceFacts>,
    /// Some device gave no address that the kernel knows, and was matched by its vendor.
    pub guess: bool,
}

impl Gpu {
    /// The evidence that it is missing.
    pub fn absence(&self) -> String {
        format!("The {} has no OpenCL device", self.label())
    }

    pub fn may_be(&self, device: &DeviceFacts) -> bool {
        self.has_address_of(device) || device.is_gpu && self.has_vendor_of(device)
    }

    fn has_vendor_of(&self, device: &DeviceFacts) -> bool {
        match self.vendor {
            Vendor::Other => false,
            Vendor::Amd | Vendor::Intel | Vendor::Nvidia => self.vendor == device.vendor,
            Vendor::Tegra => device.vendor == Vendor::Nvidia,
            // The GPU of a system on a chip has no PCI vendor id to go by.
            own => [own, Vendor::Other].contains(&device.vendor),
        }
    }

    fn has_address_of(&self, device: &DeviceFacts) -> bool {
        let both = self.pci.as_ref().zip(device.pci_address.as_ref());
        both.is_some_and(|(pci, address)| pci.address.ends_with(address))
    }
}

impl Facts {
    pub fn mapping(&self) -> Vec<MappedGpu<'_>> {
        let mut all: Vec<_> = self
            .gpus
            .iter()
            .map(|gpu| MappedGpu { gpu, devices: Vec::new(), guess: false })
            .collect();
        let (placed, unplaced): (Vec<_>, Vec<_>) = (self.listing.devices())
            .partition(|device| self.gpus.iter().any(|gpu| gpu.has_address_of(device)));
        for device in placed {
            assign(&mut all, device, |gpu| gpu.has_address_of(device));
        }
        for device in unplaced.into_iter().filter(|device| device.is_gpu) {
            if let Some(mapped) = assign(&mut all, device, |gpu| gpu.has_vendor_of(device)) {
                mapped.guess = true;
            }
        }
        all
    }

    /// The GPUs that some runtime could drive and none does.
    pub fn missing_gpus(&self) -> Vec<&Gpu> {
        let missing = self.mapping().into_iter().filter(|mapped| mapped.devices.is_empty());
        missing.map(|mapped| mapped.gpu).filter(|gpu| gpu.vendor != Vendor::Other).collect()
    }
}

/// Of several GPUs that fit, takes one that this platform has not yet claimed, and among those one
/// that can work: it has its maker's kernel driver, and is of a generation with OpenCL.
fn assign<'a, 'b>(
    all: &'b mut [MappedGpu<'a>],
    device: &'a DeviceFacts,
    fits: impl Fn(&Gpu) -> bool,
) -> Option<&'b mut MappedGpu<'a>> {
    let platform = |device: &'a DeviceFacts| device.id.split(':').next();
    let best = all.iter_mut().filter(|mapped| fits(mapped.gpu)).min_by_key(|mapped| {
        let claims = mapped.devices.iter().filter(|it| platform(it) == platform(device)).count();
        let gpu = mapped.gpu;
        let is_old = gpu.old_amd_generation().is_some()
            || gpu.intel_generation().is_some_and(|it| it.line != IntelLine::Current);
        (gpu.known_kernel_driver().is_none(), claims, is_old, gpu.is_integrated())
    })?;
    best.devices.push(device);
    Some(best)
}
