//! A device is listed, and takes no work.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed::device_label;
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::DeviceFacts;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "device-unavailable",
    explanation: "`CL_DEVICE_AVAILABLE` is false, or a GPU refuses a context or a few bytes of \
        memory. Another program may hold it, so doctor does not ask again, and neither the reason \
        nor whether the device works is shown.",
    detectors: &[Detector::Device(find)],
};

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    let facts = &case.facts;
    if !device.is_unavailable && !device.is_busy || variables::is_device_cured(facts, device) {
        return None;
    }
    let mut claim =
        Claim::new(Cost::Uncertain, format!("{} is not available", device_label(device)));
    if device.is_unavailable {
        claim.add_evidence("CL_DEVICE_AVAILABLE is false");
    } else {
        claim.add_evidence(observed::describe_attempt(device, device.error()?));
        claim.add_evidence(
            "Whether it is full, in another program's exclusive use or faulty is not shown",
        );
    }
    if let Some(driver) = facts.driver_of(device) {
        claim.extend_evidence(observed::seen_with_device(&driver.trial, device));
    }
    let mut fix =
        Fix::advice("See whether another program holds it, and what the kernel's log says");
    if device.vendor == Vendor::Nvidia {
        fix.commands.push("nvidia-smi -q -d PIDS,MEMORY,COMPUTE".into());
    }
    claim.add_fix(fix);
    Some(claim)
}
