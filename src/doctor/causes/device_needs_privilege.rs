//! This process may open a GPU's node for a reason that other processes do not share.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::facts::{Confinement, Facts};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::host::nodes::Node;

pub const CAUSE: Cause = Cause {
    id: "device-needs-privilege",
    explanation: "A GPU works because doctor runs as root, or because a login at the machine \
        itself opens its node to this user. Other users, a login over SSH and services need the \
        node's group.",
    detectors: &[Detector::Machine(find)],
};

/// The bits of a mode for those who are neither a file's owner nor in its group.
const OTHERS: u32 = 0o7;

fn find(case: &Case) -> Option<Claim> {
    let (host, facts) = (case.linux()?, &case.facts);
    if facts.place.confinement != Confinement::None {
        return None;
    }
    let summary = if facts.place.is_root {
        "Doctor runs as root, and a GPU is closed to users outside its node's group"
    } else {
        "A GPU is open to you only through an access list, as while you are logged in at the machine"
    };
    let mut claim = Claim::aside(Cost::Nothing, summary);
    let mut groups = Vec::new();
    for mapped in facts.mapping().iter().filter(|mapped| !mapped.devices.is_empty()) {
        for path in Absence::of_gpu(facts, host, mapped.gpu).needed_nodes() {
            let Some(node) = host.nodes.get(path).filter(|node| is_privilege(facts, node)) else {
                continue;
            };
            let group = node.group_name.clone().unwrap_or_else(|| node.group.to_string());
            // One node shows it, and a server has many.
            if claim.evidence.is_empty() {
                claim.add_evidence(format!(
                    "{path} has mode {:04o} and the group {group}",
                    node.mode
                ));
            }
            // Joining root's group would grant far more than a GPU.
            if node.group != 0 && node.is_open_to_group() && !groups.contains(&group) {
                groups.push(group);
            }
        }
    }
    if claim.evidence.is_empty() {
        return None;
    }
    if facts.place.is_root || groups.is_empty() {
        claim.add_advice("Run doctor again as the user or in the service that needs the GPU");
    } else {
        let (shell, groups) = (Shell::new(facts), groups.join(","));
        claim.add_fix(shell.on_host(
            "Add this account to the group, so that it has the GPU over SSH too",
            |sudo| vec![format!("{sudo}usermod -aG {} {}", shell.quote(&groups), shell.account())],
        ));
    }
    Some(claim)
}

/// Whether the node opens although neither its group nor everybody's rights let this process in.
fn is_privilege(facts: &Facts, node: &Node) -> bool {
    let has_only_access_list = !node.mode_allows && !node.is_in_group;
    node.error.is_none() && node.mode & OTHERS == 0 && (facts.place.is_root || has_only_access_list)
}
