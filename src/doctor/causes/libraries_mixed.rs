//! A driver ran with libraries that belong together, but came from different releases.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::remedies::Shell;
use crate::knowledge::libraries::{FAMILIES, LibraryFamily, file_name};

pub const CAUSE: Cause = Cause {
    id: "libraries-mixed",
    explanation: "A driver fails in a process that holds parts of two releases of glibc, ROCm or \
        NVIDIA's driver, or a library under another release's name. Some mixtures work, so it is a guess.",
    detectors: &[
        Detector::Absence(InquiryStep::Sign, misnamed),
        Detector::Absence(InquiryStep::Sign, find),
    ],
};

/// People link a missing library's name to the release that they have.
fn misnamed(absence: &Absence) -> Option<Claim> {
    if absence.has_working_sibling() {
        return None;
    }
    for trial in absence.trials() {
        let Some(watch) = &trial.watch else { continue };
        let Some((path, soname)) = watch.misnamed_libraries.first() else { continue };
        let name = file_name(path);
        let summary =
            format!("{} needs {name}, and gets {soname} under that name", trial.file_name());
        let mut claim = Claim::new(Cost::Obstacle, summary);
        claim.guess = true;
        claim.add_evidence(format!("The process loads {path}, whose own name is {soname}"));
        let advice = format!("Install the package that has the real {name}, in place of that file");
        claim.add_fix(Shell::new(absence.facts).in_system(&advice));
        return Some(claim);
    }
    None
}

fn find(absence: &Absence) -> Option<Claim> {
    if absence.has_working_sibling() {
        return None;
    }
    for trial in absence.trials() {
        let Some(watch) = &trial.watch else { continue };
        for family in FAMILIES.iter() {
            let Some(pair) = odd_pair(family, &watch.loaded) else { continue };
            let summary = format!("{} runs with parts of two {}", trial.file_name(), family.plural);
            let mut claim = Claim::new(Cost::Obstacle, summary);
            claim.guess = true;
            claim.extend_evidence(pair.map(|path| format!("The process loads {path}")));
            claim.extend_evidence(observed::seen(trial));
            claim.add_fix(Shell::new(absence.facts).in_system(family.advice));
            return Some(claim);
        }
    }
    None
}

/// Two members of the family that are of different releases.
fn odd_pair<'a>(family: &LibraryFamily, loaded: &'a [String]) -> Option<[&'a String; 2]> {
    let members = loaded.iter().filter(|path| family.has(path));
    let mut members = members.filter_map(|path| Some((path, (family.release)(path)?)));
    let (first, first_release) = members.next()?;
    let (odd, _) = members.find(|(_, release)| *release != first_release)?;
    Some([first, odd])
}
