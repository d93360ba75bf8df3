//! Texts of shapes that no clinfo prints.

use super::{as_raw, on};

const START: &str = "Number of platforms  1\n  Platform Name  P\nNumber of devices  1\n";

#[test]
fn too_many_devices_are_refused_with_the_limit() {
    for text in [
        START.to_string() + &"  Device Name  D\n".repeat(70_000),
        "Platform #0: P\n `-- Device #4000000000: D\n".into(),
        "Platform #18446744073709551615: P\n `-- Device #0: D\n".into(),
        "[X/18446744073709551615]  CL_DEVICE_NAME  D\n".into(),
    ] {
        on(&text, &["-l", "--load", "-"]).expect_status(2).complains("65536");
    }
}

#[test]
fn a_count_is_only_a_claim() {
    let most = usize::MAX;
    let text = format!(
        "Number of platforms  {most}\n  Platform Name  P\n  Platform Vendor  V\n  Platform Name  P\nNumber of devices  {most}\n"
    );
    assert_eq!(as_raw(&text).complains("cut short").value("#PLATFORMS"), "1 or more");
}

#[test]
fn a_list_of_very_many_lines_is_read_whole() {
    let lines = "      cl_a_b  0x400000 (1.0.0)\n".repeat(20_000);
    let text = format!("{START}  Device Name  D\n  Device Extensions with Version{lines}\n");
    assert_eq!(as_raw(&text).stdout.matches("cl_a_b:0x400000").count(), 20_000);
}
