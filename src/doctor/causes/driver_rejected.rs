//! The loader opens a driver, and then drops it without a word.

use super::common::{library, windows};
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::variables;
use crate::doctor::facts::{Change, DriverStatus, RegisteredDriver, Rejection};
use crate::doctor::remedies::{PowerShell, Remedies, Shell, parent, registration};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "driver-rejected",
    explanation: "The library loads, but lacks an entry point, an extension, a suffix or a part of \
        `cl_khr_icd` 2.0 that this loader demands.",
    detectors: &[Detector::Driver(on_unix), Detector::Driver(on_windows)],
};

fn on_unix(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let DriverStatus::Rejected(rejection) = library::own_status(case, driver)? else { return None };
    let (facts, shell) = (&case.facts, Shell::new(&case.facts));
    let summary = format!("The loader drops {}: {}", driver.trial.library, rejection.reason());
    let mut claim = Claim::new(Cost::of_driver(facts, driver), summary);
    claim.add_evidence(format!("{} names it, and it loads", driver.source));
    for line in driver.trial.watch.iter().flat_map(|watch| &watch.loader_output) {
        claim.add_evidence(format!("The loader printed: {line}"));
    }
    if rejection == Rejection::ExtensionUnlisted {
        let change = Change::set("OCL_ICD_ASSUME_ICD_EXTENSION", "1");
        claim.add_fix(shell.change("Tell ocl-icd not to insist", change));
    }
    if let Some(loader) = facts.loader.hidden.first() {
        let change = variables::prepend(facts, "LD_LIBRARY_PATH", parent(loader));
        claim.add_fix(shell.change(&format!("Use the loader {loader}"), change).only_if_proven());
    }
    claim.add_fix(shell.in_system(match rejection {
        Rejection::EntryPointsMissing => {
            "Register the runtime's ICD library instead, or install a build that has one"
        }
        Rejection::EntryPointNotOffered => {
            "Update the driver, or use the ocl-icd loader, which accepts it"
        }
        _ => "Update the driver and the loader",
    }));
    claim.fixes.extend(registration::remove_if_needless(shell, driver));
    Some(claim)
}

fn on_windows(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let entry = shell.registration_of(driver)?;
    let DriverStatus::Rejected(rejection) = case.facts.status(driver) else { return None };
    let mut claim = windows::dropped_driver(shell.facts, entry, "is rejected by the loader");
    claim.add_evidence(format!("The library loads, but {}", rejection.reason()));
    claim.fixes = vec![windows::reinstall_driver(), shell.set_aside(driver)];
    Some(claim)
}
