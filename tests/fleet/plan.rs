//! `--plan`, `--write-plan` and `--expect HOSTS=FILE`.

use super::sites::Site;
use super::stage::{Cluster, cluster, node};
use crate::support::{Run, clinfo};
use serde_json::json;

fn with_plan(fleet: &Cluster, plan: impl AsRef<[u8]>, options: &[&str]) -> Run {
    fleet.write(".plan", plan);
    fleet.fleet(&[&["--plan", &fleet.path(".plan")], options].concat())
}

const PLAN: &str = "\
# hosts        devices
n[3-6],login5  2 x type=gpu name~v100 'driver>=570'
n[1-2,7-9]     0 x type=gpu  # these never had one
uan*           0 x type=gpu
";

fn planned() -> Cluster {
    Site::of("n[1-2,7-9],uan01\n n[3-6],login5 2xv100").cluster
}

#[test]
fn a_plan_makes_the_answer_exact_and_a_verdict_cites_its_line() {
    with_plan(&planned(), PLAN, &[]).expect_status(0).prints("11 of 11 hosts are as expected.");
    let fleet = Site::of(
        "n[1-2,7-8],uan01,x1\n n3,login5 2xv100\n n4\n n5 2xv100 driver=535\n n6 3xv100\n n2 1xt4",
    );
    let run = with_plan(&fleet.cluster, PLAN, &[]).expect_status(1);
    run.prints("n4  0 x type=gpu name~v100 driver>=570, not 2 (line 2 of the plan) [plan]");
    run.prints("(line 2 of the plan); driver>=570: is 535.86.10 [plan]");
    run.prints("n6  3 x ").prints("n2  1 x type=gpu, not 0 (line 3 of the plan)");
    run.prints("n9  no report [report, line 3 of the plan]");
    run.prints("x1  no line of the plan covers it [unplanned]");
    let found = with_plan(&fleet.cluster, PLAN, &["--json"]).json();
    assert_eq!((&found["odd"][0]["line"], &found["undecided"]), (&json!(3), &json!([])));
}

#[test]
fn an_unavailable_device_does_not_count_and_is_named() {
    let fleet = Site::of("n1 2xv100 unavailable").cluster;
    fleet.write(".plan", "n1 2 x type=gpu");
    let run = clinfo(&["check", &fleet.path("n1.json"), "--plan", &fleet.path(".plan")]);
    run.expect_status(1).prints("not 2 (line 1 of the plan); not available: 0:0, 0:1");
}

#[test]
fn other_properties_are_compared_among_the_hosts_of_a_line() {
    let fleet = Site::of("n[1-8] 4xa100\n n[7-8] 4xa100 no-ecc=4\n n2 4xa100 driver=535").cluster;
    let odd = |plan| with_plan(&fleet, plan, &["--odd-hosts"]).stdout;
    assert_eq!(odd("n[1-8] 4 x type=gpu"), "n[2,7-8]\n");
    assert_eq!(odd("n[1-6] 4 x type=gpu\nn[7-8] 4 x type=gpu"), "n2\n");
    assert_eq!(odd("n[1-6] 4 x type=gpu 'driver>=535'\n* 4 x type=gpu"), "");

    let fleet = Site::of("n[1-7] 4xa100\n n8 4xt4").cluster;
    with_plan(&fleet, "n* 4 x type=gpu", &[]).expect_status(1).prints("[other-model, line 1");
}

