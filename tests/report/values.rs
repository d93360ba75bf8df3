//! The exact text of each kind of value, in each format.

use crate::support::*;
use serde_json::{Value as Json, json};

/// Shows one device property of a driver that answers anything.
#[track_caller]
pub fn shows(script: Script, (label, human): (&str, &str), (key, raw): (&str, &str), json: Json) {
    let host = Host::of([script]);
    assert_eq!(host.run(&["-a", "-d", "0:0"]).value(label), human);
    assert_eq!(host.run(&["-a", "--raw"]).value(key), raw);
    assert_eq!(host.run(&["-a", "--json"]).json()["devices"][0]["online"][0][key], json);
}

fn uints(id: u32, values: &[u32]) -> Script {
    Script::rich().uints("device", id, values)
}

fn ulongs(id: u32, values: &[u64]) -> Script {
    Script::rich().ulongs("device", id, values)
}

fn bytes(id: u32, bytes: &[u8]) -> Script {
    Script::rich().bytes("device", id, bytes)
}

#[test]
fn text() {
    shows(
        bytes(0x102C, b"Acme \0"),
        ("Device Vendor", "Acme "),
        ("CL_DEVICE_VENDOR", "Acme "),
        json!("Acme "),
    );
    shows(bytes(0x102C, b"\0"), ("Device Vendor", "(n/a)"), ("CL_DEVICE_VENDOR", ""), json!(""));
    shows(bytes(0x102C, b""), ("Device Vendor", "(n/a)"), ("CL_DEVICE_VENDOR", ""), json!(""));
    shows(
        bytes(0x102C, b"unended"),
        ("Device Vendor", "unended"),
        ("CL_DEVICE_VENDOR", "unended"),
        json!("unended"),
    );
    shows(
        bytes(0x102C, b"a\xffb\0junk"),
        ("Device Vendor", "a\u{fffd}b"),
        ("CL_DEVICE_VENDOR", "a\u{fffd}b"),
        json!("a\u{fffd}b"),
    );
}

#[test]
fn booleans() {
    shows(
        uints(0x1027, &[0]),
        ("Device Available", "No"),
        ("CL_DEVICE_AVAILABLE", "CL_FALSE"),
        json!(false),
    );
    shows(
        uints(0x1027, &[2]),
        ("Device Available", "Yes"),
        ("CL_DEVICE_AVAILABLE", "CL_TRUE"),
        json!(true),
    );
}

#[test]
fn numbers_and_their_units() {
    shows(
        uints(0x100C, &[0]),
        ("Max clock frequency", "0MHz"),
        ("CL_DEVICE_MAX_CLOCK_FREQUENCY", "0"),
        json!(0),
    );
    shows(
        uints(0x1001, &[0x10de]),
        ("Device Vendor ID", "0x10de"),
        ("CL_DEVICE_VENDOR_ID", "0x10de"),
        json!(4318),
    );
    shows(uints(0x1001, &[0]), ("Device Vendor ID", "0"), ("CL_DEVICE_VENDOR_ID", "0"), json!(0));
    shows(
        uints(0x1019, &[64]),
        ("Alignment of base address", "64 bits (8 bytes)"),
        ("CL_DEVICE_MEM_BASE_ADDR_ALIGN", "64"),
        json!(64),
    );
    shows(
        uints(0x41E0, &[0b10_1110]),
        ("Available job slots (ARM)", "1-3, 5"),
        ("CL_DEVICE_JOB_SLOTS_ARM", "46"),
        json!(46),
    );
    let time = 1_700_000_000_000_000_001;
    let (label, key) =
        ("Profiling timer offset since Epoch (AMD)", "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD");
    shows(
        ulongs(0x4036, &[time]),
        (label, "1700000000000000001ns (Tue Nov 14 22:13:20 2023)"),
        (key, "1700000000000000001"),
        json!(time),
    );
}

