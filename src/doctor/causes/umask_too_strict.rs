//! A driver may not use the files that it has made itself.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "umask-too-strict",
    explanation: "The umask closes a driver's new files or directories to their own user.",
    detectors: &[Detector::Absence(InquiryStep::Setting, find)],
};

const OWNERS_RIGHTS: u32 = 0o700;

fn find(absence: &Absence) -> Option<Claim> {
    let umask = absence.host.umask;
    if umask & OWNERS_RIGHTS == 0 {
        return None;
    }
    let mut calls = absence.failed_calls().into_iter();
    let (trial, call) =
        calls.rfind(|(_, call)| call.call == "create" && call.error.is(&["EACCES"]))?;
    let summary = format!("The umask {umask:04o} keeps {} from its own files", trial.file_name());
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence(observed::describe_call(trial, call));
    let advice =
        "Leave the owner all rights, and remove the directories that were made without them";
    claim.add_fix(Fix::new(advice, ["umask u=rwx".into()]));
    Some(claim)
}
