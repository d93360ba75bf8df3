//! Answers and bans follow a device or platform across workers, wherever it is listed.

use super::{answers, json_of, problems};
use crate::support::*;
use serde_json::json;

const MEMORY: u32 = 0x101F;

fn two_cards() -> Script {
    let card = |script: Script, index: u64| {
        let object = format!("device:{index}");
        let named = script.text(&object, 0x102B, &format!("card {}", index + 1));
        named.ulongs(&object, MEMORY, &[(index + 1) << 30])
    };
    (0..2).fold(Script::plain().devices(2), card)
}

fn reversed(script: Script) -> Script {
    script.line(&["order", "1", "0"])
}

#[test]
fn a_card_that_is_gone_after_a_crash_leaves_the_other_whole() {
    let only_second = |script: Script| script.line(&["order", "1"]);
    let expected = json_of(&Host::of([only_second(two_cards())]));
    for (call, loss) in [
        ("device:102b@0", "1 of its 2 devices"),
        ("device:1002@0", "\"card 1\""),
        ("device:1002@1", "\"card 1\""),
        ("clBuildProgram@0", "\"card 1\""),
    ] {
        let script = two_cards().in_load("first", |it| it.on(call, "segfault"));
        let run = json_of(&Host::of([script.in_load("later", only_second)])).expect_status(3);
        run.complains(&format!("driver0.so no longer listed {loss} after a worker had crashed"));
        let [_, mut devices] = answers(&run);
        let [_, mut whole] = answers(&expected);
        // The one answer that a crash in card 2 costs.
        for devices in [&mut devices, &mut whole].into_iter().filter(|_| call.ends_with("@1")) {
            devices[0]["online"][0]["CL_DEVICE_MAX_COMPUTE_UNITS"].take();
        }
        assert_eq!(devices, whole, "{call}");
    }
}

#[test]
fn a_lost_answer_stays_with_its_card_in_any_order() {
    for loads in ["later", "even"] {
        let host = Host::of([two_cards().on("device:1002@0", "abort").in_load(loads, reversed)]);
        let run = json_of(&host).expect_status(3);
        assert_eq!(problems(&run), ["crash driver0.so"]);
        let [_, devices] = answers(&run);
        for device in devices[0]["online"].as_array().unwrap() {
            let is_first = device["CL_DEVICE_NAME"] == "card 1";
            assert_eq!(
                device["CL_DEVICE_GLOBAL_MEM_SIZE"],
                if is_first { 1u64 << 30 } else { 2 << 30 }
            );
            assert_eq!(device["CL_DEVICE_MAX_COMPUTE_UNITS"].is_number(), !is_first);
        }
    }
}

#[test]
fn cards_are_told_apart_where_the_output_needs_no_name() {
    let host = Host::of([two_cards().on("device:101f@0", "abort").in_load("later", reversed)]);
    let run = host.run(&["--json", "--prop", "CL_DEVICE_GLOBAL_MEM_SIZE"]).expect_status(3);
    let [_, devices] = answers(&run);
    assert_eq!(devices[0]["online"][0], json!({"CL_DEVICE_GLOBAL_MEM_SIZE": 2u64 << 30}));
    assert!(!devices[0]["online"][1]["CL_DEVICE_GLOBAL_MEM_SIZE"].is_number());
}

#[test]
fn a_ban_stays_with_its_card() {
    let broken = (0x1002..0x1010)
        .fold(two_cards(), |script, id| script.on(&format!("device:{id:04x}@0"), "abort"));
    let run = json_of(&Host::of([broken.in_load("even", reversed)])).expect_status(3);
    run.complains("keeps failing");
    let [_, devices] = answers(&run);
    let [_, whole] = answers(&json_of(&Host::of([two_cards()])));
    assert!(devices[0]["online"].as_array().unwrap().contains(&whole[0]["online"][1]));
}

#[test]
fn twins_that_change_places_do_not_mix_their_answers() {
    let twins = two_cards().text("device:1", 0x102B, "card 1").uints("device:1", 0x1002, &[7]);
    let script = twins.in_load("first", |it| it.on("device:101f@0", "abort"));
    let [_, devices] = answers(&json_of(&Host::of([script.in_load("later", reversed)])));
    let units = |index: usize| &devices[0]["online"][index]["CL_DEVICE_MAX_COMPUTE_UNITS"];
    assert!(*units(0) == 7 && *units(1) != 7);
}

#[test]
fn platforms_that_the_loader_sorts_anew_keep_their_own_answers() {
    let shrinking =
        Script::named("A").devices(3).in_load("first", |it| it.on("device:1002@2", "abort"));
    let other = Script::named("B").devices(2);
    let run = json_of(&Host::of([shrinking.in_load("later", |it| it.devices(1)), other.clone()]));
    assert_eq!(answers(&run), answers(&json_of(&Host::of([Script::named("A"), other]))));
    assert_eq!(problems(&run), ["crash driver0.so", "other driver0.so"]);
}

#[test]
fn a_platform_that_is_gone_after_a_crash_is_a_problem() {
    let failing = Script::named("A").on("device:1002", "abort");
    let gone = failing.in_load("later", |it| it.line(&["platforms", "0"]));
    let run = json_of(&Host::of([gone, Script::named("B")])).expect_status(3);
    run.complains("driver0.so no longer listed its platform");
    assert_eq!(answers(&run), answers(&json_of(&Host::of([Script::named("B")]))));
}
