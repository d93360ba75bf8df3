//! Every kind of fault, at every kind of call, beside a healthy driver, under both loaders.

use super::{TIMEOUT, run_timed};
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

fn good_lines(run: &Run) -> Vec<String> {
    run.stdout.lines().filter(|line| line.starts_with("[Good/")).map(String::from).collect()
}

/// What the healthy driver shows when it is the only one.
struct Alone {
    json: Json,
    raw: Vec<String>,
    /// The human lines of one device.
    device: String,
}

impl Alone {
    fn under(loader: Loader) -> Alone {
        let host = Host::new(loader).with([healthy()]);
        let device = host.run(&["-d", "0:0"]).ok();
        Alone {
            json: host.run(&["--json"]).json(),
            raw: good_lines(&host.run(&["--raw"])),
            device: device.split_once('\n').unwrap().1.into(),
        }
    }
}

/// A scripted action, with the kind of problem and the words that must report it.
#[derive(Clone, Copy)]
struct Fault<'a> {
    action: &'a str,
    kind: &'a str,
    words: &'a str,
}

fn survives(loader: Loader, (place, call): (&str, &str), fault: Fault, alone: &Alone) {
    let Fault { action, kind, words } = fault;
    let host = Host::new(loader).with([Script::named("Evil").on(place, action), healthy()]);
    let case = format!("{action} at {place} under {loader:?}");

    let run = run_timed(&host, &["--json"]).expect_status(3);
    run.complains("driver0.so").complains(&format!("{words} in {call}"));
    let report = run.json();
    assert_eq!(platform(&report, "Good"), platform(&alone.json, "Good"), "{case}");
    let problem = &report["clinfo"]["problems"][0];
    assert_eq!([&problem["kind"], &problem["call"]], [kind, call], "{case}");
    for problem in report["clinfo"]["problems"].as_array().unwrap() {
        assert_eq!(problem["drivers"], serde_json::json!([host.path("driver0.so")]), "{case}");
    }

    assert_eq!(good_lines(&run_timed(&host, &["--raw"]).expect_status(3)), alone.raw, "{case}");
    let human = run_timed(&host, &[]).expect_status(3).stdout;
    assert_eq!(human.matches(&alone.device).count(), 2, "{case}");
}

/// The places run side by side, so that their hangs overlap.
fn everywhere(fault: Fault) {
    for loader in Loader::BOTH {
        let alone = &Alone::under(loader);
        std::thread::scope(|scope| {
            for place in PLACES {
                scope.spawn(move || survives(loader, place, fault, alone));
            }
        });
    }
}

#[test]
fn segfault() {
    everywhere(Fault { action: "segfault", kind: "crash", words: "crashed with SIGSEGV" });
}

#[test]
fn abort() {
    everywhere(Fault { action: "abort", kind: "crash", words: "crashed with SIGABRT" });
}

#[test]
fn exit() {
    everywhere(Fault { action: "exit 0", kind: "exit", words: "called exit(0)" });
}

#[test]
fn hang() {
    everywhere(Fault { action: "hang", kind: "hang", words: &format!("hung for {TIMEOUT} s") });
}
