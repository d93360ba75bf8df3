//! `--allow`, `--allow-file`, `--strict` and `--junit`.

use super::machine::Machine;
use crate::support::{Loader, Script, clinfo};

/// With a warning, `library-not-found`.
fn with_leftover() -> Machine {
    let machine = Machine::working(Loader::OclIcd);
    machine.host.register("nvidia", "/nonexistent/libnvidia-opencl.so.1");
    machine
}

/// With that warning and an error, `driver-crash`.
fn with_crash() -> Machine {
    let machine = with_leftover();
    machine.driver("bad", Script::plain().on("load", "stderr <last> words").on("load", "abort"));
    machine
}

#[test]
fn an_allowed_finding_is_shown_and_does_not_count() {
    let machine = with_crash();
    machine.run(&["--allow", "library-not-found"]).expect_status(1);
    let run = machine.run(&["--allow", "Driver_Crash"]).expect_status(0);
    run.prints("allowed[driver-crash]").prints("0 errors, 1 warning, ").prints(", 1 allowed\n");
    let json = machine.run(&["--json", "--allow", "driver-crash"]).expect_status(0).json();
    let first = &json["findings"][0];
    assert_eq!((&first["severity"], &first["allowed"]), (&"error".into(), &true.into()));
    assert_eq!(json["findings"][1]["allowed"], false);
}

#[test]
fn strict_fails_on_a_warning_and_not_on_a_note() {
    let machine = with_leftover();
    machine.run(&[]).expect_status(0);
    machine.run(&["--strict"]).expect_status(1);
    let run = machine.run(&["--strict", "--allow", "no-device,library-not-found"]);
    run.expect_status(0);

    let with_note = Machine::working(Loader::Nvidia);
    with_note.file("/usr/lib/libOpenCL.so.1", "");
    with_note.run(&["--strict"]).expect_status(0).prints("note[several-loaders]");
}

#[test]
fn an_entry_of_an_allow_file_that_no_longer_fires_is_named() {
    let machine = with_leftover();
    let known = machine.file("/known.txt", "library-not-found  # a leftover\ndriver-hang\n");
    let options = ["--allow-file", known.to_str().unwrap(), "--strict"];
    machine
        .run(&options[..2])
        .expect_status(0)
        .complains("known.txt:2: driver-hang no longer fires");
    machine.run(&options).expect_status(1);
    machine.file("/known.txt", "library-not-found\n");
    machine.run(&options).ok();
}

#[test]
fn an_id_that_no_cause_has_is_bad_usage() {
    clinfo(&["doctor", "--allow", "driver-crsh"]).expect_status(2).complains("driver-crash");
    let machine = Machine::new(Loader::OclIcd);
    let known = machine.file("/known.txt", "\nmin-samplers\n");
    let run = machine.run(&["--allow-file", known.to_str().unwrap()]).expect_status(2);
    assert_eq!(run.complains("known.txt:2").stdout, "");
}

#[test]
fn junit_has_a_case_for_each_cause() {
    let machine = with_crash();
    let file = machine.host.path("doctor.xml");
    let case_of = |options: &[&str], id: &str| {
        machine.run(&[&["--junit", file.to_str().unwrap()], options].concat()).expect_status(1);
        let xml = std::fs::read_to_string(&file).unwrap();
        let name = format!(" name=\"{id}\"");
        xml.split("<testcase").find(|case| case.contains(&name)).unwrap().to_owned()
    };
    let crash = case_of(&[], "driver-crash");
    assert!(crash.contains("<failure") && crash.contains("&lt;last&gt; words"), "{crash}");
    for (options, id, element) in [
        (&[][..], "library-not-found", Some("<system-out")),
        (&["--strict"], "library-not-found", Some("<failure")),
        (&["--allow", "library-not-found"], "library-not-found", Some("<skipped")),
        (&["--strict"], "no-device", None),
    ] {
        let case = case_of(options, id);
        let found =
            ["<failure", "<skipped", "<system-out"].into_iter().find(|tag| case.contains(tag));
        assert_eq!(found, element, "{case}");
    }
}
