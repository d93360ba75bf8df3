//! Variables to try a worker without, variables to try it with, and what came of that.

use super::observed;
use crate::doctor::facts::{
    Change, Confinement, DeviceFacts, DriverStatus, DriverTrial, Facts, Gpu, RegisteredDriver,
};
use crate::knowledge::generations::amd_stand_in;
use crate::knowledge::variables::{
    DIRECTORIES, HIDING, LOGGING, OF_LOADERS, is_known, may_be_private_or_inert,
};
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Problem, ProblemKind};

/// The variables whose entries can be taken out one by one.
const LISTS: [&str; 3] = ["OPENCL_LAYERS", "LD_PRELOAD", "LD_LIBRARY_PATH"];
/// What every program asks on its way to a device.
const LISTING_CALLS: [&str; 5] =
    ["clGetPlatformIDs", "clGetDeviceIDs", "CL_PLATFORM_NAME", "CL_DEVICE_NAME", "CL_DEVICE_TYPE"];
/// The variables that people set to get a GPU. `OCL_ICD_VENDORS` is more often set to leave one out.
const ENABLERS: [&str; 6] = [
    "RUSTICL_ENABLE",
    "HSA_OVERRIDE_GFX_VERSION",
    "ROC_ENABLE_PRE_VEGA",
    "OverrideGpuAddressSpace",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_ASSUME_ICD_EXTENSION",
];
/// The most settings that are taken from drivers' messages.
const MOST_SUGGESTIONS: usize = 4;

/// What a removal does without.
#[derive(Clone, Copy, PartialEq)]
pub enum Removed {
    Layer,
    /// A list of the devices that a runtime may offer.
    DeviceFilter,
    /// The directory of the loader in use, so that another loader is used.
    LoaderDirectory,
    OtherSetting,
}

/// Something in the environment to do without.
pub struct Removal {
    pub removed: Removed,
    variable: String,
    /// What is removed, as the subject of a sentence.
    pub subject: String,
    pub advice: String,
    pub change: Change,
}

/// A setting that is known to help some drivers.
pub struct Workaround {
    pub change: Change,
    pub reason: &'static str,
}

/// The changes that are worth a trial whenever something fails.
pub fn changes_to_try(facts: &Facts) -> Vec<Change> {
    let added = workarounds(facts).into_iter().map(|workaround| workaround.change);
    added.chain(removals(facts).into_iter().map(|removal| removal.change)).collect()
}

/// The variables of this shell that a GPU which works may depend on. A container, a job or a service
/// has its own environment, which all of its programs get.
pub fn enablers(facts: &Facts) -> Vec<&'static str> {
    let is_own_environment = facts.place.confinement != Confinement::None || facts.place.is_job;
    let has_gpu = |driver: &&RegisteredDriver| {
        facts.devices_of(driver).any(|device| device.is_gpu && device.is_usable())
    };
    let drivers: Vec<_> = facts.drivers.iter().filter(has_gpu).collect();
    if is_own_environment || drivers.is_empty() {
        return Vec::new();
    }
    let mut names = Vec::from(ENABLERS);
    // Many shells set the library path, so it is tried only if a driver is found through it.
    let directories = facts.variable("LD_LIBRARY_PATH").unwrap_or_default().split(':');
    let mut directories = directories.filter(|directory| !directory.is_empty());
    let has_driver = |directory: &str| {
        let mut names =
            drivers.iter().flat_map(|driver| driver.trial.aliases.iter().chain(&driver.trial.file));
        names.any(|name| name.starts_with(directory))
    };
    if directories.any(has_driver) {
        names.push("LD_LIBRARY_PATH");
    }
    names.retain(|name| facts.variable(name).is_some());
    names
}

/// `gone` is the variable's whole value, or one of its entries.
fn removal(facts: &Facts, name: &str, gone: &str, advice: String, change: Change) -> Removal {
    let loader = facts.loader.path.as_ref().and_then(|path| path.rsplit_once('/'));
    let has_loader =
        |entry: &str| loader.is_some_and(|(directory, _)| directory == entry.trim_end_matches('/'));
    let (removed, subject) = if name == "OPENCL_LAYERS" {
        (Removed::Layer, format!("The layer {gone} in {name}"))
    } else if gone.split(':').any(has_loader) {
        (Removed::LoaderDirectory, format!("The loader that {gone} in {name} brings"))
    } else if LISTS.contains(&name) {
        (Removed::OtherSetting, format!("{gone} in {name}"))
    } else if is_device_filter(name) {
        (Removed::DeviceFilter, format!("{name}={gone}"))
    } else {
        (Removed::OtherSetting, format!("{name}={gone}"))
    };
    Removal { removed, variable: name.into(), subject, advice, change }
}

