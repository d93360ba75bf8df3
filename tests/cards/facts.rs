//! What counts as a card, and where its facts come from.

use super::{amd_card, cards, column};
use crate::support::cards::{AMD, INTEL, NVIDIA, card_uuid};
use crate::support::{Host, Script, run};
use serde_json::json;
use std::os::unix::fs::symlink;

#[test]
fn a_report_has_its_host_only_on_request_and_a_lost_card_is_in_it() {
    let host = Host::of([Script::cards(NVIDIA, &[0x3b])]).named("node7");
    host.nvidia_card(0x3b, 0).nvidia_card(0x5e, 1);
    let plain = host.run(&["--json"]);
    let mut report = host.run(&["--json", "--with-host"]).json();
    let mut facts = report.as_object_mut().unwrap().shift_remove("host").unwrap();
    assert_eq!(report, plain.json());

    let time = facts.as_object_mut().unwrap().shift_remove("time").unwrap();
    let pattern = regex_lite::Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$").unwrap();
    assert!(pattern.is_match(time.as_str().unwrap()), "{time}");
    let card = |bus: u32, minor: u32, devices: &[&str]| {
        json!({
            "pci_address": format!("0000:{bus:02x}:00.0"), "vendor": "NVIDIA",
            "model": "NVIDIA H100 PCIe", "kernel_driver": "nvidia", "devices": devices,
            "uuid": card_uuid(bus), "vbios": "96.00.30.00.0A", "slot": (minor + 1).to_string(),
            "link_width": 16, "link_speed": 16_000_000_000_u64,
            "max_link_width": 16, "max_link_speed": 32_000_000_000_u64,
            "numa_node": 0, "cpus": "0-15", "node": format!("/dev/nvidia{minor}"),
        })
    };
    let expected = json!({
        "name": "node7", "kernel": "6.8.0-45-generic", "system": "Example Linux 9",
        "machine": "Example Server 4U", "cards": [card(0x3b, 0, &["0:0"]), card(0x5e, 1, &[])],
    });
    assert_eq!(facts, expected);
}

#[test]
fn accelerators_are_cards_and_displays_and_functions_are_not() {
    let host = Host::of([]).named("node7");
    host.pci_device("0000:02:00.0", 0x030000, 0x1a03, 0x2000).bind("0000:02:00.0", "ast");
    host.pci_device("0000:03:00.0", 0x030000, AMD, 0x515e);
    host.pci_device("0000:10:00.0", 0x120000, 0x1da3, 0x1020);
    host.pci_files("0000:10:00.0", &[("accel/accel0/dev", ""), ("accel/accel_controlD0/dev", "")]);
    host.pci_device("0000:20:00.0", 0x120000, 0x10ee, 0x5004);
    host.pci_device("0000:20:00.1", 0x120000, 0x10ee, 0x5005);
    host.pci_device("0000:30:00.0", 0x038000, INTEL, 0x56c0);
    host.pci_device("0000:30:01.0", 0x038000, INTEL, 0x56c0).bind("0000:30:01.0", "i915");
    let function = host.system_path("/sys/bus/pci/devices/0000:30:01.0/physfn");
    symlink("../0000:30:00.0", function).unwrap();
    host.system_file("/usr/share/misc/pci.ids", "1da3  Habana Labs Ltd.\n\t1020  Gaudi2");

    let cards = cards(&host);
    let addresses = json!(["0000:10:00.0", "0000:20:00.0", "0000:30:00.0"]);
    assert_eq!(column(&cards, "pci_address"), addresses);
    assert_eq!(column(&cards, "vendor"), json!(["Habana Labs Ltd.", "0x10ee", "Intel"]));
    assert_eq!(column(&cards, "model"), json!(["Gaudi2", null, null]));
    assert_eq!(column(&cards, "node"), json!(["/dev/accel/accel0", null, null]));
}

