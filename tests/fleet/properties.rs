//! What the devices of hosts of one build say.

use super::sites::Site;
use super::stage::{ECC, MEMORY, cluster, node};

const OLD: &str = "NVIDIA H200: CL_DRIVER_VERSION is 535.104.05, not 580.178.04 \
    (with 1 side effect) [older-driver]";
const ECC_OFF: &str = "CL_DEVICE_ERROR_CORRECTION_SUPPORT is false, not true [property]";

#[test]
fn a_rack_with_an_older_driver_is_undecided_and_shares_a_line() {
    let fleet = cluster(&[("n", 1..=16, &node(4)), ("old", 1..=8, &node(4).old_driver())]);
    fleet.expect(&["n[1-16]"], &[&format!("old[1-8] {OLD}?")]);
    fleet.fleet(&["--all"]).prints("; CL_PLATFORM_VERSION is OpenCL 3.0 CUDA 12.2.148, not");
}

#[test]
fn half_of_an_upgrade_is_two_kinds_and_faults_are_held_to_the_nearer() {
    let old = node(4).old_driver();
    cluster(&[
        ("n", 1..=10, &node(4)),
        ("n", 11..=19, &old),
        ("n", 20..=20, &old.clone().gpu(1, ECC, false)),
        ("n", 21..=21, &node(3).old_driver()),
    ])
    .expect(
        &["n[1-10]", "n[11-19]"],
        &[&format!("n20 1:1 {ECC_OFF}"), "n21 3 x NVIDIA H200, not 4 [fewer-devices]"],
    );
}

#[test]
fn ecc_that_is_off_is_odd_even_in_a_tie() {
    for (good, odd) in [(1, 2), (2, 1)] {
        cluster(&[("n", good..=good, &node(4)), ("n", odd..=odd, &node(4).gpus(ECC, false))])
            .expect(&[&format!("n{good}")], &[&format!("n{odd} NVIDIA H200: {ECC_OFF}")])
            .prints("It was a tie");
    }
}

#[test]
fn ignore_passes_over_a_property_with_its_side_effects() {
    let fleet = cluster(&[
        ("n", 1..=4, &node(1)),
        ("n", 5..=5, &node(1).old_driver()),
        ("n", 6..=6, &node(1).gpus(ECC, false)),
    ]);
    let good = fleet.path("n1.json");
    for options in [&["--odd-hosts"][..], &["--odd-hosts", "--expect", &good]] {
        let odd = |names| fleet.fleet(&[options, &["--ignore", names]].concat()).stdout;
        assert_eq!(odd("vbios"), "n[5-6]\n");
        assert_eq!(odd("driver"), "n6\n");
        assert_eq!(odd("driver,error-correction-support"), "");
    }
    fleet.fleet(&["--ignore", "drivr"]).expect_status(2).complains("drivr");

    let fleet = Site::of("n[1-4] 2xa40 facts\n n5 2xa40 facts vbios=11 narrow=1 mode=MIG").cluster;
    let run = fleet.fleet(&["--all"]);
    run.prints("vbios is 92.00.11.00.01, not 92.00.45.00.01").prints("0:0 link_width is 8, not 16");
    fleet.fleet(&["--ignore", "vbios,link-width"]).prints("partition is MIG, not none");
    fleet.fleet(&["--ignore", "vbios,link-width,partition"]).expect_status(0);
}

#[test]
fn one_bad_card_is_the_same_fault_in_any_slot() {
    cluster(&[
        ("n", 1..=5, &node(4)),
        ("n", 6..=6, &node(4).gpu(0, ECC, false)),
        ("n", 7..=7, &node(4).gpu(2, ECC, false)),
    ])
    .expect(&["n[1-5]"], &[&format!("n[6-7] 1 of 4 x NVIDIA H200: {ECC_OFF}")]);
}

