//! `--strict`, `--allow-file` and `--junit`, and the output on a terminal.

use super::{small, sound};
use crate::support::junit;
use crate::support::{Host, Script, run_on_terminal_of, run_with_input};

/// A warning, since the test suite does not read this query.
fn misaligned() -> Script {
    sound().uints("device", 0x101A, &[1])
}

fn with_file(script: Script, text: &str) -> Host {
    let host = Host::of([script]);
    std::fs::write(host.path("known.txt"), text).unwrap();
    host
}

#[test]
fn a_warning_fails_only_a_strict_run_that_does_not_allow_it() {
    let host = Host::of([misaligned()]);
    host.run(&["lint"]).expect_status(0).prints("0 errors, 1 warning and");
    host.run(&["lint", "--strict"]).expect_status(1).prints("warning[min-data-type-align-size]");
    host.run(&["lint", "--strict", "--allow", "min-data-type-align-size"]).ok();
    Host::of([sound()]).run(&["lint", "--strict"]).ok();
}

#[test]
fn no_platform_is_said_plainly_and_fails_a_strict_run() {
    let host = Host::of([]);
    assert_eq!(host.run(&["lint"]).ok(), "nothing was checked: there is no platform\n");
    assert_eq!(host.run(&["lint", "--json"]).json()["coverage"], "nothing");
    host.run(&["lint", "--strict", "--junit", "r.xml"]).expect_status(1);
    assert_eq!(junit::not_passed(&junit::read(&host.path("r.xml"))), ["checked-in-full failure"]);
}

#[test]
fn an_allow_file_accepts_findings_and_names_its_unused_entries() {
    let text = "# Known\nmin-local-mem-size  # a small chip\n\nquery-refused:name\nformats-srgb\n";
    let host = with_file(small(), text);
    let run = host.run(&["lint", "--allow-file", "known.txt"]).expect_status(0);
    run.prints("0 errors, 0 warnings and 1 allowed");
    // The image formats were not asked for, so their rule had no chance to fire.
    assert_eq!(run.stderr, "clinfo: known.txt:4: query-refused:name no longer fires\n");
    host.run(&["lint", "--allow-file", "known.txt", "--strict"]).expect_status(1);
    let mut piped = host.command(&["lint", "--strict", "--allow-file", "-"]);
    run_with_input(&mut piped, b"min-local-mem-size").ok();
}

#[test]
fn an_entry_is_in_use_if_it_fires_in_any_report_or_might_have() {
    let host = with_file(sound(), "min-local-mem-size\n");
    let (good, names) = (host.save("good.json", &[]), host.save("names.json", &["-l"]));
    let smaller = Host::of([small()]);
    let bad = smaller.save("bad.json", &[]);
    for other in [&bad, &names] {
        host.run(&["lint", "--allow-file", "known.txt", &good, other]).ok();
    }
    host.run(&["lint", "--allow-file", "known.txt", &good]).complains("no longer fires");
}

#[test]
fn a_bad_file_is_refused_before_any_driver_is_asked() {
    let host = with_file(sound(), "node-mask\nnode-msak\n");
    let saved = host.save("saved.json", &[]);
    host.take_calls();
    for (options, words) in [
        (&["--allow-file", "known.txt"][..], "known.txt:2: 'node-msak': no rule has this id"),
        (&["--allow-file", "absent.txt"], "absent.txt"),
        (&["--allow-file", "-", "-"], "only once"),
        (&["--junit", "absent/r.xml"], "absent/r.xml"),
        (&["--junit", "saved.json", &saved], "would overwrite"),
        (&["--junit", "saved.json"], "would overwrite a file that is not JUnit XML"),
    ] {
        let run = host.run(&[&["lint"], options].concat()).expect_status(2);
        assert_eq!(run.complains(words).stdout, "");
    }
    assert_eq!(host.take_calls(), [""; 0]);
    host.run(&["lint", &saved]).ok();
}

#[test]
fn junit_has_a_case_for_each_rule_that_applied() {
    let host =
        Host::of([misaligned().ulongs("device", 0x1023, &[1]).uints("device", 0x1021, &[1])]);
    let cases = |options: &[&str]| {
        let fixed = ["lint", "--junit", "r.xml", "--allow", "min-constant-args"];
        host.run(&[&fixed, options].concat()).expect_status(1).prints("1 error, 1 warning");
        junit::read(&host.path("r.xml"))
    };
    let lenient = cases(&[]);
    assert_eq!(
        junit::not_passed(&lenient),
        ["min-local-mem-size failure", "min-constant-args skipped"]
    );
    let named = |name| lenient.iter().find(|case| case.name == name);
    assert_eq!(named("min-compute-units").unwrap().suite, "0:0 Sound GPU");
    assert!(named("min-data-type-align-size").unwrap().text.starts_with("warning: CL_DEVICE_MIN"));
    assert!(named("min-pipe-args").is_none());
    assert_eq!(junit::not_passed(&cases(&["--strict"]))[0], "min-data-type-align-size failure");
}

#[test]
fn junit_keeps_a_driver_s_text_as_text_and_shows_its_crash() {
    let hostile = "]]></failure><x a=\"&amp;\">\n\x01\x1b[2J\u{ffff}";
    let shown = "]]></failure><x a=\"&amp;\">\\n\\x01\\x1b[2J\\u{ffff}";
    let script = sound().text("device", 0x102B, hostile).text("device", 0x102E, hostile);
    let host = Host::of([script.on("device:100c", "segfault")]);
    host.run(&["lint", "--junit", "r.xml"]).expect_status(3);
    let cases = junit::read(&host.path("r.xml"));
    assert_eq!(
        junit::not_passed(&cases),
        ["device-profile failure", "problem-1 error", "checked-in-full skipped"]
    );
    let failure = cases.iter().find(|case| case.outcome == "failure").unwrap();
    assert_eq!(failure.suite, format!("0:0 {shown}"));
    assert!(failure.text.contains(shown), "{failure:?}");
}

#[test]
fn a_terminal_gets_colour_and_no_long_line_and_a_pipe_gets_neither() {
    let host = Host::of([Script::rich().text("device", 0x102B, &"Long name ".repeat(20))]);
    for arguments in [&["lint"][..], &["lint", "--rules"], &["lint", "--help"]] {
        let plain = run_on_terminal_of(80, host.command(arguments).env("NO_COLOR", "1"));
        let too_long = plain.stdout.lines().find(|line| line.chars().count() > 80);
        assert!(too_long.is_none() && plain.stdout.len() > 1000, "{too_long:?}");
    }
    run_on_terminal_of(80, &host.command(&["lint"])).prints("\x1b[31merror[");
    let piped = host.run(&["lint"]).stdout;
    assert!(!piped.contains('\x1b') && piped.lines().any(|line| line.len() > 150));
}
