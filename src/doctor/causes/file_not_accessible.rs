//! A driver may not read or write a file that it wants.

use super::{Cause, Detector, Step};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::Trial;
use crate::doctor::facts::{Change, Confinement, Facts, Failed, TEMPORARY_DIRECTORY};
use crate::doctor::remedies::{Remedies, Shell};

pub const CAUSE: Cause = Cause {
    id: "file-not-accessible",
    explanation: "A driver fails after it was refused a file or directory, such as its cache or a \
        temporary directory.",
    detectors: &[
        Detector::Absence(Step::Refusal, movable_file),
        Detector::Absence(Step::FailedOpen, other_file),
    ],
};

/// A file that a variable can move, unless moving it was seen not to help.
fn movable_file(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    let may_help =
        |name| absence.facts.helps(&Change::set(name, TEMPORARY_DIRECTORY)) != Some(false);
    if !variables_that_move(absence.facts, call).into_iter().any(may_help) {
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

fn last_refusal<'a>(absence: &Absence<'a>) -> Option<(&'a Trial, &'a Failed)> {
    absence.failed_calls().into_iter().rfind(|(trial, Failed { call, path, error })| {
        let is_refused = call == "create" || call == "open" && error.is(&["EACCES"]);
        // Healthy drivers also try the files of /sys and /proc that only root may read.
        let is_routine = path.starts_with("/sys/") || path.starts_with("/proc/");
        is_refused
            && !path.starts_with("/dev/")
            && (!is_routine || observed::complains_of(trial, path))
    })
}

fn describe(absence: &Absence, trial: &Trial, call: &Failed) -> Claim {
    let (facts, shell) = (absence.facts, Shell::new(absence.facts));
    let verb = if call.call == "create" { "write" } else { "read" };
    let summary = format!("{} cannot {verb} {}", trial.file_name(), call.path);
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = !observed::complains_of(trial, &call.path);
    claim.add_evidence(observed::describe_call(trial, call));
    claim.extend_evidence(observed::printed(trial));
    for name in variables_that_move(facts, call) {
        let change = Change::set(name, TEMPORARY_DIRECTORY);
        if facts.helps(&change) == Some(true) {
            claim.guess = false;
        }
        let advice = format!("Point {name} at a directory that can be written");
        claim.add_fix(shell.change(&advice, change).only_if_proven());
    }
    if facts.place.confinement == Confinement::Service {
        claim.add_fix(shell.in_unit(&format!(
            "Let the service {verb} there: see its ProtectSystem=, ProtectHome= and ReadWritePaths=, and PrivateTmp=yes for /tmp"
        )));
    } else {
        claim.add_advice(format!("Ask its owner to let this user, and no others, {verb} there"));
    }
    claim
}

/// The variables that name a directory above a file to be created, the most particular first.
fn variables_that_move(facts: &Facts, Failed { call, path, .. }: &Failed) -> Vec<&'static str> {
    if call != "create" {
        return Vec::new();
    }
    let is_above = |name: &&str| {
        let directory = facts.variable(name).unwrap_or_default();
        !directory.is_empty() && path.starts_with(directory)
    };
    let mut names: Vec<_> =
        ["XDG_CACHE_HOME", "TMPDIR", "HOME"].into_iter().filter(is_above).collect();
    if path.starts_with("/tmp/") && facts.variable("TMPDIR").is_none() {
        names.push("TMPDIR");
    }
    // A cache can move without the whole home.
    if names.first() == Some(&"HOME") {
        names.insert(0, "XDG_CACHE_HOME");
    }
    names
}
