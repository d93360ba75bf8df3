//! Which devices a host has: another make, or a loss.

use super::stage::{H200, Node, cluster, node};

const LOST_ONE: &str = "3 x NVIDIA H200, not 4";
const LOST_ALL: &str = "0 x NVIDIA H200, not 4";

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
fn a_rack_that_lost_a_card_is_odd_even_if_it_is_most_of_the_fleet() {
    cluster(&[("a", 1..=10, &node(4)), ("b", 1..=15, &node(3))])
        .expect(&["a[1-10]"], &[&format!("b[1-15] {LOST_ONE}")]);
    cluster(&[("n", 1..=2, &node(3)), ("n", 3..=3, &node(4))])
        .expect(&["n3"], &[&format!("n[1-2] {LOST_ONE}")]);
}

#[test]
fn hosts_that_lost_every_gpu_share_a_line_with_or_without_the_platform() {
    let mut empty_platform = node(4);
    empty_platform.0[1].1.clear();
    cluster(&[("n", 1..=10, &node(4)), ("n", 11..=15, &node(0)), ("n", 16..=20, &empty_platform)])
        .expect(&["n[1-10]"], &[&format!("n[11-20] {LOST_ALL}")]);
}

#[test]
fn another_make_is_a_kind_however_few_have_it() {
    let other_cpu = node(4).cpu("CL_DEVICE_NAME", "cpu-znver4-AMD EPYC 9654");
    let (l4, a100) = (node(1).named("NVIDIA L4"), node(3).named("NVIDIA A100"));
    cluster(&[
        ("n", 1..=9, &node(4)),
        ("n", 10..=11, &l4),
        ("n", 12..=12, &a100),
        ("n", 13..=13, &other_cpu),
    ])
    .expect(&["n[1-9]", "n[10-11]", "n12", "n13"], &[]);
}

#[test]
fn a_host_is_held_to_its_own_make() {
    let l4 = |count| node(count).named("NVIDIA L4");
    cluster(&[
        ("gpu", 1..=9, &node(4)),
        ("viz", 1..=3, &l4(2)),
        ("viz", 4..=4, &l4(1)),
        ("viz", 5..=5, &node(0)),
    ])
    .expect(&["gpu[1-9]", "viz[1-3]"], &["viz4 1 x NVIDIA L4, not 2", "viz5 0 x NVIDIA L4, not 2"]);
}

#[test]
fn one_card_of_another_model_is_odd() {
    cluster(&[
        ("n", 1..=4, &node(4)),
        ("n", 5..=5, &node(4).gpu(2, "CL_DEVICE_NAME", "NVIDIA H100")),
    ])
    .expect(&["n[1-4]"], &["n5 1 x NVIDIA H100, not 0; 3 x NVIDIA H200, not 4"]);
}

#[test]
fn a_lost_cpu_platform_is_odd() {
    cluster(&[("n", 1..=2, &node(4)), ("n", 3..=3, &Node(node(4).0.split_off(1)))])
        .expect(&["n[1-2]"], &["n3 0 x Intel Xeon Processor, not 1"]);
}

#[test]
fn names_tell_a_login_node_from_one_that_lost_every_gpu() {
    for (name, last, kind) in [("login", 1, "login1"), ("cn", 2, "cn[1-2]"), ("cn", 30, "cn[1-30]")]
    {
        let kinds = if last > 9 { [kind, "x[1-9]"] } else { ["x[1-9]", kind] };
        cluster(&[("x", 1..=9, &node(4)), ("x", 10..=10, &node(0)), (name, 1..=last, &node(0))])
            .expect(&kinds, &[&format!("x10 {LOST_ALL}")]);
    }
}

#[test]
fn names_tell_nothing_where_each_rack_has_its_own() {
    cluster(&[("a", 1..=4, &node(4)), ("b", 1..=4, &node(4)), ("c", 1..=4, &node(0))])
        .expect(&["a[1-4],b[1-4]"], &[&format!("c[1-4] {LOST_ALL}")]);
}

#[test]
fn hosts_named_for_gpus_must_have_one() {
    cluster(&[("gpu", 1..=2, &node(4)), ("gpu", 3..=12, &node(0))])
        .expect(&["gpu[1-2]"], &[&format!("gpu[3-12] {LOST_ALL}")]);
    cluster(&[("n", 1..=2, &node(4)), ("n", 3..=12, &node(0))]).expect(&["n[3-12]", "n[1-2]"], &[]);
}

#[test]
fn twice_the_cards_is_a_kind_and_half_of_them_may_be_a_loss() {
    cluster(&[
        ("gpu", 1..=9, &node(4)),
        ("big", 1..=3, &node(8)),
        ("big", 4..=4, &node(4)),
        ("big", 5..=5, &node(7)),
        ("small", 1..=2, &node(2)),
        ("gpu", 10..=10, &node(2)),
    ])
    .expect(
        &["gpu[1-9]", "big[1-3]", "small[1-2]"],
        &[
            "big4 4 x NVIDIA H200, not 8",
            "big5 7 x NVIDIA H200, not 8",
            "gpu10 2 x NVIDIA H200, not 4",
        ],
    );
    cluster(&[("n", 1..=6, &node(8)), ("n", 7..=11, &node(4))]).expect(&["n[1-6]", "n[7-11]"], &[]);
}

#[test]
fn a_host_with_no_device_is_odd_unless_it_is_named_for_that() {
    let none = Node(Vec::new());
    cluster(&[("n", 1..=3, &none)]).expect(&[], &["n[1-3] no device"]);
    cluster(&[("n", 1..=1, &node(4)), ("n", 2..=9, &none), ("login", 1..=2, &none)]).expect(
        &["login[1-2]", "n1"],
        &[&format!("n[2-9] {LOST_ALL}; 0 x Intel Xeon Processor, not 1")],
    );
}
