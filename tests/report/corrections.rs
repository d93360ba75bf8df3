//! Where we differ from the original clinfo on purpose. `docs/compatibility.md` has the list.

use super::values::shows;
use crate::support::*;
use serde_json::{Value as Json, json};

fn device(script: Script) -> Json {
    Host::of([script]).run(&["--json"]).json()["devices"][0]["online"][0].take()
}

fn raw(script: Script) -> Run {
    Host::of([script]).run(&["--raw"])
}

#[test]
fn json_is_valid_with_any_options() {
    let host = Host::of([Script::named("A").devices(2), Script::named("B")]);
    assert_eq!(
        host.run(&["--json", "-d", "1:0"]).json()["devices"][0]["online"][0]["CL_DEVICE_NAME"],
        "B GPU"
    );
    assert_eq!(
        host.run(&["--json", "-l"]).json()["devices"][1],
        json!({"online": [{"CL_DEVICE_NAME": "B GPU"}]})
    );
    let options = ["-l", "-A", "--raw", "--offline", "--null-platform", "-d0:1", "--prop=name"];
    for mask in 0..1 << options.len() {
        let chosen = options
            .iter()
            .enumerate()
            .filter(|(bit, _)| mask >> bit & 1 == 1)
            .map(|(_, option)| *option);
        let arguments: Vec<_> = chosen.chain(["--json"]).collect();
        assert_eq!(host.run(&arguments).json()["clinfo"]["format"], 1, "{arguments:?}");
    }
}

#[test]
fn peer_handles_are_json_strings() {
    let script =
        Script::rich().uints("device", 0x4088, &[2]).ulongs("device", 0x4089, &[0x1000, 0x2000]);
    shows(
        script,
        ("P2P devices (AMD)", "[ 0x1000, 0x2000 ]"),
        ("CL_DEVICE_P2P_DEVICES_AMD", "[ 0x1000 | 0x2000 ]"),
        json!(["0x1000", "0x2000"]),
    );
}

#[test]
fn a_repeated_name_stands_once_with_all_its_entries() {
    let [first, last] = [
        json!({"raw": 0x400000, "version": "1.0.0"}),
        json!({"raw": 0x402000, "version": "1.2.0"}),
    ];
    let expected = json!({"SPIR-V": {"raw": 0x402000, "version": "1.2.0", "all": [first, last]}});
    assert_eq!(device(Script::rich())["CL_DEVICE_ILS_WITH_VERSION"], expected);
}

#[test]
fn queue_families_show_their_own_capabilities() {
    let family = [
        &1u64.to_ne_bytes()[..],
        &(1u64 << 26).to_ne_bytes(),
        &3u32.to_ne_bytes(),
        b"ccs",
        &[0; 65],
    ]
    .concat();
    let script = Script::rich().bytes("device", 0x418B, &family);
    let (property, capability) =
        ("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_CAPABILITY_KERNEL_INTEL");
    let json = json!({"ccs": {
        "count": 3,
        "properties": {"raw": 1, "properties": [property]},
        "capabilities": {"raw": 1 << 26, "capabilities": [capability]},
    }});
    let key = "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL";
    shows(
        script,
        ("Capabilities", "kernel enqueue"),
        (key, &format!("ccs:3:{property}:{capability}")),
        json,
    );
}

#[test]
fn devices_is_there_with_no_platforms() {
    assert_eq!(Host::of([]).run(&["--json"]).json()["devices"], json!([]));
}

#[test]
fn amd_buses_are_not_sign_extended() {
    let topology = [&[1, 0, 0, 0][..], &[0; 17], &[0xc3, 0, 0]].concat();
    assert_eq!(
        raw(Script::rich().bytes("device", 0x4037, &topology)).value("CL_DEVICE_TOPOLOGY_AMD"),
        "PCI-E, 0000:c3:00.0"
    );
}

#[test]
fn nvidia_topology_agrees_with_the_standard_address() {
    let script =
        Script::rich().uints("device", 0x4009, &[6]).uints("device", 0x410F, &[0, 0x43, 6, 0]);
    assert_eq!(Host::of([script]).run(&[]).value("Device Topology (NV)"), "PCI-E, 0000:43:06.0");
}

#[test]
fn an_invalid_luid_is_zeros() {
    let host = Host::of([Script::rich().uints("device", 0x106C, &[0])]);
    assert_eq!(host.run(&["--prop", "luid_khr"]).value("CL_DEVICE_LUID_KHR"), "0000-000000000000");
}

