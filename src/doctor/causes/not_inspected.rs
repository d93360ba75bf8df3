//! Doctor cannot look at this system itself, and says so.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::system::{Case, System};

pub const CAUSE: Cause = Cause {
    id: "not-inspected",
    explanation: "On systems other than Linux and Windows, doctor sees only the loader and its \
        drivers.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let System::Other(system) = &case.system else { return None };
    let summary = format!("On {system}, doctor sees only the loader and its drivers");
    let mut claim = Claim::new(Cost::Nothing, summary);
    claim.add_evidence(
        "It cannot look at the GPUs, their kernel drivers and nodes, or the packages, nor watch what a driver opens",
    );
    Some(claim)
}
