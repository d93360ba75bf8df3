//! A driver may not read or write a file that it wants.

use super::{Cause, Detector, Step};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Change, Confinement, Facts, Failed, TEMPORARY_DIRECTORY};
use crate::doctor::remedies::{Remedies, Shell};

pub const CAUSE: Cause = Cause {
    id: "file-not-accessible",
    explanation: "A driver fails after it was refused a file or directory, such as its cache or a \
        temporary directory.",
    detectors: &[
        Detector::Absence(Step::Refusal, movable_file),
        Detector::Absence(Step::FailedOpen, any_file),
    ],
};

/// A file that a variable can move, unless moving it was seen not to help.
fn movable_file(absence: &Absence) -> Option<Claim> {
    let claim = any_file(absence)?;
    let mut moves = claim.fixes.iter().flat_map(|fix| &fix.change);
    let may_help = moves.any(|change| absence.facts.helps(change) != Some(false));
    if may_help { Some(claim) } else { None }
}

fn is_refused_file(Failed { call, path, error }: &Failed) -> bool {
    !path.starts_with("/dev/") && (call == "create" || call == "open" && error.is(&["EACCES"]))
}

/// The last file that a driver was refused.
fn any_file(absence: &Absence) -> Option<Claim> {
    let (facts, shell) = (absence.facts, Shell::new(absence.facts));
    let (trial, call) =
        absence.failed_calls().into_iter().rfind(|(_, call)| is_refused_file(call))?;
    let is_write = call.call == "create";
    let verb = if is_write { "write" } else { "read" };
    let summary = format!("{} cannot {verb} {}", trial.file_name(), call.path);
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = !observed::complains_of(trial, &call.path);
    claim.add_evidence(observed::describe_call(trial, call));
    claim.extend_evidence(observed::printed(trial));
    if is_write {
        for name in variables_that_move(facts, &call.path) {
            let change = Change::set(name, TEMPORARY_DIRECTORY);
            if facts.helps(&change) == Some(true) {
                claim.guess = false;
            }
            let advice = format!("Point {name} at a directory that can be written");
            claim.add_fix(shell.change(&advice, change).only_if_proven());
        }
    }
    if facts.place.confinement == Confinement::Service {
        claim.add_fix(shell.in_unit(&format!(
            "Let the service {verb} there: see its ProtectSystem=, ProtectHome= and ReadWritePaths=, and PrivateTmp=yes for /tmp"
        )));
    } else {
        claim.add_advice(format!("Let this user {verb} there"));
    }
    Some(claim)
}

/// The variables that name a directory above the path, the most particular first.
fn variables_that_move(facts: &Facts, path: &str) -> Vec<&'static str> {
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
