//! The GPUs that the kernel shows.

use super::gpu::{Gpu, Pci};
use super::sysroot::{Sysroot, entries, field, file_name, text};
use crate::knowledge::generations;
use crate::knowledge::vendor::{KERNEL_DRIVERS, KernelDriver, Vendor, device_tree_vendor};
use crate::model::value::PciAddress;
use std::path::Path;

const PCI_IDS: [&str; 3] =
    ["/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids"];

pub fn read(root: &Sysroot) -> Vec<Gpu> {
    let on_bus = root.list("/sys/bus/pci/devices");
    let mut gpus: Vec<_> = on_bus.iter().filter_map(|device| pci_gpu(root, device)).collect();
    if let Some(file) = PCI_IDS.iter().find(|file| !gpus.is_empty() && root.has(file)) {
        let names = root.text(file);
        for gpu in &mut gpus {
            gpu.model = gpu.pci.as_ref().and_then(|pci| model(&names, pci));
        }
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

fn kernel_driver(device: &Path) -> Option<String> {
    let linked = std::fs::read_link(device.join("driver")).ok().map(|it| file_name(&it).into());
    linked.or_else(|| field(&text(device.join("uevent")), "DRIVER=").map(Into::into))
}

fn render_node(entry: &Path) -> Option<String> {
    let name = file_name(entry);
    name.starts_with("renderD").then(|| format!("/dev/dri/{name}"))
}

fn pci_gpu(root: &Sysroot, device: &Path) -> Option<Gpu> {
    let number = |name| u32::from_str_radix(text(device.join(name)).strip_prefix("0x")?, 16).ok();
    // AMD's Instinct cards are of the class "processing accelerator"; Intel's NPUs are too.
    let class = number("class").map(|class| class >> 16).filter(|it| [0x03, 0x12].contains(it))?;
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
    if class == 0x12 && vendor != Vendor::Amd || is_for_guests {
        return None;
    }
    let node = if kernel_driver.as_deref() == Some("nvidia") {
        let information = root.text(&format!("/proc/driver/nvidia/gpus/{address}/information"));
        field(&information, "Device Minor:").map(|minor| format!("/dev/nvidia{minor}"))
    } else {
        entries(&device.join("drm")).iter().find_map(|entry| render_node(entry))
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

/// A system on a chip has one GPU, which may show in several places.
fn board_gpu(root: &Sysroot) -> Option<Gpu> {
    let is_of_board =
        |it: &&KernelDriver| !matches!(it.vendor, Vendor::Amd | Vendor::Intel | Vendor::Nvidia);
    let mut devices = root.list("/sys/bus/platform/devices");
    devices.extend(root.list("/sys/devices/platform"));
    let drm = root.list("/sys/class/drm");
    let with_nodes = drm.iter().filter_map(|it| Some((it.join("device"), Some(render_node(it)?))));
    let bound = with_nodes.chain(devices.iter().map(|it| (it.clone(), None))).filter_map(
        |(device, node)| {
            let driver = KernelDriver::named(&kernel_driver(&device)?).filter(is_of_board)?;
            Some((
                driver,
                node.or_else(|| entries(&device.join("drm")).iter().find_map(|it| render_node(it))),
            ))
        },
    );
    let by_node = KERNEL_DRIVERS.iter().filter(|driver| {
        let name = driver.node.and_then(|node| node.strip_prefix("/dev/"));
        name.is_some_and(|it| {
            root.has(&format!("/dev/{it}")) || root.has(&format!("/sys/class/misc/{it}"))
        })
    });
    let found: Vec<_> = bound.chain(by_node.map(|driver| (driver, None))).collect();
    let rank = |driver: &KernelDriver| KERNEL_DRIVERS.iter().position(|it| it.name == driver.name);
    let model = root.text("/proc/device-tree/compatible")
        + &root.text("/sys/firmware/devicetree/base/compatible");
    // The board's own name comes first, and its chip's last.
    let model = model.split('\0').rfind(|name| !name.is_empty()).map(Into::into);
    let Some((driver, _)) = found.iter().min_by_key(|(driver, _)| rank(driver)) else {
        return Some(Gpu {
            vendor: devices.iter().find_map(|it| unbound(it))?,
            model,
            ..Gpu::default()
        });
    };
    // Adreno's render node belongs to the display's driver.
    let mut siblings = found.iter().filter(|(other, _)| other.vendor == driver.vendor);
    let node = driver.node.map(Into::into).or_else(|| siblings.find_map(|(_, node)| node.clone()));
    Some(Gpu {
        vendor: driver.vendor,
        model,
        kernel_driver: Some(driver.name.into()),
        node,
        ..Gpu::default()
    })
}

/// The maker of a GPU that the device tree has, and that no kernel driver has taken.
fn unbound(device: &Path) -> Option<Vendor> {
    let compatible = text(device.join("of_node/compatible"));
    if compatible.is_empty() || kernel_driver(device).is_some() {
        return None;
    }
    device_tree_vendor(&compatible)
}

fn kfd_target(root: &Sysroot, address: PciAddress) -> Option<u32> {
    let location = address.bus << 8 | address.device << 3 | address.function;
    root.list("/sys/class/kfd/kfd/topology/nodes").iter().find_map(|node| {
        let properties = text(node.join("properties"));
        let number = |label| field(&properties, label).and_then(|n| n.parse().ok()).unwrap_or(0);
        ((number("domain "), number("location_id ")) == (address.domain, location))
            .then(|| number("gfx_target_version "))
    })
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
