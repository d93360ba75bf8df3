//! A runtime is too new or too old for a GPU.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed::mentions;
use crate::doctor::evidence::{releases, variables};
use crate::doctor::facts::{Gpu, RegisteredDriver};
use crate::doctor::remedies::{Remedies, Shell, runtimes};
use crate::finding::Fix;
use crate::knowledge::ReleaseNumber;
use crate::knowledge::generations::IntelGeneration;
use crate::knowledge::generations::{
    IntelLine, NEO_DROPS_LEGACY, ROCM_DROPS_GFX8, neo_for, rocm_for,
};
use crate::knowledge::packages::Package;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "gpu-unsupported",
    explanation: "The GPU's generation, or the runtime's own words, show that the runtime does not \
        support it. Use the runtime that the fix names.",
    detectors: &[
        Detector::Absence(InquiryStep::BehindClosedNode, surely_wrong_generation),
        Detector::Absence(InquiryStep::KnownFault, wrong_generation),
        Detector::Absence(InquiryStep::Versions, runtime_too_old),
        Detector::Absence(InquiryStep::OwnWords, says_so),
    ],
};

/// A complaint about this is a matter of the kernel, whatever else it says.
pub const KERNEL_WORDS: [&str; 6] = ["kernel", "amdgpu", "kfd", "kmd", "ddk", "module"];
const HARDWARE_WORDS: [&str; 6] = ["gpu", "device", "asic", "gfx", "hardware", "chip"];
const UNSUPPORTED_WORDS: [&str; 5] =
    ["unsupported", "not support", "unknown device", "unknown gpu", "unknown chip"];

fn surely_wrong_generation(absence: &Absence) -> Option<Claim> {
    // Whether ROCm offers gfx8 is seen only once it has access.
    if absence.gpu?.old_amd_generation() == Some(8) {
        return None;
    }
    wrong_generation(absence).filter(|claim| !claim.guess)
}

/// The runtime is known not to have the GPU's generation.
pub fn wrong_generation(absence: &Absence) -> Option<Claim> {
    let gpu = absence.gpu?;
    if let Some(generation) = gpu.intel_generation() {
        return of_intel(absence, gpu, generation);
    }
    match gpu.old_amd_generation() {
        Some(gfx) => of_old_amd(absence, gpu, gfx),
        None => of_later_amd(absence, gpu),
    }
}

fn unsupported(absence: &Absence, gpu: &Gpu, driver: &RegisteredDriver) -> Claim {
    let summary = format!("{} does not support this GPU", driver.trial.file_name());
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.extend_evidence(releases::describe_age(gpu));
    claim.extend_evidence(absence.printed());
    claim
}

/// Whether the driver lacks the generation. `neo` is the release of Intel's runtime, if it is known.
fn lacks(
    driver: &RegisteredDriver,
    generation: &IntelGeneration,
    neo: Option<ReleaseNumber>,
) -> bool {
    match (driver.runtime(), generation.line) {
        (Some(Runtime::Neo), IntelLine::Legacy) => {
            neo.is_none_or(|release| release >= NEO_DROPS_LEGACY)
        }
        (Some(Runtime::Neo | Runtime::NeoLegacy), IntelLine::Beignet) => true,
        (Some(Runtime::Beignet), line) => line == IntelLine::Current || generation.name == "Gen11",
        (runtime, line) => runtime.is_some() && line == IntelLine::None,
    }
}

fn of_intel(absence: &Absence, gpu: &Gpu, generation: &IntelGeneration) -> Option<Claim> {
    let (driver, release) = (absence.drivers.first()?, releases::neo_version(absence));
    // A runtime that this setting mends is an old one, which has the GPU.
    let is_mended = absence.facts.helps(&variables::neo_address_space()) == Some(true);
    if is_mended || !absence.drivers.iter().all(|driver| lacks(driver, generation, release)) {
        return None;
    }
    let is_dropped_by_neo =
        generation.line == IntelLine::Legacy && absence.driver(Runtime::Neo).is_some();
    let is_unsure = is_dropped_by_neo && release.is_none();
    if is_unsure && !absence.failed_loads().is_empty() {
        return None;
    }
    let shell = Shell::new(absence.facts);
    let mut claim = unsupported(absence, gpu, driver);
    claim.guess = is_unsure;
    claim.extend_evidence(release.map(releases::describe_neo));
    if generation.line == IntelLine::Current {
        claim.add_evidence(format!("It is {}", generation.name));
        claim.add_fix(runtimes::current_neo(shell, gpu));
    } else if is_dropped_by_neo {
        claim.add_fix(legacy_neo(shell));
        claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
    } else {
        claim.fixes = runtimes::suitable(absence, gpu);
    }
    Some(claim)
}

