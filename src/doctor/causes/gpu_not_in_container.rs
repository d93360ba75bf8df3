//! sysfs shows all of the host's GPUs, whichever of them a container was given.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::sandbox_lacks_runtime;
use crate::doctor::remedies::Shell;
use crate::doctor::remedies::nodes::{pass_nodes, usual_nodes};
use crate::doctor::system::Case;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "gpu-not-in-container",
    explanation: "The host has a GPU that the container was not given. The fix has the option for \
        Docker, Podman, Kubernetes, Apptainer or LXC.",
    detectors: &[
        Detector::Absence(InquiryStep::Obstacle, not_given),
        Detector::Machine(none_in_sight),
    ],
};

fn not_given(absence: &Absence) -> Option<Claim> {
    let (gpu, facts, nodes) = (absence.gpu?, absence.facts, &absence.host.nodes);
    // Without a kernel driver, the host has no node to give.
    let is_unbound = gpu.pci.is_some() && gpu.kernel_driver.is_none();
    if !facts.place.is_container() || is_unbound || sandbox_lacks_runtime(facts, gpu) {
        return None;
    }
    let mut needed = absence.needed_nodes();
    // The host has to make this one, and a container runtime passes it on if it is there.
    needed.retain(|path| *path != "/dev/nvidia-uvm" || nodes.contains_key(*path));
    let mut absent = needed.clone();
    absent.retain(|path| !nodes.contains_key(*path));
    // A container that may open none of NVIDIA's nodes has usually lost a permission that it had.
    let may_be_revoked = gpu.vendor == Vendor::Nvidia && !absence.has_working_sibling();
    let fenced = if may_be_revoked { None } else { absence.fenced_node() };
    let has_render_node = nodes.keys().any(|path| path.starts_with("/dev/dri/"));

    let mut claim = Claim::new(Cost::Withheld, "A GPU of the host was not given to this container");
    if !absent.is_empty() {
        claim.add_evidence(format!("The container lacks {}", absent.join(" and ")));
    } else if let Some(path) = fenced {
        claim.add_evidence(format!(
            "The container may not open {path}: its device cgroup does not allow that"
        ));
    } else if gpu.node.is_none() && absence.has_working_sibling() {
        claim.add_evidence("It has no device node that we can tell");
        claim.guess = true;
    } else if gpu.node.is_none() && gpu.vendor == Vendor::Intel && !has_render_node {
        claim.add_evidence("The container has no /dev/dri/renderD*");
    } else {
        return None;
    }
    let has_usual_nodes = gpu.vendor == Vendor::Nvidia
        || gpu.node.as_ref().is_none_or(|node| node.starts_with("/dev/dri/"));
    let to_pass = if has_usual_nodes { usual_nodes(gpu.vendor) } else { &needed };
    claim.add_fix(pass_nodes(Shell::new(facts), gpu.vendor, to_pass));
    Some(claim)
}

/// For a container that registers a GPU's runtime, and shows neither a GPU nor its nodes.
fn none_in_sight(case: &Case) -> Option<Claim> {
    let (host, facts) = (case.linux()?, &case.facts);
    let vendor = facts.drivers.iter().find_map(|driver| driver.runtime()?.vendor())?;
    let is_blind =
        facts.gpus.is_empty() && host.nodes.is_empty() && !host.is_wsl && !host.has_wsl_kernel();
    if !facts.place.is_container() || !is_blind || facts.has_usable_device() {
        return None;
    }
    let summary = "This container registers a runtime for GPUs, but was given no GPU";
    let mut claim = Claim::new(Cost::Failure, summary);
    claim.guess = true;
    claim
        .add_evidence("It has no device node of a GPU, and we cannot see whether the host has one");
    claim.add_fix(pass_nodes(Shell::new(facts), vendor, usual_nodes(vendor)));
    Some(claim)
}
