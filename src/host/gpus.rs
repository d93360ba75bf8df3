//! The GPUs that the kernel shows.

use super::gpu::{Gpu, Pci};
use super::sysroot::{Sysroot, entries, field, file_name, text};
use crate::knowledge::vendor::{KERNEL_DRIVERS, KernelDriver, Vendor, device_tree_vendor};
use crate::model::value::{PciAddress, vendor_ids};
use std::path::{Path, PathBuf};

pub const PCI_BUS: &str = "/sys/bus/pci/devices";
/// The devices of a system on a chip.
pub const PLATFORM_BUS: &str = "/sys/bus/platform/devices";
/// The processors and GPUs that AMD's compute driver knows.
pub const KFD_NODES: &str = "/sys/class/kfd/kfd/topology/nodes";
/// The node that NVIDIA's driver needs for any card.
pub const NVIDIA_CONTROL_NODE: &str = "/dev/nvidiactl";

/// The class and subclass of a bridge that is of none of the usual kinds.
const OTHER_BRIDGE_CLASS: u32 = 0x0680;
const DISPLAY_CLASS: u32 = 0x03;
/// AMD's Instinct cards are of this class, and so are NPUs, which are no GPUs.
const ACCELERATOR_CLASS: u32 = 0x12;
const PCI_IDS: [&str; 3] =
    ["/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids"];

/// A display controller or an accelerator on the PCI bus.
pub struct BusDevice {
    pub gpu: Gpu,
    pub address: PciAddress,
    /// Its directory in sysfs.
    pub directory: PathBuf,
    /// Its class and subclass, such as 0x0302.
    pub class: u32,
    /// What `pci.ids` calls its vendor.
    pub vendor_name: Option<String>,
}

impl BusDevice {
    pub fn is_accelerator(&self) -> bool {
        self.class >> 8 == ACCELERATOR_CLASS
    }

    /// Whether it is a share of another device, made with SR-IOV.
    pub fn is_virtual_function(&self) -> bool {
        self.directory.join("physfn").is_symlink()
    }
}

/// The GPUs on the PCI bus in its order, and then that of a system on a chip.
pub fn read(root: &Sysroot) -> Vec<Gpu> {
    let mut gpus = Vec::new();
    for device in on_bus(root) {
        // The virtual functions of a GPU are there for guests.
        let is_for_guests =
            device.is_virtual_function() && device.gpu.known_kernel_driver().is_none();
        if is_for_guests || device.is_accelerator() && device.gpu.vendor != Vendor::Amd {
            continue;
        }
        let BusDevice { mut gpu, address, .. } = device;
        if gpu.is_on_nvidia_driver() {
            gpu.node = nvidia_node(&text(nvidia_information_file(root, address)));
        }
        gpu.kfd_target = kfd_target(root, address);
        gpus.push(gpu);
    }
    gpus.extend(sandboxed_vendors(root).into_iter().map(|vendor| Gpu { vendor, ..Gpu::default() }));
    gpus.extend(board_gpu(root));
    gpus
}

/// The display controllers and accelerators, in the order of the bus. This wakes none of them, so
/// those on NVIDIA's driver have no node yet.
pub fn on_bus(root: &Sysroot) -> Vec<BusDevice> {
    let directories = root.list(PCI_BUS).into_iter().filter(|it| has_class_of_card(it));
    let mut devices: Vec<_> = directories.filter_map(bus_device).collect();
    if !devices.is_empty() {
        add_names(root, &mut devices);
    }
    devices
}

/// The device at this address, unless `on_bus` has it.
pub fn of_other_class(root: &Sysroot, address: PciAddress) -> Option<BusDevice> {
    let directory = root.path(PCI_BUS).join(address.to_string());
    if has_class_of_card(&directory) { None } else { bus_device(directory) }
}

/// Whether the board links NVIDIA's GPUs through NVSwitches.
pub fn has_nvswitch(root: &Sysroot) -> bool {
    root.list(PCI_BUS).iter().any(|device| {
        let class = hex_attribute(device, "class").map(|class| class >> 8);
        class == Some(OTHER_BRIDGE_CLASS)
            && hex_attribute(device, "vendor") == Some(vendor_ids::NVIDIA)
    })
}

