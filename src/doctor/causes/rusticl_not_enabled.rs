//! rusticl is installed, and offers only the devices that `RUSTICL_ENABLE` asks for.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::{observed, rusticl, rusticl_variable};
use crate::doctor::facts::{DriverStatus, Facts, RegisteredDriver};
use crate::doctor::remedies::{Remedies, Shell};
use crate::doctor::system::Case;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::KERNEL_DRIVERS;

pub const CAUSE: Cause = Cause {
    id: "rusticl-not-enabled",
    explanation: "`RUSTICL_ENABLE` lacks the name of the GPU's Mesa driver, or `llvmpipe` where \
        there is no GPU and nothing else works. The fix keeps the drivers that are enabled now.",
    detectors: &[Detector::Absence(InquiryStep::OtherRuntime, for_gpu), Detector::Machine(for_cpu)],
};

/// The names that rusticl takes for GPUs, beside those that go with a kernel driver.
const OTHER_NAMES: [&str; 2] = ["msm", "r600"];

fn for_gpu(absence: &Absence) -> Option<Claim> {
    let (facts, name) = (absence.facts, absence.gpu?.mesa_driver()?);
    let is_loaded = facts.drivers_of(Runtime::Rusticl).any(|driver| facts.is_loaded(driver));
    if !is_loaded || rusticl::describe_lack(absence, name).is_some() {
        return None;
    }
    // `iris:1` is the second of Intel's GPUs, and leaves out the first.
    let entries = rusticl::entries(facts);
    let chooses_by_number =
        !entries.contains(&name) && entries.iter().any(|entry| rusticl::driver_in(entry) == name);
    if chooses_by_number {
        let summary = format!(
            "RUSTICL_ENABLE chooses among {name}'s GPUs by number, from 0, and leaves this one out"
        );
        return Some(Claim { cost: Cost::Hidden, summary, ..not_enabled(facts, name) });
    }
    if rusticl::is_enabled(facts, name) {
        return None;
    }
    Some(not_enabled(facts, name))
}

fn is_mesa_driver(name: &str) -> bool {
    OTHER_NAMES.contains(&name) || KERNEL_DRIVERS.iter().any(|driver| driver.mesa == Some(name))
}

/// Without a GPU for rusticl, its device on the processor is worth having if nothing else works, or
/// if the variable was meant to enable something and names no driver.
fn for_cpu(case: &Case) -> Option<Claim> {
    Shell::of(case)?;
    let (facts, entries) = (&case.facts, rusticl::entries(&case.facts));
    let mut drivers = facts.drivers_of(Runtime::Rusticl);
    let is_idle = drivers.any(|driver| matches!(facts.status(driver), DriverStatus::NoDevice));
    let has_gpu = facts.gpus.iter().any(|gpu| gpu.mesa_driver().is_some());
    if !is_idle || has_gpu || rusticl_variable::is_enabled_for_cpu(facts) {
        return None;
    }
    let name = rusticl_variable::CPU_DRIVER[0];
    let mut claim = not_enabled(facts, name);
    if !entries.is_empty() && !entries.into_iter().map(rusticl::driver_in).any(is_mesa_driver) {
        return Some(claim);
    }
    if facts.has_usable_device() {
        return None;
    }
    match facts.helps(&rusticl::enable(facts, name)) {
        Some(false) => return None,
        Some(true) => {}
        None => claim.guess = true,
    }
    // The processor is no answer to why a GPU is missing.
    if !facts.missing_gpus().is_empty()
        || facts.drivers.iter().any(|driver| is_broken(facts, driver))
    {
        claim.relevance = Relevance::Aside;
    }
    claim.add_evidence("rusticl has no GPU here, but it can run on the processor");
    Some(claim)
}

fn is_broken(facts: &Facts, driver: &RegisteredDriver) -> bool {
    !matches!(facts.status(driver), DriverStatus::NoDevice)
}

fn not_enabled(facts: &Facts, name: &str) -> Claim {
    let shell = Shell::new(facts);
    let summary =
        format!("rusticl offers a device only if RUSTICL_ENABLE names its driver, here {name}");
    let mut claim = Claim::new(Cost::Uncertain, summary);
    match facts.variable(rusticl::VARIABLE) {
        Some(value) => claim.add_evidence(format!("RUSTICL_ENABLE={value}")),
        None => claim.add_evidence("RUSTICL_ENABLE is not set"),
    }
    let change = rusticl::enable(facts, name);
    let is_futile = facts.helps(&change) == Some(false);
    claim.add_fix(shell.change("Set it", change));
    if is_futile {
        claim.guess = true;
        for driver in facts.drivers_of(Runtime::Rusticl) {
            claim.extend_evidence(observed::printed(&driver.trial));
        }
        claim.add_fix(shell.in_system("Update Mesa, whose rusticl may be too old for this GPU"));
    }
    claim
}
