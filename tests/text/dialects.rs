//! AMD's clinfo, old releases, lists, and programs that only look like these.

use super::{as_raw, list, on, reference};
use crate::support::data_text;

fn assert_values(text: &str, expected: &[(&str, &[&str])]) {
    let run = as_raw(text);
    assert!(!run.stderr.contains("not understood"), "{}", run.stderr);
    for (key, values) in expected {
        assert_eq!(run.values(key), *values, "{key}");
    }
}

#[test]
fn amds_labels_and_spellings_are_read() {
    assert_values(
        &data_text("text/two-devices.amd.txt"),
        &[
            ("CL_PLATFORM_VENDOR", &["Example Devices, Inc.", "Other Vendor"]),
            ("CL_DEVICE_NAME", &["gfx000:xnack-"]),
            ("CL_DEVICE_VENDOR_ID", &["0x1002", "0x8086"]),
            ("CL_DEVICE_BOARD_NAME_AMD", &["Example Board [Series 9]", ""]),
            ("CL_DEVICE_TOPOLOGY_AMD", &["PCI-E, 0000:83:0a.1"]),
            ("CL_DEVICE_MAX_WORK_ITEM_SIZES", &["1024 512 64"]),
            ("CL_DEVICE_MAX_CLOCK_FREQUENCY", &["1266"]),
            ("CL_DEVICE_SINGLE_FP_CONFIG", &["CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | ..."]),
            ("CL_DEVICE_LOCAL_MEM_TYPE", &["CL_LOCAL"]),
            ("CL_DEVICE_ERROR_CORRECTION_SUPPORT", &["CL_TRUE"]),
            ("CL_DEVICE_QUEUE_PROPERTIES", &["CL_QUEUE_PROFILING_ENABLE | ..."]),
            ("#DEVICES", &["2", "0 or more"]),
        ],
    );
}

#[test]
fn another_programs_lines_do_not_finish_a_cut_device() {
    let agent =
        "Agent 1\n*******\n  Name:     Other CPU\n  Uuid:     CPU-XX\n  Device Type:   CPU\n";
    let text = data_text("text/two-devices.amd.txt") + agent;
    assert_values(
        &text,
        &[("CL_DEVICE_NAME", &["gfx000:xnack-"]), ("#DEVICES", &["2", "0 or more"])],
    );
}

#[test]
fn amds_error_for_no_devices_is_an_empty_list() {
    let text = data_text("text/two-devices.amd.txt");
    let start = text.split("Number of devices").next().unwrap();
    assert_values(
        &format!("{start}ERROR: clGetDeviceIDs(-1)\n"),
        &[("#DEVICES", &["0", "0 or more"])],
    );
}

#[test]
fn the_oldest_labels_are_read() {
    assert_values(
        &data_text("text/oldest.human.txt"),
        &[
            ("CL_DEVICE_PCI_SLOT_ID_NV", &["10"]),
            ("CL_DEVICE_PCI_DOMAIN_ID_NV", &[]),
            ("CL_DEVICE_MAX_WORK_ITEM_SIZES", &["1024 512 64"]),
            ("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", &["32"]),
            (
                "CL_DEVICE_SINGLE_FP_CONFIG",
                &["CL_FP_DENORM | CL_FP_SOFT_FLOAT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | ..."],
            ),
            ("CL_DEVICE_GLOBAL_MEM_SIZE", &["2147483648"]),
            ("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", &["64"]),
            ("CL_DEVICE_IMAGE_PITCH_ALIGNMENT", &["256"]),
            ("CL_DEVICE_ME_VERSION_INTEL", &["2"]),
        ],
    );
}

#[test]
fn a_list_is_read_in_both_its_forms() {
    let raw = "0: Empty\n1: Full\n1.0: board : One (acl0)\n1.1: Two\n";
    let tree = "# Platform #0: Empty\n# Platform #1: Full\n#  +-- Device #0: board : One (acl0)\n#  `-- Device #1: Two";
    assert_eq!([raw, tree].map(|text| list(text).ok()), [raw, raw]);
    list("Platform #0: Two lines of just the same width\n `-- Device #0: are no sign of any edge here!\n").ok();
    list("Platform #0: Full\n +-- Device #0: One\n").complains("cut short");
}

#[test]
fn no_platforms_is_a_whole_report() {
    for text in ["Number of platforms                               0", "#PLATFORMS  0\n"] {
        assert_eq!(list(text).ok(), "");
    }
}

#[test]
fn look_alikes_are_refused_alone_and_passed_over_beside_a_report() {
    for other in [
        "Number of platforms(1)\nPlatform(0)\nCL_PLATFORM_NAME=Example\n",
        "Number of platforms:        1\n  Index:     0\n  Profile:   FULL_PROFILE\n  Name:      Example\n",
        "CL_PLATFORM_NAME : Example\nCL_DEVICE_NAME : Example\nCL_DEVICE_VENDOR : Example\n",
        "CL_PLATFORM_NAME    Example\nCL_DEVICE_NAME      Example\n",
        "Platform Name: Example\nPlatform Vendor: Example\nNumber of devices: 1\nDevice Name: One\n",
        "Platform #0: Example\n  Device #0: One\n  Memory: 8 GB\n",
        "Device Name     : One\nDriver Version  : 1\nMax compute units  : 8\n",
        "Device Name is the line to look for.\nDriver Version matters too.\n",
        "printf(\"Platform Name    %s\\n\", name);\nprintf(\"Platform Vendor    %s\\n\", vendor);\n",
    ] {
        on(other, &["--load", "-"]).expect_status(2).complains("AMD's clinfo");
        let beside = format!("{other}{}{other}", reference());
        assert_eq!(list(&beside).ok(), "0: Example Platform\n0.0: Example GPU\n", "{other}");
    }
}
