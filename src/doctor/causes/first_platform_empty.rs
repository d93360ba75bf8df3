//! Simple programs ask only the first platform for a device.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::is_wanted;
use crate::doctor::facts::DeviceFacts;
use crate::doctor::remedies;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "first-platform-empty",
    explanation: "The first platform has no device, and a later one has. A program that asks only \
        the first reports `CL_DEVICE_NOT_FOUND`. ocl-icd puts the platforms that have devices \
        first, and other loaders do not.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let facts = &case.facts;
    let platforms = &facts.listing.platforms;
    let first = platforms.first()?;
    let working = platforms
        .iter()
        .position(|platform| platform.devices.iter().any(DeviceFacts::is_usable))?;
    let driver = facts.drivers.iter().find(|driver| driver.platforms == [0]);
    // A driver that should have a device is a finding of its own. After a fault, the order is ours.
    let is_amiss = driver
        .is_some_and(|driver| driver.runtime().is_some() && is_wanted(facts, driver.runtime()));
    if !first.devices.is_empty() || is_amiss || !facts.listing.problems.is_empty() {
        return None;
    }
    let summary = "Programs that ask only the first platform will find no device";
    let mut claim = Claim::aside(Cost::Nothing, summary);
    claim.add_evidence(format!("Platform 0 ({}) has none", first.name));
    let name = &platforms[working].name;
    claim.add_advice(format!("Tell such a program to use platform {working} ({name})"));
    if let Some(idle) = driver.filter(|driver| driver.runtime().is_some()) {
        claim.add_fix(remedies::of(case).set_aside(idle));
    }
    Some(claim)
}
