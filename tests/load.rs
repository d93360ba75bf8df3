//! `--load`: saved reports, ours and the original clinfo's.

use crate::support::*;
use serde_json::{Value as Json, json};

const FORMATS: [&[&str]; 3] = [&[], &["--raw"], &["--json"]];

fn load(bytes: &[u8], options: &[&str]) -> Run {
    let host = Host::of([]);
    std::fs::write(host.path("saved.json"), bytes).unwrap();
    host.run(&[&["--load", "saved.json"], options].concat())
}

fn without_null_behavior(human: &str) -> String {
    let Some((before, section)) = human.split_once("NULL platform behavior\n") else {
        return human.into();
    };
    let after: Vec<_> =
        section.split_inclusive('\n').skip_while(|line| line.starts_with(' ')).collect();
    before.to_string() + after.concat().trim_start_matches('\n')
}

fn sorted(bytes: &[u8]) -> String {
    let mut json: Json = serde_json::from_slice(bytes).unwrap();
    json.sort_all_objects();
    serde_json::to_string_pretty(&json).unwrap()
}

/// Also after a tool has sorted the keys.
fn assert_round_trip(host: &Host, options: &[&str]) {
    let saved = host.run(&[options, &["--json"]].concat()).stdout;
    for file in [saved.clone(), sorted(saved.as_bytes())] {
        for format in FORMATS {
            let (live, loaded) =
                (host.run(&[options, format].concat()), load(file.as_bytes(), format));
            let expected = without_null_behavior(&live.stdout);
            let differing =
                expected.lines().zip(loaded.stdout.lines()).find(|(live, loaded)| live != loaded);
            assert_eq!(differing, None, "{options:?} {format:?}");
            assert_eq!(
                (expected.len(), live.status),
                (loaded.stdout.len(), loaded.status),
                "{options:?} {format:?}: {}",
                loaded.stderr
            );
        }
    }
}

#[test]
fn any_answers_load_as_they_printed() {
    for seed in 0..12 {
        let host = Host::new(Loader::BOTH[seed as usize % 2])
            .with([Script::arbitrary(seed).devices(2), Script::arbitrary(seed + 100)]);
        assert_round_trip(&host, [&[][..], &["-a"], &["-A", "--image-formats"]][seed as usize % 3]);
    }
}

#[test]
fn real_drivers_load_as_they_printed() {
    assert_round_trip(&Host::real(&Real::ALL), &["--image-formats"]);
}

#[test]
fn every_shape_of_report_loads_as_it_printed() {
    let amd = Script::rich()
        .text("platform", 0x0904, "cl_khr_icd cl_amd_offline_devices")
        .line(&["offline", "2"]);
    let host = Host::of([
        amd.devices(11),
        Script::named("Second").devices(2),
        Script::named("Empty").devices(0),
    ]);
    for options in [&["--offline"][..], &["--null-platform"], &["-d", "1:1", "-d", "0:10"]] {
        assert_round_trip(&host, options);
    }
    assert_round_trip(&Host::of([]), &[]);
    let newer_than_its_loader = Script::plain().text("platform", 0x0901, "OpenCL 9.9 x");
    assert_round_trip(&Host::new(Loader::Nvidia).with([newer_than_its_loader]), &[]);
    assert_round_trip(
        &Host::of([
            Script::plain().on("device:1002", "abort"),
            Script::named("B").on("clGetDeviceIDs", "error -5"),
        ]),
        &[],
    );
}

#[test]
fn options_apply_to_a_saved_report_as_to_a_live_one() {
    let host = Host::of([Script::rich().devices(2), Script::named("Second")]);
    let saved = std::fs::read(host.save("all.json", &[])).unwrap();
    for options in [
        &["-l"][..],
        &["-d", "1:0"],
        &["-d", "0:1", "--raw"],
        &["--prop", "name"],
        &["-d", "0:1", "--json"],
    ] {
        assert_eq!(load(&saved, options).ok(), host.run(options).ok(), "{options:?}");
    }
    load(&saved, &["-d", "2:0"]).expect_status(2).complains("no device 2:0");
    load(&saved, &["--image-formats"]).complains("has no image formats");
    assert_eq!(
        run_with_input(&mut host.command(&["--load", "-", "-l"]), &saved).ok(),
        host.run(&["-l"]).ok()
    );
}

