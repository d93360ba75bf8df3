//! Saved reports for the tests of `check`, `diff` and `inventory`, made from a real one in which
//! PoCL's CPU is 0:0 and an H200 is 1:0.

#![allow(dead_code, reason = "each test binary uses its own part")]

use crate::support::{Host, Run, clinfo, data, data_text, run_on_terminal_of};
use serde_json::{Value as Json, json};

pub fn write(host: &Host, name: &str, text: impl ToString) {
    std::fs::create_dir_all(host.path(name).parent().unwrap()).unwrap();
    std::fs::write(host.path(name), text.to_string()).unwrap();
}

/// A machine with no driver, and these files.
pub fn with_files(files: &[(&str, &dyn ToString)]) -> Host {
    let host = Host::of([]);
    files.iter().for_each(|(name, text)| write(&host, name, text.to_string()));
    host
}

/// Saved again by us, since the original repeats keys and a JSON parser would drop them.
pub fn real() -> Json {
    clinfo(&["--json", "--load", data("reports/h200-and-pocl.json").to_str().unwrap()]).json()
}

/// The GPU has these properties too, or instead.
pub fn real_with(properties: Json) -> Json {
    let mut report = real();
    let gpu = report["devices"][1]["online"][0].as_object_mut().unwrap();
    gpu.extend(properties.as_object().unwrap().clone());
    report
}

pub fn without_gpu() -> Json {
    let mut report = real();
    report["devices"][1]["online"] = json!([]);
    report
}

pub fn measured(bandwidth: f64, width: u64) -> Json {
    real_with(json!({
        "MEASURED_MEMORY_BANDWIDTH": bandwidth as u64,
        "MEASURED_FP32_FLOPS": 64_400_000_000_000_u64,
        "MEASURED_LAUNCH_LATENCY": 5200,
        "MEASURED_PCIE_LINK_SPEED": 32_000_000_000_u64,
        "MEASURED_PCIE_LINK_WIDTH": width,
    }))
}

pub fn human() -> String {
    data_text("reports/h200-and-pocl.human.txt")
}

/// The human report, up to the first line that has these words.
pub fn cut_at(words: &str) -> String {
    human().split_inclusive('\n').take_while(|line| !line.contains(words)).collect()
}

/// Runs on a terminal of 80 columns, none of whose lines may be wider.
#[track_caller]
pub fn at_80_columns(host: &Host, arguments: &[&str]) -> Run {
    let run = run_on_terminal_of(80, host.command(arguments).env("TERM", "xterm"));
    let plain =
        regex_lite::Regex::new("\x1b\\[[0-9;]*[A-Za-z]").unwrap().replace_all(&run.stdout, "");
    for line in plain.split(['\r', '\n']) {
        assert!(line.chars().count() <= 80, "{line}\n{plain}");
    }
    run
}
