//! Requirements that mean more than the value of one query.

use crate::support::staged::with_files;
use crate::support::{Host, Script};
use serde_json::{Value as Json, json};

/// Which of these devices, saved in one report, meet each requirement, as a digit for each.
#[track_caller]
fn assert_met(devices: Json, cases: &[(&str, &str)]) {
    let report = json!({ "platforms": [{}], "devices": [{ "online": devices }] });
    let host = with_files(&[("a.json", &report)]);
    for &(requirement, expected) in cases {
        let result = host.run(&["check", "a.json", "--json", requirement]).json();
        let devices = result["devices"].as_array().unwrap().iter();
        let met: String = devices.map(|it| if it["met"] == true { '1' } else { '0' }).collect();
        assert_eq!(met, expected, "{requirement}");
    }
}

#[test]
fn a_vendor_goes_by_its_id_unless_its_name_says_otherwise() {
    let device = |name, id: u32| json!({ "CL_DEVICE_VENDOR": name, "CL_DEVICE_VENDOR_ID": id });
    let devices = json!([
        device("Advanced Micro Devices, Inc.", 0x1002),
        device("Mesa", 0x1002),
        device("GenuineIntel", 0x1002),
        device("AMD", 0x1021d00),
        device("NVIDIA Corporation", 0x10de),
        { "CL_DEVICE_VENDOR": "Example Intelligence" },
        {},
    ]);
    let cases = [
        ("vendor=amd", "1101000"),
        ("vendor~AMD", "1101000"),
        ("vendor!=amd", "0010110"),
        ("vendor=intel", "0010000"),
        ("vendor~intel", "0010010"),
        ("vendor=nvidia", "0000100"),
        ("vendor=mesa", "0100000"),
    ];
    assert_met(devices, &cases);
    let rocm = Host::of([Script::plain().text("platform", 0x0903, "Advanced Micro Devices, Inc.")]);
    rocm.run(&["check", "platform-vendor~amd"]).ok();
    let other = Host::of([Script::plain().uints("device", 0x1001, &[0x1002])]);
    other.run(&["check", "platform-vendor=amd"]).expect_status(1);
}

#[test]
fn a_name_is_met_by_the_model_too() {
    let amd = |board| {
        Script::plain()
            .extensions("cl_amd_device_attribute_query")
            .text("device", 0x102B, "gfx1150")
            .text("device", 0x4038, board)
    };
    let host = Host::of([amd("AMD Radeon 890M")]);
    for requirement in ["name~radeon", "name=gfx1150", "model=AMD Radeon 890M", "available"] {
        host.run(&["check", requirement]).expect_status(0).prints("AMD Radeon 890M [gfx1150]");
    }
    for command in ["lint", "selftest", "inventory", "--summary"] {
        host.run(&[command]).prints("AMD Radeon 890M [gfx1150]");
    }
    let result = host.run(&["check", "name!~radeon", "--json"]).expect_status(1).json();
    assert_eq!(result["devices"][0]["name"], "gfx1150");
    assert_eq!(result["devices"][0]["model"], "AMD Radeon 890M");
    Host::of([amd("Device 0abc")])
        .run(&["check", "name~0abc"])
        .expect_status(1)
        .prints("is gfx1150");
}

fn compiler(version: &str, opencl_c: &str, extensions: &str) -> Json {
    json!({
        "CL_DEVICE_VERSION": format!("OpenCL {version} x"),
        "CL_DEVICE_OPENCL_C_VERSION": format!("OpenCL C {opencl_c} x"),
        "CL_DEVICE_PROFILE": "FULL_PROFILE",
        "CL_DEVICE_EXTENSIONS": extensions,
        "CL_DEVICE_IMAGE_SUPPORT": !extensions.is_empty(),
    })
}

#[test]
fn opencl_c_is_every_version_that_the_device_compiles() {
    let mut listing = compiler("3.0", "1.2", "");
    listing["CL_DEVICE_OPENCL_C_ALL_VERSIONS"] = json!({ "OpenCL C": { "raw": 3 << 22 } });
    let mut without_compiler = compiler("1.2", "1.2", "");
    without_compiler["CL_DEVICE_COMPILER_AVAILABLE"] = json!(false);
    let devices =
        json!([compiler("1.1", "1.1", ""), compiler("2.1", "2.0", ""), listing, without_compiler]);
    let cases = [
        ("opencl-c>=1.1", "1110"),
        ("opencl-c>=1.2", "0110"),
        ("opencl-c>=2.0", "0100"),
        ("opencl-c>=3.0", "0010"),
        ("opencl-c=1.0", "1110"),
    ];
    assert_met(devices, &cases);
}

#[test]
fn a_list_of_versions_that_a_json_tool_cut_down_is_not_whole() {
    let mut device = compiler("3.0", "1.2", "");
    device["CL_DEVICE_OPENCL_C_ALL_VERSIONS"] = json!({ "OpenCL C": { "raw": 1 << 22 } });
    let mut with_features = device.clone();
    with_features["CL_DEVICE_OPENCL_C_FEATURES"] =
        json!({ "__opencl_c_int64": { "raw": 1 << 22 } });
    let report = json!({ "platforms": [{}], "devices": [{ "online": [device, with_features] }] });
    let host = with_files(&[("a.json", &report)]);
    let check = |id, requirement| host.run(&["check", "a.json", "-d", id, requirement]);
    check("0:0", "opencl-c>=1.2").ok();
    check("0:0", "opencl-c>=3.0").expect_status(1).prints("not shown");
    check("0:1", "opencl-c>=3.0").ok();
}

#[test]
fn a_feature_before_3_0_is_the_capability() {
    let devices = json!([
        compiler("1.2", "1.2", ""),
        compiler("1.2", "1.2", "cl_khr_fp64 cl_khr_3d_image_writes"),
        compiler("2.0", "2.0", "cl_khr_subgroups"),
        compiler("3.0", "1.2", "cl_khr_fp64"),
    ]);
    let cases = [
        ("__opencl_c_images", "0110"),
        ("__opencl_c_fp64", "0100"),
        ("__opencl_c_int64", "1110"),
        ("__opencl_c_3d_image_writes", "0110"),
        ("__opencl_c_generic_address_space", "0010"),
        ("__opencl_c_subgroups", "0010"),
        ("opencl-c-features!=__opencl_c_fp64", "1010"),
    ];
    assert_met(devices, &cases);
    let live = Host::of([Script::plain().extensions("cl_khr_fp64")]);
    live.run(&["check", "__opencl_c_fp64", "opencl-c>=1.2"]).ok();
    live.run(&["check", "__opencl_c_pipes"]).expect_status(1).prints("needs OpenCL C 2.0");
}

#[test]
fn a_name_can_let_a_host_without_devices_off() {
    let host = Host::of([]).named("login1.example.org");
    let saved = host.save("login2.json", &[]);
    for report in [&[][..], &[saved.as_str()]] {
        let run = |words: &[&str]| host.run(&[&["check"], report, words].concat());
        run(&["type=gpu or host~login"]).ok();
        run(&["type=gpu or host=login[1-2]", "--min-cards", "8"]).ok();
        run(&["type=gpu or host~admin"]).expect_status(1);
        run(&["type=gpu or host~login", "memory>1GiB"]).expect_status(1);
        run(&["host~login"]).expect_status(1);
    }
}
