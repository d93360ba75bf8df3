//! The loader lacks functions that a platform has.

use super::{Cause, Detector, several_loaders};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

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
    for platform in &facts.listing.platforms {
        if let Some((major, minor)) = platform.opencl_version.filter(|version| *version > own) {
            claim.add_evidence(format!("{} has OpenCL {major}.{minor}", platform.name));
        }
    }
    if claim.evidence.is_empty() {
        return None;
    }
    claim.add_evidence("A program that calls a newer function will not start");
    claim.fixes.extend(several_loaders::try_the_other(shell));
    claim.add_fix(shell.in_system("Update the loader"));
    Some(claim)
}
