//! `--save` and `--load`. The files in `tests/data/doctor/saved` stand for what users have kept,
//! and must never be written again.

use super::machine::{Machine, NVIDIA, no_platform};
use super::verdict::Verdict;
use crate::support::{Loader, Run, clinfo, data, data_text, run_with_input, tools};
use serde_json::{Value, json};
use std::process::Command;

const TROUBLED: &str = "doctor/saved/format-1-troubled.json";

fn load(bytes: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(tools::OURS);
    run_with_input(command.env_clear().args(["doctor", "--json", "--load", "-"]), bytes.as_ref())
}

fn troubled() -> Value {
    serde_json::from_str(&data_text(TROUBLED)).unwrap()
}

#[test]
fn the_first_format_still_opens() {
    let verdict = Verdict::of(load(data_text(TROUBLED)));
    verdict.says("no-device-access", "/dev/dri/renderD130");
    verdict.says("dependency-not-found", "needs libamd_comgr.so.2");
    verdict.says("icd-file-spoiled", "quotes").says("driver-crash", "last words");
    assert_eq!(verdict.finding("driver-crash")["fixes"][0]["tried"], true);
    assert_eq!(verdict.fate("pocl"), "works");
}

/// These were saved on real hosts. On the second, a private copy of the driver asked for its JIT
/// compiler by a name that is nowhere. On the third, empty files hid the real compiler.
#[test]
fn real_nvidia_hosts_are_diagnosed() {
    let of = |name| Verdict::of(load(data_text(&format!("doctor/saved/format-1-{name}.json"))));
    let healthy = of("h100-healthy");
    assert!(healthy.list("findings").iter().all(|finding| finding["severity"] == "note"));

    let unknown = of("h200-unknown-library");
    unknown.says("dependency-not-found", "needs libXvidia-ptxjitcompiler.so.1");
    let advice = &unknown.finding("cannot-compile")["fixes"][0]["advice"];
    assert_eq!(advice, "Look first at dependency-not-found, which may explain this");

    let empty = of("h200-empty-library");
    empty.says("variable-breaks-driver", "libnvidia-nvvm.so.4: file too short");
    assert_eq!(empty.finding("variable-breaks-driver")["fixes"][0]["tried"], true);
}

fn assert_within(old: &Value, new: &Value, at: &str) {
    match (old, new) {
        (Value::Object(members), _) => members
            .iter()
            .for_each(|(key, member)| assert_within(member, &new[key], &format!("{at}.{key}"))),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_within(old, new, at));
        }
        _ => assert_eq!(old, new, "{at}"),
    }
}

/// Fields have defaults, so a renamed one would be lost without an error.
#[test]
fn no_fact_of_an_old_file_is_lost() {
    for file in std::fs::read_dir(data("doctor/saved")).unwrap() {
        let file = file.unwrap().path();
        let old: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let new = clinfo(&["doctor", "--load", file.to_str().unwrap(), "--save", "-"]).json();
        assert_within(&old["case"], &new["case"], "");
    }
}

/// The fixtures come from Linux, and have few of the variants.
#[test]
fn every_variant_of_the_first_format_is_kept() {
    let kinds = |key: &str, all: &[(&str, Value)]| -> Vec<Value> {
        let with_data = |(kind, data): &(&str, Value)| match data {
            Value::Null => json!({"kind": kind}),
            data => json!({"kind": kind, key: data}),
        };
        all.iter().map(with_data).collect()
    };
    let none = |kind| (kind, Value::Null);
    let text = |kind| (kind, json!("text"));
    let mut changes = Vec::new();
    let named = [none("directory"), text("file"), text("list"), none("nothing"), none("empty")];
    changes.push(("/case/facts/loader/search/vendors", kinds("path", &named)));
    let skipped = [text("unreadable"), none("empty"), none("misnamed")];
    changes.push(("/case/facts/drivers/0/skipped", kinds("error", &skipped)));
    let sources = vec![json!({"variable": "OCL_ICD_FILENAMES"}), json!({"other": "text"})];
    changes.push(("/case/facts/drivers/0/source", sources));

    let sources = [
        none("variable"),
        none("graphics-kernel"),
        text("adapter"),
        none("package"),
        text("registry"),
    ];
    let mut skipped = vec![("disabled", json!(1)), text("wrong-type"), text("after")];
    skipped.extend(["elevated", "needs-restart", "outside-code-page", "wrong-key"].map(none));
    let pairs = kinds("detail", &sources).into_iter().cycle().zip(kinds("detail", &skipped));
    let entry =
        |(source, skipped)| json!({"source": source, "library": "a.dll", "skipped": skipped});
    let adapter = json!({
        "name": "GPU", "hardware_id": "PCI", "service": "igfx", "driver_version": "1.2",
        "problem": 43, "needs_restart": true,
    });
    let windows = json!({"os": "windows", "host": {
        "setup": {
            "is_elevated": true, "system_directory": "C:",
            "registrations": pairs.map(entry).collect::<Vec<_>>(), "adapters": [adapter],
        },
        "loaders": ["OpenCL.dll"],
        "defects": [
            ["a.dll", {"kind": "not-found"}],
            ["b.dll", {"kind": "unfit", "file": "b.dll", "reason": "is no DLL"}],
            ["c.dll", {"kind": "dependency-not-found", "name": "d.dll", "needed_by": "c.dll"}],
        ],
    }});
    changes.push(("/case/system", vec![windows, json!({"os": "other", "host": "macos"})]));

    for (pointer, values) in changes {
        for value in values {
            let mut old = troubled();
            *old.pointer_mut(pointer).unwrap() = value;
            let mut command = Command::new(tools::OURS);
            command.args(["doctor", "--load", "-", "--save", "-"]);
            let new = run_with_input(&mut command, old.to_string().as_bytes()).json();
            assert_within(&old["case"], &new["case"], pointer);
        }
    }
}

