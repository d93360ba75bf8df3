//! Asks a driver again, alone, when it has lost answers beside other drivers. It may be sound: two
//! drivers that share one LLVM abort when the second compiles.

use super::incident::Incident;
use super::parallel::in_parallel;
use super::registered::distinct;
use super::survey::{self, Survey};
use super::trials::Trials;
use crate::model::Result;
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Platform, Problem, ProblemKind, Report};
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::deadline::Deadline;

/// The settings for asking drivers again.
pub struct Retry<'a> {
    /// For a worker that sees only some drivers.
    pub plan: &'a Plan,
    pub probe: &'a Probe,
}

fn is_of(platform: &Platform, library: &String) -> bool {
    platform.library.as_ref() == Some(library)
}

fn has_lost_answers(report: &Report, library: &String) -> bool {
    report.platforms.iter().any(|platform| is_of(platform, library) && platform.has_lost_answers())
}

/// Puts the platforms that a driver listed alone in the places that the loader gave them. A place
/// keeps its platform unless the new one has the same name and at least as many devices.
fn replace_platforms(report: &mut Report, library: &String, mut alone: Vec<Platform>) {
    for shared in &mut report.platforms {
        if !is_of(shared, library) {
            continue;
        }
        let name = shared.properties.name.value();
        let is_same = |own: &Platform| {
            name.is_none_or(|name| own.properties.name.value() == Some(name))
                && own.online().len() >= shared.online().len()
        };
        if let Some(index) = alone.iter().position(is_same) {
            *shared = alone.remove(index);
        }
    }
}

/// Gives the device in a problem of a driver that ran alone its id in the report of all drivers.
fn renumber_device(problem: &mut Problem, report: &Report, library: &String) {
    let Some((id, kernel)) = problem.trial.take() else { return };
    let mut places =
        (0..report.platforms.len()).filter(|&index| is_of(&report.platforms[index], library));
    if let Some(platform) = places.nth(id.platform) {
        problem.trial = Some((DeviceId { platform, ..id }, kernel));
    }
}

/// Whether the problem blames this driver and no other.
fn blames_only(problem: &Problem, library: &String) -> bool {
    problem.drivers == std::slice::from_ref(library)
}

/// Takes back the blame that rests only on our having been in a call to this driver. With no
/// repeat and no word from the dying thread, any driver's thread may have ended the worker.
fn withdraw_blame(report: &mut Report, library: &String, unconfirmed: &[(Problem, Incident)]) {
    for (blame, incident) in unconfirmed {
        for problem in &mut report.problems {
            if problem == blame && blames_only(problem, library) {
                *problem = incident.of_thread(None);
            }
        }
    }
}

impl Retry<'_> {
    /// The survey's report, with the answers that its drivers give only when alone.
    pub fn complete(&self, survey: Survey) -> Report {
        let Survey { mut report, interruption, unconfirmed, .. } = survey;
        let libraries =
            distinct(report.platforms.iter().filter_map(|platform| platform.library.clone()));
        let mut failure = None;
        if let Some(incident) = &interruption {
            failure = self.after_interruption(&mut report, &libraries, incident).err();
        } else if libraries.len() > 1 {
            for library in &libraries {
                if let Err(error) = self.after_crash(&mut report, library, &libraries, &unconfirmed)
                {
                    withdraw_blame(&mut report, library, &unconfirmed);
                    failure = Some(error);
                }
            }
        }
        if let Some(error) = failure {
            report.problems.push(Trials::new(self.probe).not_run(&error));
        }
        report
    }

    /// A driver's thread has kept the others from answering, so each is asked alone.
    fn after_interruption(
        &self,
        report: &mut Report,
        libraries: &[String],
        incident: &Incident,
    ) -> Result<()> {
        let mut unfinished = libraries.to_vec();
        unfinished.retain(|library| has_lost_answers(report, library));
        let quiet = self.probe.quiet();
        let surveys = in_parallel(&unfinished, |library| {
            survey::run(self.plan, &Drivers::one(library), &quiet)
        })?;
        let mut found = Vec::new();
        for (library, alone) in unfinished.iter().zip(surveys) {
            if alone.collapse.is_some() {
                continue;
            }
            // A survey that was cut short may have fewer answers than the report has already.
            if alone.is_out_of_time {
                found.extend(self.probe.deadline.map(Deadline::problem));
                continue;
            }
            replace_platforms(report, library, alone.report.platforms);
            for mut problem in alone.report.problems {
                renumber_device(&mut problem, report, library);
                found.push(problem);
            }
        }
        let unknown = incident.of_thread(None).message;
        let is_unexplained = report.problems.iter().any(|problem| problem.message == unknown);
        report.problems.extend(found);
        if is_unexplained {
            let trials = Trials::new(self.probe);
            let dying = trials.dying_when_idle(libraries, self.plan, incident)?;
            if !dying.is_empty() {
                report.problems.retain(|problem| problem.message != unknown);
                report.problems.extend(dying);
            }
        }
        Ok(())
    }

    /// If the driver answers everything alone, those answers stand, and the cause of its faults is
    /// looked for among the other drivers.
    fn after_crash(
        &self,
        report: &mut Report,
        library: &String,
        libraries: &[String],
        unconfirmed: &[(Problem, Incident)],
    ) -> Result<()> {
        let is_own_hang = |problem: &Problem| {
            problem.kind == ProblemKind::Hang && problem.drivers.contains(library)
        };
        if report.problems.iter().any(is_own_hang) || !has_lost_answers(report, library) {
            return Ok(());
        }
        let alone = Trials::new(self.probe).alone(library, self.plan)?;
        if alone.incident.is_some() {
            return Ok(());
        }
        replace_platforms(report, library, alone.report.platforms);
        let causes = self.causes_in_pairs(report, library, libraries)?;
        if causes.is_empty() {
            withdraw_blame(report, library, unconfirmed);
        } else {
            report.problems.retain(|problem| !blames_only(problem, library));
            report.problems.extend(causes);
        }
        Ok(())
    }

    /// What goes wrong when a driver that works alone is loaded beside each of the others.
    fn causes_in_pairs(
        &self,
        report: &Report,
        library: &String,
        libraries: &[String],
    ) -> Result<Vec<Problem>> {
        // A pair that is reported already is not tried again.
        let mut candidates = libraries.to_vec();
        for problem in &report.problems {
            if problem.drivers.contains(library) {
                candidates.retain(|other| other == library || !problem.drivers.contains(other));
            }
        }
        let suspect = candidates.iter().position(|candidate| candidate == library);
        let trials = Trials::new(self.probe);
        let mut causes = Vec::new();
        for cause in trials.failing_pairs(&candidates, suspect.as_slice(), self.plan)? {
            // A pair also fails if the other driver fails by itself, and that is no clash.
            if let (ProblemKind::Clash, [_, other]) = (cause.kind, &cause.drivers[..]) {
                let may_fail_alone = has_lost_answers(report, other);
                if may_fail_alone && trials.alone(other, self.plan)?.incident.is_some() {
                    continue;
                }
            }
            causes.push(cause);
        }
        Ok(causes)
    }
}
