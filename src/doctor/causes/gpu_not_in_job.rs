//! sysfs shows all of a node's GPUs, whichever of them a batch job was given.

use super::{Cause, Detector, InquiryStep, device_hidden};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::remedies::nodes::ASK_SCHEDULER;

pub const CAUSE: Cause = Cause {
    id: "gpu-not-in-job",
    explanation: "The node has a GPU that the scheduler did not give to this job. It is a note if \
        the job has another.",
    detectors: &[Detector::Absence(InquiryStep::Obstacle, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let fenced = absence.fenced_node();
    if !absence.facts.place.is_job || fenced.is_none() && !absence.has_working_sibling() {
        return None;
    }
    if fenced.is_none() && device_hidden::lists_every_gpu(absence) {
        return None;
    }
    let mut claim = Claim::new(Cost::Withheld, "A GPU of the node was not given to this job");
    match fenced {
        Some(path) => claim.add_evidence(format!("The job's device cgroup does not allow {path}")),
        None => claim.guess = true,
    }
    claim.add_advice(ASK_SCHEDULER);
    Some(claim)
}
