//! `clinfo selftest`, on real drivers.

use crate::support::*;
use serde_json::Value as Json;
use std::process::Command;

/// Rounding to nearest, infinities and NaNs.
const LEAST_FLAGS: u64 = 0b110;
const FMA: u64 = 1 << 5;
const UNFUSED: &str = "#undef fma\n#define fma(a, b, c) ((a) * (b))";

/// `selftest` on a driver whose compiler reads `source` first.
fn misclaiming(host: &Host, flags: u64, source: &str, options: &[&str]) -> Command {
    let mut command = host.command(&[&["selftest", "--timeout", "200"], options].concat());
    command.env("LD_PRELOAD", tools::example("libmisclaim.so"));
    command.env("MISCLAIM_SINGLE", flags.to_string()).env("MISCLAIM_SOURCE", source);
    command
}

fn check<'a>(report: &'a Json, id: &str) -> &'a Json {
    let checks = report["devices"][0]["checks"].as_array().unwrap();
    checks.iter().find(|check| check["id"] == id).unwrap_or_else(|| panic!("no check {id}"))
}

fn verdict<'a>(report: &'a Json, id: &str) -> &'a str {
    check(report, id)["verdict"].as_str().unwrap()
}

#[test]
fn pocl_does_all_that_it_claims() {
    let report = Host::real(&[Real::Pocl])
        .run(&["selftest", "--json", "--timeout", "200"])
        .expect_status(0)
        .json();
    for id in [
        "compute",
        "atomics-32",
        "atomics-64",
        "local-memory",
        "image-read",
        "extension-macros",
        "feature-macros",
    ] {
        assert_eq!(verdict(&report, id), "passed", "{id}");
    }
    for precision in ["single", "double"] {
        for claim in [
            "denormals",
            "inf-nan",
            "correctly-rounded-divide-sqrt",
            "pow",
            "exp",
            "log",
            "sin",
            "cos",
        ] {
            assert_eq!(
                verdict(&report, &format!("{precision}-{claim}")),
                "passed",
                "{precision} {claim}"
            );
        }
    }
    assert_eq!(report["failed"], 0);
}

#[test]
fn oclgrind_does_all_that_it_claims_and_sees_no_bad_access() {
    let run = Host::real(&[Real::Oclgrind]).run(&["selftest", "--timeout", "200"]);
    run.prints(" 0 failed");
    run.ok();
}

#[test]
fn rusticl_is_not_blamed_for_what_it_does_not_claim() {
    let report = Host::real(&[Real::Rusticl])
        .run(&["selftest", "--json", "--timeout", "200"])
        .expect_status(0)
        .json();
    assert_eq!(
        ["single-pow", "double-pow"].map(|id| verdict(&report, id)),
        ["passed", "not-claimed"]
    );
}

#[test]
fn a_wrong_result_fails_only_where_it_is_claimed_and_is_repeated_at_the_end() {
    let host = Host::real(&[Real::Pocl]);
    let only = ["--only", "single-fma,single-sqrt"];
    let caught = run(&mut misclaiming(&host, LEAST_FLAGS | FMA, UNFUSED, &only)).expect_status(1);
    assert_eq!(caught.value("single-fma"), "FAILED  64 of 64 results are wrong. The worst:");
    let (_, end) = caught.stdout.split_once("\nFailures:\n\n0:0 ").unwrap();
    assert!(end.contains("inputs  fma(") && end.contains("(must be correctly rounded)"), "{end}");
    assert!(!end.contains("single-sqrt") && end.ends_with("1 passed, 1 failed, 0 not claimed\n"));

    let honest = run(&mut misclaiming(&host, LEAST_FLAGS, UNFUSED, &only)).expect_status(0);
    assert_eq!(honest.value("single-fma"), "not claimed");
    assert!(!honest.stdout.contains("Failures"));
}

