//! Has a worker run and time kernels on the devices of an earlier report.

use super::survey;
use crate::model::Result;
use crate::model::catalog::{Owner, Properties};
use crate::model::launch::TrialFailure;
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, DeviceRef, Problem, Report};
use crate::model::value::Failure;
use crate::probe::Probe;
use crate::probe::confine::Drivers;
use crate::probe::protocol::{self, Job, Reply, Step, TaskSubject};
use crate::probe::timing::{Timing, TimingOutcome};

impl Probe {
    /// Gives one outcome for each timing, in order. The ids are those of `report`, on one platform.
    pub(crate) fn time(
        &self,
        report: &Report,
        mut timings: Vec<(DeviceId, Timing)>,
    ) -> Result<(Vec<TimingOutcome>, Vec<Problem>)> {
        let Some(index) = timings.first().map(|(id, _)| id.platform) else {
            return Ok(Default::default());
        };
        // After a recovery, the loader may fail again or give other indices.
        let (drivers, platform) = match &report.platforms[index].library {
            library @ Some(name) if !report.problems.is_empty() => {
                let earlier = report.platforms[..index].iter().filter(|it| it.library == *library);
                (Drivers::one(name), earlier.count())
            }
            _ => (Drivers::System, index),
        };
        timings.iter_mut().for_each(|(id, _)| id.platform = platform);
        let mut plan = Plan::of(protocol::identifying_properties(Owner::Device));
        plan.devices = timings.iter().map(|(id, _)| *id).collect();
        let job = Job { plan, timings: timings.clone(), serial: true, ..Job::default() };
        let mut survey = survey::run_job(job, &drivers, self)?;

        let failed = |cause: &str| Err(TrialFailure { cause: cause.into(), log: Vec::new() });
        let outcome = |(id, timing): (DeviceId, Timing)| {
            let meant = report.devices().find(|it| it.id == DeviceId { platform: index, ..id });
            let timed = survey.report.devices().find(|it| it.id == id);
            match survey.known.get(TaskSubject::Device(id), Step::Timing(timing.name)) {
                _ if meant.zip(timed).is_none_or(|(meant, timed)| differ(meant, timed)) => {
                    failed("the driver no longer lists the device in its place")
                }
                Some(Ok(Reply::Timed(outcome))) => outcome.clone(),
                Some(Err(Failure::Lost(cause))) => failed(cause),
                _ => failed("not run after a driver's fault"),
            }
        };
        let outcomes = timings.into_iter().map(outcome).collect();
        let collapse = survey.collapse.map(|it| it.problem(it.suspects.first(), &survey.known));
        survey.report.problems.extend(collapse);
        Ok((outcomes, survey.report.problems))
    }
}

fn differ(first: DeviceRef, second: DeviceRef) -> bool {
    protocol::identifying_properties(Owner::Device).into_iter().any(|property| {
        let answers = (first.properties().answer(property), second.properties().answer(property));
        matches!(answers, (Some(Ok(first)), Some(Ok(second))) if first != second)
    })
}
