//! Reports of `clinfo bench`.

use super::stage::{Node, cluster, node};

const BANDWIDTH: &str = "MEASURED_MEMORY_BANDWIDTH";
const LATENCY: &str = "MEASURED_LAUNCH_LATENCY";
const WIDTH: &str = "MEASURED_PCIE_LINK_WIDTH";
const GB: u64 = 1_000_000_000;

fn good() -> Node {
    node(4).gpus(BANDWIDTH, 4000 * GB).gpus(LATENCY, 5000).gpus(WIDTH, 16)
}

#[test]
fn noise_a_fast_card_and_a_host_that_was_not_measured_split_no_kind() {
    let noisy = good()
        .gpu(0, BANDWIDTH, 3700 * GB)
        .gpu(1, BANDWIDTH, 6000 * GB)
        .gpu(2, LATENCY, 8000)
        .gpu(3, LATENCY, 900);
    cluster(&[("n", 1..=3, &good()), ("n", 4..=4, &noisy), ("n", 5..=5, &node(4))])
        .expect(&["n[1-5]"], &[]);
}

#[test]
fn a_card_that_is_well_behind_or_on_a_narrow_link_is_odd() {
    cluster(&[
        ("n", 1..=6, &good()),
        ("n", 7..=7, &good().gpu(0, BANDWIDTH, 2000 * GB)),
        ("n", 8..=8, &good().gpu(3, BANDWIDTH, 3000 * GB)),
        ("n", 9..=9, &good().gpus(LATENCY, 30_000)),
        ("n", 10..=10, &good().gpu(1, WIDTH, 8)),
        ("n", 11..=11, &good().gpu(2, BANDWIDTH, "<CL_OUT_OF_RESOURCES: error -5>")),
    ])
    .expect(
        &["n[1-6]"],
        &[
            "n[7-8] 1 of 4 x NVIDIA H200: MEASURED_MEMORY_BANDWIDTH is 2TB/s to 3TB/s, not 4TB/s [slow]",
            "n9 NVIDIA H200: MEASURED_LAUNCH_LATENCY is 30.0us, not 5.0us [slow]",
            "n10 1:1 MEASURED_PCIE_LINK_WIDTH is 8, not 16 [slow]",
            "n11 1:2 MEASURED_MEMORY_BANDWIDTH is missing, not 4TB/s [slow]",
        ],
    );
}

#[test]
fn each_model_has_its_own_median() {
    let slower = good().named("NVIDIA L4").gpus(BANDWIDTH, 300 * GB).gpus(WIDTH, 8);
    cluster(&[("n", 1..=4, &good()), ("n", 5..=5, &slower)]).expect(&["n[1-4]", "n5"], &[]);
}

#[test]
fn a_slot_that_is_narrow_in_every_host_is_no_fault() {
    let usual = good().gpu(3, WIDTH, 8);
    cluster(&[("n", 1..=3, &usual), ("n", 4..=4, &usual.clone().gpu(0, WIDTH, 8))])
        .expect(&["n[1-3]"], &["n4 1:3 MEASURED_PCIE_LINK_WIDTH is 8, not 16 [slow]"]);
}

#[test]
fn two_cards_are_enough_and_a_known_good_host_sets_the_standard() {
    let [fast, slow] = [4000, 2000].map(|speed| node(1).gpus(BANDWIDTH, speed * GB));
    let mut fleet = cluster(&[("n", 1..=1, &slow), ("n", 2..=2, &fast)]);
    fleet
        .expect(&["n2"], &["n1 NVIDIA H200: MEASURED_MEMORY_BANDWIDTH is 2TB/s, not 4TB/s [slow]"]);
    fleet.add("n3", &slow);
    assert_eq!(
        fleet.fleet(&["--odd-hosts", "--expect", &fleet.path("n2.json")]).stdout,
        "n[1,3]\n"
    );
}
