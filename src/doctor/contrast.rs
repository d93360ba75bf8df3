//! What a program gets, beside what clinfo gets.

use crate::doctor::facts::{
    Aspect, DeviceFacts, DriverSource, Facts, Listing, Opening, ProgramDifference, ProgramView,
    RegisteredDriver,
};
use crate::doctor::system::Case;
use crate::knowledge::libraries::stem;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;

/// clinfo's own facts. They are the case's too, unless the view was reproduced.
pub fn own_facts(case: &Case) -> &Facts {
    case.own.as_ref().map_or(&case.facts, |own| &own.facts)
}

pub fn culprits(view: &ProgramView, aspect: Aspect) -> impl Iterator<Item = &ProgramDifference> {
    view.culprits.iter().filter(move |culprit| culprit.aspect == aspect)
}

/// The usable devices of the listing that are not among `present`. Another driver for the CPU has
/// another name for it, so a CPU is not missed beside such a device.
pub fn lacking<'a>(listing: &'a Listing, mut present: Vec<&DeviceFacts>) -> Vec<&'a DeviceFacts> {
    let mut missing = Vec::new();
    for device in listing.devices().filter(|device| device.is_usable()) {
        match present.iter().position(|other| other.name == device.name) {
            Some(place) => _ = present.remove(place),
            None => missing.push(device),
        }
    }
    if present.iter().any(|other| !other.is_gpu) {
        missing.retain(|device| device.is_gpu);
    }
    missing
}

/// Whether the program was seen to load this driver, or another build of it.
pub fn has_loaded(view: &ProgramView, driver: &RegisteredDriver) -> bool {
    let names =
        || driver.trial.file.iter().chain([&driver.trial.library]).chain(&driver.trial.aliases);
    view.drivers.iter().flatten().any(|loaded| {
        driver.runtime().is_some() && Runtime::of_library(loaded) == driver.runtime()
            || names().any(|name| stem(name) == stem(loaded))
    })
}

fn is_out_of_reach(view: &ProgramView, driver: &RegisteredDriver) -> bool {
    let is_hidden = |file: &String| view.hidden_files.contains(file);
    let is_unregistered = matches!(&driver.source, DriverSource::File(file) if is_hidden(file));
    let is_missed =
        view.drivers.is_some() || is_unregistered || driver.trial.file.iter().any(is_hidden);
    is_missed && !has_loaded(view, driver)
}

/// Whether the device needs one of these nodes.
pub fn needs_node(facts: &Facts, device: &DeviceFacts, nodes: &[String]) -> bool {
    let has = |node: &str| nodes.iter().any(|other| other == node);
    facts.mapping().iter().any(|mapped| {
        let is_its_gpu = mapped.devices.iter().any(|other| std::ptr::eq(*other, device));
        let needs_control = mapped.gpu.vendor == Vendor::Nvidia && has("/dev/nvidiactl");
        is_its_gpu && (needs_control || mapped.gpu.node.as_deref().is_some_and(has))
    })
}

/// The devices that our workers have, and that the program was seen not to reach.
pub fn withheld_from<'a>(view: &ProgramView, facts: &'a Facts) -> Vec<&'a DeviceFacts> {
    let is_withheld = |device: &&DeviceFacts| {
        facts.driver_of(device).is_some_and(|driver| is_out_of_reach(view, driver))
            || needs_node(facts, device, &view.hidden_files)
            || needs_node(facts, device, &view.closed_nodes)
    };
    facts.listing.devices().filter(|device| device.is_usable()).filter(is_withheld).collect()
}

/// The usable devices of the facts that are not withheld from the program.
fn remaining<'a>(view: &ProgramView, facts: &'a Facts) -> Vec<&'a DeviceFacts> {
    if matches!(view.opening, Opening::NotFound | Opening::NoLoader) {
        return Vec::new();
    }
    let withheld = withheld_from(view, facts);
    let is_left =
        |device: &&DeviceFacts| !withheld.iter().any(|other| std::ptr::eq(*other, *device));
    facts.listing.devices().filter(|device| device.is_usable()).filter(is_left).collect()
}

/// The working devices that the program gets. `None` if that is not shown.
pub fn devices(case: &Case) -> Option<Vec<&DeviceFacts>> {
    let view = case.facts.view.as_ref()?;
    let remaining = remaining(view, &case.facts);
    let has_none = match view.opening {
        Opening::NotFound | Opening::NoLoader => true,
        _ if view.drivers.as_ref().is_some_and(Vec::is_empty) => true,
        // A driver of its own may have devices that we know nothing of.
        _ => {
            let is_ours = |loaded: &String| {
                case.facts.drivers.iter().any(|driver| driver.trial.file.as_ref() == Some(loaded))
            };
            case.facts.has_usable_device() && view.drivers.iter().flatten().all(is_ours)
        }
    };
    if case.own.is_some() || has_none && remaining.is_empty() { Some(remaining) } else { None }
}

/// The devices that clinfo gets, and the program is known not to.
pub fn lost_devices(case: &Case) -> Vec<&DeviceFacts> {
    let Some(view) = &case.facts.view else { return Vec::new() };
    lacking(&own_facts(case).listing, remaining(view, &case.facts))
}

/// Whether the program gets just the working devices that clinfo gets.
pub fn gets_the_same(case: &Case) -> bool {
    let Some(devices) = devices(case) else { return false };
    let ours: Vec<_> =
        own_facts(case).listing.devices().filter(|device| device.is_usable()).collect();
    let has_its_name = |device: &&DeviceFacts| ours.iter().any(|other| other.name == device.name);
    devices.len() == ours.len() && devices.iter().all(has_its_name) && lost_devices(case).is_empty()
}
