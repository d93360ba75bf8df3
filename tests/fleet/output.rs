//! JSON, metrics, the host list and the terminal.

use super::stage::{Cluster, ECC, cluster, node};
use crate::support::{run, run_on_terminal_of, run_with_input, tools};
use serde_json::json;
use std::process::Command;

fn small() -> Cluster {
    let fleet = cluster(&[
        ("n", 1..=3, &node(4)),
        ("n", 4..=4, &node(3)),
        ("n", 5..=5, &node(4).gpu(1, ECC, false)),
    ]);
    fleet.write("n6", "");
    fleet
}

#[test]
fn json_has_the_kinds_and_each_odd_host_with_its_differences() {
    let found = small().fleet(&["--json"]).expect_status(1).json();
    assert_eq!(found["hosts"], 6);
    assert_eq!(found["kinds"][0]["hosts"], json!(["n1", "n2", "n3"]));
    assert_eq!(
        found["kinds"][0]["devices"][0],
        json!({ "count": 4, "name": "NVIDIA H200", "platform": "NVIDIA CUDA", "driver_version": "580.178.04" })
    );
    assert_eq!(
        found["odd"],
        json!([
            { "host": "n4", "rule": "fewer-devices", "differences": [{
                "rule": "fewer-devices",
                "type": "count", "message": "3 x NVIDIA H200, not 4", "device": "NVIDIA H200",
                "platform": "NVIDIA CUDA", "ids": ["1:0", "1:1", "1:2"], "actual": 3, "expected": 4,
            }] },
            { "host": "n5", "rule": "property", "differences": [{
                "rule": "property",
                "type": "property", "message": format!("{ECC} is false, not true"), "device": "NVIDIA H200",
                "platform": "NVIDIA CUDA", "ids": ["1:1"], "property": ECC, "actual": false, "expected": true,
            }] },
            { "host": "n6", "rule": "report", "differences": [{
                "rule": "report", "type": "report", "message": "the report is empty",
            }] },
        ])
    );
}

#[test]
fn metrics_have_every_host_and_pass_promtool() {
    let fleet = small();
    fleet.write("a\"b\\c", "");
    let metrics = fleet.fleet(&["--format", "prometheus", "--hosts", "n7"]).expect_status(1);
    for (host, odd) in [("n1", 0), ("n4", 1), ("n6", 1), ("n7", 1)] {
        metrics.prints(&format!("clinfo_fleet_host_odd{{host=\"{host}\"}} {odd}\n"));
    }
    metrics.prints("clinfo_fleet_host_differences{host=\"n4\",type=\"count\"} 1\n");
    run_with_input(
        Command::new(tools::promtool()).args(["check", "metrics"]),
        metrics.stdout.as_bytes(),
    )
    .ok();
}

#[test]
fn the_host_list_has_only_what_can_be_a_host() {
    let fleet = small();
    ["x,n1", "-a", "$(id)"].iter().for_each(|name| fleet.write(&format!("{name}.json"), ""));
    let run = fleet.fleet(&["--odd-hosts"]).expect_status(1);
    assert_eq!(run.complains("'x,n1' is odd too").stdout, "n[4-6]\n");
    assert_eq!(cluster(&[("n", 1..=2, &node(1))]).fleet(&["--odd-hosts"]).ok(), "");
}

#[test]
fn text_from_drivers_and_file_names_stays_text() {
    let mut fleet = cluster(&[("n", 1..=2, &node(1).named("\x1b[2Jcard"))]);
    fleet.add("n\n3", &node(1).named("\x1b[2Jcard").gpus("CL_DRIVER_VERSION", "1\n  forged"));
    let text = fleet.fleet(&[]).expect_status(1).stdout;
    assert!(!text.contains('\x1b') && text.lines().count() == 4, "{text}");
}

#[test]
fn json_escapes_what_a_terminal_would_act_on() {
    let name = "\u{9b}2J\u{7f}card\u{202e}";
    let text = cluster(&[("n", 1..=2, &node(1).named(name))]).fleet(&["--json"]).ok();
    assert!(text.is_ascii() && !text.contains('\u{7f}'), "{text}");
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(json["kinds"][0]["devices"][0]["name"], name);
}

#[test]
fn a_terminal_gets_one_screen_and_a_pipe_gets_everything() {
    let mut fleet = cluster(&[]);
    for host in 1..=300 {
        let report = match host % 5 {
            0 => node(1).named(&format!("Model {host}")).gpus("CL_DEVICE_AVAILABLE", false),
            1 => node(1).named(&format!("A card with a very long name, model {host}")),
            _ => node(1),
        };
        fleet.add(&format!("compute-node-{host:03}.example.org"), &report);
    }
    let command = |options: &[&str]| {
        let mut command = Command::new(tools::OURS);
        command.env_clear().env("TERM", "xterm").args(["fleet", &fleet.path("")]).args(options);
        command
    };
    let rows = |columns, options: &[&str]| {
        let shown = run_on_terminal_of(columns, &command(options)).stdout;
        let text = &shown[shown.find("180 of 300").unwrap()..];
        let widest = text.lines().map(|row| row.trim_end().chars().count()).max();
        assert!(widest <= Some(columns), "{text}");
        (text.lines().count(), text.contains("see --all"))
    };
    for columns in [40, 80, 132] {
        assert!(matches!(rows(columns, &["--color", "never"]), (40..50, true)));
        assert!(matches!(rows(columns, &["--color", "never", "--all"]), (125.., false)));
    }
    assert!(run_on_terminal_of(80, &command(&[])).stdout.contains("\x1b[31m"));
    assert!(!run_on_terminal_of(80, command(&[]).env("NO_COLOR", "1")).stdout.contains("\x1b[31m"));
    let piped = run(&mut command(&[])).stdout;
    assert!(
        piped.lines().count() == 124 && !piped.contains(['\x1b', '…']) && !piped.contains("...")
    );
}
