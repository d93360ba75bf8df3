//! The state of a device's PCIe link. Only Linux gives it.

use crate::model::value::vendor_ids::{AMD, AMD_PROCESSORS, INTEL};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The link between a card and its slot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub present: Lanes,
    /// The most that the card supports, whatever its slot does.
    pub greatest: Lanes,
}

/// The speed and the number of a link's lanes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lanes {
    /// In transfers a second on each lane.
    pub speed: u64,
    pub width: u64,
}

impl Link {
    /// The link of the device at an address such as `0000:3b:00.0`. An integrated GPU has none.
    pub fn of(address: &str) -> Option<Link> {
        if !cfg!(any(target_os = "linux", target_os = "android")) {
            return None;
        }
        Link::in_sysfs(&Path::new("/sys/bus/pci/devices").join(address).canonicalize().ok()?)
    }

    fn in_sysfs(device: &Path) -> Option<Link> {
        let port = SlotPort::of(device);
        let lanes = |prefix| Some(Lanes { speed: port.speed(prefix)?, width: port.width(prefix)? });
        Some(Link { present: lanes("current")?, greatest: lanes("max")? })
    }
}

/// The port by which a card is linked to its slot, as a directory in sysfs. Reading its figures may
/// wake a card that sleeps. Their `prefix` is `current` or `max`.
pub struct SlotPort(PathBuf);

impl SlotPort {
    /// `device` is the GPU's directory with links resolved, so that its ancestors are its bridges.
    ///
    /// Behind a card's own switch, the GPU's link is an internal one whose figures never change.
    /// The link to the slot is that of the switch's upstream port.
    pub fn of(device: &Path) -> SlotPort {
        SlotPort(own_upstream_port(device).unwrap_or(device).into())
    }

    /// In transfers a second. The file holds `16.0 GT/s PCIe`, or `Unknown` without a link.
    pub fn speed(&self, prefix: &str) -> Option<u64> {
        let speed = attribute(&self.0, &format!("{prefix}_link_speed"))?;
        let gigatransfers: f64 = speed.split_once(" GT/s")?.0.parse().ok()?;
        Some((gigatransfers * 1e9) as u64)
    }

    /// The number of lanes. Without a link the file holds 0, 63 or 255.
    pub fn width(&self, prefix: &str) -> Option<u64> {
        let width = attribute(&self.0, &format!("{prefix}_link_width"))?.parse().ok()?;
        if (1..=32).contains(&width) { Some(width) } else { None }
    }
}

/// The upstream port of the switch on the device's own card, if it has one.
///
/// Only root may read a port's type, but its place tells it too. A root port has no bridge above
/// it, so two bridges above a GPU are a switch's downstream and upstream ports.
fn own_upstream_port(device: &Path) -> Option<&Path> {
    let downstream = device.parent()?;
    let upstream = downstream.parent()?;
    let switch_vendor = vendor_id(downstream)?;
    if vendor_id(upstream)? != switch_vendor {
        return None;
    }
    let is_on_card = match (vendor_id(device)?, switch_vendor) {
        (AMD, AMD) | (INTEL, INTEL) => true,
        // A chipset is a switch with this id too, but it leads to more than the GPU.
        (AMD, AMD_PROCESSORS) => count_devices_below(upstream) == 1,
        _ => false,
    };
    if is_on_card { Some(upstream) } else { None }
}

fn count_devices_below(bridge: &Path) -> usize {
    let entries = std::fs::read_dir(bridge).into_iter().flatten().flatten();
    let directories = entries.filter(|entry| !entry.path().is_symlink());
    directories.filter(|entry| entry.path().join("vendor").exists()).count()
}

fn vendor_id(directory: &Path) -> Option<u32> {
    u32::from_str_radix(attribute(directory, "vendor")?.strip_prefix("0x")?, 16).ok()
}

fn attribute(directory: &Path, name: &str) -> Option<String> {
    Some(std::fs::read_to_string(directory.join(name)).ok()?.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The present link of the last of these devices, each of which is behind the one before.
    fn present(chain: &[(&str, &str, &str)]) -> Option<(u64, u64)> {
        let root = tempfile::tempdir().unwrap();
        let mut device = root.path().to_owned();
        for (vendor, speed, width) in chain {
            device.push("port");
            std::fs::create_dir(&device).unwrap();
            for (name, text) in [
                ("vendor", *vendor),
                ("current_link_speed", speed),
                ("current_link_width", width),
                ("max_link_speed", "32.0 GT/s PCIe"),
                ("max_link_width", "16"),
            ] {
                std::fs::write(device.join(name), format!("{text}\n")).unwrap();
            }
        }
        Link::in_sysfs(&device).map(|link| (link.present.speed / 1_000_000, link.present.width))
    }

    const ROOT_PORT: (&str, &str, &str) = ("0x8086", "32.0 GT/s PCIe", "16");

    #[test]
    fn the_speed_is_read_as_old_and_new_kernels_write_it() {
        assert_eq!(present(&[ROOT_PORT, ("0x10de", "2.5 GT/s PCIe", "8")]), Some((2500, 8)));
        assert_eq!(present(&[ROOT_PORT, ("0x8086", "8 GT/s", "4")]), Some((8000, 4)));
    }

    #[test]
    fn an_integrated_gpu_has_no_link() {
        assert_eq!(present(&[("0x8086", "Unknown", "0")]), None);
        assert_eq!(present(&[("0x8086", "2.5 GT/s PCIe", "255")]), None);
    }

    #[test]
    fn a_switch_on_the_card_is_looked_past_and_one_on_the_board_is_not() {
        let inner = ("0x8086", "2.5 GT/s PCIe", "1");
        let card = [ROOT_PORT, ("0x8086", "16.0 GT/s PCIe", "8"), inner, inner];
        assert_eq!(present(&card), Some((16000, 8)));
        let board = ("0x10b5", "16.0 GT/s PCIe", "16");
        assert_eq!(present(&[ROOT_PORT, board, board, ("0x1002", "8 GT/s", "4")]), Some((8000, 4)));
    }

    #[test]
    fn the_switch_on_a_vega_has_the_id_of_amds_root_ports() {
        let (root_port, inner) = (("0x1022", "8 GT/s", "8"), ("0x1022", "16 GT/s", "16"));
        let gpu = ("0x1002", "16 GT/s", "16");
        assert_eq!(present(&[root_port, ("0x1022", "8 GT/s", "4"), inner, gpu]), Some((8000, 4)));
        assert_eq!(present(&[root_port, gpu]), Some((16000, 16)));
    }
}
