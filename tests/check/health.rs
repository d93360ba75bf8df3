//! `--all-cards` and `--plan`, which together are a node's health check.

use crate::support::cards::NVIDIA;
use crate::support::staged::{self, with_files, write};
use crate::support::{Host, Script};
use serde_json::json;

const PLAN: &str = "# hosts  devices\nn[1-2]  2 x type=gpu\nlogin*  0 x type=gpu\n";

/// A host with cards on the buses 3b and 5e, of which these have a device.
fn node(name: &str, working: &[u32]) -> Host {
    let host = Host::of([Script::cards(NVIDIA, working)]).named(name);
    host.nvidia_card(0x3b, 0).nvidia_card(0x5e, 1);
    write(&host, "plan", PLAN);
    host
}

fn health(host: &Host) -> crate::support::Run {
    host.run(&["check", "--all-cards", "--plan", "./plan"])
}

#[test]
fn the_first_line_names_the_card_without_a_device() {
    let host = node("n1", &[0x3b]);
    let line = "Card 0000:5e:00.0 in slot 2 (NVIDIA H100 PCIe) has no OpenCL device.\n";
    assert_eq!(host.run(&["check", "--all-cards"]).expect_status(1).stdout, line);
    let saved = host.save("before.json", &["--with-host"]);
    let run = host.run(&["check", &saved, "--all-cards", "--plan", "./plan", "type=cpu"]);
    assert!(run.stdout.starts_with(line), "{run:?}");
    run.expect_status(1).prints("n1: 1 x type=gpu, not 2 (line 2").prints("type=cpu: is GPU");
    let cards = &host.run(&["check", "--all-cards", "--json"]).json()["all_cards"]["cards"];
    assert_eq!(
        json!([cards[0]["met"], cards[1]["met"], cards[1]["slot"]]),
        json!([true, false, "2"])
    );
}

#[test]
fn an_excused_card_passes_and_an_unavailable_one_does_not() {
    let host = node("n1", &[0x3b]);
    host.bind("0000:5e:00.0", "vfio-pci");
    host.run(&["check", "--all-cards"]).expect_status(0).prints("reserved for a virtual machine");
    let busy = Host::of([Script::cards(NVIDIA, &[0x3b]).uints("device", 0x1027, &[0])]).named("n1");
    busy.nvidia_card(0x3b, 0);
    busy.run(&["check", "--all-cards"])
        .expect_status(1)
        .prints("no OpenCL device that is available");
}

#[test]
fn a_report_without_host_facts_does_not_show_its_cards() {
    let host = with_files(&[("a.json", &staged::real())]);
    host.run(&["check", "a.json", "--all-cards"]).expect_status(1).prints("--with-host");
}

#[test]
fn each_host_is_held_to_its_own_line() {
    health(&node("n2.example.org", &[0x3b, 0x5e])).expect_status(0).prints("as on line 2");
    health(&node("login1", &[0x3b, 0x5e])).expect_status(1).prints("2 x type=gpu, not 0 (line 3");
    health(&node("n3", &[0x3b, 0x5e])).expect_status(1).prints("n3: no line of the plan");
    let login = Host::of([]).named("login1");
    write(&login, "plan", PLAN);
    health(&login).expect_status(0).prints("no card");
    write(&login, "plan", "login1 0 x type=gpu\nn1 two x type=gpu\n");
    health(&login).expect_status(2).complains("line 2");
}

#[test]
fn a_failed_driver_leaves_a_count_in_doubt() {
    let host = Host::of([Script::plain().on("clGetDeviceIDs", "segfault")]).named("login1");
    write(&host, "plan", PLAN);
    health(&host).expect_status(3).prints("a driver failed");
}

#[test]
fn many_hosts_do_not_pass_without_one_that_the_plan_lists() {
    let report = staged::real();
    let host = with_files(&[("r/n1.json", &report), ("plan", &"n[1-2] 1 x type=gpu")]);
    host.run(&["check", "r", "--plan", "./plan"]).expect_status(1).prints("Failing: n2\n");
    write(&host, "r/n2.json", &report);
    host.run(&["check", "r", "--plan", "./plan"]).expect_status(0).prints("2 of 2 hosts");
}
