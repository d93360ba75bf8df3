//! A fault is pinned on the driver that caused it, or on none.

use super::{TIMEOUT, answers, json_of, problems, run_timed};
use crate::support::*;
use std::os::unix::process::CommandExt;

fn pair() -> [Script; 2] {
    [Script::named("A"), Script::named("B")]
}

/// B's thread acts while A is in the call.
fn with_thread(loader: Loader, call: &str, action: &str) -> Host {
    let [a, b] = pair();
    Host::new(loader).with([a.on(call, "wake-thread"), b.on("load", &format!("thread {action}"))])
}

#[test]
fn a_drivers_thread_is_blamed_and_not_the_call_that_it_interrupts() {
    for loader in Loader::BOTH {
        let whole = answers(&json_of(&Host::new(loader).with(pair())));
        for call in ["clCreateContext", "device:1002"] {
            for (action, kind) in [("segfault", "crash"), ("abort", "crash"), ("exit 7", "exit")] {
                let run = json_of(&with_thread(loader, call, action)).expect_status(3);
                assert_eq!(problems(&run), [format!("{kind} driver1.so")], "{}", run.stderr);
                run.complains("in a thread of its own");
                assert_eq!(answers(&run), whole, "{action} during {call}");
            }
        }
    }
}

#[test]
fn a_thread_that_crashes_while_the_loader_lists_costs_its_driver_alone() {
    let run = json_of(&with_thread(Loader::OclIcd, "clGetDeviceIDs", "segfault")).expect_status(3);
    assert_eq!(problems(&run), ["crash driver1.so"]);
    assert_eq!(answers(&run), answers(&json_of(&Host::of([Script::named("A")]))));
}

#[test]
fn a_death_that_leaves_no_evidence_names_no_driver() {
    let [a, b] = pair();
    let once = b.in_load("first", |it| it.on("load", "thread kill-process 9"));
    let run = json_of(&Host::of([a.on("device:1002", "wake-thread"), once])).expect_status(3);
    assert_eq!(problems(&run), ["crash"]);
    run.complains("crashed with SIGKILL, and there is no telling which");
    assert_eq!(answers(&run), answers(&json_of(&Host::of(pair()))));
}

#[test]
fn a_crash_that_does_not_repeat_is_no_clash() {
    for loader in Loader::BOTH {
        for others in 0..3 {
            let drivers = |first| {
                [first, Script::named("B"), Script::named("C")].into_iter().take(1 + others)
            };
            let once = Script::plain().in_load("first", |it| it.on("load", "abort"));
            let run = json_of(&Host::new(loader).with(drivers(once))).expect_status(3);
            run.complains(
                "driver0.so crashed with SIGABRT in clGetPlatformIDs, but that did not repeat",
            );
            assert_eq!(problems(&run), ["crash driver0.so"]);
            assert_eq!(
                answers(&run),
                answers(&json_of(&Host::new(loader).with(drivers(Script::plain()))))
            );
        }
    }
}

#[test]
fn two_drivers_that_each_fail_are_no_clash() {
    let [a, b] = pair();
    let once = a.in_load("first", |it| it.on("device:1002", "abort"));
    let run = json_of(&Host::of([once, b.on("device:1002", "abort")])).expect_status(3);
    assert_eq!(problems(&run), ["crash driver0.so", "crash driver1.so"]);
}

#[test]
fn a_clash_is_found_without_a_temporary_directory() {
    let [a, b] = pair();
    let host = Host::of([a, b.on("clBuildProgram", "abort").line(&["beside", "driver0.so"])]);
    let run = run(host.command(&["--json"]).env("TMPDIR", "/nonexistent")).expect_status(3);
    assert_eq!(problems(&run), ["clash driver1.so driver0.so"]);
}

#[test]
fn a_platform_handle_that_is_no_object_is_its_drivers_fault() {
    for (handle, kind) in [("0", "list-failed"), ("16", "crash")] {
        for others in 0..2 {
            let bad = Script::named("Bad").line(&["platform-handle", handle]);
            let host = Host::of([bad, Script::named("Good")].into_iter().take(1 + others));
            let run = host.run(&["-l", "--json"]).expect_status(3);
            let found = problems(&run);
            assert!(
                !found.is_empty() && found.iter().all(|it| !it.starts_with("clash")),
                "{found:?}"
            );
            if others == 1 || handle == "0" {
                assert!(
                    [format!("{kind} driver0.so"), "crash driver0.so".into()].contains(&found[0]),
                    "{found:?}"
                );
            }
            assert_eq!(run.stdout.contains("Good GPU"), others == 1);
        }
    }
}