#[test]
fn sizes() {
    for (size, rounded) in [
        (1024, ""),
        (1025, " (1.001KiB)"),
        (1 << 20, " (1024KiB)"),
        (1_023_999, " (1000KiB)"),
        (150_109_880_320, " (139.8GiB)"),
        (u64::MAX, " (16EiB)"),
    ] {
        shows(
            ulongs(0x101F, &[size]),
            ("Global memory size", &format!("{size}{rounded}")),
            ("CL_DEVICE_GLOBAL_MEM_SIZE", &size.to_string()),
            json!(size),
        );
    }
}

#[test]
fn lists_of_numbers() {
    let key = "CL_DEVICE_MAX_WORK_ITEM_SIZES";
    shows(ulongs(0x1005, &[4, 2]), ("Max work item sizes", "4x2"), (key, "4 2"), json!([4, 2]));
    shows(ulongs(0x1005, &[]), ("Max work item sizes", "(n/a)"), (key, ""), json!([]));
    shows(
        ulongs(0x4039, &[2048]),
        ("Global free memory (AMD)", "2048 (2MiB)"),
        ("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", "2048"),
        json!([2048]),
    );
}

#[test]
fn versions() {
    let key = "CL_DEVICE_NUMERIC_VERSION";
    shows(
        uints(0x105E, &[0xc01002]),
        ("Device Numeric Version", "0xc01002 (3.1.2)"),
        (key, "0xc01002"),
        json!({"raw": 0xc01002, "version": "3.1.2"}),
    );
    shows(
        uints(0x105E, &[0]),
        ("Device Numeric Version", "0 (0.0.0)"),
        (key, "0"),
        json!({"raw": 0, "version": "0.0.0"}),
    );
    let (label, key) = ("ILs with version", "CL_DEVICE_ILS_WITH_VERSION");
    let one = Script::rich().versions("device", 0x1061, &[("IL", [0, 9, 4])]);
    shows(
        one,
        (label, &format!("IL{}0x9004 (0.9.4)", " ".repeat(65))),
        (key, "IL:0x9004"),
        json!({"IL": {"raw": 0x9004, "version": "0.9.4"}}),
    );
    shows(bytes(0x1061, b""), (label, "(n/a)"), (key, ""), json!({}));
}

#[test]
fn flags_keep_their_unknown_bits() {
    let names = ["CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_DEFAULT", "0x300"];
    shows(
        ulongs(0x1000, &[0x305]),
        ("Device Type", "GPU, Default, 0x300"),
        ("CL_DEVICE_TYPE", &names.join(" | ")),
        json!({"raw": 0x305, "type": names}),
    );
    let key = "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES";
    shows(
        ulongs(0x1064, &[0]),
        ("Atomic fence capabilities", "(n/a)"),
        (key, ""),
        json!({"raw": 0, "capabilities": []}),
    );
    let json = json!({"raw": 0x102, "config": ["CL_FP_INF_NAN", "0x100"]});
    shows(
        ulongs(0x101B, &[0x102]),
        ("Unknown bits", "0x100"),
        ("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_INF_NAN | 0x100"),
        json,
    );
}

#[test]
fn enums_keep_their_unknown_values() {
    shows(
        uints(0x1022, &[2]),
        ("Local memory type", "Global"),
        ("CL_DEVICE_LOCAL_MEM_TYPE", "CL_GLOBAL"),
        json!("CL_GLOBAL"),
    );
    shows(
        uints(0x1022, &[9]),
        ("Local memory type", "0x9"),
        ("CL_DEVICE_LOCAL_MEM_TYPE", "0x9"),
        json!("0x9"),
    );
    let (label, key) = ("Supported partition types", "CL_DEVICE_PARTITION_PROPERTIES");
    let names = ["CL_NONE", "by <unknown> (0x77)"];
    shows(
        ulongs(0x1044, &[0, 0x77]),
        (label, "None, by <unknown> (0x77)"),
        (key, &names.join(" | ")),
        json!(names),
    );
    shows(ulongs(0x1044, &[]), (label, "(n/a)"), (key, ""), json!([]));
    let raw = "CL_GL_CONTEXT_KHR CL_EGL_DISPLAY_KHR | 0x77";
    shows(
        uints(0x4104, &[0x2008, 0x2009, 0, 0x77, 0]),
        ("Simultaneous interops", "GL EGL, 0x77"),
        ("CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", raw),
        json!(raw),
    );
}