#[test]
fn a_host_without_peers_is_held_to_its_own_cards() {
    cluster(&[("n", 1..=1, &node(4).gpu(2, ECC, false))])
        .expect(&[], &[&format!("n1 1:2 {}", ECC_OFF.replace("property", "uneven-cards"))]);
}

#[test]
fn memory_may_jitter_but_not_halve() {
    let (gib, alloc) = (1_u64 << 30, "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    let with = |memory: u64, largest: u64| node(4).cpu(MEMORY, memory).cpu(alloc, largest);
    // PoCL's largest buffer doubles as memory passes a power of two.
    let mut fleet = cluster(&[
        ("n", 1..=1, &with(64 * gib, 16 * gib)),
        ("n", 2..=2, &with(120 * gib, 32 * gib)),
    ]);
    for host in 3..=22 {
        let memory = 128 * gib - gib + (host - 3) * gib / 10;
        fleet.add(
            &format!("n{host}"),
            &with(memory, if memory > 128 * gib { 64 * gib } else { 32 * gib }),
        );
    }
    fleet.add("n23", &with(128 * gib, 32 * gib).gpu(1, MEMORY, 70 * gib));
    fleet.expect(
        &["n[3-22]"],
        &[
            "n1 Intel Xeon Processor: CL_DEVICE_GLOBAL_MEM_SIZE is 64GiB, not 128GiB [property]",
            "n2 Intel Xeon Processor: CL_DEVICE_GLOBAL_MEM_SIZE is 120GiB, not 128GiB [property]",
            "n23 1:1 CL_DEVICE_GLOBAL_MEM_SIZE is 70GiB, not 139.8GiB [property]",
        ],
    );
}

#[test]
fn a_series_with_more_memory_is_a_kind_with_its_own_faults() {
    let big = node(4).cpu(MEMORY, 1_u64 << 40);
    cluster(&[("n", 1..=20, &node(4)), ("mem", 1..=3, &big), ("mem", 4..=4, &node(4))]).expect(
        &["n[1-20]", "mem[1-3]"],
        &["mem4 Intel Xeon Processor: CL_DEVICE_GLOBAL_MEM_SIZE is 123.8GiB, not 1024GiB [property]"],
    );
}

#[test]
fn several_hosts_with_more_memory_are_a_kind_under_any_name() {
    cluster(&[("n", 1..=20, &node(1)), ("n", 21..=25, &node(1).cpu(MEMORY, 1_u64 << 40))])
        .expect(&["n[1-20]", "n[21-25]"], &[])
        .prints("CL_DEVICE_GLOBAL_MEM_SIZE is 1024GiB, not 123.8GiB");
}

#[test]
fn a_driver_that_renames_its_device_makes_no_new_make() {
    let old = node(4)
        .cpu("CL_DEVICE_NAME", "pthread-skylake-Intel(R) Xeon(R) Processor")
        .cpu("CL_DRIVER_VERSION", "3.1");
    cluster(&[("n", 1..=2, &node(4)), ("n", 3..=3, &old)]).expect(
        &["n[1-2]"],
        &["n3 Intel Xeon Processor: CL_DRIVER_VERSION is 3.1, not 5.0+debian [older-driver]"],
    );
}

#[test]
fn a_lost_extension_is_said_once() {
    let mut bad = node(1);
    let gpu = &mut bad.0[1].1[0];
    gpu["CL_DEVICE_EXTENSIONS"] =
        gpu["CL_DEVICE_EXTENSIONS"].as_str().unwrap().replace("cl_khr_fp64 ", "").into();
    gpu["CL_DEVICE_EXTENSIONS_WITH_VERSION"].as_object_mut().unwrap().remove("cl_khr_fp64");
    cluster(&[("n", 1..=2, &node(1)), ("n", 3..=3, &bad)]).expect(
        &["n[1-2]"],
        &["n3 NVIDIA H200: CL_DEVICE_EXTENSIONS lacks cl_khr_fp64 (with 1 side effect) [property]"],
    );
}
