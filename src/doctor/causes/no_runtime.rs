//! Nothing is installed that could drive a GPU.

use super::common::windows;
use super::{
    Cause, Detector, InquiryStep, dependency_not_found, driver_rejected,
    filenames_variable_ignored, library_does_not_load, library_not_found, registry_value_ignored,
};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::{
    all_trials, has_makers_runtime, has_runtime, sandbox_lacks_runtime,
};
use crate::doctor::evidence::{releases, rusticl};
use crate::doctor::facts::{Gpu, RegisteredDriver};
use crate::doctor::remedies::runtimes;
use crate::doctor::system::Case;
use crate::knowledge::runtime::Runtime;
use crate::probe::windows_setup::WindowsRegistration;

pub const CAUSE: Cause = Cause {
    id: "no-runtime",
    explanation: "No runtime for a GPU is installed. The fix suits the GPU's generation and the \
        distribution's release.",
    detectors: &[
        Detector::Absence(InquiryStep::NoRuntime, on_linux),
        Detector::Absence(InquiryStep::BehindClosedNode, on_linux),
        Detector::Several(on_windows),
    ],
};

/// Whether some driver may be meant for the GPU, or we cannot tell.
fn may_have_runtime(absence: &Absence, gpu: &Gpu) -> bool {
    let facts = absence.facts;
    let search = facts.loader.search.as_ref();
    let are_registrations_unknown = search.is_none_or(|search| search.directory_error.is_some());
    let has_fit_rusticl = has_runtime(facts, Runtime::Rusticl)
        && gpu.mesa_driver().is_some_and(|name| rusticl::describe_lack(absence, name).is_none());
    are_registrations_unknown
        || has_fit_rusticl
        || has_makers_runtime(facts, gpu)
        || absence.host.android_library.is_some()
        || absence.drivers.iter().any(|driver| driver.runtime() != Some(Runtime::Rusticl))
        || all_trials(facts).any(|trial| trial.alone.devices().any(|device| gpu.may_be(device)))
}

fn on_linux(absence: &Absence) -> Option<Claim> {
    let (gpu, facts) = (absence.gpu?, absence.facts);
    if may_have_runtime(absence, gpu) || sandbox_lacks_runtime(facts, gpu) {
        return None;
    }
    let is_for_it = |driver: &&RegisteredDriver| {
        driver.runtime().is_some_and(|runtime| gpu.is_served_by(runtime))
    };
    let idle: Vec<_> = facts.drivers.iter().filter(is_for_it).collect();
    let summary = if idle.is_empty() {
        format!("No OpenCL runtime for {} GPUs is installed", gpu.vendor.name())
    } else {
        format!("No installed OpenCL runtime drives this {} GPU", gpu.vendor.name())
    };
    let mut claim = Claim::new(Cost::Uncertain, summary);
    for driver in &facts.drivers {
        let library = &driver.trial.library;
        if driver.runtime().is_none() && facts.device_count(driver) == 0 && !library.is_empty() {
            claim.add_evidence(format!("We cannot tell whether {library} is one"));
            claim.guess = true;
            claim.relevance = Relevance::Aside;
        }
    }
    for driver in idle {
        claim.add_evidence(format!("{} does not offer it", driver.trial.file_name()));
    }
    claim.extend_evidence(gpu.mesa_driver().and_then(|name| rusticl::describe_lack(absence, name)));
    claim.extend_evidence(releases::describe_age(gpu));
    claim.fixes = runtimes::suitable(absence, gpu);
    Some(claim)
}

/// On Windows, each of these explains why a GPU has no device.
pub const DRIVER_FAULTS: [&str; 6] = [
    registry_value_ignored::CAUSE.id,
    filenames_variable_ignored::CAUSE.id,
    library_not_found::CAUSE.id,
    dependency_not_found::CAUSE.id,
    library_does_not_load::CAUSE.id,
    driver_rejected::CAUSE.id,
];

fn on_windows(case: &Case) -> Vec<Claim> {
    windows::idle_gpus(case, without_entry)
}

fn without_entry(gpu: &Gpu, entry: Option<&WindowsRegistration>) -> Option<Claim> {
    if entry.is_some() {
        return None;
    }
    let summary = format!("The driver of the {} names no OpenCL driver", gpu.label());
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.yields_to = &DRIVER_FAULTS;
    claim.add_evidence("It has no OpenCLDriverName, and no other driver offers the GPU");
    Some(claim)
}
