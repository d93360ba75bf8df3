//! Programs get no device that works.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::drivers::is_wanted;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{DeviceFacts, Facts, RegisteredDriver};
use crate::doctor::remedies;
use crate::doctor::system::Case;
use crate::knowledge::runtime::Runtime;
use crate::model::text::count;

pub const CAUSE: Cause = Cause {
    id: "no-device",
    explanation: "No device is listed, available and able to run a kernel. The other findings \
        say why. Without a GPU, PoCL runs on the CPU.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let facts = &case.facts;
    if facts.has_usable_device() {
        return None;
    }
    let mut claim = Claim::new(Cost::Failure, "No OpenCL device is usable");
    claim.relevance = Relevance::Summary;
    // Only a loader shows where registrations count, so without one they are not known.
    if facts.loader.path.is_some() || !facts.drivers.is_empty() {
        claim.add_evidence(format!(
            "{} registered, {} and {} listed",
            count(facts.drivers.len(), "driver"),
            count(facts.listing.platforms.len(), "platform"),
            count(facts.listing.devices().count(), "device"),
        ));
    }
    if has_prospect(facts) {
        return Some(claim);
    }
    for display in &facts.gpus {
        claim.add_evidence(format!("We know no runtime for the {}", display.label()));
    }
    if facts.are_gpus_known && facts.gpus.is_empty() {
        claim.add_evidence("No GPU is in sight");
    }
    for driver in facts.drivers.iter().filter(|driver| driver.runtime().is_some()) {
        // rusticl can also run on the processor, and has been tried there if it loads.
        let what = match driver.runtime() {
            Some(Runtime::Rusticl) => "offers no device, not even on the processor",
            _ => "drives only GPUs",
        };
        claim.add_evidence(format!("{} {what}", driver.trial.file_name()));
        claim.extend_evidence(observed::printed(&driver.trial));
    }
    let meant = facts.drivers.iter().find_map(|driver| driver.runtime()?.vendor());
    if let (Some(vendor), true) = (meant, facts.are_gpus_known) {
        claim.add_advice(format!(
            "The system shows no {} GPU. If there should be one, enable it in the firmware, or pass it through to this virtual machine",
            vendor.name()
        ));
    }
    claim.add_fix(remedies::of(case).cpu_runtime());
    Some(claim)
}

/// Whether there is a driver, a GPU or a fault here that another finding tells how to get a device
/// from.
fn has_prospect(facts: &Facts) -> bool {
    let has_use = |driver: &RegisteredDriver| {
        driver.runtime().is_some() && is_wanted(facts, driver.runtime())
    };
    let mut outcomes = facts.experiments.iter().map(|experiment| &experiment.outcome);
    facts.drivers.iter().any(has_use)
        || facts.strays.iter().any(|stray| stray.trial.device_count() > 0)
        || outcomes.any(|outcome| outcome.devices().any(DeviceFacts::is_usable))
        || facts.listing.devices().next().is_some()
        || !facts.listing.problems.is_empty() && facts.loader.path.is_some()
        || !facts.missing_gpus().is_empty()
}
