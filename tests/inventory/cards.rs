//! `--cards`, and what the list of devices says of a card that has none.

use super::rows::assert_valid_metrics;
use crate::support::cards::{NVIDIA, card_uuid};
use crate::support::staged::{self, at_80_columns, with_files};
use crate::support::{Host, Script};
use serde_json::json;

/// Of three cards, the first works, the second is lost and on four lanes, and the third is reserved.
fn server() -> Host {
    let host = Host::of([Script::cards(NVIDIA, &[0x3b])]).named("n1");
    host.nvidia_card(0x3b, 0).nvidia_card(0x5e, 1).link("0000:5e:00.0", 4);
    host.pci_device("0000:a1:00.0", 0x030200, NVIDIA, 0x2331).bind("0000:a1:00.0", "vfio-pci");
    host
}

/// Saves the server's report as those of the hosts `n1` and `n2` in `r/`.
fn saved(host: &Host) {
    let mut report = host.run(&["--json", "--with-host"]).json();
    for name in ["n1", "n2"] {
        report["host"]["name"] = name.into();
        staged::write(host, &format!("r/{name}.json"), report.to_string());
    }
}

#[test]
fn each_card_has_a_row_with_or_without_a_device() {
    let host = server();
    let rows = host.run(&["inventory", "--cards", "--json"]).expect_status(0).json();
    let first = json!({
        "pci_address": "0000:3b:00.0", "vendor": "NVIDIA", "model": "NVIDIA H100 PCIe",
        "kernel_driver": "nvidia", "devices": ["0:0"], "serial": null, "uuid": card_uuid(0x3b),
        "vbios": rows[0]["vbios"], "slot": "1", "link_width": 16, "link_speed": 16_000_000_000u64,
        "max_link_width": 16, "max_link_speed": 32_000_000_000u64, "numa_node": 0, "cpus": "0-15",
        "partition": null, "node": "/dev/nvidia0",
    });
    assert_eq!(rows[0], first);
    assert_eq!([&rows[1]["devices"], &rows[2]["devices"]], [&json!([]); 2]);
    let columns = "--columns=pci,devices,link-speed,state,excuse,type";
    assert_eq!(
        host.run(&["inventory", "--cards", columns, "--format=markdown", "--no-header"]).ok(),
        "| 0000:3b:00.0 | 0:0 | 16GT/s | working | - | GPU |\n\
         | 0000:5e:00.0 | - | 16GT/s | no-device | - | - |\n\
         | 0000:a1:00.0 | - | - | excused | reserved | - |\n"
    );
    at_80_columns(&host, &["inventory", "--cards"]).prints("DEVICES").prints("SLOT");

    saved(&host);
    let mut from_file = host.run(&["inventory", "--cards", "--json", "r/n1.json"]).json();
    for row in from_file.as_array_mut().unwrap() {
        assert_eq!(row.as_object_mut().unwrap().remove("host").unwrap(), "n1");
    }
    assert_eq!(from_file, rows);
}

#[test]
fn where_takes_the_columns_of_cards_and_the_requirements_of_devices() {
    let host = server();
    saved(&host);
    let run = |filter: &str| {
        host.run(&["inventory", "--cards", "r/n1.json", "-w", filter, "-c", "index", "--json"])
    };
    let by_uuid = format!("uuid={}", &card_uuid(0x5e)[4..]);
    for (filter, expected) in [
        ("devices=none", &[1, 2][..]),
        ("devices>=1", &[0]),
        ("devices=0:0", &[0]),
        ("link_width<x16", &[1]),
        ("link-speed>=16GT/s", &[0, 1]),
        ("link-width<max-link-width", &[1]),
        ("excuse!=reserved", &[0, 1]),
        ("slot!=1", &[1]),
        ("slot=", &[2]),
        ("pci=A1:00.0", &[2]),
        (&by_uuid, &[1]),
        ("Vendor=nvidia", &[0, 1, 2]),
        ("state=no-device or type=gpu", &[0, 1]),
        ("kernel-driver~vfio or host=n2", &[2]),
        ("host=n[1-2]", &[0, 1, 2]),
    ] {
        let rows = run(filter).expect_status(0).json();
        let indices: Vec<_> = rows.as_array().unwrap().iter().map(|row| &row["index"]).collect();
        assert_eq!(json!(indices), json!(expected), "{filter}");
    }
    run("type=gpu").complains("left out 2 cards whose report does not show");
    for (filter, advice) in [
        ("link-speed<16", "16GT/s"),
        ("vbios>96", "no order"),
        ("state=lost", "no-device"),
        ("serail=1", "did you mean serial?"),
        ("serial", "needs an operator"),
    ] {
        run(filter).expect_status(2).complains(advice);
    }
    for option in ["--columns=serial", "--where=type=gpu or slot=1", "--sort=vbios"] {
        host.run(&["inventory", option]).expect_status(2).complains("add --cards");
    }
}

