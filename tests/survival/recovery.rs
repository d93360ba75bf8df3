//! What a fault costs, and what is said about it.

use super::{TIMEOUT, run_timed};
use crate::support::*;
use serde_json::json;

fn names(host: &Host) -> Run {
    host.run(&["--prop", "CL_PLATFORM_NAME"])
}

#[test]
fn a_fault_in_one_query_costs_that_answer_alone() {
    let script = Script::rich().devices(2);
    let whole = Host::of([script.clone()]).run(&["--raw"]).ok();
    let run = Host::of([script.on("device:101f@1", "segfault")]).run(&["--raw"]).expect_status(3);
    let changed: Vec<_> = whole
        .lines()
        .zip(run.stdout.lines())
        .filter(|(a, b)| a != b)
        .map(|(_, line)| line)
        .collect();
    assert_eq!(
        changed,
        [
            "[EX/1]    CL_DEVICE_GLOBAL_MEM_SIZE                       <error: no answer, the driver crashed with SIGSEGV in clGetDeviceInfo>"
        ]
    );
    // The one more line says that the report is incomplete.
    assert_eq!(whole.lines().count() + 1, run.stdout.lines().count());
}

#[test]
fn a_parent_that_ignores_sigchld_changes_nothing_but_the_wording() {
    let host = Host::of([Script::plain().on("device:1002", "abort")]);
    let run = run(host.program("env").args(["--ignore-signal=CHLD", tools::OURS])).expect_status(3);
    assert_eq!(
        run.complains("crashed with an unknown signal").value("Max clock frequency"),
        "1800MHz"
    );
}

#[test]
fn restarts_are_bounded() {
    let host = Host::of([Script::rich().devices(50).on("device:*", "abort")]);
    host.run(&[])
        .expect_status(3)
        .complains("keeps failing")
        .prints("not asked after repeated faults");
    assert!(host.take_calls().iter().filter(|call| *call == "load").count() <= 15);
}

#[test]
fn a_wedged_device_spares_its_healthy_twin() {
    let host = Host::of([Script::plain().devices(2).on("device:*@0", "hang")]);
    let run = run_timed(&host, &["--raw"]).expect_status(3);
    assert_eq!(run.stderr.matches("hung for").count(), 2);
    assert!(
        run.stdout
            .lines()
            .filter(|line| line.starts_with("[EX/1]"))
            .all(|line| !line.contains("error:"))
    );
    assert_eq!(run.values("CL_DEVICE_NAME")[1], "Example GPU");
}

#[test]
fn a_driver_that_always_hangs_gets_the_whole_timeout_twice() {
    let host = Host::of([Script::plain()
        .devices(8)
        .on("device:*", "hang")
        .on("clCreateContext*", "hang")]);
    let run = run_timed(&host, &[]).expect_status(3);
    assert_eq!(run.stderr.matches(&format!("hung for {TIMEOUT} s")).count(), 2);
}

#[test]
fn the_indices_assume_that_the_culprit_is_removed() {
    for loader in Loader::BOTH {
        let scripts = ["A", "Evil", "B", "C", "D"].map(Script::named);
        let host = Host::new(loader).with(scripts.clone());
        let mut expected = names(&host).values("CL_PLATFORM_NAME").join(" ");
        expected = expected.replace("Evil ", "");
        host.library("driver1", scripts[1].clone().on("load", "abort"));
        let run = names(&host).expect_status(3);
        assert_eq!(run.values("CL_PLATFORM_NAME").join(" "), expected);
        run.complains("Applications will fail the same way")
            .complains("indices in this report assume that it is removed");
    }
}

#[test]
fn a_culprit_named_in_a_variable_is_found() {
    let host = Host::new(Loader::Nvidia).with([Script::named("Listed")]);
    let libraries = [
        host.library("evil", Script::plain().on("load", "segfault")),
        host.library("good", Script::named("Named")),
    ];
    let report = run(host
        .command(&["--prop", "CL_PLATFORM_NAME"])
        .env("OCL_ICD_FILENAMES", libraries.join(":")))
    .expect_status(3);
    assert_eq!(report.complains("evil.so crashed").values("CL_PLATFORM_NAME"), ["Named", "Listed"]);
}

#[test]
fn an_empty_file_that_hangs_nvidias_loader_is_named() {
    let host = Host::new(Loader::Nvidia).with([Script::named("A"), Script::named("B")]);
    std::fs::write(host.vendors().join("blank.icd"), "\n").unwrap();
    let run = run_timed(&host, &["-l"]).expect_status(3);
    run.complains("blank.icd is empty, and the loader hung").prints("A GPU").prints("B GPU");
}

