//! Finds out why a set of drivers cannot even be listed, and reports those that are not to blame.

use super::incident::{Incident, Thread};
use super::parallel::in_parallel;
use super::registered::Registered;
use super::retry::Retry;
use super::survey::{self, Survey};
use super::trials::{CLASH_ADVICE, Trial, Trials};
use crate::model::Result;
use crate::model::plan::Plan;
use crate::model::report::{Platform, Problem, ProblemKind, Report};
use crate::model::value::Failure;
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::protocol::{Step, TaskSubject, Transcript};

const CULPRIT_ADVICE: &str =
    "Applications will fail the same way. The indices in this report assume that it is removed";

pub struct Isolation<'a> {
    pub plan: &'a Plan,
    pub probe: &'a Probe,
}

/// A driver that is left out, with whatever platforms it had listed.
struct Culprit {
    problem: Problem,
    platforms: Vec<Platform>,
}

impl Culprit {
    fn new(mut problem: Problem) -> Culprit {
        problem.message = format!("{}. {CULPRIT_ADVICE}", problem.message);
        Culprit { problem, platforms: Vec::new() }
    }
}

/// What is wrong with a list of platforms that holds a null handle.
fn malformed_list(known: &Transcript) -> Option<&Failure> {
    let failure = known.get(TaskSubject::Loader, Step::ListPlatforms)?.as_ref().err();
    failure.filter(|failure| matches!(failure, Failure::Malformed(_)))
}

