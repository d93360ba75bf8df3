//! `clinfo selftest`, on real drivers.

mod support;

use serde_json::Value as Json;
use support::*;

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
    for id in ["compute", "atomics-32", "atomics-64", "local-memory", "image-read"] {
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
fn flushed_denormals_fail_only_where_they_are_claimed() {
    let host = Host::real(&[Real::Pocl]);
    let mut flushing = host.command(&["selftest", "--timeout", "200"]);
    // PoCL now flushes denormals, and goes on claiming them.
    flushing.env("POCL_EXTRA_BUILD_FLAGS", "-cl-denorms-are-zero");
    let caught = run(&mut flushing).expect_status(1);
    assert_eq!(caught.value("single-denormals"), "FAILED  4 of 4 results are wrong. The worst:");
    assert_eq!(caught.value("single-fma"), "passed");
    caught
        .prints("inputs  2.93873588e-39 * 8.00000000e0")
        .prints("device  0.00000000e0")
        .prints("host    2.35098870e-38");
    caught.prints("error   2.351e-38 = 8.389e6 ULP of 2.803e-45 (must be correctly rounded)");

    let honest =
        run(flushing.env("LD_PRELOAD", tools::example("libmisclaim.so")).env("MISCLAIM", "1"));
    assert_eq!(honest.value("single-denormals"), "not claimed");
}

#[test]
fn a_device_that_does_not_compute_fails_once_and_names_the_call() {
    let report = Host::of([Script::plain()]).run(&["selftest", "--json"]).expect_status(1).json();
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
fn a_terminal_shows_progress() {
    let host = Host::of([Script::plain().on("clCreateCommandQueue", "sleep 150")]);
    run_on_terminal(&host.command(&["selftest"])).prints("clinfo: testing ");
}
