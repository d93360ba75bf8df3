//! What a driver means to the GPUs of this machine.

use super::rusticl_variable;
use crate::doctor::facts::{DeviceFacts, DriverStatus, DriverTrial, Facts, Gpu, RegisteredDriver};
use crate::host::Host;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;

/// The trials of the registered drivers, and then of those that the loader never hears of.
pub fn all_trials(facts: &Facts) -> impl Iterator<Item = &DriverTrial> {
    let registered = facts.drivers.iter().map(|driver| &driver.trial);
    registered.chain(facts.strays.iter().map(|stray| &stray.trial))
}

/// Whether a driver of this runtime is registered.
pub fn has_runtime(facts: &Facts, runtime: Runtime) -> bool {
    facts.drivers_of(runtime).next().is_some()
}

/// Whether there is something here for the runtime to drive that nothing drives. We cannot tell
/// for a runtime that we do not know.
pub fn is_wanted(facts: &Facts, runtime: Option<Runtime>) -> bool {
    let Some(runtime) = runtime else { return true };
    !runtime.needs_gpu()
        || !facts.are_gpus_known
        || runtime == Runtime::Rusticl && rusticl_variable::is_enabled_for_cpu(facts)
        || facts.missing_gpus().iter().any(|gpu| gpu.is_served_by(runtime))
}

/// Whether it is worth asking why this driver has no device. While nothing works and no GPU is
/// missing, a driver without its hardware is all that there is to ask.
pub fn is_idleness_odd(facts: &Facts, driver: &RegisteredDriver) -> bool {
    is_wanted(facts, driver.runtime())
        || !facts.has_usable_device() && facts.missing_gpus().is_empty()
}

/// Whether its maker's runtime is here, which shows that somebody means to compute on the GPU.
pub fn has_makers_runtime(facts: &Facts, gpu: &Gpu) -> bool {
    let registered = facts.drivers.iter().map(RegisteredDriver::runtime);
    let unregistered = facts.strays.iter().map(|stray| stray.trial.runtime());
    registered.chain(unregistered).flatten().any(|runtime| runtime.vendor() == Some(gpu.vendor))
}

/// Whether setting the driver aside would leave one of this machine's GPUs without any.
pub fn is_only_driver_of_a_gpu(facts: &Facts, driver: &RegisteredDriver) -> bool {
    if !facts.are_gpus_known {
        return driver.runtime().and_then(Runtime::vendor).is_some();
    }
    let serves = |gpu: &Gpu| match driver.runtime() {
        Some(runtime) => gpu.is_served_by(runtime),
        None => driver.trial.alone.devices().all(|device| device.gpu_vendor() == Some(gpu.vendor)),
    };
    let is_stand_in = |device: &&DeviceFacts| {
        let other = facts.driver_of(device);
        device.is_usable() && other.is_some_and(|other| other.trial.file != driver.trial.file)
    };
    facts.mapping().iter().any(|mapped| {
        let displaced = displaced_driver(facts, mapped.gpu);
        let has_another = mapped.devices.iter().any(is_stand_in)
            || displaced.is_some_and(|other| other.trial.file != driver.trial.file);
        serves(mapped.gpu) && !has_another
    })
}

/// A driver that offers the GPU alone, and loses devices beside the others.
pub fn displaced_driver<'a>(facts: &'a Facts, gpu: &Gpu) -> Option<&'a RegisteredDriver> {
    facts.drivers.iter().find(|driver| {
        matches!(facts.status(driver), DriverStatus::Displaced)
            && driver.trial.alone.devices().any(|device| gpu.may_be(device))
    })
}

/// A card of the same model as this one that has a device.
pub fn working_twin<'a>(facts: &'a Facts, gpu: &Gpu) -> Option<&'a Gpu> {
    let is_twin = |other: &Gpu| match (&gpu.pci, &other.pci) {
        (Some(own), Some(other)) => {
            own.vendor_id == other.vendor_id && own.device_id == other.device_id
        }
        // Windows gives only the name.
        _ => gpu.model.is_some() && gpu.model == other.model,
    };
    let mut mapping = facts.mapping().into_iter();
    mapping
        .find(|mapped| !mapped.devices.is_empty() && is_twin(mapped.gpu))
        .map(|mapped| mapped.gpu)
}

/// The maker of the GPUs that the driver is for, if there may be one that we cannot see from here.
/// The same image may be started with a GPU another time, and WSL shows no GPU on any bus.
pub fn unseen_vendor(
    facts: &Facts,
    linux: Option<&Host>,
    driver: &RegisteredDriver,
) -> Option<Vendor> {
    let is_view_limited = facts.place.is_container() || linux.is_some_and(|host| host.is_wsl);
    let vendor = driver.runtime()?.vendor()?;
    let is_seen =
        facts.has_gpu_device_of(vendor) || facts.gpus.iter().any(|gpu| gpu.vendor == vendor);
    if is_view_limited && !is_seen { Some(vendor) } else { None }
}

/// A driver of the same runtime that has a device.
pub fn working_copy<'a>(
    facts: &'a Facts,
    driver: &RegisteredDriver,
) -> Option<&'a RegisteredDriver> {
    facts.drivers_of(driver.runtime()?).find(|copy| facts.device_count(copy) > 0)
}

/// Whether no other library is registered.
pub fn is_only_driver(facts: &Facts, driver: &RegisteredDriver) -> bool {
    facts.drivers.iter().all(|other| other.trial.file == driver.trial.file)
}

/// Whether a sandbox has the driver's library, if only under another path.
pub fn is_in_reach(driver: &RegisteredDriver) -> bool {
    let failure = driver.trial.opened.failure.as_ref();
    driver.trial.file.is_some() || failure.is_some_and(|failure| failure.nearby.is_some())
}

/// Whether we run in a Flatpak or a snap that has no runtime that could drive the GPU.
pub fn sandbox_lacks_runtime(facts: &Facts, gpu: &Gpu) -> bool {
    let registered =
        facts.drivers.iter().filter(|driver| is_in_reach(driver)).map(RegisteredDriver::runtime);
    let mut runtimes = registered.chain(facts.strays.iter().map(|stray| stray.trial.runtime()));
    facts.place.is_sandbox()
        && !runtimes.any(|runtime| runtime.is_none_or(|runtime| gpu.is_served_by(runtime)))
}
