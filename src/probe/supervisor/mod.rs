//! Gets a report out of workers that may die or stall. `docs/recovery.md` has the rules.
//!
//! | Module | Job |
//! |---|---|
//! | `attempt` | Watches one worker |
//! | `survey` | Restarts workers until one set of drivers has been asked everything |
//! | `isolate` | Finds the culprit when that set cannot even be listed |
//! | `retry` | Asks a driver again, alone, when it has failed beside others |
//! | `trials` | Runs one driver or a pair, to give `isolate`, `retry` and `doctor` their evidence |

mod assemble;
mod attempt;
mod incident;
mod isolate;
mod losses;
mod output;
mod parallel;
mod registered;
mod retry;
mod strikes;
mod survey;
mod timings;
mod trials;
mod unanswered;

pub use parallel::in_parallel;

use super::confine::Drivers;
use super::deadline::Deadline;
use super::protocol::{Job, Reply, Step, TaskSubject};
use super::{Inspection, NvmlCard, Probe};
use crate::model::Result;
use crate::model::catalog::{self, Property, ValueSource};
use crate::model::plan::Plan;
use crate::model::report::{Loader, ProblemKind, Report};
use std::time::Duration;

impl Probe {
    /// Asks for every property that each platform and device promises. Image formats are left
    /// out, unless they are [asked for](Probe::with_image_formats).
    ///
    /// # Errors
    ///
    /// Fails only if no worker is set up, or none can be started. What drivers do wrong is among
    /// the report's [problems](Report::problems).
    pub fn run(&self) -> Result<Report> {
        let is_wanted = |property: &&Property| match property.source {
            ValueSource::Info(_) => true,
            ValueSource::Kernel => self.builds_kernel,
            ValueSource::Formats(..) => self.asks_for_image_formats,
            ValueSource::Measured => false,
        };
        self.run_plan(&Plan::of(catalog::all().filter(is_wanted))).map(Report::for_library)
    }

    /// Asks all drivers for what the plan wants, and recovers from their faults.
    pub(crate) fn run_plan(&self, plan: &Plan) -> Result<Report> {
        let probe = Probe { deadline: self.total_timeout.map(Deadline::after), ..self.clone() };
        let mut report = isolate::Isolation { plan, probe: &probe }.run()?;
        // Several workers may have met the limit, and it is one problem.
        let count = report.problems.len();
        report.problems.retain(|problem| problem.kind != ProblemKind::OutOfTime);
        if report.problems.len() < count {
            report.problems.extend(probe.deadline.map(Deadline::problem));
        }
        Ok(report)
    }

    /// The deadline of this run, if it has passed.
    fn passed_deadline(&self) -> Option<Deadline> {
        self.deadline.filter(|deadline| deadline.has_passed())
    }

    /// Shortens a wait so that it ends by the deadline.
    fn within_deadline(&self, wait: Duration) -> Duration {
        self.deadline.map_or(wait, |deadline| wait.min(deadline.time_left()))
    }

    /// The report of an application that has only these drivers, with no attempt to isolate them.
    pub(crate) fn run_confined(&self, libraries: &[String], plan: &Plan) -> Result<Report> {
        let drivers = Drivers::only(libraries, self)?;
        let survey::Survey { mut report, collapse, .. } = survey::run(plan, &drivers, self)?;
        if let Some(collapse) = collapse {
            report.problems.push(collapse.of_drivers(libraries));
        }
        Ok(report)
    }

    /// Loads each suspect beside each other library. See [`trials::Trials::pairs`].
    pub(crate) fn run_pairs(
        &self,
        libraries: &[String],
        suspects: &[usize],
        plan: &Plan,
    ) -> Result<Vec<trials::PairTrial>> {
        trials::Trials::new(self).pairs(libraries, suspects, plan)
    }

    /// The drivers that this loader, which a worker has opened, tries.
    pub(crate) fn registered_libraries(&self, loader: &Loader) -> Vec<String> {
        registered::Registered::with(loader, self).libraries
    }

    /// What NVIDIA's management library says of its cards, and how it crashed or hung if it did.
    /// Without the library there are no cards.
    pub(crate) fn ask_nvml(&self) -> Result<(Vec<NvmlCard>, Option<String>)> {
        let mut job = Job { asks_nvml: true, ..Job::default() };
        let probe = self.unobserved();
        let attempt = attempt::run(&mut job, &Drivers::System, &probe, &|_, _| self.timeout)?;
        let mut cards = Vec::new();
        for outcome in attempt.seen.0.into_values() {
            if let Ok(Reply::Nvml(card)) = outcome {
                cards.push(*card);
            }
        }
        match attempt.ending {
            attempt::AttemptEnd::Failed(incident) => Ok((cards, Some(incident.happened()))),
            _ => Ok((cards, None)),
        }
    }

    /// Opens a driver without a loader. If that ends the worker, the inspection is empty.
    pub(crate) fn inspect(&self, library: &str) -> Result<Inspection> {
        let mut job = Job { inspect: Some(library.into()), ..Job::default() };
        let attempt = attempt::run(&mut job, &Drivers::System, self, &|_, _| self.timeout)?;
        Ok(match attempt.seen.get(TaskSubject::Loader, Step::Inspect) {
            Some(Ok(Reply::Inspected(found))) => *found.clone(),
            _ => Inspection::default(),
        })
    }
}
