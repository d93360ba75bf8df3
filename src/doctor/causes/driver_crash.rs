//! A driver ends the program that calls it.

use super::common::fault;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::system::Case;
use crate::model::report::ProblemKind;

pub const CAUSE: Cause = Cause {
    id: "driver-crash",
    explanation: "A driver crashes or calls `exit`, and takes every application with it. Setting \
        it aside comes first only if no GPU depends on it.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    let mut claims = Vec::new();
    for (kind, what) in [(ProblemKind::Crash, "crashes"), (ProblemKind::Exit, "ends the program")] {
        for problem in fault::problems(facts, kind) {
            let mut claim = fault::claim(facts, problem, what);
            fault::add_observations(&mut claim, facts, problem);
            fault::add_fixes(&mut claim, case, problem);
            fault::explain_words(&mut claim, facts, problem);
            claims.push(claim);
        }
    }
    claims
}
