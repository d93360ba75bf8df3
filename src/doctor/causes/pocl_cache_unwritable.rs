//! PoCL offers no device unless it can create its cache directory.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::DriverStatus;
use crate::doctor::remedies::directories;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "pocl-cache-unwritable",
    explanation: "PoCL cannot write its cache directory, and so offers no device. Set \
        `POCL_CACHE_DIR`.",
    detectors: &[Detector::Absence(InquiryStep::Setting, find)],
};

/// PoCL takes the directory from the first of these that is set.
const ORIGINS: [&str; 3] = ["POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"];

fn find(absence: &Absence) -> Option<Claim> {
    let (facts, driver) = (absence.facts, absence.driver(Runtime::Pocl)?);
    let DriverStatus::NoDevice = facts.status(driver) else { return None };
    let path = absence.host.unwritable_pocl_cache.as_ref()?;
    let summary = "PoCL has no device because it cannot write its cache directory";
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.guess = directories::moving_helps(facts, &["POCL_CACHE_DIR"]) == Some(false);
    match ORIGINS.iter().find(|name| facts.variable(name).is_some()) {
        Some(name) => claim.add_evidence(format!("The directory is {path}, from {name}")),
        None => claim.add_evidence(format!("The directory is {path}")),
    }
    claim.extend_evidence(observed::printed(&driver.trial));
    claim.fixes = directories::moves(facts, "POCL_CACHE_DIR", "Give it another");
    claim
        .add_advice("Set POCL_CACHE_DIR to a directory that this user can write and run code from");
    Some(claim)
}
