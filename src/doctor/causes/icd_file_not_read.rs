//! A driver has an `.icd` file, and the loader does not get to it.

use super::common::stray;
use super::{Cause, Detector, vendors_variable_unusable};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::facts::{Change, DriverSource, Facts, Search, Stray};
use crate::doctor::remedies::{Remedies, Shell, parent, registration};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "icd-file-not-read",
    explanation: "A driver is registered in a directory that this loader does not read, or may \
        not. conda's loader has a directory of its own. It is only a note if `OCL_ICD_VENDORS` \
        names one driver, or a directory of drivers that leaves out no GPU.",
    detectors: &[Detector::Machine(closed_directory), Detector::Machine(other_directory)],
};

fn closed_directory(case: &Case) -> Option<Claim> {
    let (shell, search) = (Shell::of(case)?, case.facts.loader.search.as_ref()?);
    let (directory, error) = (search.directory_in_use.as_ref()?, search.directory_error.as_ref()?);
    let mut claim = Claim::new(Cost::Failure, format!("The loader cannot read {directory}"));
    claim.add_evidence(error.to_string());
    // Any other directory may be closed on purpose, and hold more than .icd files.
    let own = directory.trim_end_matches('/');
    if own.ends_with("/etc/OpenCL/vendors") && own == search.default_directory.trim_end_matches('/')
    {
        let directories = format!("{} {}", shell.quote(parent(own)), shell.quote(own));
        let chmod = |sudo: &str| vec![format!("{sudo}chmod a+rx {directories}")];
        claim.add_fix(shell.on_file("Let everyone read it, as its package does", directory, chmod));
        return Some(claim);
    }
    claim.add_advice("Ask its owner for a copy of its .icd files, and point the loader at that");
    if let Some((name, _)) = confining_variable(&case.facts, search) {
        claim.add_fix(shell.change(&format!("Unset {name}"), Change::unset(name)).only_if_proven());
    }
    Some(claim)
}

fn other_directory(case: &Case) -> Option<Claim> {
    let (shell, facts) = (Shell::of(case)?, &case.facts);
    let search = facts.loader.search.as_ref()?;
    if search.directory_error.is_some() || vendors_variable_unusable::flaw(facts).is_some() {
        return None;
    }
    let (mut strays, mut files) = (Vec::new(), Vec::new());
    for stray in stray::unregistered(facts).filter(|stray| stray::is_missed(facts, &stray.trial)) {
        if let Some(DriverSource::File(file)) = &stray.source {
            strays.push(stray);
            files.push(file.as_str());
        }
    }
    let directory = parent(files.first()?);
    let summary = format!("This loader does not read {}", files.join(" or "));
    let mut claim = stray::claim(facts, summary, &strays);
    match confining_variable(facts, search) {
        Some((name, value)) if is_on_purpose(facts, search, &strays) => {
            let mut claim = Claim::aside(Cost::Nothing, claim.summary);
            claim.add_evidence(format!("{name} confines it to {value}"));
            claim.add_advice(format!("If that is not intended, unset {name}"));
            return Some(claim);
        }
        Some((name, value)) => {
            // The user may still have meant to choose.
            claim.cost = Cost::Uncertain;
            claim.add_evidence(format!("{name} confines it to {value}"));
        }
        None => claim.add_evidence(format!("It reads only {}", search.default_directory)),
    }
    claim.extend_evidence(strays.iter().copied().map(stray::tried_alone));
    claim.fixes = registration::register(shell, search, &strays);
    let change = Change::set("OCL_ICD_VENDORS", &format!("{directory}/"));
    let point_there = shell.change("Point it at that directory", change);
    // That drops the drivers that the loader reads now, so it is first only if they offer nothing.
    let place = if facts.listing.devices().next().is_some() { claim.fixes.len() } else { 0 };
    claim.fixes.insert(place, point_there);
    Some(claim)
}

/// Whether the variable is there to choose drivers, as for a test. One that names a single driver
/// is. One that names a directory may have been set by some toolkit's script, which matters if it
/// leaves the loader no driver or costs a GPU.
fn is_on_purpose(facts: &Facts, search: &Search, strays: &[&Stray]) -> bool {
    let may_have_gpu = |stray: &&Stray| {
        stray.trial.device_count() == 0 || stray.trial.alone.devices().any(|device| device.is_gpu)
    };
    stray::is_one_driver_chosen(search)
        || !facts.drivers.is_empty() && !strays.iter().any(may_have_gpu)
}

/// The variable that tells the loader where to look, and its value.
fn confining_variable<'a>(facts: &'a Facts, search: &Search) -> Option<(&'static str, &'a str)> {
    let names: &[&'static str] = if search.is_ocl_icd {
        &["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"]
    } else {
        &["OCL_ICD_VENDORS"]
    };
    let mut settings = names.iter().filter_map(|name| Some((*name, facts.variable(name)?)));
    settings.find(|(_, value)| !value.is_empty())
}
