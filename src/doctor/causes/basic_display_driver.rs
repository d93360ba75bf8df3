//! On Windows, a GPU lacks its maker's graphics driver.

use super::common::windows;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::PowerShell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "basic-display-driver",
    explanation: "A GPU has only Microsoft's basic display driver, or none. Install its maker's \
        driver.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let Some(shell) = PowerShell::of(case) else { return Vec::new() };
    let mut claims = Vec::new();
    for (gpu, adapter) in windows::adapters(shell) {
        // An adapter that is not running shows no driver, whether or not it has one.
        let is_stopped = adapter.needs_restart || adapter.problem == Some(windows::DISABLED);
        if is_stopped || !windows::lacks_makers_driver(adapter) {
            continue;
        }
        let what = match adapter.service {
            Some(_) => "only Microsoft's basic display driver, which has no OpenCL",
            None => "no driver",
        };
        let mut claim = Claim::new(Cost::Failure, format!("The {} has {what}", gpu.label()));
        claim.add_evidence(format!("Its hardware id is {}", adapter.hardware_id));
        claim.add_fix(windows::install_graphics_driver(gpu));
        claims.push(claim);
    }
    claims
}
