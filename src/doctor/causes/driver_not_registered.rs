//! A driver's library is installed without its `.icd` file.

use super::common::stray;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::facts::{SkippedFile, Stray};
use crate::doctor::remedies::{Shell, registration};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "driver-not-registered",
    explanation: "A known driver is installed, and nothing names it. A file such as \
        `pocl.icd.disabled` that names it silences this.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    stray::unregistered(&case.facts).filter_map(|stray| of_stray(case, stray)).collect()
}

fn of_stray(case: &Case, stray: &Stray) -> Option<Claim> {
    let (shell, facts) = (Shell::of(case)?, &case.facts);
    let search = facts.loader.search.as_ref()?;
    // A directory or a file that we may not read may well name it.
    let mut skipped = facts.drivers.iter().filter_map(|driver| driver.skipped.as_ref());
    let may_be_named = stray.source.is_some()
        || search.directory_error.is_some()
        || skipped.any(|file| matches!(file, SkippedFile::Forbidden(_)));
    if may_be_named || stray::is_one_driver_chosen(search) || !stray::is_missed(facts, &stray.trial)
    {
        return None;
    }
    let summary = format!("{} is installed, but nothing registers it", stray.trial.library);
    let mut claim = stray::claim(facts, summary, &[stray]);
    claim.add_evidence("No .icd file and no variable names it");
    for driver in &facts.drivers {
        if let Some(SkippedFile::Unreadable(error)) = &driver.skipped {
            claim.add_evidence(format!("{} is there, but cannot be read: {error}", driver.source));
        } else if driver.trial.library.is_empty() && !driver.name.is_empty() {
            claim.add_evidence(format!("{} is there, but names no library", driver.source));
        }
    }
    if let Some(directory) = &stray.needs_on_path {
        claim.add_evidence(format!("{directory} is not on the library path"));
    }
    claim.add_evidence(stray::tried_alone(stray));
    claim.fixes = registration::register(shell, search, &[stray]);
    Some(claim)
}
