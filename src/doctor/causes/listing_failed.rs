//! A driver answers the request for its platforms or devices with an error.

use super::common::fault;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::system::Case;
use crate::model::report::ProblemKind;

pub const CAUSE: Cause = Cause {
    id: "listing-failed",
    explanation: "A driver returns an error instead of its platforms or devices.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    let mut claims = Vec::new();
    for problem in fault::problems(facts, ProblemKind::ListFailed) {
        let mut claim = fault::claim(facts, problem, "returns an error instead of its list");
        // Unlike a crash, the error costs only this driver's devices.
        claim.relevance = Relevance::Symptom;
        if let [driver] = fault::blamed(facts, problem)[..] {
            claim.cost = Cost::of_driver(facts, driver);
        }
        fault::add_observations(&mut claim, facts, problem);
        fault::add_fixes(&mut claim, case, problem);
        fault::explain_words(&mut claim, facts, problem);
        claims.push(claim);
    }
    claims
}
