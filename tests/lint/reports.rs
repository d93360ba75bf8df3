//! Saved reports: many at once, partial ones, text, and those of the original clinfo.

use super::{findings, small, sound};
use crate::support::junit;
use crate::support::{Host, Script, clinfo, data, run_with_input, tools};
use serde_json::json;

/// `reports/` has a good host, a bad one and a README.
fn fleet() -> Host {
    let host = Host::of([sound()]);
    std::fs::create_dir(host.path("reports")).unwrap();
    host.save("reports/n1.json", &[]);
    std::fs::write(host.path("reports/n2"), Host::of([small()]).run(&["--json"]).stdout).unwrap();
    std::fs::write(host.path("reports/README"), "One report for each host.").unwrap();
    host
}

#[test]
fn one_report_reads_the_same_however_it_is_named() {
    let host = fleet();
    let live = Host::of([small()]).run(&["lint"]).stdout;
    assert_eq!(host.run(&["lint", "reports/n2"]).expect_status(1).stdout, live);
    assert_eq!(host.run(&["lint", "--load", "reports/n2"]).stdout, live);
    let saved = std::fs::read(host.path("reports/n2")).unwrap();
    assert_eq!(run_with_input(&mut host.command(&["lint", "-"]), &saved).stdout, live);
}

#[test]
fn each_of_many_reports_must_pass() {
    let host = fleet();
    for arguments in [
        &["lint", "reports"][..],
        &["lint", "--load", "reports/n2", "--load", "reports/n1.json"],
        &["lint", "reports/n1.json", "--load", "reports/n2"],
    ] {
        host.run(arguments)
            .expect_status(1)
            .prints("n1: 0 errors, 0 warnings")
            .prints("\nn2 0:0   error[min-local-mem-size]")
            .prints("2 reports: 1 failed (n2)\n");
    }
    host.run(&["lint", "reports", "--allow", "min-local-mem-size"]).expect_status(0);
    let result = host.run(&["lint", "reports", "--json"]).expect_status(1).json();
    assert_eq!((&result["errors"], &result["failed"]), (&json!(1), &json!(["n2"])));
    assert_eq!(findings(&result["hosts"][1]), ["0:0 min-local-mem-size CL_DEVICE_LOCAL_MEM_SIZE"]);
}

#[test]
fn an_unreadable_report_fails_and_the_others_are_still_checked() {
    let host = fleet();
    std::fs::write(host.path("reports/n0.json"), "{").unwrap();
    let run = host.run(&["lint", "reports", "--junit", "r.xml"]).expect_status(2);
    run.complains("n0.json").prints("3 reports: 2 failed (n0, n2), 1 not checked in full");
    let cases = junit::read(&host.path("r.xml"));
    assert_eq!(junit::not_passed(&cases), ["readable error", "min-local-mem-size failure"]);
    host.run(&["lint", "reports", "-d", "0:1"])
        .expect_status(2)
        .complains("n2: there is no device");
}

#[test]
fn a_report_of_some_properties_is_not_called_free_of_errors() {
    let host = Host::of([small()]);
    for (options, words) in [
        (&["-l"][..], "nothing was checked: the report lacks"),
        (&["--prop", "compute"], "nothing was checked: the report lacks"),
        (&["--prop", "version"], "only a part was checked: no error"),
    ] {
        let mut report = host.run(&[&["--json"], options].concat()).json();
        let recorded = report.to_string();
        // The first release did not record what was asked.
        report["clinfo"].as_object_mut().unwrap().remove("asked").unwrap();
        for text in [recorded, report.to_string()] {
            let lint = |arguments| run_with_input(&mut host.command(arguments), text.as_bytes());
            assert!(
                !lint(&["lint", "-"]).expect_status(0).prints(words).stdout.contains("0 errors")
            );
            lint(&["lint", "-", "--strict"]).expect_status(1);
        }
    }
}