#[test]
fn a_real_driver_is_reported_beside_a_culprit() {
    let host = Host::of([Script::plain().on("load", "segfault")]).with_real(&[Real::Pocl]);
    let alone = Host::real(&[Real::Pocl]).run(&[]).ok();
    assert_eq!(host.run(&[]).expect_status(3).stdout, alone + "This report is incomplete.\n");
}

#[test]
fn without_a_temporary_directory_the_rest_are_asked_one_by_one() {
    let host =
        Host::of([Script::named("A"), Script::plain().on("load", "abort"), Script::named("B")]);
    run(host.command(&["-l"]).env("TMPDIR", "/nonexistent"))
        .expect_status(3)
        .prints("A GPU")
        .prints("B GPU");
}

#[test]
fn drivers_that_die_only_together_are_all_reported_and_the_pair_is_named() {
    for loader in Loader::BOTH {
        for place in ["clGetPlatformIDs", "clBuildProgram"] {
            let jealous = Script::named("B").on(place, "abort").line(&["beside", "driver0.so"]);
            let host = Host::new(loader).with([Script::named("A"), jealous, Script::named("C")]);
            let run = host.run(&["--json"]).expect_status(3);
            let report = run.json();
            for index in 0..3 {
                assert_eq!(
                    report["devices"][index]["online"][0]["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"],
                    64,
                    "{place}"
                );
            }
            let [problem] = &report["clinfo"]["problems"].as_array().unwrap()[..] else {
                panic!("{}", run.stderr)
            };
            assert_eq!(problem["kind"], "clash");
            assert!(
                run.stderr.contains("driver0.so")
                    && run.stderr.contains("driver1.so")
                    && !run.stderr.contains("driver2.so")
            );
        }
    }
}

#[test]
fn a_failed_device_list_is_shown_with_its_error() {
    for loader in Loader::BOTH {
        for (action, error) in [
            ("error -6", "<CL_OUT_OF_HOST_MEMORY: error -6>"),
            ("abort", "<error: no answer, the driver crashed with SIGABRT in clGetDeviceIDs>"),
        ] {
            let host = Host::new(loader)
                .with([Script::named("Good"), Script::named("Bad").on("clGetDeviceIDs", action)]);
            assert_eq!(host.run(&[]).expect_status(3).values("Number of devices"), ["1", error]);
            assert_eq!(
                host.run(&["--json"]).json()["devices"][1],
                json!({"online": [], "error": error})
            );
            host.run(&["-l"])
                .expect_status(3)
                .prints(&format!("Platform #1: Bad\n `-- {error}"))
                .complains("driver1.so");
        }
    }
}

#[test]
fn a_fault_after_the_last_answer_costs_nothing() {
    let whole = Host::of([Script::plain()]).run(&[]).ok();
    for action in ["segfault", "hang"] {
        assert_eq!(
            Host::of([Script::plain().on("unload", action).on("clReleaseContext", action)])
                .run(&[])
                .ok(),
            whole
        );
    }
}

#[test]
fn a_dead_drivers_output_is_quoted_by_its_ends() {
    let talkative = (1..=50).fold(Script::plain(), |script, line| {
        script.on("clBuildProgram", &format!("stderr line {line}"))
    });
    let run = Host::of([talkative.on("clBuildProgram", "abort")]).run(&["--json"]).expect_status(3);
    let output = run.complains("line 25\n").json()["clinfo"]["problems"][0]["output"].take();
    assert_eq!(
        [&output[0], &output[20], &output[40]],
        ["line 1", "... 10 lines omitted ...", "line 50"]
    );
}

#[test]
fn pocl_debug_still_works() {
    let host = Host::real(&[Real::Pocl]);
    let debugged = run(host.command(&["--raw"]).env("POCL_DEBUG", "all")).expect_status(0);
    assert_eq!(debugged.complains("POCL").stdout, host.run(&["--raw"]).ok());
}

#[test]
fn a_terminal_shows_what_a_long_wait_is_for() {
    // The call lasts until the terminal has shown it.
    let wait = "shell until grep -q 's for clBuildProgram' screen; do sleep 0.1; done";
    let host = Host::of([Script::plain().on("clBuildProgram", wait)]);
    let session = format!("stty cols 200 rows 50; '{}' --raw --timeout=60", tools::OURS);
    let mut terminal = host.program(tools::installed("/usr/bin/script", "bsdutils"));
    run(terminal.args(["--flush", "-qec", &session, "screen"]))
        .expect_status(0)
        .prints("s for clBuildProgram in ")
        .prints("driver0.so");
}
