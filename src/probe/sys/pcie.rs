//! The state of a device's PCIe link. Only Linux gives it.

use serde::{Deserialize, Serialize};
use std::path::Path;

/// AMD's and Intel's vendor ids. Their cards have a switch inside.
const VENDORS_WITH_SWITCH: [&str; 2] = ["0x1002", "0x8086"];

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
        let port = port_to_slot(device);
        Some(Link { present: Lanes::read(port, "current")?, greatest: Lanes::read(port, "max")? })
    }
}

impl Lanes {
    /// The files hold `16.0 GT/s PCIe` and `16`. Without a link they hold `Unknown`, and 0 or 255.
    fn read(port: &Path, prefix: &str) -> Option<Lanes> {
        let speed = attribute(port, &format!("{prefix}_link_speed"))?;
        let gigatransfers: f64 = speed.split_once(" GT/s")?.0.parse().ok()?;
        let width = attribute(port, &format!("{prefix}_link_width"))?.parse().ok()?;
        if !(1..=32).contains(&width) {
            return None;
        }
        Some(Lanes { speed: (gigatransfers * 1e9) as u64, width })
    }
}

/// Behind a card's own switch, the GPU's link is an internal one whose figures never change. The
/// link to the slot is that of the switch's upstream port, two levels up.
fn port_to_slot(device: &Path) -> &Path {
    let Some(vendor) = attribute(device, "vendor") else { return device };
    if !VENDORS_WITH_SWITCH.contains(&vendor.as_str()) {
        return device;
    }
    let is_on_card = |port: &&Path| attribute(port, "vendor").as_ref() == Some(&vendor);
    device.ancestors().take_while(is_on_card).nth(2).unwrap_or(device)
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
}
