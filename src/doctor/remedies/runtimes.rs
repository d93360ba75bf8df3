//! Which runtime would suit a GPU on this release of the system, and how to get it.

use super::{Remedies, Shell};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::has_runtime;
use crate::doctor::evidence::releases::describe_age;
use crate::doctor::evidence::rusticl;
use crate::doctor::facts::{Confinement, Gpu};
use crate::finding::Fix;
use crate::knowledge::generations::{IntelLine, is_vega, nvidia_last_branch};
use crate::knowledge::packages::{Distribution, Package};
use crate::knowledge::runtime::{Runtime, rusticl_since};
use crate::knowledge::vendor::Vendor;
use crate::knowledge::version;
use crate::model::sorting::StableSort;

/// The runtimes that can drive the GPU, the best first.
pub fn suitable(absence: &Absence, gpu: &Gpu) -> Vec<Fix> {
    let shell = Shell::new(absence.facts);
    let mut fixes = Vec::from_iter(first_choice(absence, gpu));
    fixes.extend(use_rusticl(absence, gpu));
    // What the distribution packages is easier to get. NVIDIA's own is far better all the same.
    if gpu.vendor != Vendor::Nvidia {
        fixes.stable_sort_by_key(|fix| fix.commands.is_empty());
    }
    let is_vega = gpu.id_of(Vendor::Amd).is_some_and(is_vega);
    if is_vega && is_clover_of_use(shell, gpu) && !has_runtime(shell.facts, Runtime::Clover) {
        fixes.push(shell.install(Package::Clover));
    }
    let is_hopeless =
        describe_age(gpu).is_some() && fixes.iter().all(|fix| fix.commands.is_empty());
    if is_hopeless && !absence.facts.has_usable_device() {
        fixes.push(shell.cpu_runtime());
    }
    fixes
}

fn is_packaged(shell: Shell, package: Package) -> bool {
    package.name(shell.facts.place.distribution, shell.facts.place.release).is_some()
}

/// Whether this release's package has a version of the runtime that cannot drive the GPU.
fn is_too_old(shell: Shell, package: Package, runtime: Runtime, gpu: &Gpu) -> bool {
    let packaged = package.version(shell.facts.place.distribution, shell.facts.place.release);
    packaged.is_some() && packaged < gpu.oldest_release_of(runtime)
}

/// Clover has only OpenCL 1.1, so it is of no use where the same package has rusticl for the GPU.
fn is_clover_of_use(shell: Shell, gpu: &Gpu) -> bool {
    let has_rusticl = gpu.mesa_driver().is_some() && is_packaged(shell, Package::Rusticl);
    is_packaged(shell, Package::Clover) && !has_rusticl
}

/// The runtime that is made for the GPU, if there is one other than rusticl.
fn first_choice(absence: &Absence, gpu: &Gpu) -> Option<Fix> {
    let shell = Shell::new(absence.facts);
    let suits_maker = gpu.known_kernel_driver().is_none_or(|driver| driver.suits_maker);
    let from_board = |what: &str| {
        shell.in_system(&format!(
            "Install {what}, in the version that matches the kernel driver, and register it with an .icd file"
        ))
    };
    Some(match gpu.vendor {
        Vendor::Intel => match gpu.intel_generation().map(|generation| generation.line) {
            Some(IntelLine::Current) | None => current_neo(shell, gpu),
            Some(IntelLine::Legacy) => shell.install(Package::NeoLegacy),
            Some(IntelLine::Beignet) => shell.install(Package::Beignet),
            Some(IntelLine::None) => return None,
        },
        Vendor::Amd if gpu.old_amd_generation().is_none() && suits_maker => {
            if is_too_old(shell, Package::Rocm, Runtime::Rocm, gpu) {
                newer_rocm(shell)
            } else {
                shell.install(Package::Rocm)
            }
        }
        Vendor::Amd => {
            let is_worth_it = is_clover_of_use(shell, gpu) || gpu.mesa_driver().is_none();
            if !is_worth_it || has_runtime(shell.facts, Runtime::Clover) {
                return None;
            }
            shell.install(Package::Clover)
        }
        Vendor::Nvidia => nvidia(absence, gpu),
        Vendor::Tegra => Fix::advice("Build PoCL with its CUDA device"),
        _ if !suits_maker => return None,
        Vendor::Mali => {
            from_board("Arm's userspace driver (libmali) for this GPU from the board's maker")
        }
        Vendor::Adreno if gpu.mesa_driver().is_none() => {
            from_board("Qualcomm's OpenCL library for Adreno")
        }
        Vendor::VideoCore => shell
            .in_system("Install VC4CL, which drives the VideoCore IV of a Raspberry Pi 3 or older"),
        Vendor::Vivante => {
            from_board("Vivante's OpenCL driver from the board's maker (imx-gpu-viv on i.MX)")
        }
        Vendor::PowerVr => from_board("Imagination's userspace driver from the board's maker"),
        _ => return None,
    })
}

