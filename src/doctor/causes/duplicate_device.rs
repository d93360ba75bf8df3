//! One device is listed twice. That is normal under two different runtimes, but not otherwise.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed::device_label;
use crate::doctor::facts::{DeviceFacts, Facts, PlatformFacts, RegisteredDriver};
use crate::doctor::remedies::{self, PowerShell, Remedies};
use crate::doctor::system::Case;
use crate::knowledge::vendor::Vendor;
use crate::model::report::matching::CardId;

pub const CAUSE: Cause = Cause {
    id: "duplicate-device",
    explanation: "Two copies of one runtime offer the same device, or OpenCLOn12 repeats a GPU. A \
        program that takes all devices uses it twice.",
    detectors: &[Detector::Machine(opencl_on_12), Detector::Several(two_copies)],
};

fn two_copies(case: &Case) -> Vec<Claim> {
    let platforms = &case.facts.listing.platforms;
    let mut claims = Vec::new();
    for (index, platform) in platforms.iter().enumerate() {
        for device in &platform.devices {
            let namesakes =
                platforms[..index].iter().filter(|earlier| earlier.name == platform.name);
            let mut earlier = namesakes.flat_map(|namesake| &namesake.devices);
            claims.extend(earlier.find_map(|first| of_pair(case, platform, first, device)));
        }
    }
    claims
}

fn of_pair(
    case: &Case,
    platform: &PlatformFacts,
    first: &DeviceFacts,
    second: &DeviceFacts,
) -> Option<Claim> {
    let facts = &case.facts;
    let (first_driver, second_driver) = (facts.driver_of(first)?, facts.driver_of(second)?);
    // One library that is registered twice is a cause of its own.
    if !is_same_card(first, second) || first_driver.trial.file == second_driver.trial.file {
        return None;
    }
    let summary = format!("Two copies of {} offer the same device", platform.name);
    let mut claim = Claim::aside(Cost::Nuisance, summary);
    for (device, driver) in [(first, first_driver), (second, second_driver)] {
        claim.add_evidence(format!("{} comes from {}", device_label(device), driver.source));
    }
    if adds_nothing(facts, second_driver, first_driver) {
        claim.add_fix(remedies::of(case).set_aside(second_driver));
    } else if adds_nothing(facts, first_driver, second_driver) {
        claim.add_fix(remedies::of(case).set_aside(first_driver));
    } else {
        claim.add_advice(
            "Each has a device that the other lacks, so choose the platform in the program",
        );
    }
    Some(claim)
}

fn card_id(device: &DeviceFacts) -> CardId<&str, usize> {
    CardId { address: device.pci_address.as_deref(), uuid: device.identity }
}

fn is_same_card(one: &DeviceFacts, other: &DeviceFacts) -> bool {
    card_id(one).is_same(&card_id(other)) == Some(true)
}

/// Whether each device that works under `driver` also works under `other`.
fn adds_nothing(facts: &Facts, driver: &RegisteredDriver, other: &RegisteredDriver) -> bool {
    facts.devices_of(driver).filter(|device| device.is_usable()).all(|device| {
        facts.devices_of(other).any(|copy| copy.is_usable() && is_same_card(device, copy))
    })
}

/// Microsoft's layer over Direct3D 12 offers every GPU again, and some programs then use it twice.
fn opencl_on_12(case: &Case) -> Option<Claim> {
    let (shell, facts) = (PowerShell::of(case)?, &case.facts);
    let (layers, others): (Vec<_>, Vec<_>) =
        facts.listing.platforms.iter().partition(|platform| platform.name == "OpenCLOn12");
    let native_of = |copy: &DeviceFacts| {
        let vendor = copy.gpu_vendor().filter(|vendor| *vendor != Vendor::Other)?;
        let mut natives = others.iter().flat_map(|platform| &platform.devices);
        natives.find(|native| native.is_usable() && native.gpu_vendor() == Some(vendor))
    };
    let copies = layers.iter().flat_map(|platform| &platform.devices);
    let pairs: Vec<_> = copies.filter_map(|copy| Some((copy, native_of(copy)?))).collect();
    let (first_copy, _) = pairs.first()?;
    let summary = "OpenCLOn12 offers a GPU that its maker's driver offers too";
    let mut claim = Claim::aside(Cost::Nuisance, summary);
    claim.fixes.extend(facts.driver_of(first_copy).map(|driver| shell.set_aside(driver)));
    for (copy, native) in &pairs {
        claim.guess |= copy.name != native.name;
        let copy = device_label(copy);
        claim.add_evidence(format!("{copy} repeats device {} ({})", native.id, native.title()));
    }
    Some(claim)
}