#[test]
fn a_failure_can_be_allowed_and_an_unused_entry_is_named() {
    let host = Host::real(&[Real::Pocl]);
    std::fs::write(host.path("known.txt"), "single-fma # unfused\nsingle-sqrt\nsingle-pow\n")
        .unwrap();
    let selftest = |options: &[&str]| {
        let options = [&["--only", "single-fma", "--only", "single-sqrt"], options].concat();
        run(&mut misclaiming(&host, LEAST_FLAGS | FMA, UNFUSED, &options))
    };
    let report = selftest(&["--allow", "single-fma", "--json", "--strict"]).expect_status(0).json();
    assert_eq!([&report["passed"], &report["failed"], &report["allowed"]], [1, 0, 1]);
    assert_eq!(report["devices"][0]["checks"].as_array().unwrap().len(), 2);
    assert_eq!(check(&report, "single-fma")["allowed"], true);

    let lenient = selftest(&["--allow-file", "known.txt"]).expect_status(0);
    assert_eq!(lenient.stderr, "clinfo: known.txt:2: single-sqrt no longer fires\n");
    selftest(&["--allow-file", "known.txt", "--strict", "--junit", "r.xml"]).expect_status(1);
    let cases = junit::read(&host.path("r.xml"));
    assert_eq!(junit::not_passed(&cases), ["single-fma skipped", "unused single-sqrt failure"]);
    assert_eq!(cases.len(), 3);
}

#[test]
fn the_compiler_s_macros_must_agree_with_the_report() {
    let host = Host::real(&[Real::Rusticl]);
    let source =
        "#undef cl_khr_byte_addressable_store\n#undef __opencl_c_int64\n#define __opencl_c_pipes 1";
    let selftest = |allow: &str| {
        let options = ["--only", "extension-macros,feature-macros", "--allow", allow];
        run(&mut misclaiming(&host, LEAST_FLAGS, source, &options))
    };
    selftest("feature-macros:__opencl_c_int64")
        .expect_status(1)
        .prints("cl_khr_byte_addressable_store is claimed, and not defined")
        .prints("__opencl_c_int64 is claimed, and not defined")
        .prints("__opencl_c_pipes is defined, and not claimed")
        .prints("0 passed, 2 failed");
    selftest("extension-macros,feature-macros:__opencl_c_int64,feature-macros:__opencl_c_pipes")
        .expect_status(0)
        .prints("2 allowed");
}

#[test]
fn only_runs_no_other_kernel_and_takes_whole_ids() {
    let host = Host::of([Script::plain()]);
    let run = host.run(&["selftest", "--only", "image-read"]).expect_status(1);
    assert!(!run.prints("0 passed, 1 failed, 0 not claimed").stdout.contains("compute"));
    assert_eq!(host.take_calls().iter().filter(|call| call.contains("CommandQueue")).count(), 1);
    host.run(&["selftest", "--only", "half-pow"]).expect_status(1).complains("no device claims");
    host.run(&["selftest", "--only", "image"])
        .expect_status(2)
        .complains("did you mean image-read");
}

fn without_queue() -> Script {
    Script::plain().on("clCreateCommandQueue", "error -5")
}

#[test]
fn junit_has_every_check_and_keeps_a_driver_s_text_as_text() {
    let host = Host::of([without_queue().text("device", 0x102B, "\"/><b>&\x07")]);
    let report = host.run(&["selftest", "--json", "--junit", "r.xml"]).expect_status(1).json();
    let cases = junit::read(&host.path("r.xml"));
    assert_eq!(cases.len(), report["devices"][0]["checks"].as_array().unwrap().len());
    assert!(cases[0].suite.starts_with("0:0 \"/><b>&\\x07 ("), "{:?}", cases[0]);
    assert_eq!([&cases[0].name, &cases[0].outcome], ["compute", "failure"]);
    assert_eq!(cases[0].text, "clCreateCommandQueue: <CL_OUT_OF_RESOURCES: error -5>");
    assert!(cases[1..].iter().all(|case| case.outcome == "skipped"));
}