/// Intel's runtime from the distribution, unless that release of it is older than the GPU.
pub fn current_neo(shell: Shell, gpu: &Gpu) -> Fix {
    if is_too_old(shell, Package::Neo, Runtime::Neo, gpu) {
        return newer_neo(shell);
    }
    shell.install(Package::Neo)
}

pub fn newer_neo(shell: Shell) -> Fix {
    shell.in_system("Install a current release of Intel's runtime, as from https://github.com/intel/compute-runtime/releases")
}

fn newer_rocm(shell: Shell) -> Fix {
    let source = Package::Rocm.source().unwrap_or_default();
    shell.in_system(&format!(
        "Install a current release of ROCm, since the distribution's is older than this GPU: {source}"
    ))
}

/// NVIDIA's libraries must match the host's kernel module, so they never come with an image.
pub fn nvidia_from_host(confinement: Confinement) -> Fix {
    Fix::advice(match confinement {
        Confinement::Apptainer => {
            "Start the container with --nv, which brings the host's NVIDIA libraries"
        }
        Confinement::Podman => {
            "Start the container with --device nvidia.com/gpu=all, which brings the host's NVIDIA libraries"
        }
        Confinement::Kubernetes => {
            "Give the pod an nvidia.com/gpu limit and NVIDIA's runtime class, with NVIDIA_DRIVER_CAPABILITIES=compute,utility"
        }
        Confinement::Docker => {
            "Start the container with --gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility"
        }
        _ => {
            "Bring the host's NVIDIA libraries into the container, or install the same version there without its kernel module"
        }
    })
}

/// The library must be of the kernel module's version, and so of its packages' branch and flavour.
fn nvidia(absence: &Absence, gpu: &Gpu) -> Fix {
    let (shell, place) = (Shell::new(absence.facts), &absence.facts.place);
    if gpu.kernel_driver.as_deref() == Some("nouveau") {
        let branch = gpu.id_of(Vendor::Nvidia).and_then(nvidia_last_branch);
        let branch = branch.map_or(String::new(), |(_, last)| format!(" (branch {last} or older)"));
        return shell.host_advice(&format!(
            "Install NVIDIA's own driver{branch} in place of nouveau, with its OpenCL runtime, and reboot"
        ));
    }
    if place.is_container() {
        return nvidia_from_host(place.confinement);
    }
    let module = absence.host.kernel.nvidia.module_version.as_deref();
    let branch = module.and_then(version).map(|(branch, _)| branch);
    let describe = |hint: &str| {
        let version = module.map_or(String::new(), |module| format!(" ({module})"));
        shell.in_system(&format!(
            "Install NVIDIA's OpenCL runtime in the kernel module's version{version}{hint}"
        ))
    };
    // The packages of the same version as the module show where it came from.
    let mut of_module = Vec::new();
    for (name, version) in absence.host.software.packages.iter().flatten() {
        if name.contains("nvidia") && module.is_none_or(|module| version.contains(module)) {
            of_module.push(name.as_str());
        }
    }
    if absence.host.software.packages.is_some() && of_module.is_empty() {
        return describe(", from where that module came: no installed package has its version");
    }
    if let Some(name) = nvidia_package(place.distribution, branch, &of_module) {
        return shell.install_named("NVIDIA's OpenCL runtime", &name);
    }
    match (place.distribution, branch) {
        (Distribution::UBUNTU, Some(branch)) => describe(&format!(
            ": libnvidia-compute-{branch}, or libnvidia-compute-{branch}-server beside a -server driver"
        )),
        (Distribution::DEBIAN, _) => describe(": nvidia-opencl-icd, from non-free"),
        (Distribution::FEDORA, _) => {
            describe(": xorg-x11-drv-nvidia-cuda, if the driver is RPM Fusion's")
        }
        _ => describe(""),
    }
}

