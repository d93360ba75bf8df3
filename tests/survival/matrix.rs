//! Every kind of fault, at every kind of call, beside a healthy driver, under both loaders.

use crate::support::*;
use serde_json::Value as Json;

/// Where the script strikes, and the call that the report must name.
const PLACES: [(&str, &str); 11] = [
    ("load", "clGetPlatformIDs"),
    ("clGetPlatformIDs", "clGetPlatformIDs"),
    ("platform:0920", "clGetPlatformIDs"),
    ("clGetDeviceIDs", "clGetDeviceIDs"),
    ("platform:0903", "clGetPlatformInfo(CL_PLATFORM_VENDOR)"),
    ("device:1002", "clGetDeviceInfo(CL_DEVICE_MAX_COMPUTE_UNITS)"),
    ("device:*", "clGetDeviceInfo(CL_DEVICE_NAME)"),
    ("clCreateContext", "clCreateContext"),
    ("clCreateProgramWithSource", "clCreateProgramWithSource"),
    ("clBuildProgram", "clBuildProgram"),
    ("clCreateKernel", "clCreateKernel"),
];

fn healthy() -> Script {
    Script::named("Good").devices(2)
}

fn platform<'a>(report: &'a Json, name: &str) -> [&'a Json; 2] {
    let platforms = report["platforms"].as_array().unwrap();
    let index = platforms.iter().position(|platform| platform["CL_PLATFORM_NAME"] == name).unwrap();
    [&platforms[index], &report["devices"][index]]
}

fn survives(
    loader: Loader,
    (place, call): (&str, &str),
    action: &str,
    kind: &str,
    words: &str,
    seconds: u32,
) {
    let alone = Host::new(loader).with([healthy()]);
    let host = Host::new(loader).with([Script::named("Evil").on(place, action), healthy()]);
    let timeout = &format!("--timeout={seconds}");
    let case = format!("{action} at {place} under {loader:?}");

    let run = host.run(&["--json", timeout]).expect_status(3);
    run.complains("driver0.so").complains(&format!("{words} in {call}"));
    let report = run.json();
    assert_eq!(
        platform(&report, "Good"),
        platform(&alone.run(&["--json"]).json(), "Good"),
        "{case}"
    );
    let problem = &report["clinfo"]["problems"][0];
    assert_eq!([&problem["kind"], &problem["call"]], [kind, call], "{case}");
    for problem in report["clinfo"]["problems"].as_array().unwrap() {
        assert_eq!(problem["drivers"], serde_json::json!([host.path("driver0.so")]), "{case}");
    }

    let good_lines = |run: Run| {
        run.stdout
            .lines()
            .filter(|line| line.starts_with("[Good/"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        good_lines(host.run(&["--raw", timeout]).expect_status(3)),
        good_lines(alone.run(&["--raw"])),
        "{case}"
    );
    let device = alone.run(&["-d", "0:0"]).ok();
    let human = host.run(&[timeout]).expect_status(3).stdout;
    assert_eq!(human.matches(device.split_once('\n').unwrap().1).count(), 2, "{case}");
}

fn everywhere(action: &str, kind: &str, words: &str) {
    for loader in Loader::BOTH {
        // Only a hang should ever reach the timeout, however busy the machine.
        PLACES.into_iter().for_each(|place| survives(loader, place, action, kind, words, 1000));
    }
}

#[test]
fn segfault() {
    everywhere("segfault", "crash", "crashed with SIGSEGV");
}

#[test]
fn abort() {
    everywhere("abort", "crash", "crashed with SIGABRT");
}

#[test]
fn exit() {
    everywhere("exit 0", "exit", "called exit(0)");
}

#[test]
fn hang() {
    for loader in Loader::BOTH {
        // Hangs are all waiting, so they can overlap.
        std::thread::scope(|scope| {
            for place in PLACES {
                scope.spawn(move || {
                    super::with_enough_timeout(|seconds| {
                        survives(
                            loader,
                            place,
                            "hang",
                            "hang",
                            &format!("hung for {seconds} s"),
                            seconds,
                        );
                    });
                });
            }
        });
    }
}
