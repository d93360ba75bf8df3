//! `--pid`, on processes that the tests start.

use super::site::{Answer, Site, Started, require_root};
use crate::support::{Real, data, tools};
use serde_json::{Value, json};

const AS_NOBODY: &str = "setpriv --reuid 65534 --regid 65533 --groups 65532";

fn doctor(site: &Site, process: &Started) -> Answer {
    Answer::of(site.shell(&format!("SECRET=ours $doctor --json --pid {}", process.0.id())))
}

/// Makes `spy.so`, which notes who loads it, and whether they have doctor's secret and a home.
fn make_spy(site: &Site) {
    let source = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        __attribute__((constructor)) static void note(void) {
            gid_t groups[4] = {0};
            int count = getgroups(4, groups);
            FILE *log = fopen(LOG, "a");
            fprintf(log, "%d %d %d %d:%d %d %d\n", getuid(), geteuid(), getgid(), count, groups[0],
                    !!getenv("SECRET"), !!getenv("HOME"));
            fclose(log);
        }"#;
    site.write("spy.c", source);
    let compile =
        format!("cc -shared -fPIC -DLOG='\"{}\"' -o spy.so spy.c", site.path("shared/log"));
    site.shell(&format!("{compile} && install -m 666 /dev/null shared/log")).expect_status(0);
}

fn spys_log(site: &Site) -> Vec<String> {
    std::fs::read_to_string(site.path("shared/log")).unwrap().lines().map(Into::into).collect()
}

#[test]
fn a_running_process_is_read_and_goes_on() {
    let site = Site::new();
    let (mut process, first) = site.start("env POCL_DEVICES=none ./linked stay");
    assert_eq!(first, "the program has 0\n");
    let answer = doctor(&site, &process);
    answer.has_only_error("program-variable");
    assert!(process.0.try_wait().unwrap().is_none());
    site.shell(&format!("export POCL_DEVICES=none; {}; ./linked", answer.first_fix()))
        .expect_status(0);

    let (process, _) = site.start("./linked stay");
    assert_eq!(doctor(&site, &process).says("gets just what clinfo gets").run.status, 0);
}

#[test]
fn a_list_of_drivers_that_nvidias_loader_cuts_up_is_seen_whole() {
    let site = Site::new();
    // Clover has no device here, so the device comes from the entry after the first colon.
    let variables = format!(
        "env LD_LIBRARY_PATH={} OCL_ICD_VENDORS={} OCL_ICD_FILENAMES={}:{}",
        tools::nvidia_loader().display(),
        site.path("empty/"),
        Real::Clover.library(),
        Real::Pocl.library()
    );
    site.works(&format!("{variables} ./linked"));

    let (process, first) = site.start(&format!("{variables} ./linked stay"));
    assert_eq!(first, "the program has 1\n");
    let answer = doctor(&site, &process);
    assert_eq!((answer.run.status, answer.devices()), (0, Some(1)), "{}", answer.run.stdout);
}

#[test]
fn root_runs_a_users_libraries_only_as_that_user() {
    require_root();
    let site = Site::new();
    make_spy(&site);
    let variables = format!(
        "LD_PRELOAD={} POCL_DEVICES=none HOME={}",
        site.path("spy.so"),
        site.path("shared/its")
    );
    let (process, _) = site.start(&format!("{AS_NOBODY} env {variables} ./linked stay"));
    doctor(&site, &process).says("POCL_DEVICES=none").has_only_error("program-variable");
    let log = spys_log(&site);
    assert!(
        log.len() > 1 && log.iter().all(|line| line == "65534 65534 65533 1:65532 0 1"),
        "{log:?}"
    );
}

#[test]
fn a_user_who_may_not_read_the_driver_gets_no_device() {
    require_root();
    let site = Site::new();
    site.shell("chmod 600 vendors/pocl.icd").expect_status(0);
    let program = format!("{AS_NOBODY} env HOME={} ./linked", site.path("shared/its"));
    let (process, first) = site.start(&format!("{program} stay"));
    assert_eq!(first, "the program has 0\n");
    let answer = doctor(&site, &process);
    assert!(answer.ids("error").contains(&"program-user"), "{}", answer.run.stdout);
    let commands = answer.json["findings"][0]["fixes"][0]["commands"][0].as_str().unwrap();
    site.shell(&format!("{} && {program}", commands.replace("sudo ", ""))).expect_status(0);
}

#[test]
fn nothing_is_loaded_for_a_process_whose_rights_a_worker_would_exceed() {
    require_root();
    let site = Site::new();
    make_spy(&site);
    let preload = format!("env LD_PRELOAD={} ./linked stay", site.path("spy.so"));
    for start in ["setpriv --bounding-set=-all", "setpriv --ruid 65534"] {
        let (process, _) = site.start(&format!("{start} {preload}"));
        let before = spys_log(&site);
        doctor(&site, &process).says("Nothing of its was loaded");
        assert_eq!(spys_log(&site), before);
    }
}

#[test]
fn a_user_is_told_what_cannot_be_read_of_anothers_process() {
    require_root();
    let site = Site::new();
    let (process, _) = site.start("env HOME=shared ./linked stay");
    let doctor =
        format!("./clinfo doctor --json --timeout 120 --sysroot root --pid {}", process.0.id());
    let run = site
        .shell(&format!("cp {} clinfo && HOME=$PWD/shared/its {AS_NOBODY} {doctor}", tools::OURS));
    let answer = Answer::of(run);
    assert_eq!(answer.says("may not read its variables").devices(), None);
    assert_eq!(answer.ids("warning"), ["program-not-fully-seen"]);
}

/// The facts are a real GPU's, with the node's mode and the view that another user's process has.
#[test]
fn a_nodes_mode_may_keep_anothers_process_out() {
    let saved = std::fs::read(data("doctor/saved/format-1-h100-healthy.json")).unwrap();
    let mut saved: Value = serde_json::from_slice(&saved).unwrap();
    saved["case"]["facts"]["view"] = json!({
        "kind": "process", "name": "service", "other_user": 123, "closed_nodes": ["/dev/nvidiactl"]
    });
    let node = saved.pointer_mut("/case/system/host/nodes/~1dev~1nvidiactl").unwrap();
    (node["mode"], node["group"], node["group_name"]) = (0o660.into(), 44.into(), "video".into());
    let site = Site::new();
    site.write("facts.json", &saved.to_string());
    let answer =
        Answer::of(site.shell(&format!("{} doctor --json --load facts.json", tools::OURS)));
    answer.says("The mode of /dev/nvidiactl keeps it out").says("usermod -aG video");
    assert_eq!(answer.says("id -un 123").ids("warning"), ["program-user"]);
}
