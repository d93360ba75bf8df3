//! The kernel driver has the GPU, and the GPU still takes no work.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::remedies::{Shell, runtimes};
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "kernel-driver-not-ready",
    explanation: "A kernel driver holds the GPU, but has not made it ready for compute: AMD's KFD \
        does not list it, or NVIDIA's fabric manager does not run.",
    detectors: &[
        Detector::Absence(InquiryStep::Sign, not_in_kfd),
        Detector::Absence(InquiryStep::Sign, no_fabric_manager),
    ],
};

fn not_in_kfd(absence: &Absence) -> Option<Claim> {
    let gpu = absence.gpu?;
    absence.driver(Runtime::Rocm)?;
    if !absence.host.kernel.has_kfd_topology || gpu.pci.is_none() || gpu.kfd_target.is_some() {
        return None;
    }
    let summary = "The kernel's compute driver (KFD) does not list the GPU, so ROCm cannot see it";
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence("amdgpu holds it, but it is not in /sys/class/kfd/kfd/topology");
    let advice = "See why: the slot may lack PCIe atomics, or the kernel may be older than the GPU";
    claim.add_fix(Shell::new(absence.facts).kernel_log(advice, "kfd"));
    claim.fixes.extend(runtimes::use_rusticl(absence, gpu));
    Some(claim)
}

fn no_fabric_manager(absence: &Absence) -> Option<Claim> {
    absence.gpu.and(absence.driver(Runtime::Nvidia))?;
    if !absence.host.kernel.nvidia.lacks_fabric_manager || absence.has_working_sibling() {
        return None;
    }
    let summary = "The GPUs are joined by NVSwitches, and do no work until the fabric manager runs";
    let mut claim = Claim::new(Cost::Obstacle, summary);
    // A container does not see the host's processes.
    claim.guess = absence.facts.place.is_container();
    claim.add_evidence("We see no nv-fabricmanager process");
    let advice = "Install the fabric manager of the driver's exact version, and start it";
    let start = |sudo: &str| vec![format!("{sudo}systemctl enable --now nvidia-fabricmanager")];
    claim.add_fix(Shell::new(absence.facts).on_host(advice, start));
    Some(claim)
}
