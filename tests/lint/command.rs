//! The command's options, output and exit status, with scripted drivers.

use super::{EXTENSIONS, LOCAL_MEM_SIZE, findings, small, sound};
use crate::support::{Host, Loader, Script, clinfo};
use serde_json::json;

#[test]
fn a_sound_driver_passes_without_a_context() {
    let host = Host::of([sound()]);
    assert_eq!(
        host.run(&["lint"]).ok(),
        "0:* Sound\n0:0 Sound GPU\n0 errors, 0 warnings and 0 allowed in 1 platform and 1 device\n"
    );
    let calls = host.take_calls();
    assert!(calls.iter().any(|call| call.contains("device:1023")), "{calls:?}");
    assert!(!calls.iter().any(|call| call.contains("Create")), "{calls:?}");
}

#[test]
fn a_finding_is_one_line_with_the_name_the_value_and_the_requirement() {
    let run = Host::of([small()]).run(&["lint"]).expect_status(1);
    assert_eq!(
        run.stdout.lines().skip(2).collect::<Vec<_>>(),
        [
            "0:0   error[min-local-mem-size] CL_DEVICE_LOCAL_MEM_SIZE is 32767; it must be at \
             least 32768 (OpenCL 1.1 and later, FULL_PROFILE)",
            "1 error, 0 warnings and 0 allowed in 1 platform and 1 device",
        ]
    );
}

#[test]
fn json_has_the_same_finding() {
    assert_eq!(
        Host::of([small()]).run(&["lint", "--json"]).expect_status(1).json(),
        json!({
            "format": 1, "errors": 1, "warnings": 0, "allowed": 0,
            "checked": [
                { "platform": 0, "device": null, "name": "Sound" },
                { "platform": 0, "device": 0, "name": "Sound GPU", "model": "Sound GPU" },
            ],
            "findings": [{
                "platform": 0, "device": 0,
                "rule": "min-local-mem-size", "severity": "error", "allowed": false,
                "property": "CL_DEVICE_LOCAL_MEM_SIZE", "value": 32767,
                "requirement": "must be at least 32768",
                "message": "CL_DEVICE_LOCAL_MEM_SIZE is 32767; it must be at least 32768 \
                            (OpenCL 1.1 and later, FULL_PROFILE)",
                "specification": "OpenCL API, Querying Devices",
            }],
            "problems": [],
        })
    );
}

#[test]
fn allow_accepts_a_rule_or_one_property_of_it() {
    let host = Host::of([small().without("device", 0x100C).without("device", 0x1025)]);
    let allowing = |ids: &str| host.run(&["lint", "--allow", "min-local-mem-size", "--allow", ids]);
    let one = "query-refused:CL_DEVICE_MAX_CLOCK_FREQUENCY";
    allowing(one)
        .expect_status(1)
        .prints("allowed[query-refused] CL_DEVICE_MAX_CLOCK_FREQUENCY")
        .prints("error[query-refused] CL_DEVICE_PROFILING_TIMER_RESOLUTION")
        .prints("1 error, 0 warnings and 2 allowed");
    allowing(&format!("{one},query-refused:profiling-timer-resolution")).expect_status(0);
    allowing("query-refused").expect_status(0).prints("0 errors, 0 warnings and 3 allowed");
}

#[test]
fn an_unknown_id_is_bad_usage() {
    for (typed, hint) in [
        ("min-local-memsize", "did you mean min-local-mem-size"),
        ("zzzzzzzz", "--rules"),
        ("query-refused:local-mem-sise", "did you mean local-mem-size"),
    ] {
        clinfo(&["lint", "--allow", typed]).expect_status(2).complains(hint);
    }
}

#[test]
fn a_wrong_size_is_found_in_both_directions() {
    let script = sound().uints("device", LOCAL_MEM_SIZE, &[1]).ulongs("device", 0x1021, &[1]);
    assert_eq!(
        findings(&Host::of([script]).run(&["lint", "--json"]).expect_status(1).json()),
        [
            "0:0 query-malformed CL_DEVICE_LOCAL_MEM_SIZE",
            "0:0 query-malformed CL_DEVICE_MAX_CONSTANT_ARGS"
        ]
    );
}

#[test]
fn a_size_that_the_report_accepts_is_a_warning_and_its_value_is_still_judged() {
    let run = Host::of([Script::rich().uints("device", 0x1070, &[0])]).run(&["lint"]);
    run.prints("warning[query-malformed] CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES is <error: bad answer, 4 bytes");
    run.prints("when CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES");
}

#[test]
fn queries_that_nothing_promises_may_fail() {
    let host = Host::of([sound()]);
    let saved = host.save("everything.json", &["-A"]);
    assert!(std::fs::read_to_string(&saved).unwrap().contains("error -30"));
    clinfo(&["lint", "--load", &saved]).expect_status(0).prints("0 errors, 0 warnings");
}

#[test]
fn a_selection_keeps_its_devices_and_their_platforms() {
    let second_is_small = sound().devices(2).ulongs("device:1", LOCAL_MEM_SIZE, &[1]);
    // The loader puts the platform with the most GPUs first.
    let host = Host::of([small().devices(3).text("platform", 0x0900, "BAD"), second_is_small]);
    host.run(&["lint", "-d", "1:0"]).expect_status(0).prints("in 1 platform and 1 device");
    let whole = host.save("whole.json", &[]);
    let part = host.save("part.json", &["-d", "1:1"]);
    for source in [&["-d", "1:1"][..], &["-d", "1:1", "--load", &whole], &["--load", &part]] {
        let result = host.run(&[&["lint", "--json"], source].concat()).expect_status(1).json();
        assert_eq!(findings(&result), ["1:1 min-local-mem-size CL_DEVICE_LOCAL_MEM_SIZE"]);
        assert_eq!(result["checked"].as_array().unwrap().len(), 2);
    }
    host.run(&["lint", "-d", "1:2"]).expect_status(2).complains("no device 1:2");
}

