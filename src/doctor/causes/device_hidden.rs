//! A variable lists the devices that a runtime may offer, and leaves one out.

use super::common::experiment;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::variables::Removed;
use crate::doctor::facts::Change;
use crate::doctor::remedies::nodes::ASK_SCHEDULER;
use crate::doctor::remedies::{Remedies, Shell};
use crate::doctor::system::Case;
use crate::knowledge::variables::HIDING;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "device-hidden",
    explanation: "`CUDA_VISIBLE_DEVICES`, `ROCR_VISIBLE_DEVICES`, `GPU_DEVICE_ORDINAL`, \
        `HIP_VISIBLE_DEVICES` or `ZE_AFFINITY_MASK` hides a GPU. In a batch job, doctor leaves the \
        variable alone.",
    detectors: &[
        Detector::Several(by_experiment),
        Detector::Absence(InquiryStep::Obstacle, by_value),
    ],
};

fn by_experiment(case: &Case) -> Vec<Claim> {
    experiment::claims(case, Removed::DeviceFilter)
}

/// Whether the value leaves out one of this many GPUs. `None` if it names them by UUID.
fn leaves_out(name: &str, value: &str, gpus: usize) -> Option<bool> {
    if value.is_empty() {
        return Some(matches!(name, "CUDA_VISIBLE_DEVICES" | "ROCR_VISIBLE_DEVICES"));
    }
    if value.contains("GPU-") || value.contains("MIG-") {
        return None;
    }
    // Intel's variable may name a part of a GPU, as in 0.1.
    let index = |entry: &str| entry.trim().split('.').next()?.parse::<usize>().ok();
    let shown: Vec<_> = value.split(',').filter_map(index).collect();
    Some((0..gpus).any(|gpu| !shown.contains(&gpu)))
}

/// Whether a variable lists all the GPUs of this one's maker, and none leaves one out. That is how
/// a scheduler shows that a job has the whole node.
pub fn lists_every_gpu(absence: &Absence) -> bool {
    let (facts, vendor) = (absence.facts, absence.vendor());
    let gpus = facts.gpus.iter().filter(|gpu| gpu.vendor == vendor).count();
    let mut is_listed = false;
    for (_, name) in HIDING.iter().filter(|(owner, _)| *owner == vendor) {
        match facts.variable(name) {
            None | Some("") => {}
            Some(value) if leaves_out(name, value, gpus) == Some(false) => is_listed = true,
            Some(_) => return false,
        }
    }
    is_listed
}

fn by_value(absence: &Absence) -> Option<Claim> {
    let (gpu, facts) = (absence.gpu?, absence.facts);
    if absence.drivers.is_empty() {
        return None;
    }
    let gpus = facts.gpus.iter().filter(|other| other.vendor == gpu.vendor).count();
    let (mut suspects, mut unset, mut is_sure) = (Vec::new(), Change::default(), false);
    for (_, name) in HIDING.iter().filter(|(vendor, _)| *vendor == gpu.vendor) {
        let Some(value) = facts.variable(name) else { continue };
        let hides = leaves_out(name, value, gpus);
        if hides == Some(false) {
            continue;
        }
        // Only some releases of AMD's OpenCL read the variables of HIP and CUDA.
        let may_be_ignored =
            gpu.vendor == Vendor::Amd && (name.starts_with("HIP_") || name.starts_with("CUDA_"));
        is_sure |= hides == Some(true) && !may_be_ignored;
        suspects.push((*name, value));
        unset = unset.and(name, None);
    }
    let helps = facts.helps(&unset);
    if suspects.is_empty() || helps == Some(false) && !is_sure {
        return None;
    }
    let names: Vec<_> = suspects.iter().map(|(name, _)| *name).collect();
    let mut claim = Claim::new(Cost::Hidden, format!("{} hides a GPU", names.join(" or ")));
    claim.guess = !is_sure && helps != Some(true);
    claim.extend_evidence(suspects.iter().map(|(name, value)| format!("{name}={value}")));
    if facts.place.is_job {
        claim.add_advice(format!(
            "The scheduler sets it to this job's share, so leave it. {ASK_SCHEDULER}"
        ));
    } else {
        claim.add_fix(Shell::new(facts).change("Unless it is meant to, unset it", unset));
    }
    Some(claim)
}

#[cfg(test)]
mod tests {
    use super::leaves_out;

    #[test]
    fn a_list_of_all_gpus_hides_none() {
        let hides = |value| leaves_out("CUDA_VISIBLE_DEVICES", value, 2);
        assert_eq!(
            ["1,0", "0", "", "-1", "all"].map(hides),
            [false, true, true, true, true].map(Some)
        );
        assert_eq!(hides("GPU-1f2e"), None);
        assert_eq!(leaves_out("ZE_AFFINITY_MASK", "0.0", 1), Some(false));
    }
}
