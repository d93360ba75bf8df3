//! NVIDIA's libraries work only with the kernel module of their exact version.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::releases;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "nvidia-version-mismatch",
    explanation: "NVIDIA's kernel module and library differ in version. After an upgrade, reboot. \
        In a container, use the host's libraries.",
    detectors: &[Detector::Absence(InquiryStep::Obstacle, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    if absence.vendor() != Vendor::Nvidia || absence.has_working_sibling() {
        return None;
    }
    let module = absence.host.kernel.nvidia.module_version.as_ref()?;
    let (file, library) = releases::nvidia_library(absence.facts)?;
    if library == module {
        return None;
    }
    let summary = format!("NVIDIA's kernel module is {module}, but its library is {library}");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence(format!("/proc/driver/nvidia/version says {module}"));
    claim.add_evidence(format!("The library is {file}"));
    let place = &absence.facts.place;
    claim.add_advice(if place.is_sandbox() {
        format!("Update the sandbox's NVIDIA libraries to {module}, as `flatpak update` does")
    } else if place.is_container() {
        format!(
            "Remove NVIDIA's driver from the image, so that the container runtime brings the host's, or install exactly {module} there"
        )
    } else {
        "After an upgrade, reboot. Otherwise install one version of both".into()
    });
    Some(claim)
}
