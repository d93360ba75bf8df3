//! Which release of a runtime is installed, and which GPUs are too old for it.

use super::absence::Absence;
use super::drivers::all_trials;
use crate::doctor::facts::{Facts, Gpu, RegisteredDriver};
use crate::host::kernel::is_dotted_version;
use crate::knowledge::generations::{IntelLine, nvidia_last_branch, nvidia_needs_open_module};
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;
use crate::knowledge::{ReleaseNumber, version};

/// The release of Intel's runtime, from its package or else from its library's name.
pub fn neo_version(absence: &Absence) -> Option<ReleaseNumber> {
    if let Some(packaged) = absence.host.software.version_of(Runtime::Neo) {
        return Some(packaged);
    }
    let file = absence.driver(Runtime::Neo)?.trial.file.as_ref()?;
    // A release starts with its year, and the first was in 2018. A smaller number is a soname.
    version(file.rsplit_once(".so.")?.1).filter(|(year, _)| *year >= 18)
}

/// The release of ROCm, from the driver's path, from `/opt/rocm`, or from a package.
pub fn rocm_version(absence: &Absence, driver: &RegisteredDriver) -> Option<ReleaseNumber> {
    let software = &absence.host.software;
    let in_path =
        driver.trial.file.as_ref().and_then(|file| version(file.rsplit_once("/rocm-")?.1));
    in_path.or(software.rocm_version).or(software.version_of(Runtime::Rocm))
}

pub fn describe_neo((year, week): ReleaseNumber) -> String {
    format!("The installed release of Intel's runtime is {year}.{week:02}")
}

pub fn describe_rocm((major, minor): ReleaseNumber) -> String {
    format!("The installed release of ROCm is {major}.{minor}")
}

/// The release of the runtime that should offer the GPU, as evidence.
pub fn describe_runtime(absence: &Absence) -> Option<String> {
    if absence.driver(Runtime::Neo).is_some() {
        return neo_version(absence).map(describe_neo);
    }
    rocm_version(absence, absence.driver(Runtime::Rocm)?).map(describe_rocm)
}

/// The kernel's release, as evidence.
pub fn describe_kernel(absence: &Absence) -> Option<String> {
    Some(format!("The kernel is {}", absence.host.kernel.release.as_ref()?))
}

/// What narrows the choice of runtimes for an old GPU, as evidence.
pub fn describe_age(gpu: &Gpu) -> Option<String> {
    if let Some(generation) = gpu.intel_generation() {
        let consequence = match generation.line {
            IntelLine::None => "has no OpenCL",
            IntelLine::Beignet => "neither Intel's runtime nor rusticl supports",
            IntelLine::Legacy => "Intel's runtime dropped in 24.35",
            IntelLine::Current => return None,
        };
        return Some(format!("It is {}, which {consequence}", generation.name));
    }
    let sentence = match (gpu.old_amd_generation(), gpu.kernel_driver.as_deref()) {
        (Some(5), _) => "It is older than GCN, so neither ROCm nor rusticl supports it",
        (Some(gfx), _) => {
            return Some(format!("It is gfx{gfx}, and current ROCm needs gfx9 or later"));
        }
        (_, Some("lima")) => "It is a Mali-400 or Mali-450, which has no OpenCL",
        (_, Some("gk20a" | "nvgpu")) => "NVIDIA offers CUDA for Tegra and Jetson, but no OpenCL",
        (_, Some("nouveau")) => "Its kernel driver is nouveau, which NVIDIA's runtime cannot use",
        _ => return None,
    };
    Some(sentence.into())
}

/// The file of NVIDIA's runtime, and the version in which its real name ends.
pub fn nvidia_library(facts: &Facts) -> Option<(&str, &str)> {
    let mut trials = all_trials(facts).filter(|trial| trial.runtime() == Some(Runtime::Nvidia));
    let file = trials.find_map(|trial| trial.file.as_deref())?;
    let (_, version) = file.rsplit_once(".so.")?;
    if is_dotted_version(version) { Some((file, version)) } else { None }
}

/// Why the installed build of NVIDIA's driver cannot drive a GPU.
pub enum NvidiaMisfit<'a> {
    /// The GPU's generation was dropped after the branch `last`.
    Dropped {
        generation: &'a str,
        last: u32,
        installed: &'a str,
    },
    NeedsProprietaryModule {
        generation: &'a str,
    },
    NeedsOpenModule,
}

pub fn nvidia_misfit<'a>(absence: &Absence<'a>) -> Option<NvidiaMisfit<'a>> {
    let id = absence.gpu?.id_of(Vendor::Nvidia)?;
    let nvidia = &absence.host.kernel.nvidia;
    let installed = match &nvidia.module_version {
        Some(module) => module,
        None => nvidia_library(absence.facts)?.1,
    };
    let is_proprietary = nvidia.module_version.is_some() && !nvidia.is_open_module;
    match nvidia_last_branch(id) {
        Some((generation, last)) if version(installed)?.0 > last => {
            Some(NvidiaMisfit::Dropped { generation, last, installed })
        }
        Some((generation, _)) if nvidia.is_open_module => {
            Some(NvidiaMisfit::NeedsProprietaryModule { generation })
        }
        None if nvidia_needs_open_module(id) && is_proprietary => {
            Some(NvidiaMisfit::NeedsOpenModule)
        }
        _ => None,
    }
}
