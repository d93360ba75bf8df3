//! What known programs rely on, one test for each.

use crate::support::*;
use regex_lite::Regex;
use serde_json::json;

/// Two GPUs of every vendor, a CPU, and a platform without devices.
fn workstation() -> Host {
    let cpu =
        Script::named("CPU").ulongs("device", 0x1000, &[2]).text("device", 0x102B, "a/b \u{e9} ");
    Host::of([Script::named("Empty").devices(0), cpu, Script::rich().devices(2)])
}

#[test]
fn lact() {
    let run = workstation().run(&["--json"]).expect_status(0);
    let report = run.json();
    assert_eq!(report["platforms"][1]["CL_PLATFORM_NAME"], "CPU");
    assert_eq!(report["devices"][1]["online"][0]["CL_DEVICE_NAME"], "a/b \u{e9} ");
    let gpu = &report["devices"][0]["online"][0];
    assert_eq!(gpu["CL_DEVICE_GLOBAL_MEM_SIZE"], 17_163_091_968_u64);
    assert_eq!(gpu["CL_DEVICE_PCI_BUS_INFO_KHR"], "PCI-E, 0000:43:00.1");
    assert!(!run.stdout.contains('\\'));
}

/// Its ten seconds are `make bench`'s to watch.
#[test]
fn canonical_inference_snaps() {
    assert_eq!(
        workstation().run(&["--json"]).json()["devices"][0]["online"][0]["CL_DEVICE_NAME"],
        "Example GPU"
    );
}

#[test]
fn intel_triton_ci() {
    let host = workstation();
    let filter = ".devices[].online[] | select(.CL_DEVICE_TYPE.raw == 4) | .CL_DEVICE_NAME";
    let names = run(host.program(tools::installed("/usr/bin/jq", "jq")).args([
        "-r",
        filter,
        &host.save("report.json", &[]),
    ]));
    assert_eq!(names.ok(), "Example GPU\nExample GPU\n");
}

#[test]
fn davinci_resolve_checker() {
    assert_eq!(workstation().run(&["--json"]).json()["devices"][2], json!({"online": []}));
}

#[test]
fn torizon() {
    let host = workstation();
    let on_terminal = run_on_terminal(&host.command(&["--json"]));
    assert_eq!(on_terminal.stdout.replace("\r\n", "\n"), host.run(&["--json"]).ok());
    assert_eq!(
        on_terminal.json()["devices"][0]["online"][0]["CL_DEVICE_OPENCL_C_VERSION"],
        "OpenCL C 1.2 "
    );
}

#[test]
fn systeminformation() {
    let run = workstation().run(&["--raw"]);
    let shape = Regex::new(r"^\[[^\]]+\]\s+(#DEVICES|CL_\w+)\s").unwrap();
    assert!(
        run.stdout.lines().filter(|line| line.starts_with('[')).all(|line| shape.is_match(line))
    );
    assert_eq!(run.value("CL_DEVICE_PCI_BUS_ID_NV"), "67");
}

#[test]
fn gpu_utils_and_gpuowl() {
    let text = workstation().run(&["--raw", "-A"]).ok();
    let mut tags: Vec<_> = text
        .lines()
        .filter(|line| line.contains("CL_DEVICE_"))
        .map(|line| line.split(' ').next().unwrap())
        .collect();
    tags.dedup();
    assert_eq!(tags, ["[EX/0]", "[EX/1]", "[CPU/0]"]);
    assert_eq!(text.matches("CL_DEVICE_NAME").count(), 3);
}

#[test]
fn checkbox() {
    let host = workstation();
    assert_eq!(host.run(&["--prop", "CL_DEVICE_TYPE"]).ok().lines().count(), 3);
    assert!(
        host.run(&["-d", "1:0", "--prop", "CL_DEVICE_TYPE"])
            .ok()
            .ends_with("  CL_DEVICE_TYPE_CPU\n")
    );
    assert!(
        host.run(&["-l"])
            .ok()
            .starts_with("Platform #0: Example Platform\n +-- Device #0: Example GPU\n")
    );
    assert!(host.run(&["-v"]).ok().starts_with("clinfo version "));
}

#[test]
fn phoronix_test_suite() {
    let text = workstation().run(&[]).ok();
    let line = text.lines().find(|line| line.starts_with("  Max compute units")).unwrap();
    assert_eq!(&line[49..], " 40");
}

#[test]
fn gpu_viewer() {
    let text = workstation().run(&[]).ok();
    let headings: Vec<_> = text
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
        .map(|line| line.split("  ").next().unwrap())
        .collect();
    let devices = "Number of devices";
    assert_eq!(
        headings,
        [
            "Number of platforms",
            devices,
            devices,
            devices,
            "NULL platform behavior",
            "ICD loader properties"
        ]
    );
    assert!(text.contains("\n  Image support                                   Yes\n    Max number of samplers per kernel "));
}

#[test]
fn debian_pocl_autopkgtest() {
    assert!(Host::real(&[Real::Pocl]).run(&[]).ok().contains("Portable Computing Language"));
    Host::of([Script::plain().on("clBuildProgram", "segfault")]).run(&[]).expect_status(3);
}

#[test]
fn oclgrind_and_thapi() {
    let host = workstation();
    let wrapped = |options: &[&str]| {
        run(host
            .program(tools::installed("/usr/bin/oclgrind", "oclgrind"))
            .arg(tools::OURS)
            .args(options))
        .ok()
    };
    assert_eq!(wrapped(&["-l"]), "Platform #0: Oclgrind\n `-- Device #0: Oclgrind Simulator\n");
    for options in [&[][..], &["--json", "-A"]] {
        assert_eq!(wrapped(options), wrapped(options));
    }
}

#[test]
fn shell_scripts() {
    assert_eq!(Host::of([]).run(&["-l"]).ok(), "");
}
