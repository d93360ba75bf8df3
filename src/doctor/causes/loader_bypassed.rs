//! A driver or a tool has taken the loader's place.

use super::{Cause, Detector, several_loaders};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "loader-bypassed",
    explanation: "A library that is no ICD loader answers the calls, as under `oclgrind`, so \
        registered drivers go unused. See `LD_PRELOAD` and `LD_LIBRARY_PATH`.",
    detectors: &[Detector::Machine(find)],
};

/// On Apple's systems and Android, the system's own OpenCL is no ICD loader.
const SYSTEM_DIRECTORIES: [&str; 3] = ["/System/", "/vendor/", "/system/"];

fn find(case: &Case) -> Option<Claim> {
    let (shell, facts) = (Shell::of(case)?, &case.facts);
    let path = facts.loader.path.as_ref()?;
    let is_systems_own = SYSTEM_DIRECTORIES.iter().any(|directory| path.starts_with(directory));
    if facts.loader.search.is_some() || is_systems_own {
        return None;
    }
    let cost = if facts.has_usable_device() { Cost::Nothing } else { Cost::Failure };
    let summary =
        format!("{path} answers OpenCL calls itself, so registered drivers may go unused");
    let mut claim = Claim::symptom(cost, summary);
    claim.add_evidence("It is no ICD loader");
    claim.fixes.extend(several_loaders::try_the_other(shell));
    claim.add_advice(
        "If that is not intended, take it out of LD_PRELOAD or LD_LIBRARY_PATH, or put an ICD loader in its place",
    );
    Some(claim)
}
