//! A GPU's device node is there, and closed to this process.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Confinement, Failed, OsError};
use crate::doctor::remedies::Shell;
use crate::doctor::remedies::nodes::{ASK_SCHEDULER, open_to_group, pass_nodes};
use crate::finding::Fix;
use crate::host::nodes::Node;
use crate::knowledge::vendor::Vendor;

pub const CAUSE: Cause = Cause {
    id: "no-device-access",
    explanation: "This process cannot open a GPU's node. The error tells the causes apart. \
        `EACCES` where the mode forbids it is a missing group, or a missing udev rule. `EACCES` \
        though the mode allows it is SELinux or AppArmor. `EPERM` is the device cgroup of a \
        container or a service. Any other comes from the kernel driver, such as `nvidia_uvm` \
        after a suspend.",
    detectors: &[
        Detector::Absence(InquiryStep::Obstacle, known_nodes),
        Detector::Absence(InquiryStep::Refusal, observed_nodes),
    ],
};

/// What a user namespace shows for a group that it does not map.
const UNMAPPED_GROUP: u32 = 65534;

/// A node that does not open.
struct ClosedNode<'a> {
    path: &'a str,
    node: &'a Node,
    error: &'a OsError,
}

/// The nodes that the GPU's runtime is known to need.
fn known_nodes(absence: &Absence) -> Option<Claim> {
    let is_before_gfx8 = absence.gpu?.old_amd_generation().is_some_and(|gfx| gfx < 8);
    let mut closed = Vec::new();
    for path in absence.needed_nodes() {
        // Only ROCm opens this node, and no release of it supports such a GPU.
        if path == "/dev/kfd" && is_before_gfx8 {
            continue;
        }
        if let Some(node @ Node { error: Some(error), .. }) = absence.host.nodes.get(path) {
            closed.push(ClosedNode { path, node, error });
        }
    }
    describe(absence, &closed)
}

/// The nodes that a driver was seen to fail on. This needs no knowledge of its vendor.
fn observed_nodes(absence: &Absence) -> Option<Claim> {
    let mut closed = Vec::new();
    for (_, Failed { call, path, error }) in absence.failed_calls() {
        if call != "open" || error.is(&["ENOENT"]) || !absence.may_need_node(path) {
            continue;
        }
        // No runtime can do without the GPU's own node, whatever else it says.
        let is_gpus_own = absence.gpu.is_some() && observed::is_gpu_node(path);
        if !is_gpus_own && absence.words_point_away_from(path) {
            continue;
        }
        if let Some(node) = absence.host.nodes.get(path) {
            closed.push(ClosedNode { path, node, error });
        }
    }
    describe(absence, &closed)
}

fn group_name(node: &Node) -> String {
    node.group_name.clone().unwrap_or_else(|| node.group.to_string())
}

/// The first node's error decides the cause.
fn describe(absence: &Absence, closed: &[ClosedNode]) -> Option<Claim> {
    let first = closed.first()?;
    let claim_that = |why: &str| {
        let summary = format!("This process cannot open {}: {why}", first.path);
        let mut claim = Claim::new(Cost::Obstacle, summary);
        for ClosedNode { path, node, error } in closed {
            let (mode, group) = (node.mode, group_name(node));
            claim.add_evidence(format!("Opening {path} (mode {mode:04o}, group {group}): {error}"));
        }
        claim.extend_evidence(absence.printed());
        claim
    };
    let paths: Vec<_> = closed.iter().map(|closed| closed.path).collect();
    let mut claim;
    if first.error.is(&["EACCES"]) && first.node.mode_allows {
        claim = claim_that("a security policy refuses it");
        add_policy(&mut claim, absence, &paths);
    } else if first.error.is(&["EACCES"]) {
        claim = claim_that("its mode and group do not allow that");
        claim.add_fix(join_group(absence, closed));
    } else if first.error.is(&["EPERM"]) {
        claim = claim_that("a device cgroup or a sandbox refuses it");
        claim.fixes = allow_in_cgroup(absence, &paths);
    } else if first.path == "/dev/nvidia-uvm" {
        claim = claim_that("the module nvidia_uvm does not answer");
        add_broken_uvm(&mut claim, absence);
    } else {
        claim = claim_that("its kernel driver gives an error");
        let word = match absence.gpu.and_then(|gpu| gpu.kernel_driver.as_deref()) {
            _ if absence.vendor() == Vendor::Nvidia => "NVRM",
            Some(driver) => driver,
            None => first.path.rsplit('/').next()?,
        };
        let advice = "See what the kernel's log says of the GPU; a reboot may be needed";
        claim.add_fix(Shell::new(absence.facts).kernel_log(advice, word));
    }
    Some(claim)
}

fn allow_in_cgroup(absence: &Absence, paths: &[&str]) -> Vec<Fix> {
    let place = &absence.facts.place;
    let mut fixes = Vec::new();
    let has_container_toolkit = matches!(
        place.confinement,
        Confinement::Docker | Confinement::Podman | Confinement::Kubernetes
    );
    if absence.vendor() == Vendor::Nvidia && has_container_toolkit {
        fixes.push(Fix::advice(
            "If it worked before, `systemctl daemon-reload` on the host took the permission away: start the container again, with CDI or a --device for each NVIDIA node so that it lasts",
        ));
    }
    if place.is_job {
        fixes.push(Fix::advice(ASK_SCHEDULER));
    } else {
        fixes.push(pass_nodes(Shell::new(absence.facts), absence.vendor(), paths));
    }
    fixes
}

