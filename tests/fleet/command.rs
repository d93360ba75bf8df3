//! The options, the paths and the statuses.

use super::stage::{cluster, node};
use crate::support::{clinfo, run_with_input, tools};
use std::process::Command;

#[test]
fn expect_overrules_the_majority_and_may_name_several_kinds() {
    let l4 = node(1).named("NVIDIA L4");
    let fleet = cluster(&[
        ("n", 1..=9, &node(4).old_driver()),
        ("n", 10..=10, &node(4)),
        ("viz", 1..=2, &l4),
    ]);
    let good = cluster(&[("good", 1..=1, &node(4)), ("good", 2..=2, &l4)]);
    let (first, second) = (good.path("good1.json"), good.path("good2.json"));
    assert_eq!(fleet.fleet(&["--expect", &first, "--odd-hosts"]).stdout, "n[1-9],viz[1-2]\n");
    let run = fleet.fleet(&["--expect", &first, "--expect", &second]).expect_status(1);
    run.prints("3 of 12 hosts are as expected.").prints("is 535.104.05, not 580.178.04");
}

#[test]
fn the_known_good_report_must_be_whole() {
    let fleet = cluster(&[("n", 1..=1, &node(1))]);
    fleet.write(".empty", "");
    fleet.write(".crashed", r#"{"platforms":[],"devices":[],"clinfo":{"format":1,"problems":[{"kind":"hang","message":"x hung"}]}}"#);
    for (file, cause) in [(".empty", "empty"), (".absent", "No such file"), (".crashed", "x hung")]
    {
        fleet.fleet(&["--expect", &fleet.path(file)]).expect_status(2).complains(cause);
    }
}

#[test]
fn hosts_finds_those_with_no_report_by_short_or_long_name() {
    let mut fleet = cluster(&[("gpu0", 1..=2, &node(1))]);
    fleet.add("gpu03.example.org", &node(1));
    let run = fleet.fleet(&["--hosts", "gpu[02-05]", "--hosts", "gpu01.example.org,viz"]);
    run.expect_status(1).prints("3 of 6 hosts").prints("gpu[04-05],viz  no report");
    fleet.fleet(&["--hosts", "gpu[5-1]"]).expect_status(2).complains("runs backwards");
    fleet.fleet(&["--hosts", ""]).expect_status(2).complains("names no host");
}

#[test]
fn a_directory_for_each_host_names_it() {
    let mut fleet = cluster(&[]);
    [("n1", 4), ("n2", 3)]
        .iter()
        .for_each(|(host, gpus)| fleet.add(&format!("{host}/clinfo"), &node(*gpus)));
    assert_eq!(fleet.fleet(&["--odd-hosts", "--hosts", "n[1-3]"]).stdout, "n[2-3]\n");
}

#[test]
fn it_reads_load_and_standard_input() {
    let fleet = cluster(&[("n", 1..=2, &node(4)), (".bad", 1..=1, &node(3))]);
    let mut command = Command::new(tools::OURS);
    command.args(["fleet", "--load", &fleet.path(""), "-"]);
    let run = run_with_input(&mut command, &std::fs::read(fleet.path(".bad1.json")).unwrap());
    run.expect_status(1).prints("stdin  3 x NVIDIA H200, not 4");
}

#[test]
fn a_wrong_path_is_bad_usage_and_no_odd_host() {
    let fleet = cluster(&[]);
    fleet.fleet(&[]).expect_status(2).complains("has no report");
    clinfo(&["fleet", &fleet.path("absent")]).expect_status(2).complains("absent: No such file");
    clinfo(&["fleet"]).expect_status(2).complains("PATH");
    clinfo(&["fleet", "-", "--expect", "-"]).expect_status(2).complains("only once");
}
