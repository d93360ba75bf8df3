//! Which devices a host has: another make, or a loss.

use super::stage::{H200, Node, cluster, node};

const LOST_ONE: &str = "3 x NVIDIA H200, not 4 [fewer-devices]";
const LOST_ALL: &str = "0 x NVIDIA H200, not 4 [no-gpu]";

#[test]
fn identities_order_and_a_few_pages_make_no_difference() {
    let mixed = node(4).gpu(0, "CL_DEVICE_NAME", "NVIDIA T400");
    let mut reversed = mixed.clone();
    reversed.0.reverse();
    reversed.0[0].1.reverse();
    cluster(&[("n", 1..=3, &mixed), ("n", 4..=5, &reversed)]).expect(&["n[1-5]"], &[]);
    cluster(&[("n", 1..=2, &node(4))]).expect(&["n[1-2]"], &[]).prints(H200);
}

#[test]
fn a_lost_card_is_odd_in_a_fleet_of_any_size() {
    for (size, kind) in [(2, "n2"), (3, "n[2-3]"), (5, "n[2-5]"), (200, "n[2-200]")] {
        cluster(&[("n", 1..=1, &node(3)), ("n", 2..=size, &node(4))])
            .expect(&[kind], &[&format!("n1 {LOST_ONE}")]);
    }
}

#[test]
fn a_rack_that_lost_a_card_is_undecided_even_if_it_is_most_of_the_fleet() {
    cluster(&[("a", 1..=10, &node(4)), ("b", 1..=15, &node(3))])
        .expect(&["a[1-10]"], &[&format!("b[1-15] {LOST_ONE}?")]);
    cluster(&[("n", 1..=2, &node(3)), ("n", 3..=3, &node(4))])
        .expect(&["n3"], &[&format!("n[1-2] {LOST_ONE}?")]);
}

#[test]
fn hosts_that_lost_every_gpu_share_a_line_with_or_without_the_platform() {
    let mut empty_platform = node(4);
    empty_platform.0[1].1.clear();
    cluster(&[("n", 1..=7, &node(4)), ("n", 8..=8, &node(0)), ("n", 9..=9, &empty_platform)])
        .expect(&["n[1-7]"], &[&format!("n[8-9] {LOST_ALL}")]);
}

#[test]
fn a_host_is_held_to_its_own_series() {
    let l4 = |count| node(count).named("NVIDIA L4");
    cluster(&[
        ("gpu", 1..=4, &node(4)),
        ("viz", 1..=3, &l4(2)),
        ("viz", 4..=4, &l4(1)),
        ("viz", 5..=5, &node(0)),
    ])
    .expect(
        &["gpu[1-4]", "viz[1-3]"],
        &["viz4 1 x NVIDIA L4, not 2 [fewer-devices]", "viz5 0 x NVIDIA L4, not 2 [no-gpu]"],
    );
}

#[test]
fn one_card_of_another_model_is_undecided() {
    let mixed = node(4).gpu(2, "CL_DEVICE_NAME", "NVIDIA H100");
    cluster(&[("n", 1..=4, &node(4)), ("n", 5..=5, &mixed)])
        .expect(&["n[1-4]"], &["n5 1 x NVIDIA H100, not 0; 3 x NVIDIA H200, not 4 [other-model]?"]);
}

#[test]
fn a_lost_cpu_platform_is_odd() {
    cluster(&[("n", 1..=2, &node(4)), ("n", 3..=3, &Node(node(4).0.split_off(1)))])
        .expect(&["n[1-2]"], &["n3 0 x Intel Xeon Processor, not 1 [fewer-devices]"]);
}

#[test]
fn hosts_named_for_gpus_must_have_one() {
    cluster(&[("gpu", 1..=2, &node(4)), ("gpu", 3..=12, &node(0))])
        .expect(&["gpu[1-2]"], &[&format!("gpu[3-12] {LOST_ALL}")]);
    cluster(&[("n", 1..=2, &node(4)), ("n", 3..=12, &node(0))])
        .expect(&["n[1-2]"], &[&format!("n[3-12] {LOST_ALL}?")]);
}

#[test]
fn a_model_is_named_for_its_board_unless_that_is_a_placeholder() {
    let board = |name: &str| node(1).named("gfx90a:xnack-").gpus("CL_DEVICE_BOARD_NAME_AMD", name);
    cluster(&[("n", 1..=2, &board("AMD Instinct MI210")), ("n", 3..=3, &board("Device 740c"))])
        .fleet(&["--ignore", "board-name-amd"])
        .expect_status(0)
        .prints("3  n[1-3]  1 x AMD Instinct MI210 (");
    cluster(&[("n", 1..=2, &board("Device 740c"))]).expect(&["n[1-2]"], &[]).prints("1 x gfx90a (");
}
