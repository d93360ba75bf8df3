//! Some of a program's view could not be read or reproduced.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::contrast::devices;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-not-fully-seen",
    explanation: "Doctor could not trace the program, read it, or run workers like it, as with \
        another user or a sandbox. It is a warning if that leaves open which devices the program gets.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = case.facts.view.as_ref()?;
    if view.gaps.is_empty() {
        return None;
    }
    let cost = if devices(case).is_some() { Cost::Nothing } else { Cost::Nuisance };
    let mut claim = Claim::aside(cost, "Not all of the program's view could be seen or tried");
    claim.extend_evidence(view.gaps.iter().cloned());
    claim.is_about_program = true;
    Some(claim)
}