#[test]
fn cards_are_sorted_grouped_and_counted() {
    let host = server();
    saved(&host);
    let run = |more: &[&str]| host.run(&[&["inventory", "--cards", "r"], more].concat());
    assert_eq!(run(&["--count"]).ok(), "6\n");
    assert_eq!(run(&["--count", "-d", "0:0"]).ok(), "2\n");
    assert_eq!(
        run(&["-c", "slot", "--sort", "link-width,-host", "--format=tsv"]).ok(),
        "host\tslot\nn2\t2\nn1\t2\nn2\t1\nn1\t1\nn2\t\nn1\t\n"
    );
    let groups = run(&["--group", "--json"]).json();
    assert_eq!(groups.as_array().unwrap().len(), 3);
    let lost = &groups[1];
    assert_eq!(
        json!([lost["count"], lost["state"], lost["hosts"]]),
        json!([2, "no-device", ["n1", "n2"]])
    );
}

#[test]
fn the_list_of_devices_names_the_cards_that_it_lacks_and_the_metrics_count_them() {
    let host = server();
    let live = host.run(&["inventory", "--format=prometheus"]).expect_status(0);
    live.prints("\nclinfo_cards 3\n").prints("\nclinfo_cards_without_device 1\n");
    live.complains("card 0000:5e:00.0 in slot 2 (NVIDIA H100 PCIe) has no OpenCL device\n");
    live.complains("reserved for a virtual machine");
    assert!(!live.stderr.contains("3b:00"), "{}", live.stderr);
    host.run(&["inventory", "-d", "0:0"]).ok();

    saved(&host);
    host.run(&["inventory", "r", "--count"]).expect_status(0).complains("n2: card 0000:5e:00.0");
    let metrics = host.run(&["inventory", "r", "--cards", "--format=prometheus"]);
    metrics.prints("clinfo_cards_without_device{host=\"n2\"} 1\n").prints("state=\"no-device\"");
    metrics
        .prints("clinfo_card_link_width{host=\"n1\",index=\"1\",pci_address=\"0000:5e:00.0\"} 4\n");
    assert_valid_metrics(&host, &metrics.ok());
}

#[test]
fn without_host_facts_the_cards_come_from_the_devices() {
    let twice = Host::of([Script::cards(NVIDIA, &[1, 2]), Script::cards(NVIDIA, &[2])]);
    let host = with_files(&[("a.json", &twice.run(&["--json"]).ok()), ("b.txt", &staged::human())]);
    let run = |more: &[&str]| host.run(&[&["inventory", "a.json", "b.txt"], more].concat());
    assert_eq!(
        run(&["--cards", "-c", "pci,devices,slot", "--format=csv", "--no-header"]).ok(),
        "a,0000:01:00.0,0:0,\na,0000:02:00.0,\"0:1, 1:0\",\nb,0000:00:06.0,1:0,\n"
    );
    let metrics = run(&["--format=prometheus"]).ok();
    assert!(metrics.contains("clinfo_cards{host=\"a\"} 2\n"), "{metrics}");
    assert!(!metrics.contains("without_device"), "{metrics}");
    staged::write(&host, "names.txt", twice.run(&["-l"]).ok());
    host.run(&["inventory", "--cards", "names.txt"]).complains("left out 3 devices");
    at_80_columns(&host, &["inventory", "--cards", "a.json"]).prints("--with-host");
}
