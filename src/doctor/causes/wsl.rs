//! Under WSL, a GPU is reached through `/dev/dxg`, and few runtimes can do that.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::{all_trials, has_runtime};
use crate::doctor::facts::{Facts, RegisteredDriver};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::packages::Package;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "wsl",
    explanation: "There is no GPU device under WSL. Without `/dev/dxg`, WSL passes on no GPU at \
        all. Intel's runtime works there; NVIDIA offers CUDA but no OpenCL.",
    detectors: &[Detector::Machine(with_node), Detector::Machine(without_node)],
};

/// A driver that offers a GPU only by itself also shows that WSL is no obstacle.
fn has_gpu_device(facts: &Facts) -> bool {
    let alone = all_trials(facts).flat_map(|trial| trial.alone.devices());
    facts.listing.devices().chain(alone).any(|device| device.is_gpu)
}

fn with_node(case: &Case) -> Option<Claim> {
    let facts = &case.facts;
    if !case.linux()?.is_wsl || has_gpu_device(facts) {
        return None;
    }
    let mut claim = Claim::new(Cost::Uncertain, "Under WSL, only some runtimes can reach the GPU");
    claim.add_evidence("/dev/dxg exists, and no OpenCL device is a GPU");
    claim.add_evidence("Intel's runtime works through it; NVIDIA offers CUDA there, but no OpenCL");
    let for_nvidia = Fix::advice(
        "For an NVIDIA GPU: build PoCL with its CUDA device, or run on Windows. Do not install NVIDIA's Linux driver here",
    );
    if has_runtime(facts, Runtime::Neo) {
        claim.add_advice(
            "For an Intel GPU: Update both Intel's driver in Windows and its runtime here, and have /usr/lib/wsl mounted in a container",
        );
        claim.add_fix(for_nvidia);
    } else {
        let mut for_intel = Shell::new(facts).install(Package::Neo);
        for_intel.advice.insert_str(0, "For an Intel GPU: ");
        claim.fixes = vec![for_nvidia, for_intel];
    }
    Some(claim)
}

fn without_node(case: &Case) -> Option<Claim> {
    let (host, facts) = (case.linux()?, &case.facts);
    let is_for_gpus = |driver: &&RegisteredDriver| driver.runtime().is_some_and(Runtime::needs_gpu);
    let drivers: Vec<_> = facts.drivers.iter().filter(is_for_gpus).collect();
    if !host.has_wsl_kernel() || host.is_wsl || drivers.is_empty() || has_gpu_device(facts) {
        return None;
    }
    let mut claim = Claim::new(Cost::Uncertain, "WSL gives this system no GPU");
    for driver in &drivers {
        claim.add_driver(driver);
    }
    claim.add_evidence("The kernel is WSL's, and there is no /dev/dxg");
    claim.add_evidence(
        "Intel's runtime works through that node; NVIDIA offers CUDA there, but no OpenCL",
    );
    claim.add_advice(if facts.place.is_container() {
        "Give the container /dev/dxg, and mount /usr/lib/wsl in it"
    } else {
        "Use WSL 2 on Windows 10 21H2 or later, run `wsl --update`, and update the GPU's driver in Windows"
    });
    claim.add_advice("Run the program on Windows itself, or on a Linux that is not under WSL");
    // The node would not help NVIDIA's runtime.
    if drivers.iter().all(|driver| driver.runtime() == Some(Runtime::Nvidia)) {
        claim.fixes.reverse();
    }
    Some(claim)
}
