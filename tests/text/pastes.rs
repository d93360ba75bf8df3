//! Texts that are cut, wrapped, filtered or repeated, and what the commands make of them.

use super::{as_raw, list, on, reference};
use crate::support::{data, data_text};

fn lines_with(text: &str, keeps: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n').filter(|line| keeps(line)).collect()
}

fn assert_no_difference(text: &str) {
    let json = data("reference/every-extension.json");
    assert_eq!(on(text, &["diff", "-", json.to_str().unwrap()]).expect_status(0).stdout, "");
}

#[test]
fn what_is_cut_off_is_unknown_to_every_command() {
    let text = reference();
    let cut = &text[..text.find("cl_khr_local_int32_ext").unwrap() + 12];
    assert_eq!(as_raw(cut).complains("cut short").stderr.lines().count(), 1);
    assert_no_difference(cut);
    on(cut, &["check", "--load", "-", "cl_khr_icd"]).expect_status(0);
    let unknown = on(cut, &["check", "--load", "-", "cl_khr_fp64"]);
    assert!(unknown.status != 0 && (unknown.stdout + &unknown.stderr).contains("not shown"));
}

#[test]
fn a_cut_adds_no_finding() {
    let text = data_text("reports/h200-and-pocl.human.txt");
    let findings = |text: &str| {
        let all = on(text, &["lint", "--load", "-"]).stdout;
        all.lines().filter(|line| line.contains("error") || line.contains("warning")).count()
    };
    for end in (2000..text.len()).step_by(4001) {
        assert!(findings(&text[..end]) <= findings(&text), "at {end}");
    }
}

#[test]
fn a_terminals_wrapping_is_undone() {
    let text = data_text("reports/h200-and-pocl.human.txt");
    for width in [47, 60, 80, 120] {
        let rows = text.lines().flat_map(|line| line.as_bytes().chunks(width));
        let wrapped = rows.map(|row| String::from_utf8_lossy(row).trim_end().to_string() + "\n");
        let read = as_raw(&wrapped.collect::<Vec<_>>().concat()).ok();
        assert!(read.split_whitespace().eq(as_raw(&text).ok().split_whitespace()), "{read}");
    }
}

#[test]
fn grep_makes_no_new_devices_and_no_short_lists() {
    let names = lines_with(&reference(), |line| line.contains(" Name"));
    assert_eq!(
        list(&names).complains("cut short").stdout,
        "0: Example Platform\n0.0: Example GPU\n"
    );
    for word in ["ersion", "OpenCL C", "Device", "memory"] {
        assert_no_difference(&lines_with(&reference(), |line| line.contains(word)));
    }
}

#[test]
fn of_several_runs_the_first_is_the_report() {
    let (first, second) = (reference(), reference().replace("Example GPU", "Other GPU"));
    let without_start =
        |text: &str| text[text.find("\n\n").unwrap()..text.find("NULL").unwrap()].to_string();
    for text in [
        format!("{first}{second}"),
        format!("{first}\nOn the other machine:\n{}", data_text("text/two-devices.amd.txt")),
        format!("{}And then:{}", without_start(&first), without_start(&second)),
    ] {
        assert_eq!(
            list(&text).complains("second run").stdout,
            "0: Example Platform\n0.0: Example GPU\n"
        );
    }
}

#[test]
fn lines_that_are_not_understood_are_counted_and_listed() {
    let text = reference()
        .replace("Max compute units      ", "Max compute units (NEW)")
        .replace("17163091968 (15.98GiB)", "16 GB");
    let run = as_raw(&text);
    run.complains("2 lines not understood").complains("Max compute units (NEW)").complains("16 GB");
    assert!(run.values("CL_DEVICE_GLOBAL_MEM_SIZE").is_empty());
    assert_eq!(list(&text).complains("--show-unread").stderr.lines().count(), 1);
}

#[test]
fn an_arrow_at_a_line_is_no_part_of_its_value() {
    let text = reference().replacen("Example GPU", "**Example GPU**   <--- this one", 1);
    assert_eq!(as_raw(&text).value("CL_DEVICE_NAME"), "Example GPU");
}
