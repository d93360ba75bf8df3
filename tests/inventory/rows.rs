//! The rows, in each format.

use crate::support::staged::write;
use crate::support::{Host, Run, Script, data, run_on_terminal, run_with_input, tools};
use serde_json::json;

const NAME: u32 = 0x102B;
const GLOBAL_MEM_SIZE: u32 = 0x101F;

fn inventory(host: &Host, arguments: &[&str]) -> Run {
    host.run(&[&["inventory"], arguments].concat())
}

/// Each file is a real report, of a CPU and an H200.
fn fleet(files: &[&str]) -> Host {
    let host = Host::of([]);
    files.iter().for_each(|name| write(&host, name, real_report()));
    host
}

fn real_report() -> String {
    std::fs::read_to_string(data("reports/h200-and-pocl.json")).unwrap()
}

fn at_pci_bus(script: Script, bus: u32) -> Script {
    script.extensions("cl_khr_pci_bus_info").uints("device", 0x410F, &[0, bus, 0, 0])
}

#[track_caller]
pub fn assert_valid_metrics(host: &Host, metrics: &str) {
    let mut promtool = host.program(tools::promtool());
    run_with_input(promtool.args(["check", "metrics"]), metrics.as_bytes()).ok();
    let samples = metrics.lines().filter(|line| !line.starts_with('#'));
    let series: Vec<_> = samples.map(|line| line.rsplit_once(' ').unwrap().0).collect();
    assert_eq!(series.iter().collect::<std::collections::HashSet<_>>().len(), series.len());
}

#[test]
fn the_default_columns_in_each_format() {
    let host = fleet(&["node1.json"]);
    let gpu = |format| inventory(&host, &["node1.json", "-d", "1:0", "--format", format]);
    assert_eq!(
        gpu("table").ok(),
        "HOST   P:D  TYPE  NAME         PLATFORM     DRIVER      OPENCL  CUS  MEMORY    PCI           SAME-AS\n\
         node1  1:0  GPU   NVIDIA H200  NVIDIA CUDA  580.178.04  3.0     132  139.8GiB  0000:00:06.0  -\n"
    );
    assert_eq!(
        gpu("csv").ok(),
        "host,id,type,name,platform_name,driver_version,opencl_version,max_compute_units,global_mem_size,pci_address,same_as,model\n\
         node1,1:0,GPU,NVIDIA H200,NVIDIA CUDA,580.178.04,3.0,132,150109880320,0000:00:06.0,,NVIDIA H200\n"
    );
    assert_eq!(gpu("tsv").ok(), gpu("csv").ok().replace(',', "\t"));
    let row = json!({
        "host": "node1", "id": "1:0", "type": "GPU", "name": "NVIDIA H200",
        "platform_name": "NVIDIA CUDA", "driver_version": "580.178.04", "opencl_version": "3.0",
        "max_compute_units": 132, "global_mem_size": 150109880320u64,
        "pci_address": "0000:00:06.0", "same_as": null, "model": "NVIDIA H200",
    });
    assert_eq!(gpu("json").json(), json!([row]));
    let metrics = gpu("prometheus");
    metrics
        .prints("clinfo_devices{host=\"node1\"} 1\n")
        .prints("clinfo_problems{host=\"node1\"} 0\n");
    metrics
        .prints("clinfo_device_info{host=\"node1\",id=\"1:0\",type=\"GPU\",name=\"NVIDIA H200\",");
    metrics.prints("clinfo_device_global_mem_size_bytes{host=\"node1\",id=\"1:0\"} 150109880320\n");
    assert_valid_metrics(&host, &metrics.stdout);
}

#[test]
fn a_card_under_two_platforms_is_marked_and_its_twin_is_not() {
    let scripts =
        [(0, "A"), (1, "A"), (0, "B")].map(|(bus, name)| at_pci_bus(Script::named(name), bus));
    let run = inventory(&Host::of(scripts), &["--columns", "id,same-as", "--no-header"]);
    assert_eq!(run.ok(), "0:0  -\n1:0  -\n2:0  0:0\n");
}

