//! Finds out why a set of drivers cannot even be listed, and reports those that are not to blame.

use super::incident::{Incident, Thread};
use super::parallel::in_parallel;
use super::registered::Registered;
use super::retry::Retry;
use super::survey::{self, Survey};
use super::trials::{CLASH_ADVICE, Trial, Trials};
use super::unanswered;
use crate::model::Result;
use crate::model::plan::Plan;
use crate::model::report::{Platform, Problem, ProblemKind, Report};
use crate::model::value::Failure;
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::protocol::{Step, TaskSubject, Transcript};

const CULPRIT_ADVICE: &str =
    "Applications will fail the same way. The indices in this report assume that it is removed";

/// One run of a plan on all drivers, with whatever recovery it needs.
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
    match known.get(TaskSubject::Loader, Step::ListPlatforms) {
        Some(Err(failure @ Failure::Malformed(_))) => Some(failure),
        _ => None,
    }
}

impl Isolation<'_> {
    /// The report of all drivers. If the system does not let us run the trials, it is what the
    /// first workers got, with the cause.
    pub fn run(&self) -> Result<Report> {
        let survey = survey::run(self.plan, &Drivers::System, self.probe)?;
        if survey.collapse.is_none() && malformed_list(&survey.known).is_none() {
            return Ok(self.retry(survey));
        }
        let error = match self.recover(&survey) {
            Ok(Some(report)) => return Ok(report),
            Ok(None) => None,
            Err(error) => Some(error),
        };
        let Survey { mut report, collapse, known, .. } = survey;
        if let Some(collapse) = collapse {
            report.problems.push(collapse.unexplained());
        }
        if let Some(error) = error {
            let problem = Trials::new(self.probe).not_run(&error);
            if problem.kind == ProblemKind::OutOfTime {
                unanswered::mark(&mut report, self.plan, &known);
                report.may_lack_platforms |= malformed_list(&known).is_some();
            }
            report.problems.push(problem);
        }
        Ok(report)
    }

    fn retry(&self, survey: Survey) -> Report {
        Retry { plan: &self.plan.confined(), probe: self.probe }.complete(survey)
    }

    /// Tries each registered driver alone, and then in pairs. `None` if that adds nothing to what
    /// the survey says.
    fn recover(&self, survey: &Survey) -> Result<Option<Report>> {
        let Registered { libraries, fatal_empty_file } =
            Registered::with(&survey.report.loader, self.probe);
        let collapse = survey.collapse.as_ref();
        let found = in_parallel(&libraries, |library| self.failure_alone(library, collapse))?;
        let culprits: Vec<_> = found.into_iter().flatten().collect();
        if !culprits.is_empty() {
            return self.without(culprits, &libraries).map(Some);
        }
        let Some(collapse) = collapse else { return Ok(None) };
        if let Some(file) = fatal_empty_file {
            let message = format!("{file} is empty, and the loader {}", collapse.happened());
            let culprit = Culprit::new(collapse.blame(Vec::new(), message));
            return self.without(vec![culprit], &libraries).map(Some);
        }
        self.failing_together(&libraries, &Drivers::System, collapse)
    }

    /// What to ask in a trial. A fault between calls may need the whole plan to show itself.
    fn trial_plan(&self, collapse: &Incident) -> Plan {
        if collapse.suspects.is_empty() { self.plan.confined() } else { Plan::default() }
    }

    /// The driver as a culprit, if it cannot list its platforms and devices even when alone.
    fn failure_alone(&self, library: &str, collapse: Option<&Incident>) -> Result<Option<Culprit>> {
        let trials = Trials::new(self.probe);
        let plan = match collapse {
            Some(collapse) if collapse.suspects.is_empty() => self.plan.confined(),
            _ => self.plan.without_device_properties(),
        };
        let mut trial = trials.alone(library, &plan)?;
        // A fault in a query costs only that answer. But it ended the trial before the devices were
        // listed, so try again with no queries.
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
        let Some(incident) = incident else { return Ok(None) };
        let mut culprit = Culprit::new(incident.of_drivers(&[library.into()]));
        culprit.platforms = report.platforms;
        for platform in &mut culprit.platforms {
            platform.devices = Err(Failure::Lost(format!("the driver {}", incident.happened())));
        }
        Ok(Some(culprit))
    }

    /// The report of the other drivers, with the culprits' problems and platforms added.
    fn without(&self, culprits: Vec<Culprit>, libraries: &[String]) -> Result<Report> {
        let mut healthy = libraries.to_vec();
        let mut problems = Vec::new();
        let mut platforms = Vec::new();
        for culprit in culprits {
            healthy.retain(|library| !culprit.problem.drivers.contains(library));
            problems.push(culprit.problem);
            platforms.extend(culprit.platforms);
        }
        let mut report = self.together(&healthy)?;
        // The culprits' platforms come last, so that they take no healthy platform's index.
        let end = report.listed_platforms().len();
        report.platforms.splice(end..end, platforms);
        report.problems.splice(0..0, problems);
        Ok(report)
    }

    /// Asks these drivers in one worker, so that their order is the loader's.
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
                if libraries.len() > 1 {
                    report.problems.push(Problem::new(ProblemKind::Other, message));
                }
                return Ok(report);
            }
        };
        let Some(collapse) = &survey.collapse else { return Ok(self.retry(survey)) };
        let recovered = self.failing_together(libraries, &drivers, collapse)?;
        Ok(recovered.unwrap_or(survey.report))
    }

    /// Explains a collapse of drivers that each work alone. It counts as a clash only if it repeats,
    /// with a pair of them or with all. `None` if it repeats with no driver at all.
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
        }
        if !clashes.is_empty() {
            return self.separately(libraries, clashes).map(Some);
        }
        let again = survey::run(self.plan, drivers, self.probe)?;
        let Some(repeat) = &again.collapse else {
            let problem = if again.is_out_of_time {
                collapse.unexplained()
            } else {
                not_repeated(collapse, libraries)
            };
            let mut report = self.retry(again);
            report.problems.insert(0, problem);
            return Ok(Some(report));
        };
        let problem = match libraries {
            [] => return Ok(None),
            [_] => repeat.unexplained(),
            _ if repeat.thread == Thread::Other => {
                repeat.of_thread(repeat.driver_on_stack(libraries))
            }
            _ => {
                let message = format!("the drivers together {}. {CLASH_ADVICE}", repeat.happened());
                Problem { kind: ProblemKind::Clash, ..repeat.blame(libraries.into(), message) }
            }
        };
        self.separately(libraries, vec![problem]).map(Some)
    }

    /// Asks each driver in a worker of its own, and joins the reports.
    fn separately(&self, libraries: &[String], problems: Vec<Problem>) -> Result<Report> {
        let plan = self.plan.confined();
        let reports = in_parallel(libraries, |library| {
            self.probe.run_confined(std::slice::from_ref(library), &plan)
        })?;
        let mut merged =
            Report { problems, ..super::assemble::report(&plan, &Transcript::default()) };
        for mut report in reports {
            for problem in &mut report.problems {
                if let Some((device, _)) = &mut problem.trial {
                    device.platform += merged.platforms.len();
                }
            }
            merged.may_lack_platforms |= report.may_lack_platforms;
            merged.platforms.extend(report.platforms);
            merged.problems.extend(report.problems);
            merged.loader = report.loader;
        }
        Ok(merged)
    }
}

/// Names the driver that was running, or that is the only one, and otherwise none.
fn not_repeated(incident: &Incident, libraries: &[String]) -> Problem {
    let driver = match libraries {
        [only] => Some(only),
        _ => incident.driver_on_stack(libraries),
    };
    let name = driver.map_or("the loader or a driver", String::as_str);
    let message = format!("{name} {}, but that did not repeat", incident.happened());
    incident.blame(driver.into_iter().cloned().collect(), message)
}
