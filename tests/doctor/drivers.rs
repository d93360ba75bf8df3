//! Drivers that load, and then crash, clash, or withhold their devices.

use super::machine::{AMD, Machine, cpu_driver, gpu_driver};
use super::verdict::Verdict;
use crate::support::{Loader, Real, Script};

#[test]
fn real_drivers_without_their_hardware_are_no_fault() {
    for machine in Machine::both() {
        for real in [Real::Pocl, Real::Rusticl, Real::Clover] {
            machine.host.register(&format!("{real:?}"), &real.library());
        }
        let verdict = machine.doctor();
        verdict.finds(&[]);
        assert_eq!([verdict.fate("pocl"), verdict.fate("Rusticl")], ["works", "no-device"]);
    }
}

#[test]
fn a_crash_at_any_stage_names_the_driver_and_its_last_words() {
    let stages = [
        ("load", "abort"),
        ("clGetPlatformIDs", "exit 7"),
        ("clGetDeviceIDs", "segfault"),
        ("device:102b", "segfault"),
        ("clBuildProgram", "abort"),
    ];
    for loader in Loader::BOTH {
        for (call, action) in stages {
            let machine = Machine::working(loader);
            machine.driver("bad", Script::plain().on(call, "stderr last words").on(call, action));
            let verdict = machine.doctor();
            verdict
                .finds(&["error driver-crash"])
                .says("driver-crash", "bad.so")
                .says("driver-crash", "last words");
            assert_eq!([verdict.fate("healthy"), verdict.fate("bad")], ["works", "faulty"]);
            machine.after_fix(&verdict, "driver-crash", 0).finds(&[]);
        }
    }
}

#[test]
fn the_only_driver_crashes() {
    for machine in Machine::both() {
        machine.driver("bad", Script::plain().on("load", "segfault"));
        let verdict = machine.doctor();
        verdict.finds(&["error driver-crash", "error no-device"]).says("driver-crash", "SIGSEGV");
    }
}

#[test]
fn a_hang_with_a_worker_stuck_in_the_kernel() {
    for machine in Loader::BOTH.map(Machine::working) {
        machine.driver("bad", Script::plain().on("clGetDeviceIDs", "hang"));
        machine.file("/proc/4242/stat", "4242 (clinfo) D 1 4242");
        let verdict = Verdict::of(machine.run(&["--json", "--timeout", "3"]));
        verdict
            .finds(&["error driver-hang"])
            .says("driver-hang", "state D")
            .says("driver-hang", "bad.icd");
        assert_eq!(verdict.fate("healthy"), "works");
    }
}

#[test]
fn a_device_list_that_fails() {
    for machine in Loader::BOTH.map(Machine::working) {
        machine.driver("bad", Script::plain().on("clGetDeviceIDs", "error -6"));
        machine
            .doctor()
            .finds(&["error listing-failed"])
            .says("listing-failed", "CL_OUT_OF_HOST_MEMORY");
    }
}

#[test]
fn a_clash_names_the_pair() {
    let ways = [
        ("clGetPlatformIDs", "error -1001", "vanishes beside"),
        ("clGetDeviceIDs", "error -1", "loses devices beside"),
        ("clGetDeviceIDs", "abort", "fail together"),
        ("clBuildProgram", "abort", "fail together"),
    ];
    for loader in Loader::BOTH {
        for (call, action, words) in ways {
            let mut machine = Machine::new(loader);
            let victim = Script::named("Victim").on(call, action).line(&["beside", "driver0.so"]);
            machine.host =
                machine.host.with([cpu_driver("Rival"), cpu_driver("Bystander"), victim]);
            let verdict = machine.doctor();
            verdict.finds(&["error driver-clash"]).says("driver-clash", words);
            let summary = verdict.finding("driver-clash")["summary"].as_str().unwrap();
            let named = ["driver0", "driver1", "driver2"].map(|name| summary.contains(name));
            assert_eq!(named, [true, false, true], "{summary}");
            let first =
                verdict.finding("driver-clash")["fixes"][0]["commands"][0].as_str().unwrap();
            if (call, action) == ("clGetDeviceIDs", "abort") {
                // Programs get nothing now, and the bystander need not be lost.
                let fixed = machine.after_fix(&verdict, "driver-clash", 0);
                assert_eq!(fixed.finds(&[]).device_count(), 2);
            } else {
                // Programs get the rival's device now, so only one program goes without it.
                let listed = machine.shell(first).ok();
                assert!(listed.contains("Victim GPU") && !listed.contains("Rival"), "{listed}");
            }
        }
    }
}

#[test]
fn a_device_that_cannot_compile() {
    let machine = Machine::working(Loader::OclIcd);
    let log = "cannot open file '/usr/lib/clc/gfx1030-amdgcn-mesa-mesa3d.bc'";
    let clover = gpu_driver("Clover", AMD, 3).on("clBuildProgram", "error -11");
    machine.driver("clover", clover.line(&["build-log", log]));
    machine
        .doctor()
        .finds(&["error cannot-compile"])
        .says("cannot-compile", log)
        .says("cannot-compile", "libclc");
    machine.driver("rusticl", gpu_driver("rusticl", AMD, 3));
    machine.doctor().finds(&["warning cannot-compile"]);
}

#[test]
fn a_device_that_is_not_available_is_not_usable() {
    let machine = Machine::new(Loader::OclIcd);
    machine.driver("busy", Script::plain().uints("device", 0x1027, &[0]));
    machine.doctor().finds(&["error device-unavailable", "error no-device"]);
}

#[test]
fn real_pocl_without_a_device() {
    for (variable, id) in [
        ("POCL_CACHE_DIR", "pocl-cache-unwritable"),
        ("XDG_CACHE_HOME", "pocl-cache-unwritable"),
        ("POCL_DEVICES", "pocl-devices-variable"),
    ] {
        let mut machine = Machine::new(Loader::OclIcd);
        machine.host.register("pocl", &Real::Pocl.library());
        machine.set(variable, "/dev/null/x");
        let verdict = machine.doctor();
        verdict.finds(&[&format!("error {id}"), "error no-device"]).says(id, variable);
        machine.after_fix(&verdict, id, 0).finds(&[]);
    }
}

#[test]
fn real_rusticl_with_a_value_that_is_no_drivers_name() {
    let mut machine = Machine::new(Loader::OclIcd);
    machine.host.register("rusticl", &Real::Rusticl.library());
    machine.set("RUSTICL_ENABLE", "1");
    let verdict = machine.doctor();
    verdict.finds(&["error rusticl-not-enabled", "error no-device"]);
    machine.after_fix(&verdict, "rusticl-not-enabled", 0).finds(&[]);
}
