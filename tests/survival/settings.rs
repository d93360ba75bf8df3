//! The library's settings for a probe: variables, a limit for the whole run, and image formats.

use super::{answers, problems, with_test_clock};
use crate::support::*;
use clinfo::{FieldState, Report};
use std::process::Command;

/// `settings_program.rs` lists the settings.
fn program(host: &Host, settings: &[&str]) -> Command {
    let mut command = host.program(tools::example("probe_settings"));
    command.args(settings);
    command
}

fn probe(host: &Host, settings: &[&str]) -> Run {
    run(with_test_clock(&mut program(host, settings))).expect_status(0)
}

fn report(run: &Run) -> Report {
    run.stdout.parse().unwrap()
}

fn device_names(run: &Run) -> Vec<String> {
    let report = report(run);
    report.devices().map(|device| device.properties().name.value().unwrap().into()).collect()
}

fn set(name: &str, value: impl AsRef<std::path::Path>) -> String {
    format!("set:{name}={}", value.as_ref().display())
}

/// In the call, the test clock jumps past any limit, and the driver waits there to be killed.
fn with_limit_in(script: Script, call: &str) -> Script {
    script.on(call, "shell : >skip-a-day").on(call, "hang")
}

#[test]
fn the_last_change_to_a_variable_reaches_the_driver() {
    let host = Host::of([Script::plain().on("clGetDeviceIDs", "with -1 SHOW=yes")]);
    for (inherited, settings, count) in [
        ("no", &[][..], 0),
        ("yes", &[], 1),
        ("no", &["set:SHOW=yes"], 1),
        ("yes", &["remove:SHOW"], 0),
        ("no", &["remove:SHOW", "set:SHOW=yes"], 1),
        ("no", &["set:SHOW=yes", "remove:SHOW"], 0),
    ] {
        let run = run(program(&host, settings).env("SHOW", inherited)).expect_status(0);
        assert_eq!(device_names(&run).len(), count, "{settings:?}");
    }
}

#[test]
fn recovery_tries_the_drivers_that_the_workers_variables_name() {
    let own = Host::of([Script::named("Own")]);
    let other =
        Host::of([Script::named("A"), Script::plain().on("load", "abort"), Script::named("B")]);
    let run = probe(&own, &[&set("OCL_ICD_VENDORS", other.vendors())]);
    assert_eq!(problems(&run), ["crash driver1.so"]);
    assert_eq!(device_names(&run), ["A GPU", "B GPU"]);
    assert!(own.take_calls().is_empty());
}

#[test]
fn recovery_follows_the_rules_of_the_workers_loader() {
    // Only NVIDIA's loader reads OCL_ICD_FILENAMES.
    let host = Host::of([Script::named("A")]);
    let evil = host.library("evil", Script::plain().on("load", "abort"));
    let loader = set("LD_LIBRARY_PATH", tools::nvidia_loader());
    let run = probe(&host, &[&loader, &set("OCL_ICD_FILENAMES", evil)]);
    assert_eq!(problems(&run), ["crash evil.so"]);
    assert_eq!(device_names(&run), ["A GPU"]);
}

#[test]
fn recovery_leaves_out_a_driver_whose_variable_is_removed() {
    let host =
        Host::new(Loader::Nvidia).with([Script::named("A"), Script::plain().on("load", "abort")]);
    let hidden = host.library("hidden", Script::named("Hidden"));
    let run = run(program(&host, &["remove:OCL_ICD_FILENAMES"]).env("OCL_ICD_FILENAMES", hidden));
    assert_eq!(problems(&run), ["crash driver1.so"]);
    assert_eq!(device_names(&run), ["A GPU"]);
}

#[test]
fn image_formats_are_asked_for_only_on_request() {
    let rgba_of_floats = [0x10B5u32, 0x10DE].map(u32::to_ne_bytes).concat();
    let hex: String =
        rgba_of_floats.iter().fold(String::new(), |hex, byte| format!("{hex}{byte:02x}"));
    let host = Host::of([Script::rich().line(&["formats", &hex])]);
    let formats = |settings| {
        let [_, devices] = answers(&probe(&host, settings));
        devices[0]["online"][0]["CL_IMAGE2D_FORMATS_READ_ONLY"].to_string()
    };
    assert_eq!(formats(&[]), "null");
    assert!(!host.take_calls().contains(&"clGetSupportedImageFormats".into()));
    let found = formats(&["image-formats"]);
    assert!(found.contains("CL_RGBA") && found.contains("CL_FLOAT"), "{found}");
}

