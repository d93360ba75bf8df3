//! Real drivers, and a real GPU's report.

use super::findings;
use crate::support::{Host, Real, Run, clinfo, data};

/// A saved report does not have the size of an answer that was accepted.
fn savable_findings(live: &Run) -> Vec<String> {
    let mut all = findings(&live.json());
    all.retain(|finding| {
        !finding.ends_with("query-malformed CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES")
    });
    all
}

#[test]
fn a_healthy_h200_has_only_warnings() {
    let report = data("reports/h200-and-pocl.json");
    let result = clinfo(&["lint", "--json", "-d", "1:0", report.to_str().unwrap()]);
    let result = result.expect_status(0).json();
    assert_eq!(
        findings(&result),
        [
            "1:* query-refused CL_PLATFORM_SEMAPHORE_TYPES_KHR",
            "1:* query-refused-or-empty CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR",
            "1:0 query-refused CL_DEVICE_SEMAPHORE_TYPES_KHR",
            "1:0 min-write-image-args CL_DEVICE_MAX_WRITE_IMAGE_ARGS",
            "1:0 depends-khr-gl-event CL_DEVICE_EXTENSIONS",
        ]
    );
    assert_eq!([&result["errors"], &result["warnings"]], [0, 5]);
}

/// PoCL 3.1 claims the scope without the macro, and later releases have both.
#[test]
fn pocl_s_atomic_scope_is_held_to_its_feature_macro() {
    let host = Host::real(&[Real::Pocl]);
    let report = host.run(&["--raw"]);
    let has = |key, name| report.value(key).contains(name);
    let disagree = has("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", "SCOPE_ALL_DEVICES")
        != has("CL_DEVICE_OPENCL_C_FEATURES", "__opencl_c_atomic_scope_all_devices");
    let run = host.run(&["lint"]);
    run.prints("in 1 platform and 1 device");
    assert_eq!(run.stdout.contains("error[feature-atomic-scope-all-devices]"), disagree);
}

#[test]
fn clover_is_judged_as_opencl_1_1() {
    let output = Host::real(&[Real::Clover]).run(&["lint", "--strict"]).ok();
    assert!(output.ends_with("0 errors, 0 warnings and 0 allowed in 1 platform and 1 device\n"));
}

#[test]
fn oclgrind_is_not_blamed_for_answering_the_queries_of_3_0() {
    let host = Host::real(&[Real::Oclgrind]);
    let everything = host.save("all.json", &["-a"]);
    assert!(std::fs::read_to_string(&everything).unwrap().contains("CL_DEVICE_NUMERIC_VERSION"));
    assert_eq!(
        findings(&clinfo(&["lint", "--json", &everything]).json()),
        savable_findings(&host.run(&["lint", "--json"]))
    );
}

#[test]
fn a_saved_report_gives_the_findings_of_a_live_run() {
    let host = Host::real(&Real::ALL);
    let live = host.run(&["lint", "--image-formats", "--json"]);
    assert_eq!(live.json()["checked"].as_array().unwrap().len(), 8);
    let saved = clinfo(&["lint", "--json", &host.save("report.json", &["--image-formats"])]);
    assert_eq!((saved.status, findings(&saved.json())), (live.status, savable_findings(&live)));
}
