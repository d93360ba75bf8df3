//! What a real clinfo printed, ours or the original, against the JSON of the same machine.

use crate::support::*;

#[test]
fn recorded_text_does_not_differ_from_its_json() {
    let reports = ["reports/h200-and-pocl", "reference/every-extension", "reference/plain-1.1"];
    for (name, form) in reports.iter().flat_map(|name| [(name, "human.txt"), (name, "raw.txt")]) {
        let [text, json] = [form, "json"].map(|form| data(&format!("{name}.{form}")));
        let changes = clinfo(&["diff", text.to_str().unwrap(), json.to_str().unwrap()]).ok();
        assert_eq!(changes, "", "{name}.{form}");
    }
}

fn assert_same_as_json(host: &Host, program: &str, options: &[&str]) {
    let json = host.save("report.json", &[]);
    for format in ["--human", "--raw"] {
        let text = run(host.program(program).arg(format).args(options)).stdout;
        std::fs::write(host.path("report.txt"), &text).unwrap();
        assert_eq!(host.run(&["report.txt"]).expect_status(0).stderr, "", "{text}");
        let changes = host.run(&["diff", "report.txt", &json]).expect_status(0);
        assert_eq!(changes.stdout, "", "{program} {format} {options:?}");
    }
}

fn original() -> String {
    tools::installed("/usr/bin/clinfo", "clinfo").display().to_string()
}

#[test]
fn the_text_of_real_drivers_does_not_differ_from_their_json() {
    let host = Host::real(&Real::ALL);
    assert_same_as_json(&host, tools::OURS, &[]);
    assert_same_as_json(&host, &original(), &[]);
}

#[test]
fn every_option_prints_a_text_that_loads() {
    let host = Host::of([Script::rich(), Script::plain().devices(2), Script::plain().devices(0)]);
    let options: [&[&str]; 6] =
        [&["-a"], &["-A"], &["--null-platform"], &["-d", "0:0"], &["-l"], &["--prop", "NAME"]];
    for options in options {
        assert_same_as_json(&host, tools::OURS, options);
        assert_same_as_json(&host, &original(), options);
    }
}

#[test]
fn offline_devices_and_image_formats_are_printed_again() {
    let script = Script::plain().text("platform", 0x0904, "cl_khr_icd cl_amd_offline_devices");
    let host = Host::of([script.line(&["offline", "2"]).line(&["formats", "b5100000de100000"])]);
    let options = ["--offline", "--image-formats"];
    let again = super::on(&host.run(&options).ok(), &[&options[..], &["--load", "-"]].concat());
    assert_eq!(again.value("Number of offine devices (AMD)"), "3");
    assert_eq!(again.values("Device Name").len(), 4);
    assert!(again.value("RGBA/FLOAT").starts_with("rwb"), "{}", again.stdout);
}

#[test]
fn a_device_keeps_the_number_that_the_text_gives_it() {
    let host = Host::of([Script::plain().devices(3)]);
    for options in [["--raw", "-d", "0:2"], ["-l", "-d", "0:2"]] {
        let listed = super::list(&host.run(&options).ok()).ok();
        assert_eq!(listed, "0: Example Platform\n0.2: Example GPU\n");
    }
}

#[test]
fn lost_answers_and_failed_lists_leave_the_report_incomplete() {
    for (call, action, words) in [
        ("device:1002", "segfault", "answers are missing"),
        ("clGetDeviceIDs", "error -6", "could not list its devices"),
    ] {
        let text = Host::of([Script::plain().on(call, action)]).run(&[]).expect_status(3).stdout;
        super::on(&text, &["--load", "-"]).expect_status(3).complains(words);
    }
}

#[test]
fn a_text_remembers_a_driver_that_crashed_while_listing_its_platforms() {
    const LAST_LINE: &str = "This report is incomplete.\n";
    let crashing = || Script::plain().on("clGetPlatformIDs", "segfault");
    let host = Host::of([Script::plain(), crashing()]);
    for options in [&[][..], &["--raw"], &["-l"], &["--prop", "DEVICE_NAME"]] {
        let text = host.run(options).expect_status(3).stdout;
        assert!(text.ends_with(LAST_LINE), "{text}");
        let again = super::on(&text, &[options, &["--load", "-"]].concat()).expect_status(3);
        assert_eq!(again.complains("incomplete").stdout.matches(LAST_LINE).count(), 1);
        super::on(&text, &["check", "--all", "name~Example", "--load", "-"]).expect_status(3);
    }
    let with_host = host.run(&["-H"]).expect_status(3).stdout;
    assert!(with_host.ends_with(&format!(": {LAST_LINE}")), "{with_host}");
    super::on(&with_host, &["--load", "-"]).expect_status(3);
    assert_ne!(super::on(&with_host, &["check", "--all", "name~Example", "--load", "-"]).status, 0);
    assert_eq!(Host::of([crashing()]).run(&["-l"]).expect_status(3).stdout, "");
}