#[test]
fn a_pending_restart_on_windows_is_an_error_only_without_the_device() {
    let verdict = |devices: Value| {
        let adapter = json!({"name": "Arc", "service": "igfx", "needs_restart": true});
        let case = json!({
            "facts": {
                "listing": {"platforms": [{"name": "Intel", "devices": devices}]},
                "gpus": [{"vendor": "intel", "model": "Arc"}], "are_gpus_known": true,
            },
            "system": {"os": "windows", "host": {"setup": {"adapters": [adapter]}}},
        });
        Verdict::of(load(json!({"clinfo_doctor_facts": 1, "case": case}).to_string()))
    };
    let device = json!({"id": "0:0", "name": "Arc", "is_gpu": true, "vendor": "intel"});
    verdict(json!([device])).finds(&["warning adapter-problem"]);
    assert_eq!(verdict(json!([])).finding("adapter-problem")["severity"], "error");
}

#[test]
fn a_file_may_have_passed_through_windows() {
    let text = format!("\u{feff}{}", data_text(TROUBLED).replace('\n', "\r\n"));
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = load(data_text(TROUBLED)).stdout;
    assert_eq!([load(text).stdout, load(wide).stdout], [expected.clone(), expected]);
}

#[test]
fn a_file_may_be_copied_from_a_bug_report() {
    let text = format!("```\n$ clinfo doctor --save -\n{}```\nAny idea?\n", data_text(TROUBLED));
    assert_eq!(load(text).json(), load(data_text(TROUBLED)).json());
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let with = |pointer: &str, value: Value| {
        let mut saved = troubled();
        *saved.pointer_mut(pointer).unwrap() = value;
        saved.to_string()
    };
    let cases = [
        (String::new(), "it is empty"),
        (data_text(TROUBLED)[..500].into(), "it is cut short"),
        (clinfo(&["doctor", "--load", data(TROUBLED).to_str().unwrap()]).stdout, "it is not JSON"),
        (load(data_text(TROUBLED)).stdout, "the output of --json"),
        ("[]".into(), "lacks the key"),
        (with("/clinfo_doctor_facts", json!(2)), "needs a later release"),
        (with("/clinfo_doctor_facts", json!("1")), "no format's number"),
        (with("/case/facts/drivers", json!(7)), "case.facts.drivers should be an array"),
        (with("/case/facts/drivers/1", json!({})), "drivers[1] should be an object with the key"),
        (with("/case/system/os", json!("plan9")), "or from a later release"),
        (with("/case/facts/variables", json!({"A; touch b": ""})), "is no variable"),
    ];
    for (text, cause) in cases {
        load(text).expect_status(2).complains("standard input").complains(cause);
    }
    clinfo(&["doctor", "--load", "/nonexistent"]).expect_status(2).complains("/nonexistent");
}

fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.into());
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, &format!("{at}/{}", key.replace('/', "~1")), found);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, &format!("{at}/{index}"), found);
    }
}

#[test]
fn no_odd_value_makes_it_panic_or_reaches_the_terminal() {
    let mut all = Vec::new();
    pointers(&troubled(), "", &mut all);
    for pointer in all.iter().filter(|it| !it.contains("/experiments/")) {
        let mut saved = troubled();
        let value = saved.pointer_mut(pointer).unwrap();
        *value = match value {
            Value::String(_) => json!("é\u{1b}[2J"),
            Value::Number(_) => json!(u32::MAX),
            Value::Array(items) if !items.is_empty() => json!([]),
            _ => continue,
        };
        let mut command = Command::new(tools::OURS);
        let command = command.env_clear().args(["doctor", "--load", "-"]);
        let run = run_with_input(command, saved.to_string().as_bytes());
        let is_plain = !run.stdout.contains('\x1b') && !run.stderr.contains('\x1b');
        assert!((0..=2).contains(&run.status) && is_plain, "{pointer}: {run:#?}");
    }
}

#[test]
fn facts_go_to_a_pipe_and_a_file_that_cannot_be_written_is_an_error() {
    let machine = Machine::new(Loader::OclIcd);
    machine.gpu(3, (NVIDIA, 0x2330), "nvidia");
    machine.driver("libnvidia-opencl", no_platform());
    let piped = machine.run(&["--save", "-"]).expect_status(1);
    assert_eq!(load(piped.stdout).json(), machine.doctor().0);
    let run = machine.run(&["--save", "/nonexistent/facts.json"]).expect_status(2);
    assert_eq!(run.complains("cannot write /nonexistent/facts.json").stdout, "");
}
