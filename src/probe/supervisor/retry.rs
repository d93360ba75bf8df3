//! Asks a driver again, alone, when it has lost answers in company. It may be sound: two drivers
//! that share one LLVM abort when the second compiles.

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

/// Puts a driver's platforms in the places that the loader gave them, unless they are others.
fn replace_platforms(report: &mut Report, library: &String, alone: Vec<Platform>) {
    let mut alone: Vec<_> = alone.into_iter().map(Some).collect();
    for shared in report.platforms.iter_mut().filter(|platform| is_of(platform, library)) {
        let name = shared.properties.name.value();
        let is_same = |own: &mut Platform| {
            name.is_none_or(|name| own.properties.name.value() == Some(name))
                && own.online().len() >= shared.online().len()
        };
        if let Some(own) = alone.iter_mut().find_map(|own| own.take_if(is_same)) {
            *shared = own;
        }
    }
}

impl Retry<'_> {
    pub fn complete(&self, survey: Survey) -> Report {
        let Survey { mut report, interruption, unconfirmed, .. } = survey;
        let libraries = distinct(report.platforms.iter().filter_map(|it| it.library.clone()));
        let result = match &interruption {
            Some(incident) => self.after_interruption(&mut report, &libraries, incident),
            None if libraries.len() < 2 => Ok(()),
            None => libraries.iter().try_for_each(|library| {
                self.after_crash(&mut report, library, &libraries, &unconfirmed)
            }),
        };
        if let Err(error) = result {
            let message = format!("the drivers could not be tried one by one: {error}");
            report.problems.push(Problem::new(ProblemKind::Other, message));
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
        let surveys =
            in_parallel(&unfinished, |it| survey::run(self.plan, &Drivers::one(it), &quiet))?;
        let mut found = Vec::new();
        for (library, alone) in unfinished.iter().zip(surveys) {
            if alone.collapse.is_none() {
                replace_platforms(report, library, alone.report.platforms);
                let places: Vec<_> = (0..report.platforms.len())
                    .filter(|&it| is_of(&report.platforms[it], library))
                    .collect();
                found.extend(alone.report.problems.into_iter().map(|mut problem| {
                    problem.trial = problem.trial.and_then(|(id, name)| {
                        Some((DeviceId { platform: *places.get(id.platform)?, ..id }, name))
                    });
                    problem
                }));
            }
        }
        let unknown = incident.of_thread(None).message;
        if report.problems.iter().any(|problem| problem.message == unknown) {
            let trials = Trials::new(self.probe);
            let dying = trials.dying_when_idle(libraries, self.plan, incident)?;
            if !dying.is_empty() {
                report.problems.retain(|problem| problem.message != unknown);
                report.problems.extend(dying);
            }
        }
        report.problems.extend(found);
        Ok(())
    }

    /// If the driver answers everything alone, those answers stand, and its faults need a cause.
    fn after_crash(
        &self,
        report: &mut Report,
        library: &String,
        libraries: &[String],
        unconfirmed: &[(Problem, Incident)],
    ) -> Result<()> {
        let own = |problem: &&Problem| problem.drivers.contains(library);
        let has_hung = report.problems.iter().filter(own).any(|it| it.kind == ProblemKind::Hang);
        if has_hung || !has_lost_answers(report, library) {
            return Ok(());
        }
        let trials = Trials::new(self.probe);
        let alone = trials.alone(library, self.plan)?;
        if alone.incident.is_some() {
            return Ok(());
        }
        replace_platforms(report, library, alone.report.platforms);
        let is_paired = |other: &String| {
            report.problems.iter().filter(own).any(|it| it.drivers.contains(other))
        };
        let mut candidates = libraries.to_vec();
        candidates.retain(|other| other == library || !is_paired(other));
        let suspect = candidates.iter().position(|candidate| candidate == library);
        let mut causes = Vec::new();
        for cause in trials.failing_pairs(&candidates, suspect.as_slice(), self.plan)? {
            // A pair also fails if the other driver fails by itself.
            let other =
                cause.drivers.iter().find(|it| *it != library && has_lost_answers(report, it));
            match other.filter(|_| cause.kind == ProblemKind::Clash) {
                Some(other) if trials.alone(other, self.plan)?.incident.is_some() => {}
                _ => causes.push(cause),
            }
        }
        let is_own = |problem: &Problem| problem.drivers == std::slice::from_ref(library);
        if !causes.is_empty() {
            report.problems.retain(|problem| !is_own(problem));
            report.problems.extend(causes);
            return Ok(());
        }
        // With no repeat and no word from the worker, any driver's thread may have ended it.
        for problem in report.problems.iter_mut().filter(|problem| is_own(problem)) {
            if let Some((_, incident)) = unconfirmed.iter().find(|(it, _)| it == problem) {
                *problem = incident.of_thread(None);
            }
        }
        Ok(())
    }
}
