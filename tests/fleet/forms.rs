//! Reports of different forms in one fleet, and files that are no whole report.

use super::stage::{ECC, H200, cluster, node};
use crate::support::{Host, Real, data_text, run, tools};
use std::io::Write;

const FORMS: [&[&str]; 11] = [
    &["--json"],
    &["--human"],
    &["--raw"],
    &["-l"],
    &["-l", "--raw"],
    &["-l", "--json"],
    &["--prop", "mem", "--json"],
    &["--prop", "device-name", "--json"],
    &["--prop", "image-support", "--json"],
    // These two do not show how many devices there are.
    &["--prop", "driver-version"],
    &["-d", "1:2", "--json"],
];

#[test]
fn what_a_report_does_not_show_makes_no_host_odd() {
    let fleet = cluster(&[("n", 0..=12, &node(4))]);
    FORMS.iter().enumerate().for_each(|(host, form)| fleet.convert(&format!("n{host}"), form));
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(&std::fs::read(fleet.path("n1")).unwrap()).unwrap();
    fleet.write("n13.txt.gz", zipped.finish().unwrap());
    fleet.fleet(&["--ignore", "uuid"]).expect_status(0).prints(&format!("n[0-13]  {H200}"));
}

#[test]
fn the_originals_three_forms_of_one_host_are_alike() {
    let fleet = cluster(&[]);
    for (host, form) in ["json", "human.txt", "raw.txt"].iter().enumerate() {
        fleet.write(&format!("n{host}"), data_text(&format!("reports/h200-and-pocl.{form}")));
    }
    // A JSON library keeps only the last of the keys that the original repeats.
    let rewritten: serde_json::Value =
        serde_json::from_str(&data_text("reports/h200-and-pocl.json")).unwrap();
    fleet.write("n3", rewritten.to_string());
    fleet.fleet(&["--ignore", "uuid"]).expect_status(0).prints("  4  n[0-3]  ");
}

#[test]
fn both_programs_reports_of_real_drivers_are_alike() {
    let (fleet, host) = (cluster(&[]), Host::real(&[Real::Pocl]));
    let forms: [&[&str]; 5] = [&["--json"], &[], &["--raw"], &["-l"], &["-A", "--json"]];
    for (number, form) in forms.into_iter().enumerate() {
        fleet.write(&format!("n{number}"), host.run(form).stdout);
        fleet.write(
            &format!("n{}", number + 5),
            run(host.program(tools::reference()).args(form)).stdout,
        );
    }
    fleet.expect(&["n[0-9]"], &[]);
}

#[test]
fn a_lost_card_shows_in_every_form_that_lists_devices() {
    for form in &FORMS[..9] {
        let fleet = cluster(&[("n", 1..=2, &node(4)), ("n", 3..=3, &node(3))]);
        fleet.convert("n3", form);
        assert_eq!(fleet.fleet(&["--odd-hosts"]).stdout, "n3\n", "{form:?}");
        ["n1", "n2"].iter().for_each(|host| fleet.convert(host, form));
        assert_eq!(fleet.fleet(&["--odd-hosts"]).stdout, "n3\n", "{form:?}");
    }
}

#[test]
fn a_fleet_that_shows_one_property_is_judged_by_that() {
    let fleet = cluster(&[("n", 1..=3, &node(4)), ("n", 4..=4, &node(4).old_driver())]);
    (1..=4).for_each(|host| fleet.convert(&format!("n{host}"), &["--prop", "driver-version"]));
    let run = fleet.fleet(&[]).expect_status(1);
    run.prints("perhaps devices that are not shown").prints("1 is odd:\n  1  n4  ");
    run.prints("CL_DRIVER_VERSION is 535.104.05, not 580.178.04");
}

#[test]
fn reports_that_show_little_neither_vote_nor_hide_a_fault() {
    let fleet = cluster(&[("n", 1..=20, &node(4)), ("n", 21..=21, &node(4).gpus(ECC, false))]);
    (3..=20).for_each(|host| fleet.convert(&format!("n{host}"), &["-l", "--json"]));
    fleet.expect(&["n[1-20]"], &[&format!("n21 NVIDIA H200: {ECC} is false, not true [property]")]);

    let fleet = cluster(&[("n", 1..=15, &node(4)), ("n", 16..=20, &node(4).old_driver())]);
    (7..=15).for_each(|host| fleet.convert(&format!("n{host}"), &["-l", "--json"]));
    let run = fleet.fleet(&["--odd-hosts"]).expect_status(1);
    assert_eq!(run.stdout, "");
    fleet.fleet(&[]).prints("15  n[1-15]  ").prints("5 are undecided:\n  5  n[16-20]  ");
}

#[test]
fn a_report_that_is_not_whole_is_odd() {
    let fleet = cluster(&[("n", 1..=2, &node(1))]);
    let (json, text) =
        (data_text("reports/h200-and-pocl.json"), data_text("reports/h200-and-pocl.human.txt"));
    fleet.write("n3", "");
    fleet.write("n4.json", "\n");
    fleet.write("n5.json", &json[..900]);
    fleet.write("n6.json", &json[..9000]);
    fleet.write("n7.txt", &text[..20_000]);
    fleet.write("n8", "bash: line 1: clinfo: command not found\n");
    let header =
        r#"{"clinfo":{"format":1,"problems":[{"kind":"crash","message":"libx.so crashed"}]},"#;
    fleet.write("n9.json", json.replacen('{', header, 1));
    fleet.write("README", "These are the reports of the east hall.\n");
    fleet.write("n1.err", "Warning: a key was added to the known hosts\n");
    fleet
        .expect(
            &["n[1-2]"],
            &[
                "n[3-4] the report is empty [report]",
                "n[5-6] the report is truncated or damaged [report]",
                "n7 the report is cut short [report]",
                "n8 its file is no clinfo report [report]",
                "n9 the report is incomplete: libx.so crashed [report]",
            ],
        )
        .complains("n5.json: truncated");
}
