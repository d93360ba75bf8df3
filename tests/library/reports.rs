//! Saved reports, as a program reads them through the library.

use crate::support::*;
use clinfo::{DeviceRef, Error, FieldState, Format, Report, Value};
use serde::{Deserialize, Serialize};

/// Ours and the original's, whole, in parts and with faults, as JSON and as text.
fn sample_reports() -> Vec<(String, Report)> {
    let mut paths = Vec::new();
    for name in [
        "format-1/report.json",
        "reference/every-extension.json",
        "reports/h200-and-pocl.json",
        "reports/h200-and-pocl.raw.txt",
        "text/two-devices.amd.txt",
    ] {
        paths.push(data(name).display().to_string());
    }
    let crashing = Script::named("A").on("device:1002", "segfault");
    let host = Host::of([crashing, Script::rich().devices(3)]);
    paths.push(host.save("everything.json", &["-A", "--null-platform", "--offline"]));
    // The loader puts the platform with more GPUs first.
    paths.push(host.save("last-device.json", &["-d", "0:2"]));
    paths.push(host.save("last-platform.json", &["-d", "1:0"]));
    paths.push(host.save("one-property.json", &["--prop", "CL_DEVICE_NAME"]));
    paths.into_iter().map(|path| (path.clone(), Report::load(path).unwrap())).collect()
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    report: Report,
    rack: u32,
}

/// Serde reads a tagged or flattened value into a buffer of its own before it reads the value.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event")]
enum Event {
    Joined {
        #[serde(flatten)]
        node: Node,
    },
}

#[test]
fn what_is_serialised_reads_back_equal() {
    for (name, report) in sample_reports() {
        let json = serde_json::to_string(&report).unwrap();
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap(), report, "{name}");

        let event = Event::Joined { node: Node { report, rack: 7 } };
        let json = serde_json::to_string_pretty(&event).unwrap();
        assert_eq!(serde_json::from_str::<Event>(&json).unwrap(), event, "{name}");
        assert_eq!(serde_json::from_reader::<_, Event>(json.as_bytes()).unwrap(), event, "{name}");

        let Event::Joined { node } = event;
        let mut value = serde_json::to_value(&node).unwrap();
        // As in a database's JSON column.
        value.sort_all_objects();
        assert_eq!(serde_json::from_value::<Node>(value).unwrap(), node, "{name}");
    }
}

#[test]
fn serde_keeps_the_repeated_keys_of_the_original() {
    let json = r#"{ "platforms": [{}], "devices": [{ "online": [{
        "CL_DEVICE_OPENCL_C_ALL_VERSIONS": { "OpenCL C": { "raw": 4194304 }, "OpenCL C": { "raw": 12582912 } }
    }] }] }"#;
    let report: Report = serde_json::from_str(json).unwrap();
    let device = report.devices().next().unwrap();
    assert_eq!(device.properties().opencl_c_all_versions.value().unwrap().len(), 2);
}

#[test]
fn serde_says_why_a_value_is_no_report() {
    for (json, cause) in [
        ("[]", "not an object"),
        ("{}", "no list of \"platforms\""),
        (r#"{ "platforms": ["#, "EOF"),
        (r#"{ "clinfo": { "format": 99 } }"#, "upgrade"),
    ] {
        let message = serde_json::from_str::<Report>(json).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_platforms_together_have_the_devices_of_the_report() {
    let describe = |device: DeviceRef| (device.id(), device.properties().clone());
    for (name, report) in sample_reports() {
        let devices: Vec<_> = report.devices().map(describe).collect();
        let by_platform = report.platforms().flat_map(|platform| platform.devices());
        assert!(!devices.is_empty(), "{name}");
        assert_eq!(by_platform.map(describe).collect::<Vec<_>>(), devices, "{name}");
    }
}

#[test]
fn each_field_is_found_by_its_name_and_displayed_as_in_the_raw_report() {
    let report = Report::load(data("reference/every-extension.json")).unwrap();
    let mut raw = Vec::new();
    report.write(&mut raw, Format::Raw).unwrap();
    let raw = String::from_utf8(raw).unwrap();
    let properties = report.devices().next().unwrap().properties();
    assert!(properties.fields().count() > 150);
    for field in properties.fields() {
        assert_eq!(properties.field(field.name()).unwrap().state(), field.state());
        let (_, rest) = raw.split_once(&format!(" {} ", field.name())).unwrap();
        assert_eq!(rest.lines().next().unwrap().trim(), field.to_string().trim());
    }
    let platform = report.platforms().next().unwrap().properties();
    let name = Value::Text(platform.name.value().unwrap().into());
    assert_eq!(platform.field("CL_PLATFORM_NAME").unwrap().state(), FieldState::Value(&name));
    assert!(platform.field("CL_DEVICE_NAME").is_none() && platform.field("").is_none());
}

#[test]
fn the_query_that_opencl_2_renamed_is_found_by_either_name() {
    let names = ["CL_DEVICE_QUEUE_PROPERTIES", "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"];
    for saved in names {
        let devices = serde_json::json!([{"online": [{saved: {"raw": 2}}]}]);
        let json = serde_json::json!({"platforms": [{}], "devices": devices});
        let report: Report = json.to_string().parse().unwrap();
        let properties = report.devices().next().unwrap().properties();
        for typed in names {
            let field = properties.field(typed).unwrap();
            assert_eq!(field.name(), saved);
            assert_eq!(field.to_string(), "CL_QUEUE_PROFILING_ENABLE");
        }
    }
}

#[test]
fn an_error_and_a_report_can_cross_threads_and_panics() {
    fn crosses<T: Clone + Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    crosses::<Error>();
    crosses::<Report>();
    let load = || Report::load("no-such-report.json").unwrap_err();
    assert_eq!(load(), load());
}
