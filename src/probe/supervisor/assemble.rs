//! Builds the report from what workers sent.

use super::incident::culprit;
use crate::model::catalog;
use crate::model::catalog::{LoaderProperties, Properties, Property, key};
use crate::model::launch::TrialFailure;
use crate::model::plan::Plan;
use crate::model::report::{Asked, Provenance};
use crate::model::report::{
    CONTEXT_TYPES, Device, DeviceId, Loader, NullBehavior, Platform, Problem, ProblemKind, Report,
};
use crate::model::value::{Answer, Failure, decode};
use crate::probe::protocol::{Reply, Step, TaskOutcome, TaskSubject, Transcript};
use crate::probe::sys;

/// The report of these outcomes. Its problems are only those that did not end a worker.
pub fn report(plan: &Plan, known: &Transcript) -> Report {
    let listed = known.libraries().len();
    let has_null_platform = plan.null_platform && listed > 0;
    let platform_count = listed + usize::from(has_null_platform);
    let mut problems = Vec::new();
    for (task, outcome) in &known.0 {
        problems.extend(problem(known, task.subject, &task.step, outcome));
    }
    Report {
        platforms: (0..platform_count).map(|index| platform(known, index)).collect(),
        has_null_platform,
        null_behavior: null_behavior(known),
        loader: loader(known),
        scope: plan.scope,
        provenance: Provenance {
            asked: Asked::of(|property| plan.wants(property)),
            ..Provenance::default()
        },
        problems,
        ..Report::default()
    }
}

/// The problem in an outcome, if it shows a missing loader or a list that was refused.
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

/// Decodes a query's outcome. `None` if it does not belong in the report.
fn answer(property: &Property, outcome: &TaskOutcome) -> Option<Answer> {
    match outcome {
        Ok(Reply::Bytes(bytes)) => Some(catalog::decode_answer(property, bytes)),
        Ok(Reply::BuildFailed { code, .. }) => Some(Err(Failure::Refused(*code))),
        Ok(_) => None,
        Err(failure) => Some(Err(failure.clone())),
    }
}

/// The outcomes of one subject. They lie together, and `OpenLoader` is the step that sorts first.
fn outcomes(
    known: &Transcript,
    subject: TaskSubject,
) -> impl Iterator<Item = (&Step, &TaskOutcome)> {
    let onward = known.0.range(subject.task(Step::OpenLoader)..);
    onward
        .take_while(move |(task, _)| task.subject == subject)
        .map(|(task, outcome)| (&task.step, outcome))
}

/// What the loader, a platform or a device has answered.
pub fn properties<P: Properties + Default>(known: &Transcript, subject: TaskSubject) -> P {
    let mut properties = P::default();
    for (step, outcome) in outcomes(known, subject) {
        let Step::Query(name) = step else { continue };
        let Some(property) = catalog::by_name(name) else { continue };
        if let Some(answer) = answer(property, outcome) {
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
            (Step::Query(name), Ok(Reply::Bytes(bytes))) => {
                let Some(property) = catalog::by_name(name) else { continue };
                if catalog::has_outdated_size(property, bytes) {
                    device.outdated_answers.insert(property.name, decode(property.kind, bytes));
                }
            }
            (Step::Trial(name), Ok(Reply::Trial(result))) => {
                device.trials.insert(name.clone(), result.clone());
            }
            (Step::Trial(name), Err(lost)) => {
                device.trials.insert(name.clone(), Err(TrialFailure::lost(lost)));
            }
            _ => {}
        }
    }
    device
}

fn platform(known: &Transcript, index: usize) -> Platform {
    let subject = TaskSubject::Platform(index);
    let devices = |step, subject_of: fn(DeviceId) -> TaskSubject| {
        let count = match known.get(subject, step)? {
            Ok(Reply::Count(count)) => *count,
            Ok(_) => 0,
            Err(failure) => return Some(Err(failure.clone())),
        };
        let ids = (0..count).map(|device| DeviceId { platform: index, device });
        Some(Ok(ids.map(|id| device(known, subject_of(id))).collect()))
    };
    Platform {
        properties: properties(known, subject),
        devices: devices(Step::ListDevices, TaskSubject::Device).unwrap_or(Ok(Vec::new())),
        offline: devices(Step::ListOffline, TaskSubject::Offline),
        library: known.library(subject).cloned(),
        may_lack_devices: false,
    }
}

/// What is known of the loader, which is nothing if it was not opened.
pub fn loader(known: &Transcript) -> Loader {
    let Some(Ok(Reply::Loader { path, version })) =
        known.get(TaskSubject::Loader, Step::OpenLoader)
    else {
        return Loader::default();
    };
    let answers: LoaderProperties = properties(known, TaskSubject::Loader);
    let has_answers = answers.iter().next().is_some();
    let properties = if has_answers { Some(answers) } else { None };
    Loader { path: path.clone(), properties, detected_version: Some(*version) }
}

/// `None` unless the calls that name no platform were made.
fn null_behavior(known: &Transcript) -> Option<NullBehavior> {
    // The subject of these tasks is whichever platform or device the loader chose.
    let outcome =
        |step: Step| known.0.iter().find(|(task, _)| task.step == step).map(|(_, outcome)| outcome);
    let found = |step| match outcome(step)? {
        Ok(Reply::Devices(devices)) => Some(Ok(devices.clone())),
        Ok(_) => Some(Ok(Vec::new())),
        Err(failure) => Some(Err(failure.clone())),
    };
    Some(NullBehavior {
        name: answer(&key::CL_PLATFORM_NAME, outcome(Step::NullName)?)?,
        devices: found(Step::NullDevices)?,
        default_context: found(Step::NullContext { default: true }),
        other_context: found(Step::NullContext { default: false }),
        contexts_from_type: CONTEXT_TYPES
            .iter()
            .map_while(|&(bits, _)| found(Step::NullContextFromType(bits)))
            .collect(),
    })
}
