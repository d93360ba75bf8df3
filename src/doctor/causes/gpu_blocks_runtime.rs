//! One GPU that a runtime cannot handle costs the others their devices too.

use super::{Cause, Detector, Step, gpu_unsupported};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::{observed, releases};
use crate::doctor::facts::Gpu;
use crate::doctor::remedies::Shell;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "gpu-blocks-runtime",
    explanation: "A runtime offers no GPU at all beside one that is too old for it, as Intel's did \
        with Haswell beside an Arc. It is a guess: update the runtime, or disable the old GPU.",
    detectors: &[Detector::Absence(Step::Precedent, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let (gpu, facts) = (absence.gpu?, absence.facts);
    if absence.has_working_sibling() {
        return None;
    }
    let driver = absence.driver(Runtime::Neo).or(absence.driver(Runtime::Rocm))?;
    let is_too_old = |other: &&Gpu| {
        other.vendor == gpu.vendor
            && other.known_kernel_driver().is_some()
            && gpu_unsupported::wrong_generation(&Absence::of_gpu(facts, absence.host, other))
                .is_some()
    };
    let old = facts.gpus.iter().find(is_too_old)?;
    let name = driver.trial.file_name();
    let summary = format!("{name} may give up on all GPUs because one is too old for it");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = true;
    claim.add_evidence(format!("There is also the {}", old.label()));
    claim.extend_evidence(releases::describe_age(old));
    claim.extend_evidence(observed::seen(&driver.trial));
    claim.add_fix(Shell::new(facts).in_system("Install a current release of the runtime"));
    claim
        .add_advice("If you can do without the old GPU, disable it in the firmware or take it out");
    Some(claim)
}
