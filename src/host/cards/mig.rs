//! Excuses the cards that NVIDIA's driver hides from a process because of MIG.
//!
//! By NVIDIA's MIG User Guide ("CUDA Device Enumeration"), a driver before R570 shows a process only
//! one instance, and then no other card, whether that is divided or whole. So on a healthy host all
//! cards but one lack a device, and only NVML can tell those from a lost one.

use super::found::FoundCard;
use crate::host::sysroot::{Sysroot, entries};
use crate::model::report::{Device, Excuse, Report};

/// The devices of the platform that shows exactly one instance, if there is such a platform.
pub fn devices_with_one_instance(report: &Report) -> Option<&[Device]> {
    let mut lists = report.platforms.iter().map(|platform| platform.online());
    lists.find(|devices| devices.iter().filter(|device| device.is_mig_instance()).count() == 1)
}

pub fn excuse(cards: &mut [FoundCard], report: &Report, root: &Sysroot) {
    let Some(devices) = devices_with_one_instance(report) else { return };
    for found in cards.iter_mut().filter(|found| found.answers_nvml) {
        let is_hidden = if found.card.partition.as_deref() == Some("MIG") {
            !lacks_instances(found, root)
        } else {
            // A driver that shows a whole card beside the instance would show this one too.
            devices.len() == 1
        };
        if is_hidden && found.card.devices.is_empty() {
            found.card.excuse.get_or_insert(Excuse::HiddenByMig);
        }
    }
}

/// MIG mode outlasts a reboot and the instances do not, which leaves a card that nothing can use.
/// The driver has a directory for each GPU instance, and in it one for each compute instance.
fn lacks_instances(found: &FoundCard, root: &Sysroot) -> bool {
    let node = found.card.node.as_deref().unwrap_or_default();
    let Some(minor) = node.strip_prefix("/dev/nvidia") else { return false };
    let directory = format!("/proc/driver/nvidia/capabilities/gpu{minor}/mig");
    let mut contents = root.list(&directory).into_iter().flat_map(|instance| entries(&instance));
    root.has(&directory) && !contents.any(|entry| entry.is_dir())
}
