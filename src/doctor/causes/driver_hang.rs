//! A driver stalls the program that calls it.

use super::common::fault;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::system::Case;
use crate::model::report::ProblemKind;
use crate::model::text::count;

pub const CAUSE: Cause = Cause {
    id: "driver-hang",
    explanation: "A call into a driver does not return within `--timeout`. If the worker cannot be \
        killed, the GPU is wedged and needs a reboot.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    let mut claims = Vec::new();
    for problem in fault::problems(facts, ProblemKind::Hang) {
        let mut claim = fault::claim(facts, problem, "hangs");
        fault::add_observations(&mut claim, facts, problem);
        if facts.stuck_workers > 0 {
            let stuck = count(facts.stuck_workers, "worker");
            claim.add_evidence(format!(
                "{stuck} cannot be killed (process state D), so the GPU seems wedged"
            ));
            claim.add_advice("Read the kernel's log (dmesg), then reboot");
        } else if problem.trial.is_some() && facts.listing.may_be_compiling() {
            claim.guess = true;
            claim.add_advice("Its compiler may only be slow: run doctor with a longer --timeout");
        }
        fault::add_fixes(&mut claim, case, problem);
        claims.push(claim);
    }
    claims
}
