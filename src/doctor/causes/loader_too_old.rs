//! The loader lacks functions that a platform has.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::variables;
use crate::doctor::remedies::{Remedies, Shell};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::ReleaseNumber;

pub const CAUSE: Cause = Cause {
    id: "loader-too-old",
    explanation: "A platform has a newer OpenCL version than the loader. A program that calls a \
        newer function will not start.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (shell, facts) = (Shell::of(case)?, &case.facts);
    if facts.loader.path.is_none() || facts.loader.search.is_none() {
        return None;
    }
    let own = facts.loader.opencl_version?;
    let summary = format!("The loader has only the functions of OpenCL {}.{}", own.0, own.1);
    let mut claim = Claim::aside(Cost::Uncertain, summary);
    let mut needed = own;
    for platform in &facts.listing.platforms {
        if let Some((major, minor)) = platform.opencl_version.filter(|version| *version > own) {
            claim.add_evidence(format!("{} has OpenCL {major}.{minor}", platform.name));
            needed = needed.max((major, minor));
        }
    }
    if needed == own {
        return None;
    }
    claim.add_evidence("A program that calls a newer function will not start");
    for loader in &facts.loader.hidden {
        claim.fixes.extend(use_if_new_enough(shell, loader, needed));
    }
    claim.add_fix(shell.in_system("Update the loader"));
    Some(claim)
}

/// Another loader may be older still, or miss a driver, so it is offered only after its trial.
fn use_if_new_enough(shell: Shell, loader: &str, needed: ReleaseNumber) -> Option<Fix> {
    let facts = shell.facts;
    let change = variables::prepend(facts, "LD_PRELOAD", loader);
    let fix = shell.change(&format!("Use the loader {loader}"), change.clone());
    let Some(effect) = facts.effect(&change) else { return Some(fix.only_if_proven()) };
    let experiment = facts.experiments.iter().find(|experiment| experiment.change == change)?;
    let (major, minor) = experiment.outcome.loader_version?;
    if (major, minor) < needed || !effect.lost.is_empty() || effect.has_more_problems {
        return None;
    }
    let outcome = Some(format!("it has OpenCL {major}.{minor}, and finds the same devices"));
    Some(Fix { change: None, tried: true, outcome, ..fix })
}
