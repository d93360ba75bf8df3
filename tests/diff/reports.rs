//! Two whole reports, or two devices.

use crate::support::{Host, Real, Run, Script, data, run, staged, tools};
use serde_json::{Value as Json, json};

const DRIVER_VERSION: u32 = 0x102D;
const NAME: u32 = 0x102B;

/// Saves one machine with these options, and compares another with it.
fn upgrade<const A: usize, const B: usize>(
    old: [Script; A],
    options: &[&str],
    new: [Script; B],
    arguments: &[&str],
) -> Run {
    let before = Host::of(old);
    Host::of(new).run(&[&["diff", &before.save("old.json", options)], arguments].concat())
}

fn cards(buses: &[u32]) -> Script {
    let script = Script::plain().devices(buses.len()).extensions("cl_khr_pci_bus_info");
    buses.iter().zip(0..).fold(script, |script, (&bus, n)| {
        script.uints(&format!("device:{n}"), 0x410F, &[0, bus, 0, 0])
    })
}

fn with_formats(script: Script, formats: &[u32]) -> Script {
    let hex = formats.iter().flat_map(|word| word.to_ne_bytes()).map(|byte| format!("{byte:02x}"));
    script.line(&["formats", &hex.collect::<Vec<_>>().concat()])
}

#[test]
fn an_unchanged_machine_has_no_differences_however_it_was_saved() {
    let host = Host::of([Script::rich().devices(2), Script::plain()]);
    for options in [
        &[][..],
        &["-a"],
        &["-A"],
        &["--image-formats"],
        &["-d", "0:1"],
        &["--null-platform"],
        &["-l"],
    ] {
        let saved = host.save("old.json", options);
        assert_eq!(host.run(&["diff", &saved]).ok(), "", "{options:?}");
        let plain = host.save("plain.json", &[]);
        assert_eq!(host.run(&["diff", &plain, &saved]).ok(), "", "{options:?}");
    }
}

#[test]
fn values_and_members_that_changed() {
    let old = Script::named("A")
        .text("device", DRIVER_VERSION, "1.0")
        .extensions("cl_a_x cl_a_y cl_a_z")
        .ulongs("device", 0x101B, &[0b011]);
    let new = old
        .clone()
        .text("device", DRIVER_VERSION, "2.0\n")
        .extensions("cl_a_z cl_a_new cl_a_x")
        .ulongs("device", 0x101B, &[0b110])
        .without("device", 0x1002);
    let compare =
        |arguments| upgrade([old.clone()], &[], [new.clone()], arguments).expect_status(1);
    assert_eq!(
        compare(&[]).stdout,
        "changed device 0:0: A GPU (A)
  CL_DRIVER_VERSION: 1.0 -> \"2.0\\n\"
  CL_DEVICE_MAX_COMPUTE_UNITS: 40 -> <CL_INVALID_VALUE: error -30>
  CL_DEVICE_SINGLE_FP_CONFIG:
    - CL_FP_DENORM
    + CL_FP_ROUND_TO_NEAREST
  CL_DEVICE_EXTENSIONS:
    - cl_a_y
    + cl_a_new
"
    );
    let properties = json!([
        { "property": "CL_DRIVER_VERSION", "old": "1.0", "new": "2.0\n" },
        { "property": "CL_DEVICE_MAX_COMPUTE_UNITS", "old": 40, "new": "<CL_INVALID_VALUE: error -30>" },
        { "property": "CL_DEVICE_SINGLE_FP_CONFIG", "added": ["CL_FP_ROUND_TO_NEAREST"], "removed": ["CL_FP_DENORM"] },
        { "property": "CL_DEVICE_EXTENSIONS", "added": ["cl_a_new"], "removed": ["cl_a_y"] },
    ]);
    let change = json!({
        "subject": "device", "status": "changed", "name": "A GPU (A)", "model": "A GPU",
        "old": "0:0", "new": "0:0", "properties": properties,
    });
    assert_eq!(
        compare(&["--json"]).json(),
        json!({ "different": true, "changes": [change], "problems": [] })
    );
}

#[test]
fn any_order_of_platforms_and_cards_is_the_same_machine() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut machine = || {
        let mut buses = [1, 2, 3, 4];
        random.shuffle(&mut buses);
        let mut scripts =
            [cards(&buses), Script::named("B"), cards(&buses).text("platform", 0x0902, "C")];
        random.shuffle(&mut scripts);
        scripts
    };
    for _ in 0..5 {
        assert_eq!(upgrade(machine(), &[], machine(), &[]).ok(), "");
    }
}

