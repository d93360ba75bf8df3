//! The kernel keeps a GPU for a virtual machine.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::remedies::Shell;

pub const CAUSE: Cause = Cause {
    id: "gpu-reserved",
    explanation: "A GPU is bound to a driver that keeps it for virtual machines, such as \
        `vfio-pci`.",
    detectors: &[Detector::Absence(InquiryStep::Obstacle, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let driver = absence.gpu.filter(|gpu| gpu.is_reserved())?.kernel_driver.as_deref()?;
    let mut claim = Claim::new(Cost::Withheld, "A GPU is reserved for virtual machines");
    claim.add_evidence(format!("It is bound to {driver}"));
    claim.add_fix(Shell::new(absence.facts).host_advice(&format!(
        "Take it away from {driver} (in /etc/modprobe.d, on the kernel's command line or with driverctl) and reboot, unless a virtual machine needs it"
    )));
    Some(claim)
}