fn add_broken_uvm(claim: &mut Claim, absence: &Absence) {
    let advice = "Close the programs that use the GPU, and load the module again";
    let mut reload = Shell::new(absence.facts).on_host(advice, |sudo| {
        let commands = ["fuser -v /dev/nvidia-uvm", "rmmod nvidia_uvm", "modprobe nvidia_uvm"];
        commands.map(|command| format!("{sudo}{command}")).into()
    });
    let suspends = absence.host.kernel.suspend_count;
    if suspends > 0 {
        claim.add_evidence(format!(
            "The machine has resumed from suspend ({suspends} since boot), which is known to break that module"
        ));
        reload.lasting = Some(
            "To keep it from happening again, enable NVIDIA's nvidia-suspend and nvidia-resume services".into(),
        );
    }
    claim.add_fix(reload);
    if absence.facts.place.is_container() {
        claim.add_advice(
            "Start the container again: the node's number changes when the module is loaded anew",
        );
    }
}

/// For nodes whose mode allows this process, so that no group would help.
fn add_policy(claim: &mut Claim, absence: &Absence, paths: &[&str]) {
    let shell = Shell::new(absence.facts);
    let label = absence.host.security_label.as_deref().unwrap_or_default();
    claim.add_evidence("Its mode allows this process to open it");
    // SELinux's label is USER:ROLE:TYPE:LEVEL, and AppArmor's is PROFILE (MODE).
    let domain = label.split(':').nth(2).unwrap_or_default();
    if domain.ends_with("_t") && domain != "unconfined_t" {
        claim.add_evidence(format!("SELinux confines this process as {domain}"));
        claim.add_fix(allow_in_selinux(shell, domain));
        return;
    }
    let profile = label.strip_suffix(" (enforce)");
    if let Some(profile) = profile {
        claim.add_evidence(format!("AppArmor confines this process as {profile}"));
    }
    if absence.facts.place.is_sandbox() {
        claim.add_fix(pass_nodes(shell, absence.vendor(), paths));
    } else if let Some(profile) = profile {
        let advice = format!("Allow {} rw in the AppArmor profile {profile}", paths.join(" and "));
        claim.add_fix(shell.kernel_log(&advice, "apparmor"));
    } else {
        claim.guess = true;
        claim.add_fix(
            shell.kernel_log("Look for a denial by SELinux, AppArmor or Landlock", "denied"),
        );
        claim.add_advice(
            "See whether the node has an access control list, or is on a file system that is mounted nodev",
        );
    }
}

fn allow_in_selinux(shell: Shell, domain: &str) -> Fix {
    let audit = |sudo: &str| format!("{sudo}ausearch -m avc -ts recent");
    if !domain.starts_with("container") {
        let advice = "Find the denial, and allow it in a local policy module";
        return shell.on_host(advice, |sudo| vec![audit(sudo)]);
    }
    let advice = "Confirm the denial, and let containers use devices, or update the container-selinux policy";
    shell.on_host(advice, |sudo| {
        vec![audit(sudo), format!("{sudo}setsebool -P container_use_devices on")]
    })
}

/// Gives this process the groups of the nodes, of which there is at least one.
fn join_group(absence: &Absence, closed: &[ClosedNode]) -> Fix {
    let (shell, place) = (Shell::new(absence.facts), &absence.facts.place);
    let ClosedNode { path, node, .. } = closed[0];
    let mut nodes: Vec<_> = closed.iter().map(|closed| closed.node).collect();
    nodes.dedup_by_key(|node| node.group);
    let names: Vec<_> = nodes.iter().map(|node| group_name(node)).collect();
    let ids = |option: &str| {
        nodes.iter().map(|node| format!("{option}{}", node.group)).collect::<Vec<_>>().join(" ")
    };
    let is_unmapped = node.group == UNMAPPED_GROUP || absence.host.is_rootless;
    // Joining root's group would grant far more than a GPU.
    let is_roots = node.group == 0 && node.group_name.as_deref().is_none_or(|name| name == "root");
    match place.confinement {
        Confinement::Lxc if is_unmapped || is_roots => Fix::advice(format!(
            "In the container's configuration, give {path} a group that the container has (gid= on its device entry), or map the host's group with lxc.idmap"
        )),
        _ if !node.is_open_to_group() || is_roots => open_to_group(shell, path),
        Confinement::Podman if is_unmapped => Fix::advice(
            "Join the node's group on the host, and start the container with --group-add keep-groups",
        ),
        Confinement::Docker | Confinement::Podman => {
            Fix::advice(format!("Start the container with {}", ids("--group-add ")))
        }
        Confinement::Kubernetes => {
            Fix::advice(format!("Add {} to the pod's securityContext.supplementalGroups", ids("")))
        }
        Confinement::Container => {
            Fix::advice(format!("Give the container's process the group {}", ids("")))
        }
        Confinement::Service => shell.in_unit(&format!(
            "Add SupplementaryGroups={} to the service, or put its account in that group, and restart it",
            names.join(" ")
        )),
        _ if node.is_listed_in_group && !node.is_in_group => Fix::new(
            format!("You joined the group {} after this login. Log in again, or", names[0]),
            [format!("newgrp {}", shell.quote(&names[0]))],
        ),
        _ if place.can_change_system() => {
            let groups = shell.quote(&names.join(","));
            Fix::new(
                format!("Join the group {}, then log in again", names.join(" and ")),
                [format!("{}usermod -aG {groups} {}", place.sudo(), shell.account())],
            )
        }
        _ => Fix::advice(format!(
            "Have your account on the host added to the group that owns {path}, then log in again"
        )),
    }
}