#[test]
fn added_and_removed_devices() {
    let run = upgrade([cards(&[1, 2, 3])], &[], [cards(&[2, 3]), Script::named("B")], &[]);
    let lines: Vec<_> = run.stdout.lines().map(|line| line.split(": ").next().unwrap()).collect();
    let removed = ["removed device 0:0", "  address 0000:01:00.0"];
    assert_eq!(lines, ["added platform 1", removed[0], removed[1], "added device 1:0"]);
    assert_eq!(run.status, 1);
}

#[test]
fn a_renamed_device_is_found_again() {
    let by_uuid =
        Script::plain().extensions("cl_khr_device_uuid").bytes("device", 0x106A, &[7; 16]);
    for old in
        [by_uuid, cards(&[1]), Script::plain(), Script::plain().ulongs("device", 0x1000, &[2])]
    {
        let new = old.clone().text("device", NAME, "Renamed");
        let run = upgrade([old], &[], [new], &[]).expect_status(1);
        assert_eq!(
            run.prints("changed device 0:0").prints("-> Renamed\n").stdout.lines().count(),
            2
        );
    }
    let other = |script: Script| script.text("device", NAME, "Other");
    let of_another_vendor = other(Script::plain()).uints("device", 0x1001, &[7]);
    for (old, new) in [(Script::plain(), of_another_vendor), (cards(&[1]), other(cards(&[2])))] {
        upgrade([old], &[], [new], &[]).prints("removed device").prints("added device");
    }
}

#[test]
fn cards_whose_names_carry_the_kernel_keep_their_partners_in_any_order() {
    let mesa = |names: [&str; 2], kernel| {
        let name = |model| format!("{model} (DRM 2.50.0 / {kernel}, LLVM 12.0.0)");
        let script = Script::plain().devices(2).text("device:0", NAME, &name(names[0]));
        [script.text("device:1", NAME, &name(names[1]))]
    };
    let run = upgrade(mesa(["A", "B"], "5.13"), &[], mesa(["B", "A"], "5.15"), &[]);
    run.prints("changed device 0:0 -> 0:1: A").prints("changed device 0:1 -> 0:0: B");
}

#[test]
fn an_empty_list_that_only_the_original_fails_to_fetch_is_no_change() {
    let key = "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR";
    let live = |list| {
        let mut report = staged::real();
        report["platforms"][1][key] = list;
        report
    };
    let host = staged::with_files(&[
        ("theirs.txt", &staged::human()),
        ("empty.json", &live(json!([]))),
        ("full.json", &live(json!(["CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"]))),
    ]);
    assert_eq!(host.run(&["diff", "theirs.txt", "empty.json"]).ok(), "");
    assert_eq!(host.run(&["diff", "empty.json", "theirs.txt"]).ok(), "");
    host.run(&["diff", "theirs.txt", "full.json"]).expect_status(1).prints(key);
}

#[test]
fn what_changes_by_itself_needs_all() {
    let free = |kibibytes| [Script::rich().ulongs("device", 0x4039, &[kibibytes, 1])];
    assert_eq!(upgrade(free(5), &[], free(6), &[]).ok(), "");
    upgrade(free(5), &[], free(6), &["--all"]).expect_status(1).prints("GLOBAL_FREE_MEMORY_AMD");
}

#[test]
fn a_newer_opencl_adds_properties_but_a_renamed_query_is_no_change() {
    let new = Script::plain().text("device", 0x102F, "OpenCL 2.0 x").uints("device", 0x1055, &[16]);
    let run = upgrade([Script::plain()], &[], [new], &[]);
    run.prints("CL_DEVICE_MAX_PIPE_ARGS: (not reported) -> 16\n");
    assert!(!run.stdout.contains("QUEUE_PROPERTIES") && !run.stdout.contains("ON_HOST"), "{run:?}");
}

#[test]
fn this_machine_is_asked_what_the_old_report_was() {
    let old =
        || [with_formats(Script::plain(), &[0x10B5, 0x10DE]).uints("device", 0x1046, &[0, 0])];
    let new =
        || [with_formats(Script::plain(), &[0x10B0, 0x10DE]).ulongs("device", 0x1046, &[0x1086])];
    assert_eq!(upgrade(old(), &[], new(), &[]).ok(), "");
    upgrade(old(), &["--image-formats"], new(), &[])
        .prints("- CL_RGBA/CL_FLOAT\n    + CL_R/CL_FLOAT");
    upgrade(old(), &["-a"], new(), &[]).prints("+ CL_DEVICE_PARTITION_EQUALLY");
}

