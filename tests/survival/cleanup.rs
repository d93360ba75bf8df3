//! Signals, and what a run leaves behind.

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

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

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    assert!(
        (0..3000).any(|_| holds() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }),
        "never happened: {what}"
    );
}

fn wait_for_the_build(host: &Host) {
    let calls = || std::fs::read_to_string(host.path("calls")).unwrap_or_default();
    eventually("the build", || calls().contains("clBuildProgram"));
}

/// With a culprit set aside, the others are asked through a temporary directory.
fn stuck_in_recovery() -> Host {
    Host::of([
        Script::plain().on("load", "abort"),
        Script::named("A").on("clBuildProgram", "hang"),
        Script::named("B"),
    ])
}

#[test]
fn a_signal_leaves_no_worker_and_no_file() {
    for (signal, whole_group) in
        [(Signal::INT, true), (Signal::TERM, false), (Signal::KILL, false), (Signal::KILL, true)]
    {
        let host = stuck_in_recovery();
        let mut main = host
            .command(&["--timeout=1000"])
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_for_the_build(&host);
        assert_eq!((processes(&host).len(), temporary_files(&host)), (3, 1));
        let kill = if whole_group { kill_process_group } else { kill_process };
        kill(Pid::from_child(&main), signal).unwrap();
        main.wait().unwrap();
        eventually("the clean-up", || processes(&host).is_empty() && temporary_files(&host) == 0);
    }
}

#[test]
fn a_finished_run_leaves_nothing() {
    let host = stuck_in_recovery();
    host.run(&["--raw", "--timeout=2"]).expect_status(3);
    eventually("the clean-up", || processes(&host).is_empty() && temporary_files(&host) == 0);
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
    let host = Host::of([Script::plain()
        .on("clBuildProgram", "sleep 300")
        .on("clBuildProgram", "sleep 300")]);
    let mut main = host
        .command(&["--raw", "--timeout=3"])
        .process_group(0)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_for_the_build(&host);
    kill_process_group(Pid::from_child(&main), Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_secs(4));
    kill_process_group(Pid::from_child(&main), Signal::CONT).unwrap();
    assert!(main.wait().unwrap().success());
}
