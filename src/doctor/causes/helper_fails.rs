//! A driver needs another program to build or launch a kernel, as PoCL needs the system's linker.

use super::common::messages;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Change, DriverTrial};
use crate::doctor::remedies::Shell;
use crate::finding::Fix;
use crate::knowledge::libraries::file_name;

pub const CAUSE: Cause = Cause {
    id: "helper-fails",
    explanation: "A device runs no kernel, because a program that its driver starts is missing, \
        may not be run, or fails. PoCL links each kernel with `ld`, at its first launch.",
    detectors: &[Detector::Absence(InquiryStep::KnownFault, find)],
};

/// A job may have no `PATH` worth the name, and a toolchain may put its own linker first.
const SYSTEM_PATH: &str = "/usr/bin:/bin";
/// The status of a program that SIGKILL has ended.
const KILLED: u32 = 128 + 9;

fn find(absence: &Absence) -> Option<Claim> {
    // While they list their devices, healthy drivers start helpers that they can do without.
    if !absence.unusable_devices().iter().any(|device| device.has_failed()) {
        return None;
    }
    let mut claim = ends_badly(absence).or_else(|| does_not_start(absence))?;
    let change = Change::set("PATH", SYSTEM_PATH);
    if absence.is_mended_by(&change) {
        claim.summary += ", because of PATH";
        claim.fixes.clear();
    }
    // Putting these first would not do, since a compiler prefers a linker with its target's name.
    let advice =
        "Give the programs that need it the system's PATH. Put each in clinfo's place here";
    let fix = Fix::new(advice, [format!("env PATH={SYSTEM_PATH} \"$(command -v clinfo)\" doctor")]);
    claim.add_fix(Fix { is_for_one_program: true, ..fix }.trying(change).only_if_proven());
    Some(claim)
}

fn ends_badly(absence: &Absence) -> Option<Claim> {
    let trial = absence.trials().next()?;
    let program = observed::failed_programs(trial).last()?;
    let (shell, path) = (Shell::new(absence.facts), &program.path);
    let (what, fix) = if program.status == KILLED {
        let advice = "See whether the kernel killed it for lack of memory";
        ("is killed", shell.kernel_log(advice, "oom"))
    } else {
        let advice =
            format!("Install the package that has {path} again, with all that it depends on");
        ("fails", shell.in_system(&advice))
    };
    let summary = format!("{} needs {path}, which {what}", trial.file_name());
    let mut claim = describe(absence, trial, path, summary)?;
    claim.evidence.insert(0, observed::describe_program(trial, program));
    claim.add_fix(fix);
    messages::explain(&mut claim, &messages::words_of(trial));
    Some(claim)
}

fn does_not_start(absence: &Absence) -> Option<Claim> {
    let mut calls = absence.failed_calls().into_iter();
    let (trial, call) =
        calls.rfind(|(_, call)| call.call == "start" || call.call == "interpret")?;
    let (shell, path) = (Shell::new(absence.facts), &call.path);
    let is_missing = call.call == "start" && call.error.is(&["ENOENT"]);
    let what = if is_missing { "cannot be found" } else { "cannot be started" };
    let summary = format!("{} needs the program {path}, which {what}", trial.file_name());
    let mut claim = describe(absence, trial, path, summary)?;
    claim.evidence.insert(0, observed::describe_call(trial, call));
    let advice = if is_missing {
        claim.add_fix(install(shell, file_name(path)));
        format!("Install its package again, if {path} was removed or is a link that leads nowhere")
    } else if call.call == "interpret" {
        format!("Install the interpreter that {path} names, or replace that file")
    } else if call.error.is(&["ENOEXEC"]) {
        format!(
            "Install the package that has {path} again: the file is damaged, or is for another architecture"
        )
    } else {
        format!(
            "Let this user run {path}: see its mode and its mount's noexec, or install its package again"
        )
    };
    claim.add_fix(shell.in_system(&advice));
    Some(claim)
}

/// `None` unless the driver evidently needs the program.
fn describe(absence: &Absence, trial: &DriverTrial, path: &str, summary: String) -> Option<Claim> {
    let name = file_name(path);
    let mut words = absence.build_log().into_iter().chain(observed::complaints(trial));
    if !is_linker(name) && !words.any(|line| observed::names_file(line, name)) {
        return None;
    }
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.extend_evidence(observed::printed(trial));
    Some(claim)
}

/// No driver starts a linker that it can do without.
fn is_linker(name: &str) -> bool {
    name == "ld" || name.ends_with("-ld") || name.starts_with("ld.")
}

fn install(shell: Shell, name: &str) -> Fix {
    if is_linker(name) && !name.ends_with("lld") {
        // The package has this name in every distribution that we know.
        return shell.install_named("the system's linker", "binutils");
    }
    shell.in_system(&format!("Install the package that has {name}, or add its directory to PATH"))
}
