//! One GPU as the system shows it, and what we know of its kind.

use crate::knowledge::ReleaseNumber;
use crate::knowledge::generations::{self, IntelLine};
use crate::knowledge::runtime::{Runtime, rusticl_since};
use crate::knowledge::vendor::{KernelDriver, Vendor};

/// A GPU, or another display controller.
#[derive(Default)]
pub struct Gpu {
    pub vendor: Vendor,
    /// From `pci.ids` or the device tree.
    pub model: Option<String>,
    /// `None` off the PCI bus, and in a sandbox that shows only device nodes.
    pub pci: Option<Pci>,
    pub kernel_driver: Option<String>,
    /// The node of this GPU alone, such as `/dev/dri/renderD128` or `/dev/nvidia0`.
    pub node: Option<String>,
    /// Its `gfx_target_version` if AMD's compute driver (KFD) lists it; 0 if that does not say.
    pub kfd_target: Option<u32>,
}

/// A GPU's place and ids on the PCI bus.
#[derive(Clone)]
pub struct Pci {
    /// Such as `0000:03:00.0`.
    pub address: String,
    pub vendor_id: u32,
    pub device_id: u32,
}

impl Gpu {
    /// What its ids alone say.
    pub fn of_pci(pci: Pci) -> Gpu {
        let mut vendor = Vendor::of_id(pci.vendor_id);
        let only_shows_console =
            |id| generations::amd(id).is_some_and(|known| known.is_management_display);
        if vendor == Vendor::Amd && only_shows_console(pci.device_id) {
            vendor = Vendor::Other;
        }
        Gpu { vendor, pci: Some(pci), ..Gpu::default() }
    }

    pub fn is_on_nvidia_driver(&self) -> bool {
        self.kernel_driver.as_deref() == Some("nvidia")
    }

    /// Whether its kernel driver only keeps it for virtual machines.
    pub fn is_reserved(&self) -> bool {
        let Some(driver) = &self.kernel_driver else { return false };
        driver.contains("vfio") || driver.contains("pciback") || driver == "pci-stub"
    }

    /// `AMD GPU 1002:73bf at 0000:03:00.0`, or with its model in place of the ids.
    pub fn label(&self) -> String {
        let kind = match self.vendor {
            Vendor::Other => "display".into(),
            vendor => format!("{} GPU", vendor.name()),
        };
        match (&self.pci, &self.model) {
            (Some(Pci { address, vendor_id, device_id }), model) => {
                let ids = format!("{vendor_id:04x}:{device_id:04x}");
                let name = model.as_ref().map_or(ids.clone(), |model| format!("{model} ({ids})"));
                format!("{kind} {name} at {address}")
            }
            (None, Some(model)) => format!("{kind} ({model})"),
            (None, None) => kind,
        }
    }

    /// Its PCI device id, if it is of this vendor.
    pub fn id_of(&self, vendor: Vendor) -> Option<u32> {
        if self.vendor == vendor { Some(self.pci.as_ref()?.device_id) } else { None }
    }

    pub fn intel_generation(&self) -> Option<&'static generations::IntelGeneration> {
        generations::intel(self.id_of(Vendor::Intel)?)
    }

    /// The major number of its `gfx` name, if it is AMD's and older than Vega.
    pub fn old_amd_generation(&self) -> Option<u32> {
        let major = match self.kfd_target {
            Some(target @ 1..) => target / 10000,
            _ => generations::amd(self.id_of(Vendor::Amd)?)?.gfx?,
        };
        if major < 9 { Some(major) } else { None }
    }

    /// Its `gfx_target_version`, if it is AMD's: from the kernel, or else by its id.
    pub fn amd_target(&self) -> Option<u32> {
        match self.kfd_target {
            Some(target @ 1..) => Some(target),
            _ => generations::amd(self.id_of(Vendor::Amd)?)?.target,
        }
    }

    /// Releases of the runtime before this one are known not to drive the GPU as it is set up.
    pub fn oldest_release_of(&self, runtime: Runtime) -> Option<ReleaseNumber> {
        let intel_id = self.id_of(Vendor::Intel);
        match runtime {
            Runtime::Neo => {
                let is_on_xe = self.kernel_driver.as_deref() == Some("xe");
                let for_kernel = if is_on_xe { Some(generations::NEO_FOR_XE) } else { None };
                intel_id.and_then(generations::neo_for).max(for_kernel)
            }
            Runtime::Rocm => self.amd_target().map(generations::rocm_for),
            Runtime::Rusticl => {
                let for_driver = self.mesa_driver().and_then(rusticl_since);
                intel_id.and_then(generations::mesa_for_intel).max(for_driver)
            }
            _ => None,
        }
    }

    pub fn known_kernel_driver(&self) -> Option<&'static KernelDriver> {
        KernelDriver::named(self.kernel_driver.as_deref()?)
    }

    /// The name by which rusticl drives it.
    pub fn mesa_driver(&self) -> Option<&'static str> {
        let line = self.intel_generation().map(|generation| generation.line);
        let is_too_old = matches!(line, Some(IntelLine::None | IntelLine::Beignet))
            || self.old_amd_generation() == Some(5);
        if is_too_old { None } else { self.known_kernel_driver()?.mesa }
    }

    pub fn is_integrated(&self) -> bool {
        if let Some(generation) = self.intel_generation() {
            return !generation.is_discrete;
        }
        let Some(pci) = &self.pci else { return false };
        match self.vendor {
            Vendor::Intel => pci.address == "0000:00:02.0",
            Vendor::Amd => generations::amd(pci.device_id).is_some_and(|known| known.is_integrated),
            _ => false,
        }
    }

    /// Whether the runtime is meant for GPUs like this one.
    pub fn is_served_by(&self, runtime: Runtime) -> bool {
        match runtime {
            Runtime::Rusticl => self.mesa_driver().is_some(),
            Runtime::Clover => self.vendor == Vendor::Amd,
            _ => runtime.vendor() == Some(self.vendor),
        }
    }
}
