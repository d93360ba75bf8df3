//! Runs the detectors of all causes on a case.

use super::{Cause, Detector, InquiryStep, cause_unknown, gpu_unsupported, no_device_access};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::displaced_driver;
use crate::doctor::evidence::variables;
use crate::doctor::facts::{Facts, Gpu};
use crate::doctor::rank::PlacedClaim;
use crate::doctor::system::Case;
use crate::host::Host;
use crate::knowledge::runtime::Runtime;

/// These steps prove a cause.
const SURE: [InquiryStep; 3] =
    [InquiryStep::Setting, InquiryStep::KnownFault, InquiryStep::Refusal];
/// These are less sure, and give way to a setting that was seen to help.
const LIKELY: [InquiryStep; 6] = [
    InquiryStep::Versions,
    InquiryStep::OwnWords,
    InquiryStep::Sign,
    InquiryStep::FailedOpen,
    InquiryStep::Precedent,
    InquiryStep::Unknown,
];

/// All that the causes find, in the order of `Cause::ALL`.
pub fn claims(case: &Case) -> Vec<PlacedClaim<'_>> {
    let mut of_absences = Vec::new();
    if let Some(host) = case.linux() {
        for absence in absences(&case.facts, host) {
            for claim in explain(&absence) {
                of_absences.push((claim, Some(absence.clone())));
            }
        }
    }
    let mut all = Vec::new();
    for cause in Cause::ALL {
        for detector in cause.detectors {
            for claim in run(detector, case) {
                all.push((Claim { id: cause.id, ..claim }, None));
            }
        }
        let (own, others): (Vec<_>, Vec<_>) =
            of_absences.into_iter().partition(|(claim, _)| claim.id == cause.id);
        all.extend(own);
        of_absences = others;
    }
    all
}

fn run(detector: &Detector, case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    match detector {
        Detector::Machine(find) => Vec::from_iter(find(case)),
        Detector::Driver(find) => {
            facts.drivers.iter().filter_map(|driver| find(case, driver)).collect()
        }
        Detector::Device(find) => {
            facts.listing.devices().filter_map(|device| find(case, device)).collect()
        }
        Detector::Several(find) => find(case),
        Detector::Absence(..) => Vec::new(),
    }
}

/// Each GPU without a device, and each other driver that lacks a usable one.
fn absences<'a>(facts: &'a Facts, host: &'a Host) -> Vec<Absence<'a>> {
    let (integrated, discrete): (Vec<_>, Vec<_>) =
        facts.missing_gpus().into_iter().partition(|gpu| gpu.is_integrated());
    let gpus = discrete.into_iter().chain(integrated);
    let mut all: Vec<_> = gpus.map(|gpu| Absence::of_gpu(facts, host, gpu)).collect();
    for driver in &facts.drivers {
        // What ails a device that is listed is another question than why a second GPU is not.
        let has_unusable = facts.devices_of(driver).any(|device| !device.is_usable());
        if has_unusable || !all.iter().any(|absence| absence.concerns(driver)) {
            all.extend(Absence::of_driver(facts, host, driver));
        }
    }
    all
}

/// The first claim that any cause makes in these steps.
fn first(steps: &[InquiryStep], absence: &Absence) -> Option<Claim> {
    for step in steps {
        for cause in Cause::ALL {
            for detector in cause.detectors {
                let Detector::Absence(own_step, find) = detector else { continue };
                if own_step != step {
                    continue;
                }
                let Some(mut claim) = find(absence) else { continue };
                claim.id = cause.id;
                // The claims of these two steps do not say why the drivers fail.
                if ![InquiryStep::Unknown, InquiryStep::OtherRuntime].contains(step) {
                    absence.drivers.iter().for_each(|driver| claim.add_driver(driver));
                }
                return Some(claim);
            }
        }
    }
    None
}