#[test]
fn a_missing_value_is_never_zero() {
    let host = Host::of([Script::plain().without("device", GLOBAL_MEM_SIZE)]);
    let columns = "id,global-mem-size,warp-size-nv";
    let run = |format| inventory(&host, &["--columns", columns, "--no-header", "--format", format]);
    assert_eq!(run("table").ok(), "0:0  -  -\n");
    assert_eq!(run("csv").ok(), "0:0,,\n");
    assert_eq!(
        run("json").json(),
        json!([{"id": "0:0", "global_mem_size": null, "warp_size_nv": null}])
    );
    let metrics = run("prometheus").ok();
    assert!(metrics.contains("clinfo_devices 1\n") && !metrics.contains("_size"), "{metrics}");
}

#[test]
fn every_property_is_a_column_and_a_valid_metric() {
    let host = Host::of([Script::rich().uints("device", 0x1047, &[1])]);
    let report = host.run(&["--json", "-A", "--image-formats"]).json();
    let owners = [&report["platforms"][0], &report["devices"][0]["online"][0]];
    let keys: Vec<_> =
        owners.iter().flat_map(|owner| owner.as_object().unwrap().keys().cloned()).collect();
    let run = |format| inventory(&host, &["--columns", &keys.join(","), "--format", format]);
    let row = &run("json").json()[0];
    assert_eq!(row.as_object().unwrap().len(), keys.len());
    assert_eq!(row["max_work_item_sizes"], owners[1]["CL_DEVICE_MAX_WORK_ITEM_SIZES"]);
    assert_eq!(row["single_fp_config"], owners[1]["CL_DEVICE_SINGLE_FP_CONFIG"]["config"]);
    assert_eq!(run("table").ok().lines().count(), 2);
    let metrics = run("prometheus");
    let hertz = row["max_clock_frequency"].as_u64().unwrap() * 1_000_000;
    metrics.prints(&format!("clinfo_device_max_clock_frequency_hertz{{id=\"0:0\"}} {hertz}\n"));
    assert_valid_metrics(&host, &metrics.stdout);
}

#[test]
fn a_drivers_text_stays_text() {
    let names = ["=1+1", " +x", "-x", "@x", "a\"b\\c,\n\x1b[2J\td"];
    let script = names.iter().zip(0..).fold(Script::plain().devices(5), |script, (name, n)| {
        script.text(&format!("device:{n}"), NAME, name)
    });
    let host = Host::of([script]);
    let run = |format| inventory(&host, &["--columns", "name", "--no-header", "--format", format]);
    assert_eq!(run("csv").ok(), "'=1+1\n' +x\n'-x\n'@x\n\"a\"\"b\\c,\\n\\x1b[2J\\td\"\n");
    assert_eq!(run("tsv").ok(), "'=1+1\n' +x\n'-x\n'@x\na\"b\\c,\\n\\x1b[2J\\td\n");
    assert_eq!(run("table").ok().lines().last(), Some("a\"b\\c,\\n\\x1b[2J\\td"));
    assert_eq!(run("json").json(), json!(names.map(|name| json!({ "name": name }))));
    assert_valid_metrics(&host, &run("prometheus").ok());
}

#[test]
fn directories_are_read_in_natural_order_and_hosts_are_distinct() {
    let host = fleet(&[
        "r/n10.json",
        "r/n2.example.json",
        "r/b/n1.json",
        "r/a/n1.json",
        "r/n3.JSON",
        "r/n3.json",
    ]);
    write(&host, "r/README", "not a report");
    write(&host, "r/.partial.json", "{");
    let run =
        inventory(&host, &["r", "./r/n10.json", "-d", "1:0", "--columns", "host", "--no-header"]);
    assert_eq!(
        run.expect_status(0).complains("r/README: skipped").stdout.clone(),
        "a/n1\nb/n1\nn2.example\nn3\nn10\n"
    );
    let metrics = inventory(&host, &["r", "r", "--format", "prometheus"]).expect_status(0);
    assert_valid_metrics(&host, &metrics.stdout);
}

#[test]
fn grouping_shows_the_odd_host_last() {
    let host = fleet(&["r/n2.json", "r/n3.json", "r/n4.json", "r/n5.json", "r/n6.json"]);
    write(&host, "r/n1.json", real_report().replace("580.178.04", "535.1"));
    let group = ["r", "--group", "--where", "type=gpu"];
    let run = |more: &[&str]| inventory(&host, &[&group, more].concat());
    assert_eq!(
        run(&["--columns", "driver"]).ok(),
        "COUNT  DRIVER      HOSTS\n5      580.178.04  n2, n3, n4 and 2 more\n1      535.1       n1\n"
    );
    let rows = run(&["--json"]).json();
    assert_eq!(rows[0]["hosts"], json!(["n2", "n3", "n4", "n5", "n6"]));
    assert_eq!(rows[1]["count"], 1);
    assert_eq!(run(&["--count"]).ok(), "2\n");
}

