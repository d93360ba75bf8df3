//! A library is there, and the dynamic linker refuses it.

use super::common::{library, windows};
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::variables;
use crate::doctor::facts::{DriverStatus, FailedLoad, RegisteredDriver};
use crate::doctor::remedies::{PowerShell, Remedies, Shell};
use crate::doctor::system::Case;
use crate::doctor::windows::Defect;
use crate::knowledge::libraries::stem;

pub const CAUSE: Cause = Cause {
    id: "library-does-not-load",
    explanation: "The driver, or a library that it loads, is for another architecture, needs a \
        newer library, has an undefined symbol, or is damaged. The finding quotes the dynamic \
        linker.",
    detectors: &[
        Detector::Driver(at_once),
        Detector::Absence(InquiryStep::KnownFault, later),
        Detector::Absence(InquiryStep::Sign, perhaps_later),
        Detector::Driver(on_windows),
    ],
};

/// What the dynamic linker's message contains, what that means, and what to do about it.
#[rustfmt::skip]
const ERRORS: [(&str, &str, &str); 8] = [
    ("wrong ELF class", "is built for another word size", "Install the build for this architecture"),
    ("No such file", "is built for another architecture", "Install the build for this architecture"),
    ("version `", "needs a newer system library", "Install a build of it for this release of the system, or a newer version of the library that the message names"),
    ("undefined symbol", "uses a symbol that no library defines", "Install versions of it and of its libraries that match"),
    ("Permission denied", "may not be read by this user", "Install it where every user can read it, as its package does"),
    ("failed to map segment", "cannot be mapped into memory", "Move it off a file system that is mounted noexec, or raise `ulimit -v`"),
    ("executable stack", "asks for an executable stack, which this system refuses", "Update it, or clear the flag with `patchelf --clear-execstack`"),
    ("static TLS", "needs more thread-local storage than is left", "Update it, or name the library of the message in LD_PRELOAD"),
];

/// Settings of glibc that get round one of those errors.
const TUNABLES: [(&str, &str); 2] = [
    ("executable stack", "glibc.rtld.execstack=2"),
    ("static TLS", "glibc.rtld.optional_static_tls=65536"),
];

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
    if load.missing.is_some() {
        return None;
    }
    let (what, advice) = match ERRORS.iter().find(|(words, ..)| load.error.contains(words)) {
        Some((_, what, advice)) => (*what, *advice),
        None => ("does not load", "Install it again"),
    };
    let culprit = refused_file(load);
    let summary = if culprit == driver {
        format!("{driver} {what}")
    } else {
        format!("{driver} needs {culprit}, which {what}")
    };
    let mut claim = Claim::new(Cost::Obstacle, summary);
    if let Some((_, setting)) = TUNABLES.iter().find(|(words, _)| load.error.contains(words)) {
        let change = variables::prepend(shell.facts, "GLIBC_TUNABLES", setting);
        claim.add_fix(shell.change("Tell glibc to allow it", change).only_if_proven());
    }
    // An old copy that comes first, as conda's libstdc++ does, hides the system's.
    if let Some(nearby) = &load.nearby {
        let change = variables::prepend(shell.facts, "LD_PRELOAD", nearby);
        if shell.facts.helps(&change) == Some(true) {
            claim.add_evidence(format!("That copy hides {nearby}, with which it works"));
        }
        let preload = shell.change("Load another copy of that library first", change);
        claim.add_fix(preload.only_if_proven());
    }
    claim.add_fix(shell.in_system(advice));
    Some(claim)
}

/// glibc's message starts with the file that it refuses, which may be a dependency. Only for a
/// version that is lacking does it start with the library that is too old.
fn refused_file(load: &FailedLoad) -> &str {
    let Some((file, reason)) = load.error.split_once(": ") else { return &load.library };
    let is_library = file.contains(".so") && (file.starts_with('/') || !file.contains(' '));
    let is_dependency = is_library && stem(file) != stem(&load.library);
    if is_dependency && !reason.contains("version `") { file } else { &load.library }
}

fn on_windows(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let entry = shell.registration_of(driver)?;
    let DriverStatus::Unloadable(error) = case.facts.status(driver) else { return None };
    let defect = shell.host.defect_of(&driver.name);
    if matches!(defect, Some(Defect::NotFound | Defect::DependencyNotFound { .. })) {
        return None;
    }
    let mut claim = windows::dropped_driver(shell.facts, entry, "does not load");
    claim.extend_evidence(defect.map(|defect| defect.describe(&driver.name)));
    claim.add_evidence(error);
    claim.fixes = vec![windows::reinstall_driver(), shell.unregister(entry)];
    Some(claim)
}
