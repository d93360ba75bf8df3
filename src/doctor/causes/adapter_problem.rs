//! Windows itself is not content with a GPU.

use super::common::windows;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::facts::Gpu;
use crate::doctor::remedies::PowerShell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::probe::windows_setup::Adapter;

pub const CAUSE: Cause = Cause {
    id: "adapter-problem",
    explanation: "Device Manager shows a problem with a GPU, or it is disabled or waits for a \
        restart.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let Some(shell) = PowerShell::of(case) else { return Vec::new() };
    let adapters = windows::adapters(shell).into_iter();
    adapters.filter_map(|(gpu, adapter)| of_adapter(shell, gpu, adapter)).collect()
}

fn of_adapter(shell: PowerShell, gpu: &Gpu, adapter: &Adapter) -> Option<Claim> {
    let label = gpu.label();
    if adapter.needs_restart {
        let summary = format!("The {label} waits for a restart");
        let mut claim;
        // Only the loader's search of the adapters' keys minds that, and it has other ways.
        if shell.facts.missing_gpus().iter().any(|missing| std::ptr::eq(*missing, gpu)) {
            claim = Claim::new(Cost::Failure, summary);
            claim.add_evidence(
                "Until then the loader passes over the driver that the adapter names",
            );
        } else {
            claim = Claim::aside(Cost::Nuisance, summary);
            claim.add_evidence(
                "It has an OpenCL device, whose driver may not match the running kernel driver",
            );
        }
        claim.add_fix(Fix::new("Save your work, and restart Windows", ["Restart-Computer".into()]));
        return Some(claim);
    }
    let code = adapter.problem?;
    if code == windows::DISABLED {
        let name = shell.pattern(&adapter.name);
        let enable = format!("Get-PnpDevice -FriendlyName {name} | Enable-PnpDevice");
        let mut claim = Claim::new(Cost::Uncertain, format!("The {label} is disabled"));
        claim.add_fix(shell.as_administrator("Enable it", [enable]));
        return Some(claim);
    }
    // The code then only says that there is no driver, which is a cause of its own.
    if windows::lacks_makers_driver(adapter) {
        return None;
    }
    let summary = format!("The {label} has a problem: code {code} in Device Manager");
    let mut claim = Claim::new(Cost::Failure, summary);
    let open = "Start-Process devmgmt.msc".into();
    claim.add_fix(Fix::new("Read what the code means under its Properties", [open]));
    claim.add_fix(windows::install_graphics_driver(gpu));
    Some(claim)
}
