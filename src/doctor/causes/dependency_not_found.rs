//! A driver needs a library that is not there.

use super::common::{library, windows};
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::facts::{Confinement, DriverStatus, FailedLoad, RegisteredDriver};
use crate::doctor::remedies::{PowerShell, Shell};
use crate::doctor::system::Case;
use crate::doctor::windows::Defect;
use crate::finding::Fix;
use crate::knowledge::libraries::{file_name, part_of, stem};

pub const CAUSE: Cause = Cause {
    id: "dependency-not-found",
    explanation: "A library that the driver needs does not exist. It may be one that the driver \
        loads only later, such as its compiler.",
    detectors: &[
        Detector::Driver(at_once),
        Detector::Absence(InquiryStep::KnownFault, later),
        Detector::Absence(InquiryStep::Sign, perhaps_later),
        Detector::Driver(on_windows),
    ],
};

/// How the names of the DLLs of Microsoft's Visual C++ runtime start.
const VISUAL_CPP: [&str; 4] = ["vcruntime140", "msvcp140", "concrt140", "vcomp140"];

fn at_once(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    library::of_driver(case, driver, &describe)
}

fn later(absence: &Absence) -> Option<Claim> {
    library::needed_later(absence, describe)
}

fn perhaps_later(absence: &Absence) -> Option<Claim> {
    library::missed_last(absence, describe)
}

fn describe(shell: Shell, driver: &str, load: &FailedLoad) -> Option<Claim> {
    let missing = load.missing.as_ref()?;
    if missing == driver {
        return None;
    }
    let name = file_name(missing);
    let summary = format!("{driver} needs {missing}, which cannot be found");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    match &load.nearby {
        // The library path helps only with a library that is named without a directory.
        Some(nearby) if file_name(nearby) == missing => {
            claim.add_evidence(format!("There is {nearby}"));
            claim.add_fix(shell.add_directory_of(nearby));
        }
        Some(nearby) => {
            claim.add_evidence(format!("There is {nearby}, under another name or version"));
        }
        None => {}
    }
    let is_nvidias = stem(missing) == "libcuda" || stem(missing).starts_with("libnvidia-");
    if is_nvidias && shell.facts.place.is_container() {
        claim.add_fix(mount_from_host(shell, name));
    } else {
        let part = part_of(missing).map_or(String::new(), |part| format!(": it is part of {part}"));
        claim.add_fix(shell.in_system(&format!("Install the package that has {name}{part}")));
    }
    // A system that has moved on to another version of the library has no package with this one.
    if name.contains(|c: char| c.is_ascii_digit()) && !is_nvidias {
        let needer = file_name(if load.library == *missing { driver } else { &load.library });
        let advice = format!("Install a build of {needer} that suits the libraries that are here");
        claim.add_fix(shell.in_system(&advice));
    }
    Some(claim)
}

fn mount_from_host(shell: Shell, name: &str) -> Fix {
    Fix::advice(match shell.facts.place.confinement {
        Confinement::Apptainer => {
            format!("Have {name} added to the host's nvliblist.conf, or --bind it")
        }
        _ => format!(
            "Have the host's {name} mounted: update its NVIDIA container toolkit, and set NVIDIA_DRIVER_CAPABILITIES=compute,utility"
        ),
    })
}

fn on_windows(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let entry = shell.registration_of(driver)?;
    let DriverStatus::Unloadable(error) = case.facts.status(driver) else { return None };
    let defect = shell.host.defect_of(&driver.name)?;
    let Defect::DependencyNotFound { name, .. } = defect else { return None };
    let what = format!("needs {name}, which is missing");
    let mut claim = windows::dropped_driver(shell.facts, entry, &what);
    claim.add_evidence(defect.describe(&driver.name));
    claim.add_evidence(error);
    if VISUAL_CPP.iter().any(|start| name.to_lowercase().starts_with(start)) {
        let command = "winget install --exact --id Microsoft.VCRedist.2015+.x64";
        claim.add_fix(Fix::new("Install Microsoft's Visual C++ runtime", [command.into()]));
    }
    claim.fixes.extend([windows::reinstall_driver(), shell.unregister(entry)]);
    Some(claim)
}