#[test]
fn a_limit_that_is_not_reached_changes_nothing() {
    let host = Host::of([Script::named("A"), Script::plain().on("load", "hang")]);
    let limited = probe(&host, &["timeout:0.1", "total:1e18"]);
    assert_eq!(problems(&limited), ["hang driver1.so"]);
    assert_eq!(answers(&limited), answers(&probe(&host, &["timeout:0.1"])));
}

#[test]
fn at_the_limit_answers_are_kept_and_the_rest_is_lost() {
    let host = Host::of([Script::named("A"), Script::named("B").on("device:1002", "hang")]);
    let run = probe(&host, &["total:0.1"]);
    assert_eq!(problems(&run), ["out-of-time"]);
    assert_eq!(device_names(&run), ["A GPU", "B GPU"]);
    let report = report(&run);
    assert!(!report.may_lack_devices());
    let [first, second] = [0, 1].map(|index| report.devices().nth(index).unwrap().properties());
    assert!(first.global_mem_size.value().is_some());
    assert!(matches!(second.max_compute_units.state(), FieldState::Lost { .. }));
    assert!(matches!(second.global_mem_size.state(), FieldState::Lost { .. }));
    // An OpenCL 1.2 device does not have this, whatever the time.
    assert!(matches!(first.svm_capabilities.state(), FieldState::NotAsked));
}

#[test]
fn no_answer_of_a_whole_run_is_silently_missing_at_the_limit() {
    let [_, whole] = answers(&probe(&Host::of([Script::rich()]), &[]));
    for call in ["device:102b", "device:1030", "device:101f", "clBuildProgram"] {
        let run = probe(&Host::of([Script::rich().on(call, "hang")]), &["total:0.1"]);
        let [_, cut] = answers(&run);
        for key in whole[0]["online"][0].as_object().unwrap().keys() {
            assert!(cut[0]["online"][0].get(key).is_some(), "{key} after {call}");
        }
    }
}

#[test]
fn lists_that_the_limit_cuts_off_are_not_taken_for_empty() {
    for call in ["load", "platform:0903", "clGetDeviceIDs"] {
        let host = Host::new(Loader::Nvidia).with([Script::plain().on(call, "hang")]);
        let run = probe(&host, &["total:0.1"]);
        assert_eq!(problems(&run), ["out-of-time"], "{call}");
        assert!(report(&run).may_lack_devices(), "{call}");
    }
}

#[test]
fn a_trial_that_the_limit_cuts_off_blames_no_driver() {
    // The first worker dies before it loads the healthy driver, whose first load is then its trial.
    let slow = with_limit_in(Script::named("A"), "load");
    let host = Host::of([Script::plain().on("load", "abort"), slow]);
    let run = probe(&host, &["total:500"]);
    assert_eq!(problems(&run), ["crash", "out-of-time"]);
    assert!(report(&run).may_lack_devices());
}

#[test]
fn a_culprit_that_is_found_before_the_limit_is_named() {
    let slow = with_limit_in(Script::named("A"), "clBuildProgram");
    let run = probe(&Host::of([Script::plain().on("load", "abort"), slow]), &["total:500"]);
    assert_eq!(problems(&run), ["crash driver0.so", "out-of-time"]);
    assert_eq!(device_names(&run), ["A GPU"]);
}

#[test]
fn blame_that_there_is_no_time_to_confirm_goes_to_no_driver() {
    // B's thread ends the worker during a call to A, and leaves no evidence.
    let called =
        with_limit_in(Script::named("A").on("device:1002", "wake-thread"), "clBuildProgram");
    let killer = Script::named("B").in_load("first", |it| it.on("load", "thread kill-process 9"));
    let run = probe(&Host::of([called, killer]), &["total:500"]);
    assert_eq!(problems(&run), ["crash", "out-of-time"]);
}