#[test]
fn amd_cards_have_the_link_and_the_slot_of_their_own_switch() {
    let host = Host::of([]).named("node7");
    let bridge = |chain: &str, width| {
        host.pci_device(chain, 0x060400, 0x1022, 0x14c7);
        host.link(chain.rsplit('/').next().unwrap(), width);
    };
    // An MI210 whose slot has fallen to four lanes.
    bridge("0000:00:01.1", 4);
    bridge("0000:00:01.1/0000:01:00.0", 4);
    bridge("0000:00:01.1/0000:01:00.0/0000:02:00.0", 16);
    amd_card(&host, "0000:00:01.1/0000:01:00.0/0000:02:00.0/0000:03:00.0", 128);
    host.system_file("/sys/bus/pci/slots/PCIE3/address", "0000:01:00");
    let files = [
        ("product_name", "Instinct MI210"),
        ("serial_number", "692000000001"),
        ("unique_id", "00000000000000ab"),
        ("vbios_version", "113-D67301-063"),
        ("current_compute_partition", "SPX"),
        ("numa_node", "-1"),
    ];
    host.pci_files("0000:03:00.0", &files);
    // A card with no switch of its own, behind the chipset.
    bridge("0000:00:01.2", 4);
    bridge("0000:00:01.2/0000:04:00.0", 4);
    bridge("0000:00:01.2/0000:04:00.0/0000:05:01.0", 1);
    bridge("0000:00:01.2/0000:04:00.0/0000:05:08.0", 16);
    amd_card(&host, "0000:00:01.2/0000:04:00.0/0000:05:01.0/0000:06:00.0", 129);
    host.link("0000:06:00.0", 1);
    host.pci_files("0000:06:00.0", &[("serial_number", "00-11-22-ff-ff-33-44-55")]);

    let cards = cards(&host);
    for (key, values) in [
        ("link_width", json!([4, 1])),
        ("slot", json!(["PCIE3", null])),
        ("model", json!(["Instinct MI210", null])),
        ("serial", json!(["692000000001", null])),
        ("uuid", json!(["GPU-00000000000000ab", null])),
        ("vbios", json!(["113-D67301-063", null])),
        ("partition", json!(["SPX", null])),
        ("numa_node", json!([null, null])),
        ("node", json!(["/dev/dri/renderD128", "/dev/dri/renderD129"])),
    ] {
        assert_eq!(column(&cards, key), values, "{key}");
    }
}

#[test]
fn a_sleeping_card_is_not_read_and_a_placeholder_is_no_fact() {
    let host = Host::of([]).named("node7");
    host.nvidia_card(1, 0).nvidia_card(2, 1);
    host.pci_files("0000:01:00.0", &[("power/runtime_status", "suspended")]);
    let off_the_bus = [("current_link_speed", "Unknown"), ("current_link_width", "63")];
    host.pci_files("0000:02:00.0", &off_the_bus);
    let information = "Model: \t Unknown\nGPU UUID: \t GPU-????????\nVideo BIOS: \t ??.??.??.??.??";
    host.system_file("/proc/driver/nvidia/gpus/0000:02:00.0/information", information);

    let cards = cards(&host);
    for key in ["link_width", "link_speed", "model", "uuid", "vbios"] {
        assert_eq!(column(&cards, key), json!([null, null]), "{key}");
    }
    assert_eq!(column(&cards, "max_link_width"), json!([null, 16]));
    assert_eq!(column(&cards, "slot"), json!(["1", "2"]));
}

#[test]
fn no_cards_is_not_the_same_as_no_list_of_them() {
    let host = Host::of([Script::plain()]).named("node7");
    assert!(cards(&host).is_empty());
    // WSL has a stand-in on the bus.
    host.pci_device("0000:01:00.0", 0x030200, 0x1414, 0x008e).system_file("/dev/dxg", "");
    let facts = &host.run(&["--json", "--with-host"]).json()["host"];
    assert_eq!((&facts["name"], facts.get("cards")), (&json!("node7"), None));

    let mut command = host.command(&["--json", "--with-host"]);
    let refused = run(command.env("CLINFO_SYSROOT", "absent")).expect_status(2);
    refused.complains("CLINFO_SYSROOT: absent is not a directory");
    let facts = &run(command.args(["--sysroot", "root"])).json()["host"];
    assert_eq!(facts["name"], "node7");
}
