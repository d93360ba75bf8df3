//! A worker did better with a variable.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::variables;
use crate::doctor::evidence::variables::Workaround;
use crate::doctor::remedies;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "variable-needed",
    explanation: "A device was seen to appear only when a variable is set, such as \
        `HSA_OVERRIDE_GFX_VERSION`.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    let mut claims = Vec::new();
    for Workaround { change, reason } in variables::workarounds(facts) {
        if !variables::is_cure(facts, &change) {
            continue;
        }
        let names = change.variables.keys().cloned().collect::<Vec<_>>().join(" and ");
        let mut claim = Claim::new(Cost::Failure, format!("A driver works only with {names} set"));
        claim.rests_on_experiment = true;
        claim.add_evidence(reason);
        claim.extend_evidence(variables::symptoms(facts, &change));
        claim.add_fix(remedies::of(case).change(&format!("Set {names}"), change));
        claims.push(claim);
    }
    claims
}
