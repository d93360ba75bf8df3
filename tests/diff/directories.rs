//! Two directories, whose hosts pair by name.

use crate::support::Host;
use crate::support::staged::{self, at_80_columns, write};
use serde_json::json;

/// The hosts cross a batch of the reader. All but two get a new driver: one loses its GPU, and one
/// stays as it was, in another form. One more goes, and one comes.
fn upgraded() -> Host {
    let (host, old) = (Host::of([]), staged::real());
    let new = staged::real_with(json!({ "CL_DRIVER_VERSION": "590" }));
    for number in 1..=140 {
        write(&host, &format!("before/n{number}.json"), &old);
        match number {
            3 => write(&host, "after/n3", ""),
            5 => write(&host, "after/n5.txt", staged::human()),
            7 => write(&host, "after/n7.json", staged::without_gpu()),
            _ => write(&host, &format!("after/n{number}.json"), &new),
        }
    }
    write(&host, "after/m1.json", &new);
    write(&host, "after/README", "Saved after the upgrade.");
    host
}

#[test]
fn each_change_is_printed_once_with_its_hosts() {
    let host = upgraded();
    assert_eq!(
        host.run(&["diff", "before", "after"]).expect_status(1).stdout,
        "changed device 1:0: NVIDIA H200 (NVIDIA CUDA)
  on 137 hosts: n[1-2,4,6,8-140]
  CL_DRIVER_VERSION: 580.178.04 -> 590
added 1 host: m1
removed 1 host: n3
removed device 1:0: NVIDIA H200 (NVIDIA CUDA)
  on 1 host: n7
  n7: address 0000:00:06.0, UUID 00112233-4455-6677-8899-aabbccddeeff
"
    );
    let result = host.run(&["diff", "before", "after", "--json", "--ignore", "driver"]).json();
    assert_eq!(result["changes"][2]["cards"][0]["host"], "n7");
    let changes = result["changes"].as_array().unwrap().iter();
    let changes: Vec<_> =
        changes.map(|one| json!([one["status"], one["subject"], one["hosts"]])).collect();
    let expected = json!([
        ["added", "host", ["m1"]],
        ["removed", "host", ["n3"]],
        ["removed", "device", ["n7"]]
    ]);
    assert_eq!((json!(changes), &result["compared"]), (expected, &json!(139)));
}

#[test]
fn hosts_pair_by_name_wherever_their_files_are() {
    let (host, report) = (Host::of([]), staged::real());
    for name in ["before/a/n1", "before/b/n2", "after/a/n2", "after/b/n1"] {
        write(&host, name, &report);
    }
    assert_eq!(host.run(&["diff", "before", "after"]).ok(), "");
    write(&host, "after/b/n1", staged::without_gpu());
    at_80_columns(&host, &["diff", "before", "after"]).expect_status(1).prints("n1");
}

#[test]
fn an_unreadable_report_is_named_and_is_no_change() {
    let (host, report) = (Host::of([]), staged::real());
    write(&host, "before/n1.json", &report);
    write(&host, "after/n1.json", &report.to_string()[..900]);
    let run = host.run(&["diff", "before", "after"]).expect_status(2);
    assert_eq!(run.complains("after/n1.json").stdout, "");
    host.run(&["diff", "before/n1.json", "after"]).expect_status(2).complains("--expect");
}

#[test]
fn a_host_that_answered_neither_time_is_not_unchanged() {
    let host = Host::of([]);
    for side in ["before", "after"] {
        write(&host, &format!("{side}/n1"), staged::real());
        write(&host, &format!("{side}/n2"), "");
    }
    host.run(&["diff", "before", "after"]).expect_status(2).complains("n2");
}
