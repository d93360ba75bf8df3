//! However the program is started, and whatever the system allows it.

use super::{answers, json_of, problems};
use crate::support::*;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// The dynamic linker that this test was started with.
fn linker() -> String {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    maps.split_whitespace().find(|word| word.contains("/ld-")).unwrap().into()
}

/// `cp` makes it, since a file that this process has open for writing cannot be started.
fn copy_of_ours(host: &Host) -> String {
    let copy = host.path("clinfo").display().to_string();
    assert!(Command::new("cp").args([tools::OURS, &copy]).status().unwrap().success());
    copy
}

fn recovering() -> [Script; 3] {
    [Script::named("A"), Script::plain().on("load", "abort"), Script::named("B")]
}

#[test]
fn it_can_be_started_through_the_dynamic_linker() {
    let host = Host::of(recovering());
    let started = run(host.program(linker()).args([tools::OURS, "--json"])).expect_status(3);
    assert_eq!(answers(&started), answers(&json_of(&host)));
}

#[test]
fn the_linkers_options_reach_the_worker() {
    let host = Host::of([Script::plain()]);
    let mut command = host.program(linker());
    command.arg("--library-path").arg(tools::nvidia_loader()).args(["--argv0", "x", tools::OURS]);
    assert_eq!(
        run(&mut command).ok(),
        Host::new(Loader::Nvidia).with([Script::plain()]).run(&[]).ok()
    );
}

#[test]
fn the_binary_may_be_replaced_or_removed_during_a_run() {
    for through_linker in [false, true] {
        for change in ["rm -f clinfo", "rm -f clinfo; cp /bin/true clinfo"] {
            let upgrade =
                Script::plain().in_load("first", |it| it.on("load", &format!("shell {change}")));
            let host =
                Host::of([Script::named("A"), upgrade.on("load", "abort"), Script::named("B")]);
            let ours = copy_of_ours(&host);
            let mut command = host.program(if through_linker { linker() } else { ours.clone() });
            let run = run(command.args(through_linker.then_some(&ours)).arg("--json"));
            assert_eq!(problems(run.prints("A GPU").prints("B GPU")), ["crash driver1.so"]);
        }
    }
}

#[test]
fn a_worker_that_cannot_start_is_no_drivers_fault() {
    // The library is there for the supervisor, and is broken before the second worker starts.
    let breaking =
        Script::plain().on("device:1002", "shell : > libgcc_s.so.1").on("device:1002", "abort");
    let host = Host::of([breaking]);
    let run = run(host.command(&["--json"]).env("LD_LIBRARY_PATH", host.path(""))).expect_status(3);
    run.complains("cannot start a worker process: it ended with status 127")
        .complains("libgcc_s.so.1");
    assert_eq!(problems(run.prints("Example GPU")), ["crash driver0.so", "other"]);
}

/// With `--nofile=N` or `--nproc=N`. A user namespace has its own count of processes, but root is
/// exempt from it.
fn limited(host: &Host, limit: &str) -> Run {
    std::fs::set_permissions(host.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    std::fs::set_permissions(host.path("tmp"), PermissionsExt::from_mode(0o777)).unwrap();
    let mut command = host.program(tools::installed("/usr/bin/setpriv", "util-linux"));
    if rustix::process::getuid().is_root() {
        command.args(["--reuid=65534", "--regid=65534", "--clear-groups"]);
    }
    run(command.args(["unshare", "--user", "prlimit", limit, &copy_of_ours(host), "--json"]))
}

#[test]
fn recovery_gets_by_with_few_processes_or_descriptors() {
    let processes = (2..=6).map(|count| format!("--nproc={count}"));
    for limit in processes.chain((9..=14).map(|count| format!("--nofile={count}"))) {
        let host = Host::of(recovering());
        let run = limited(&host, &limit).expect_status(3);
        let found = problems(run.prints("A GPU").prints("B GPU"));
        assert_eq!(found[0], "crash driver1.so", "{limit}");
        assert!(
            found.len() == 1
                || run.stderr.contains("one by one") && run.stderr.contains("os error"),
            "{run:?}"
        );
    }
}

#[test]
fn with_no_room_for_a_worker_the_cause_is_given() {
    for (limit, cause) in
        [("--nproc=1", "temporarily unavailable"), ("--nofile=5", "Too many open files")]
    {
        let run = limited(&Host::of(recovering()), limit).expect_status(3);
        assert_eq!(
            problems(run.complains("cannot start a worker process").complains(cause)),
            ["other"]
        );
    }
}
