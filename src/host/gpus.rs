//! The GPUs that the kernel shows.

use super::gpu::{Gpu, Pci};
use super::sysroot::{Sysroot, entries, field, file_name, text};
use crate::knowledge::generations;
use crate::knowledge::vendor::{KERNEL_DRIVERS, KernelDriver, Vendor, device_tree_vendor};
use crate::model::value::PciAddress;
use std::path::{Path, PathBuf};

const DISPLAY_CLASS: u32 = 0x03;
/// AMD's Instinct cards are of this class, and so are NPUs, which are no GPUs.
const ACCELERATOR_CLASS: u32 = 0x12;
const PCI_IDS: [&str; 3] =
    ["/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids"];

/// The GPUs on the PCI bus in its order, and then that of a system on a chip.
pub fn read(root: &Sysroot) -> Vec<Gpu> {
    let on_bus = root.list("/sys/bus/pci/devices");
    let mut gpus: Vec<_> = on_bus.iter().filter_map(|device| pci_gpu(root, device)).collect();
    if !gpus.is_empty() {
        add_models(root, &mut gpus);
    }
    // A sandbox may show the nodes and no bus.
    for (vendor, node) in [(Vendor::Nvidia, "/dev/nvidiactl"), (Vendor::Amd, "/dev/kfd")] {
        if on_bus.is_empty() && root.has(node) {
            gpus.push(Gpu { vendor, ..Gpu::default() });
        }
    }
    gpus.extend(board_gpu(root));
    gpus
}

fn add_models(root: &Sysroot, gpus: &mut [Gpu]) {
    let Some(file) = PCI_IDS.iter().find(|file| root.has(file)) else { return };
    let names = root.text(file);
    for gpu in gpus {
        gpu.model = gpu.pci.as_ref().and_then(|pci| model(&names, pci));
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

fn pci_gpu(root: &Sysroot, device: &Path) -> Option<Gpu> {
    let number = |name| u32::from_str_radix(text(device.join(name)).strip_prefix("0x")?, 16).ok();
    let class = number("class")? >> 16;
    if class != DISPLAY_CLASS && class != ACCELERATOR_CLASS {
        return None;
    }
    let address = PciAddress::parse(file_name(device))?;
    let (vendor_id, device_id) = (number("vendor")?, number("device")?);
    let vendor = match Vendor::of_id(vendor_id) {
        Vendor::Amd
            if generations::amd(device_id).is_some_and(|known| known.is_management_display) =>
        {
            Vendor::Other
        }
        vendor => vendor,
    };
    let kernel_driver = kernel_driver(device);
    // The virtual functions of a GPU are there for guests.
    let is_for_guests = device.join("physfn").is_symlink()
        && kernel_driver.as_deref().and_then(KernelDriver::named).is_none();
    if class == ACCELERATOR_CLASS && vendor != Vendor::Amd || is_for_guests {
        return None;
    }
    let node = if kernel_driver.as_deref() == Some("nvidia") {
        let information = root.text(&format!("/proc/driver/nvidia/gpus/{address}/information"));
        field(&information, "Device Minor:").map(|minor| format!("/dev/nvidia{minor}"))
    } else {
        render_node_of(device)
    };
    let pci = Some(Pci { address: address.to_string(), vendor_id, device_id });
    Some(Gpu {
        vendor,
        model: None,
        pci,
        kernel_driver,
        node,
        kfd_target: kfd_target(root, address),
    })
}

/// A vendor's line has no indent, and the lines of its devices have one tab.
fn model(names: &str, pci: &Pci) -> Option<String> {
    let (vendor, device) =
        (format!("{:04x}  ", pci.vendor_id), format!("\t{:04x}  ", pci.device_id));
    let below = names.lines().skip_while(|line| !line.starts_with(&vendor)).skip(1);
    let mut own = below.take_while(|line| line.is_empty() || line.starts_with(['\t', '#']));
    own.find_map(|line| line.strip_prefix(&device)).map(Into::into)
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
fn board_gpu(root: &Sysroot) -> Option<Gpu> {
    let mut devices = root.list("/sys/bus/platform/devices");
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
    for node in root.list("/sys/class/kfd/kfd/topology/nodes") {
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
        let name =
            |device_id| model(names, &Pci { address: String::new(), vendor_id: 0x10de, device_id });
        assert_eq!([name(0x2335), name(1)], [Some("GH100 [H200]".into()), None]);
    }
}
