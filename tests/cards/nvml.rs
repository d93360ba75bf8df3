//! What NVIDIA's management library adds, and what its faults cost.

use super::{cards_with, column};
use crate::support::cards::NVIDIA;
use crate::support::{Host, Script, run, tools};
use serde_json::json;
use std::process::Command;

/// The variable that finds the library which `host_with_nvml` builds.
const FINDS_NVML: (&str, &str) = ("LD_LIBRARY_PATH", ".");

fn host_with_nvml() -> Host {
    let host = Host::of([Script::cards(NVIDIA, &[1, 2])]).named("node7");
    let mut compiler = Command::new(tools::installed("/usr/bin/cc", "gcc"));
    compiler.args(["-shared", "-fPIC", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cards/nvml.c")]);
    run(compiler.arg("-o").arg(host.path("libnvidia-ml.so.1"))).ok();
    host
}

#[test]
fn it_gives_the_serial_and_the_partition_unless_a_card_sleeps() {
    let host = host_with_nvml();
    host.nvidia_card(1, 0).nvidia_card(2, 1);
    let cards = cards_with(&host, &[FINDS_NVML]);
    assert_eq!(column(&cards, "serial"), json!(["1650000000001", "1650000000002"]));
    assert_eq!(column(&cards, "partition"), json!(["none", "MIG"]));

    host.pci_files("0000:02:00.0", &[("power/runtime_status", "suspended")]);
    assert_eq!(column(&cards_with(&host, &[FINDS_NVML]), "serial"), json!([null, null]));
}

#[test]
fn its_crash_or_hang_costs_only_its_own_facts() {
    let host = host_with_nvml();
    host.nvidia_card(1, 0).nvidia_card(2, 1);
    for fault in ["crash", "hang"] {
        let mut command = host.command(&["--json", "--with-host", "--timeout", "3"]);
        let ran = run(command.envs([FINDS_NVML, ("NVML_FAULT", fault)])).expect_status(0);
        ran.complains("in nvmlDeviceGetSerial, so cards may lack their serial");
        let cards = ran.json()["host"]["cards"].as_array().unwrap().clone();
        assert_eq!(column(&cards, "serial"), json!(["1650000000001", null]));
        assert_eq!(column(&cards, "devices"), json!([["0:0"], ["0:1"]]));
        assert_eq!(column(&cards, "node"), json!(["/dev/nvidia0", "/dev/nvidia1"]));
    }
}

#[test]
fn it_lists_the_cards_of_a_sandbox_that_has_no_bus() {
    let host = host_with_nvml();
    std::fs::remove_dir_all(host.system_path("/sys")).unwrap();
    host.system_file("/dev/nvidiactl", "");
    let cards = cards_with(&host, &[FINDS_NVML]);
    assert_eq!(column(&cards, "pci_address"), json!(["0000:01:00.0", "0000:02:00.0"]));
    assert_eq!(column(&cards, "devices"), json!([["0:0"], ["0:1"]]));
}

#[test]
fn it_tells_a_card_that_mig_hides_from_one_that_is_lost() {
    let host = host_with_nvml();
    host.nvidia_card(1, 0).nvidia_card(2, 1);
    let show = |buses: &[u32]| {
        let name = "NVIDIA H100 PCIe MIG 1g.10gb";
        host.library("driver0", Script::cards(NVIDIA, buses).text("device", 0x102B, name));
    };
    let check = |variables: &[(&str, &str)]| {
        run(host.command(&["check", "--all-cards"]).envs(variables.iter().copied()))
    };
    let all_divided = [FINDS_NVML, ("NVML_ALL_MIG", "1")];
    let instances = "/proc/driver/nvidia/capabilities/gpu0/mig";

    show(&[2]);
    check(&[FINDS_NVML]).expect_status(0).prints("one MIG instance");
    host.system_file(&format!("{instances}/gi1/access"), "");
    check(&all_divided).expect_status(1).prints("0000:01:00.0");
    host.system_file(&format!("{instances}/gi1/ci0/access"), "");
    check(&all_divided).expect_status(0);

    // A driver that shows several instances hides nothing.
    show(&[2, 2]);
    check(&all_divided).expect_status(1).prints("0000:01:00.0");
    // NVML does not reach the third card.
    show(&[2]);
    host.nvidia_card(3, 2);
    let excuses = column(&cards_with(&host, &all_divided), "excuse");
    assert_eq!(excuses, json!(["hidden-by-mig", null, null]));
}
