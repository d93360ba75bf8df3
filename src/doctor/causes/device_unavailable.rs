//! A device is listed, and says that it takes no work.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed::device_label;
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::DeviceFacts;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "device-unavailable",
    explanation: "`CL_DEVICE_AVAILABLE` is false. Another program may hold the device.",
    detectors: &[Detector::Device(find)],
};

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    let facts = &case.facts;
    if !device.is_unavailable || variables::is_device_cured(facts, device) {
        return None;
    }
    let mut claim =
        Claim::new(Cost::Uncertain, format!("{} is not available", device_label(device)));
    claim.add_evidence("CL_DEVICE_AVAILABLE is false");
    if let Some(driver) = facts.driver_of(device) {
        claim.extend_evidence(observed::seen_with_device(&driver.trial, device));
    }
    claim.add_advice("See whether another program holds it, and what the kernel's log says");
    Some(claim)
}
