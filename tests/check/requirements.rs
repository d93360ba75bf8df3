//! The language of requirements, on one report.

use crate::support::{Host, Real, Run, Script, clinfo, data, run_with_input};
use serde_json::json;

const GLOBAL_MEM_SIZE: u32 = 0x101F;
const DRIVER_VERSION: u32 = 0x102D;

/// Against a real report: PoCL's CPU is 0:0, and an H200 is 1:0.
fn saved(arguments: &[&str]) -> Run {
    let report = data("reports/h200-and-pocl.json");
    clinfo(&[&["check", "--load", report.to_str().unwrap()], arguments].concat())
}

fn check(host: &Host, arguments: &[&str]) -> Run {
    host.run(&[&["check"], arguments].concat())
}

#[test]
fn each_kind_of_requirement_picks_the_right_devices() {
    let (cpu, gpu, both, none) = ([true, false], [false, true], [true; 2], [false; 2]);
    for (requirement, expected) in [
        ("type=gpu", gpu),
        ("CL_DEVICE_TYPE = CL_DEVICE_TYPE_CPU", cpu),
        ("type!=gpu", cpu),
        ("type=4", gpu),
        ("Global_Mem-Size>=128GiB", gpu),
        ("global-mem-size>150 GB", gpu),
        ("global-mem-size<0.125TiB", cpu),
        ("global-mem-size=150109880320", gpu),
        ("global-mem-size>150109880320", none),
        ("max-clock-frequency=2.1GHz", cpu),
        ("vendor-id=0x10DE", gpu),
        ("version>=3.0", both),
        ("version=3", both),
        ("version>3.0", none),
        ("version=OpenCL 3.0 CUDA", gpu),
        ("numeric-version<3.0.1", both),
        ("driver-version>=580.99", gpu),
        ("driver-version>=60", gpu),
        ("driver-version=580", gpu),
        ("driver-version=58", none),
        ("driver-version=5.0+debian", cpu),
        ("opencl-c-all-versions>=3.0", both),
        ("opencl-c-all-versions=2.0", none),
        ("name~h200", gpu),
        ("name=nvidia h200", gpu),
        ("name=nvidia", none),
        ("platform-name~portable", cpu),
        ("cl_khr_fp64", both),
        ("cl_khr_fp64>=1.0", both),
        ("cl_khr_fp64>1.0", none),
        ("cl_khr_icd", both),
        ("CL_NV_PRAGMA_UNROLL", gpu),
        ("cl_nv_pragma", none),
        ("extensions!=cl_nv_pragma_unroll", cpu),
        ("__opencl_c_subgroups", cpu),
        ("host-unified-memory", cpu),
        ("host-unified-memory=no", gpu),
        ("single-fp-config=denorm", both),
        ("single-fp-config=soft-float", none),
        ("execution-capabilities=native-kernel", cpu),
        ("execution-capabilities=kernel", both),
        ("local-mem-type=local", gpu),
        ("queue-properties=out-of-order", both),
        ("sub-group-sizes-intel=16", cpu),
        ("max-work-item-sizes=1024x1024x64", gpu),
        ("max-work-item-sizes>=128", cpu),
        ("pci-address=00:06.0", gpu),
        ("uuid=00112233-4455-6677-8899-AABBCCDDEEFF", gpu),
        ("warp-size-nv!=64", gpu),
        ("warp-size-nv<1", none),
        ("name!~H200", cpu),
        ("warp-size-nv=32 or type=cpu", both),
        ("name~h100 or name~h200", gpu),
        ("host=h200-and-pocl", both),
        ("host!~h200", none),
    ] {
        let run = saved(&["--json", requirement]);
        let met = [0, 1].map(|device| run.json()["devices"][device]["met"] == true);
        assert_eq!((met, run.status), (expected, i32::from(expected == none)), "{requirement}");
    }
}

#[test]
fn one_device_must_meet_them_all() {
    assert_eq!(saved(&["type=gpu", "cl_khr_fp64"]).ok(), "1:0  NVIDIA H200 (NVIDIA CUDA)\n");
    let run = saved(&["type=cpu", "global-mem-size>=128GiB"]).expect_status(1);
    run.prints("global-mem-size>=128GiB: is 132980916224 (123.8GiB)\n1:0  NVIDIA H200");
    run.prints("type=cpu: is GPU\nNo device meets the requirements.\n");
}