fn is_device_filter(name: &str) -> bool {
    HIDING.iter().any(|(_, filter)| *filter == name)
}

/// For each variable, the smallest removal first.
pub fn removals(facts: &Facts) -> Vec<Removal> {
    let mut all = Vec::new();
    for (name, value) in &facts.variables {
        let name = name.as_str();
        // The GPUs that a scheduler hides belong to other jobs.
        let is_schedulers = is_device_filter(name) && facts.place.is_job;
        if OF_LOADERS.contains(&name) || DIRECTORIES.contains(&name) || is_schedulers {
            continue;
        }
        let entries: Vec<_> = value.split(':').collect();
        if LISTS.contains(&name) && entries.len() > 1 {
            for entry in entries.iter().filter(|entry| !entry.is_empty()) {
                let rest: Vec<_> =
                    entries.iter().filter(|other| *other != entry).copied().collect();
                let change = Change::set(name, &rest.join(":"));
                all.push(removal(facts, name, entry, format!("Take it out of {name}"), change));
            }
        }
        all.push(removal(facts, name, value, format!("Unset {name}"), Change::unset(name)));
    }
    all.extend(all_settings(facts, &all));
    if !facts.loader.layer_files.is_empty() {
        all.push(Removal {
            removed: Removed::Layer,
            variable: "OPENCL_LAYER_PATH".into(),
            subject: format!("The layer in {}", facts.loader.layer_files.join(" or ")),
            advice: "Do without those layers, and then update or uninstall the one at fault".into(),
            change: Change::set("OPENCL_LAYER_PATH", "/dev/null"),
        });
    }
    all
}

/// Doing without all of several settings, if doing without no one of them was seen to help.
fn all_settings(facts: &Facts, single: &[Removal]) -> Option<Removal> {
    let mut change = Change::default();
    for Removal { removed, variable, .. } in single {
        // The name of a private variable is forgotten unless it is at fault by itself.
        let is_setting = *removed == Removed::OtherSetting && is_known(variable);
        if is_setting && !ENABLERS.contains(&variable.as_str()) {
            change = change.and(variable, None);
        }
    }
    if change.variables.len() < 2 || single.iter().any(|removal| is_cure(facts, &removal.change)) {
        return None;
    }
    let names = Vec::from_iter(change.variables.keys().cloned()).join(", ");
    let (subject, advice) = (format!("More than one of {names}"), "Unset them".into());
    Some(Removal { removed: Removed::OtherSetting, variable: names, subject, advice, change })
}

/// For each variable, the smallest removal that was seen to cure something.
pub fn helpful_removals(facts: &Facts) -> Vec<Removal> {
    let mut all = removals(facts);
    all.retain(|removal| is_cure(facts, &removal.change));
    all.dedup_by(|later, earlier| later.variable == earlier.variable);
    all
}

/// Whether the change brings a device, or ends a fault in another way than by losing the driver.
pub fn is_cure(facts: &Facts, change: &Change) -> bool {
    let Some(effect) = facts.effect(change) else { return false };
    // Without its enabler, a driver does not even try the device on which it fails.
    let switches_off = change.variables.keys().any(|name| ENABLERS.contains(&name.as_str()));
    let loses_nothing = effect.lost.is_empty() && !effect.lists_less && !switches_off;
    effect.helps() && (!effect.gained.is_empty() || loses_nothing)
}

/// The variables that make a driver try a device, and without which it was seen not to fail.
pub fn enablers_of_fault(facts: &Facts) -> Vec<&'static str> {
    let mut names = Vec::from(ENABLERS);
    names.retain(|name| {
        facts.effect(&Change::unset(name)).is_some_and(|effect| effect.has_fewer_problems)
    });
    names
}

