//! A device node that a runtime needs is not there.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::sandbox_lacks_runtime;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Confinement, DriverTrial, Failed, Stray};
use crate::doctor::remedies::Shell;
use crate::doctor::remedies::nodes::{has_declared_rules, pass_nodes, udev_rule};
use crate::finding::Fix;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "device-node-missing",
    explanation: "A node such as `/dev/nvidia-uvm` or `/dev/kfd` does not exist. NVIDIA's are made \
        on first use by `nvidia-modprobe`, which needs to be setuid and cannot work under \
        no_new_privs.",
    detectors: &[
        Detector::Absence(InquiryStep::Obstacle, known_node),
        Detector::Absence(InquiryStep::FailedOpen, observed_node),
    ],
};

const UVM: &str = "/dev/nvidia-uvm";
const SETUID: u32 = 0o4000;

/// A node that the GPU's runtime is known to need.
fn known_node(absence: &Absence) -> Option<Claim> {
    let (gpu, facts, shell) = (absence.gpu?, absence.facts, Shell::new(absence.facts));
    let mut absent = absence.needed_nodes();
    absent.retain(|path| !absence.host.nodes.contains_key(*path));
    let path = *absent.first()?;
    let is_nvidias = path.starts_with("/dev/nvidia");
    // ROCm cannot use a GPU from before Vega, for which the kernel may make no /dev/kfd.
    let is_moot = absent == ["/dev/kfd"] && gpu.old_amd_generation().is_some();
    if is_moot
        || is_nvidias && !has_nvidias_runtime_run(absence)
        || sandbox_lacks_runtime(facts, gpu)
    {
        return None;
    }
    let mut claim = Claim::new(Cost::Obstacle, format!("{path} does not exist"));
    claim.extend_evidence(absence.printed());
    if facts.place.confinement == Confinement::Service && absence.host.nodes.is_empty() {
        claim.add_evidence("This service sees no node of any GPU");
        claim.add_fix(pass_nodes(shell, gpu.vendor, &absent));
    }
    if is_nvidias {
        add_nvidia_causes(&mut claim, absence, absent.contains(&UVM));
    } else if path == "/dev/kfd" {
        claim.add_evidence(
            "ROCm reaches the GPU through that node, which amdgpu makes if the kernel has CONFIG_HSA_AMD",
        );
        let advice = "See what the kernel's compute driver says, and use a kernel that has it";
        claim.add_fix(shell.kernel_log(advice, "kfd"));
    } else {
        let driver = gpu.kernel_driver.as_deref().unwrap_or("drm");
        claim.add_fix(shell.kernel_log("See what the kernel driver says", driver));
    }
    Some(claim)
}

/// NVIDIA's runtime makes the nodes on first use, so without it their absence says nothing.
fn has_nvidias_runtime_run(absence: &Absence) -> bool {
    let has_loaded = |stray: &Stray| {
        stray.trial.runtime() == Some(Runtime::Nvidia) && stray.trial.opened.failure.is_none()
    };
    absence.driver(Runtime::Nvidia).is_some() || absence.facts.strays.iter().any(has_loaded)
}

fn add_nvidia_causes(claim: &mut Claim, absence: &Absence, is_uvm_absent: bool) {
    let (kernel, place) = (&absence.host.kernel, &absence.facts.place);
    let shell = Shell::new(absence.facts);
    let lacks_uvm = |modules: &Option<Vec<String>>| {
        let Some(modules) = modules else { return false };
        is_uvm_absent && !modules.iter().any(|name| name.ends_with("_uvm"))
    };
    if lacks_uvm(&kernel.loaded) {
        claim.add_evidence("The module nvidia_uvm is not loaded");
    }
    if let Some(file) = kernel.blacklisted.get("nvidia_uvm") {
        claim.add_evidence(format!("{file} keeps it from loading"));
        claim.add_fix(shell.in_system(&format!("Take nvidia_uvm out of {file}")));
    } else if lacks_uvm(&kernel.installed) {
        claim.add_evidence("The running kernel has no nvidia_uvm module");
        claim.add_fix(shell.host_advice(
            "Install NVIDIA's complete kernel driver for this kernel, or reboot if the kernel was updated",
        ));
        return;
    }
    if let Some(reason) = why_not_made_on_first_use(absence) {
        claim.add_evidence(reason);
    }
    claim.add_fix(make_nvidia_nodes(absence));
    let is_blocked = absence.host.has_no_new_privileges && !place.is_root;
    if is_blocked && place.confinement == Confinement::Service {
        let advice = "Set NoNewPrivileges=no in the service, and drop the settings that imply it";
        claim.add_fix(shell.in_unit(advice));
    }
}