#[test]
fn mistakes_are_refused_with_a_suggestion() {
    for (requirement, advice) in [
        ("global-mem-sise>1", "did you mean global-mem-size"),
        ("cl_image_suport", "did you mean image-support"),
        ("cl_device_availble", "did you mean available"),
        ("cl_khr_fp46", "cl_khr_fp64"),
        ("cl_kr_fp64", "did you mean cl_khr_fp64?"),
        ("__opencl_c_subgroup", "did you mean __opencl_c_subgroups?"),
        ("fp64", "did you mean cl_khr_fp64?"),
        ("gpu", "did you mean type=gpu?"),
        ("type=gpo", "did you mean gpu?"),
        ("type=xyzzy", "one of custom, accelerator, gpu, cpu"),
        ("single-fp-config=denrom", "did you mean denorm?"),
        ("svm-capabilities=fine-grain", "fine-grain-buffer or fine-grain-system"),
        ("global-mem-size>8GiBs", "did you mean GiB?"),
        ("global-mem-size>1,5GiB", "such as 8GiB"),
        ("global-mem-size>-1", "such as 8GiB"),
        ("global-mem-size", "put quotes"),
        ("max-compute-units>8GiB", "whole number"),
        ("max-compute-units~8", "it is a number"),
        ("version=>3.0", "did you mean >=?"),
        ("version=three", "a version such as"),
        ("driver-version>=new", "a version such as"),
        ("name>a", "no order"),
        ("name=", "a value must follow"),
        ("available=maybe", "true or false"),
        ("pci-address=3b", "an address such as"),
        ("!cl_khr_fp64", "extensions!=NAME"),
        ("type=gpu or cpu", "did you mean type=cpu?"),
        ("cl_khr_fp64 or cl_khr_fp46", "no standard name"),
        ("available or", "between two requirements"),
        ("host>a", "host=gpu[01-16]"),
        ("measured-memory-bandwidth>100Gb/s", "reads as bits"),
        ("", "empty"),
    ] {
        assert_eq!(saved(&[requirement]).expect_status(2).complains(advice).stdout, "");
    }
}

#[test]
fn a_new_extension_near_a_standard_one_counts_where_it_is_listed() {
    check(&Host::of([Script::plain().extensions("cl_khr_fp128")]), &["cl_khr_fp128"]).ok();
    saved(&["cl_nv_pragma_unrol"]).expect_status(1).prints("did you mean cl_nv_pragma_unroll?");
}

#[test]
fn a_failed_value_meets_nothing() {
    let host = Host::of([Script::plain().without("device", GLOBAL_MEM_SIZE)]);
    for requirement in ["global-mem-size=0", "global-mem-size!=1", "global-mem-size<1GiB"] {
        check(&host, &[requirement]).expect_status(1).prints("<CL_INVALID_VALUE: error -30>");
    }
    let unmet = &check(&host, &["--json", "global-mem-size>1"]).json()["devices"][0]["unmet"][0];
    assert_eq!(unmet["property"], "CL_DEVICE_GLOBAL_MEM_SIZE");
    assert_eq!(unmet["actual"], json!(null));
}

#[test]
fn gated_and_renamed_properties_have_answers() {
    let script = Script::plain().uints("device", 0x1047, &[1]).uints("device", 0x1071, &[1]);
    let host = Host::of([script]);
    check(&host, &["queue-on-host-properties=profiling", "queue-properties=profiling"]).ok();
    check(&host, &["reference-count=1"]).ok();
    for requirements in [&["pipe-support"][..], &["pipe-support", "reference-count=1"]] {
        check(&host, requirements).expect_status(1).prints("not reported; it needs OpenCL 3.0");
    }
}

#[test]
fn counting_options() {
    let host = Host::of([Script::plain().devices(3).ulongs("device:2", GLOBAL_MEM_SIZE, &[1])]);
    let big = "global-mem-size>1";
    assert_eq!(check(&host, &[big, "--min-devices", "2"]).ok().lines().count(), 2);
    check(&host, &[big, "--min-devices", "3"]).expect_status(1).prints("2 of 3 devices, and 3");
    check(&host, &[big, "--all"]).expect_status(1).prints("and all must");
    check(&host, &[big, "--all", "-d", "0:0", "-d", "0:1"]).ok();
    assert_eq!(check(&host, &[big, "-q", "-d", "0:2"]).expect_status(1).stdout, "");
    check(&host, &["-d", "0:3"]).expect_status(2).complains("no device 0:3");
}

#[test]
fn with_no_requirement_a_device_must_be_available() {
    check(&Host::of([Script::plain()]), &[]).ok();
    let busy = Host::of([Script::plain().uints("device", 0x1027, &[0])]);
    check(&busy, &[]).expect_status(1).prints("available: is No");
    check(&Host::of([]), &["--all"]).expect_status(1).prints("No OpenCL device");
}

#[test]
fn a_crashed_driver_spoils_only_a_no() {
    let host =
        Host::of([Script::named("Good"), Script::named("Bad").on("clGetDeviceIDs", "segfault")]);
    check(&host, &["name~good"]).expect_status(0).complains("crashed");
    check(&host, &["name~bad"]).expect_status(3);
    check(&host, &["name~good", "--all"]).expect_status(3).prints("there may be others");
}

