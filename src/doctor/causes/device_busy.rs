//! Other programs hold a GPU, or all of its memory.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed;
use crate::doctor::evidence::observed::device_label;
use crate::doctor::facts::DeviceFacts;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "device-busy",
    explanation: "A GPU refuses a context or a few bytes of memory in the way that it does when it \
        is full, or is another program's in exclusive mode. Whether it works is then not shown. \
        Doctor does not see those programs, so this is a guess.",
    detectors: &[Detector::Device(find)],
};

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    if !device.is_busy {
        return None;
    }
    let summary = format!("{} is busy, or its memory is full", device_label(device));
    let mut claim = Claim::symptom(Cost::Uncertain, summary);
    claim.guess = true;
    claim.add_evidence(observed::describe_attempt(device, device.error()?));
    if let Some(driver) = case.facts.driver_of(device) {
        claim.add_driver(driver);
        claim.extend_evidence(observed::seen_with_device(&driver.trial, device));
    }
    let advice = "See which programs hold it in exclusive mode or fill its memory, and run doctor again when they have ended";
    if device.vendor == Vendor::Nvidia {
        claim.add_fix(Fix::new(advice, ["nvidia-smi -q -d PIDS,MEMORY,COMPUTE".into()]));
    } else {
        claim.add_advice(advice);
    }
    Some(claim)
}
