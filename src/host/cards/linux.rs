//! The cards that Linux shows in `/sys` and `/proc`. Nothing here needs root, or wakes a card.

use super::found::FoundCard;
use crate::host::gpu::Gpu;
use crate::host::gpus::{self, BusDevice};
use crate::host::sysroot::{Sysroot, entries, field, file_name, stated, text};
use crate::host::threads::results_within;
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Card, Report};
use crate::model::value::PciAddress;
use crate::probe::pcie::SlotPort;
use std::path::Path;
use std::time::Duration;

/// A GPU that drives no screen has this class, and a BMC's display never does.
const CLASS_3D_CONTROLLER: u32 = 0x0302;

/// The cards in the order of the bus, or `None` if this system does not show them.
pub fn read(root: &Sysroot, limit: Duration) -> Option<Vec<FoundCard>> {
    // Under WSL, the GPUs are Windows's, and the bus has only stand-ins for them.
    if root.has("/dev/dxg") {
        return None;
    }
    let mut cards: Vec<FoundCard> = Vec::new();
    for device in gpus::on_bus(root) {
        if device.is_virtual_function() {
            continue;
        }
        let found = pci_card(root, device);
        if !cards.last().is_some_and(|last| is_second_function(last, &found)) {
            cards.push(found);
        }
    }
    cards.extend(gpus::board_gpu(root).map(board_card));

    let buses = [gpus::PCI_BUS, gpus::PLATFORM_BUS];
    let shows_a_bus = buses.iter().any(|bus| !root.list(bus).is_empty());
    if cards.is_empty() && (!shows_a_bus || !gpus::sandboxed_vendors(root).is_empty()) {
        return None;
    }
    add_nvidia_facts(root, &mut cards, limit);
    Some(cards)
}

/// Some accelerators, such as FPGAs and coprocessors, have a class that says nothing. Such a one is
/// a card if a device has its address and its vendor.
pub fn add_cards_of_other_classes(cards: &mut Vec<FoundCard>, report: &Report, root: &Sysroot) {
    for at in report.devices().filter(|at| at.device.may_be_card()) {
        let Some(address) = at.pci_address() else { continue };
        if cards.iter().any(|found| found.card.pci_address == Some(address)) {
            continue;
        }
        let Some(device) = gpus::of_other_class(root, address) else { continue };
        let found = pci_card(root, device);
        if found.vendor_id() == at.device.vendor_id() {
            cards.push(found);
        }
    }
}

fn board_card(gpu: Gpu) -> FoundCard {
    // The device tree names the chip, and not the GPU in it.
    let found = FoundCard::of_gpu(Gpu { model: None, ..gpu }, None);
    FoundCard { is_integrated: true, ..found }
}

/// Whether `later` is another function of the same card, as with an FPGA's management function or
/// an old GPU's second head. A virtual machine may be given two cards as functions of one device,
/// but those are alike, or have a node each.
fn is_second_function(first: &FoundCard, later: &FoundCard) -> bool {
    let (Some(first_address), Some(address)) = (first.card.pci_address, later.card.pci_address)
    else {
        return false;
    };
    let device_id = |found: &FoundCard| found.gpu.pci.as_ref().map(|pci| pci.device_id);
    let has_node = |found: &FoundCard| found.card.node.is_some() || found.gpu.is_on_nvidia_driver();
    first_address == PciAddress { function: first_address.function, ..address }
        && first.vendor_id() == later.vendor_id()
        && device_id(first) != device_id(later)
        && !(has_node(first) && has_node(later))
}