#[test]
fn the_original_s_faults_are_excused_only_in_its_files() {
    // One version of OpenCL C, and a list that is refused where it could be empty.
    let script = Script::rich().versions("device", 0x1066, &[("OpenCL C", [1, 2, 0])]);
    let host = Host::of([script.without("device", 0x204E)]);
    let rules = |report: String| {
        let result = run_with_input(&mut host.command(&["lint", "--json", "-"]), report.as_bytes());
        let is_about_them = |finding: &String| {
            finding.ends_with(" CL_DEVICE_OPENCL_C_ALL_VERSIONS")
                || finding.ends_with(" CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR")
        };
        let all = findings(&result.json()).into_iter().filter(is_about_them);
        let mut ids: Vec<_> = all.map(|line| line.split(' ').nth(1).unwrap().to_string()).collect();
        ids.dedup();
        ids
    };
    let mut report = host.run(&["--json"]).json();
    assert_eq!(rules(report.to_string()), ["query-refused", "c-versions-required"]);
    report.as_object_mut().unwrap().remove("clinfo").unwrap();
    assert_eq!(rules(report.to_string()), ["query-refused-or-empty"]);
}

fn findings_in(report: &str) -> Vec<String> {
    let run = run_with_input(
        Host::of([]).program(tools::OURS).args(["lint", "--json", "-"]),
        report.as_bytes(),
    );
    findings(&run.json())
}

#[test]
fn the_original_s_text_gives_the_findings_of_its_json() {
    let lint =
        |form| clinfo(&["lint", data(&format!("reports/h200-and-pocl.{form}")).to_str().unwrap()]);
    let of_json = lint("json").expect_status(0).stdout;
    assert_eq!([lint("human.txt").stdout, lint("raw.txt").stdout], [&*of_json; 2]);
}

#[test]
fn a_text_has_no_finding_that_its_driver_lacks_wherever_it_is_cut() {
    let mut random = fastrand::Rng::with_seed(1);
    // A text loses the space that must end this version.
    let bare = Script::rich().text("device", 0x102F, "OpenCL 3.0 ");
    for (script, form) in [(&bare, &[][..]), (&bare, &["--raw"]), (&small(), &[])] {
        let host = Host::of([script.clone()]);
        let (true_ones, text) =
            (findings(&host.run(&["lint", "--json"]).json()), host.run(form).stdout);
        assert!(!findings_in(&text).is_empty());
        let cuts: Vec<_> = (0..12).map(|_| random.usize(text.len() / 4..text.len())).collect();
        for cut in cuts.into_iter().chain([text.len()]) {
            let mut found = findings_in(&text[..cut]);
            found.retain(|finding| !true_ones.contains(finding));
            assert_eq!(found, [""; 0], "{form:?}, cut after {:?}", &text[cut - 80..cut]);
        }
    }
}

#[test]
fn a_text_that_is_cut_short_says_what_was_not_checked() {
    let host = Host::of([sound()]);
    let text = host.run(&[]).stdout;
    let (start, _) = text.split_once("  Local memory type").unwrap();
    run_with_input(&mut host.command(&["lint", "-"]), start.as_bytes())
        .expect_status(0)
        .prints("0:0   not checked: the report lacks CL_DEVICE_MAX_WRITE_IMAGE_ARGS and")
        .prints("only a part was checked: no error");
}

#[test]
fn an_answer_of_the_wrong_size_is_found_in_every_form_and_in_an_excerpt() {
    let host = Host::of([Script::rich().ulongs("device", 0x1056, &[16])]);
    for options in [&[][..], &["--raw"], &["--json"], &["--prop", "PIPE_MAX_ACTIVE"]] {
        let saved = host.run(options).stdout;
        let run = run_with_input(&mut host.command(&["lint", "-"]), saved.as_bytes());
        run.expect_status(1)
            .prints("error[query-malformed] CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS");
    }
}