#[test]
fn a_platform_s_extension_must_be_on_each_device_and_not_the_reverse() {
    let without_fp64 = EXTENSIONS.replace("cl_khr_fp64", "");
    let host = Host::of([sound().devices(2).text("device:1", 0x1030, &without_fp64)]);
    let finding =
        "0:*   warning[platform-extensions-common] CL_PLATFORM_EXTENSIONS includes cl_khr_fp64;";
    host.run(&["lint"]).expect_status(0).prints(finding);
    let modest = Host::of([sound().text("platform", 0x0904, "cl_khr_icd")]);
    modest.run(&["lint"]).expect_status(0).prints("0 errors, 0 warnings");
}

#[test]
fn one_device_with_semaphore_types_is_enough_for_its_platform() {
    let listed = format!("{EXTENSIONS} cl_khr_semaphore");
    let none = sound().devices(2).extensions(&listed).uints("device", 0x204C, &[]);
    Host::of([none.clone()]).run(&["lint"]).expect_status(1).prints("error[semaphore-types]");
    let host = Host::of([none.uints("device:1", 0x204C, &[1])]);
    host.run(&["lint"]).expect_status(0);
    host.run(&["lint", "-d", "0:0"]).expect_status(0);
}

#[test]
fn image_formats_are_checked_on_request_or_when_saved() {
    // CL_RGBA with CL_FLOAT, and nothing else.
    let one: Vec<_> = [0x10B5u32, 0x10DE].iter().flat_map(|word| word.to_ne_bytes()).collect();
    let hex: Vec<_> = one.iter().map(|byte| format!("{byte:02x}")).collect();
    let host = Host::of([sound().line(&["formats", &hex.concat()])]);
    host.run(&["lint"]).expect_status(0);
    let live = host.run(&["lint", "--image-formats"]).expect_status(1);
    live.prints(
        "error[formats-2d-read] CL_IMAGE2D_FORMATS_READ_ONLY lacks CL_RGBA/{CL_UNORM_INT8,",
    );
    assert!(!host.take_calls().iter().any(|call| call.contains("Program")));
    let saved = host.save("formats.json", &["--image-formats"]);
    assert_eq!(clinfo(&["lint", "--load", &saved]).stdout, live.stdout);
}

#[test]
fn a_live_list_of_one_c_version_is_believed() {
    for loader in Loader::BOTH {
        let script = Script::rich().versions("device", 0x1066, &[("OpenCL C", [1, 2, 0])]);
        let run = Host::new(loader).with([script]).run(&["lint"]).expect_status(1);
        run.prints("CL_DEVICE_OPENCL_C_ALL_VERSIONS lacks OpenCL C 3.0");
    }
}

#[test]
fn a_crash_makes_the_result_incomplete_and_the_rest_is_still_checked() {
    let host = Host::of([small().on("device:100c", "segfault")]);
    let result = host.run(&["lint", "--json"]).expect_status(3).json();
    assert_eq!(findings(&result), ["0:0 min-local-mem-size CL_DEVICE_LOCAL_MEM_SIZE"]);
    assert_eq!(result["problems"][0]["kind"], "crash");
}

#[test]
fn a_driver_that_failed_is_not_called_absent_or_free_of_errors() {
    let lost_answer = Host::of([sound().on("device:100c", "segfault")]).run(&["lint"]);
    lost_answer.prints("not checked: the report lacks CL_DEVICE_MAX_CLOCK_FREQUENCY");
    lost_answer.prints("only a part was checked: no error");
    let host = Host::of([sound().on("clGetPlatformIDs", "segfault")]);
    for source in [&[][..], &[&*host.save("lost.json", &[])]] {
        let run = host.run(&[&["lint"], source].concat()).expect_status(3);
        assert_eq!(run.stdout, "nothing was checked: the report is incomplete\n");
    }
    Host::of([]).run(&["lint"]).prints("there is no platform");
}

#[test]
fn a_driver_cannot_forge_a_line() {
    let script = sound().text("device", 0x102B, "a\nb").text("device", 0x102E, "x\n\x1b[2J");
    let run = Host::of([script]).run(&["lint"]).expect_status(1);
    run.prints("0:0 a\\nb\n").prints("CL_DEVICE_PROFILE is \"x\\n\\x1b[2J\"; it must be");
    assert_eq!(run.stdout.lines().count(), 4);
}

#[test]
fn an_absent_file_is_bad_usage() {
    clinfo(&["lint", "--load", "/nonexistent"]).expect_status(2).complains("/nonexistent");
}

#[test]
fn the_rules_are_listed_with_their_reach_and_place() {
    clinfo(&["lint", "--rules"]).expect_status(0).prints(
        "\nerror[min-local-mem-size] CL_DEVICE_LOCAL_MEM_SIZE must be at least 16384 (before \
         OpenCL 1.1, FULL_PROFILE, not custom devices). See OpenCL 1.0, table 4.3\n",
    );
    clinfo(&["lint", "--rules"])
        .prints("; an error unless CL_DEVICE_IMAGE2D_MAX_WIDTH is at least 8192.");
    clinfo(&["lint", "--rules", "--load", "x"]).expect_status(2);
}