#[test]
fn a_signal_that_would_end_an_application_is_a_crash() {
    for (action, signal, name) in [
        ("raise", libc::SIGSEGV, "SIGSEGV"),
        ("raise", libc::SIGBUS, "SIGBUS"),
        ("raise", libc::SIGPIPE, "SIGPIPE"),
        ("kill-process", libc::SIGSEGV, "SIGSEGV"),
        ("kill-group", libc::SIGTERM, "SIGTERM"),
        ("kill-group", libc::SIGINT, "SIGINT"),
        ("kill-group", libc::SIGKILL, "SIGKILL"),
    ] {
        let [a, b] = pair();
        let host = Host::of([a.on("device:1002", &format!("{action} {signal}")), b]);
        // The group is the test's own, in case the signal does get out of the worker.
        let mut caller = host.program("env");
        caller.args(["--default-signal", "sh", "-c", "\"$0\" --json; echo $? >&2", tools::OURS]);
        let run = run(caller.process_group(0)).expect_status(0);
        run.complains(&format!("crashed with {name} in clGetDeviceInfo")).complains("\n3\n");
        assert_eq!(problems(&run), ["crash driver0.so"]);
    }
}

/// Closes whatever the test's own callers have left open, so that a driver cannot write to it.
fn without_inherited_descriptors(host: &Host, options: &[&str]) -> Run {
    let close = r#"for path in /proc/$$/fd/*; do fd=${path##*/}; ((fd > 2)) && exec {fd}>&-; done
        NO_INHERITED_DESCRIPTORS=1 exec "$0" "$@""#;
    run(host.program("bash").args(["-c", close, tools::OURS]).args(options))
}

#[test]
fn a_driver_may_use_descriptors_that_are_not_its_own() {
    for options in [&["--raw"][..], &["selftest"]] {
        let whole = Host::of([Script::plain().devices(4)]).run(options);
        for action in [
            "write-descriptors 3-1023",
            "write-descriptors 0-0",
            "close-descriptors 3-1023",
            "close-descriptors 0-0",
            "read-stdin",
        ] {
            let script = ["load", "device:1002", "clCreateContext"]
                .iter()
                .fold(Script::plain().devices(4), |script, call| script.on(call, action));
            // The log's descriptor would be closed under another thread that writes to it.
            let host = Host::of([script.clone()]);
            std::fs::write(host.path("driver0.so.script"), script.0).unwrap();
            let run = without_inherited_descriptors(&host, options).expect_status(whole.status);
            assert_eq!((&run.stdout, &run.stderr), (&whole.stdout, &whole.stderr), "{action}");
        }
    }
}

#[test]
fn a_driver_that_closes_every_descriptor_is_named_for_that() {
    let [a, b] = pair();
    let run = json_of(&Host::of([a.on("device:1002", "close-descriptors 0-1023"), b]));
    assert_eq!(problems(&run), ["other driver0.so"]);
    run.complains("closed descriptors that are not its own in clGetDeviceInfo").prints("B GPU");
}

#[test]
fn hangs_count_by_driver_and_not_by_platform() {
    for call in ["clGetDeviceIDs", "platform:0903", "device:*"] {
        let wedged = Script::named("A").line(&["platforms", "6"]).on(call, "hang");
        let host = Host::new(Loader::Nvidia).with([wedged, Script::named("B")]);
        let run = run_timed(&host, &["--raw"]).expect_status(3);
        assert_eq!(run.stderr.matches(&format!("hung for {TIMEOUT} s")).count(), 2);
        assert_eq!(run.prints("B GPU").stderr.matches("hung for").count(), 3);
    }
}

/// This also shows that the test clock keeps a slow call from being taken for a hang.
#[test]
fn a_slow_driver_is_not_blamed_for_a_hang_that_is_tried_at_the_same_time() {
    let [a, b] = pair();
    // The clock does not count a wait for another program, so this is a call that gets no processor.
    let host = Host::of([a.on("load", "hang"), b.on("load", "shell sleep 0.4")]);
    let run = run_timed(&host, &["--json", "-l"]).expect_status(3);
    assert_eq!(problems(run.prints("B GPU")), ["hang driver0.so"]);
}

/// On a busy machine an earlier call may be the one that is overdue, so this checks only the kind.
/// The tests with the test clock check the blame.
#[test]
fn a_hang_is_found_with_the_real_clock() {
    let run = Host::of([Script::plain().on("load", "hang")]).run(&["--json", "--timeout", TIMEOUT]);
    assert_eq!(run.expect_status(3).json()["clinfo"]["problems"][0]["kind"], "hang");
}