#[test]
fn human_values_have_the_right_numbers_and_words() {
    let script = Script::rich().ulongs("device", 0x4233, &[1 << 17]).extensions(
        "cl_intel_planar_yuv cl_khr_fp16 cl_ext_float_atomics cl_arm_controlled_kernel_termination \
         cl_khr_command_buffer_mutable_dispatch cl_ext_atomic_counters_32 cl_khr_external_memory",
    );
    let run = Host::of([script.uints("device", 0x204F, &[0x2061])]).run(&[]);
    assert_eq!(run.value("Max planar YUV image size"), "56320x57344 pixels");
    assert_eq!((run.value("Global Add"), run.value("Local Add")), ("No", "Yes"));
    assert_eq!(
        run.value("Controlled termination caps. (ARM)"),
        "Controlled Success, Controlled Failure, Query"
    );
    assert_eq!(run.value("Mutable dispatch capabilities"), "Global Offset, Global Size");
    assert_eq!(run.value("Max number of atomic counters"), "8");
    assert_eq!(run.value("External memory handle types"), "Opaque Win32");
}

#[test]
fn float_atomics_have_one_name_for_each_bit() {
    let run = raw(Script::rich().ulongs("device", 0x4231, &[1 << 2 | 1 << 16]));
    assert_eq!(
        run.value("CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT"),
        "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"
    );
}

#[test]
fn command_buffer_bits_follow_the_revision() {
    for (patch, expected) in [
        (5, "simultaneous use, out of order, multiple queues"),
        (6, "simultaneous use, multiple queues, 0x8"),
        (8, "simultaneous use (concurrent), multiple queues, 0x8"),
    ] {
        let script = Script::rich().ulongs("device", 0x12A9, &[0b11100]).versions(
            "device",
            0x1060,
            &[("cl_khr_command_buffer", [0, 9, patch])],
        );
        assert_eq!(Host::of([script]).run(&[]).value("Command buffer capabilities"), expected);
    }
}

#[test]
fn control_characters_cannot_forge_lines() {
    let name = "a\n  Device Name  b\x1b[2J\u{9b}\u{202e}\x7f\"\\";
    let host = Host::of([Script::plain()
        .text("device", 0x102B, name)
        .text("platform", 0x0902, name)
        .text("platform", 0x0920, name)]);
    for options in [&[][..], &["--raw"], &["-l"], &["-l", "--raw"], &["--json"]] {
        let text = host.run(options).ok();
        assert!(
            !text.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
            "{options:?}"
        );
        assert!(!text.contains("\n  Device Name  b"), "{options:?}");
    }
    assert_eq!(
        host.run(&["-d", "0:0"]).value("Device Name"),
        r#"a\n  Device Name  b\x1b[2J\u{9b}\u{202e}\x7f"\"#
    );
    assert_eq!(host.run(&["--json"]).json()["platforms"][0]["CL_PLATFORM_NAME"], name);
}

#[test]
fn what_a_driver_prints_goes_to_stderr() {
    let host = Host::of([Script::plain()
        .on("load", "stdout A banner\x1b[0m")
        .on("clBuildProgram", "stderr A warning")]);
    let run = host.run(&["--json"]).expect_status(0);
    assert_eq!(run.json()["clinfo"]["problems"], json!([]));
    assert_eq!(run.stderr, "A banner\\x1b[0m\nA warning\n");
}

#[test]
fn a_failed_build_is_an_error_with_the_ends_of_its_log() {
    let script = (1..=100)
        .fold(Script::plain(), |script, line| script.line(&["build-log", &format!("line {line}")]));
    let run = Host::of([script.on("clBuildProgram", "error -11")]).run(&[]).expect_status(0);
    assert_eq!(
        run.value("Preferred work group size multiple (kernel)"),
        "<CL_BUILD_PROGRAM_FAILURE: error -11>"
    );
    run.complains("line 1\n")
        .complains("line 20\n... 60 lines omitted ...\nline 81\n")
        .complains("line 100\n");
}

#[test]
fn a_pattern_may_have_digits() {
    assert_eq!(Host::of([Script::plain()]).run(&["--prop", "image2d"]).ok().lines().count(), 2);
}

#[test]
fn devices_are_always_set_apart() {
    let text = Host::of([4, 3, 1].map(|count| Script::plain().devices(count))).run(&["--raw"]).ok();
    assert_eq!(text.matches("\n\n[EX/2]    CL_DEVICE_NAME").count(), 2);
}