#[test]
fn a_plan_reads_the_same_however_it_was_saved() {
    let fleet = planned();
    let windows = format!("\u{feff}{}", PLAN.replace('\n', " \r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for plan in [windows.as_bytes(), &utf16, PLAN.replace(' ', "\t").trim_end().as_bytes()] {
        with_plan(&fleet, plan, &[]).expect_status(0);
    }
}

#[test]
fn a_mistake_in_a_plan_is_bad_usage_and_names_its_line() {
    let fleet = planned();
    for (line, cause) in [
        ("m[2-1] 1 x type=gpu", "runs backwards"),
        ("m1 type=gpu", "expected hosts, a count"),
        ("m1 two x type=gpu", "'two' is no count"),
        ("m1 x type=gpu", "line 5: expected hosts, a count"),
        ("m1 2 x", "expected hosts, a count"),
        ("m1 2 x 'name~a", "a quote is not closed"),
        ("m1 2 x tpye=gpu", "tpye"),
        ("m1 2 x cl_khr_fp46", "no device lists it"),
        ("n1 2 x type=gpu", "n1 is on line 3 too"),
    ] {
        let run = with_plan(&fleet, format!("{PLAN}{line}"), &["--odd-hosts"]).expect_status(2);
        assert_eq!(run.complains("line 5").complains(cause).stdout, "");
    }
    with_plan(&fleet, "# nothing\n", &[]).expect_status(2).complains("has no line");
}

#[test]
fn a_report_that_does_not_show_what_its_line_asks_is_undecided() {
    let fleet = cluster(&[("n", 1..=2, &node(4))]);
    fleet.convert("n2", &["-l", "--json"]);
    let run = with_plan(&fleet, "n* 4 x 'memory>130GiB'", &[]).expect_status(1);
    run.prints("1 is undecided:\n  1  n2  the report does not show 4 x memory>130GiB");
}

#[test]
fn the_line_that_an_undecided_host_is_shown_with_settles_it() {
    let fleet = Site::of("g[1-7] 4xa100\n g[8-12] 2xa100\n uan[1-2]").cluster;
    let run = fleet.fleet(&[]).expect_status(1);
    run.prints("uan[1-2]  no device [no-gpu] Is it meant to have no GPU?");
    let lines = run.stdout.split_once("`--plan FILE`:\n").unwrap().1;
    let two = "2 x type=gpu 'model=NVIDIA A100-SXM4-80GB'";
    assert_eq!(lines, format!("  g[8-12]  {two}\n  uan[1-2]  0 x type=gpu\n"));
    with_plan(&fleet, format!("{lines}g* 4 x type=gpu"), &[]).expect_status(0);

    assert_eq!(fleet.fleet(&["--odd-hosts"]).expect_status(1).stdout, "");
    let first = &fleet.fleet(&["--json"]).json()["undecided"][0];
    assert_eq!(
        (&first["rule"], &first["plan"]),
        (&"fewer-devices".into(), &json!(format!("g8  {two}")))
    );
    assert_eq!(first["differences"][0]["message"], "2 x NVIDIA A100-SXM4-80GB, not 4");
    let metrics = fleet.fleet(&["--format", "prometheus"]);
    metrics.prints("host_undecided{host=\"g8\"} 1\n").prints("host_odd{host=\"g8\"} 0\n");
    metrics.prints("host_undecided{host=\"g1\"} 0\n").prints("host_info{host=\"g8\",devices=\"2 x");
}

#[test]
fn a_written_plan_outlasts_an_upgrade_and_makes_no_fault_the_design() {
    let mesa = |kernel| node(1).named(&format!("Bob's \"card\" (navi21, LLVM 15.0.6, {kernel})"));
    let mut fleet = cluster(&[
        ("n", 1..=3, &node(4).old_driver()),
        ("n", 4..=4, &node(3)),
        ("v", 1..=1, &mesa(6)),
    ]);
    let run = fleet.fleet(&["--write-plan"]).expect_status(0);
    run.prints("# n4 is odd today: 3 x NVIDIA H200, not 4\n").complains("not every host is fine");
    run.prints("n[1-4]  4 x type=gpu 'model=NVIDIA H200'\nn[1-4]  1 x type=cpu\n");
    assert_eq!(with_plan(&fleet, &run.stdout, &["--odd-hosts"]).stdout, "n4\n");
    (1..=4).for_each(|host| fleet.add(&format!("n{host}"), &node(4)));
    fleet.add("v1", &mesa(7));
    with_plan(&fleet, &run.stdout, &[]).expect_status(0);
}

#[test]
fn a_host_that_matches_only_a_poorer_file_than_its_series_is_not_passed() {
    let site = Site::of("nid[01-12] 8xmi250\n nid07,uan[01-02]");
    let [full, bare] = ["nid01.json", "uan01.json"].map(|file| site.cluster.path(file));
    let odd = [("nid07".to_string(), "odd")].into();
    assert_eq!(site.verdicts(&["--expect", &full, "--expect", &bare]), odd);
    let for_nodes = format!("nid*={full}");
    assert_eq!(site.verdicts(&["--expect", &bare, "--expect", &for_nodes]), odd);
    let for_others = format!("nid07,uan[01-03]={bare}");
    let verdicts = site.verdicts(&["--expect", &for_others, "--expect", &for_nodes]);
    assert_eq!(verdicts, [("uan03".to_string(), "odd")].into());
    site.cluster
        .fleet(&["--expect", &format!("n[1={full}")])
        .expect_status(2)
        .complains("not closed");
}
