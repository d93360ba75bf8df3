//! The loader does not read `OCL_ICD_FILENAMES`.

use super::common::{stray, windows};
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::facts::{DriverSource, DriverTrial, Stray};
use crate::doctor::remedies::{PowerShell, Shell, registration};
use crate::doctor::system::Case;
use crate::probe::windows_setup::WindowsSkipped;

pub const CAUSE: Cause = Cause {
    id: "filenames-variable-ignored",
    explanation: "Drivers are named in `OCL_ICD_FILENAMES`, which ocl-icd up to 2.3.4 does not \
        read, nor an elevated process on Windows. Register them.",
    detectors: &[Detector::Machine(on_unix), Detector::Several(when_elevated)],
};

fn on_unix(case: &Case) -> Option<Claim> {
    let (shell, facts) = (Shell::of(case)?, &case.facts);
    let search = facts.loader.search.as_ref()?;
    let is_in_variable = |stray: &&Stray| matches!(stray.source, Some(DriverSource::Variable(_)));
    let mut strays: Vec<_> = stray::unregistered(facts).filter(is_in_variable).collect();
    strays.retain(|stray| !is_gone(&stray.trial));
    if strays.is_empty() {
        return None;
    }
    let summary = "This loader ignores OCL_ICD_FILENAMES, so it misses the drivers named there";
    let mut claim = stray::claim(facts, summary.into(), &strays);
    claim.add_evidence(
        "The Khronos and NVIDIA loaders read that variable; ocl-icd up to 2.3.4 does not",
    );
    claim.extend_evidence(strays.iter().copied().map(stray::tried_alone));
    claim.fixes = registration::register(shell, search, &strays);
    Some(claim)
}

/// A profile may still name a library that was removed, which no loader would find.
fn is_gone(trial: &DriverTrial) -> bool {
    let Some(failure) = &trial.opened.failure else { return false };
    failure.missing.as_ref() == Some(&trial.library) && failure.nearby.is_none()
}

fn when_elevated(case: &Case) -> Vec<Claim> {
    let Some(shell) = PowerShell::of(case) else { return Vec::new() };
    let mut claims = Vec::new();
    for (entry, skipped) in windows::skipped_entries(shell) {
        if *skipped != WindowsSkipped::Elevated {
            continue;
        }
        let library = &entry.library;
        let summary = "The loader ignores OCL_ICD_FILENAMES in an elevated process";
        let mut claim = windows::lost_driver(shell.facts, summary.into());
        claim.add_evidence(format!("It names {library}"));
        claim.add_advice("Run the program in a window that is not elevated");
        match shell.host.defect_of(library) {
            Some(defect) => claim.add_evidence(defect.describe(library)),
            None => {
                claim.add_fix(
                    shell.as_administrator("Register the driver", shell.register(library)),
                );
            }
        }
        claims.push(claim);
    }
    claims
}
