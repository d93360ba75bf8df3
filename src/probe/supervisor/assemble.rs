//! Builds the report from what workers sent.

use super::incident::culprit;
use crate::model::catalog;
use crate::model::catalog::{LoaderProperties, Properties};
use crate::model::launch::TrialFailure;
use crate::model::plan::Plan;
use crate::model::report::{Asked, Provenance};
use crate::model::report::{
    CONTEXT_TYPES, Device, DeviceId, Loader, NullBehavior, Platform, Problem, ProblemKind, Report,
};
use crate::model::value::{Answer, Failure, Kind, decode};
use crate::probe::protocol::{Reply, Step, TaskOutcome, TaskSubject, Transcript};
use crate::probe::sys;

pub fn report(plan: &Plan, known: &Transcript) -> Report {
    let listed = known.libraries().len();
    let has_null_platform = plan.null_platform && listed > 0;
    Report {
        platforms: (0..listed + usize::from(has_null_platform))
            .map(|index| platform(known, index))
            .collect(),
        has_null_platform,
        null_behavior: null_behavior(known),
        loader: loader(known),
        scope: plan.scope,
        provenance: Provenance {
            asked: Asked::of(|property| plan.wants(property)),
            ..Provenance::default()
        },
        problems: known
            .0
            .iter()
            .filter_map(|(task, outcome)| problem(known, task.subject, &task.step, outcome))
            .collect(),
        ..Report::default()
    }
}

/// The problems that did not end a worker.
fn problem(
    known: &Transcript,
    subject: TaskSubject,
    step: &Step,
    outcome: &TaskOutcome,
) -> Option<Problem> {
    let (call, failure) = match (step, outcome) {
        (_, Ok(Reply::NoLoader(cause))) => {
            let message = format!("no OpenCL loader ({cause}). {}", sys::LOADER_ADVICE);
            return Some(Problem::new(ProblemKind::NoLoader, message));
        }
        (_, Err(Failure::Lost(_))) => return None,
        (Step::ListPlatforms, Err(failure)) => ("clGetPlatformIDs", failure),
        (Step::ListDevices, Err(failure)) => ("clGetDeviceIDs", failure),
        _ => return None,
    };
    Some(Problem {
        drivers: known.library(subject).into_iter().cloned().collect(),
        call: Some(call.into()),
        ..Problem::new(
            ProblemKind::ListFailed,
            format!("{} failed in {call}: {failure}", culprit(subject, known)),
        )
    })
}

fn answer(kind: Kind, outcome: &TaskOutcome) -> Option<Answer> {
    match outcome {
        Ok(Reply::Bytes(bytes)) => Some(decode(kind, bytes)),
        Ok(Reply::BuildFailed { code, .. }) => Some(Err(Failure::Refused(*code))),
        Ok(_) => None,
        Err(failure) => Some(Err(failure.clone())),
    }
}

fn outcomes(
    known: &Transcript,
    subject: TaskSubject,
) -> impl Iterator<Item = (&Step, &TaskOutcome)> {
    let onward = known.0.range(subject.task(Step::OpenLoader)..);
    onward
        .take_while(move |(task, _)| task.subject == subject)
        .map(|(task, outcome)| (&task.step, outcome))
}

pub fn properties<P: Properties + Default>(known: &Transcript, subject: TaskSubject) -> P {
    let mut properties = P::default();
    for (step, outcome) in outcomes(known, subject) {
        let Step::Query(name) = step else { continue };
        let Some(property) = catalog::by_name(name) else { continue };
        if let Some(answer) = answer(property.kind, outcome) {
            properties.insert(property, answer);
        }
    }
    catalog::apply_quirks(&mut properties);
    properties
}

fn device(known: &Transcript, subject: TaskSubject) -> Device {
    let mut device = Device::new(properties(known, subject));
    for (step, outcome) in outcomes(known, subject) {
        match (step, outcome) {
            (_, Ok(Reply::BuildFailed { log, .. })) => device.build_log.clone_from(log),
            (Step::Trial(name), Ok(Reply::Trial(result))) => {
                device.trials.insert(name.clone(), result.clone());
            }
            (Step::Trial(name), Err(lost)) => {
                device.trials.insert(
                    name.clone(),
                    Err(TrialFailure { cause: lost.to_string(), log: Vec::new() }),
                );
            }
            _ => {}
        }
    }
    device
}

fn platform(known: &Transcript, index: usize) -> Platform {
    let subject = TaskSubject::Platform(index);
    let devices = |step, subject_of: fn(DeviceId) -> TaskSubject| {
        Some(known.get(subject, step)?.clone().map(|reply| {
            let count = if let Reply::Count(count) = reply { count } else { 0 };
            let ids = (0..count).map(|device| DeviceId { platform: index, device });
            ids.map(|id| device(known, subject_of(id))).collect()
        }))
    };
    Platform {
        properties: properties(known, subject),
        devices: devices(Step::ListDevices, TaskSubject::Device).unwrap_or(Ok(Vec::new())),
        offline: devices(Step::ListOffline, TaskSubject::Offline),
        library: known.library(subject).cloned(),
        may_lack_devices: false,
    }
}

pub fn loader(known: &Transcript) -> Loader {
    let Some(Ok(Reply::Loader { path, version })) =
        known.get(TaskSubject::Loader, Step::OpenLoader)
    else {
        return Loader::default();
    };
    let properties = Some(properties::<LoaderProperties>(known, TaskSubject::Loader))
        .filter(|all| all.iter().next().is_some());
    Loader { path: path.clone(), properties, detected_version: Some(*version) }
}

fn null_behavior(known: &Transcript) -> Option<NullBehavior> {
    let outcome =
        |step: Step| known.0.iter().find(|(task, _)| task.step == step).map(|(_, outcome)| outcome);
    let found =
        |step| {
            Some(outcome(step)?.clone().map(|reply| {
                if let Reply::Devices(devices) = reply { devices } else { Vec::new() }
            }))
        };
    Some(NullBehavior {
        name: answer(Kind::Text, outcome(Step::NullName)?)?,
        devices: found(Step::NullDevices)?,
        default_context: found(Step::NullContext { default: true }),
        other_context: found(Step::NullContext { default: false }),
        contexts_from_type: CONTEXT_TYPES
            .iter()
            .map_while(|&(bits, _)| found(Step::NullContextFromType(bits)))
            .collect(),
    })
}
