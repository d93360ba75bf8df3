//! Fixes that bring a GPU's device nodes to this process, or let it open them.

use super::Shell;
use crate::doctor::facts::{Confinement, Facts};
use crate::finding::Fix;
use crate::knowledge::packages::Distribution;
use crate::knowledge::vendor::{KERNEL_DRIVERS, Vendor};

pub const ASK_SCHEDULER: &str = "To use it, ask the scheduler for it, as with Slurm's --gpus=1";

/// The nodes that a container is usually given for a GPU of this maker.
pub fn usual_nodes(vendor: Vendor) -> &'static [&'static str] {
    match vendor {
        Vendor::Nvidia => &["/dev/nvidia*"],
        Vendor::Amd => &["/dev/kfd", "/dev/dri"],
        _ => &["/dev/dri"],
    }
}

/// What a pod asks for to get the maker's GPUs. It depends on their kernel driver, so where we
/// cannot see that, each of the maker's resources is named.
fn pod_resources(facts: &Facts, vendor: Vendor) -> String {
    let missing = facts.missing_gpus();
    let (mut all, mut in_use) = (Vec::new(), Vec::new());
    for driver in KERNEL_DRIVERS.iter().filter(|driver| driver.vendor == vendor) {
        all.extend(driver.pod_resource);
        if missing.iter().any(|gpu| gpu.kernel_driver.as_deref() == Some(driver.name)) {
            in_use.extend(driver.pod_resource);
        }
    }
    let resources = if in_use.is_empty() { all } else { in_use };
    if resources.is_empty() { "the GPU".into() } else { resources.join(" or ") }
}

/// How to get these nodes into the place where we run.
pub fn pass_nodes(shell: Shell, vendor: Vendor, nodes: &[&str]) -> Fix {
    let name = shell.own_name();
    let each = |prefix: &str, separator: &str| {
        nodes.iter().map(|node| format!("{prefix}{node}")).collect::<Vec<_>>().join(separator)
    };
    let start_with =
        |options: &str| Fix::advice(format!("To use it, start the container with {options}"));
    let all = nodes.join(" and ");
    match (shell.facts.place.confinement, vendor) {
        (Confinement::Flatpak, _) => {
            let devices = if nodes.contains(&"/dev/kfd") { "all" } else { "dri" };
            let command = format!("flatpak override --user --device={devices} {name}");
            Fix::new("Outside the sandbox, allow the application the device", [command])
        }
        (Confinement::Snap, _) => {
            let connect = |_: &str| vec![format!("snap connect {name}:opengl")];
            shell.on_host("Connect the snap's interface for GPUs", connect)
        }
        (Confinement::Service, _) => shell.in_unit(&format!(
            "Give the service PrivateDevices=no and, if it has a DevicePolicy, {}",
            each("DeviceAllow=", " and ")
        )),
        (Confinement::Docker, Vendor::Nvidia) => start_with("--gpus all"),
        (Confinement::Podman, Vendor::Nvidia) => start_with("--device nvidia.com/gpu=all"),
        (Confinement::Docker | Confinement::Podman, _) => start_with(&each("--device ", " ")),
        (Confinement::Apptainer, Vendor::Nvidia) => start_with("--nv"),
        (Confinement::Apptainer, Vendor::Amd) => start_with("--rocm"),
        (Confinement::Apptainer, _) => start_with(&each("--bind ", " ")),
        (Confinement::Kubernetes, _) => {
            let resource = pod_resources(shell.facts, vendor);
            Fix::advice(format!(
                "To use it, ask for {resource} under the container's resources.limits; the node needs the vendor's device plugin"
            ))
        }
        (Confinement::Lxc, _) => Fix::advice(format!(
            "To use it, pass {all} in the container's configuration: a device entry, or lxc.mount.entry with lxc.cgroup2.devices.allow"
        )),
        (Confinement::Container, _) => {
            Fix::advice(format!("To use it, give the container or sandbox {all}"))
        }
        (Confinement::None, _) => {
            Fix::advice(format!("Have {all} allowed in the device cgroup of this session"))
        }
    }
}

/// NixOS makes `/etc` from its configuration, so no command can add a udev rule there.
pub fn has_declared_rules(shell: Shell) -> bool {
    shell.facts.place.distribution == Distribution::NIXOS && !shell.facts.place.is_container()
}

/// The command that adds a rule to the file `NAME.rules`.
pub fn udev_rule(shell: Shell, sudo: &str, name: &str, condition: &str, effect: &str) -> String {
    let (condition, effect) = (shell.quote(condition), shell.quote(effect));
    format!("printf '%s, %s\\n' {condition} {effect} | {sudo}tee -a /etc/udev/rules.d/{name}.rules")
}

/// For a node that no ordinary group may open.
pub fn open_to_group(shell: Shell, path: &str) -> Fix {
    let name = path.rsplit('/').next().unwrap_or_default();
    let group = if name.starts_with("renderD") || name == "kfd" { "render" } else { "video" };
    let is_contained = shell.facts.place.is_container();
    let then = if is_contained { "give the container that group" } else { "be in that group" };
    // NVIDIA's driver makes its own nodes, and puts their mode back.
    if name.starts_with("nvidia") {
        return shell.host_advice(&format!(
            "Set NVreg_DeviceFileMode=0660 and NVreg_DeviceFileGID to the group {group} among nvidia's options in /etc/modprobe.d, reboot, and {then}"
        ));
    }
    // Such a node gives its user far more than a GPU.
    if ["mem", "kmem", "port"].contains(&name) {
        return Fix::advice(format!(
            "This driver works only for root; do not open {path} to other users"
        ));
    }
    let condition = format!("KERNEL==\"{}*\"", name.trim_end_matches(|c: char| c.is_ascii_digit()));
    let effect = format!("MODE=\"0660\", GROUP=\"{group}\"");
    if has_declared_rules(shell) {
        return Fix::advice(format!(
            "Add {condition}, {effect} to services.udev.extraRules, and {then}"
        ));
    }
    let advice =
        format!("Give {path} mode 0660 and the group {group} with a udev rule, and {then}");
    shell.on_host(&advice, |sudo| {
        let add_rule = udev_rule(shell, sudo, "70-opencl", &condition, &effect);
        vec![add_rule, format!("{sudo}udevadm trigger")]
    })
}
