//! Breaks Debian's real PoCL and rusticl, each time in namespaces of their own, and holds doctor to
//! what a real kernel does there.
//!
//! A set-up in `tests/data/doctor/real/*.setups` starts at a line `[NAME]`. Its lines are commands
//! for bash, with the functions of `stage.sh`, but for these:
//!
//! | Line | Meaning |
//! |---|---|
//! | `= kernel END` | How an independent program's kernel ends; see `kernel` in `stage.sh` |
//! | `= mended` | After the commands of doctor's first fix, which was tried, that kernel runs |
//! | `= EXPECTATION` | As for a staged host: `first`, `quiet`, `says`, `also` or `never` |
//!
//! `SETUPS=WORD` runs only those that have the word in their names.

use super::hosts::{Section, is_met, sections};
use super::verdict::Verdict;
use crate::support::{Real, Run, data, run, tools};
use serde_json::Value;
use std::panic::catch_unwind;
use std::path::Path;
use std::process::Command;

/// Stages the set-up anew, and then runs `script` in it.
fn run_in(setup: &Section, kernel: &Path, script: &str) -> Run {
    let commands: Vec<_> = setup.body.lines().filter(|line| !line.starts_with("= ")).collect();
    let script = format!(". \"$STAGE\"\n{}\n{script}", commands.join("\n"));
    let directory = tempfile::tempdir().unwrap();
    let mut unshare = Command::new(tools::installed("/usr/bin/unshare", "util-linux"));
    unshare.args(["--map-root-user", "--mount", "bash", "--norc", "-c", &script]);
    unshare.current_dir(directory.path()).env_clear().env("PATH", "/usr/bin:/bin");
    unshare.env("STAGE", data("doctor/real/stage.sh")).env("KERNEL", kernel);
    run(unshare.env("CLINFO", tools::OURS))
}

fn check(setup: &Section, kernel: &Path) {
    let mut both = run_in(setup, kernel, "kernel\nas_user \"$CLINFO\" doctor --json --timeout 200");
    let Some((truth, json)) = both.stdout.split_once('\n') else {
        panic!("it cannot be staged; are user namespaces allowed? {both:#?}");
    };
    let truth = truth.to_owned();
    both.stdout = json.into();
    let verdict = Verdict::of(both);

    let drivers = verdict.list("drivers");
    let works = drivers.iter().all(|driver| driver["fate"] == "works");
    let devices = drivers.iter().flat_map(|driver| driver["devices"].as_array().unwrap());
    let kernels: Vec<_> = devices.map(|device| &device["kernel"]).collect();
    let all_ran = !kernels.is_empty() && kernels.iter().all(|kernel| *kernel == "ran");
    // The independent program, too, stops at the first device that fails.
    assert_eq!([works, all_ran], [truth == "runs"; 2], "the kernel: {truth}\n{:#}", verdict.0);

    for expectation in setup.body.lines().filter_map(|line| line.strip_prefix("= ")) {
        if let Some(expected) = expectation.strip_prefix("kernel ") {
            assert_eq!(truth, expected);
        } else if expectation == "mended" {
            assert_mends(&verdict.0["findings"][0]["fixes"][0], setup, kernel);
        } else {
            assert!(is_met(expectation, &verdict), "not {expectation}: {:#}", verdict.0);
        }
    }
}

fn assert_mends(fix: &Value, setup: &Section, kernel: &Path) {
    assert_eq!(fix["tried"], true, "{fix:#}");
    let commands = fix["commands"].as_array().unwrap().iter();
    let commands: Vec<_> = commands.map(|command| command.as_str().unwrap()).collect();
    let script = format!("{}\nkernel", commands.join("\n"));
    assert_eq!(run_in(setup, kernel, &script).ok(), "runs\n", "after {commands:?}");
}

fn check_all(file: &str) {
    // These fail with the package to install.
    let _ = [Real::Pocl, Real::Rusticl].map(Real::library);
    tools::installed("/usr/include/CL/cl.h", "ocl-icd-opencl-dev");
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let kernel = directory.path().join("kernel");
    let mut gcc = Command::new(tools::installed("/usr/bin/gcc", "gcc"));
    run(gcc.arg(data("doctor/real/kernel.c")).arg("-lOpenCL").arg("-o").arg(&kernel)).ok();

    let chosen = std::env::var("SETUPS").unwrap_or_default();
    let setups = sections(&data(file));
    assert!(!setups.is_empty());
    let mut failed = Vec::new();
    for setup in setups.iter().filter(|setup| setup.name.contains(&chosen)) {
        if catch_unwind(|| check(setup, &kernel)).is_err() {
            failed.push(&setup.name);
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn pocl_works_only_if_a_kernel_runs() {
    check_all("doctor/real/pocl.setups");
}

#[test]
fn rusticl_works_only_if_a_kernel_runs() {
    check_all("doctor/real/rusticl.setups");
}
