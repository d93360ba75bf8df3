//! How much a fault matters on this machine.

use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::{has_makers_runtime, is_wanted, working_copy};
use crate::doctor::facts::{Facts, Gpu, RegisteredDriver};
use crate::finding::Severity;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;

/// The claim's severity, and its relevance, which is less than it claims if the driver or the GPU
/// that it is about is not the one that the user is after.
pub fn weigh(facts: &Facts, claim: &Claim, absence: Option<&Absence>) -> (Severity, Relevance) {
    let has_sibling = absence.is_some_and(Absence::has_working_sibling);
    let has_twin = absence.and_then(Absence::working_twin).is_some();
    let mut severity = match claim.cost {
        Cost::Failure => Severity::Error,
        Cost::Obstacle if absence.is_some_and(is_missed) => Severity::Error,
        // Nobody buys a second card of a model to leave it idle, unless a setting says so.
        Cost::Obstacle | Cost::Uncertain if has_twin => Severity::Error,
        Cost::Hidden | Cost::Withheld if has_sibling => Severity::Note,
        Cost::Uncertain | Cost::Obstacle | Cost::Hidden | Cost::Withheld => {
            error_if_nothing_works(facts)
        }
        Cost::Nuisance => Severity::Warning,
        Cost::Nothing => Severity::Note,
        Cost::Driver(place) => return weigh_driver(facts, claim, &facts.drivers[place]),
    };
    let Some(absence) = absence else { return (severity, claim.relevance) };
    let Some(gpu) = absence.gpu else { return (severity, claim.relevance) };
    // A sure cause is as grave as the crash that it explains.
    if absence.has_symptom() && !has_sibling && !claim.guess && !claim.drivers.is_empty() {
        severity = Severity::Error;
    }
    if !is_bystander(absence, gpu, claim.cost) {
        return (severity, claim.relevance);
    }
    // Somebody who installed the bystander's own runtime may want it, and should hear of the fault.
    let may_be_wanted = has_makers_runtime(facts, gpu)
        && other_gpus(facts, gpu).all(|other| other.vendor != gpu.vendor);
    if !may_be_wanted {
        severity = Severity::Note;
    } else if facts.listing.devices().any(|device| device.is_gpu && device.is_usable()) {
        severity = severity.max(Severity::Warning);
    }
    (severity, Relevance::Aside)
}

fn error_if_nothing_works(facts: &Facts) -> Severity {
    if facts.has_usable_device() { Severity::Warning } else { Severity::Error }
}

/// Whether somebody evidently wants the device that is absent.
fn is_missed(absence: &Absence) -> bool {
    match absence.gpu {
        Some(gpu) => has_makers_runtime(absence.facts, gpu) && !absence.has_working_sibling(),
        None => absence.has_symptom(),
    }
}

fn other_gpus<'a>(facts: &'a Facts, gpu: &'a Gpu) -> impl Iterator<Item = &'a Gpu> {
    let others = facts.gpus.iter().filter(move |other| !std::ptr::eq(*other, gpu));
    others.filter(|other| other.vendor != Vendor::Other)
}

/// Whether the user seems to be after another GPU than this one.
fn is_bystander(absence: &Absence, gpu: &Gpu, cost: Cost) -> bool {
    let facts = absence.facts;
    if cost != Cost::Withheld {
        return gpu.is_integrated() && other_gpus(facts, gpu).any(|other| !other.is_integrated());
    }
    let is_meant =
        |other: &Gpu| has_makers_runtime(facts, other) || facts.has_gpu_device_of(other.vendor);
    let is_given_sibling = |other: &Gpu| {
        let node = other.node.as_ref().and_then(|node| absence.host.nodes.get(node));
        other.vendor == gpu.vendor
            && !other.is_integrated()
            && node.is_some_and(|node| node.error.is_none())
    };
    !has_makers_runtime(facts, gpu) && other_gpus(facts, gpu).any(is_meant)
        || other_gpus(facts, gpu).any(is_given_sibling)
}

/// A broken driver is an error, unless mending it would bring no device.
fn weigh_driver(facts: &Facts, claim: &Claim, driver: &RegisteredDriver) -> (Severity, Relevance) {
    let is_gpu_missing = !facts.missing_gpus().is_empty();
    let aside =
        if claim.relevance == Relevance::Cause { Relevance::Aside } else { claim.relevance };
    if is_needless(facts, driver) {
        let severity =
            if is_gpu_missing { Severity::Warning } else { error_if_nothing_works(facts) };
        return (severity, aside);
    }
    if is_gpu_missing && !may_explain_missing_gpu(facts, driver) {
        return (Severity::Error, aside);
    }
    (Severity::Error, claim.relevance)
}

/// Whether another copy of the driver works, or there is no hardware for it.
fn is_needless(facts: &Facts, driver: &RegisteredDriver) -> bool {
    let lacks_hardware = !is_wanted(facts, driver.runtime()) && driver.trial.device_count() == 0;
    lacks_hardware || working_copy(facts, driver).is_some()
}

/// Neither a driver for the CPU nor a leftover beside the GPU's own explains a missing GPU.
fn may_explain_missing_gpu(facts: &Facts, driver: &RegisteredDriver) -> bool {
    let has_loaded_runtime = |gpu: &Gpu| {
        let mut loaded = facts.drivers.iter().filter(|other| facts.is_loaded(other));
        loaded.any(|other| other.runtime().and_then(Runtime::vendor) == Some(gpu.vendor))
    };
    match driver.runtime() {
        None | Some(Runtime::Beignet | Runtime::Clover) => {
            facts.is_loaded(driver) || !facts.missing_gpus().into_iter().all(has_loaded_runtime)
        }
        Some(runtime) => runtime.needs_gpu(),
    }
}
