//! Reports that are partial, broken or measured.

use super::rows::assert_valid_metrics;
use crate::support::staged::{self, with_files};
use crate::support::{Host, Script};
use serde_json::json;

#[test]
fn load_takes_what_an_argument_takes() {
    let host = with_files(&[("a.json", &staged::real()), ("b.txt", &staged::human())]);
    let rows =
        host.run(&["inventory", "--load", "a.json", "--load", "b.txt", "--group", "--json"]).json();
    assert_eq!(rows.as_array().unwrap().len(), 2);
    assert_eq!(rows[1]["hosts"], json!(["a", "b"]));
}

#[test]
fn a_text_that_is_cut_short_gives_no_false_cell() {
    let host = with_files(&[("cut.txt", &staged::cut_at("Global memory size"))]);
    let columns = "type,memory,cl_khr_fp64,double-fp-config";
    let row = json!({ "host": "cut", "type": "CPU", "global_mem_size": null, "cl_khr_fp64": null, "double_fp_config": null });
    assert_eq!(host.run(&["inventory", "cut.txt", "-c", columns, "--json"]).json(), json!([row]));
    host.run(&["inventory", "cut.txt", "-c", columns]).prints("CL_FP_FMA ...\n");
    let count = host.run(&["inventory", "cut.txt", "--where", "cl_khr_fp64", "--count"]);
    assert_eq!(count.complains("left out 1 device whose report does not show").stdout, "0\n");
}

#[test]
fn nothing_is_printed_before_a_misspelling_is_refused() {
    let newer = staged::real_with(json!({ "CL_DEVICE_EXTENSIONS": "cl_khr_fp46" }));
    let host = with_files(&[("a.json", &staged::real()), ("b.json", &newer)]);
    let formats =
        ["table", "csv", "json", "markdown", "prometheus"].map(|name| format!("--format={name}"));
    for option in formats.iter().map(String::as_str).chain(["--count", "--group"]) {
        for doubtful in ["--where=extensions!=cl_khr_fp46", "--columns=cl_khr_fp46"] {
            let run = host.run(&["inventory", "a.json", doubtful, option]).expect_status(2);
            assert_eq!(run.complains("cl_khr_fp64").stdout, "", "{option}");
        }
    }
    let confirmed = ["inventory", "a.json", "b.json", "--where=extensions!=cl_khr_fp46", "--count"];
    assert_eq!(host.run(&confirmed).ok(), "3\n");
}

#[test]
fn the_metrics_have_every_host() {
    let host = with_files(&[
        ("r/a.json", &staged::real()),
        ("r/b.json", &"bash: clinfo: command not found\n"),
        ("r/c.json", &""),
        ("r/d.json", &"{"),
    ]);
    let metrics = host.run(&["inventory", "r", "--format", "prometheus"]).expect_status(2);
    for name in ["b", "c", "d"] {
        metrics.prints(&format!("clinfo_devices{{host=\"{name}\"}} 0\n"));
        metrics.prints(&format!("clinfo_problems{{host=\"{name}\"}} 1\n"));
    }
    assert_valid_metrics(&host, &metrics.stdout);
}

#[test]
fn measurements_are_columns_and_metrics_in_base_units() {
    let host =
        with_files(&[("a.json", &staged::measured(4.38e12, 16)), ("plain.json", &staged::real())]);
    let columns = "--columns=measured-memory-bandwidth,measured-launch-latency";
    assert_eq!(
        host.run(&["inventory", "a.json", columns, "-d", "1:0", "--no-header"]).ok(),
        "a  4.38TB/s  5.2us\n"
    );
    let metrics = host.run(&["inventory", "a.json", "--format", "prometheus"]).ok();
    for (name, value) in [
        ("memory_bandwidth_bytes_per_second", "4380000000000"),
        ("fp32_flops", "64400000000000"),
        ("launch_latency_seconds", "0.0000052"),
        ("pcie_link_speed_transfers_per_second", "32000000000"),
        ("pcie_link_width", "16"),
    ] {
        let line = format!("clinfo_device_measured_{name}{{host=\"a\",id=\"1:0\"}} {value}\n");
        assert!(metrics.contains(&line), "{line}{metrics}");
    }
    assert_valid_metrics(&host, &metrics);
    host.run(&["inventory", "plain.json", columns]).expect_status(0).complains("clinfo bench");
}

#[test]
fn the_base_address_alignment_is_a_metric_in_pixels() {
    let host = Host::of([Script::rich().uints("device", 0x104B, &[64])]);
    let run =
        host.run(&["inventory", "-c", "image-base-address-alignment", "--format", "prometheus"]);
    run.prints("alignment_pixels{id=\"0:0\"} 64\n");
    assert!(!run.stdout.contains("alignment_bytes"), "{}", run.stdout);
}

#[test]
fn a_host_is_named_without_any_known_ending_in_any_order() {
    let report = staged::real();
    let names = ["r/a.clinfo.json", "r/b.json.txt", "r/c.example.org.raw.json", "r/c.example.org"];
    let host = with_files(&names.map(|name| (name, &report as _)));
    let hosts = host.run(&["inventory", "r", "-d", "0:0", "-c", "host", "--no-header"]).ok();
    assert_eq!(hosts, "a\nb\nc.example.org\n");
}
