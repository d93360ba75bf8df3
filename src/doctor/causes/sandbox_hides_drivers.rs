//! An application's sandbox has its own libraries, and no runtime among them.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::{is_in_reach, sandbox_lacks_runtime};
use crate::doctor::facts::{Confinement, DriverStatus, Gpu, RegisteredDriver};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::host::Host;

pub const CAUSE: Cause = Cause {
    id: "sandbox-hides-drivers",
    explanation: "A Flatpak or a snap cannot use the host's drivers, and has none of its own. \
        Installing one on the host does not help.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (host, facts) = (case.linux()?, &case.facts);
    if !facts.place.is_sandbox() {
        return None;
    }
    let mut gpus = facts.missing_gpus();
    gpus.retain(|gpu| sandbox_lacks_runtime(facts, gpu));
    let is_out_of_reach = |driver: &&RegisteredDriver| {
        matches!(facts.status(driver), DriverStatus::Unloadable(_)) && !is_in_reach(driver)
    };
    let out_of_reach: Vec<_> = facts.drivers.iter().filter(is_out_of_reach).collect();
    if gpus.is_empty() && out_of_reach.is_empty() && !facts.drivers.is_empty() {
        return None;
    }
    let is_flatpak = facts.place.confinement == Confinement::Flatpak;
    let sandbox = if is_flatpak { "Flatpak" } else { "snap" };
    let has_gpu = facts.listing.devices().any(|device| device.is_gpu);
    let summary = format!(
        "This {sandbox} cannot use the host's OpenCL drivers, and has none of its own for the GPU"
    );
    let mut claim = Claim::new(if has_gpu { Cost::Nothing } else { Cost::Uncertain }, summary);
    claim.extend_evidence(gpus.iter().map(|gpu| gpu.absence()));
    if let Some(name) = &facts.place.name {
        claim.add_evidence(format!("We run inside the {sandbox} {name}"));
    }
    for RegisteredDriver { source, name, .. } in out_of_reach {
        claim.add_evidence(format!("{source} names {name}, which is not in the sandbox"));
    }
    claim.add_evidence("What is installed on the host makes no difference here");
    if is_flatpak {
        claim.fixes.extend(update_nvidia_extension(host, &gpus));
        claim.add_advice(
            "Add a runtime that comes as a Flatpak extension, such as the OpenCL of org.freedesktop.Platform.GL, or one that the application offers",
        );
        claim.add_advice("Run a build of the application that is no Flatpak");
    } else {
        claim.add_advice("Run a build of the application that is no snap");
        claim.add_advice("Use a snap that bundles an OpenCL runtime for this GPU");
    }
    Some(claim)
}

/// NVIDIA's extension is chosen by the module's version, so each update of the host needs another.
fn update_nvidia_extension(host: &Host, gpus: &[&Gpu]) -> Option<Fix> {
    if gpus.iter().all(|gpu| gpu.kernel_driver.as_deref() != Some("nvidia")) {
        return None;
    }
    let version = host.kernel.nvidia.module_version.as_ref()?.replace('.', "-");
    let advice = format!(
        "Outside the sandbox, get org.freedesktop.Platform.GL.nvidia-{version}, which matches the host's driver"
    );
    Some(Fix::new(advice, ["flatpak update".into()]))
}