fn explain(absence: &Absence) -> Vec<Claim> {
    if absence.lacks_hardware() {
        return Vec::from_iter(explain_without_hardware(absence));
    }
    let Some(gpu) = absence.gpu else { return Vec::from_iter(explain_drivers(absence)) };
    let mut claims = explain_gpu(absence, gpu);
    for claim in &mut claims {
        let is_on_purpose = matches!(claim.cost, Cost::Hidden | Cost::Withheld);
        if let (Some(twin), false) = (absence.working_twin(), is_on_purpose) {
            claim.evidence.insert(0, format!("The {}, of the same model, has one", twin.label()));
        }
        claim.evidence.insert(0, gpu.absence());
    }
    claims
}

/// A driver that has no GPU here rightly offers nothing, but we may fail to see its GPU, and it may
/// be broken as well. Only a fault that it states or that is certain is worth a claim.
fn explain_without_hardware(absence: &Absence) -> Option<Claim> {
    let mut claim =
        first(&[InquiryStep::KnownFault, InquiryStep::Refusal, InquiryStep::OwnWords], absence)?;
    claim.relevance = Relevance::Aside;
    Some(claim)
}

/// Looks from the kernel upwards.
fn explain_gpu(absence: &Absence, gpu: &Gpu) -> Vec<Claim> {
    let facts = absence.facts;
    if let Some(obstacle) = first(&[InquiryStep::Obstacle], absence) {
        let is_closed_node = obstacle.id == no_device_access::CAUSE.id;
        let mut claims = vec![obstacle];
        if is_closed_node {
            claims.extend(first(&[InquiryStep::BehindClosedNode], absence));
        }
        return claims;
    }
    // Without a loader that reads registrations, nothing can be said of the runtimes.
    if facts.loader.search.is_none() {
        return Vec::new();
    }
    // The clash is a finding of its own, and the GPU lacks no other runtime.
    if displaced_driver(facts, gpu).is_some() {
        return Vec::new();
    }
    let other_runtime = first(&[InquiryStep::OtherRuntime], absence);
    let removals = variables::removals(facts);
    let is_cured =
        removals.iter().any(|removal| variables::brings_gpu(facts, &removal.change, gpu));
    if is_cured && other_runtime.is_none() {
        return Vec::new();
    }
    let own = first(&[InquiryStep::NoRuntime], absence).or_else(|| explain_drivers(absence));
    match (own, other_runtime) {
        (Some(own), Some(other_runtime)) => combine(absence, own, other_runtime),
        (own, other_runtime) => own.into_iter().chain(other_runtime).collect(),
    }
}

/// For a GPU whose own drivers fail, and that rusticl could offer instead.
fn combine(absence: &Absence, own: Claim, mut rusticl: Claim) -> Vec<Claim> {
    if own.id == gpu_unsupported::CAUSE.id {
        // Its fixes have rusticl already.
        return vec![own];
    }
    let is_unknown = own.id == cause_unknown::CAUSE.id;
    if is_unknown && absence.driver(Runtime::Rusticl).is_some() {
        return vec![rusticl];
    }
    // Mending the GPU's own driver is better, if we know how or it works for the GPU's twin.
    if rusticl.cost == Cost::Uncertain && (!is_unknown || absence.working_twin().is_some()) {
        rusticl.cost = Cost::Nuisance;
    }
    vec![own, rusticl]
}

/// Why drivers that load offer no usable device.
fn explain_drivers(absence: &Absence) -> Option<Claim> {
    let facts = absence.facts;
    if absence.drivers.is_empty() {
        return None;
    }
    if absence.drivers.iter().any(|driver| variables::cure_of_driver(facts, driver).is_some()) {
        // The variable is a finding of its own, unless a cause says why that variable does harm.
        return first(&[InquiryStep::Setting], absence);
    }
    if let Some(claim) = first(&SURE, absence) {
        return Some(claim);
    }
    if variables::workarounds(facts)
        .iter()
        .any(|workaround| absence.is_mended_by(&workaround.change))
    {
        return None;
    }
    first(&LIKELY, absence)
}
