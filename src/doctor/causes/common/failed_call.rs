//! The claim about a system call whose failure stops a driver.

use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed;
use crate::doctor::facts::{DriverTrial, Failed};

/// The claim without its fixes. Its evidence is the call and the driver's own words.
pub fn claim(trial: &DriverTrial, call: &Failed, summary: String) -> Claim {
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence(observed::describe_call(trial, call));
    claim.extend_evidence(observed::printed(trial));
    claim
}
