//! Runs a device's timings, one after another, with no other context alive.

use super::Connection;
use crate::model::launch::TrialFailure;
use crate::probe::calls::Calls;
use crate::probe::ffi::{Device, Platform};
use crate::probe::protocol::{Reply, Step, TaskSubject};
use crate::probe::timing;

pub fn run(connection: &Connection, subject: TaskSubject, platform: Platform, device: Device) {
    let own = connection.job.timings.iter().filter(|(id, _)| TaskSubject::Device(*id) == subject);
    let mut left: Vec<_> =
        own.map(|(_, timing)| (subject.task(Step::Timing(timing.name.clone())), timing)).collect();
    left.retain(|(task, _)| connection.earlier_outcome(task).is_none());
    let Some((first, _)) = left.first() else { return };
    connection.calling(first, "clCreateContext");
    let context = platform.context_on(device);
    for (task, timing) in left {
        let calls = Calls { calling: &|function| connection.calling(&task, function), device };
        let outcome = match &context {
            Ok(context) => timing::run(timing, context, calls),
            Err(failure) => Err(TrialFailure::in_call("clCreateContext", failure)),
        };
        connection.finished(task, Ok(Reply::Timed(outcome)));
        connection.flush();
    }
    let release = subject.task(Step::ReleaseContext);
    if connection.earlier_outcome(&release).is_none() {
        connection.calling(&release, "clReleaseContext");
        drop(context);
        connection.finished(release, Ok(Reply::Absent));
    }
}
