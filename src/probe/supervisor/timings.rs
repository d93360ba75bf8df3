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
        // After a recovery, the loader may fail again or give other indices, so the driver is
        // loaded alone. The platform's index is then its place among that driver's platforms.
        let library = &report.platforms[index].library;
        let (drivers, platform) = match library {
            Some(name) if !report.problems.is_empty() => {
                let earlier = report.platforms[..index].iter();
                (Drivers::one(name), earlier.filter(|other| other.library == *library).count())
            }
            _ => (Drivers::System, index),
        };
        for (id, _) in &mut timings {
            id.platform = platform;
        }
        let mut plan = Plan::of(protocol::identifying_properties(Owner::Device));
        plan.devices = timings.iter().map(|(id, _)| *id).collect();
        let job = Job { plan, timings: timings.clone(), serial: true, ..Job::default() };
        let mut survey = survey::run_job(job, &drivers, self)?;

        let failed = |cause: &str| Err(TrialFailure::new(cause));
        let mut outcomes = Vec::new();
        for (id, timing) in timings {
            let id_in_report = DeviceId { platform: index, ..id };
            let meant = report.devices().find(|device| device.id == id_in_report);
            let timed = survey.report.devices().find(|device| device.id == id);
            if meant.zip(timed).is_none_or(|(meant, timed)| differ(meant, timed)) {
                outcomes.push(failed("the driver no longer lists the device in its place"));
                continue;
            }
            outcomes.push(
                match survey.known.get(TaskSubject::Device(id), Step::Timing(timing.name)) {
                    Some(Ok(Reply::Timed(outcome))) => outcome.clone(),
                    Some(Err(Failure::Lost(cause))) => failed(cause),
                    _ => failed("not run after a driver's fault"),
                },
            );
        }
        if let Some(collapse) = survey.collapse {
            survey.report.problems.push(collapse.problem(collapse.suspects.first(), &survey.known));
        }
        Ok((outcomes, survey.report.problems))
    }
}

/// Whether the two have given different answers to a query that identifies a device.
fn differ(first: DeviceRef, second: DeviceRef) -> bool {
    protocol::identifying_properties(Owner::Device).into_iter().any(|property| {
        let answers = (first.properties().answer(property), second.properties().answer(property));
        matches!(answers, (Some(Ok(first)), Some(Ok(second))) if first != second)
    })
}
