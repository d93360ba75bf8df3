//! Signals, and what a run leaves behind.

use super::run_timed;
use crate::support::*;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

/// The living processes that have this host's environment.
fn processes(host: &Host) -> Vec<PathBuf> {
    let mark = format!("TMPDIR={}", host.path("tmp").display());
    let all = std::fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().path());
    all.filter(|process| {
        String::from_utf8_lossy(&std::fs::read(process.join("environ")).unwrap_or_default())
            .contains(&mark)
    })
    .collect()
}

fn temporary_files(host: &Host) -> usize {
    std::fs::read_dir(host.path("tmp")).unwrap().count()
}

fn wait_for_the_build(host: &Host) {
    let calls = || std::fs::read_to_string(host.path("calls")).unwrap_or_default();
    eventually("the build", || calls().contains("clBuildProgram"));
}

/// With a culprit set aside, the others are asked through a temporary directory.
fn stuck_in_recovery() -> Host {
    Host::of([
        Script::plain().on("load", "abort"),
        Script::named("A")
            .on("clCreateProgramWithSource", "shell sleep 3600 &")
            .on("clBuildProgram", "hang"),
        Script::named("B"),
    ])
}

#[test]
fn a_signal_leaves_no_worker_and_no_file() {
    for (signal, whole_group) in
        [(Signal::INT, true), (Signal::TERM, false), (Signal::KILL, false), (Signal::KILL, true)]
    {
        let host = stuck_in_recovery();
        // A script's background job ignores SIGINT, and so would all that these tests start.
        let mut main = host
            .program("env")
            .args(["--default-signal", tools::OURS, "--timeout=1000"])
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_for_the_build(&host);
        // Ourselves, the janitor, the worker and its child.
        eventually("the child", || processes(&host).len() >= 4 && temporary_files(&host) == 1);
        let kill = if whole_group { kill_process_group } else { kill_process };
        kill(Pid::from_child(&main), signal).unwrap();
        main.wait().unwrap();
        eventually("the clean-up", || processes(&host).is_empty() && temporary_files(&host) == 0);
    }
}

#[test]
fn a_finished_run_leaves_nothing() {
    let host = stuck_in_recovery();
    run_timed(&host, &["--raw"]).expect_status(3);
    eventually("the clean-up", || processes(&host).is_empty() && temporary_files(&host) == 0);
}

/// A plain child, one in a session of its own, and a daemon. Each shell is gone before the call ends.
const CHILDREN: &str = "shell sleep 3600 & setsid sleep 3600 & (setsid sleep 3600 &)";

#[test]
fn what_a_hung_driver_has_started_ends_with_it() {
    let host = Host::of([Script::plain().on("device:1002", CHILDREN).on("device:1002", "hang")]);
    run_timed(&host, &["--raw"]).expect_status(3).complains("COMPUTE_UNITS");
    eventually("the clean-up", || processes(&host).is_empty());
}

#[test]
fn a_drivers_child_ends_when_the_driver_crashes_or_hangs_at_exit() {
    for (call, action) in [("device:1002", "abort"), ("unload", "hang")] {
        let host = Host::of([Script::plain().on(call, "shell sleep 3600 &").on(call, action)]);
        host.run(&["--raw"]);
        eventually("the clean-up", || processes(&host).is_empty());
    }
}

#[test]
fn a_first_process_that_collects_no_orphans_gets_no_zombie() {
    let host =
        Host::of([Script::plain().on("load", "abort"), Script::named("A"), Script::named("B")]);
    // The shell becomes cat, which never waits for a child.
    let runs = r#"mkfifo done; (for i in 1 2 3; do "$0" -l; done >/dev/null 2>&1
        cat /proc/1/task/1/children >done) & echo $!; exec cat done"#;
    let mut command = host.program(tools::installed("/usr/bin/unshare", "util-linux"));
    let run = run(command.args(["-Urpf", "--mount-proc", "sh", "-c", runs, tools::OURS])).ok();
    let (subshell, children) = run.split_once('\n').unwrap();
    assert_eq!(children.trim(), subshell);
}

#[test]
fn a_driver_that_hangs_at_exit_does_not_keep_its_worker() {
    let host = Host::of([Script::plain().on("unload", "hang")]);
    host.run(&[]).ok();
    eventually("the clean-up", || processes(&host).is_empty());
}

#[test]
fn a_worker_never_holds_our_streams() {
    let host = Host::of([Script::plain().on("clBuildProgram", "hang")]);
    let mut main = host
        .command(&["--timeout=1000"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_for_the_build(&host);
    let ours = PathBuf::from(format!("/proc/{}", main.id()));
    let streams = [0, 1, 2].map(|fd| std::fs::read_link(ours.join(format!("fd/{fd}"))).unwrap());
    let worker = processes(&host).into_iter().find(|process| *process != ours).unwrap();
    let held: Vec<_> = std::fs::read_dir(worker.join("fd"))
        .unwrap()
        .flat_map(|fd| std::fs::read_link(fd.unwrap().path()))
        .collect();
    main.kill().unwrap();
    main.wait().unwrap();
    assert!(held.len() >= 3 && streams.iter().all(|stream| !held.contains(stream)), "{held:?}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let host = Host::of([Script::rich().devices(20)]);
    let mut main = host.command(&[]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(main.stdout.take());
    let output = main.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    eventually("the clean-up", || processes(&host).is_empty());
}

#[test]
fn time_spent_stopped_is_no_hang() {
    // The driver stops us, as Ctrl-Z would, for a day by the test clock. Its call goes on until we
    // have read that clock again.
    let pause = [
        "shell read -r _ _ _ supervisor _ </proc/$PPID/stat",
        "kill -STOP $supervisor",
        "until grep -q 'State:.T' /proc/$supervisor/status; do sleep 0.01; done",
        ": >skip-a-day",
        "kill -CONT $supervisor",
        "while [ -e skip-a-day ]; do sleep 0.01; done",
    ];
    let host = Host::of([Script::plain().on("device:1002", &pause.join("; "))]);
    run(super::with_test_clock(&mut host.command(&["--raw"]))).ok();
}
