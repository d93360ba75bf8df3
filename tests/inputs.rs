//! The ways in which a report reaches a command, and what it knows of itself.

use crate::support::*;
use flate2::write::GzEncoder;
use serde_json::json;
use std::io::Write;

const H200: &str = "reports/h200-and-pocl.json";

fn write(host: &Host, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(host.path(name).parent().unwrap()).unwrap();
    std::fs::write(host.path(name), bytes).unwrap();
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn load(text: &str, options: &[&str]) -> Run {
    let host = Host::of([]);
    run_with_input(&mut host.command(&[&["-"], options].concat()), text.as_bytes())
}

#[test]
fn a_file_may_be_an_argument_an_option_or_standard_input() {
    let (path, text) = (data(H200).display().to_string(), data_text(H200));
    let expected = clinfo(&["--load", &path, "--raw"]).ok();
    assert_eq!(clinfo(&[&path, "--raw"]).ok(), expected);
    assert_eq!(clinfo(&["--raw", &path]).ok(), expected);
    assert_eq!(load(&text, &["--raw"]).ok(), expected);
    clinfo(&["-", "--load", "-"]).expect_status(2).complains("only once");
}

#[test]
fn several_reports_are_all_printed_and_a_bad_one_is_named() {
    let host = Host::of([Script::plain()]);
    host.save("a.json", &[]);
    host.save("b.json", &[]);
    let list = host.run(&["-l"]).ok();
    let both = format!("==> a <==\n{list}==> b <==\n{list}");
    assert_eq!(host.run(&["-l", "--load", "a.json", "--load", "b.json"]).ok(), both);
    let run = host.run(&["-l", "a.json", "absent.json", "b.json"]).expect_status(2);
    assert_eq!(run.complains("absent.json: No such file").stdout, both);
    assert_eq!(host.run(&["--json", "a.json", "b.json"]).ok().lines().count(), 2);
}

#[test]
fn a_directory_gives_one_host_for_each_name_in_any_form() {
    let host = Host::of([]);
    let (json, human) = (data_text(H200), data_text("reports/h200-and-pocl.human.txt"));
    write(&host, "r/n1.json", &json);
    write(&host, "r/n1.txt", &human);
    write(&host, "r/n2.txt", &human);
    write(&host, "r/n3.json.gz", gzip(json.as_bytes()));
    write(&host, "r/n4.txt.gz", gzip(human.as_bytes()));
    write(&host, "r/n5", &json);
    write(&host, "r/n6.example.org", &human);
    write(&host, "r/n7.txt", "These are notes.\n");
    write(&host, "r/n7.log", &human);
    write(&host, "r/README.md", "# Reports\n");
    write(&host, "r/settings", "{ not: json }");
    write(&host, "r/n1.err", "");
    let run = host.run(&["-l", "r"]).expect_status(0);
    let hosts: Vec<_> = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("==> ")?.strip_suffix(" <=="))
        .collect();
    assert_eq!(hosts, ["n1", "n2", "n3", "n4", "n5", "n6.example.org", "n7"]);
    run.complains("r/README.md: skipped").complains("r/settings: skipped");

    write(&host, "r/n8.json", "These are notes.\n");
    host.run(&["-l", "r"]).expect_status(2).complains("r/n8.json: not a clinfo report");
}

#[test]
fn a_dangling_link_is_called_one() {
    let host = Host::of([]);
    write(&host, "r/n1.json", data_text(H200));
    std::os::unix::fs::symlink("gone.json", host.path("r/n2.json")).unwrap();
    for path in ["r", "r/n2.json"] {
        host.run(&["-l", path])
            .expect_status(2)
            .complains("r/n2.json: a dangling link to gone.json");
    }
}

#[test]
fn gzip_that_is_damaged_or_too_large_is_refused() {
    let host = Host::of([]);
    let packed = gzip(data_text(H200).as_bytes());
    write(&host, "cut.gz", &packed[..packed.len() / 2]);
    host.run(&["cut.gz"]).expect_status(2).complains("damaged or truncated gzip");
    write(&host, "large.gz", gzip(&vec![b' '; 1 << 20]).repeat(4000));
    let mut limited = host.program("sh");
    limited.args(["-c", "ulimit -v 400000; exec \"$0\" large.gz", tools::OURS]);
    run(&mut limited).expect_status(2).complains("larger than 64 MiB");
}

