//! A driver says that something is wrong, and no other cause knows more.

use super::common::messages;
use super::{Cause, Detector, InquiryStep, device_node_missing};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::remedies::runtimes;

pub const CAUSE: Cause = Cause {
    id: "driver-complains",
    explanation: "A driver offers no device, and its own message is the best evidence of why. \
        Doctor explains the messages that it knows.",
    detectors: &[Detector::Absence(InquiryStep::OwnWords, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let complaints = absence.complaints();
    let words: Vec<_> = complaints.iter().map(|(_, line)| *line).collect();
    // A line that we understand makes the better summary.
    let known = complaints.iter().find(|(_, line)| messages::find(&[line]).is_some());
    let (trial, line) = known.or(complaints.first())?;
    // A node that the driver names is a cause that says more.
    let names_node = device_node_missing::missed_node(absence)
        .is_some_and(|(trial, path)| observed::complains_of(trial, path));
    // A driver that we do not know may only be saying that it has no hardware here.
    let may_be_idle = absence.gpu.is_none()
        && absence.facts.has_usable_device()
        && absence.drivers.iter().all(|driver| driver.runtime().is_none());
    // So may a driver for GPUs where there is none, and no-device quotes that.
    let may_lack_gpu = absence.lacks_hardware() && known.is_none();
    // The finding about a crash or an unusable device quotes the driver already.
    if names_node || may_be_idle || may_lack_gpu || absence.has_symptom() {
        return None;
    }
    let summary = format!("{} offers no device, and says: {}", trial.file_name(), line.trim());
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.extend_evidence(absence.printed());
    claim.extend_evidence(observed::failures(trial));
    claim.add_advice(
        "Do what its message asks, or look the message up in its maker's documentation",
    );
    claim.fixes.extend(runtimes::next_steps(absence));
    messages::explain(&mut claim, &words);
    Some(claim)
}
