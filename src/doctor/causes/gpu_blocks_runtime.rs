//! One GPU that a runtime cannot handle costs the others their devices too.

use super::{Cause, Detector, InquiryStep, gpu_unsupported};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::{observed, releases};
use crate::doctor::facts::{Gpu, RegisteredDriver};
use crate::doctor::remedies::Shell;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "gpu-blocks-runtime",
    explanation: "A runtime offers no GPU at all beside one that it does not support, as Intel's \
        did with Haswell beside an Arc. Update the runtime, or disable that GPU. It is a guess \
        unless the runtime names a GPU that is known to be too old for it.",
    detectors: &[
        Detector::Absence(InquiryStep::OwnWords, refuses_the_other),
        Detector::Absence(InquiryStep::Precedent, beside_old_gpu),
    ],
};

/// The other GPUs of the maker that its runtime gets to see, if it offers none of them.
fn siblings<'a>(absence: &Absence<'a>) -> Vec<&'a Gpu> {
    let Some(gpu) = absence.gpu else { return Vec::new() };
    if absence.has_working_sibling() {
        return Vec::new();
    }
    let others = absence.facts.gpus.iter().filter(|other| !std::ptr::eq(*other, gpu));
    others
        .filter(|other| other.vendor == gpu.vendor && other.known_kernel_driver().is_some())
        .collect()
}

fn is_too_old(absence: &Absence, other: &Gpu) -> bool {
    gpu_unsupported::wrong_generation(&Absence::of_gpu(absence.facts, absence.host, other))
        .is_some()
}

/// The runtime says that it does not support a GPU, and that is not this one.
fn refuses_the_other(absence: &Absence) -> Option<Claim> {
    let (gpu, driver) = (absence.gpu?, absence.drivers.first()?);
    let mut refusals: Vec<_> = observed::complaints(&driver.trial).collect();
    if refusals.iter().any(|line| observed::names_gpu(line, gpu)) {
        return None;
    }
    refusals.retain(|line| gpu_unsupported::is_refusal_of_hardware(line));
    if refusals.is_empty() {
        return None;
    }
    let siblings = siblings(absence);
    let is_named = |other: &&&Gpu| refusals.iter().any(|line| observed::names_gpu(line, other));
    let named = siblings.iter().find(is_named);
    let other = named.or_else(|| siblings.iter().find(|other| is_too_old(absence, other)))?;
    // A runtime that only skips the other GPU says the same.
    let is_sure = named.is_some() && is_too_old(absence, other);
    Some(describe(absence, driver, other, is_sure))
}

fn beside_old_gpu(absence: &Absence) -> Option<Claim> {
    let driver = absence.driver(Runtime::Neo).or(absence.driver(Runtime::Rocm))?;
    let old = siblings(absence).into_iter().find(|other| is_too_old(absence, other))?;
    Some(describe(absence, driver, old, false))
}

fn describe(absence: &Absence, driver: &RegisteredDriver, other: &Gpu, is_sure: bool) -> Claim {
    let (name, gives) = (driver.trial.file_name(), if is_sure { "gives" } else { "may give" });
    let summary = format!("{name} {gives} up on all GPUs because it does not support one of them");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = !is_sure;
    claim.add_evidence(format!("There is also the {}", other.label()));
    claim.extend_evidence(releases::describe_age(other));
    claim.extend_evidence(observed::seen(&driver.trial));
    claim.add_fix(Shell::new(absence.facts).in_system("Install a current release of the runtime"));
    claim.add_advice("If you can do without that GPU, disable it in the firmware or take it out");
    claim
}
