//! Collects the facts that need a driver to run: what an application sees, what each driver does
//! alone and under watch, and what each fix would bring.

mod data_files;
mod environment;
mod experiments;
pub mod icd;
mod launch;
mod listing;
mod system_calls;
mod trials;
mod watch;

pub use environment::{hide_echoed_values, privacy};
pub use experiments::{suspects, try_changes, try_unknown_variables};
pub use trials::TrialRunner;
pub use watch::watch_drivers;

use super::facts::{Facts, LoaderFacts, RegisteredDriver, Stray};
use crate::host::kernel;
use crate::host::sysroot::Sysroot;
use crate::model::Result;
use crate::model::report::Report;
use crate::probe::{Probe, in_parallel};

/// In a container the load is the whole host's, so it stretches the time limit no more than this.
const MOST_PATIENCE: u32 = 5;

/// What a system's own way of registering drivers gives.
#[derive(Default)]
pub struct FoundDrivers {
    pub loader: LoaderFacts,
    pub drivers: Vec<RegisteredDriver>,
    pub strays: Vec<Stray>,
}

/// Runs two jobs side by side.
fn both<A: Send, B: Send>(
    first: impl Fn() -> Result<A> + Sync,
    second: impl Fn() -> Result<B> + Sync,
) -> Result<(A, B)> {
    let results = in_parallel(&[true, false], |&is_first| match is_first {
        true => Ok((Some(first()?), None)),
        false => Ok((None, Some(second()?))),
    })?;
    let (firsts, seconds): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let pair = firsts.into_iter().flatten().zip(seconds.into_iter().flatten()).next();
    Ok(pair.expect("each job has a result"))
}

/// The facts of one run with all drivers, and no others.
pub fn listing_alone(probe: &Probe, runs_kernel: bool) -> Result<Facts> {
    let listing = if runs_kernel {
        listing::with_launches(&launch::launching(probe).run_plan(&listing::full_plan())?)
    } else {
        listing::of(&probe.run_plan(&listing::short_plan())?)
    };
    let mut facts = Facts { listing, ..Facts::default() };
    environment::hide_echoed_values(&mut facts);
    Ok(facts)
}

/// What an application gets. A kernel that is not compiled in time on an overloaded machine shows no
/// hang, so it gets a second run, with as much more time as the load takes away.
fn real_run(probe: &Probe, root: &Sysroot) -> Result<Report> {
    let probe = launch::launching(&launch::leaving_nothing(probe));
    let report = probe.run_plan(&listing::full_plan())?;
    if !listing::with_launches(&report).may_be_compiling() {
        return Ok(report);
    }
    let slowdown = kernel::tasks_per_processor(root).min(MOST_PATIENCE);
    if slowdown <= 1 {
        return Ok(report);
    }
    let limit = probe.time_limit() * slowdown;
    probe.timeout(limit).run_plan(&listing::full_plan())
}

/// `find` tries each registered driver alone. It overlaps the real run, so that a hung driver is
/// not waited for once more.
pub fn drivers(
    root: &Sysroot,
    probe: &Probe,
    trials: &TrialRunner,
    find: impl Fn() -> Result<FoundDrivers> + Sync,
) -> Result<Facts> {
    let (report, FoundDrivers { mut loader, mut drivers, strays }) =
        both(|| real_run(probe, root), find)?;
    listing::describe_loader(&mut loader, &report);
    let listing = listing::with_launches(&report);
    trials.compare(&mut drivers, &listing)?;
    let mut facts = Facts { listing, loader, drivers, strays, ..Facts::default() };
    environment::record_known_variables(&mut facts);
    environment::hide_echoed_values(&mut facts);
    Ok(facts)
}
