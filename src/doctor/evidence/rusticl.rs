//! Which of Mesa's drivers rusticl has, and how to switch one on.

use super::absence::Absence;
use super::drivers::has_runtime;
pub use super::rusticl_variable::{VARIABLE, driver_in, entries, is_enabled};
use crate::doctor::facts::{Change, Facts, Gpu};
use crate::knowledge::packages::Package;
use crate::knowledge::runtime::{Runtime, rusticl_since};

/// Says so, as evidence, if the installed rusticl is older than its support for this driver.
pub fn describe_lack(absence: &Absence, name: &str) -> Option<String> {
    let (facts, place) = (absence.facts, &absence.facts.place);
    let since = rusticl_since(name)?;
    let packaged = Package::RusticlIris.version(place.distribution, place.release);
    let (major, minor) = absence.host.software.version_of(Runtime::Rusticl).or(packaged)?;
    let is_seen_to_work = facts.helps(&enable(facts, name)) == Some(true);
    if !has_runtime(facts, Runtime::Rusticl) || (major, minor) >= since || is_seen_to_work {
        return None;
    }
    let (first_major, first_minor) = since;
    Some(format!(
        "The rusticl of Mesa {major}.{minor} lacks {name}, which came in {first_major}.{first_minor}"
    ))
}

/// The drivers behind the devices that rusticl offers now.
fn drivers_in_use(facts: &Facts) -> Vec<&'static str> {
    let mapping = facts.mapping();
    let mut names = Vec::new();
    for device in facts.drivers_of(Runtime::Rusticl).flat_map(|driver| facts.devices_of(driver)) {
        let mut owners =
            mapping.iter().filter(|mapped| mapped.devices.iter().any(|own| own.id == device.id));
        match owners.find_map(|mapped| mapped.gpu.mesa_driver()) {
            Some(name) => names.push(name),
            None if !device.is_gpu => names.push("llvmpipe"),
            None => {}
        }
    }
    names
}

/// The setting that adds this driver, and keeps what is enabled now.
pub fn enable(facts: &Facts, name: &str) -> Change {
    let mut names = entries(facts);
    // Setting the variable replaces the drivers that the build enables by default.
    let mut wanted = if names.is_empty() { drivers_in_use(facts) } else { Vec::new() };
    // A number chooses a device of the driver before it, and means nothing at the start.
    if names.iter().all(|name| name.parse::<u32>().is_ok()) {
        names.clear();
    }
    // One setting serves all the GPUs that lack a device.
    let of_missing = facts.missing_gpus().into_iter().filter_map(Gpu::mesa_driver);
    wanted.extend(of_missing.filter(|name| !is_enabled(facts, name)));
    for name in wanted.into_iter().chain([name]) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Change::set(VARIABLE, &names.join(","))
}
