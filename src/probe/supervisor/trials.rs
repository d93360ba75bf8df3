//! Experiments with one driver or two, in a single worker that makes one call at a time.

use super::assemble;
use super::attempt::{self, AttemptEnd};
use super::incident::{Incident, Thread, is_file_of};
use super::parallel::in_parallel;
use crate::model::plan::Plan;
use crate::model::report::{Problem, ProblemKind, Report};
use crate::model::{Error, Result};
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::protocol::{Job, Transcript};
use std::io;
use std::time::Duration;

pub const CLASH_ADVICE: &str = "Each works alone, and was asked alone. Applications that load them together will fail the same way";

/// What one worker learns, and what stops it, if anything does.
pub struct Trial {
    pub report: Report,
    pub incident: Option<Incident>,
    pub known: Transcript,
}

/// A trial of two drivers in one worker.
pub struct PairTrial {
    /// The indices of the two libraries, the suspect first.
    members: [usize; 2],
    trial: Trial,
}

impl PairTrial {
    /// The index of the library that was loaded beside this one, if this one is of the pair.
    pub fn partner_of(&self, library: usize) -> Option<usize> {
        match self.members {
            [first, second] if first == library => Some(second),
            [first, second] if second == library => Some(first),
            _ => None,
        }
    }

    /// What the two answered, up to the first fault.
    pub fn report(&self) -> &Report {
        &self.trial.report
    }
}

/// Each suspect with each other index below `count`. Two suspects make one pair, not two.
fn pairs_with(suspects: &[usize], count: usize) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (position, &suspect) in suspects.iter().enumerate() {
        let already_paired = &suspects[..=position];
        for other in 0..count {
            if !already_paired.contains(&other) {
                pairs.push([suspect, other]);
            }
        }
    }
    pairs
}

/// Runs trials with the settings of a probe.
pub struct Trials(Probe);

impl Trials {
    /// An earlier worker has shown what the drivers print, so trials do not pass it on again.
    pub fn new(probe: &Probe) -> Trials {
        Trials(probe.quiet())
    }

    /// The problem to report when a trial has failed to run.
    pub fn not_run(&self, error: &Error) -> Problem {
        if let Some(deadline) = self.0.passed_deadline() {
            return deadline.problem();
        }
        let message = format!("the drivers could not be tried one by one: {error}");
        Problem::new(ProblemKind::Other, message)
    }

    /// Fails if the worker does not start, or the run is out of time: such a trial shows nothing.
    fn run(&self, drivers: &Drivers, plan: &Plan, idle: Duration) -> Result<Trial> {
        let mut job = Job { plan: plan.clone(), serial: true, idle, ..Job::default() };
        let attempt = attempt::run(&mut job, drivers, &self.0, &|_, _| self.0.timeout)?;
        let incident = match attempt.ending {
            AttemptEnd::Done => None,
            AttemptEnd::Failed(incident) => Some(incident),
            AttemptEnd::OutOfTime(_) => return Err(io::Error::from(io::ErrorKind::TimedOut).into()),
        };
        let report = assemble::report(&job.plan, &attempt.seen);
        Ok(Trial { report, incident, known: attempt.seen })
    }

    /// Loads one driver with no other.
    pub fn alone(&self, library: &str, plan: &Plan) -> Result<Trial> {
        self.run(&Drivers::one(library), plan, Duration::ZERO)
    }

    /// Loads each suspect beside each other library, one worker for each pair. This is the one
    /// search for a clash, for recovery and for `doctor`.
    ///
    /// `suspects` are indices into `libraries`. A pair is loaded in the order of `libraries`, since
    /// often it is the second to load that fails.
    pub fn pairs(
        &self,
        libraries: &[String],
        suspects: &[usize],
        plan: &Plan,
    ) -> Result<Vec<PairTrial>> {
        in_parallel(&pairs_with(suspects, libraries.len()), |&[suspect, other]| {
            let in_order = [suspect.min(other), suspect.max(other)];
            let pair = in_order.map(|index| libraries[index].clone());
            let through_loader = Drivers::only(&pair, &self.0)
                .and_then(|drivers| self.run(&drivers, plan, Duration::ZERO));
            let trial = match through_loader {
                Ok(trial) => trial,
                // This way needs neither a temporary directory nor a second process.
                Err(_) => self.run(&Drivers::WithoutLoader(pair.into()), plan, Duration::ZERO)?,
            };
            Ok(PairTrial { members: [suspect, other], trial })
        })
    }

    /// Finds the drivers whose own threads end a worker. Each is loaded alone and left idle for
    /// twice as long as the incident took to happen, since a quick trial would be over too soon.
    pub fn dying_when_idle(
        &self,
        libraries: &[String],
        plan: &Plan,
        incident: &Incident,
    ) -> Result<Vec<Problem>> {
        let idle = (2 * incident.age).min(self.0.timeout);
        let trials =
            in_parallel(libraries, |library| self.run(&Drivers::one(library), plan, idle))?;
        let mut problems = Vec::new();
        for (library, trial) in libraries.iter().zip(trials) {
            let Some(death) = trial.incident else { continue };
            if death.suspects.is_empty() || death.thread == Thread::Other {
                problems.push(death.of_thread(Some(library)));
            }
        }
        Ok(problems)
    }

    /// For drivers that work alone: a clash for each pair that fails, unless the fault turns out
    /// to lie in the thread of one of the two.
    pub fn failing_pairs(
        &self,
        libraries: &[String],
        suspects: &[usize],
        plan: &Plan,
    ) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for PairTrial { members, trial } in self.pairs(libraries, suspects, plan)? {
            let Some(incident) = &trial.incident else { continue };
            let pair = members.map(|index| libraries[index].clone());
            let mut found = self.own_faults(&pair, plan, incident, &trial.known)?;
            if found.is_empty() {
                let names = pair.join(" and ");
                let message = format!("{names} together {}. {CLASH_ADVICE}", incident.happened());
                found.push(Problem {
                    kind: ProblemKind::Clash,
                    ..incident.blame(pair.into(), message)
                });
            }
            found.retain(|new| !problems.iter().any(|old: &Problem| old.drivers == new.drivers));
            problems.extend(found);
        }
        Ok(problems)
    }

    /// The problems of whichever of a failed pair died in a thread of its own.
    fn own_faults(
        &self,
        pair: &[String],
        plan: &Plan,
        incident: &Incident,
        known: &Transcript,
    ) -> Result<Vec<Problem>> {
        if incident.thread == Thread::Ours || incident.is_hang() {
            return Ok(Vec::new());
        }
        let called =
            incident.suspects.first().and_then(|suspect| known.library(suspect.task.subject));
        match incident.driver_on_stack(pair) {
            Some(owner) if !called.is_some_and(|file| is_file_of(file, owner)) => {
                Ok(vec![incident.of_thread(Some(owner))])
            }
            _ => self.dying_when_idle(pair, plan, incident),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_with_a_suspect_is_tried_once() {
        assert_eq!(pairs_with(&[1], 3), [[1, 0], [1, 2]]);
        assert_eq!(pairs_with(&[0, 1, 2], 3), [[0, 1], [0, 2], [1, 2]]);
        assert!(pairs_with(&[], 3).is_empty());
    }
}