/// Whether the change was seen to cost a device that programs get today.
pub fn costs_a_device(facts: &Facts, change: &Change) -> bool {
    // Our listing leaves out a driver that dies while the devices are listed. Programs die with it.
    let stops_programs = |problem: &Problem| {
        let is_in_listing = |call: &str| LISTING_CALLS.iter().any(|part| call.contains(part));
        problem.kind != ProblemKind::ListFailed && problem.call.as_deref().is_none_or(is_in_listing)
    };
    let Some(effect) = facts.effect(change) else { return false };
    !effect.lost.is_empty() && !facts.listing.problems.iter().any(stops_programs)
}

/// Whether the driver has a device after the change that it lacks now.
pub fn helps_driver(facts: &Facts, change: &Change, trial: &DriverTrial) -> bool {
    let Some(effect) = facts.effect(change) else { return false };
    effect.gained.iter().any(|(platform, _)| trial.serves(platform))
}

/// Whether the change brings a device that may be this GPU.
pub fn brings_gpu(facts: &Facts, change: &Change, gpu: &Gpu) -> bool {
    let Some(effect) = facts.effect(change) else { return false };
    let is_at = |gpu: &Gpu, device: &DeviceFacts| match (&gpu.pci, &device.pci_address) {
        (Some(pci), Some(address)) => pci.address.ends_with(address),
        _ => false,
    };
    let may_be_it = |device: &DeviceFacts| {
        let is_placed = facts.gpus.iter().any(|gpu| is_at(gpu, device));
        if is_placed { is_at(gpu, device) } else { gpu.may_be(device) }
    };
    effect.helps() && effect.gained.iter().any(|(_, device)| may_be_it(device))
}

/// The removal after which this driver has a device that it lacks now.
pub fn cure_of_driver(facts: &Facts, driver: &RegisteredDriver) -> Option<Removal> {
    let mut helpful = helpful_removals(facts).into_iter();
    helpful.find(|removal| helps_driver(facts, &removal.change, &driver.trial))
}

/// Whether some removal mends the driver of this device.
pub fn is_device_cured(facts: &Facts, device: &DeviceFacts) -> bool {
    facts.driver_of(device).is_some_and(|driver| cure_of_driver(facts, driver).is_some())
}

/// Whether some removal makes the problem go away, so that it is not the driver's own.
pub fn is_cured(facts: &Facts, problem: &Problem) -> bool {
    let is_same = |other: &Problem| other.kind == problem.kind && other.drivers == problem.drivers;
    let helpful = helpful_removals(facts);
    facts.experiments.iter().any(|experiment| {
        helpful.iter().any(|removal| removal.change == experiment.change)
            && !experiment.outcome.problems.iter().any(is_same)
    })
}

/// What ails the drivers that the change helps, as evidence.
pub fn symptoms(facts: &Facts, change: &Change) -> Vec<String> {
    let mut lines = Vec::new();
    for driver in facts.drivers.iter().filter(|driver| helps_driver(facts, change, &driver.trial)) {
        let trial = &driver.trial;
        lines.extend(observed::printed(trial));
        lines
            .extend(observed::failed_loads(trial).map(|load| observed::describe_load(trial, load)));
        if let DriverStatus::Unloadable(error) = facts.status(driver) {
            lines.push(format!("{} does not load: {error}", trial.file_name()));
        }
    }
    lines
}

/// Puts an entry at the start of a list such as `LD_LIBRARY_PATH`, and keeps what is there.
pub fn prepend(facts: &Facts, name: &str, entry: &str) -> Change {
    match facts.variable(name) {
        None | Some("") => Change::set(name, entry),
        Some(present) => Change::set(name, &format!("{entry}:{present}")),
    }
}

pub fn neo_address_space() -> Change {
    Change::set("NEOReadDebugKeys", "1").and("OverrideGpuAddressSpace", Some("48"))
}

pub fn rocm_pre_vega() -> Change {
    Change::set("ROC_ENABLE_PRE_VEGA", "1")
}

