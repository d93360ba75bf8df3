//! A device is missing, and we say so without a guess.

use super::common::windows;
use super::{Cause, Detector, InquiryStep, driver_clash, no_runtime};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::is_only_driver;
use crate::doctor::evidence::observed::device_names;
use crate::doctor::evidence::{observed, releases};
use crate::doctor::facts::{Gpu, RegisteredDriver};
use crate::doctor::remedies::{self, runtimes};
use crate::doctor::system::Case;
use crate::probe::windows_setup::WindowsRegistration;

pub const CAUSE: Cause = Cause {
    id: "cause-unknown",
    explanation: "A GPU or a driver has no device, and nothing that doctor saw or tried explains \
        it. The finding lists what the driver printed, loaded and opened. Look next at the \
        kernel's log, and send the driver's maker the output of `--markdown`.",
    detectors: &[
        Detector::Absence(InquiryStep::Unknown, on_linux),
        Detector::Several(on_windows),
        Detector::Driver(works_only_when_named),
    ],
};

fn on_linux(absence: &Absence) -> Option<Claim> {
    let driver = absence.drivers.first()?;
    // The finding about a crash or an unusable device has all of this evidence already.
    if absence.has_symptom() {
        return None;
    }
    let what = if absence.gpu.is_some() { "does not offer this GPU" } else { "offers no device" };
    let summary = format!("{} {what}, and we found no cause", driver.trial.file_name());
    let mut claim = Claim::symptom(Cost::Uncertain, summary);
    if absence.gpu.is_none() && driver.runtime().is_none() {
        claim.add_evidence("It may have no hardware here");
        if absence.facts.has_usable_device() {
            claim.cost = Cost::Nothing;
        }
    }
    claim.extend_evidence(absence.trials().flat_map(observed::full_account));
    let mut open_nodes = absence.needed_nodes();
    open_nodes.retain(|path| absence.host.nodes.contains_key(*path));
    if !open_nodes.is_empty() {
        claim.add_evidence(format!("This process can open {}", open_nodes.join(", ")));
    }
    claim.extend_evidence(releases::describe_kernel(absence));
    claim.extend_evidence(releases::describe_runtime(absence));
    if absence.host.kernel.suspend_count > 0 && absence.gpu.is_some() {
        claim.add_evidence("The machine has resumed from suspend since it was started");
    }
    claim.fixes = runtimes::next_steps(absence);
    Some(claim)
}

fn on_windows(case: &Case) -> Vec<Claim> {
    windows::idle_gpus(case, with_entry)
}

fn with_entry(gpu: &Gpu, entry: Option<&WindowsRegistration>) -> Option<Claim> {
    let mut claim =
        Claim::new(Cost::Uncertain, format!("The {} has no OpenCL device", gpu.label()));
    claim.yields_to = &no_runtime::DRIVER_FAULTS;
    claim.add_evidence(format!("Its driver {} offers none", entry?.library));
    Some(claim)
}

/// The driver has fewer devices than in its trial, and there is no other driver to clash with.
fn works_only_when_named(case: &Case, driver: &RegisteredDriver) -> Option<Claim> {
    let (facts, library) = (&case.facts, &driver.trial.library);
    if !driver_clash::is_displaced(facts, driver) || !is_only_driver(facts, driver) {
        return None;
    }
    let summary =
        format!("{library} has devices when it is named directly, but not as it is registered");
    let mut claim = Claim::new(Cost::Failure, summary);
    claim.add_evidence(format!("{} names it", driver.source));
    claim.add_evidence(format!("Alone it offers {}", device_names(driver.trial.alone.devices())));
    claim.fixes.extend(remedies::of(case).use_alone(library));
    claim.add_advice("Run doctor again, to see whether the fault repeats");
    Some(claim)
}