#[test]
fn equal_cards_of_one_machine_are_one_group() {
    let host = Host::of([1, 2].map(|bus| at_pci_bus(Script::plain(), bus)));
    let rows = inventory(&host, &["--group", "--json"]).json();
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["count"]), (1, &json!(2)));
}

#[test]
fn counts_and_filters() {
    let host = fleet(&["r/a.json", "r/b.json"]);
    let count = |more: &[&str]| inventory(&host, &[&["r", "--count"], more].concat()).ok();
    assert_eq!(count(&[]), "4\n");
    assert_eq!(count(&["--where", "cl_khr_fp64", "--where", "warp-size-nv=32"]), "2\n");
    assert_eq!(count(&["--where", "name~radeon"]), "0\n");
    let piped =
        run_with_input(&mut host.command(&["inventory", "-", "--count"]), real_report().as_bytes());
    assert_eq!(piped.ok(), "2\n");
}

#[test]
fn a_bad_file_is_named_and_the_rest_are_listed() {
    let host = fleet(&["r/a.json", "r/c.json"]);
    write(&host, "r/b.json", &real_report()[..900]);
    let run = inventory(&host, &["r", "absent.json", "tmp", "--json"]).expect_status(2);
    run.complains("r/b.json: truncated").complains("absent.json").complains("tmp: has no report");
    assert_eq!(run.json().as_array().unwrap().len(), 4);
}

#[test]
fn bad_usage_is_refused() {
    let host = fleet(&["a.json"]);
    for (arguments, advice) in [
        (&["--columns", "nmae"][..], "did you mean name"),
        (&["--columns", "pci-adress"], "did you mean pci-address"),
        (&["--columns", "host"], "only saved reports"),
        (&["--where", "type=gpo"], "did you mean gpu"),
        (&["a.json", "--where", "cl_khr_fp46"], "cl_khr_fp64"),
        (&["--group", "--format", "prometheus"], "count by"),
    ] {
        inventory(&host, arguments).expect_status(2).complains(advice);
    }
}

#[test]
fn a_crashed_driver_makes_it_incomplete_live_and_saved() {
    let host =
        Host::of([Script::named("Good"), Script::named("Bad").on("clGetDeviceIDs", "segfault")]);
    let live = inventory(&host, &["--format", "prometheus"]).expect_status(3);
    live.prints("Good GPU").prints("clinfo_problems 1\n");
    host.save("sick.json", &[]);
    inventory(&host, &["sick.json"]).expect_status(3).prints("Good GPU").complains("sick.json: ");
}

#[test]
fn asks_only_for_its_columns() {
    let host = Host::of([Script::rich()]);
    inventory(&host, &[]).ok();
    assert!(
        !host.take_calls().iter().any(|call| call.contains("Context") || call.contains("Program"))
    );
    inventory(&host, &["--columns", "name"]).ok();
    let mut calls = host.take_calls();
    calls.retain(|call| call.starts_with("device:"));
    calls.dedup();
    assert_eq!(calls, ["device:102b"]);
}

#[test]
fn progress_shows_only_on_a_terminal() {
    let host = fleet(&["r/a.json", "r/b.json"]);
    run_on_terminal(&host.command(&["inventory", "r"]))
        .prints("reading report 1 of 2")
        .prints("H200");
    assert!(!inventory(&host, &["r"]).ok().contains("reading"));
}

#[test]
fn each_of_many_reports_keeps_its_own_host_and_place() {
    let host = Host::of([]);
    let mut expected = String::new();
    for number in 0..101 {
        let report = real_report().replace("580.178.04", &number.to_string());
        write(&host, &format!("r/n{number}.json"), &report);
        expected += &format!("n{number},{number}\n");
    }
    let options = ["r", "-d", "1:0", "--columns", "driver", "--format", "csv", "--no-header"];
    assert_eq!(inventory(&host, &options).ok(), expected);
}