/// The makers whose nodes show in a sandbox that has no bus.
pub fn sandboxed_vendors(root: &Sysroot) -> Vec<Vendor> {
    let mut vendors = Vec::new();
    for (vendor, node) in [(Vendor::Nvidia, NVIDIA_CONTROL_NODE), (Vendor::Amd, "/dev/kfd")] {
        if root.has(node) && root.list(PCI_BUS).is_empty() {
            vendors.push(vendor);
        }
    }
    vendors
}

/// Where NVIDIA's driver describes a card. Reading the file wakes the card.
pub fn nvidia_information_file(root: &Sysroot, address: PciAddress) -> PathBuf {
    root.path(format!("/proc/driver/nvidia/gpus/{address}/information"))
}

/// The node that the text of that file names.
pub fn nvidia_node(information: &str) -> Option<String> {
    field(information, "Device Minor:").map(|minor| format!("/dev/nvidia{minor}"))
}

fn add_names(root: &Sysroot, devices: &mut [BusDevice]) {
    let Some(file) = PCI_IDS.iter().find(|file| root.has(file)) else { return };
    let names = root.text(file);
    for device in devices {
        let Some(pci) = &device.gpu.pci else { continue };
        let Some((vendor_name, model)) = look_up(&names, pci) else { continue };
        device.vendor_name = Some(vendor_name.into());
        device.gpu.model = model.map(Into::into);
    }
}

/// The driver that is bound to the device with this directory in sysfs.
fn kernel_driver(device: &Path) -> Option<String> {
    match std::fs::read_link(device.join("driver")) {
        Ok(link) => Some(file_name(&link).into()),
        Err(_) => field(&text(device.join("uevent")), "DRIVER=").map(Into::into),
    }
}

/// The node of an entry in a `drm` directory, if that is a render node.
fn render_node(entry: &Path) -> Option<String> {
    let name = file_name(entry);
    if name.starts_with("renderD") { Some(format!("/dev/dri/{name}")) } else { None }
}

fn render_node_of(device: &Path) -> Option<String> {
    entries(&device.join("drm")).iter().find_map(|entry| render_node(entry))
}

fn hex_attribute(directory: &Path, name: &str) -> Option<u32> {
    u32::from_str_radix(text(directory.join(name)).strip_prefix("0x")?, 16).ok()
}

fn has_class_of_card(directory: &Path) -> bool {
    let base_class = hex_attribute(directory, "class").map(|class| class >> 16);
    matches!(base_class, Some(DISPLAY_CLASS | ACCELERATOR_CLASS))
}

fn bus_device(directory: PathBuf) -> Option<BusDevice> {
    let number = |name| hex_attribute(&directory, name);
    let class = number("class")? >> 8;
    let address = PciAddress::parse(file_name(&directory))?;
    let (vendor_id, device_id) = (number("vendor")?, number("device")?);
    let mut gpu = Gpu::of_pci(Pci { address: address.to_string(), vendor_id, device_id });
    gpu.kernel_driver = kernel_driver(&directory);
    if !gpu.is_on_nvidia_driver() {
        gpu.node = render_node_of(&directory);
    }
    Some(BusDevice { gpu, address, directory, class, vendor_name: None })
}

/// The names of the vendor and of the model. A vendor's line has no indent, and the lines of its
/// devices have one tab.
fn look_up<'a>(names: &'a str, pci: &Pci) -> Option<(&'a str, Option<&'a str>)> {
    let (vendor, device) =
        (format!("{:04x}  ", pci.vendor_id), format!("\t{:04x}  ", pci.device_id));
    let mut lines = names.lines();
    let vendor_name = lines.find_map(|line| line.strip_prefix(&vendor))?;
    let mut own = lines.take_while(|line| line.is_empty() || line.starts_with(['\t', '#']));
    Some((vendor_name, own.find_map(|line| line.strip_prefix(&device))))
}

/// A kernel driver for the GPU of a system on a chip, which shows itself somewhere.
struct BoardDriver {
    driver: &'static KernelDriver,
    render_node: Option<String>,
}