#[test]
fn identifiers_keep_their_leading_zeros() {
    let uuid = "00010203-0405-0607-0809-0a0b0c0d0e0f";
    shows(
        bytes(0x106A, &Vec::from_iter(0..16)),
        ("Device UUID", uuid),
        ("CL_DEVICE_UUID_KHR", uuid),
        json!(uuid),
    );
    let luid = "0001-020304050607";
    shows(
        bytes(0x106D, &Vec::from_iter(0..8)),
        ("Device LUID", luid),
        ("CL_DEVICE_LUID_KHR", luid),
        json!(luid),
    );
}

#[test]
fn addresses() {
    let address = "PCI-E, 0001:0a:1f.7";
    shows(
        uints(0x410F, &[1, 10, 31, 7]),
        ("Device PCI bus info (KHR)", address),
        ("CL_DEVICE_PCI_BUS_INFO_KHR", address),
        json!(address),
    );
    let (label, key) = ("Device Topology (AMD)", "CL_DEVICE_TOPOLOGY_AMD");
    shows(uints(0x4037, &[0; 6]), (label, "(n/a)"), (key, ""), json!(""));
    let other = "<unknown (2): 1 2 3 4 5>";
    shows(uints(0x4037, &[2, 1, 2, 3, 4, 5]), (label, other), (key, other), json!(other));
}

#[test]
fn handles() {
    shows(
        ulongs(0x1042, &[0]),
        ("Parent device", "(n/a)"),
        ("CL_DEVICE_PARENT_DEVICE", ""),
        json!(""),
    );
    shows(Script::rich(), ("Index of the platform", "0"), ("CL_DEVICE_PLATFORM", "0"), json!("0"));
    shows(
        ulongs(0x12AC, &[]),
        ("Sync devices", "(n/a)"),
        ("CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR", ""),
        json!([]),
    );
}

#[test]
fn structs_of_booleans() {
    let names = ["signed_accelerated", "accumulating_saturating_mixed_signedness_accelerated"];
    let key = "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT";
    shows(
        uints(0x1074, &[1, 0, 0, 0, 0, 1]),
        ("Accelerated for 8-bit", "signed, saturating mixed"),
        (key, &names.join(" | ")),
        json!({"raw": 33, "accelerated": names}),
    );
}

#[test]
fn arrays_of_bit_fields() {
    let name = "CL_SVM_CAPABILITY_HOST_READ_KHR";
    let json = json!([{"raw": 64, "capabilities": [name]}, {"raw": 0, "capabilities": []}]);
    shows(
        ulongs(0x1077, &[64, 0]),
        ("Unified SVM types", "0: host read"),
        ("CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR", &format!("{name}, 0")),
        json,
    );
}

#[test]
fn spirv_lists() {
    let strings = Script::rich().line(&["strings", "12ba", "SPV_a", "SPV_b"]);
    shows(
        strings,
        ("SPIR-V extensions", "SPV_a SPV_b"),
        ("CL_DEVICE_SPIRV_EXTENSIONS", "SPV_a SPV_b"),
        json!(["SPV_a", "SPV_b"]),
    );
    let text = "Addresses Kernel 999999";
    shows(
        uints(0x12BB, &[4, 6, 999_999]),
        ("SPIR-V capabilities", text),
        ("CL_DEVICE_SPIRV_CAPABILITIES", text),
        json!(["Addresses", "Kernel", "999999"]),
    );
}

#[test]
fn errors() {
    let error = "<CL_INVALID_VALUE: error -30>";
    shows(
        Script::rich().without("device", 0x1002),
        ("Max compute units", error),
        ("CL_DEVICE_MAX_COMPUTE_UNITS", error),
        json!(error),
    );
}
