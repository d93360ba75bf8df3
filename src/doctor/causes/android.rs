//! An Android device has its maker's OpenCL, which no `.icd` file names.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::{Shell, parent};
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "android",
    explanation: "Android's own OpenCL library, under `/vendor`, is not in use.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (library, facts) = (case.linux()?.android_library.as_ref()?, &case.facts);
    let is_in_use = facts.loader.path.as_ref() == Some(library);
    if is_in_use || facts.listing.devices().any(|device| device.is_gpu) {
        return None;
    }
    let summary = "Android's OpenCL library is not registered with the loader";
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.add_evidence(format!("{library} exists, and no OpenCL device is a GPU"));
    let command = format!("LD_LIBRARY_PATH={} clinfo -l", Shell::new(facts).quote(parent(library)));
    claim.add_fix(Fix::new("Use it in place of the loader", [command]));
    Some(claim)
}