/// The package of NVIDIA's runtime that goes with the installed packages of its kernel module.
fn nvidia_package(
    distribution: Distribution,
    branch: Option<u32>,
    of_module: &[&str],
) -> Option<String> {
    match distribution {
        Distribution::UBUNTU => {
            let flavours = [format!("-{}-server", branch?), format!("-{}", branch?)];
            let is_installed =
                |flavour: &&String| of_module.iter().any(|name| name.contains(*flavour));
            Some(format!("libnvidia-compute{}", flavours.iter().find(is_installed)?))
        }
        Distribution::DEBIAN => of_module.iter().find_map(|name| {
            let parts = ["-open-kernel-dkms", "-kernel-dkms", "-kernel-support", "-driver"];
            Some(format!("{}-opencl-icd", parts.iter().find_map(|part| name.strip_suffix(part))?))
        }),
        Distribution::ARCH => {
            // The old branches have names such as nvidia-470xx-dkms, and are not in its repositories.
            let mut words = of_module.iter().flat_map(|name| name.split('-'));
            if words.any(|word| word.ends_with("xx")) { None } else { Some("opencl-nvidia".into()) }
        }
        _ => None,
    }
}

/// Gets rusticl and enables it for the GPU. `None` if it has no driver for it, or that is enabled.
pub fn use_rusticl(absence: &Absence, gpu: &Gpu) -> Option<Fix> {
    let (facts, shell, name) = (absence.facts, Shell::new(absence.facts), gpu.mesa_driver()?);
    let release = match rusticl_since(name) {
        Some((major, minor)) => format!("{major}.{minor} or later"),
        None => "a current release".into(),
    };
    let get_newer = shell
        .in_system(&format!("Install Mesa's rusticl, {release}, and set RUSTICL_ENABLE={name}"));
    let change = rusticl::enable(facts, name);
    if rusticl::describe_lack(absence, name).is_some() {
        // A distribution may have added the driver to an older Mesa, which the trial would show.
        return Some(get_newer.trying(change));
    }
    let enable = shell.change("Use Mesa's rusticl", change);
    if has_runtime(facts, Runtime::Rusticl) {
        return if rusticl::is_enabled(facts, name) { None } else { Some(enable) };
    }
    let package = if name == "iris" { Package::RusticlIris } else { Package::Rusticl };
    if !is_packaged(shell, package) || is_too_old(shell, package, Runtime::Rusticl, gpu) {
        return Some(get_newer);
    }
    let mut install = shell.install(package);
    if install.commands.is_empty() {
        install.advice += &format!(", and set RUSTICL_ENABLE={name}");
    } else {
        install.commands.extend(enable.commands);
        (install.lasting, install.sets_variables) = (enable.lasting, enable.sets_variables);
    }
    Some(install)
}

pub fn switch_to_amdgpu(shell: Shell) -> Fix {
    shell.host_advice(
        "Move the GPU from radeon to amdgpu: boot with radeon.si_support=0 radeon.cik_support=0 amdgpu.si_support=1 amdgpu.cik_support=1",
    )
}

pub fn switch_to_i915(shell: Shell) -> Fix {
    shell.host_advice("Give the GPU back to i915: remove the force_probe options, and reboot")
}

/// Where to look when the evidence shows no cause that we know how to mend.
pub fn next_steps(absence: &Absence) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if let Some(module) = absence.gpu.and_then(|gpu| gpu.kernel_driver.as_deref()) {
        let word = if module == "nvidia" { "NVRM" } else { module };
        fixes.push(Shell::new(absence.facts).kernel_log("Look next at the kernel's log", word));
    }
    let tool = match absence.drivers.first().and_then(|driver| driver.runtime()) {
        Some(Runtime::Nvidia) => Some(
            "See whether `nvidia-smi` shows the GPU, and whether MIG is on without an instance",
        ),
        Some(Runtime::Rocm) => Some("See whether `rocminfo` lists the GPU"),
        Some(Runtime::Neo) => {
            Some("See whether a current release of Intel's runtime finds the GPU")
        }
        _ => None,
    };
    fixes.extend(tool.map(Fix::advice));
    fixes.push(Fix::advice("Report it to the driver's maker, with `clinfo doctor --markdown`"));
    fixes
}

