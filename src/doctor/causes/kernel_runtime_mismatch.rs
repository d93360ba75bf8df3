//! A runtime and the kernel are too far apart in age.

use super::gpu_unsupported::{KERNEL_WORDS, runtime_too_old};
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed::mentions;
use crate::doctor::evidence::{observed, releases, variables};
use crate::doctor::remedies::{Remedies, Shell, runtimes};
use crate::knowledge::generations::{NEO_FOR_NEW_KERNELS, NEO_FOR_XE};
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "kernel-runtime-mismatch",
    explanation: "The runtime and the kernel are of versions that do not work together, as Intel's \
        runtime before 24.13 and Linux 6.8 are.",
    detectors: &[
        Detector::Absence(InquiryStep::KnownFault, neo_on_xe),
        Detector::Absence(InquiryStep::KnownFault, neo_on_new_kernel),
        Detector::Absence(InquiryStep::Versions, says_so),
    ],
};

const MISMATCH_WORDS: [&str; 6] =
    ["compatible", "too old", "upgrade", "mismatch", "newer", "not match"];

fn neo_on_xe(absence: &Absence) -> Option<Claim> {
    let (gpu, shell) = (absence.gpu?, Shell::new(absence.facts));
    absence.driver(Runtime::Neo)?;
    let release = releases::neo_version(absence)?;
    if gpu.kernel_driver.as_deref() != Some("xe") || release >= NEO_FOR_XE {
        return None;
    }
    let mut claim =
        Claim::new(Cost::Obstacle, "Intel's runtime is too old for the kernel driver xe");
    claim.add_evidence(releases::describe_neo(release));
    claim.extend_evidence(absence.printed());
    claim.add_fix(runtimes::newer_neo(shell));
    if gpu.intel_generation().is_some_and(|generation| generation.kernel.0 == "i915") {
        claim.add_fix(runtimes::switch_to_i915(shell));
    }
    Some(claim)
}

fn neo_on_new_kernel(absence: &Absence) -> Option<Claim> {
    let (gpu, shell) = (absence.gpu?, Shell::new(absence.facts));
    absence.driver(Runtime::Neo)?;
    let (mended_in, (major, minor)) = NEO_FOR_NEW_KERNELS;
    if gpu.kernel_driver.as_deref() == Some("xe") || absence.host.kernel.version()? < (major, minor)
    {
        return None;
    }
    let (release, workaround) = (releases::neo_version(absence), variables::neo_address_space());
    let is_proven = absence.facts.helps(&workaround) == Some(true);
    // Distributions have patched older releases, so the versions alone make only a guess, which
    // must not hide anything else that is seen to be wrong.
    let is_likely = release.is_some_and(|release| release < mended_in)
        && runtime_too_old(absence).is_none()
        && !absence.trials().any(observed::has_failure);
    if !is_proven && !is_likely {
        return None;
    }
    let summary =
        format!("This release of Intel's runtime finds no GPU on Linux {major}.{minor} and later");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = !is_proven;
    claim.extend_evidence(releases::describe_kernel(absence));
    claim.extend_evidence(release.map(releases::describe_neo));
    let (year, week) = mended_in;
    claim.add_fix(shell.in_system(&format!("Upgrade Intel's runtime to {year}.{week} or later")));
    let advice = "Until the runtime is upgraded, tell it the size of the GPU's address space";
    claim.add_fix(shell.change(advice, workaround));
    Some(claim)
}

fn says_so(absence: &Absence) -> Option<Claim> {
    let is_mismatch = |line: &str| mentions(line, &KERNEL_WORDS) && mentions(line, &MISMATCH_WORDS);
    let (trial, _) = absence.complaints().into_iter().find(|(_, line)| is_mismatch(line))?;
    let summary =
        format!("{} says that it does not work with this kernel's driver", trial.file_name());
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.extend_evidence(observed::printed(trial));
    claim.extend_evidence(releases::describe_kernel(absence));
    let advice = if absence.driver(Runtime::Rocm).is_some() {
        "Install a newer kernel, or AMD's amdgpu-dkms of this ROCm's release, and reboot"
    } else {
        "Bring the kernel driver and the runtime to versions that match, as the message says"
    };
    claim.add_fix(Shell::new(absence.facts).host_advice(advice));
    Some(claim)
}