fn pci_card(root: &Sysroot, device: BusDevice) -> FoundCard {
    let is_accelerator = device.is_accelerator();
    let BusDevice { gpu, address, directory, class, vendor_name } = device;
    // With its links resolved, the directory lies inside those of the bridges above it.
    let directory = directory.canonicalize().unwrap_or(directory);
    let attribute = |name| stated(&text(directory.join(name)));

    let mut found = FoundCard::of_gpu(gpu, Some(address));
    found.may_be_display &= !is_accelerator && class != CLASS_3D_CONTROLLER;
    found.is_other_accelerator = is_accelerator && found.gpu.vendor != Vendor::Amd;
    // The NPU in Intel's processors is on their first bus.
    found.is_integrated |= is_accelerator && found.gpu.vendor == Vendor::Intel && address.bus == 0;
    let power = attribute("power/runtime_status");
    found.is_asleep = matches!(power.as_deref(), Some("suspended" | "suspending"));
    found.virtual_functions = virtual_functions(&directory);
    found.serves_guests =
        !found.virtual_functions.is_empty() || directory.join("mdev_supported_types").exists();

    let vendor_id = found.vendor_id().map(|id| format!("{id:#06x}"));
    let card = &mut found.card;
    card.vendor = card.vendor.take().or(vendor_name).or(vendor_id);
    card.slot = slot(root, &directory);
    // The kernel writes -1 for none.
    card.numa_node = attribute("numa_node").and_then(|node| node.parse().ok());
    card.cpus = attribute("local_cpulist");
    if card.node.is_none() {
        // Habana's driver has a node for management too, whose name comes later.
        let accelerator = entries(&directory.join("accel")).into_iter().min();
        card.node = accelerator.map(|entry| format!("/dev/accel/{}", file_name(&entry)));
    }
    if card.kernel_driver.as_deref() == Some("amdgpu") {
        add_amd_facts(card, &directory, found.is_asleep);
    }
    if !found.is_asleep {
        let port = SlotPort::of(&directory);
        card.link_width = port.width("current");
        card.link_speed = port.speed("current");
        card.max_link_width = port.width("max");
        card.max_link_speed = port.speed("max");
    }
    found
}

fn virtual_functions(directory: &Path) -> Vec<PciAddress> {
    let mut addresses = Vec::new();
    for entry in entries(directory) {
        if file_name(&entry).starts_with("virtfn") {
            let target = entry.read_link().unwrap_or_default();
            addresses.extend(PciAddress::parse(file_name(&target)));
        }
    }
    addresses
}

/// The name of the slot that holds the device, or else the nearest bridge above it.
fn slot(root: &Sysroot, directory: &Path) -> Option<String> {
    let slots = root.list("/sys/bus/pci/slots");
    let addresses: Vec<String> = slots.iter().map(|slot| text(slot.join("address"))).collect();
    for holder in directory.ancestors() {
        // A slot's address has no function.
        let Some((address, _)) = file_name(holder).split_once('.') else { continue };
        if let Some(index) = addresses.iter().position(|slot| slot == address) {
            return Some(file_name(&slots[index]).into());
        }
    }
    None
}

/// The driver keeps all of these in memory but the partition mode, which it asks the card for.
fn add_amd_facts(card: &mut Card, directory: &Path, is_asleep: bool) {
    let attribute = |name| stated(&text(directory.join(name)));
    card.model = attribute("product_name").or(card.model.take());
    card.serial = attribute("serial_number").filter(|serial| !is_pcie_serial(serial));
    // This is how `rocminfo` and `ROCR_VISIBLE_DEVICES` spell it.
    card.uuid = attribute("unique_id").map(|id| format!("GPU-{id}"));
    card.vbios = attribute("vbios_version");
    if !is_asleep {
        card.partition = attribute("current_compute_partition").filter(|mode| mode != "UNKNOWN");
    }
}

/// Newer kernels show root the PCIe serial of any device, in a file of the same name as the board's.
/// They write it as eight bytes with hyphens between them.
fn is_pcie_serial(serial: &str) -> bool {
    let is_byte = |part: &str| part.len() == 2 && u8::from_str_radix(part, 16).is_ok();
    serial.split('-').count() == 8 && serial.split('-').all(is_byte)
}

fn add_nvidia_facts(root: &Sysroot, cards: &mut [FoundCard], limit: Duration) {
    let mut files = Vec::new();
    for (index, found) in cards.iter().enumerate() {
        let Some(address) = found.card.pci_address else { continue };
        if found.gpu.is_on_nvidia_driver() && !found.is_asleep {
            files.push((index, gpus::nvidia_information_file(root, address)));
        }
    }
    // Reading these files takes a lock of the driver, which a wedged card may hold for ever.
    for (index, information) in results_within(limit, files, |(index, file)| (index, text(file))) {
        // The driver writes question marks for what it has not read from the card yet.
        let fact = |label| {
            let value = field(&information, label)?;
            if value.contains('?') || value == "Unknown" { None } else { stated(value) }
        };
        let card = &mut cards[index].card;
        card.model = fact("Model:").or(card.model.take());
        card.uuid = fact("GPU UUID:");
        // NVIDIA's tools write it in capitals.
        card.vbios = fact("Video BIOS:").map(|version| version.to_uppercase());
        card.node = gpus::nvidia_node(&information);
    }
}
