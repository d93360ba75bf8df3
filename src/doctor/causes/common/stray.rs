//! Drivers that the loader never hears of.

use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::drivers::{has_runtime, is_wanted};
use crate::doctor::evidence::observed::device_names;
use crate::doctor::facts::{
    DeviceFacts, DriverStatus, DriverTrial, Facts, Named, RegisteredDriver, Search, Stray,
};

/// The strays that are not also registered under another name.
pub fn unregistered(facts: &Facts) -> impl Iterator<Item = &Stray> {
    facts.strays.iter().filter(|stray| {
        let file = &stray.trial.file;
        file.is_none() || facts.drivers.iter().all(|driver| driver.trial.file != *file)
    })
}

/// What the driver offers alone, and applications do not see.
fn lost_devices<'a>(
    facts: &'a Facts,
    trial: &'a DriverTrial,
) -> impl Iterator<Item = &'a DeviceFacts> {
    let is_listed =
        |device: &DeviceFacts| facts.listing.devices().any(|seen| seen.name == device.name);
    trial.alone.devices().filter(move |device| !is_listed(device))
}

/// Whether the driver has a device that applications lack, or is the runtime of a GPU that has none.
pub fn is_missed(facts: &Facts, trial: &DriverTrial) -> bool {
    if lost_devices(facts, trial).next().is_some() {
        return true;
    }
    let Some(runtime) = trial.runtime() else { return false };
    let Some(vendor) = runtime.vendor() else { return false };
    !has_runtime(facts, runtime)
        && !facts.has_gpu_device_of(vendor)
        && facts.gpus.iter().any(|gpu| gpu.vendor == vendor)
}

/// The claim about these strays, with no evidence or fixes yet.
pub fn claim(facts: &Facts, summary: String, strays: &[&Stray]) -> Claim {
    let lost = strays.iter().flat_map(|stray| lost_devices(facts, &stray.trial));
    let costs_gpu =
        lost.filter_map(DeviceFacts::gpu_vendor).any(|vendor| !facts.has_gpu_device_of(vendor));
    let mut claim = Claim::new(if costs_gpu { Cost::Failure } else { Cost::Uncertain }, summary);
    let is_for_cpu =
        |stray: &&Stray| stray.trial.runtime().is_some_and(|runtime| !runtime.needs_gpu());
    // Another driver for the CPU does not explain why the device that the user is after fails.
    let has_other_loss = !facts.missing_gpus().is_empty()
        || facts.drivers.iter().any(|driver| fails_though_loaded(facts, driver));
    if strays.iter().all(is_for_cpu) && has_other_loss {
        claim.relevance = Relevance::Aside;
    }
    claim
}

/// Whether the loader has the driver, and a device that it should offer is missing or unusable.
fn fails_though_loaded(facts: &Facts, driver: &RegisteredDriver) -> bool {
    match facts.status(driver) {
        DriverStatus::NoDevice => driver.runtime().is_some() && is_wanted(facts, driver.runtime()),
        DriverStatus::Faulty(_) => true,
        _ => facts.devices_of(driver).any(|device| !device.is_usable()),
    }
}

/// What the driver does by itself, as evidence.
pub fn tried_alone(stray: &Stray) -> String {
    let DriverTrial { library, alone, opened, .. } = &stray.trial;
    if let Some(failure) = &opened.failure {
        format!("Tried alone, {library} does not load: {}", failure.error)
    } else if alone.devices().next().is_none() {
        format!("Tried alone, {library} offers no device")
    } else {
        format!("Tried alone, {library} offers {}", device_names(alone.devices()))
    }
}

/// Whether `OCL_ICD_VENDORS` names one driver, so that the others are left out on purpose.
pub fn is_one_driver_chosen(search: &Search) -> bool {
    matches!(search.vendors, Some(Named::File(_)))
}
