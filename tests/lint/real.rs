//! Real drivers, and a real GPU's report.

use crate::findings;
use crate::support::{Host, Real, clinfo, data};

#[test]
fn the_h200_advertises_semaphores_and_refuses_their_query() {
    let report = data("reports/h200-and-pocl.json");
    let run = clinfo(&["lint", "--json", "-d", "1:0", "--load", report.to_str().unwrap()]);
    assert_eq!(
        findings(&run.expect_status(1).json()),
        [
            "1:* query-refused CL_PLATFORM_SEMAPHORE_TYPES_KHR",
            "1:* query-refused-or-empty CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR",
            "1:0 query-refused CL_DEVICE_SEMAPHORE_TYPES_KHR",
            "1:0 min-write-image-args CL_DEVICE_MAX_WRITE_IMAGE_ARGS",
            "1:0 depends-khr-gl-event CL_DEVICE_EXTENSIONS",
        ]
    );
}

#[test]
fn pocl_3_1_claims_the_all_devices_scope_without_the_macro() {
    let host = Host::real(&[Real::Pocl]);
    let run = host.run(&["lint"]).expect_status(1);
    run.prints(
        "0:0   error[feature-atomic-scope-all-devices] CL_DEVICE_OPENCL_C_FEATURES lacks \
         __opencl_c_atomic_scope_all_devices; ",
    );
}

#[test]
fn clover_is_judged_as_opencl_1_1() {
    let run = Host::real(&[Real::Clover]).run(&["lint", "--json"]).expect_status(0);
    assert_eq!(findings(&run.json()), ["0:* platform-extensions-common CL_PLATFORM_EXTENSIONS"]);
}

#[test]
fn oclgrind_is_not_blamed_for_answering_the_queries_of_3_0() {
    let saved_by = Host::real(&[Real::Oclgrind]);
    let run = clinfo(&["lint", "--json", "--load", &saved_by.save("all.json", &["-a"])]);
    assert_eq!(
        findings(&run.expect_status(1).json()),
        [
            "0:* platform-extensions-common CL_PLATFORM_EXTENSIONS",
            "0:0 min-data-type-align-size CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE",
            "0:0 min-printf-buffer-size CL_DEVICE_PRINTF_BUFFER_SIZE",
        ]
    );
}

#[test]
fn a_saved_report_gives_the_findings_of_a_live_run() {
    let host = Host::real(&Real::ALL);
    let live = host.run(&["lint", "--image-formats"]).expect_status(1);
    live.prints("in 4 platforms and 4 devices");
    let saved = host.save("report.json", &["--image-formats"]);
    assert_eq!(clinfo(&["lint", "--load", &saved]).stdout, live.stdout);
}
