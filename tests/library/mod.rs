//! The library, through programs that use it. After each use, `program.rs` checks that it has no
//! child or OpenCL library, and that its signal handlers, variables and descriptors are unchanged.

mod outside;
mod reports;

use crate::support::*;

const HEALTHY: &str = "[\"Example GPU\"] []\n";

fn user(host: &Host, arguments: &[&str], has_hook: bool) -> String {
    let mut command = host.program(tools::example("library_user"));
    let output = run(command.args(arguments).envs((!has_hook).then_some(("NO_HOOK", "1")))).ok();
    assert_eq!(std::fs::read(host.path("main-ran")).unwrap(), b".", "main ran twice");
    std::fs::remove_file(host.path("main-ran")).unwrap();
    output
}

#[test]
fn it_works_twice_in_a_row_and_from_threads_that_end() {
    let recovering =
        Host::of([Script::named("A"), Script::plain().on("load", "abort"), Script::named("B")]);
    for (host, line) in
        [(Host::of([Script::plain()]), HEALTHY), (recovering, "[\"A GPU\", \"B GPU\"] [Crash]\n")]
    {
        assert_eq!(user(&host, &["twice"], true), line.repeat(2));
        assert_eq!(user(&host, &["threads"], true), line.repeat(5));
    }
}

#[test]
fn it_reports_a_real_driver() {
    let host = Host::real(&[Real::Pocl]);
    let name = host.run(&["--raw"]).value("CL_DEVICE_NAME").to_owned();
    assert_eq!(user(&host, &[], true), format!("[{name:?}] []\n"));
}

#[test]
fn no_fault_of_a_driver_reaches_the_program() {
    for (call, action, kinds) in [
        ("device:1002", "segfault", "[Crash]"),
        ("device:1002", "exit 1", "[Exit]"),
        ("device:1002", "close-descriptors 0-100", "[Other]"),
        ("unload", "hang", "[]"),
    ] {
        let host = Host::of([Script::plain().on(call, action)]);
        assert_eq!(user(&host, &[], true), format!("[\"Example GPU\"] {kinds}\n"));
    }
}

#[test]
fn what_drivers_print_goes_to_the_observer_or_nowhere() {
    let host = Host::of([Script::plain().on("load", "stdout one").on("load", "stderr two")]);
    assert_eq!(user(&host, &[], true), HEALTHY);
    assert_eq!(user(&host, &["observed"], true), format!("{HEALTHY}[\"one\", \"two\"]\n"));
}

#[test]
fn a_cheap_probe_creates_no_context() {
    let host = Host::of([Script::plain()]);
    for (mode, builds) in [("cheap", false), ("full", true)] {
        assert_eq!(user(&host, &[mode], true), HEALTHY);
        assert_eq!(host.take_calls().iter().any(|call| call == "clCreateContext"), builds);
    }
}

#[test]
fn without_a_worker_there_is_an_error_and_no_second_main() {
    let output = user(&Host::of([Script::plain()]), &[], false);
    assert!(
        output.starts_with("NoWorker: ") && output.contains("run_worker_if_requested"),
        "{output}"
    );
}

#[test]
fn a_clinfo_binary_can_be_the_worker() {
    let host =
        Host::of([Script::plain(), Script::named("A").on("load", "abort"), Script::named("B")]);
    assert_eq!(
        user(&host, &["worker", tools::OURS], false),
        "[\"Example GPU\", \"B GPU\"] [Crash]\n"
    );
}

#[test]
fn a_program_that_is_no_worker_is_an_error_that_blames_no_driver() {
    let host = Host::of([Script::plain()]);
    let original = tools::reference().display().to_string();
    for (program, cause) in [
        ("/nonexistent", "No such file"),
        ("/bin/false", "status 1"),
        (&original, "ended with status"),
    ] {
        let output = user(&host, &["worker", program], false);
        assert!(
            output.starts_with(&format!("NoWorker: cannot start {program} as a worker")),
            "{output}"
        );
        assert!(output.contains(cause), "{output}");
    }
}

#[test]
fn a_worker_of_another_version_says_both_versions() {
    let host = Host::of([Script::plain()]);
    // It passes on the request as a probe of version 0.0.1 would have made it.
    let script = format!("#!/bin/sh\nexec {} \"${{1%%=*}}=0.0.1\"\n", tools::OURS);
    run_with_input(
        host.program("sh").args(["-c", "cat >other; chmod +x other"]),
        script.as_bytes(),
    )
    .ok();
    let output = user(&host, &["worker", "./other"], false);
    let ours = format!("it is version {}", env!("CARGO_PKG_VERSION"));
    assert!(output.starts_with("NoWorker: ") && output.contains(&ours), "{output}");
    assert!(output.contains("the probe needs version 0.0.1"), "{output}");
}

#[test]
fn a_program_that_names_itself_without_the_hook_does_not_multiply() {
    let host = Host::of([Script::plain()]);
    let program = tools::example("library_user");
    let mut command = host.program(&program);
    let output = run(command.arg("worker").arg(&program).env("NO_HOOK", "1")).ok();
    assert!(output.starts_with("NoWorker: "), "{output}");
    assert_eq!(std::fs::read(host.path("main-ran")).unwrap(), b"..");
}
