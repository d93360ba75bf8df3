//! No driver takes the report down, and each fault is pinned on its cause.

mod blame;
mod cleanup;
mod identity;
mod matrix;
mod recovery;
mod start;

use crate::support::{Host, Run};
use serde_json::Value as Json;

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

/// Runs a test of hangs with a timeout in seconds. On a busy machine a healthy call may pass a
/// short one too, so only a failure with the longest counts.
fn with_enough_timeout(test: impl Fn(u32)) {
    let passes =
        |seconds| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(seconds))).is_ok();
    if ![1, 4].into_iter().any(passes) {
        test(30);
    }
}
