//! Which card a change is about, and what the system says of it.

use crate::support::cards::{NVIDIA, card_uuid};
use crate::support::staged::{self, with_files};
use crate::support::{Host, Script};
use serde_json::{Value as Json, json};

fn node(buses: &[u32]) -> Host {
    let host = Host::of([Script::cards(NVIDIA, buses)]).named("n1");
    for (minor, &bus) in (0..).zip(buses) {
        host.nvidia_card(bus, minor);
    }
    host
}

/// The real report, whose GPU is a card with these facts too, or instead.
fn with_card(time: &str, facts: Json) -> Json {
    let mut card = json!({
        "pci_address": "0000:00:06.0", "model": "H200", "kernel_driver": "nvidia", "slot": "4",
        "devices": ["1:0"], "serial": "165", "uuid": "GPU-1",
        "vbios": "96.00.01", "link_speed": 32_000_000_000_u64,
    });
    card.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
    let mut report = staged::real();
    report["host"] = json!({ "name": "n1", "time": time, "kernel": "6.8", "cards": [card] });
    report
}

#[test]
fn a_removed_device_is_named_by_its_address_and_uuid() {
    let host = with_files(&[("a.json", &staged::real()), ("b.json", &staged::without_gpu())]);
    let uuid = "00112233-4455-6677-8899-aabbccddeeff";
    let run = host.run(&["diff", "a.json", "b.json"]).expect_status(1);
    run.prints(&format!("(NVIDIA CUDA)\n  address 0000:00:06.0, UUID {uuid}\n"));
    let result = host.run(&["diff", "a.json", "b.json", "--json"]).json();
    assert_eq!(result["changes"][0]["card"]["uuid"], uuid);
}

#[test]
fn this_machine_is_asked_for_its_cards_if_the_old_report_has_them() {
    let before = node(&[0x3b, 0x5e]);
    let saved = before.save("old.json", &["--with-host"]);
    assert_eq!(before.run(&["diff", &saved]).ok(), "");
    let run = node(&[0x3b]).run(&["diff", &saved]).expect_status(1);
    run.prints("removed card 0000:5e:00.0: NVIDIA H100 PCIe\n");
    run.prints(&format!("  address 0000:5e:00.0, slot 2, UUID {}\n", card_uuid(0x5e)));
}

#[test]
fn a_vbios_is_a_change_but_time_an_idle_link_and_an_unsaid_serial_are_not() {
    let idle = json!({ "link_speed": 2_500_000_000_u64, "serial": null });
    let flashed = json!({ "vbios": "96.00.02", "kernel_driver": null });
    let host = with_files(&[
        ("old.json", &with_card("2025-01-01T00:00:00Z", json!({}))),
        ("idle.json", &with_card("2025-02-01T00:00:00Z", idle)),
        ("flashed.json", &with_card("2025-02-01T00:00:00Z", flashed)),
        ("other.json", &with_card("2025-02-01T00:00:00Z", json!({ "uuid": "GPU-2" }))),
        ("plain.json", &staged::real()),
    ]);
    let diff = |words: &[&str]| host.run(&[&["diff", "old.json"], words].concat());
    assert_eq!(diff(&["idle.json"]).ok(), "");
    assert_eq!(diff(&["plain.json"]).ok(), "");
    diff(&["idle.json", "--all"]).expect_status(1).prints("link_speed: ");
    assert_eq!(
        diff(&["flashed.json"]).expect_status(1).stdout,
        "changed card 0000:00:06.0: H200
  kernel_driver: nvidia -> (not reported)
  vbios: 96.00.01 -> 96.00.02
"
    );
    diff(&["other.json"]).expect_status(1).prints("uuid: GPU-1 -> GPU-2");
    assert_eq!(diff(&["other.json", "--ignore", "uuid"]).ok(), "");
    assert_eq!(diff(&["flashed.json", "--ignore", "VBIOS,kernel-driver"]).ok(), "");
}
