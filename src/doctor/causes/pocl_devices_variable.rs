//! `POCL_DEVICES` leaves PoCL no device.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Change, DriverStatus};
use crate::doctor::remedies::{Remedies, Shell};
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "pocl-devices-variable",
    explanation: "`POCL_DEVICES` names no device that PoCL has.",
    detectors: &[Detector::Absence(InquiryStep::Setting, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let (facts, driver) = (absence.facts, absence.driver(Runtime::Pocl)?);
    let DriverStatus::NoDevice = facts.status(driver) else { return None };
    let value = facts.variable("POCL_DEVICES")?;
    let change = Change::unset("POCL_DEVICES");
    let helps = facts.helps(&change);
    if helps == Some(false) {
        return None;
    }
    let mut claim = Claim::new(Cost::Uncertain, "POCL_DEVICES names no device that this PoCL has");
    claim.guess = helps.is_none();
    claim.add_evidence(format!("POCL_DEVICES={value}"));
    claim.extend_evidence(observed::printed(&driver.trial));
    claim.add_fix(Shell::new(facts).change("Unset it", change));
    Some(claim)
}
