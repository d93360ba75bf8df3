//! One library is registered twice.

use super::common::library;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::facts::{DriverSource, DriverStatus, RegisteredDriver};
use crate::doctor::remedies::{Shell, registration};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "duplicate-registration",
    explanation: "Two entries name one library, and ocl-icd lists its platforms twice. A variable \
        that repeats a file is no fault if they are listed once.",
    detectors: &[Detector::Driver(find)],
};

fn find(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let DriverStatus::Duplicate(first) = library::own_status(case, driver)? else { return None };
    let is_listed_twice = driver.platforms.len() > driver.trial.alone.platforms.len();
    let in_variable =
        [driver, first].into_iter().find(|entry| matches!(entry.source, DriverSource::Variable(_)));
    let (cost, effect) = if is_listed_twice {
        (Cost::Nuisance, "This loader lists its platforms twice")
    } else if in_variable.is_none() {
        (Cost::Nothing, "That does no harm here, but ocl-icd lists each platform twice")
    } else {
        return None;
    };
    let mut claim = Claim::aside(cost, format!("{} is registered twice", first.trial.library));
    for entry in [first, driver] {
        claim.add_evidence(format!("{} names {}", entry.source, entry.trial.library));
    }
    claim.add_evidence(effect);
    // A file serves every other shell and every other loader, so a variable is the one to go.
    let needless = in_variable.unwrap_or(driver);
    claim.add_fix(registration::unregister(
        Shell::new(&case.facts),
        "Remove one of the two",
        needless,
    ));
    Some(claim)
}
