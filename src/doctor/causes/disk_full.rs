//! A driver has no room for the files in which it builds a kernel.

use super::common::failed_call;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::Claim;
use crate::doctor::evidence::absence::Absence;
use crate::doctor::facts::Failed;
use crate::doctor::remedies::{Shell, directories, parent};
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "disk-full",
    explanation: "A driver fails after it could not write its cache or a temporary file, because \
        the file system is full or the user's quota is used up.",
    detectors: &[
        Detector::Absence(InquiryStep::Setting, proven),
        Detector::Absence(InquiryStep::Sign, find),
    ],
};

/// A healthy driver goes on without its cache, so only a trial with more room proves the cause.
fn proven(absence: &Absence) -> Option<Claim> {
    find(absence).filter(|claim| !claim.guess)
}

fn find(absence: &Absence) -> Option<Claim> {
    let is_full = |call: &Failed| call.call != "ioctl" && call.error.is(&["ENOSPC", "EDQUOT"]);
    let (trial, call) = absence.failed_calls().into_iter().rfind(|(_, call)| is_full(call))?;
    let facts = absence.facts;
    let variables = directories::variables_that_move(facts, &call.path);
    let helps = directories::moving_helps(facts, &variables);
    if helps == Some(false) && absence.words_point_away_from(&call.path) {
        return None;
    }
    let is_quota = call.error.is(&["EDQUOT"]);
    let why = if is_quota { "the user's quota is used up" } else { "the file system is full" };
    let mut claim = failed_call::claim(
        trial,
        call,
        format!("{} cannot write its files: {why}", trial.file_name()),
    );
    claim.guess = helps == Some(false) || variables.is_empty();
    for variable in variables {
        let advice = format!("Point {variable} at a directory that has room");
        claim.fixes.extend(directories::moves(facts, variable, &advice));
    }
    let directory = Shell::new(facts).quote(parent(&call.path));
    let command = if is_quota { "quota -s".into() } else { format!("df -h {directory}") };
    claim.add_fix(Fix::new("Make room there", [command]));
    Some(claim)
}
