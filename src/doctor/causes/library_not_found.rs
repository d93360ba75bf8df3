//! A registration names a library that is not there.

use super::common::{library, windows};
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::working_copy;
use crate::doctor::facts::{Confinement, DriverStatus, FailedLoad, RegisteredDriver};
use crate::doctor::remedies::{PowerShell, Shell, registration, runtimes};
use crate::doctor::system::Case;
use crate::doctor::windows::Defect;
use crate::finding::Fix;
use crate::knowledge::runtime::Runtime;
use crate::probe::windows_setup::WindowsSource;

pub const CAUSE: Cause = Cause {
    id: "library-not-found",
    explanation: "The registered library does not exist, or is off the library path. Upgrades and \
        removed packages leave such entries.",
    detectors: &[
        Detector::Driver(on_unix),
        Detector::Driver(on_windows),
        Detector::Driver(stray_text_on_windows),
    ],
};

fn on_unix(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    library::of_driver(case, driver, &|shell, _, load| describe(shell, driver, load))
}

fn describe(shell: Shell, driver: &RegisteredDriver, load: &FailedLoad) -> Option<Claim> {
    let (facts, library) = (shell.facts, &driver.trial.library);
    // A sandbox shows the host's files but not its libraries, which is a cause of its own.
    let is_sandboxs_fault = facts.place.is_sandbox() && load.nearby.is_none();
    if load.missing.as_ref() != Some(library) || is_sandboxs_fault {
        return None;
    }
    let mut claim = Claim::new(Cost::Failure, format!("{library} cannot be found"));
    if let Some(copy) = working_copy(facts, driver) {
        // Mending this entry would only register the runtime twice.
        claim.add_evidence(format!("{} names {}, which works", copy.source, copy.name));
    } else if let Some(nearby) = &load.nearby {
        claim.add_evidence(format!("There is {nearby}"));
        // Its directory may hold more that it needs.
        if nearby.ends_with(&format!("/{library}")) {
            claim.add_fix(shell.add_directory_of(nearby));
        }
        let (search, advice) = (facts.loader.search.as_ref()?, "Name that file instead");
        claim.fixes.extend(registration::correct(shell, search, advice, driver, nearby));
    } else {
        claim.fixes = get_library(shell, driver);
    }
    Some(claim)
}

fn get_library(shell: Shell, driver: &RegisteredDriver) -> Vec<Fix> {
    let place = &shell.facts.place;
    match (driver.runtime(), place.confinement) {
        (Some(Runtime::Nvidia), _) if place.is_container() => {
            vec![runtimes::nvidia_from_host(place.confinement)]
        }
        (Some(Runtime::Rocm), Confinement::Apptainer) => {
            let bind = Fix::advice(format!(
                "Start the container with --rocm, and have {} added to the host's rocmliblist.conf if that lacks it",
                driver.trial.file_name()
            ));
            vec![bind, shell.in_system("Install ROCm's OpenCL runtime")]
        }
        _ => vec![shell.in_system("Install the driver again")],
    }
}

fn on_windows(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let entry = shell.registration_of(driver)?;
    let DriverStatus::Unloadable(_) = case.facts.status(driver) else { return None };
    let Defect::NotFound = shell.host.defect_of(&driver.name)? else { return None };
    let mut claim = windows::dropped_driver(shell.facts, entry, "does not exist");
    if matches!(entry.source, WindowsSource::Registry(_)) {
        claim.add_evidence("A driver that is updated or removed often leaves its value behind");
    }
    claim.fixes = vec![shell.unregister(entry), windows::reinstall_driver()];
    Some(claim)
}

fn stray_text_on_windows(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let entry = shell.registration_of(driver)?;
    let DriverStatus::MalformedIcdFile(defect) = case.facts.status(driver) else { return None };
    let mut claim = windows::dropped_driver(shell.facts, entry, "is not a file's name");
    claim.add_evidence(format!("The entry {defect}"));
    if driver.trial.file.is_some() {
        let register = shell.register(&driver.trial.library);
        claim.add_fix(shell.as_administrator("Register the name alone", register));
    }
    claim.add_fix(shell.unregister(entry));
    Some(claim)
}