#[test]
fn files_of_requirements() {
    let text =
        "# Needs\r\n\r\ntype=gpu  # not the CPU\r\n 'version >= 3.0'\r\nname=\"NVIDIA H200\"\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let host = Host::of([]);
    let (path, report) = (host.path("needs.txt"), data("reports/h200-and-pocl.json"));
    for bytes in [text.as_bytes(), &utf16] {
        std::fs::write(&path, bytes).unwrap();
        let result = saved(&["--json", "available", "--file", path.to_str().unwrap()]).json();
        let expected = json!(["available", "type=gpu", "version >= 3.0", "name=\"NVIDIA H200\""]);
        assert_eq!((&result["requirements"], &result["matching"]), (&expected, &json!(1)));
    }
    let mut from_stdin =
        host.command(&["check", "--file", "-", "--load", report.to_str().unwrap()]);
    let run = run_with_input(&mut from_stdin, b"type=gpu\n\nnme~x\n");
    run.expect_status(2).complains("standard input: line 3: 'nme~x'");
    saved(&["--file", "/dev/null"]).expect_status(2).complains("has no requirement");
    saved(&["--file", "absent.txt"]).expect_status(2).complains("absent.txt");
}

#[test]
fn asks_only_for_what_is_named() {
    let host = Host::of([Script::rich()]);
    check(&host, &["type=gpu", "global-mem-size>1"]).ok();
    let mut queries = host.take_calls();
    assert!(!queries.iter().any(|call| call.contains("Context") || call.contains("Program")));
    queries.retain(|call| call.starts_with("device:"));
    queries.sort();
    queries.dedup();
    assert_eq!(
        queries,
        ["device:1000", "device:101f", "device:102b", "device:1030", "device:4038"]
    );
    check(&host, &["kernel-preferred-work-group-size-multiple>0"]).ok();
    assert!(host.take_calls().contains(&"clBuildProgram".into()));
}

#[test]
fn a_real_driver_answers_live_as_it_does_saved() {
    let host = Host::real(&[Real::Pocl]);
    let needs = ["type=cpu", "version>=1.2", "image2d-formats-read-only=rgba/float"];
    let report = host.save("pocl.json", &["--image-formats"]);
    let loaded = check(&host, &[&needs[..], &["--load", &report]].concat()).ok();
    assert_eq!(check(&host, &needs).ok(), loaded);
}

#[test]
fn a_drivers_text_cannot_forge_a_line() {
    let host = Host::of([Script::named("a\nb").text("device", DRIVER_VERSION, "\x1b[2J1")]);
    let run = check(&host, &["driver-version>=9"]).expect_status(1);
    run.prints("0:0  a\\nb GPU (a\\nb)\n").prints("is \\x1b[2J1\n");
}

#[test]
fn driver_versions_order_as_their_numbers_do() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut version = || [0; 3].map(|_| [2, 9, 10, 100][random.usize(..4)]);
    let text = |[a, b, c]: [u32; 3]| format!("{a}.{b:02}.{c}");
    let versions: Vec<_> = (0..12).map(|_| version()).collect();
    let script = versions.iter().zip(0..).fold(Script::plain().devices(12), |script, (one, n)| {
        script.text(&format!("device:{n}"), DRIVER_VERSION, &format!("{} (LC 7)", text(*one)))
    });
    let host = Host::of([script]);
    for wanted in &versions[..3] {
        let orders = || versions.iter().map(|one| one.cmp(wanted) as i8);
        for (operator, accepted) in [
            ("<", &[-1][..]),
            ("<=", &[-1, 0]),
            ("=", &[0]),
            ("!=", &[-1, 1]),
            (">=", &[0, 1]),
            (">", &[1]),
        ] {
            let requirement = format!("driver-version{operator}{}", text(*wanted));
            let result = check(&host, &["--json", &requirement]).json();
            let met: Vec<_> = (0..12).map(|n| result["devices"][n]["met"] == true).collect();
            let expected: Vec<_> = orders().map(|order| accepted.contains(&order)).collect();
            assert_eq!(met, expected, "{requirement} of {versions:?}");
        }
    }
}

#[test]
fn the_documented_autopkgtest_skips_without_a_device() {
    let page = include_str!("../../docs/packaging.md");
    let script = page.split("```").find(|block| block.contains("exit 77")).unwrap();
    let script = script.trim_start_matches("sh").replace("./run-gpu-tests", "echo ran");
    let script = script.replace("clinfo ", &format!("'{}' ", crate::support::tools::OURS));
    let run = |host: Host| crate::support::run(host.program("sh").args(["-c", &script]));
    run(Host::of([Script::rich()])).expect_status(0).prints("ran");
    assert!(!run(Host::of([])).expect_status(77).stdout.contains("ran"));
}
