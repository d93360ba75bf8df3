//! The loader gets no name, or a wrong one, from an `.icd` file.

use super::common::library;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::facts::{DriverSource, DriverStatus, Facts, RegisteredDriver, SkippedFile};
use crate::doctor::remedies::{Shell, registration};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::host::registrations::is_library_itself;

pub const CAUSE: Cause = Cause {
    id: "icd-file-spoiled",
    explanation: "An `.icd` file has CRLF, a byte-order mark or stray text, or is empty, \
        unreadable or misnamed. It must hold the library's name and nothing else. An empty one \
        hangs NVIDIA's loader.",
    detectors: &[Detector::Driver(find)],
};

/// A file that is no text may be long.
const QUOTED_CHARACTERS: usize = 300;

fn find(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let DriverStatus::MalformedIcdFile(defect) = library::own_status(case, driver)? else {
        return None;
    };
    let (facts, shell) = (&case.facts, Shell::new(&case.facts));
    let mut claim =
        Claim::new(Cost::of_driver(facts, driver), format!("{} {defect}", driver.source));
    if let Some(sound) = sound_entry(facts, driver) {
        // Mending this entry would only register the library twice.
        claim.cost = Cost::Nuisance;
        claim.relevance = Relevance::Aside;
        claim.add_evidence(format!("{} names the same library, and is read", sound.source));
        claim.add_fix(registration::unregister(shell, "Set it aside", driver));
        return Some(claim);
    }
    match (&driver.skipped, &driver.source) {
        (Some(SkippedFile::Empty), _) if stops_loader(facts) => {
            claim.cost = Cost::Failure;
            claim.add_evidence("This loader never returns from clGetPlatformIDs with such a file");
            claim.add_fix(registration::unregister(shell, "Set it aside", driver));
        }
        (Some(SkippedFile::Empty), _) if driver.trial.library.is_empty() => {
            // Nothing says that an empty file ever stood for a device.
            claim.cost = Cost::Uncertain;
            claim.relevance = Relevance::Symptom;
            add_wrong_name(&mut claim, shell, driver);
        }
        (Some(SkippedFile::Forbidden(error)), DriverSource::File(file)) => {
            claim.add_evidence(error);
            let chmod = |sudo: &str| vec![format!("{sudo}chmod a+r {}", shell.quote(file))];
            claim.add_fix(shell.on_file("Let everyone read it", file, chmod));
        }
        (Some(SkippedFile::Unreadable(error)), _) => {
            claim.add_evidence(error);
            claim.add_fix(
                shell.in_system("Install the driver's package again, to restore the file"),
            );
            claim.add_fix(registration::unregister(shell, "Set it aside", driver));
        }
        (Some(SkippedFile::Misnamed), DriverSource::File(file)) => {
            claim.add_evidence("Loaders read only files named *.icd");
            claim.add_fix(rename(shell, driver, file));
        }
        _ => add_wrong_name(&mut claim, shell, driver),
    }
    Some(claim)
}

/// Another entry by which the loader gets the library that this one means.
fn sound_entry<'a>(facts: &'a Facts, driver: &RegisteredDriver) -> Option<&'a RegisteredDriver> {
    let file = driver.trial.file.as_ref()?;
    facts
        .drivers
        .iter()
        .find(|other| other.trial.file.as_ref() == Some(file) && facts.is_loaded(other))
}

fn stops_loader(facts: &Facts) -> bool {
    facts.listing.problems.iter().any(|problem| facts.is_due_to_empty_file(problem))
}

fn rename(shell: Shell, driver: &RegisteredDriver, file: &str) -> Fix {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let name = registration::free_name(stem, &registration::known_files(shell.facts));
    let fix = shell.move_file("Rename it", file, &name);
    fix.trying(registration::with_drivers(shell.facts, None, &[&driver.trial.library]))
}

/// The evidence and the fixes for a file whose text is not the library's name.
fn add_wrong_name(claim: &mut Claim, shell: Shell, driver: &RegisteredDriver) {
    let name: String = driver.name.chars().take(QUOTED_CHARACTERS).collect();
    let name = name.replace('\u{feff}', "<BOM>");
    claim.add_evidence(format!("The loader looks for a library named \"{name}\""));
    let meant = &driver.trial.library;
    if meant.is_empty() {
        claim.add_fix(shell.in_system("Write the library's name in it, as one line of plain text"));
        claim.add_fix(registration::unregister(shell, "Set it aside", driver));
    } else if let Some(search) = &shell.facts.loader.search {
        let is_library = is_library_itself(&driver.name);
        let advice =
            if is_library { "Replace it by a file with the name" } else { "Leave only the name" };
        claim.fixes = registration::correct(shell, search, advice, driver, meant);
    }
}
