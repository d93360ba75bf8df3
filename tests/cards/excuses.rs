//! Which cards rightly have no device.

use super::{amd_card, cards, cards_with, column};
use crate::support::cards::{AMD, INTEL, NVIDIA, card_uuid};
use crate::support::{Host, Script};
use serde_json::json;

/// Four of NVIDIA's cards on the buses 1 to 4, of which these have a device.
fn four_cards(working: &[u32]) -> Host {
    let host = Host::of([Script::cards(NVIDIA, working)]).named("node7");
    for minor in 0..4 {
        host.nvidia_card(minor + 1, minor);
    }
    host
}

#[test]
fn a_variable_excuses_only_the_cards_that_it_leaves_out() {
    let job = "not-in-job";
    let by_uuid = format!("{},{}", card_uuid(1), &card_uuid(4)[..12]);
    for (value, working, expected) in [
        ("1,2", &[2, 3][..], json!([job, null, null, job])),
        // The runtime's order need not be the bus's.
        ("0", &[3], json!([job, job, null, job])),
        ("", &[], json!([job, job, job, job])),
        ("0,-1,1", &[1], json!([null, job, job, job])),
        // In the rest, a card that the job was given is lost.
        ("0,1,2,3", &[1, 2, 4], json!([null, null, null, null])),
        ("0,1", &[1], json!([null, null, job, job])),
        ("2", &[], json!([job, job, null, job])),
        (&by_uuid, &[1], json!([null, job, job, null])),
        ("MIG-0123", &[], json!([null, null, null, null])),
        // A runtime that does not heed the variable hides nothing by it.
        ("0", &[1, 2, 3], json!([null, null, null, null])),
    ] {
        let cards = cards_with(&four_cards(working), &[("CUDA_VISIBLE_DEVICES", value)]);
        assert_eq!(column(&cards, "excuse"), expected, "{value}");
    }
}

#[test]
fn a_variable_does_not_excuse_another_makers_card_or_one_without_a_driver() {
    let host = Host::of([Script::cards(AMD, &[3])]).named("node7");
    host.pci_device("0000:01:00.0", 0x030200, NVIDIA, 0x2331);
    amd_card(&host, "0000:03:00.0", 128);
    amd_card(&host, "0000:04:00.0", 129);
    let excuses = |name, value| column(&cards_with(&host, &[(name, value)]), "excuse");
    assert_eq!(excuses("CUDA_VISIBLE_DEVICES", ""), json!([null, null, null]));
    assert_eq!(excuses("SLURM_JOB_ID", "7"), json!([null, null, null]));
    assert_eq!(excuses("ROCR_VISIBLE_DEVICES", "0"), json!([null, null, "not-in-job"]));
}

#[test]
fn a_container_answers_for_the_cards_whose_nodes_it_has() {
    let host = four_cards(&[1]);
    std::fs::remove_file(host.system_path("/dev/nvidia2")).unwrap();
    std::fs::remove_dir_all(host.system_path("/proc/driver/nvidia/gpus/0000:04:00.0")).unwrap();
    assert_eq!(column(&cards(&host), "excuse"), json!([null, null, null, null]));
    host.system_file("/.dockerenv", "");
    let outside = "not-in-container";
    // The last card's node is not named, and one is there that may be it.
    assert_eq!(column(&cards(&host), "excuse"), json!([null, null, outside, null]));
    std::fs::remove_file(host.system_path("/dev/nvidia3")).unwrap();
    assert_eq!(column(&cards(&host), "excuse"), json!([null, null, outside, outside]));
}

#[test]
fn a_card_may_be_kept_for_virtual_machines_whole_or_in_shares() {
    let host = four_cards(&[1]);
    host.bind("0000:02:00.0", "vfio-pci");
    let function = host.system_path("/sys/bus/pci/devices/0000:03:00.0/virtfn0");
    std::os::unix::fs::symlink("../0000:03:00.4", function).unwrap();
    assert_eq!(column(&cards(&host), "excuse"), json!([null, "reserved", "reserved", null]));
}

#[test]
fn an_integrated_gpu_is_idle_unless_it_is_the_only_one_and_has_its_runtime() {
    let host = Host::of([]).named("laptop");
    host.pci_device("0000:00:02.0", 0x030000, INTEL, 0x7d55).bind("0000:00:02.0", "i915");
    host.pci_device("0000:00:0b.0", 0x120000, INTEL, 0x7d1d).bind("0000:00:0b.0", "intel_vpu");
    let idle = "idle-integrated";
    assert_eq!(column(&cards(&host), "excuse"), json!([idle, idle]));
    host.register("intel", &host.library("libigdrcl", Script::plain().devices(0)));
    assert_eq!(column(&cards(&host), "excuse"), json!([null, idle]));
    host.nvidia_card(1, 0);
    assert_eq!(column(&cards(&host), "excuse"), json!([idle, idle, null]));
}

#[test]
fn a_missing_node_is_no_excuse_where_cards_work_without_theirs() {
    let host = four_cards(&[1, 2, 3]);
    host.system_file("/.dockerenv", "");
    std::fs::remove_dir_all(host.system_path("/dev")).unwrap();
    assert_eq!(column(&cards(&host), "excuse"), json!([null, null, null, null]));
}

#[test]
fn a_job_with_nodes_of_its_own_answers_for_those() {
    let host = four_cards(&[]);
    let excuses = || column(&cards_with(&host, &[("SLURM_JOB_ID", "7")]), "excuse");
    std::fs::remove_file(host.system_path("/dev/nvidia3")).unwrap();
    assert_eq!(excuses(), json!([null, null, null, "not-in-job"]));
    std::fs::remove_dir_all(host.system_path("/dev")).unwrap();
    assert_eq!(excuses(), json!([null, null, null, null]));
}
