//! The claim about something in the environment that a worker did better without.

use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::variables;
use crate::doctor::evidence::variables::{Removal, Removed};
use crate::doctor::remedies;
use crate::doctor::system::Case;

/// A claim for each removal of this kind that was seen to help.
pub fn claims(case: &Case, removed: Removed) -> Vec<Claim> {
    let mut helpful = variables::helpful_removals(&case.facts);
    helpful.retain(|removal| removal.removed == removed);
    helpful.into_iter().map(|removal| claim(case, removal)).collect()
}

fn claim(case: &Case, removal: Removal) -> Claim {
    let facts = &case.facts;
    let ends_a_fault =
        facts.effect(&removal.change).is_some_and(|effect| effect.has_fewer_problems);
    let (cost, harm) = if ends_a_fault {
        (Cost::Failure, "makes OpenCL programs fail")
    } else if removal.removed == Removed::DeviceFilter {
        (Cost::Uncertain, "hides a device")
    } else {
        (Cost::Failure, "keeps a device from working")
    };
    let mut claim = Claim::new(cost, format!("{} {harm}", removal.subject));
    claim.rests_on_experiment = true;
    // The problem's own message would blame the driver in which the call ended.
    for problem in facts.driver_problems().filter(|problem| variables::is_cured(facts, problem)) {
        if let Some(call) = &problem.call {
            claim.add_evidence(format!("With it, {call} fails"));
        }
    }
    claim.extend_evidence(variables::symptoms(facts, &removal.change));
    claim.add_evidence("Without it, the same drivers work");
    claim.add_fix(remedies::of(case).change(&removal.advice, removal.change));
    claim
}
