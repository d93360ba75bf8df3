//! A driver's compiler reads a library of built-in functions that is not whole.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::remedies::Shell;
use crate::knowledge::libraries::{file_name, part_of};

pub const CAUSE: Cause = Cause {
    id: "data-file-damaged",
    explanation: "A driver fails after its compiler read a file that is empty or cut short, as \
        one is when the disk fills up during an upgrade.",
    detectors: &[Detector::Absence(InquiryStep::KnownFault, find)],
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
