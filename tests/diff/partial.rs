//! Reports that do not show everything, and what is passed over on request.

use crate::support::staged::{self, at_80_columns, with_files};
use crate::support::{Host, Script, data_text};
use serde_json::{Value as Json, json};

#[track_caller]
fn assert_same(host: &Host, one: &str, other: &str) {
    for [old, new] in [[one, other], [other, one]] {
        assert_eq!(host.run(&["diff", old, new]).expect_status(0).stdout, "");
    }
}

#[test]
fn a_text_is_the_same_as_its_json_wherever_it_is_cut() {
    let host = with_files(&[("whole.json", &staged::real())]);
    for text in [staged::human(), data_text("reports/h200-and-pocl.raw.txt")] {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        for length in (5..lines.len()).step_by(23).chain([lines.len()]) {
            staged::write(&host, "cut.txt", lines[..length].concat());
            assert_same(&host, "cut.txt", "whole.json");
        }
    }
}

#[test]
fn what_a_text_does_show_is_compared() {
    let newer = staged::real_with(json!({ "CL_DRIVER_VERSION": "590.1" }));
    let (human, none) = (staged::human(), staged::without_gpu());
    let host = with_files(&[("old.txt", &human), ("new.json", &newer), ("none.json", &none)]);
    let run = host.run(&["diff", "old.txt", "new.json"]).expect_status(1);
    assert_eq!(
        run.stdout.lines().skip(1).collect::<Vec<_>>(),
        ["  CL_DRIVER_VERSION: 580.178.04 -> 590.1"]
    );
    host.run(&["diff", "none.json", "old.txt"]).expect_status(1).prints("added device 1:0");
}

#[test]
fn some_properties_are_compared_with_all_by_place() {
    let scripts =
        |units| [Script::rich().devices(2), Script::plain().uints("device", 0x1002, &[units])];
    let host = Host::of(scripts(7));
    let full = host.save("full.json", &[]);
    for part in ["compute", "device-name", "platform", "extensions", "pci"] {
        assert_same(&host, &host.save("some.json", &["--prop", part]), &full);
    }
    // The last release did not record what was asked.
    let mut unrecorded = host.run(&["--json", "--prop", "compute"]).json();
    let header = unrecorded.as_object_mut().unwrap().values_mut().filter_map(Json::as_object_mut);
    assert_eq!(header.filter_map(|header| header.remove("asked")).count(), 1);
    staged::write(&host, "old.json", unrecorded);
    assert_same(&host, "old.json", &full);
    let run = Host::of(scripts(8)).run(&["diff", host.path("old.json").to_str().unwrap()]);
    assert_eq!(
        run.expect_status(1).stdout.lines().skip(1).collect::<Vec<_>>(),
        ["  CL_DEVICE_MAX_COMPUTE_UNITS: 7 -> 8"]
    );
}

#[test]
fn a_drop_or_a_narrower_link_is_a_difference_and_noise_is_not() {
    let host = with_files(&[
        ("good.json", &staged::measured(4.38e12, 16)),
        ("again.json", &staged::measured(4.25e12, 16)),
        ("bad.json", &staged::measured(3e12, 8)),
        ("plain.json", &staged::real()),
    ]);
    assert_same(&host, "good.json", "again.json");
    assert_same(&host, "good.json", "plain.json");
    host.run(&["diff", "good.json", "again.json", "--all"]).expect_status(1);
    let run = host.run(&["diff", "good.json", "bad.json"]).expect_status(1);
    run.prints("(4.38TB/s) -> 3000000000000 (3TB/s)").prints("LINK_WIDTH: 16 -> 8");
}

/// The GPU and its platform have lost one extension, and have a new revision of another.
fn with_other_extensions() -> Json {
    let mut report = staged::real();
    for (owner, key) in [
        ("/platforms/1", "CL_PLATFORM_EXTENSIONS"),
        ("/devices/1/online/0", "CL_DEVICE_EXTENSIONS"),
    ] {
        let owner = report.pointer_mut(owner).unwrap();
        owner[key] = owner[key].as_str().unwrap().replace("cl_khr_fp64 ", "").into();
        let versions = owner[format!("{key}_WITH_VERSION")].as_object_mut().unwrap();
        versions.remove("cl_khr_fp64").unwrap();
        versions["cl_khr_icd"] = json!({ "raw": 2 << 22 });
    }
    report
}

#[test]
fn an_extension_is_said_once_in_text_and_four_times_in_json() {
    let host = with_files(&[("old.json", &staged::real()), ("new.json", &with_other_extensions())]);
    assert_eq!(
        host.run(&["diff", "old.json", "new.json"]).expect_status(1).stdout,
        "changed device 1:0: NVIDIA H200 (NVIDIA CUDA)
  CL_DEVICE_EXTENSIONS:
    - cl_khr_fp64
  CL_DEVICE_EXTENSIONS_WITH_VERSION:
    cl_khr_icd:1.0.0 -> 2.0.0
"
    );
    let json = host.run(&["diff", "old.json", "new.json", "--json"]).stdout;
    assert_eq!(json.matches("cl_khr_fp64").count(), 4);
}

#[test]
fn ignored_properties_are_no_difference() {
    let mut new = with_other_extensions();
    new["devices"][1]["online"][0]["CL_DRIVER_VERSION"] = "590".into();
    new["site"] = "north".into();
    let host = with_files(&[("old.json", &staged::real()), ("new.json", &new)]);
    let run =
        |names| host.run(&["diff", "old.json", "new.json", "--ignore", "site", "--ignore", names]);
    assert_eq!(run("driver, CL_DEVICE_EXTENSIONS,platform-extensions").ok(), "");
    assert!(!run("driver").expect_status(1).stdout.contains("DRIVER"));
    assert_eq!(
        run("drivr-version").expect_status(2).complains("did you mean driver-version").stdout,
        ""
    );
}

#[test]
fn files_keep_their_order_with_load() {
    let new = staged::real_with(json!({ "CL_DRIVER_VERSION": "590" }));
    let host = with_files(&[("a", &staged::real()), ("b", &new)]);
    for files in [&["--load", "a", "--load", "b"][..], &["--load", "a", "b"], &["a", "--load", "b"]]
    {
        host.run(&[&["diff"], files].concat()).expect_status(1).prints("580.178.04 -> 590");
    }
    host.run(&["diff", "a", "b", "--load", "a"]).expect_status(2).complains("two reports at most");
    host.run(&["diff", "a", "-d", "1:0", "-d", "1:0"])
        .expect_status(0)
        .complains("the same device");
}

#[test]
fn a_terminal_gets_colour_and_no_long_line() {
    let host = with_files(&[("a.json", &staged::real())]);
    let run = at_80_columns(&host, &["diff", "a.json", "-d", "0:0", "-d", "1:0"]);
    run.expect_status(1).prints("\x1b[32m+ cl_nv_copy_opts");
    at_80_columns(&host, &["diff", "--help"]).expect_status(0);
}
