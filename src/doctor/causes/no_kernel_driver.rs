//! No kernel driver has taken a GPU.

use super::{Cause, Detector, InquiryStep, wrong_kernel_driver};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::has_makers_runtime;
use crate::doctor::evidence::releases;
use crate::doctor::facts::Gpu;
use crate::doctor::remedies::Shell;
use crate::host::kernel::LinuxKernel;
use crate::knowledge::vendor::{KERNEL_DRIVERS, KernelDriver, Vendor};

pub const CAUSE: Cause = Cause {
    id: "no-kernel-driver",
    explanation: "No kernel driver is bound to a GPU. Doctor looks for `nomodeset`, a blacklist, a \
        missing module or firmware, Secure Boot, and a kernel that is older than the GPU.",
    detectors: &[Detector::Absence(InquiryStep::Obstacle, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let gpu = absence.gpu?;
    // A GPU that is known only by its nodes has a driver that we cannot see.
    let is_known_by_nodes = gpu.pci.is_none() && gpu.model.is_none();
    if gpu.kernel_driver.is_some() || is_known_by_nodes {
        return None;
    }
    let (module, kernel) = (module_for(gpu)?, &absence.host.kernel);
    let shell = Shell::new(absence.facts);
    let summary = format!("The kernel driver {module} has not taken its GPU");
    let mut claim = Claim::new(Cost::Obstacle, summary);
    if let Some((evidence, advice)) = known_reason(absence, gpu, module) {
        claim.add_evidence(evidence);
        claim.add_fix(shell.host_advice(&advice));
    } else if is_loaded(kernel, module) {
        claim.add_evidence(format!("{module} is loaded, but is not bound to this GPU"));
        let advice = "See why: the kernel or its firmware may be older than the GPU";
        claim.add_fix(shell.kernel_log(advice, module));
    } else if gpu.vendor == Vendor::Nvidia
        && !has_makers_runtime(absence.facts, gpu)
        && kernel.installed.is_none()
    {
        claim.add_evidence(
            "No kernel driver is bound to it, and NVIDIA's runtime is not here either",
        );
        claim.add_fix(
            shell.host_advice("Install NVIDIA's driver with its OpenCL runtime, and reboot"),
        );
    } else {
        claim.add_evidence("No kernel driver is bound to it");
        // Intel's modules come only with the kernel, and are signed with it.
        if kernel.has_secure_boot && gpu.vendor != Vendor::Intel {
            claim.add_evidence(
                "Secure Boot is on, so the kernel refuses a module that is not signed with an enrolled key",
            );
            claim.add_fix(shell.host_advice(
                "Install a signed build of the module, or enrol the key that DKMS signs with (mokutil --import), and reboot",
            ));
        }
        claim.add_fix(shell.on_host("Load it, and see why that fails", |sudo| {
            vec![format!("{sudo}modprobe {module}"), format!("{sudo}dmesg | grep -i {module}")]
        }));
    }
    Some(claim)
}

/// The module that should drive the GPU.
fn module_for(gpu: &Gpu) -> Option<&'static str> {
    if let Some(generation) = gpu.intel_generation() {
        return Some(generation.kernel.0);
    }
    if gpu.old_amd_generation().is_some_and(|gfx| gfx < 8) {
        return Some("radeon");
    }
    // On a board, the upstream driver is the one that any kernel can have.
    let mut own = KERNEL_DRIVERS.iter().filter(|driver| driver.vendor == gpu.vendor);
    own.find(|driver| gpu.pci.is_some() || driver.mesa.is_some()).map(|driver| driver.name)
}

fn has_module(modules: &[String], module: &str) -> bool {
    KernelDriver::named(module)
        .is_some_and(|driver| modules.iter().any(|name| driver.is_module(name)))
}

fn is_loaded(kernel: &LinuxKernel, module: &str) -> bool {
    kernel.loaded.as_ref().is_some_and(|loaded| has_module(loaded, module))
}

/// Whether the option on the kernel's command line keeps the module from the GPU.
fn blocks(option: &str, gpu: &Gpu, module: &str) -> bool {
    if let Some((_, list)) = option.split_once("blacklist=") {
        return list.split(',').any(|name| name == module);
    }
    option == "nomodeset" && gpu.vendor != Vendor::Nvidia || option == format!("{module}.modeset=0")
}

/// The evidence and the advice, if the system shows what keeps the module away.
fn known_reason(absence: &Absence, gpu: &Gpu, module: &str) -> Option<(String, String)> {
    let kernel = &absence.host.kernel;
    let release = kernel.release.as_deref().unwrap_or("this kernel");
    if let Some(option) = kernel.boot_options.iter().find(|option| blocks(option, gpu, module)) {
        return Some((
            format!("The kernel was started with {option}"),
            format!("Remove {option} from the kernel's command line, and reboot"),
        ));
    }
    if let Some(generation) = gpu.intel_generation() {
        let (name, (major, minor)) = (generation.name, generation.kernel.1);
        if kernel.version().is_some_and(|own| own < (major, minor)) {
            return Some((
                format!(
                    "It is {name}, which Linux drives from {major}.{minor} on, and this is {release}"
                ),
                format!("Install Linux {major}.{minor} or later, and reboot"),
            ));
        }
    }
    let is_loaded = is_loaded(kernel, module);
    if let (Some(file), false) = (kernel.blacklisted.get(module), is_loaded) {
        return Some((
            format!("{file} blacklists {module}"),
            format!("Take {module} out of {file}, rebuild the initramfs, and reboot"),
        ));
    }
    if let Some(misfit) = releases::nvidia_misfit(absence) {
        return Some(wrong_kernel_driver::describe(misfit));
    }
    if !is_loaded && kernel.installed.as_ref().is_some_and(|all| !has_module(all, module)) {
        return Some((
            format!("Linux {release} has no {module} module installed"),
            format!(
                "Install the {module} kernel driver for this kernel; if DKMS builds it, install the kernel's headers and see `dkms status`"
            ),
        ));
    }
    if kernel.without_firmware.iter().any(|name| name == module) {
        return Some((
            format!("There is no /lib/firmware/{module}"),
            "Install the firmware for this GPU (linux-firmware, or Debian's firmware packages), and reboot".into(),
        ));
    }
    None
}
