//! Every kind of fault, at every kind of call, beside a healthy driver.

use super::machine::*;
use crate::support::*;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value as Json, json};
use std::process::Stdio;

/// Where the script strikes, and the call that the report must name.
const PLACES: [(&str, &str); 9] = [
    ("load", "clGetPlatformIDs"),
    ("clGetPlatformIDs", "clGetPlatformIDs"),
    ("platform:0920", "clGetPlatformIDs"),
    ("clGetDeviceIDs", "clGetDeviceIDs"),
    ("platform:0903", "clGetPlatformInfo(CL_PLATFORM_VENDOR)"),
    ("device:1002", "clGetDeviceInfo(CL_DEVICE_MAX_COMPUTE_UNITS)"),
    ("clCreateContext", "clCreateContext"),
    ("clBuildProgram", "clBuildProgram"),
    ("clCreateKernel", "clCreateKernel"),
];

fn healthy_part(report: &Json) -> [Json; 2] {
    let platforms = report["platforms"].as_array().unwrap();
    let index = platforms.iter().position(|one| one["CL_PLATFORM_NAME"] == "Good").unwrap();
    [platforms[index].clone(), report["devices"][index].clone()]
}

fn survives(places: &[(&str, &str)], action: &str, kind: &str, words: &str) {
    let machine = Machine::of([Script::named("Evil"), Script::named("Good").devices(2)]);
    let expected = healthy_part(&machine.run(&["--json"]).json());
    // Windows starts this where it would show the crash dialog.
    machine.set(
        r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Windows NT\CurrentVersion\AeDebug",
        &[("Debugger", &string(&format!(r#"cmd /c mkdir "{FOLDER}\dialog""#)))],
    );
    // Only a hang should ever reach the timeout, however busy the machine.
    let timeout = if action == "hang" { "--timeout=5" } else { "--timeout=600" };
    for (place, call) in places {
        let library = machine.library("driver0.dll", Script::named("Evil").on(place, action));
        let run = machine.run(&["--json", timeout]).expect_status(3);
        let report = run.complains(&library).complains(&format!("{words} in {call}")).json();
        assert_eq!(healthy_part(&report), expected, "{place}");
        let problems = report["clinfo"]["problems"].as_array().unwrap();
        assert_eq!([&problems[0]["kind"], &problems[0]["call"]], [kind, call], "{place}");
        assert!(problems.iter().all(|it| it["drivers"] == json!([library])), "{problems:#?}");
        assert!(!machine.path("dialog").exists(), "{place}");
    }
}

#[test]
fn access_violation() {
    // Windows catches an exception in DllMain, and only fails to load the library.
    survives(
        &PLACES[1..],
        "segfault",
        "crash",
        "crashed with STATUS_ACCESS_VIOLATION (0xC0000005)",
    );
}

#[test]
fn other_exceptions() {
    survives(&PLACES[5..6], "raise e06d7363", "crash", "an uncaught C++ exception (0xE06D7363)");
    survives(&PLACES[5..6], "raise c0001234", "crash", "an exception (0xC0001234)");
}

#[test]
fn abort() {
    survives(&PLACES, "abort", "crash", "crashed with STATUS_STACK_BUFFER_OVERRUN (0xC0000409)");
}

#[test]
fn exit() {
    survives(&PLACES, "exit 0", "exit", "called exit(0)");
    survives(&PLACES[3..4], "exit -1", "exit", "called exit(-1)");
}

#[test]
fn hang() {
    survives(&[0, 1, 5, 7].map(|index| PLACES[index]), "hang", "hang", "hung for 5 s");
}

#[test]
fn drivers_that_clash_are_asked_alone() {
    let clashing = Script::named("A").line(&["beside", "driver1.dll"]);
    let machine = Machine::of([Script::named("B"), Script::named("C")]);
    machine.register(&machine.library("later.dll", clashing.on("clGetPlatformIDs", "segfault")));
    let run = machine.run(&["--json"]).expect_status(3);
    let problem =
        &run.prints("A GPU").prints("B GPU").prints("C GPU").json()["clinfo"]["problems"][0];
    assert_eq!(problem["kind"], "clash");
    let pair = ["driver1", "later"].map(|name| format!(r"{FOLDER}\{name}.dll"));
    assert_eq!(problem["drivers"], json!(pair));
}

/// The processes of our `.exe` in this prefix.
fn processes(machine: &Machine) -> usize {
    let folder = machine.path("").canonicalize().unwrap().join("clinfo.exe");
    let all = std::fs::read_dir("/proc").unwrap().flatten();
    let maps = all.flat_map(|process| std::fs::read_to_string(process.path().join("maps")));
    maps.filter(|maps| maps.contains(folder.to_str().unwrap())).count()
}

#[test]
fn no_worker_outlives_ctrl_c_or_its_supervisor() {
    // Wine turns SIGINT into Ctrl-C.
    for signal in [Signal::INT, Signal::KILL] {
        let machine = Machine::of([Script::plain().on("clBuildProgram", "hang")]);
        let mut command = machine.command(&["--timeout=1000"]);
        let mut main = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        let calls = || std::fs::read_to_string(machine.path("calls")).unwrap_or_default();
        eventually("the build", || calls().contains("clBuildProgram"));
        eventually("a supervisor and a worker", || processes(&machine) == 2);
        kill_process(Pid::from_child(&main), signal).unwrap();
        eventually("the clean-up", || processes(&machine) == 0);
        // Wine gives status 0 after Ctrl-C, where Windows has STATUS_CONTROL_C_EXIT.
        main.wait().unwrap();
    }
}

#[test]
fn a_driver_that_hangs_at_exit_does_not_keep_its_worker() {
    let machine = Machine::of([Script::plain().on("unload", "hang")]);
    machine.run(&["-l"]).ok();
    eventually("the clean-up", || processes(&machine) == 0);
}
