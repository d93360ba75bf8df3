//! "Works" means that a kernel ran, in every section and format.

use super::machine::{Machine, NVIDIA, gpu_driver};
use super::verdict::Verdict;
use crate::support::{Loader, Script, clinfo, data};

fn with_card(script: Script) -> Machine {
    let machine = Machine::new(Loader::OclIcd);
    machine.gpu(1, (NVIDIA, 0x2330), "nvidia");
    machine.driver("card", script);
    machine
}

fn card() -> Script {
    gpu_driver("Card", NVIDIA, 1)
}

#[test]
fn a_device_that_fails_at_any_call_is_not_shown_as_working() {
    let ways = [
        ("clCreateContext", "error -30", "cannot-compile"),
        ("clBuildProgram", "error -11", "cannot-compile"),
        ("clCreateBuffer", "error -6", "cannot-launch"),
        ("clEnqueueNDRangeKernel", "error -5", "cannot-launch"),
        ("clEnqueueNDRangeKernel", "exit 1", "driver-crash"),
        ("clEnqueueReadBuffer", "segfault", "driver-crash"),
    ];
    for (call, action, id) in ways {
        let machine = with_card(card().on(call, action));
        let verdict = machine.doctor();
        verdict.says(id, call).finding("no-device");
        assert_eq!(verdict.fate("card"), "faulty");
        for section in ["drivers", "gpus"] {
            assert_eq!(verdict.list(section)[0]["devices"][0]["kernel"], "failed");
        }
        for options in [&[][..], &["--markdown"]] {
            let text = machine.run(options).expect_status(1).stdout;
            assert!(!text.contains("works"), "{text}");
            assert_eq!(text.matches("Card GPU (runs no kernel)").count(), 2, "{text}");
        }
    }
}

#[test]
fn one_bad_device_does_not_take_the_others_with_it() {
    let machine = Machine::new(Loader::OclIcd);
    machine.driver("three", Script::plain().devices(3).on("clEnqueueNDRangeKernel@1", "abort"));
    let verdict = machine.doctor();
    verdict.finds(&["error driver-crash"]);
    let devices = verdict.list("drivers")[0]["devices"].as_array().unwrap();
    let kernels: Vec<_> = devices.iter().map(|device| &device["kernel"]).collect();
    assert_eq!(kernels, ["ran", "failed", "ran"]);
}

#[test]
fn a_hang_is_named_with_its_query_or_call() {
    for (call, name) in [
        ("device:1002", "CL_DEVICE_MAX_COMPUTE_UNITS"),
        ("clEnqueueReadBuffer", "clEnqueueReadBuffer"),
    ] {
        let machine = with_card(card().on(call, "hang"));
        let verdict = Verdict::of(machine.run(&["--json", "--timeout", "3"]));
        verdict.says("driver-hang", name);
        assert_eq!(verdict.fate("card"), "faulty");
    }
}

#[test]
fn a_healthy_card_gets_one_launch_and_a_busy_one_no_second_attempt() {
    let count = |machine: &Machine, name: &str| {
        machine.host.take_calls().iter().filter(|call| call.starts_with(name)).count()
    };
    let mut machine = with_card(card());
    machine.set("CUDA_CACHE_DISABLE", "1");
    assert_eq!(machine.doctor().finds(&[]).fate("card"), "works");
    assert_eq!(count(&machine, "clEnqueueNDRangeKernel"), 1);

    machine.driver("card", card().on("clCreateBuffer", "error -4"));
    assert_eq!(machine.doctor().fate("card"), "unavailable");
    assert_eq!(count(&machine, "clCreateBuffer"), 1);
}

#[test]
fn no_launch_is_shown_for_old_facts_or_a_device_without_a_compiler() {
    let file = data("doctor/saved/format-1-h100-healthy.json");
    let load = |options: &[&str]| {
        clinfo(&[&["doctor", "--load", file.to_str().unwrap()], options].concat())
    };
    load(&[]).prints("whether a kernel runs is not shown");
    let compilerless = with_card(card().uints("device", 0x1028, &[0])).doctor();
    for verdict in [Verdict::of(load(&["--json"])), compilerless] {
        assert_eq!(verdict.finds(&[]).list("gpus")[0]["devices"][0]["kernel"], "not-shown");
    }
}

#[test]
fn a_slow_compiler_is_waited_for_on_an_overloaded_machine() {
    let machine = with_card(card().on("clBuildProgram", "sleep 2500"));
    machine.file("/proc/loadavg", "9000.00 1.00 1.00 1/9000 1\n");
    let verdict = Verdict::of(machine.run(&["--json", "--timeout", "2"]));
    assert_eq!(verdict.finds(&[]).fate("card"), "works");
}
