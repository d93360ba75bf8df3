//! A GPU works, but lacks what most programs ask of one.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::has_makers_runtime;
use crate::doctor::facts::{DeviceFacts, Facts, Gpu, MappedGpu, RegisteredDriver};
use crate::doctor::remedies::{Shell, runtimes};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "device-limited",
    explanation: "A GPU works, but has only OpenCL 1.1, no images or the embedded profile, as \
        under Mesa's Clover. Many programs skip such a device without a word. There is no note if \
        another driver offers the GPU in full.",
    detectors: &[Detector::Device(find)],
};

/// What the device lacks that programs commonly demand.
fn limits(facts: &Facts, device: &DeviceFacts) -> Vec<String> {
    let mut platforms = facts.listing.platforms.iter();
    let platform =
        platforms.find(|platform| platform.devices.iter().any(|own| own.id == device.id));
    let version = device.opencl_version.or(platform.and_then(|platform| platform.opencl_version));
    let mut limits = Vec::new();
    if let Some((1, minor @ ..=1)) = version {
        limits.push(format!("only OpenCL 1.{minor}"));
    }
    if device.has_images == Some(false) {
        limits.push("no images".into());
    }
    if device.is_embedded {
        limits.push("only the embedded profile".into());
    }
    limits
}

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    let facts = &case.facts;
    let own_limits = limits(facts, device);
    if !device.is_gpu || !device.is_usable() || own_limits.is_empty() {
        return None;
    }
    let mapping = facts.mapping();
    let mapped = mapping.iter().find(|mapped| mapped.devices.iter().any(|own| own.id == device.id));
    let is_better =
        |other: &&DeviceFacts| other.is_usable() && limits(facts, other).len() < own_limits.len();
    if mapped.is_some_and(|mapped| mapped.devices.iter().any(is_better)) {
        return None;
    }
    let summary =
        format!("{} has {}, so many programs skip it", device.title(), own_limits.join(" and "));
    let mut claim = Claim::aside(Cost::Nothing, summary);
    let driver = facts.driver_of(device)?;
    claim.add_evidence(format!("It comes from {}", driver.trial.file_name()));
    // Under its maker's runtime, the limits are the hardware's own.
    let is_mesas = matches!(driver.runtime(), Some(Runtime::Clover | Runtime::Rusticl));
    if let (Some(host), Some(MappedGpu { gpu, .. }), true) = (case.linux(), mapped, is_mesas) {
        add_other_runtimes(&mut claim, &Absence::of_gpu(facts, host, gpu), gpu);
        // The only fix with a change is the one that enables rusticl.
        if driver.runtime() == Some(Runtime::Rusticl) {
            claim.fixes.retain(|fix| fix.change.is_none());
        }
    }
    Some(claim)
}

fn add_other_runtimes(claim: &mut Claim, absence: &Absence, gpu: &Gpu) {
    let facts = absence.facts;
    if !has_makers_runtime(facts, gpu) {
        claim.fixes = runtimes::suitable(absence, gpu);
        return;
    }
    // Alone, the maker's runtime leaves the GPU without a device, and doctor then looks for why.
    let is_makers = |driver: &&RegisteredDriver| {
        driver.runtime().and_then(Runtime::vendor) == Some(gpu.vendor)
            && facts.device_count(driver) == 0
    };
    if let Some(makers) = absence.drivers.iter().copied().find(is_makers) {
        let (name, library) =
            (makers.trial.file_name(), Shell::new(facts).quote(&makers.trial.library));
        claim.add_evidence(format!("{name} is installed too, and does not offer this GPU"));
        let command =
            format!("OCL_ICD_VENDORS={library} OCL_ICD_FILENAMES={library} clinfo doctor");
        claim.add_fix(Fix::new(format!("See why, with {name} alone"), [command]));
    }
    claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
}
