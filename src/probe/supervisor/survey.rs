//! Asks one set of drivers everything, with a new worker after each fault.

use super::attempt::{self, AttemptEnd};
use super::incident::{Incident, Suspect, Thread, culprit, is_file_of};
use super::registered::{Registered, distinct};
use super::strikes::Strikes;
use super::{assemble, losses, unanswered};
use crate::model::Result;
use crate::model::catalog::{Owner, key};
use crate::model::plan::Plan;
use crate::model::report::{Problem, ProblemKind, Report};
use crate::model::sorting::StableSort;
use crate::model::value::Failure;
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::protocol::{self, Ban, Job, Step, Task, TaskSubject, Transcript};

/// A backstop: the strikes end a single driver's faults long before.
const MAX_WORKERS: usize = 100;

/// What a set of drivers answered, over as many workers as that took.
pub struct Survey {
    pub report: Report,
    /// The outcomes that the report was built from.
    pub known: Transcript,
    /// Set if the drivers could not be listed, or kept dying between calls.
    pub collapse: Option<Incident>,
    /// Set if a driver's own thread kept ending the workers, so that the rest was not asked.
    pub interruption: Option<Incident>,
    /// The problems whose only evidence is the call that was being made, with their incidents.
    pub unconfirmed: Vec<(Problem, Incident)>,
    /// The limit for the whole run ended it, so a fault that it did not meet may still be there.
    pub is_out_of_time: bool,
}

/// The state that is carried from one worker to the next.
struct Surveyor<'a> {
    drivers: &'a Drivers,
    probe: &'a Probe,
    job: Job,
    strikes: Strikes,
    problems: Vec<Problem>,
    unconfirmed: Vec<(Problem, Incident)>,
    /// The deaths in a driver's own thread, while we were calling another driver.
    interruptions: Vec<Incident>,
    /// The last crash was not recorded as a lost answer, so the next worker will meet it again.
    is_repeating: bool,
}

/// Asks these drivers for what the plan wants. Fails only if the first worker cannot start.
pub fn run(plan: &Plan, drivers: &Drivers, probe: &Probe) -> Result<Survey> {
    run_job(Job { plan: plan.clone(), ..Job::default() }, drivers, probe)
}

/// The same as [`run`], for a job that has more than a plan.
pub fn run_job(job: Job, drivers: &Drivers, probe: &Probe) -> Result<Survey> {
    let mut plan = job.plan.clone();
    let mut surveyor = Surveyor {
        drivers,
        probe,
        job,
        strikes: Strikes::default(),
        problems: Vec::new(),
        unconfirmed: Vec::new(),
        interruptions: Vec::new(),
        is_repeating: false,
    };
    let (collapse, missed) = match surveyor.run()? {
        AttemptEnd::Done => (None, None),
        AttemptEnd::Failed(incident) => (Some(incident), None),
        AttemptEnd::OutOfTime(deadline) => (None, Some(deadline)),
    };
    let Surveyor { job, problems, unconfirmed, interruptions, .. } = surveyor;
    let mut known = job.history.known;
    // The plan may have grown by the properties that identify a device.
    known.0.retain(|task, _| !matches!(&task.step, Step::Query(name) if !plan.wants_key(name)));
    plan.null_platform = job.plan.null_platform;
    let mut report = assemble::report(&plan, &known);
    report.problems.extend(problems);
    if let Some(deadline) = missed {
        unanswered::mark(&mut report, &plan, &known);
        report.problems.push(deadline.problem());
    }
    Ok(Survey {
        report,
        known,
        collapse,
        interruption: interruptions.into_iter().nth(1),
        unconfirmed,
        is_out_of_time: missed.is_some(),
    })
}