impl Isolation<'_> {
    /// The report of all drivers. If the system does not let us run the trials, it is what the
    /// first workers got, with the cause.
    pub fn run(&self) -> Result<Report> {
        let survey = survey::run(self.plan, &Drivers::System, self.probe)?;
        if survey.collapse.is_none() && malformed_list(&survey.known).is_none() {
            return Ok(self.retry(survey));
        }
        let cause = match self.recover(&survey) {
            Ok(Some(report)) => return Ok(report),
            Ok(None) => None,
            Err(error) => Some(format!("the drivers could not be tried one by one: {error}")),
        };
        let Survey { mut report, collapse, .. } = survey;
        let unexplained = |it: Incident| it.problem(it.suspects.first(), &Transcript::default());
        report.problems.extend(collapse.map(unexplained));
        report.problems.extend(cause.map(|cause| Problem::new(ProblemKind::Other, cause)));
        Ok(report)
    }

    fn retry(&self, survey: Survey) -> Report {
        Retry { plan: &self.plan.confined(), probe: self.probe }.complete(survey)
    }

    /// `None` if there is nothing to add to what the survey says.
    fn recover(&self, survey: &Survey) -> Result<Option<Report>> {
        let Registered { libraries, fatal_empty_file } = Registered::with(&survey.report.loader);
        let collapse = survey.collapse.as_ref();
        let found = in_parallel(&libraries, |library| self.failure_alone(library, collapse))?;
        let mut culprits: Vec<_> = found.into_iter().flatten().collect();
        if let (true, Some(file), Some(collapse)) =
            (culprits.is_empty(), fatal_empty_file, collapse)
        {
            let message = format!("{file} is empty, and the loader {}", collapse.happened());
            culprits.push(Culprit::new(collapse.blame(Vec::new(), message)));
        }
        match collapse {
            _ if !culprits.is_empty() => self.without(culprits, &libraries).map(Some),
            Some(collapse) => self.failing_together(&libraries, &Drivers::System, collapse),
            None => Ok(None),
        }
    }

    /// What to ask in a trial. A fault between calls may need the whole plan to show itself.
    fn trial_plan(&self, collapse: &Incident) -> Plan {
        if collapse.suspects.is_empty() { self.plan.confined() } else { Plan::default() }
    }

    fn failure_alone(&self, library: &str, collapse: Option<&Incident>) -> Result<Option<Culprit>> {
        let trials = Trials::new(self.probe);
        let plan = match collapse {
            Some(collapse) if collapse.suspects.is_empty() => self.plan.confined(),
            _ => self.plan.without_device_properties(),
        };
        let mut trial = trials.alone(library, &plan)?;
        // A fault in a query costs that answer, not the driver. The lists come after it, though.
        if trial.incident.as_ref().is_some_and(|incident| !incident.stops_listing()) {
            trial = trials.alone(library, &Plan::default())?;
        }
        let Trial { report, incident, known } = trial;
        if let Some(failure) = malformed_list(&known) {
            let message = format!("{library} failed in clGetPlatformIDs: {failure}");
            return Ok(Some(Culprit::new(Problem {
                drivers: vec![library.into()],
                call: Some("clGetPlatformIDs".into()),
                ..Problem::new(ProblemKind::ListFailed, message)
            })));
        }
        Ok(incident.map(|incident| {
            let lost = Failure::Lost(format!("the driver {}", incident.happened()));
            let without_devices = |platform| Platform { devices: Err(lost.clone()), ..platform };
            Culprit {
                platforms: report.platforms.into_iter().map(without_devices).collect(),
                ..Culprit::new(incident.of_drivers(&[library.into()]))
            }
        }))
    }

    fn without(&self, culprits: Vec<Culprit>, libraries: &[String]) -> Result<Report> {
        let is_blamed =
            |it: &String| culprits.iter().any(|culprit| culprit.problem.drivers.contains(it));
        let rest: Vec<_> = libraries.iter().filter(|it| !is_blamed(it)).cloned().collect();
        let mut report = self.together(&rest)?;
        let (problems, platforms): (Vec<_>, Vec<_>) =
            culprits.into_iter().map(|culprit| (culprit.problem, culprit.platforms)).unzip();
        // They come last, so that they take no healthy platform's index.
        let end = report.listed_platforms().len();
        report.platforms.splice(end..end, platforms.into_iter().flatten());
        report.problems.splice(0..0, problems);
        Ok(report)
    }

    fn together(&self, libraries: &[String]) -> Result<Report> {
        let surveyed = Drivers::only(libraries, self.probe)
            .and_then(|drivers| Ok((survey::run(self.plan, &drivers, self.probe)?, drivers)));
        let (survey, drivers) = match surveyed {
            Ok(surveyed) => surveyed,
            Err(error) => {
                let message = format!(
                    "the other drivers were asked one by one, so their order may not be the loader's: {error}"
                );
                let mut report = self.separately(libraries, Vec::new())?;
                report.problems.extend(
                    (libraries.len() > 1).then(|| Problem::new(ProblemKind::Other, message)),
                );
                return Ok(report);
            }
        };
        match &survey.collapse {
            None => Ok(self.retry(survey)),
            Some(collapse) => {
                Ok(self.failing_together(libraries, &drivers, collapse)?.unwrap_or(survey.report))
            }
        }
    }

    /// For drivers that each work alone. A clash takes two of them, and a repeat.
    fn failing_together(
        &self,
        libraries: &[String],
        drivers: &Drivers,
        collapse: &Incident,
    ) -> Result<Option<Report>> {
        let all: Vec<_> = (0..libraries.len()).collect();
        let plan = self.trial_plan(collapse);
        let failing = Trials::new(self.probe).failing_pairs(libraries, &all, &plan)?;
        let (clashes, own): (Vec<_>, Vec<_>) =
            failing.into_iter().partition(|problem| problem.kind == ProblemKind::Clash);
        if !own.is_empty() {
            return self.without(own.into_iter().map(Culprit::new).collect(), libraries).map(Some);
        } else if !clashes.is_empty() {
            return self.separately(libraries, clashes).map(Some);
        }
        let again = survey::run(self.plan, drivers, self.probe)?;
        let problem = match (&again.collapse, libraries) {
            (None, _) => {
                let mut report = self.retry(again);
                report.problems.insert(0, not_repeated(collapse, libraries));
                return Ok(Some(report));
            }
            (Some(_), []) => return Ok(None),
            (Some(repeat), [_]) => repeat.problem(repeat.suspects.first(), &Transcript::default()),
            (Some(repeat), _) if repeat.thread == Thread::Other => {
                repeat.of_thread(repeat.driver_on_stack(libraries))
            }
            (Some(repeat), _) => {
                let message = format!("the drivers together {}. {CLASH_ADVICE}", repeat.happened());
                Problem { kind: ProblemKind::Clash, ..repeat.blame(libraries.into(), message) }
            }
        };
        self.separately(libraries, vec![problem]).map(Some)
    }

    fn separately(&self, libraries: &[String], problems: Vec<Problem>) -> Result<Report> {
        let plan = self.plan.confined();
        let reports = in_parallel(libraries, |library| {
            self.probe.run_confined(std::slice::from_ref(library), &plan)
        })?;
        let mut merged =
            Report { problems, ..super::assemble::report(&plan, &Transcript::default()) };
        for mut report in reports {
            let trials = report.problems.iter_mut().filter_map(|problem| problem.trial.as_mut());
            trials.for_each(|(id, _)| id.platform += merged.platforms.len());
            merged.platforms.extend(report.platforms);
            merged.problems.extend(report.problems);
            merged.loader = report.loader;
        }
        Ok(merged)
    }
}

/// Names the driver that was running, or that is the only one, and otherwise none.
fn not_repeated(incident: &Incident, libraries: &[String]) -> Problem {
    let driver =
        incident.driver_on_stack(libraries).or(libraries.first().filter(|_| libraries.len() == 1));
    let name = driver.map_or("the loader or a driver", String::as_str);
    let message = format!("{name} {}, but that did not repeat", incident.happened());
    incident.blame(driver.into_iter().cloned().collect(), message)
}
