//! Loaders, registry values and display adapters on Windows.

use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::working_twin;
use crate::doctor::facts::{Facts, Gpu};
use crate::doctor::remedies::PowerShell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::vendor::Vendor;
use crate::probe::windows_setup::{Adapter, WindowsRegistration, WindowsSkipped};

/// Device Manager's code for a device that somebody has switched off.
pub const DISABLED: u32 = 22;

/// What is wrong with the files of the loaders on the search path, as evidence.
pub fn loader_defects(shell: PowerShell) -> Vec<String> {
    let loaders = shell.host.loaders.iter();
    loaders.filter_map(|path| Some(shell.host.defect_of(path)?.describe(path))).collect()
}

pub fn install_loader() -> Fix {
    Fix::advice(
        "Install the graphics driver from the GPU's maker, which puts OpenCL.dll into System32",
    )
}

pub fn reinstall_driver() -> Fix {
    Fix::advice("Reinstall the driver, or update it")
}

pub fn install_graphics_driver(gpu: &Gpu) -> Fix {
    let page = match gpu.vendor {
        Vendor::Amd => "https://www.amd.com/en/support",
        Vendor::Intel => "https://www.intel.com/content/www/us/en/download-center/home.html",
        _ => "https://www.nvidia.com/Download/index.aspx",
    };
    let advice =
        format!("Install {}'s current graphics driver, which includes OpenCL", gpu.vendor.name());
    Fix::new(advice, [format!("Start-Process '{page}'")])
}

/// The claim about a driver that programs do not get. Old drivers leave values behind, which do no
/// harm while every GPU has a device.
pub fn lost_driver(facts: &Facts, summary: String) -> Claim {
    if facts.has_usable_device() && facts.missing_gpus().is_empty() {
        Claim::aside(Cost::Nuisance, summary)
    } else {
        Claim::new(Cost::Failure, summary)
    }
}

/// As `lost_driver`, for one that the loader tries. `what` is what is wrong with its library.
pub fn dropped_driver(facts: &Facts, entry: &WindowsRegistration, what: &str) -> Claim {
    let mut claim = lost_driver(facts, format!("{} {what}", entry.library));
    claim.add_evidence(format!("{} names it", entry.source));
    claim
}

/// The entries that the loader does not even try, and whose library nothing else names.
pub fn skipped_entries<'a>(
    shell: PowerShell<'a>,
) -> Vec<(&'a WindowsRegistration, &'a WindowsSkipped)> {
    let mut all = Vec::new();
    for entry in &shell.host.setup.registrations {
        let Some(skipped) = &entry.skipped else { continue };
        let is_tried = shell
            .facts
            .drivers
            .iter()
            .any(|driver| driver.name.eq_ignore_ascii_case(&entry.library));
        if !is_tried && !entry.library.is_empty() {
            all.push((entry, skipped));
        }
    }
    all
}

/// The GPUs that some runtime could drive, each with what Device Manager says of it.
pub fn adapters<'a>(shell: PowerShell<'a>) -> Vec<(&'a Gpu, &'a Adapter)> {
    let all = shell.facts.gpus.iter().zip(&shell.host.setup.adapters);
    all.filter(|(gpu, _)| gpu.vendor != Vendor::Other).collect()
}

pub fn lacks_makers_driver(adapter: &Adapter) -> bool {
    adapter.service.as_ref().is_none_or(|service| service.eq_ignore_ascii_case("BasicDisplay"))
}

fn is_out_of_order(adapter: &Adapter) -> bool {
    adapter.needs_restart || adapter.problem.is_some() || lacks_makers_driver(adapter)
}

/// The claims about GPUs that have no device although Windows is content with them. `describe` gets
/// the entry in which the GPU's graphics driver names its OpenCL driver.
pub fn idle_gpus(
    case: &Case,
    describe: fn(&Gpu, Option<&WindowsRegistration>) -> Option<Claim>,
) -> Vec<Claim> {
    let Some(shell) = PowerShell::of(case) else { return Vec::new() };
    if !shell.facts.listing.problems.is_empty() {
        return Vec::new();
    }
    let (adapters, missing) = (adapters(shell), shell.facts.missing_gpus());
    let mut claims = Vec::new();
    for &(gpu, adapter) in &adapters {
        let is_missing = missing.iter().any(|other| std::ptr::eq(*other, gpu));
        // Of two GPUs of one maker, it may be the sound one that seems to be missing.
        let is_any_out_of_order = adapters
            .iter()
            .any(|(other, adapter)| other.vendor == gpu.vendor && is_out_of_order(adapter));
        if !is_missing || is_any_out_of_order {
            continue;
        }
        let Some(mut claim) = describe(gpu, shell.host.registration_by(adapter)) else { continue };
        if let Some(version) = &adapter.driver_version {
            claim.add_evidence(format!("Its driver has version {version}"));
        }
        if working_twin(shell.facts, gpu).is_some() {
            claim.cost = Cost::Failure;
            claim.add_evidence("Another card of the same model has a device");
        }
        claim.add_fix(install_graphics_driver(gpu));
        claims.push(claim);
    }
    claims
}
