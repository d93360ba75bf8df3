//! Runs a device's timings, one after another, with no other context alive.

use super::{Connection, ListedDevice};
use crate::model::launch::TrialFailure;
use crate::probe::calls::Calls;
use crate::probe::protocol::{Reply, Step, TaskSubject};
use crate::probe::timing;

/// Does those of the job's timings that are for this device and have no outcome yet.
pub fn run(connection: &Connection, listed: ListedDevice) {
    let ListedDevice { subject, platform, handle: device } = listed;
    let mut left = Vec::new();
    for (id, timing) in &connection.job.timings {
        if TaskSubject::Device(*id) != subject {
            continue;
        }
        let task = subject.task(Step::Timing(timing.name.clone()));
        if connection.earlier_outcome(&task).is_none() {
            left.push((task, timing));
        }
    }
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