#[test]
fn properties_that_the_original_clinfo_lacks_are_no_differences() {
    for name in ["every-extension", "plain-1.1", "plain-1.2"] {
        let theirs = data(&format!("reference/{name}.json"));
        let host = Host::of([Script::reference(name)]);
        assert_eq!(host.run(&["diff", theirs.to_str().unwrap()]).ok(), "", "{name}");
    }
    let host = Host::real(&[Real::Rusticl]);
    let theirs = run(host.program(tools::reference()).arg("--json"));
    std::fs::write(host.path("theirs.json"), theirs.stdout).unwrap();
    assert_eq!(host.run(&["diff", &host.save("ours.json", &[]), "theirs.json"]).ok(), "");
}

#[test]
fn unknown_keys_of_saved_reports_are_compared() {
    let host = Host::of([Script::plain()]);
    for (name, value) in [("a.json", json!(1)), ("b.json", json!([2]))] {
        let mut report: Json = host.run(&["--json"]).json();
        report["devices"][0]["online"][0]["CL_DEVICE_FUTURE"] = value.clone();
        report["site"] = value;
        std::fs::write(host.path(name), report.to_string()).unwrap();
    }
    let run = host.run(&["diff", "a.json", "b.json"]).expect_status(1);
    run.prints("  CL_DEVICE_FUTURE: 1 -> [2]\n").prints("changed report\n  site: 1 -> [2]\n");
    assert_eq!(host.run(&["diff", "a.json"]).ok(), "");
}

#[test]
fn two_devices_live_and_saved() {
    let host = Host::of([Script::plain().devices(3).uints("device:2", 0x1002, &[7])]);
    assert_eq!(host.run(&["diff", "-d", "0:0", "-d", "0:1"]).ok(), "");
    assert!(!host.take_calls().iter().any(|call| call.contains("Context")));
    let saved = host.save("saved.json", &[]);
    for files in [&[][..], &[saved.as_str()], &[&saved, &saved]] {
        let run = host.run(&[&["diff", "-d", "0:2", "-d", "0:0"], files].concat()).expect_status(1);
        run.prints("changed device 0:2 -> 0:0").prints("MAX_COMPUTE_UNITS: 7 -> 40\n");
    }
}

#[test]
fn one_device_is_followed_to_its_new_place() {
    let new = || [cards(&[2, 1]).text("device:1", DRIVER_VERSION, "new")];
    upgrade([cards(&[1, 2])], &[], new(), &["-d", "0:0"]).expect_status(1).prints("0:0 -> 0:1");
    assert_eq!(upgrade([cards(&[1, 2])], &[], new(), &["-d", "0:1"]).ok(), "");
}

#[test]
fn a_driver_that_now_crashes_is_incomplete() {
    let run =
        upgrade([Script::plain()], &[], [Script::plain().on("clGetDeviceIDs", "segfault")], &[]);
    run.expect_status(3).prints("removed device 0:0").complains("crashed");
}

#[test]
fn bad_usage_is_refused() {
    let host = Host::of([Script::plain()]);
    for (arguments, advice) in [
        (&[][..], "give a report"),
        (&["-d", "0:0"], "two devices"),
        (&["-d", "0:0", "-d", "0:9"], "no device 0:9"),
        (&["-d", "0:0", "-d", "0:0", "-d", "0:0"], "once or twice"),
        (&["absent.json"], "absent.json"),
        (&["-", "-"], "only once"),
    ] {
        host.run(&[&["diff"], arguments].concat()).expect_status(2).complains(advice);
    }
}

#[test]
fn a_device_without_an_address_is_found_under_a_renamed_platform() {
    let old = Script::named("A");
    let run = upgrade([old.clone()], &[], [old.text("platform", 0x0902, "B")], &[]);
    assert_eq!(run.stdout, "changed platform 0: B\n  CL_PLATFORM_NAME: A -> B\n");
}

#[test]
fn nothing_is_guessed_when_one_card_went_and_the_other_was_renamed() {
    let card = |name| json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_VENDOR_ID": 1, "CL_DEVICE_TYPE": { "raw": 4 } });
    let report = |devices: Json| json!({ "platforms": [{ "CL_PLATFORM_NAME": "P" }], "devices": [{ "online": devices }] });
    let (old, new) = (report(json!([card("A"), card("B")])), report(json!([card("New B")])));
    let host = staged::with_files(&[("a.json", &old), ("b.json", &new)]);
    let expected =
        "removed device 0:0: A (P)\nremoved device 0:1: B (P)\nadded device 0:0: New B (P)\n";
    assert_eq!(host.run(&["diff", "a.json", "b.json"]).stdout, expected);
}

#[test]
fn another_name_with_other_compute_units_is_another_card() {
    let new = Script::named("A").text("device", NAME, "B GPU").uints("device", 0x1002, &[7]);
    let run = upgrade([Script::named("A")], &[], [new], &[]);
    assert_eq!(run.stdout, "removed device 0:0: A GPU (A)\nadded device 0:0: B GPU (A)\n");
}
