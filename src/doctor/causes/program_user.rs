//! A program runs as a user, or with groups, that get less than ours.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Relevance};
use crate::doctor::contrast::{culprits, lost_devices, needs_node, own_facts};
use crate::doctor::facts::Aspect;
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-user",
    explanation: "The program runs as another user or with other groups, and lacks a device for \
        that. A service is often not in the group of the GPU's device node.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    let is_proved = culprits(view, Aspect::User).next().is_some();
    let is_behind_node = |device| needs_node(own_facts(case), device, &view.closed_nodes);
    let is_kept_out = view.has_asked.is_none()
        && view.culprits.is_empty()
        && lost_devices(case).into_iter().any(is_behind_node);
    if !is_proved && !is_kept_out {
        return None;
    }
    let who = match view.other_user {
        Some(user) => format!("as user {user}, who gets"),
        None => "with other groups, which get".into(),
    };
    let mut claim = program::claim(case, format!("{} runs {who} less than clinfo does", view.name));
    if is_proved {
        // The findings in its view say what this user is refused.
        claim.relevance = Relevance::Symptom;
        claim.add_evidence("Our workers get as little as that user, even with clinfo's loader, limits and variables but HOME");
        claim.add_advice("Mend what the other findings name, or run it as clinfo's user");
        return Some(claim);
    }
    // An access control list may let it in, which the mode does not show.
    claim.guess = true;
    let shell = Shell::new(&case.facts);
    for path in &view.closed_nodes {
        claim.add_evidence(format!("The mode of {path} keeps it out"));
        let Some(node) = case.linux()?.nodes.get(path) else { continue };
        if let (Some(group), true, []) =
            (&node.group_name, node.is_open_to_group() && node.group != 0, &claim.fixes[..])
        {
            let command = |sudo: &str| {
                vec![format!("{sudo}usermod -aG {} {}", shell.quote(group), shell.account())]
            };
            claim.add_fix(
                shell.on_host("Add its user to the node's group, and start it again", command),
            );
        }
    }
    claim.add_advice("Run clinfo doctor --pid as root, which tries its view as its user");
    Some(claim)
}