/// Follows doctor's advice for every GPU and packaged runtime in the data.
#[cfg(test)]
mod tests {
    use crate::doctor::{Diagnosis, load};
    use crate::knowledge::generations::{amd, intel, mesa_for_intel, neo_for};
    use crate::knowledge::packages::{Package, packages_with_versions};
    use serde_json::{Value, json};

    fn gpu(vendor: &str, device_id: u32, kernel_driver: &str, kfd_target: Option<u32>) -> Value {
        json!({
            "vendor": vendor, "kernel_driver": kernel_driver, "kfd_target": kfd_target,
            "pci": {"address": "0000:03:00.0", "vendor_id": 0, "device_id": device_id},
        })
    }

    /// One GPU of each kind that the data tells apart.
    fn gpus() -> Vec<Value> {
        let (mut gpus, mut kinds) = (Vec::new(), Vec::new());
        for id in 0..=0xffff {
            if amd(id).is_some_and(|generation| generation.target.is_some()) {
                gpus.push(gpu("amd", id, "amdgpu", None));
            }
            let Some(generation) = intel(id) else { continue };
            let kind = (generation.name, neo_for(id), mesa_for_intel(id));
            if !kinds.contains(&kind) {
                kinds.push(kind);
                gpus.extend(["i915", "xe"].map(|driver| gpu("intel", id, driver, None)));
            }
        }
        for target in [90006, 90402, 90500, 100100, 100300, 110000, 110501, 110503, 120001] {
            gpus.push(gpu("amd", 0xffff, "amdgpu", Some(target)));
        }
        gpus
    }

    fn diagnose(case: &Value) -> Diagnosis {
        let saved = json!({"clinfo_doctor_facts": 1, "case": case});
        Diagnosis::of(&load(saved.to_string().as_bytes()).unwrap())
    }

    #[test]
    fn no_package_is_advised_and_then_called_too_old() {
        let gpus = gpus();
        for (package, distribution, release) in packages_with_versions() {
            let name = package.name(distribution, Some(release)).unwrap();
            let (major, minor) = package.version(distribution, Some(release)).unwrap();
            let library = match package {
                Package::Neo => "libigdrcl.so",
                Package::Rocm => "libamdocl64.so",
                Package::Rusticl | Package::RusticlIris => "libRusticlOpenCL.so.1",
                _ => panic!("add the library of {package:?}"),
            };
            let advice = format!("Install {}", package.description());
            let mut times_advised = 0;
            for gpu in &gpus {
                let mut case = json!({
                    "facts": {
                        "loader": {"path": "libOpenCL.so.1", "search": {}},
                        "gpus": [gpu], "are_gpus_known": true,
                        "place": {"distribution": distribution.name(), "release": release},
                    },
                    "system": {"os": "linux", "host": {"nodes": {"/dev/kfd": {}}}},
                });
                let mut fixes =
                    diagnose(&case).findings.into_iter().flat_map(|finding| finding.fixes);
                if !fixes.any(|fix| fix.advice == advice && !fix.commands.is_empty()) {
                    continue;
                }
                times_advised += 1;

                // The user installs it, and for some other reason it offers no device.
                let installed = json!({name: format!("{major}.{minor}")});
                case["system"]["host"]["software"] = json!({"packages": installed});
                case["facts"]["drivers"] = json!([{
                    "source": {"file": "a.icd"}, "name": library, "platforms": [], "rivals": [],
                    "trial": {"library": library, "opened": {"platform_count": 0}},
                }]);
                let findings = json!(diagnose(&case).findings).to_string();
                for verdict in ["is older than this GPU, and", "is too old", "which came in"] {
                    assert!(!findings.contains(verdict), "{name} in {case}: {findings}");
                }
            }
            assert!(times_advised > 0, "{name} of {distribution:?} suits no GPU");
        }
    }
}