#[test]
fn a_file_of_tiny_devices_or_values_is_refused() {
    let report =
        |list: String| format!(r#"{{"platforms":[{{}}],"devices":[{{"online":[{list}{{}}]}}]}}"#);
    load(&report("{},".repeat(70_000)), &[])
        .expect_status(2)
        .complains("65536 platforms and devices");
    load(&report("{},".repeat(1_600_000)), &[]).expect_status(2).complains("3000000 JSON values");
}

#[test]
fn json_loads_among_banners_and_prompts() {
    let clean = data_text(H200);
    let banner = "example_release_ver: r1p0, so_ver: 6\n";
    let noisy =
        clean.replace(" }, { \"CL_PLATFORM_NAME", &format!("{banner} }}, {{ \"CL_PLATFORM_NAME"));
    let noisy =
        noisy.replace(", \"CL_KERNEL_PREFERRED", &format!("{banner}, \"CL_KERNEL_PREFERRED"));
    assert_eq!(noisy.matches(banner).count(), 3);
    let pasted = format!("[me@box ~]$ clinfo --json\n{banner}{noisy}[me@box ~]$ ");
    assert_eq!(load(&pasted, &["--json"]).ok(), load(&clean, &["--json"]).ok());
    load(&clean.repeat(2), &["-l"]).expect_status(0).complains("second run");
}

#[test]
fn the_invalid_json_of_the_original_loads() {
    let peers = [0x1000, 0x2000];
    let script = Script::rich().devices(2).text("device", 0x102B, "A\tB");
    let script = script.uints("device", 0x4088, &[2]).ulongs("device", 0x4089, &peers);
    let host = Host::of([script]);
    let original =
        |options: &[&str]| run(host.program(tools::reference()).arg("--json").args(options));
    let one = original(&["-d", "0:1"]).stdout;
    assert!(serde_json::from_str::<serde_json::Value>(&one).is_err());
    let loaded = load(&one, &["--raw"]).expect_status(0);
    assert_eq!(loaded.values("CL_DEVICE_NAME"), ["A\\tB"]);
    assert_eq!(loaded.value("CL_DEVICE_P2P_DEVICES_AMD"), "[ 0x1000 | 0x2000 ]");

    let host = Host::of([Script::plain().devices(2)]);
    let list = run(host.program(tools::reference()).args(["--json", "-l"])).stdout;
    let names = |run: Run| run.values("CL_DEVICE_NAME").join(",");
    assert_eq!(names(load(&list, &["--raw"])), names(host.run(&["--raw"])));
}

#[test]
fn a_report_records_what_was_asked_and_who_asked() {
    let host = Host::of([Script::plain()]);
    let header =
        |options: &[&str]| host.run(&[&["--json"], options].concat()).json()["clinfo"].take();
    assert_eq!(header(&[])["asked"], "all");
    assert_eq!(header(&["-l"])["asked"], json!(["CL_DEVICE_NAME", "CL_PLATFORM_NAME"]));
    assert_eq!(header(&["--prop", "max-compute"])["asked"], json!(["CL_DEVICE_MAX_COMPUTE_UNITS"]));
    assert_eq!(header(&[]).get("source"), None);

    let once = load(&data_text(H200), &["--json"]).ok();
    assert_eq!(load(&once, &["--json"]).json()["clinfo"]["source"], "clinfo");
}

#[test]
fn a_report_without_that_record_is_taken_for_what_it_has() {
    let host = Host::of([Script::plain()]);
    let asked = |options: &[&str]| {
        let mut saved = host.run(&[&["--json"], options].concat()).json();
        saved["clinfo"] = json!({ "format": 1.0, "version": "0.1.0", "problems": [] });
        load(&saved.to_string(), &["--json"]).json()["clinfo"]["asked"].take()
    };
    assert_eq!(asked(&[]), "all");
    assert_eq!(asked(&["--prop", "max-compute"]), json!(["CL_DEVICE_MAX_COMPUTE_UNITS"]));
}

#[test]
fn the_originals_false_capabilities_are_unknown_and_its_steps_are_kept() {
    let saved = data_text("reference/every-extension.json");
    let multiple = "\"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE\" : ";
    let failed = format!("{multiple}\"<getWGsizes:1504: build program : error -11>\"");
    let once = load(&saved.replace(&format!("{multiple}64"), &failed), &["--json"]).ok();
    let device = load(&once, &["--json"]).json()["devices"][0]["online"][0].take();
    assert_eq!(
        device["CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"]["ccs"]["capabilities"],
        json!(null)
    );
    assert_eq!(
        device["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"],
        "<build program: CL_BUILD_PROGRAM_FAILURE: error -11>"
    );
    load(&once, &[]).prints("Capabilities  (unknown)");
}

#[test]
fn unknown_keys_stay_where_they_were() {
    let saved = json!({
        "platforms": [{}],
        "devices": [{ "online": [], "rack": 7 }],
        "clinfo": { "format": 1, "later": true },
    });
    let again = load(&saved.to_string(), &["--json"]).json();
    assert_eq!(again["devices"], saved["devices"]);
    assert_eq!(again["clinfo"]["later"], true);
    assert_eq!(again.as_object().unwrap().len(), 3);
}
