//! The reports that `check` takes, and what they do not show.

use crate::support::staged::{self, at_80_columns, with_files};
use crate::support::{Host, Script, run_with_input};
use serde_json::json;

#[test]
fn a_file_is_an_argument_unless_it_reads_as_a_requirement() {
    let (real, none) = (staged::real(), staged::without_gpu());
    let host = with_files(&[("a=b.json", &real), ("available", &none), ("gpu/n1.json", &real)]);
    host.run(&["check", "type=gpu", "a=b.json"]).expect_status(0).prints("1:0  NVIDIA H200");
    host.run(&["check", "available"]).expect_status(1).prints("clinfo doctor");
    host.run(&["check", "gpu"]).expect_status(2).complains("type=gpu?").complains("./gpu");
    host.run(&["check", "./gpu"]).ok();
    host.run(&["check", "absent.json"]).expect_status(2).complains("absent.json: No such file");
    let piped =
        |arguments| run_with_input(&mut host.command(arguments), staged::human().as_bytes());
    piped(&["check", "-", "cl_khr_fp64"]).ok();
    piped(&["check", "-", "--file", "-"]).expect_status(2).complains("only once");
}

#[test]
fn what_a_text_lacks_is_not_shown() {
    let (cut, human) = (staged::cut_at("Global memory size"), staged::human());
    let host = with_files(&[("cut.txt", &cut), ("whole.txt", &human)]);
    for requirement in ["cl_khr_fp64", "extensions!=cl_khr_fp64", "memory<1GiB"] {
        let run = host.run(&["check", "cut.txt", requirement]).expect_status(1);
        run.prints(&format!("{requirement}: not shown")).prints("No device is shown to meet");
    }
    let all = host.run(&["check", "cut.txt", "type=cpu", "--all"]).expect_status(1);
    all.prints("the text is cut short, so there may be others");

    // The text has a line for the first two bits, and none for the third.
    let bit =
        |name| host.run(&["check", "whole.txt", "--json", &format!("double-fp-config={name}")]);
    bit("denorm").expect_status(0);
    let unmet = |name| bit(name).expect_status(1).json()["devices"][0]["unmet"][0].clone();
    assert_eq!(unmet("soft-float")["not_shown"], json!(null));
    assert_eq!(unmet("correctly-rounded-divide-sqrt")["not_shown"], true);
}

#[test]
fn what_was_not_asked_for_is_not_shown() {
    let host = Host::of([Script::rich()]);
    let saved = host.save("some.json", &["--prop", "compute"]);
    host.run(&["check", &saved, "compute-units>0"]).ok();
    host.run(&["check", &saved, "cl_khr_fp64"]).expect_status(1).prints("only some properties");
}

#[test]
fn a_saved_report_gets_no_advice_about_this_machine() {
    let host = Host::of([]);
    let run = host.run(&["check", &host.save("none.json", &[])]).expect_status(1);
    assert_eq!(run.stdout, "The report has no OpenCL device.\n");
}

#[test]
fn measurements_take_their_units() {
    let host = with_files(&[
        ("bench.json", &staged::measured(4.38e12, 16)),
        ("plain.json", &staged::real()),
    ]);
    let needs = [
        "measured-memory-bandwidth>=2TB/s",
        "measured-fp32-flops>=50TFLOPS",
        "measured-launch-latency<10us",
        "measured-pcie-link-speed>=32GT/s",
        "measured-pcie-link-width=16",
    ];
    host.run(&[&["check", "bench.json"], &needs[..]].concat()).ok();
    let slow = host.run(&["check", "bench.json", "measured-memory-bandwidth>=5TB/s"]);
    slow.expect_status(1).prints("(4.38TB/s)");
    host.run(&["check", "plain.json", needs[0]]).expect_status(1).prints("clinfo bench --json");
    host.run(&["check", needs[0]]).expect_status(2).complains("clinfo bench --json");
}

#[test]
fn the_base_address_alignment_takes_pixels_and_bytes() {
    let report = staged::real_with(json!({
        "CL_DEVICE_EXTENSIONS": "cl_khr_image2d_from_buffer",
        "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT": 1024,
    }));
    let host = with_files(&[("a.json", &report)]);
    let run =
        |value| host.run(&["check", "a.json", &format!("image-base-address-alignment={value}")]);
    for value in ["1024", "1024 pixels", "1KiB"] {
        run(value).ok();
    }
    run("64px").expect_status(1).prints("is 1024 pixels");
}

#[test]
fn a_card_under_two_platforms_counts_once() {
    let card = |name, bus| {
        Script::named(name).extensions("cl_khr_pci_bus_info").uints(
            "device",
            0x410F,
            &[0, bus, 0, 0],
        )
    };
    let host = Host::of([card("A", 1), card("B", 1), card("C", 2)]);
    host.run(&["check", "--min-devices", "3", "--min-cards", "2"]).ok();
    host.run(&["check", "--min-cards", "3"]).expect_status(1).prints("3 of 3 devices, on 2 cards");
    assert_eq!(host.run(&["check", "--min-cards", "1", "--json"]).json()["matching_cards"], 2);
    let unmarked = Host::of([Script::named("A"), Script::named("B")]);
    unmarked.run(&["check", "--min-cards", "2"]).expect_status(0).complains("counted twice");
}

#[test]
fn cards_that_cannot_be_compared_are_warned_of() {
    let device = |mut properties: serde_json::Value| {
        properties["CL_DEVICE_AVAILABLE"] = json!(true);
        properties
    };
    let address = device(json!({"CL_DEVICE_PCI_BUS_INFO_KHR": "PCI-E, 0000:3b:00.0"}));
    let uuid = device(json!({"CL_DEVICE_UUID_KHR": "00112233-4455-6677-8899-aabbccddeeff"}));
    let both = device(json!({
        "CL_DEVICE_PCI_BUS_INFO_KHR": "PCI-E, 0000:5e:00.0",
        "CL_DEVICE_UUID_KHR": "ffeeddcc-bbaa-9988-7766-554433221100",
    }));
    let other_vendor = device(json!({"CL_DEVICE_VENDOR_ID": 0x1002}));
    let check = |first: &[&serde_json::Value], second: &[&serde_json::Value]| {
        let devices = json!([{"online": first}, {"online": second}]);
        let host = with_files(&[("a.json", &json!({"platforms": [{}, {}], "devices": devices}))]);
        host.run(&["check", "a.json", "--min-cards", "2"]).expect_status(0)
    };
    check(&[&address], &[&uuid]).complains("counted twice");
    check(&[&uuid], &[&both, &address]).complains("counted twice");
    check(&[&address], &[&both]).ok();
    check(&[&both], &[&uuid]).ok();
    check(&[&address, &uuid], &[&other_vendor]).ok();
}

#[test]
fn a_size_without_a_unit_is_warned_of_and_still_means_bytes() {
    let host = with_files(&[("a.json", &staged::real())]);
    host.run(&["check", "a.json", "memory>=400"]).expect_status(0).complains("means 400 bytes");
}

#[test]
fn a_terminal_gets_colour_and_no_long_line() {
    let host = with_files(&[("r/a.json", &staged::real())]);
    for path in ["r", "r/a.json"] {
        let run = at_80_columns(
            &host,
            &["check", path, "measured-fp32-flops>5", "single-fp-config=none"],
        );
        run.expect_status(1).prints("\x1b[31msingle-fp-config=none");
    }
    at_80_columns(&host, &["check", "--help"]).expect_status(0);
}