fn why_not_made_on_first_use(absence: &Absence) -> Option<&'static str> {
    let (host, place) = (absence.host, &absence.facts.place);
    let helper_mode = host.kernel.nvidia.helper_mode;
    if place.is_container() {
        Some(
            "A container cannot make the node, and gets only those that the host has when it starts",
        )
    } else if place.is_root {
        None
    } else if helper_mode.is_some_and(|mode| mode & SETUID == 0) {
        Some("nvidia-modprobe, which would make the node on first use, is not setuid root")
    } else if host.has_no_new_privileges {
        Some(
            "This process has no_new_privs, so the setuid nvidia-modprobe cannot make the node on first use",
        )
    } else if helper_mode.is_none() {
        Some("There is no /usr/bin/nvidia-modprobe to make the node on first use")
    } else {
        None
    }
}

fn make_nvidia_nodes(absence: &Absence) -> Fix {
    let shell = Shell::new(absence.facts);
    if has_declared_rules(shell) {
        return Fix::advice("Add nvidia_uvm to boot.kernelModules, rebuild the system, and reboot");
    }
    let advice = if absence.facts.place.is_container() {
        "Make the nodes now and at each boot, then start the container again with them"
    } else if absence.host.kernel.nvidia.helper_mode.is_none() {
        "Install nvidia-modprobe, then load the module and make its nodes, now and at each boot"
    } else {
        "Load the module and make its nodes, now and at each boot"
    };
    let condition = r#"ACTION=="add", DEVPATH=="/bus/pci/drivers/nvidia""#;
    let effect = r#"RUN+="/usr/bin/nvidia-modprobe -u -c 0""#;
    shell.on_host(advice, |sudo| {
        let at_boot = udev_rule(shell, sudo, "70-nvidia-uvm", condition, effect);
        vec![format!("{sudo}nvidia-modprobe -u -c 0"), at_boot]
    })
}

/// A node that a driver was seen to miss. Drivers look for many nodes that need not exist, so it
/// counts only if the driver names it, or found neither a node nor a device.
pub fn missed_node<'a>(absence: &Absence<'a>) -> Option<(&'a DriverTrial, &'a str)> {
    // A driver without its hardware misses its node too, and that is no fault.
    if absence.gpu.is_none() && absence.facts.has_usable_device() {
        return None;
    }
    for (trial, Failed { path, error, .. }) in absence.failed_calls() {
        if !error.is(&["ENOENT"]) || !absence.may_need_node(path) {
            continue;
        }
        let found_none = trial.watch.as_ref().is_some_and(|watch| watch.opened_nodes.is_empty());
        let may_have_given_up =
            found_none && trial.device_count() == 0 && !absence.words_point_away_from(path);
        if may_have_given_up || observed::complains_of(trial, path) {
            return Some((trial, path));
        }
    }
    None
}

fn observed_node(absence: &Absence) -> Option<Claim> {
    let (trial, path) = missed_node(absence)?;
    let shell = Shell::new(absence.facts);
    let summary = format!("{} looks for {path}, which does not exist", trial.file_name());
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = !observed::complains_of(trial, path);
    claim.extend_evidence(observed::seen(trial));
    if absence.facts.place.is_container() {
        claim.add_fix(pass_nodes(shell, absence.vendor(), &[path]));
    }
    let name = path.rsplit('/').next()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let advice = "Load the kernel driver that makes this node, or use a kernel that has it";
    claim.add_fix(shell.kernel_log(advice, name));
    Some(claim)
}
