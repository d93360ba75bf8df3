//! No driver takes the report down, and each fault is pinned on its cause.

mod blame;
mod cleanup;
mod identity;
mod matrix;
mod recovery;
mod settings;
mod start;

use crate::support::{Host, Run, run, tools};
use serde_json::Value as Json;
use std::process::Command;

/// Each problem of a JSON report as its kind and the names of its drivers' files: `crash a.so`.
fn problems(run: &Run) -> Vec<String> {
    let words = |problem: &Json| {
        let drivers = problem["drivers"].as_array().unwrap().iter();
        let files = drivers.map(|path| path.as_str().unwrap().rsplit('/').next().unwrap());
        [problem["kind"].as_str().unwrap()].into_iter().chain(files).collect::<Vec<_>>().join(" ")
    };
    run.json()["clinfo"]["problems"].as_array().unwrap().iter().map(words).collect()
}

/// The platforms and devices of a JSON report.
fn answers(run: &Run) -> [Json; 2] {
    let mut report = run.json();
    [report["platforms"].take(), report["devices"].take()]
}

fn json_of(host: &Host) -> Run {
    host.run(&["--json", "--timeout=1000"])
}

/// The timeout in tests of hangs, in seconds.
const TIMEOUT: &str = "0.1";

/// Gives the program a clock that runs only while a worker is stuck. See `clock/lib.rs`.
fn with_test_clock(command: &mut Command) -> &mut Command {
    command.env("LD_PRELOAD", tools::example("libtest_clock.so"))
}

/// Runs with a timeout that a hang soon reaches, and that no healthy call can reach.
fn run_timed(host: &Host, options: &[&str]) -> Run {
    run(with_test_clock(host.command(options).args(["--timeout", TIMEOUT])))
}
