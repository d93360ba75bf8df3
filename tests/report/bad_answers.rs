//! Answers that cannot be what the query returns.

use crate::support::*;

#[test]
fn a_wrong_size_is_an_error_in_place() {
    let script = Script::rich()
        .bytes("device", 0x101F, &[1; 4])
        .bytes("device", 0x1002, &[1; 8])
        .bytes("device", 0x1005, &[1; 20])
        .bytes("device", 0x410F, &[1; 20])
        .bytes("device", 0x4041, &[1; 2])
        .bytes("device", 0x1060, &[1; 69]);
    let run = Host::of([script]).run(&["--raw"]).expect_status(0);
    for (key, cause) in [
        ("CL_DEVICE_GLOBAL_MEM_SIZE", "4 bytes instead of 8"),
        ("CL_DEVICE_MAX_COMPUTE_UNITS", "8 bytes instead of 4"),
        ("CL_DEVICE_MAX_WORK_ITEM_SIZES", "20 bytes instead of a multiple of 8"),
        ("CL_DEVICE_PCI_BUS_INFO_KHR", "20 bytes instead of 16"),
        ("CL_DEVICE_SIMD_WIDTH_AMD", "2 bytes instead of 4 or 8"),
        ("CL_DEVICE_EXTENSIONS_WITH_VERSION", "69 bytes instead of a multiple of 68"),
    ] {
        assert_eq!(run.value(key), format!("<error: bad answer, {cause}>"));
    }
}

#[test]
fn device_enqueue_may_be_the_boolean_that_it_once_was() {
    let run = Host::of([Script::rich().uints("device", 0x1070, &[1])]).run(&["--raw"]);
    assert_eq!(run.value("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"), "CL_DEVICE_QUEUE_SUPPORTED");
}

#[test]
fn an_answer_may_have_16_mib_and_no_more() {
    let vendor = |size: usize| {
        let host = Host::of([Script::plain().on("device:102c", &format!("size {size}"))]);
        host.run(&["--prop", "device_vendor"]).value("CL_DEVICE_VENDOR").to_string()
    };
    assert_eq!(vendor(16 << 20), "Example Vendor");
    assert_eq!(
        vendor((16 << 20) + 1),
        "<error: bad answer, 16777217 bytes, over the limit of 16 MiB>"
    );
    assert!(vendor(usize::MAX).ends_with("over the limit of 16 MiB>"));
}

#[test]
fn an_absurd_device_count_is_a_failed_list() {
    let host = Host::of([Script::plain().on("clGetDeviceIDs", "size 4000000000")]);
    assert!(host.run(&[]).expect_status(3).value("Number of devices").contains("over the limit"));
}

#[test]
fn unwritten_bytes_are_zeros() {
    let run =
        Host::of([Script::plain().on("device:101f", "unwritten").on("device:102c", "unwritten")])
            .run(&["--raw"]);
    assert_eq!((run.value("CL_DEVICE_GLOBAL_MEM_SIZE"), run.value("CL_DEVICE_VENDOR")), ("0", ""));
}

#[test]
fn a_wild_string_pointer_costs_one_answer() {
    let script = Script::plain()
        .extensions("cl_khr_spirv_queries")
        .ulongs("device", 0x12BA, &[8])
        .ulongs("device", 0x12B9, &[0]);
    let run = Host::of([script]).run(&["--raw"]).expect_status(3);
    assert!(run.value("CL_DEVICE_SPIRV_EXTENSIONS").contains("SIGSEGV"));
    assert!(run.value("CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS").contains("null pointer"));
    assert_eq!(run.value("CL_DEVICE_EXTENSIONS"), "cl_khr_spirv_queries");
}

#[test]
fn arbitrary_bytes_never_break_a_report() {
    for seed in 0..12 {
        let host = Host::of([Script::arbitrary(seed)]);
        let raw = host.run(&["-A", "--raw", "--image-formats"]).ok();
        let keys = host.run(&["-A", "--json", "--image-formats"]).json()["devices"][0]["online"][0]
            .as_object()
            .unwrap()
            .len();
        assert_eq!(
            raw.lines().filter(|line| line.starts_with("[EX/0]")).count(),
            keys,
            "seed {seed}"
        );
        assert!(
            !host.run(&["-A"]).ok().contains(|c: char| c.is_control() && !"\n\t".contains(c)),
            "seed {seed}"
        );
    }
}
