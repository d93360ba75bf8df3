//! A device has a context, and its driver returns an error on the way to running a kernel.

use super::cannot_compile::has_stand_in;
use super::common::messages;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed::device_label;
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::DeviceFacts;
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "cannot-launch",
    explanation: "A device gives no queue or buffer, or does not run a trivial kernel to its end. \
        The finding names the call and its error.",
    detectors: &[Detector::Device(find)],
};

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    let (facts, error) = (&case.facts, device.launch_error.as_ref()?);
    if !device.has_failed() || variables::is_device_cured(facts, device) {
        return None;
    }
    let cost = if has_stand_in(facts, device) { Cost::Uncertain } else { Cost::Failure };
    let summary = format!("{} cannot run a trivial kernel", device_label(device));
    let mut claim = Claim::symptom(cost, summary);
    claim.add_evidence(observed::describe_attempt(device, error));
    if device.is_gpu && case.linux().is_some() {
        let advice = "See what the kernel's log says of the GPU";
        claim
            .add_fix(Shell::new(facts).on_host(advice, |sudo| vec![format!("{sudo}dmesg | tail")]));
    }
    claim.add_advice(
        "Try another release of the driver. If the fault stays, report it with `clinfo doctor --markdown`",
    );
    if let Some(driver) = facts.driver_of(device) {
        claim.add_driver(driver);
        claim.extend_evidence(observed::seen_with_device(&driver.trial, device));
        messages::explain(&mut claim, &messages::words_of(&driver.trial));
    }
    Some(claim)
}
