//! A device is listed, and its driver returns an error on the way to a kernel.

use super::common::messages;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::has_makers_runtime;
use crate::doctor::evidence::observed::{device_label, mentions};
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::{DeviceFacts, Facts, RegisteredDriver};
use crate::doctor::remedies::{Shell, directories, runtimes};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "cannot-compile",
    explanation: "A device cannot create a context or build a trivial kernel. The finding quotes \
        the build log.",
    detectors: &[Detector::Device(find)],
};

fn find(case: &Case, device: &DeviceFacts) -> Option<Claim> {
    let (facts, error) = (&case.facts, device.build_error.as_ref()?);
    if !device.has_failed() || variables::is_device_cured(facts, device) {
        return None;
    }
    // Clover often fails on a GPU that another driver serves. Without a log, it may just be busy.
    let may_be_harmless = has_stand_in(facts, device) || device.build_log.is_empty();
    let cost = if may_be_harmless { Cost::Uncertain } else { Cost::Failure };
    let summary = format!("{} cannot build a trivial kernel", device_label(device));
    let mut claim = Claim::symptom(cost, summary);
    claim.add_evidence(observed::describe_attempt(device, error));
    let mut words = Vec::from_iter(&device.build_log);
    claim.extend_evidence(observed::quote_build_log(&words));
    claim.fixes.extend(instead_of_clover(case, device));
    claim.add_fix(advice(Shell::new(facts), device, error));
    if let Some(driver) = facts.driver_of(device) {
        claim.add_driver(driver);
        claim.fixes.extend(directories::new_cache(case, driver));
        claim.extend_evidence(observed::seen_with_device(&driver.trial, device));
        words.extend(messages::words_of(&driver.trial));
    }
    messages::explain(&mut claim, &words);
    Some(claim)
}

/// Mesa has dropped Clover, so another runtime is a better hope than another release.
fn instead_of_clover(case: &Case, device: &DeviceFacts) -> Vec<Fix> {
    let facts = &case.facts;
    let runtime = facts.driver_of(device).and_then(RegisteredDriver::runtime);
    let mapping = facts.mapping();
    let mapped = mapping.iter().find(|mapped| mapped.devices.iter().any(|own| own.id == device.id));
    let (Some(Runtime::Clover), Some(host), Some(mapped)) = (runtime, case.linux(), mapped) else {
        return Vec::new();
    };
    if has_stand_in(facts, device) || has_makers_runtime(facts, mapped.gpu) {
        return Vec::new();
    }
    runtimes::suitable(&Absence::of_gpu(facts, host, mapped.gpu), mapped.gpu)
}

/// Whether another driver has a usable device of the same kind.
pub(super) fn has_stand_in(facts: &Facts, device: &DeviceFacts) -> bool {
    let driver_name = |device| facts.driver_of(device).map(|driver| &driver.name);
    facts.listing.devices().any(|other| {
        other.is_usable()
            && other.gpu_vendor() == device.gpu_vendor()
            && driver_name(other) != driver_name(device)
    })
}

/// The file that a line of a build log says is missing. Compilers put it in quotes.
fn missing_file(line: &str) -> Option<&str> {
    if !mentions(line, &["not found", "no such file"]) {
        return None;
    }
    line.split(['\'', '"']).nth(1).filter(|name| name.contains('.') && !name.contains(' '))
}

fn advice(shell: Shell, device: &DeviceFacts, error: &str) -> Fix {
    if let Some(file) = device.build_log.iter().find_map(|line| missing_file(line)) {
        return shell.in_system(&format!(
            "Install the package that has {file}, in the version that the driver was built with"
        ));
    }
    let is_compilers =
        error.contains("CL_BUILD_PROGRAM_FAILURE") || error.contains("CL_COMPILER_NOT_AVAILABLE");
    Fix::advice(if !device.build_log.is_empty() {
        "Try another release of the driver and its compiler. If the fault stays, report it with `clinfo doctor --markdown`"
    } else if is_compilers {
        "Its compiler fails without a log: install the runtime and its compiler again, in builds that match"
    } else {
        "See whether another program holds the device or its memory"
    })
}
