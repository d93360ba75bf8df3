//! On Windows, the loader passes over a driver's value in the registry.

use super::common::windows;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::remedies::PowerShell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::probe::windows_setup::{WindowsRegistration, WindowsSkipped};

pub const CAUSE: Cause = Cause {
    id: "registry-value-ignored",
    explanation: "A driver's value in the registry is disabled, has the wrong type, or is where \
        the loader does not read. It must be a `REG_DWORD` of 0 under \
        `HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors`.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let Some(shell) = PowerShell::of(case) else { return Vec::new() };
    let entries = windows::skipped_entries(shell).into_iter();
    entries.filter_map(|(entry, skipped)| of_entry(shell, entry, skipped)).collect()
}

fn of_entry(
    shell: PowerShell,
    entry: &WindowsRegistration,
    skipped: &WindowsSkipped,
) -> Option<Claim> {
    let (library, key) = (&entry.library, entry.source.to_string());
    let defect = shell.host.defect_of(library);
    // A value that names a missing or broken library is not worth mending.
    let mend = |advice| match defect {
        Some(_) => shell.unregister(entry),
        None => shell.as_administrator(advice, [shell.set_value(&key, library, 0)]),
    };
    let (reason, fix) = match skipped {
        // These are other causes.
        WindowsSkipped::NeedsRestart | WindowsSkipped::Elevated => return None,
        // The key of 32-bit programs rightly names 32-bit drivers.
        WindowsSkipped::WrongKey if defect.is_some() => return None,
        WindowsSkipped::WrongKey => (
            format!("It is registered under {key}, which the loader does not read"),
            shell.as_administrator("Register it for the machine", shell.register(library)),
        ),
        WindowsSkipped::OutsideCodePage => (
            "The loader spells paths in the system's code page, which lacks a letter of this one"
                .into(),
            Fix::advice("Install the driver in a folder whose path has only English letters"),
        ),
        WindowsSkipped::After(earlier) => (
            format!(
                "It stops reading {key} at the value {earlier}, whose data is longer than a DWORD"
            ),
            shell.as_administrator("Remove that value", [shell.remove_value(&key, earlier)]),
        ),
        WindowsSkipped::Disabled(number) => (
            format!("Its value under {key} is {number}, and only 0 enables a driver"),
            mend("Enable it"),
        ),
        WindowsSkipped::WrongType(name) => (
            format!("Its value under {key} is a {name}, and must be a REG_DWORD of 0"),
            mend("Replace the value"),
        ),
    };
    let mut claim = windows::lost_driver(shell.facts, format!("The loader skips {library}"));
    claim.add_evidence(reason);
    claim.extend_evidence(defect.map(|defect| defect.describe(library)));
    claim.add_fix(fix);
    Some(claim)
}