/// A package that does not have "legacy" in its name may be the very one that is installed.
fn legacy_neo(shell: Shell) -> Fix {
    let (place, package) = (&shell.facts.place, Package::NeoLegacy);
    match package.name(place.distribution, place.release) {
        Some(name) if name.contains("legacy") => shell.install(package),
        _ => shell.in_system(&format!("Install {}", package.source().unwrap_or_default())),
    }
}

fn of_later_amd(absence: &Absence, gpu: &Gpu) -> Option<Claim> {
    if !absence.trials().all(|trial| trial.file_name().contains("-orca")) {
        return None;
    }
    let mut claim = unsupported(absence, gpu, absence.drivers.first()?);
    claim.add_evidence("It is Vega or later, and AMD's legacy runtime has only older GPUs");
    claim.fixes = runtimes::suitable(absence, gpu);
    Some(claim)
}

fn of_old_amd(absence: &Absence, gpu: &Gpu, gfx: u32) -> Option<Claim> {
    let (driver, shell) = (absence.driver(Runtime::Rocm)?, Shell::new(absence.facts));
    let release = releases::rocm_version(absence, driver);
    let (dropped_by_default, dropped_for_good) = ROCM_DROPS_GFX8;
    let has_it = gfx == 8 && release.is_some_and(|release| release < dropped_by_default);
    if has_it || absence.drivers.len() > 1 {
        return None;
    }
    let mut claim = unsupported(absence, gpu, driver);
    claim.extend_evidence(release.map(releases::describe_rocm));
    if gfx == 8 && absence.host.kernel.has_kfd_topology && gpu.kfd_target.is_none() {
        claim.add_evidence(
            "The kernel's compute driver (KFD) does not list it either, as happens in a slot without PCIe atomics",
        );
    } else if gfx == 8 && absence.facts.variable("ROC_ENABLE_PRE_VEGA") != Some("1") {
        let mut force =
            shell.change("Tell ROCm to offer it all the same", variables::rocm_pre_vega());
        force.needs_proof = release.is_none_or(|release| release >= dropped_for_good);
        claim.add_fix(force);
    }
    claim.fixes.extend(runtimes::suitable(absence, gpu));
    if gpu.kernel_driver.as_deref() == Some("radeon") && gfx > 5 {
        claim.add_evidence("Its kernel driver is radeon, and rusticl works best with amdgpu");
        claim.add_fix(runtimes::switch_to_amdgpu(shell));
    }
    Some(claim)
}

/// The runtime was released before the GPU was.
pub fn runtime_too_old(absence: &Absence) -> Option<Claim> {
    let (gpu, shell) = (absence.gpu?, Shell::new(absence.facts));
    let too_old = |driver: &RegisteredDriver| {
        let name = driver.trial.file_name();
        Claim::new(
            Cost::Uncertain,
            format!("{name} is older than this GPU, and does not support it"),
        )
    };
    let mut claim;
    if let Some(driver) = absence.driver(Runtime::Neo) {
        let (generation, release) = (gpu.intel_generation()?, releases::neo_version(absence)?);
        if release >= neo_for(gpu.id_of(Vendor::Intel)?)? {
            return None;
        }
        claim = too_old(driver);
        claim.add_evidence(format!("It is {}", generation.name));
        claim.add_evidence(releases::describe_neo(release));
        claim.add_fix(runtimes::newer_neo(shell));
    } else {
        let driver = absence.driver(Runtime::Rocm)?;
        let (target, release) = (gpu.amd_target()?, releases::rocm_version(absence, driver)?);
        if release >= rocm_for(target) {
            return None;
        }
        claim = too_old(driver);
        let (major, minor, stepping) = (target / 10000, target / 100 % 100, target % 100);
        claim.add_evidence(format!("It is gfx{major}{minor}{stepping:x}"));
        claim.add_evidence(releases::describe_rocm(release));
        claim.add_fix(shell.in_system("Install a current release of ROCm"));
    }
    claim.extend_evidence(absence.printed());
    claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
    Some(claim)
}

pub fn is_refusal_of_hardware(line: &str) -> bool {
    mentions(line, &UNSUPPORTED_WORDS)
        && mentions(line, &HARDWARE_WORDS)
        && !mentions(line, &KERNEL_WORDS)
}

fn says_so(absence: &Absence) -> Option<Claim> {
    let gpu = absence.gpu?;
    let (trial, _) =
        absence.complaints().into_iter().find(|(_, line)| is_refusal_of_hardware(line))?;
    let summary = format!("{} says that it does not support this GPU", trial.file_name());
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.extend_evidence(absence.printed());
    let advice = "Install a release of the runtime that lists this GPU";
    claim.add_fix(Shell::new(absence.facts).in_system(advice));
    claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
    Some(claim)
}