impl Surveyor<'_> {
    /// Starts workers until one is done, time is up, or there is an incident that no further worker
    /// would get past.
    fn run(&mut self) -> Result<AttemptEnd> {
        let probe = self.probe;
        let mut last: Option<Incident> = None;
        for _ in 0..MAX_WORKERS {
            let limit = |task: &_, seen: &_| self.strikes.time_limit(task, seen, probe.timeout);
            let attempt = match attempt::run(&mut self.job, self.drivers, probe, &limit) {
                Ok(attempt) => attempt,
                Err(error) if last.is_none() => return Err(error),
                Err(error) => {
                    let message = format!("the rest was not asked: {error}");
                    self.add(Problem::new(ProblemKind::Other, message));
                    return Ok(AttemptEnd::Done);
                }
            };
            if let Some(last) = &last {
                for loss in losses::between(self.known(), &attempt.seen, &last.happened()) {
                    self.add(loss);
                }
            }
            self.follow(attempt.seen);
            match attempt.ending {
                AttemptEnd::Failed(incident) if self.get_past(&incident) => last = Some(incident),
                end => return Ok(end),
            }
        }
        Ok(last.map_or(AttemptEnd::Done, AttemptEnd::Failed))
    }

    /// Takes in what a worker has seen, and moves what we know to that worker's numbering.
    fn follow(&mut self, seen: Transcript) {
        let renumbering = self.job.history.follow(seen);
        self.strikes.renumber(&renumbering);
        for problem in &mut self.problems {
            if let Some((id, kernel)) = problem.trial.take() {
                problem.trial = renumbering.device(id).map(|id| (id, kernel));
            }
        }
    }

    fn known(&self) -> &Transcript {
        &self.job.history.known
    }

    /// Adds a problem, unless an earlier worker has shown the same one.
    fn add(&mut self, problem: Problem) {
        if !self.problems.iter().any(|known| known.message == problem.message) {
            self.problems.push(problem);
        }
    }

    /// Changes the job so that the next worker gets further. False if there is no such change.
    fn get_past(&mut self, incident: &Incident) -> bool {
        let suspects = &incident.suspects;
        if suspects.iter().any(|suspect| suspect.task.subject == TaskSubject::Loader) {
            return false;
        }
        if let Some(problem) = self.fault_of_another_driver(incident) {
            return self.note_interruption(incident, problem);
        }
        let mut one_per_driver = suspects.clone();
        one_per_driver.stable_sort_by_key(|suspect| self.known().driver(suspect.task.subject));
        one_per_driver.dedup_by_key(|suspect| self.known().driver(suspect.task.subject));
        if suspects.len() == 1 || (incident.is_hang() && one_per_driver.len() == 1) {
            self.blame_suspects(incident);
            return true;
        }
        if suspects.is_empty() && (self.job.serial || incident.is_hang()) {
            return false;
        }
        // Any of several calls may have crashed, and a hung driver may hold a lock that another
        // waits for. So nobody is blamed yet, and the next worker makes one call at a time.
        self.job.serial = true;
        if incident.is_hang() {
            for suspect in &one_per_driver {
                self.strikes.add(&suspect.task, true, &self.job.history.known);
            }
        }
        true
    }

    /// The problem, if the worker died in a thread that the driver being called may not have started.
    fn fault_of_another_driver(&self, incident: &Incident) -> Option<Problem> {
        if incident.thread != Thread::Other {
            return None;
        }
        // A driver without a platform is loaded too, and may have a thread.
        let registered = match self.drivers.libraries() {
            Some(libraries) => libraries.to_vec(),
            None => Registered::with(&assemble::loader(self.known()), self.probe).libraries,
        };
        let listed = distinct(self.known().libraries().iter().flatten().cloned());
        if listed.len().max(registered.len()) < 2 {
            return None;
        }
        let owner = incident.driver_on_stack(&listed).or(incident.driver_on_stack(&registered));
        if let Some(owner) = owner {
            for suspect in &incident.suspects {
                let called = self.known().library(suspect.task.subject);
                if called.is_some_and(|file| is_file_of(file, owner)) {
                    return None;
                }
            }
        }
        Some(incident.of_thread(owner))
    }

    /// Records a death in a driver's own thread, and says whether to start another worker.
    ///
    /// The first such death may not repeat. After the second, one more worker only marks the rest
    /// as lost, and `retry` then asks the drivers one by one.
    fn note_interruption(&mut self, incident: &Incident, problem: Problem) -> bool {
        self.add(problem);
        self.interruptions.push(incident.clone());
        if self.interruptions.len() == 2 {
            self.job.history.bans.push(Ban::AllDrivers);
        }
        self.interruptions.len() <= 2
    }

    /// Reports the calls in flight as problems, and keeps the next worker from making them.
    fn blame_suspects(&mut self, incident: &Incident) {
        for suspect in &incident.suspects {
            let problem = incident.problem(Some(suspect), self.known());
            if incident.thread == Thread::Unknown && !incident.is_hang() {
                self.unconfirmed.push((problem.clone(), incident.clone()));
            }
            // The last worker may have been started just to meet this fault again.
            if self.is_repeating {
                self.problems.retain(|earlier| {
                    earlier.call != problem.call || earlier.drivers != problem.drivers
                });
            }
            self.problems.push(problem);
        }
        let first = &incident.suspects[0].task;
        self.is_repeating = !incident.is_hang() && self.needs_identity(first);
        if self.is_repeating {
            let identifying = protocol::identifying_properties(Owner::Device);
            for property in identifying {
                self.job.plan.add(property);
            }
            return;
        }
        for Suspect { task, function } in &incident.suspects {
            let cause = format!("the driver {} in {function}", incident.fault);
            self.job.history.known.0.insert(task.clone(), Err(Failure::Lost(cause)));
        }
        let ban = self.strikes.add(first, incident.is_hang(), &self.job.history.known);
        if let Some(ban) = ban.filter(|ban| !self.job.history.bans.contains(ban)) {
            self.add(abandoned(&ban, first, self.known()));
            self.job.history.bans.push(ban);
        }
    }

    /// Whether the next worker would have no way to tell this device from the others. A crash is
    /// quick, so it is then worth provoking it again after asking for the device's identity.
    fn needs_identity(&self, task: &Task) -> bool {
        let TaskSubject::Device(id) = task.subject else { return false };
        self.known().device_count(id.platform) > Some(1)
            && !self.job.plan.wants(&key::CL_DEVICE_NAME)
    }
}

/// The problem that says what a ban leaves unasked.
fn abandoned(ban: &Ban, task: &Task, known: &Transcript) -> Problem {
    let is_of_one_subject = matches!(ban, Ban::Subject(_));
    let subject = match task.subject.platform() {
        Some(platform) if !is_of_one_subject => TaskSubject::Platform(platform),
        _ => task.subject,
    };
    let what = match ban {
        Ban::Step(_, Step::Query(name) | Step::Identify(name)) => name,
        _ => "the rest",
    };
    let message =
        format!("{} keeps failing, so it was not asked for {what}", culprit(subject, known));
    Problem {
        drivers: known.library(subject).into_iter().cloned().collect(),
        ..Problem::new(ProblemKind::Abandoned, message)
    }
}
