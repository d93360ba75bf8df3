//! A program behaves under doctor as it does alone.

use super::site::{Answer, Site, Started, require_root};
use crate::support::{Run, eventually, run_with_input, tools};
use std::fs::File;

#[test]
fn it_keeps_its_input_and_its_output_goes_to_stderr() {
    let site = Site::new();
    let line =
        "$doctor --json -- sh -c 'cat; cat /usr/lib/*/libOpenCL.so.1 vendors/* >/dev/null; exit 7'";
    let run = run_with_input(&mut site.command(line), b"typed\n").expect_status(0);
    run.complains("clinfo: waiting until the program ends").complains("\ntyped\n");
    let answer = Answer::of(run);
    answer.says("sh never opened OpenCL").says("ended with status 7");
    assert!(answer.ids("note").contains(&"program-never-opens-opencl"));
}

#[test]
fn a_program_that_cannot_be_started_is_bad_usage() {
    let site = Site::new();
    for (program, cause) in [("./absent", "No such file"), ("./lister.c", "Permission denied")] {
        let run = site.shell(&format!("$doctor -- {program}")).expect_status(2);
        assert_eq!(run.complains(&format!("cannot start {program}: {cause}")).stdout, "");
    }
    site.shell("$doctor --pid 1 -- true").expect_status(2).complains("cannot be used with");
    site.shell("$doctor --pid 4294967295").expect_status(2).complains("there is no process");
}

#[test]
fn a_launcher_may_end_before_its_program() {
    let site = Site::new();
    site.launcher("(sleep 0.3; POCL_DEVICES=none ./linked) &");
    site.doctor("./launch").has_only_error("program-variable");
}

#[test]
fn a_thread_may_outlive_the_main_one() {
    let site = Site::new();
    let answer = site.fails("./linked OCL_ICD_VENDORS=empty orphan", "program-variable");
    assert!(!answer.ids("note").contains(&"program-never-opens-opencl"));
}

#[test]
fn a_second_attempt_at_a_command_stands_for_the_first() {
    let site = Site::new();
    site.works("sh -c 'POCL_DEVICES=none ./linked || ./linked'");
    site.doctor("sh -c 'POCL_DEVICES=none ./linked; ./linked thread'")
        .has_only_error("program-variable");
}

#[test]
fn doctor_answers_at_an_interrupt_and_its_timeout_ends_no_program() {
    let site = Site::new();
    let line = format!(
        "exec env --default-signal=INT {} doctor --json --timeout 0.05 -- ./linked stay",
        tools::OURS
    );
    let mut command = site.command(&line);
    let [stdout, stderr] = ["out", "err"].map(|name| File::create(site.path(name)).unwrap());
    let mut doctor = Started(command.stdout(stdout).stderr(stderr).spawn().unwrap());
    let read = |name| std::fs::read_to_string(site.path(name)).unwrap();
    eventually("the program lists its devices", || read("err").contains("the program has 1"));
    site.shell(&format!("sleep 0.2; kill -INT {}", doctor.0.id())).expect_status(0);
    let status = doctor.0.wait().unwrap().code().unwrap();
    Answer::of(Run { status, stdout: read("out"), stderr: read("err") })
        .says("It was ended by SIGINT")
        .says("linked uses");
}

#[test]
fn a_debugger_works_under_doctor() {
    let site = Site::new();
    tools::installed("/usr/bin/strace", "strace");
    site.doctor("strace -o /dev/null true").says("ended with status 0").says("our tracing stopped");
}

/// A process has one tracer at most, so under strace the system refuses us.
#[test]
fn without_tracing_the_linkers_log_still_shows_the_loader() {
    let site = Site::new();
    tools::installed("/usr/bin/strace", "strace");
    let doctor = |program: &str| {
        let strace = "strace -f --seccomp-bpf -e trace=none -o /dev/null";
        Answer::of(site.shell(&format!("{strace} $doctor --json -- {program}")))
    };
    let answer = doctor("./opens libOpenCL.so.2");
    answer.says("does not allow tracing").has_only_error("program-misses-loader");
    assert_eq!(doctor("./linked").says("does not allow tracing").devices(), Some(1));
}

#[test]
fn a_setuid_helper_keeps_its_privileges() {
    require_root();
    let site = Site::new();
    // The helper is setuid to an account that owns nothing.
    site.shell(&format!(
        "cp {} clinfo && install -o 54321 -m 4755 /usr/bin/id helper",
        tools::OURS
    ))
    .expect_status(0);
    site.launcher("[ \"$(./helper -u)\" = 54321 ] || export POCL_DEVICES=none\nexec ./linked");
    let as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups";
    site.shell(&format!("{as_nobody} ./launch")).expect_status(0);
    let line =
        format!("{as_nobody} ./clinfo doctor --json --timeout 120 --sysroot root -- ./launch");
    assert_eq!(Answer::of(site.shell(&line).expect_status(0)).devices(), Some(1));
}

#[test]
fn a_long_job_runs_freely_once_it_has_its_drivers() {
    let site = Site::new();
    site.works("./linked busy").says("gets just what").run.complains("it runs freely");
    site.doctor("./linked busy-child").run.complains("it runs freely");
    site.launcher("./linked busy && POCL_DEVICES=none ./linked");
    site.fails("./launch", "program-variable");
}

#[test]
fn a_leak_check_works_at_the_end_of_a_long_job() {
    let site = Site::new();
    site.shell("cc -fsanitize=leak -o checked lister.c -lOpenCL").expect_status(0);
    // A driver's own leaks would change the status.
    let answer = site.doctor("env LSAN_OPTIONS=exitcode=0 ./checked busy");
    answer.says("ended with status 0").run.complains("it is stopped");
    assert!(!answer.run.stderr.contains("fatal error"), "{}", answer.run.stderr);
}
