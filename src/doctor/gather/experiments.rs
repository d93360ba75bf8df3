//! Tries fixes in workers, which changes nothing on the host.

use super::environment;
use super::launch::launching;
use super::listing::{self, query_plan};
use crate::doctor::evidence::drivers::is_idleness_odd;
use crate::doctor::facts::{
    Change, DeviceFacts, DriverStatus, Experiment, Facts, Listing, TEMPORARY_DIRECTORIES,
};
use crate::knowledge::variables::has_drivers_prefix;
use crate::model::Result;
use crate::model::report::{ProblemKind, Report};
use crate::probe::{Probe, in_parallel};
use std::time::Duration;
use tempfile::TempDir;

const MOST_EXPERIMENTS: usize = 48;
const AT_ONCE: usize = 12;
/// Once a driver is known to hang, it is not waited for in full again.
const AFTER_A_HANG: Duration = Duration::from_secs(5);

pub fn impatient(facts: &Facts, probe: &Probe) -> Probe {
    let has_hung = facts.listing.problems.iter().any(|it| it.kind == ProblemKind::Hang);
    let limit = if has_hung { AFTER_A_HANG } else { Duration::MAX };
    probe.clone().timeout(probe.time_limit().min(limit))
}

/// The places of the drivers that give less than they should.
pub fn suspects(facts: &Facts) -> Vec<usize> {
    let is_suspect = |at: &usize| {
        let driver = &facts.drivers[*at];
        let lacks_a_gpu =
            |runtime| facts.missing_gpus().iter().any(|gpu| gpu.is_served_by(runtime));
        match facts.status(driver) {
            DriverStatus::Works => {
                !facts.devices_of(driver).all(DeviceFacts::is_usable)
                    || driver.runtime().is_some_and(lacks_a_gpu)
            }
            DriverStatus::NoDevice => is_idleness_odd(facts, driver),
            DriverStatus::Faulty(_) | DriverStatus::Rejected(_) => true,
            _ => false,
        }
    };
    (0..facts.drivers.len()).filter(is_suspect).collect()
}

/// Tries the changes that have not been tried, and a run without any change to compare them with.
///
/// A launch takes a context, and on some drivers a second. So unless a launch is what fails, the
/// devices are first only asked, and kernels run only after a change that seems to help.
pub fn try_changes(facts: &mut Facts, changes: Vec<Change>, probe: &Probe) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let mut new: Vec<Change> = Vec::new();
    for change in [Change::default()].into_iter().chain(changes) {
        if !new.contains(&change) && facts.experiments.iter().all(|done| done.change != change) {
            new.push(change);
        }
    }
    new.truncate(MOST_EXPERIMENTS);
    let probe = impatient(facts, probe);
    if !facts.listing.devices().any(DeviceFacts::has_failed) {
        for batch in new.chunks(AT_ONCE) {
            let outcomes = in_parallel(batch, |change| Ok(outcome(change, &probe, listing::of)))?;
            for (change, outcome) in batch.iter().zip(outcomes) {
                record(facts, change, outcome);
            }
        }
        new.retain(|change| facts.helps(change) == Some(true));
        facts.experiments.retain(|experiment| !new.contains(&experiment.change));
    }
    // Several launches at once might take a GPU from each other, or its last memory from its user.
    let probe = launching(&probe);
    for change in &new {
        if !is_needless(facts, change) {
            record(facts, change, outcome(change, &probe, listing::with_launches));
        }
    }
    environment::hide_echoed_values(facts);
    facts.forget_blameless_variables();
    Ok(())
}

/// Looks among all other variables for one that breaks a driver. One run without any of them clears
/// them all. If that run is better, halving them leads to the one at fault.
pub fn try_unknown_variables(facts: &mut Facts, probe: &Probe) -> Result<()> {
    let mut names = environment::unknown_variables();
    names.retain(|name| !has_drivers_prefix(name));
    if names.is_empty() || !is_better_without(facts, &names, probe)? {
        return Ok(());
    }
    while names.len() > 1 {
        let second_half = names.split_off(names.len() / 2);
        if !is_better_without(facts, &names, probe)? {
            names = second_half;
        }
    }
    let name = names.remove(0);
    let removal = Change::unset(&name);
    environment::record_suspect(facts, name);
    try_changes(facts, vec![removal], probe)
}

fn is_better_without(facts: &mut Facts, names: &[String], probe: &Probe) -> Result<bool> {
    let change = names.iter().fold(Change::default(), |change, name| change.and(name, None));
    try_changes(facts, vec![change.clone()], probe)?;
    let helps = facts.helps(&change) == Some(true);
    // The names are private, and must not be saved.
    facts.experiments.retain(|experiment| experiment.change != change);
    Ok(helps)
}

fn record(facts: &mut Facts, change: &Change, outcome: Option<Listing>) {
    if let Some(outcome) = outcome {
        facts.experiments.push(Experiment { change: change.clone(), outcome });
    }
}

/// Whether it puts a new directory in a variable, and one in another place has helped already.
fn is_needless(facts: &Facts, change: &Change) -> bool {
    change.variables.iter().any(|(name, value)| {
        let helps = |directory: &&str| facts.helps(&Change::set(name, directory)) == Some(true);
        value.as_deref().is_some_and(|value| TEMPORARY_DIRECTORIES.contains(&value))
            && TEMPORARY_DIRECTORIES.iter().any(helps)
    })
}

/// `None` if the change cannot be tried, as when a worker does not start without a variable.
fn outcome(change: &Change, probe: &Probe, read: fn(&Report) -> Listing) -> Option<Listing> {
    let mut probe = probe.clone();
    // They are removed when the run is over.
    let mut directories = Vec::new();
    for (name, value) in &change.variables {
        probe = match value.as_deref() {
            None => probe.env_remove(name),
            Some(command) if TEMPORARY_DIRECTORIES.contains(&command) => {
                directories.push(make_directory(command)?);
                probe.env(name, directories.last()?.path())
            }
            Some(value) => probe.env(name, value),
        };
    }
    let report = match &change.drivers {
        Some(libraries) => probe.run_confined(libraries, &query_plan()),
        None => probe.run_plan(&query_plan()),
    };
    Some(read(&report.ok()?))
}

/// Does what one of the `TEMPORARY_DIRECTORIES` does in a shell.
fn make_directory(command: &str) -> Option<TempDir> {
    let parent = match command.split_once(" -p ") {
        Some((_, parent)) => parent.trim_end_matches(')').into(),
        None => std::env::temp_dir(),
    };
    tempfile::Builder::new().prefix("clinfo-").tempdir_in(parent).ok()
}