fn bound_board_driver(device: &Path) -> Option<&'static KernelDriver> {
    let driver = KernelDriver::named(&kernel_driver(device)?)?;
    let is_for_pci = matches!(driver.vendor, Vendor::Amd | Vendor::Intel | Vendor::Nvidia);
    if is_for_pci { None } else { Some(driver) }
}

/// Those behind render nodes, those bound to these platform devices, and those with a node of their own.
fn board_drivers(root: &Sysroot, devices: &[PathBuf]) -> Vec<BoardDriver> {
    let mut found = Vec::new();
    for entry in root.list("/sys/class/drm") {
        let Some(node) = render_node(&entry) else { continue };
        if let Some(driver) = bound_board_driver(&entry.join("device")) {
            found.push(BoardDriver { driver, render_node: Some(node) });
        }
    }
    for device in devices {
        if let Some(driver) = bound_board_driver(device) {
            found.push(BoardDriver { driver, render_node: render_node_of(device) });
        }
    }
    for driver in KERNEL_DRIVERS.iter() {
        let Some(node) = driver.node else { continue };
        if root.has(node) || root.has(&node.replace("/dev/", "/sys/class/misc/")) {
            found.push(BoardDriver { driver, render_node: None });
        }
    }
    found
}

/// The device tree names the board first, and its chip last.
fn chip_name(root: &Sysroot) -> Option<String> {
    let names = root.text("/proc/device-tree/compatible")
        + &root.text("/sys/firmware/devicetree/base/compatible");
    names.split('\0').rfind(|name| !name.is_empty()).map(Into::into)
}

/// A system on a chip has one GPU, which may show in several places.
pub fn board_gpu(root: &Sysroot) -> Option<Gpu> {
    let mut devices = root.list(PLATFORM_BUS);
    devices.extend(root.list("/sys/devices/platform"));
    let found = board_drivers(root, &devices);
    let model = chip_name(root);
    let is_found =
        |driver: &&KernelDriver| found.iter().any(|seen| seen.driver.name == driver.name);
    let Some(driver) = KERNEL_DRIVERS.iter().find(is_found) else {
        let vendor = devices.iter().find_map(|device| unbound(device))?;
        return Some(Gpu { vendor, model, ..Gpu::default() });
    };
    let node = match driver.node {
        Some(node) => Some(node.into()),
        // Adreno's render node belongs to the display's driver, so any of the maker's drivers counts.
        None => {
            let mut of_maker = found.iter().filter(|seen| seen.driver.vendor == driver.vendor);
            of_maker.find_map(|seen| seen.render_node.clone())
        }
    };
    let kernel_driver = Some(driver.name.into());
    Some(Gpu { vendor: driver.vendor, model, kernel_driver, node, ..Gpu::default() })
}

/// The maker of a GPU that the device tree has, and that no kernel driver has taken.
fn unbound(device: &Path) -> Option<Vendor> {
    let compatible = text(device.join("of_node/compatible"));
    if compatible.is_empty() || kernel_driver(device).is_some() {
        return None;
    }
    device_tree_vendor(&compatible)
}

/// The `gfx_target_version` of the GPU at this address, if AMD's compute driver lists it.
fn kfd_target(root: &Sysroot, address: PciAddress) -> Option<u32> {
    let location = address.bus << 8 | address.device << 3 | address.function;
    for node in root.list(KFD_NODES) {
        let properties = text(node.join("properties"));
        let number = |label| field(&properties, label).and_then(|n| n.parse().ok()).unwrap_or(0);
        if number("domain ") == address.domain && number("location_id ") == location {
            return Some(number("gfx_target_version "));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_looked_up_under_its_own_vendor() {
        let names = "1002  AMD\n\t2335  Other\n10de  NVIDIA\n# A remark\n\t2335  GH100 [H200]\n8086  Intel\n\t0001  X";
        let pci = |device_id| Pci { address: String::new(), vendor_id: 0x10de, device_id };
        assert_eq!(look_up(names, &pci(0x2335)), Some(("NVIDIA", Some("GH100 [H200]"))));
        assert_eq!(look_up(names, &pci(1)), Some(("NVIDIA", None)));
    }
}