/// Settings that are known to help, and those that a driver itself suggests.
pub fn workarounds(facts: &Facts) -> Vec<Workaround> {
    let mut all = Vec::new();
    let mut add = |change, reason| all.push(Workaround { change, reason });
    for gpu in facts.missing_gpus() {
        if gpu.vendor == Vendor::Intel {
            let reason = "The runtime misjudges the GPU's address space; a newer release may not";
            add(neo_address_space(), reason);
        }
        if gpu.old_amd_generation().is_some() {
            add(rocm_pre_vega(), "ROCm leaves out GPUs older than Vega unless it is told");
        }
        if let Some(version) = gpu.kfd_target.and_then(amd_stand_in) {
            let reason = "This ROCm does not know the GPU, but can treat it as a close relative";
            add(Change::set("HSA_OVERRIDE_GFX_VERSION", version), reason);
        }
    }
    for vendor in [Vendor::Nvidia, Vendor::Amd, Vendor::Intel] {
        for change in each_gpu_alone(facts, vendor) {
            add(change, "One GPU keeps the runtime from the others");
        }
    }
    let is_ocl_icd = facts.loader.search.as_ref().is_some_and(|search| search.is_ocl_icd);
    let is_in_loader = |problem: &Problem| problem.call.as_deref() == Some("clGetPlatformIDs");
    if is_ocl_icd && facts.listing.problems.iter().any(is_in_loader) {
        let reason =
            "The fault is in ocl-icd's sorting of the platforms; a newer loader may not have it";
        add(Change::set("OCL_ICD_PLATFORM_SORT", "none"), reason);
    }
    let output = facts.drivers.iter().flat_map(|driver| observed::output(&driver.trial));
    for change in output.flat_map(|line| settings_in(line)).take(MOST_SUGGESTIONS) {
        add(change, "The driver's own message names it");
    }
    all
}

/// Shows a runtime that offers none of its GPUs each of them alone, unless somebody has chosen
/// among them already.
fn each_gpu_alone(facts: &Facts, vendor: Vendor) -> Vec<Change> {
    let count = facts.gpus.iter().filter(|gpu| gpu.vendor == vendor).count();
    let filters: Vec<_> =
        HIDING.iter().filter(|(owner, _)| *owner == vendor).map(|(_, name)| *name).collect();
    let is_chosen = facts.place.is_job || filters.iter().any(|name| facts.variable(name).is_some());
    let Some(filter) = filters.first() else { return Vec::new() };
    if count < 2 || is_chosen || facts.has_gpu_device_of(vendor) {
        return Vec::new();
    }
    (0..count).map(|index| Change::set(filter, &index.to_string())).collect()
}

/// Each harmless `NAME=value` in a line that tells the reader to set something.
fn settings_in(line: &str) -> Vec<Change> {
    if !observed::mentions(line, &["set", "export", "try", "use"]) {
        return Vec::new();
    }
    let mut settings = Vec::new();
    for word in line.split_whitespace() {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let Some((name, value)) = word.split_once('=') else { continue };
        let is_plain_value = value.chars().all(|c| c.is_ascii_alphanumeric() || "._,-".contains(c));
        if is_drivers_variable(name) && is_plain_value {
            settings.push(Change::set(name, value));
        }
    }
    settings
}

fn is_drivers_variable(name: &str) -> bool {
    name.contains('_')
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        && !name.starts_with("LD_")
        && !may_be_private_or_inert(name)
        && !OF_LOADERS.contains(&name)
        && LOGGING.iter().all(|(logging, _)| *logging != name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_tried_without_each_entry_and_then_without_all() {
        let mut facts = Facts::default();
        facts.variables.insert("OPENCL_LAYERS".into(), "a.so:b.so".into());
        facts.variables.insert("OCL_ICD_VENDORS".into(), "/vendors".into());
        let changes: Vec<_> = removals(&facts).into_iter().map(|removal| removal.change).collect();
        let set = |value| Change::set("OPENCL_LAYERS", value);
        assert_eq!(changes, [set("b.so"), set("a.so"), Change::unset("OPENCL_LAYERS")]);
    }

    #[test]
    fn a_job_never_looks_at_the_gpus_of_other_jobs() {
        let mut facts = Facts::default();
        facts.variables.insert("CUDA_VISIBLE_DEVICES".into(), "1".into());
        assert_eq!(removals(&facts).len(), 1);
        facts.place.is_job = true;
        assert!(removals(&facts).is_empty());
    }

    #[test]
    fn only_harmless_advice_of_a_driver_is_taken() {
        let line = "experimental GPU: set 'ACME_ALLOW=1', or LD_PRELOAD=x or ACME_RUN=$(id)x.";
        assert_eq!(settings_in(line), [Change::set("ACME_ALLOW", "1")]);
        assert_eq!(settings_in("GPU_COUNT=0"), []);
    }
}
