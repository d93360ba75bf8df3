//! A driver may not read or write a file that it wants.

use super::common::failed_call;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Confinement, DriverTrial, Facts, Failed};
use crate::doctor::remedies::{Shell, directories};
use crate::knowledge::libraries::part_of;

pub const CAUSE: Cause = Cause {
    id: "file-not-accessible",
    explanation: "A driver fails after it was refused a file or directory, such as its cache or a \
        temporary directory.",
    detectors: &[
        Detector::Absence(InquiryStep::Refusal, closed_directory),
        Detector::Absence(InquiryStep::Refusal, movable_file),
        Detector::Absence(InquiryStep::Refusal, needed_file),
        Detector::Absence(InquiryStep::FailedOpen, other_file),
    ],
};

/// A directory in which the driver looked for a file that it says it lacks.
fn closed_directory(absence: &Absence) -> Option<Claim> {
    let (trial, call) =
        absence.failed_calls().into_iter().rfind(|(_, call)| call.call == "enter")?;
    let (name, path) = (trial.file_name(), &call.path);
    let summary = format!("{name} misses a file, and may not enter {path}, where it looks for it");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.extend_evidence(observed::quote_build_log(&absence.build_log()));
    claim.add_evidence(observed::describe_call(trial, call));
    claim.add_advice(format!("Ask the owner of {path} to let this user enter it"));
    Some(claim)
}

/// A file that a variable can move, unless moving it was seen not to help.
fn movable_file(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    let variables = variables_that_move(absence.facts, call);
    if variables.is_empty() || directories::moving_helps(absence.facts, &variables) == Some(false) {
        return None;
    }
    Some(describe(absence, trial, call))
}

/// A file that we know a runtime to need, and that the driver complains of.
fn needed_file(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    if part_of(&call.path).is_none() || !observed::complains_of(trial, &call.path) {
        return None;
    }
    Some(describe(absence, trial, call))
}

/// A file that the driver complains of, or that is all the evidence that there is.
fn other_file(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    // Had the file mattered, moving it would have helped.
    let is_cleared = !variables_that_move(absence.facts, call).is_empty();
    let is_doubtful = is_cleared || absence.words_point_away_from(&call.path);
    if is_doubtful && !observed::complains_of(trial, &call.path) {
        return None;
    }
    Some(describe(absence, trial, call))
}

/// The last of the files that a driver was refused and names, or else of them all.
fn last_refusal<'a>(absence: &Absence<'a>) -> Option<(&'a DriverTrial, &'a Failed)> {
    let mut refusals = absence.failed_calls();
    refusals.retain(|(trial, Failed { call, path, error })| {
        let is_refused = call == "create" || call == "open" && error.is(&["EACCES"]);
        // Healthy drivers also try the files of /sys and /proc that only root may read.
        let is_routine = path.starts_with("/sys/") || path.starts_with("/proc/");
        is_refused
            && !path.starts_with("/dev/")
            && (!is_routine || observed::complains_of(trial, path))
    });
    refusals.into_iter().max_by_key(|(trial, call)| observed::complains_of(trial, &call.path))
}

fn describe(absence: &Absence, trial: &DriverTrial, call: &Failed) -> Claim {
    let (facts, shell) = (absence.facts, Shell::new(absence.facts));
    let verb = if call.call == "create" { "write" } else { "read" };
    let summary = format!("{} cannot {verb} {}", trial.file_name(), call.path);
    let mut claim = failed_call::claim(trial, call, summary);
    let is_in_log = absence.build_log().iter().any(|line| line.contains(&call.path));
    claim.guess = !is_in_log && !observed::complains_of(trial, &call.path);
    let variables = variables_that_move(facts, call);
    if directories::moving_helps(facts, &variables) == Some(true) {
        claim.guess = false;
    }
    for name in variables {
        let advice = format!("Point {name} at a directory that can be written");
        claim.fixes.extend(directories::moves(facts, name, &advice));
    }
    if !call.path.starts_with(['/', '$']) {
        claim.summary += " in the working directory";
        claim.add_advice(format!("Run the program in a directory that this user may {verb}"));
    } else if facts.place.confinement == Confinement::Service {
        claim.add_fix(shell.in_unit(&format!(
            "Let the service {verb} there: see its ProtectSystem=, ProtectHome= and ReadWritePaths=, and PrivateTmp=yes for /tmp"
        )));
    } else {
        claim.add_advice(format!("Ask its owner to let this user, and no others, {verb} there"));
    }
    claim
}

/// Only a file that the driver creates can be moved.
fn variables_that_move(facts: &Facts, Failed { call, path, .. }: &Failed) -> Vec<&'static str> {
    if call == "create" { directories::variables_that_move(facts, path) } else { Vec::new() }
}
