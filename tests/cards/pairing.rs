//! Which card each device is.

use super::{amd_card, cards, column};
use crate::support::cards::{AMD, NVIDIA};
use crate::support::{Host, Script};
use serde_json::json;

/// A driver that gives no address, as Clover does.
fn without_addresses(vendor: u32, count: usize) -> Script {
    Script::plain().devices(count).uints("device", 0x1001, &[vendor])
}

#[test]
fn the_partitions_and_the_platforms_of_one_card_are_its_devices() {
    let partitions = Script::cards(AMD, &[3, 3]).uints("device:1", 0x410F, &[0, 3, 0, 1]);
    let host = Host::of([partitions.clone(), partitions]).named("node7");
    amd_card(&host, "0000:03:00.0", 128);
    amd_card(&host, "0000:04:00.0", 136);
    assert_eq!(column(&cards(&host), "devices"), json!([["0:0", "0:1", "1:0", "1:1"], []]));
}

#[test]
fn nvidias_uuid_names_the_card() {
    let mut uuid = [0; 16];
    uuid[0] = 0x5e;
    let script = without_addresses(NVIDIA, 1).extensions("cl_khr_device_uuid");
    let host = Host::of([script.bytes("device", 0x106A, &uuid)]).named("node7");
    host.nvidia_card(0x3b, 0).nvidia_card(0x5e, 1);
    assert_eq!(column(&cards(&host), "devices"), json!([[], ["0:0"]]));
}

#[test]
fn a_device_without_an_address_goes_to_a_card_only_if_no_other_may_be_it() {
    let host = Host::of([without_addresses(AMD, 1)]).named("node7");
    host.nvidia_card(1, 0);
    amd_card(&host, "0000:03:00.0", 128);
    assert_eq!(column(&cards(&host), "devices"), json!([[], ["0:0"]]));

    amd_card(&host, "0000:04:00.0", 129);
    let cards = cards(&host);
    assert_eq!(column(&cards, "devices"), json!([[], [], []]));
    assert_eq!(column(&cards, "possible_devices"), json!([null, ["0:0"], ["0:0"]]));
    assert_eq!(column(&cards, "possible_cards"), json!([null, 2, 2]));
}

#[test]
fn a_device_at_another_address_is_not_the_card() {
    let host = Host::of([Script::cards(NVIDIA, &[2])]).named("node7");
    host.nvidia_card(1, 0);
    assert_eq!(column(&cards(&host), "devices"), json!([[]]));
}

#[test]
fn a_display_of_an_unknown_maker_is_a_card_if_it_has_a_device() {
    let host = Host::of([Script::cards(0x1ed5, &[4])]).named("node7");
    host.pci_device("0000:02:00.0", 0x030000, 0x1a03, 0x2000);
    host.pci_device("0000:04:00.0", 0x030000, 0x1ed5, 0x0201);
    assert_eq!(column(&cards(&host), "pci_address"), json!(["0000:04:00.0"]));
}

#[test]
fn the_gpu_of_a_system_on_a_chip_is_a_card() {
    let host = Host::of([without_addresses(0x13b5, 1)]).named("board");
    host.system_file("/sys/bus/platform/devices/fb000000.gpu/uevent", "DRIVER=panthor");
    let cards = cards(&host);
    assert_eq!(column(&cards, "kernel_driver"), json!(["panthor"]));
    assert_eq!(column(&cards, "devices"), json!([["0:0"]]));
}

#[test]
fn partitions_do_not_make_up_for_a_lost_card() {
    // AMD's extension gives no domain, so the two devices may be of either card.
    let topology = |function: u8| [&1_u32.to_ne_bytes()[..], &[0; 17], &[3, 0, function]].concat();
    let mut script = without_addresses(AMD, 2).extensions("cl_amd_device_attribute_query");
    script = script.bytes("device:0", 0x4037, &topology(0)).bytes("device:1", 0x4037, &topology(1));
    let host = Host::of([script]).named("node7");
    amd_card(&host, "0000:03:00.0", 128);
    amd_card(&host, "0001:03:00.0", 136);
    host.run(&["check", "--all-cards"]).expect_status(1).prints("no working device for 1 of them");
    host.run(&["check", "--min-cards", "2"]).expect_status(1).prints("on 1 card");
}

#[test]
fn a_pci_device_of_any_class_is_a_card_if_it_has_a_device() {
    let host = Host::of([Script::cards(0x1172, &[4])]).named("node7");
    host.pci_device("0000:04:00.0", 0xff0000, 0x1172, 0x2494);
    host.pci_device("0000:05:00.0", 0x0b4000, 0x8086, 0x37c8);
    assert_eq!(column(&cards(&host), "devices"), json!([["0:0"]]));
}
