//! A driver reads a library, a header or a file of built-in functions that is not whole.

use super::common::messages;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::remedies::Shell;
use crate::finding::Fix;
use crate::knowledge::libraries::{file_name, part_of};

pub const CAUSE: Cause = Cause {
    id: "data-file-damaged",
    explanation: "A driver fails after it read a library, a header or a data file that is cut \
        short, does not compile, or differs from dpkg's checksum of it.",
    detectors: &[
        Detector::Absence(InquiryStep::KnownFault, find),
        Detector::Absence(InquiryStep::OwnWords, header),
        Detector::Absence(InquiryStep::Sign, altered),
    ],
};

fn find(absence: &Absence) -> Option<Claim> {
    for trial in absence.trials() {
        let Some(path) = trial.watch.as_ref().and_then(|watch| watch.damaged_files.first()) else {
            continue;
        };
        let name = file_name(path);
        let summary = format!("{} needs {name}, which is damaged", trial.file_name());
        let mut claim = Claim::new(Cost::Obstacle, summary);
        claim.add_evidence(format!("It read {path}, which is empty, cut short or of another kind"));
        claim.extend_evidence(observed::printed(trial));
        let part = part_of(name).map_or(String::new(), |part| format!(": it is part of {part}"));
        let advice = format!("Install the package that has {name} again{part}");
        claim.add_fix(Shell::new(absence.facts).in_system(&advice));
        return Some(claim);
    }
    None
}

/// Our kernel includes nothing, so a header in which the compiler finds its first error is one
/// that the driver adds.
fn header(absence: &Absence) -> Option<Claim> {
    let (trial, log) = (absence.trials().next()?, absence.build_log());
    let first_error = log.iter().find(|line| line.contains("error:"))?;
    // Compilers give the place as PATH:LINE:COLUMN.
    let mut places = first_error.split(' ').filter_map(|word| Some(word.split_once(':')?.0));
    let path = places.find(|path| path.ends_with(".h"))?;
    if messages::find(&log).is_some() {
        return None;
    }
    let (driver, name) = (trial.file_name(), file_name(path));
    let (summary, fix) = if path.starts_with("./") {
        let summary =
            format!("{driver} takes {name} from the working directory, and cannot compile it");
        (summary, Fix::advice("Run the program in another directory, or rename that file"))
    } else {
        let summary = format!(
            "{driver} cannot compile its own header {name}, which is damaged or of another release"
        );
        let advice = format!("Install the package that has {name} again, in the driver's release");
        (summary, Shell::new(absence.facts).in_system(&advice))
    };
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.extend_evidence(observed::quote_build_log(&log));
    claim.add_fix(fix);
    Some(claim)
}

/// Somebody may have changed the file on purpose, so this is a guess. It is not made if the driver
/// complains of something else.
fn altered(absence: &Absence) -> Option<Claim> {
    for trial in absence.trials() {
        let Some(watch) = &trial.watch else { continue };
        let mut files = watch.altered_files.iter();
        let suspect = files.find(|(path, _)| !absence.words_point_away_from(path));
        let Some((path, package)) = suspect else { continue };
        let summary =
            format!("{} uses {path}, which is damaged or was replaced", trial.file_name());
        let mut claim = Claim::new(Cost::Obstacle, summary);
        claim.guess = true;
        claim.extend_evidence(observed::altered_files(trial));
        let advice = format!("Install the package {package} again");
        claim.add_fix(Shell::new(absence.facts).in_system(&advice));
        return Some(claim);
    }
    None
}