#[test]
fn the_original_json_gives_the_original_text() {
    let error = regex_lite::Regex::new(r"<[^<>]*: error -30>").unwrap();
    let corrected = |line: &&str| {
        ![
            "LUID",
            "FP_ATOMIC",
            "DOUBLE_FP_CONFIG",
            "Correctly-rounded",
            "Topology (NV)",
            "  Global Load",
            "  Global Add",
            "  Global Min",
            "  Local Load",
            "  Local Add",
            "  Local Min",
        ]
        .iter()
        .any(|words| line.contains(words))
    };
    let lines = |text: &str| {
        error
            .replace_all(text, "<>")
            .lines()
            .filter(corrected)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    for name in ["reports/h200-and-pocl", "reference/plain-1.1", "reference/plain-1.2"] {
        let saved = data_text(&format!("{name}.json"));
        assert_eq!(
            lines(&load(saved.as_bytes(), &["--raw"]).ok()),
            lines(&data_text(&format!("{name}.raw.txt")))
        );
        let human = without_null_behavior(&data_text(&format!("{name}.human.txt")));
        assert_eq!(lines(&load(saved.as_bytes(), &[]).ok()), lines(&human));
    }
}

#[test]
fn the_faults_of_the_original_json_are_mended() {
    let saved = data_text("reference/every-extension.json")
        .replace("AMD\" : \"PCI-E, 0000:43", "AMD\" : \"PCI-E, 0000:ffffffc3");
    let run = load(saved.as_bytes(), &["--raw"]);
    assert_eq!(run.value("CL_DEVICE_TOPOLOGY_AMD"), "PCI-E, 0000:c3:00.1");
    assert_eq!(run.value("CL_DEVICE_NUMERIC_VERSION"), "0xc00000");
    assert_eq!(run.value("CL_DEVICE_ILS_WITH_VERSION"), "SPIR-V:0x400000 SPIR-V:0x402000");
    assert_eq!(run.value("CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x"), "<CL_INVALID_VALUE: error -30>");
    assert!(
        run.value("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL")
            .starts_with("ccs:1:CL_QUEUE_OUT_OF_ORDER")
    );
    let extensions = |bytes: &[u8]| load(bytes, &["--prop", "extensions_with"]).ok();
    assert_eq!(extensions(sorted(saved.as_bytes()).as_bytes()), extensions(saved.as_bytes()));
}

#[test]
fn unknown_keys_are_kept_and_shown() {
    let device =
        json!({"CL_DEVICE_NAME": "x", "CL_DEVICE_WARP_DRIVE": {"factor": 9}, "note\n": "\u{1b}"});
    let saved =
        json!({"platforms": [{}], "devices": [{"online": [device]}], "site": "lab"}).to_string();
    for format in &FORMATS[..2] {
        let run = load(saved.as_bytes(), format);
        assert_eq!(
            ["CL_DEVICE_WARP_DRIVE", "note\\n", "site"].map(|key| run.value(key)),
            [r#"{"factor":9}"#, "\\x1b", "lab"]
        );
    }
    let again = load(saved.as_bytes(), &["--json"]).json();
    assert_eq!([&again["devices"][0]["online"][0], &again["site"]], [&device, &json!("lab")]);
    assert_eq!(load(saved.as_bytes(), &["--prop", "warp-drive"]).ok().lines().count(), 1);
}

#[test]
fn rewritten_numbers_are_read_and_other_shapes_are_errors() {
    let device = r#"{"CL_DEVICE_GLOBAL_MEM_SIZE": 1e+17, "CL_DEVICE_VENDOR_ID": "16", "CL_DEVICE_TYPE": {"raw": 4.0}, "CL_DEVICE_MAX_SAMPLERS": 1.5}"#;
    let run = load(
        format!(r#"{{"platforms": [{{}}], "devices": [{{"online": [{device}]}}]}}"#).as_bytes(),
        &["--raw"],
    );
    assert_eq!(run.value("CL_DEVICE_GLOBAL_MEM_SIZE"), "100000000000000000");
    assert_eq!(run.value("CL_DEVICE_VENDOR_ID"), "0x10");
    assert_eq!(run.value("CL_DEVICE_TYPE"), "CL_DEVICE_TYPE_GPU");
    assert_eq!(run.value("CL_DEVICE_MAX_SAMPLERS"), "<error: bad answer, saved as 1.5>");
}

#[test]
fn files_as_people_save_them_load_the_same() {
    let saved = data_text("format-1/report.json");
    let indented =
        serde_json::to_string_pretty(&serde_json::from_str::<Json>(&saved).unwrap()).unwrap();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{saved}\r\n").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let expected = load(saved.as_bytes(), &["--raw"]).stdout;
    for variant in [
        indented.replace('\n', "\r\n").into(),
        format!("\u{feff}{saved}").into(),
        sorted(saved.as_bytes()).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(load(&variant, &["--raw"]).stdout, expected);
    }
}

/// Never regenerate these files: they stand for the reports that users have saved.
#[test]
fn a_report_of_format_1_loads_whole() {
    let saved = data_text("format-1/report.json");
    assert_eq!(
        load(saved.as_bytes(), &["--raw"]).expect_status(3).stdout,
        data_text("format-1/report.raw.txt") + "This report is incomplete.\n"
    );
    let (mut again, mut original): (Json, Json) =
        (load(saved.as_bytes(), &["--json"]).json(), serde_json::from_str(&saved).unwrap());
    for report in [&mut again, &mut original] {
        report["clinfo"]["version"].take();
    }
    assert_eq!(again["clinfo"].as_object_mut().unwrap().remove("asked").unwrap(), "all");
    assert_eq!(again, original);
}

#[test]
fn bad_files_are_refused_by_name_and_cause() {
    let saved = data_text("reference/plain-1.1.json");
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for (text, cause) in [
        (saved[..2000].to_string(), "truncated"),
        (String::new(), "empty"),
        ("GPU 0: Example (UUID: GPU-0)\n".into(), "we read the output of clinfo"),
        (format!("A banner\n{}", &saved[..2000]), "truncated"),
        (r#"{"name": "other"}"#.into(), "not a clinfo report"),
        (r#"{"platforms": ["linux"]}"#.into(), "not a clinfo report"),
        (r#"{"platforms": [{}]}"#.into(), "not a whole clinfo report"),
        ("[1, 2]".into(), "not a clinfo report"),
        (deep.clone(), "nested too deeply"),
        (format!(r#"{{"platforms": [{{"CL_PLATFORM_NAME": {deep}}}], "devices": [{{"online": []}}]}}"#), "nested too deeply"),
        (r#"{"clinfo": {"format": 2, "version": "7.0.0"}, "platforms": 1}"#.into(), "report format 2, written by clinfo-rs 7.0.0"),
        (r#"{"clinfo": {"format": 1, "selection": [{"platform": 99999999999, "device_count": 0, "devices": []}]}, "platforms": [{}], "devices": [{"online": []}]}"#.into(), "selection"),
    ] {
        assert_eq!(load(text.as_bytes(), &[]).expect_status(2).complains("saved.json: ").complains(cause).stdout, "");
    }
    clinfo(&["--load", "/nonexistent.json"])
        .expect_status(2)
        .complains("/nonexistent.json: No such file");
}

#[test]
fn the_size_limit_holds_for_files_and_streams() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((64 << 20) + 1).unwrap();
    for path in [file.path().to_str().unwrap(), "/dev/zero"] {
        clinfo(&["--load", path]).expect_status(2).complains(path).complains("larger than 64 MiB");
    }
}
