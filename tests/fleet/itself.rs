//! What a host's own report shows, whatever its peers are.

use super::sites::Site;
use super::stage::{Cluster, cluster, node};
use crate::support::{run, tools};
use serde_json::{Value, json};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

fn set_host(fleet: &Cluster, host: &str, facts: Value) {
    let file = format!("{host}.json");
    let mut report: Value =
        serde_json::from_slice(&std::fs::read(fleet.path(&file)).unwrap()).unwrap();
    report["host"] = facts;
    fleet.write(&file, report.to_string());
}

fn copy(fleet: &Cluster, from: &str, to: &str) {
    std::fs::copy(fleet.path(from), fleet.path(to)).unwrap();
}

#[test]
fn a_card_without_a_device_or_an_unavailable_device_needs_no_peers() {
    let fleet =
        Site::of("a 1xt4 facts lost=1\n b 2xl4 unavailable\n c 1xa40 facts reserved=1").cluster;
    fleet.expect(
        &["c"],
        &[
            "a 0000:02:00.0 has no device [lost-card]",
            "b NVIDIA L4: CL_DEVICE_AVAILABLE is false, not true [unavailable]",
        ],
    );
}

#[test]
fn max_age_needs_the_time_of_the_report() {
    let fleet = cluster(&[("n", 1..=4, &node(1))]);
    for (host, hours) in [("n1", 1), ("n2", 25), ("n3", -48)] {
        let time = chrono::Utc::now() - chrono::TimeDelta::hours(hours);
        set_host(&fleet, host, json!({ "time": time.to_rfc3339() }));
    }
    fleet.fleet(&[]).expect_status(0);
    for age in ["1d", "24h", "1440m", "86400"] {
        let run = fleet.fleet(&["--max-age", age]).expect_status(1);
        run.prints(
            "1 is odd:\n  1  n2  the report is older than --max-age [too-old]\n2 are undecided",
        );
        run.prints("n3  the report's time is in the future").prints("n4  the report has no time");
    }
    for age in ["0", "1y", "h", "1e999d"] {
        fleet.fleet(&["--max-age", age]).expect_status(2).complains("expected an age");
    }
}

#[test]
fn a_report_of_another_host_is_odd_and_a_mere_copy_leaves_both_undecided() {
    let fleet = cluster(&[("n", 1..=3, &node(1))]);
    copy(&fleet, "n1.json", "n2.json");
    let run = fleet.fleet(&[]).expect_status(1);
    run.prints("2 are undecided:\n  2  n[1-2]  another host has GPU-").prints("[shared-uuid]");
    fleet.fleet(&["--ignore", "uuid"]).expect_status(0);

    set_host(&fleet, "n1", json!({ "name": "N1.example.org" }));
    set_host(&fleet, "n3", json!({ "name": "localhost" }));
    copy(&fleet, "n1.json", "n2.json");
    fleet.expect(&["n[1,3]"], &["n2 the report is that of N1.example.org [wrong-name]"]);
}

#[test]
fn reports_that_may_not_be_read_are_no_odd_hosts() {
    let fleet = cluster(&[("n", 1..=6, &node(1))]);
    for host in 1..=6 {
        let path = fleet.path(&format!("n{host}.json"));
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o000)).unwrap();
    }
    let mut command = Command::new(tools::installed("/usr/bin/setpriv", "util-linux"));
    // Root may read any file, unless it gives that up.
    if fleet.directory.path().metadata().unwrap().uid() == 0 {
        let dropped = "-dac_override,-dac_read_search";
        command.args(["--bounding-set", dropped, "--inh-caps", dropped]);
    }
    command.args([tools::OURS, "fleet", &fleet.path(""), "--odd-hosts", "--hosts", "n[1-6]"]);
    let run = run(&mut command);
    assert_eq!(run.expect_status(2).complains("n6.json: Permission denied").stdout, "");
}

#[test]
fn a_host_with_no_peers_is_said_to_have_none() {
    let fleet = Site::of("a[1-2] 1xt4\n b 1xl4\n c 2xa40").cluster;
    let run = fleet.fleet(&[]).expect_status(0);
    run.prints("2 of 4 hosts are like their peers.")
        .prints("2 have no peers:\n  1  b  1 x NVIDIA L4");
    let kinds = &fleet.fleet(&["--json"]).json()["kinds"];
    assert_eq!((&kinds[0]["no_peers"], &kinds[1]["no_peers"]), (&Value::Null, &json!(true)));
}
