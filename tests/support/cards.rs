//! Stages what Linux shows of a host and its cards, for the commands that read that.

use super::{Host, Script};
use std::os::unix::fs::symlink;
use std::path::PathBuf;

pub const NVIDIA: u32 = 0x10de;
pub const AMD: u32 = 0x1002;
pub const INTEL: u32 = 0x8086;

impl Host {
    /// Writes a file of the tree that stands for `/`. Commands read that tree once the host is `named`.
    pub fn system_file(&self, path: &str, text: &str) -> &Host {
        let path = self.system_path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{text}\n")).unwrap();
        self
    }

    pub fn system_path(&self, path: &str) -> PathBuf {
        self.path("root").join(path.trim_start_matches('/'))
    }

    /// Gives the host a name, and a PCI bus with no card yet.
    pub fn named(self, name: &str) -> Host {
        self.system_file("/proc/sys/kernel/hostname", name);
        self.system_file("/proc/sys/kernel/osrelease", "6.8.0-45-generic");
        self.system_file("/etc/os-release", "PRETTY_NAME=\"Example Linux 9\"");
        self.system_file("/sys/class/dmi/id/product_name", "Example Server 4U");
        self.pci_device("0000:00:00.0", 0x060000, INTEL, 0x09a2);
        self
    }

    /// `chain` is the device's address, after those of the bridges above it and a slash for each.
    pub fn pci_device(&self, chain: &str, class: u32, vendor: u32, device: u32) -> &Host {
        let directory = format!("/sys/devices/pci0000:00/{chain}");
        self.system_file(&format!("{directory}/class"), &format!("{class:#08x}"));
        self.system_file(&format!("{directory}/vendor"), &format!("{vendor:#06x}"));
        self.system_file(&format!("{directory}/device"), &format!("{device:#06x}"));
        let bus = self.system_path("/sys/bus/pci/devices");
        std::fs::create_dir_all(&bus).unwrap();
        let address = chain.rsplit('/').next().unwrap();
        symlink(format!("../../../devices/pci0000:00/{chain}"), bus.join(address)).unwrap();
        self
    }

    /// Writes or changes attributes of a PCI device.
    pub fn pci_files(&self, address: &str, files: &[(&str, &str)]) -> &Host {
        for (name, text) in files {
            self.system_file(&format!("/sys/bus/pci/devices/{address}/{name}"), text);
        }
        self
    }

    /// Binds a kernel driver to a PCI device.
    pub fn bind(&self, address: &str, driver: &str) -> &Host {
        self.pci_files(address, &[("uevent", &format!("DRIVER={driver}"))])
    }

    /// Gives a PCI device a link that runs at 16 GT/s on this many of its 16 lanes.
    pub fn link(&self, address: &str, width: u32) -> &Host {
        let files = [
            ("current_link_speed", "16.0 GT/s PCIe"),
            ("current_link_width", &width.to_string()),
            ("max_link_speed", "32.0 GT/s PCIe"),
            ("max_link_width", "16"),
        ];
        self.pci_files(address, &files)
    }

    /// A healthy H100 at `0000:BUS:00.0`, with `/dev/nvidiaMINOR`, in the slot `MINOR + 1`.
    pub fn nvidia_card(&self, bus: u32, minor: u32) -> &Host {
        let address = format!("0000:{bus:02x}:00.0");
        self.pci_device(&address, 0x030200, NVIDIA, 0x2331).bind(&address, "nvidia");
        self.link(&address, 16);
        self.pci_files(&address, &[("numa_node", "0"), ("local_cpulist", "0-15")]);
        let information = format!(
            "Model: \t\t NVIDIA H100 PCIe\nGPU UUID: \t {}\nVideo BIOS: \t 96.00.30.00.0a\n\
             Bus Location: \t {address}\nDevice Minor: \t {minor}",
            card_uuid(bus)
        );
        self.system_file(&format!("/proc/driver/nvidia/gpus/{address}/information"), &information);
        let slot = format!("/sys/bus/pci/slots/{}/address", minor + 1);
        self.system_file(&slot, &format!("0000:{bus:02x}:00"));
        self.system_file("/dev/nvidiactl", "").system_file(&format!("/dev/nvidia{minor}"), "")
    }
}

/// The UUID of the card that `Host::nvidia_card` puts on this bus.
pub fn card_uuid(bus: u32) -> String {
    format!("GPU-{bus:02x}000000-0000-0000-0000-000000000000")
}

impl Script {
    /// A driver with one GPU of this maker at `0000:BUS:00.0` for each bus.
    pub fn cards(vendor: u32, buses: &[u32]) -> Script {
        let mut script = Script::plain().devices(buses.len()).uints("device", 0x1001, &[vendor]);
        script = script.extensions("cl_khr_pci_bus_info");
        for (index, &bus) in buses.iter().enumerate() {
            script = script.uints(&format!("device:{index}"), 0x410F, &[0, bus, 0, 0]);
        }
        script
    }
}
