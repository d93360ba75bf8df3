//! A worker did better without a variable.

use super::common::experiment;
use super::{
    Cause, Detector, driver_rejected, filenames_variable_ignored, icd_file_not_read,
    icd_file_spoiled, library_does_not_load, vendors_variable_unusable,
};
use crate::doctor::claim::Claim;
use crate::doctor::evidence::variables::Removed;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "variable-breaks-driver",
    explanation: "A driver fails with a variable, or with one entry of `LD_LIBRARY_PATH` or \
        `LD_PRELOAD`, and was seen to work without it.",
    detectors: &[Detector::Several(setting), Detector::Several(loader_directory)],
};

/// Loaders differ in what they forgive. If another loader works, the cause is the fault that this
/// one minds.
const REGISTRATION_FAULTS: [&str; 6] = [
    vendors_variable_unusable::CAUSE.id,
    filenames_variable_ignored::CAUSE.id,
    icd_file_not_read::CAUSE.id,
    icd_file_spoiled::CAUSE.id,
    driver_rejected::CAUSE.id,
    library_does_not_load::CAUSE.id,
];

fn setting(case: &Case) -> Vec<Claim> {
    experiment::claims(case, Removed::OtherSetting)
}

fn loader_directory(case: &Case) -> Vec<Claim> {
    let mut claims = experiment::claims(case, Removed::LoaderDirectory);
    for claim in &mut claims {
        claim.yields_to = &REGISTRATION_FAULTS;
    }
    claims
}
