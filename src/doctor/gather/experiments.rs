//! Tries fixes in workers, which changes nothing on the host.

use super::environment;
use super::listing::{self, full_plan, short_plan};
use crate::doctor::evidence::drivers::is_idleness_odd;
use crate::doctor::facts::{
    Change, Device, DriverStatus, Experiment, Facts, Listing, TEMPORARY_DIRECTORY,
};
use crate::model::Result;
use crate::model::plan::Plan;
use crate::model::report::ProblemKind;
use crate::probe::{Probe, in_parallel};
use std::time::Duration;

const MOST_EXPERIMENTS: usize = 48;
const AT_ONCE: usize = 12;
/// Once a driver is known to hang, it is not waited for in full again.
const AFTER_A_HANG: Duration = Duration::from_secs(5);

pub fn impatient(facts: &Facts, probe: &Probe) -> Probe {
    let has_hung = facts.listing.problems.iter().any(|it| it.kind == ProblemKind::Hang);
    let limit = if has_hung { AFTER_A_HANG } else { Duration::MAX };
    probe.clone().timeout(probe.time_limit().min(limit))
}

/// Kernels are built only if that is where the trouble is.
pub fn plan_for(facts: &Facts) -> Plan {
    let fails = |device: &Device| device.build_error.is_some() || device.is_lost;
    if facts.listing.devices().any(fails) { full_plan() } else { short_plan() }
}

/// The places of the drivers that give less than they should.
pub fn suspects(facts: &Facts) -> Vec<usize> {
    let is_suspect = |at: &usize| {
        let driver = &facts.drivers[*at];
        let lacks_a_gpu =
            |runtime| facts.missing_gpus().iter().any(|gpu| gpu.is_served_by(runtime));
        match facts.status(driver) {
            DriverStatus::Works => {
                !facts.devices_of(driver).all(Device::is_usable)
                    || driver.runtime().is_some_and(lacks_a_gpu)
            }
            DriverStatus::NoDevice => is_idleness_odd(facts, driver),
            DriverStatus::Faulty(_) | DriverStatus::Rejected(_) => true,
            _ => false,
        }
    };
    (0..facts.drivers.len()).filter(is_suspect).collect()
}

pub fn try_changes(facts: &mut Facts, changes: Vec<Change>, probe: &Probe) -> Result<()> {
    let mut new: Vec<Change> = Vec::new();
    let control = (!changes.is_empty()).then(Change::default);
    for change in control.into_iter().chain(changes) {
        if !new.contains(&change) && facts.experiments.iter().all(|it| it.change != change) {
            new.push(change);
        }
    }
    new.truncate(MOST_EXPERIMENTS);
    let (probe, plan) = (impatient(facts, probe), plan_for(facts));
    for changes in new.chunks(AT_ONCE) {
        let outcomes = in_parallel(changes, |change| Ok(outcome(change, &probe, &plan)))?;
        let done = changes.iter().cloned().zip(outcomes);
        let done =
            done.filter_map(|(change, outcome)| Some(Experiment { change, outcome: outcome? }));
        facts.experiments.extend(done);
    }
    environment::hide_echoed_values(facts);
    facts.forget_blameless_variables();
    Ok(())
}

/// `None` if the change cannot be tried, as when a worker does not start without a variable.
fn outcome(change: &Change, probe: &Probe, plan: &Plan) -> Option<Listing> {
    let (mut probe, mut directories) = (probe.clone(), Vec::new());
    for (name, value) in &change.variables {
        let value = match value.as_deref() {
            Some(TEMPORARY_DIRECTORY) => {
                let make =
                    |parent| tempfile::Builder::new().prefix("clinfo-").tempdir_in(parent).ok();
                directories.push(make(std::env::temp_dir()).or_else(|| make("/tmp".into()))?);
                directories.last().map(|directory| directory.path().into())
            }
            value => value.map(Into::into),
        };
        probe = probe.variable(name, value);
    }
    let report = match &change.drivers {
        Some(libraries) => probe.run_confined(libraries, plan),
        None => probe.run_plan(plan),
    };
    report.ok().as_ref().map(listing::of)
}