#[test]
fn a_device_that_cannot_be_tested_fails_a_strict_run() {
    let host =
        Host::of([Script::plain().uints("device", 0x1028, &[0])]).with_real(&[Real::Oclgrind]);
    let options = ["selftest", "--only", "compute", "--timeout", "200"];
    host.run(&options).expect_status(0).complains("was not tested: it has no compiler");
    host.run(&[&options[..], &["--strict"]].concat()).expect_status(1);
}

#[test]
fn a_device_that_does_not_compute_fails_once_and_names_the_call() {
    let report = Host::of([without_queue()]).run(&["selftest", "--json"]).expect_status(1).json();
    assert_eq!(
        check(&report, "compute")["details"][0],
        "clCreateCommandQueue: <CL_OUT_OF_RESOURCES: error -5>"
    );
    assert_eq!(verdict(&report, "single-pow"), "skipped");
    assert_eq!(verdict(&report, "half-pow"), "not-claimed");
    assert_eq!(report["failed"], 1);
}

#[test]
fn a_crash_fails_its_device_and_spares_the_others() {
    let host = Host::of([Script::named("Bad").on("clCreateCommandQueue", "segfault")])
        .with_real(&[Real::Oclgrind]);
    let run = host.run(&["selftest", "--json", "--timeout", "200"]).expect_status(1);
    run.complains("crashed with SIGSEGV in clCreateCommandQueue");
    for device in run.json()["devices"].as_array().unwrap() {
        let expected = if device["platform_name"] == "Bad" { "failed" } else { "passed" };
        assert_eq!(device["checks"][0]["verdict"], expected);
    }
    assert_eq!(run.json()["devices"].as_array().unwrap().len(), 2);
}

#[test]
fn a_crash_is_allowed_with_its_check_and_no_other_crash_is() {
    let crashing = Script::plain().on("clCreateCommandQueue", "segfault");
    let options = ["selftest", "--only", "compute", "--allow", "compute", "--strict"];
    Host::of([crashing.clone()]).run(&options).expect_status(0).complains("SIGSEGV");
    Host::of([crashing.on("device:102b", "abort")]).run(&options).expect_status(3);
}

#[test]
fn only_the_chosen_device_is_touched() {
    let host = Host::of([Script::plain().devices(3).on("clCreateContext@0", "abort")]);
    let run = host.run(&["selftest", "-d", "0:2"]).expect_status(1);
    run.prints("0:2 Example GPU").prints("1 device:");
    assert_eq!(run.stderr, "");
    host.run(&["selftest", "-d", "0:3"]).expect_status(2).complains("no device 0:3");
}

#[test]
fn testing_nothing_is_no_success() {
    Host::of([]).run(&["selftest"]).expect_status(1).complains("nothing was tested");
    let compilerless = Script::plain().uints("device", 0x1028, &[0]);
    Host::of([compilerless])
        .run(&["selftest"])
        .expect_status(1)
        .prints("0 failed")
        .complains("nothing was tested");
}

#[test]
fn a_terminal_shows_progress_while_a_kernel_hangs() {
    let host = Host::of([Script::plain().on("clCreateCommandQueue", "hang")]);
    let command = host.command(&["selftest", "--only", "compute", "--timeout", "2"]);
    run_on_terminal(&command).prints("clinfo: running compute on ");
}

#[test]
fn a_terminal_gets_colour_and_no_long_line() {
    let host = Host::real(&[Real::Pocl]);
    // The progress on stderr is drawn over itself.
    let last_drawn = |line: &str| line.rsplit("\x1b[2K").next().unwrap().chars().count();
    let failing = || misclaiming(&host, LEAST_FLAGS, UNFUSED, &["--only", "double-fma,double-sin"]);
    for mut command in [failing(), host.command(&["selftest", "--help"])] {
        let plain = run_on_terminal_of(80, command.env("NO_COLOR", "1")).stdout;
        assert!(
            plain.lines().all(|line| last_drawn(line) <= 80) && plain.contains("double-fma"),
            "{plain}"
        );
    }
    run_on_terminal_of(80, &failing()).prints("\x1b[31mFAILED").prints("\x1b[32mpassed");
}
