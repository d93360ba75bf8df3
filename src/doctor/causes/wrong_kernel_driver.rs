//! A kernel driver holds the GPU, and it is not the one that the runtime needs.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::{has_makers_runtime, has_runtime};
use crate::doctor::evidence::releases::NvidiaMisfit;
use crate::doctor::evidence::{observed, releases};
use crate::doctor::facts::{Facts, Gpu};
use crate::doctor::remedies::{Shell, runtimes};
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::{KERNEL_DRIVERS, Vendor};

pub const CAUSE: Cause = Cause {
    id: "wrong-kernel-driver",
    explanation: "A GPU has a kernel driver that its runtime cannot use, such as `nouveau`, \
        `radeon`, or the wrong branch of NVIDIA's.",
    detectors: &[
        Detector::Absence(InquiryStep::Obstacle, wrong_nvidia_build),
        Detector::Absence(InquiryStep::Obstacle, not_the_makers),
        Detector::Absence(InquiryStep::Precedent, forced_xe),
    ],
};

fn wrong_nvidia_build(absence: &Absence) -> Option<Claim> {
    if absence.gpu?.kernel_driver.as_deref() != Some("nvidia") {
        return None;
    }
    let (evidence, advice) = describe(releases::nvidia_misfit(absence)?);
    let summary = "This build of NVIDIA's kernel module cannot drive the GPU";
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence(evidence);
    claim.add_fix(Shell::new(absence.facts).host_advice(&advice));
    Some(claim)
}

/// The evidence and the advice.
pub fn describe(misfit: NvidiaMisfit) -> (String, String) {
    match misfit {
        NvidiaMisfit::Dropped { generation, last, installed } => (
            format!(
                "It is {generation}, which NVIDIA's driver dropped after {last}, and this is {installed}"
            ),
            format!("Install the {last} branch of NVIDIA's driver, and reboot"),
        ),
        NvidiaMisfit::NeedsProprietaryModule { generation } => (
            format!("It is {generation}, and NVIDIA's open kernel module needs Turing or later"),
            "Install NVIDIA's proprietary kernel module in place of the open one, and reboot"
                .into(),
        ),
        NvidiaMisfit::NeedsOpenModule => (
            "It is Blackwell or later, which only NVIDIA's open kernel module drives".into(),
            "Install NVIDIA's open kernel module in place of the proprietary one, and reboot"
                .into(),
        ),
    }
}

/// Whether the maker's runtime would refuse the GPU under any kernel driver.
fn is_switch_futile(facts: &Facts, gpu: &Gpu) -> bool {
    match (gpu.kernel_driver.as_deref(), gpu.old_amd_generation()) {
        (Some("lima"), _) | (Some("radeon"), Some(5)) => true,
        // Only AMD's legacy runtime has the first generations of GCN.
        (Some("radeon"), Some(_)) => !has_runtime(facts, Runtime::AmdLegacy),
        _ => false,
    }
}

fn not_the_makers(absence: &Absence) -> Option<Claim> {
    let (gpu, facts, shell) = (absence.gpu?, absence.facts, Shell::new(absence.facts));
    let bound = gpu.known_kernel_driver()?;
    if bound.suits_maker || !has_makers_runtime(facts, gpu) || is_switch_futile(facts, gpu) {
        return None;
    }
    let mut makers = KERNEL_DRIVERS.iter().filter(|driver| driver.suits_maker);
    let wanted = makers.find(|driver| driver.vendor == gpu.vendor)?.name;
    let maker = gpu.vendor.name();
    let summary = format!("{maker}'s runtime needs the kernel driver {wanted}, not {}", bound.name);
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.extend_evidence(absence.printed());
    if absence.host.kernel.has_secure_boot && gpu.vendor == Vendor::Nvidia {
        claim.add_evidence(
            "Secure Boot is on, so NVIDIA's module must be signed with an enrolled key",
        );
    }
    claim.add_fix(match gpu.vendor {
        Vendor::Amd => runtimes::switch_to_amdgpu(shell),
        Vendor::Nvidia => shell.host_advice(
            "Install NVIDIA's kernel module for this kernel, blacklist nouveau, rebuild the initramfs, and reboot",
        ),
        _ => shell.host_advice(&format!("Boot the board maker's kernel, which has {wanted}")),
    });
    claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
    // On a board, another runtime is easier to get than another kernel.
    if gpu.pci.is_none() {
        claim.fixes.reverse();
    }
    Some(claim)
}

/// Only `force_probe` gives `xe` a GPU of i915's, and Intel's runtime does not promise to work then.
fn forced_xe(absence: &Absence) -> Option<Claim> {
    let (gpu, driver) = (absence.gpu?, absence.driver(Runtime::Neo)?);
    let generation = gpu.intel_generation()?;
    if gpu.kernel_driver.as_deref() != Some("xe") || generation.kernel.0 != "i915" {
        return None;
    }
    let summary = "The GPU is on the kernel driver xe, and Intel's runtime expects i915 for it";
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = true;
    claim.add_evidence(format!("It is {}, for which xe is experimental", generation.name));
    for option in &absence.host.kernel.boot_options {
        if option.contains("force_probe") {
            claim.add_evidence(format!("The kernel was started with {option}"));
        }
    }
    claim.extend_evidence(observed::seen(&driver.trial));
    let shell = Shell::new(absence.facts);
    claim.fixes = vec![runtimes::switch_to_i915(shell), runtimes::newer_neo(shell)];
    Some(claim)
}
