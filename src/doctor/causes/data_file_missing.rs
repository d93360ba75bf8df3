//! A driver's compiler lacks a header, or its library of built-in functions.

use super::common::failed_call;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::Claim;
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::Failed;
use crate::doctor::remedies::Shell;
use crate::knowledge::libraries::{file_name, part_of};

pub const CAUSE: Cause = Cause {
    id: "data-file-missing",
    explanation: "A driver fails after it looked in vain for a file that its compiler needs, such \
        as libclc's library or Clang's headers. These often come in packages of their own.",
    detectors: &[Detector::Absence(InquiryStep::KnownFault, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let mut calls = absence.failed_calls().into_iter();
    let (trial, call) = calls.rfind(|(_, call)| is_needed(absence, call))?;
    let name = file_name(&call.path);
    let summary = format!("{} needs {name}, which cannot be found", trial.file_name());
    let mut claim = failed_call::claim(trial, call, summary);
    let part = part_of(name).map_or(String::new(), |part| format!(": it is part of {part}"));
    let advice = format!("Install the package that has {name}, or install it again{part}");
    claim.add_fix(Shell::new(absence.facts).in_system(&advice));
    Some(claim)
}

/// Whether it is a missing file that the driver names as it gives up. With their logging on, drivers
/// also name files that they can do without, so a line of that log counts only for a file we know.
fn is_needed(absence: &Absence, Failed { call, path, error }: &Failed) -> bool {
    if call == "start" || call == "interpret" || path.starts_with("/dev/") || !error.is(&["ENOENT"])
    {
        return false;
    }
    let mut last_words = absence.build_log();
    for problem in absence.facts.driver_problems() {
        if absence.drivers.iter().any(|driver| driver.is_blamed_in(problem)) {
            last_words.extend(problem.output.last());
        }
    }
    // Clover asks for a file of libclc's that, for recent GPUs, no package has.
    let is_for_clover = path.contains("/clc/") && path.ends_with(".bc");
    let name = file_name(path);
    if part_of(name).is_some() {
        last_words.extend(absence.complaints().into_iter().map(|(_, line)| line));
    }
    !is_for_clover && last_words.iter().any(|line| observed::names_file(line, name))
}
