//! Asks a worker's platforms and devices who they are, after an earlier worker has died.

use super::Connection;
use crate::model::catalog::{Owner, Property, ValueSource};
use crate::model::value::Failure;
use crate::probe::ffi::Info;
use crate::probe::protocol::{self, Reply, Step, TaskSubject, Transcript};
use std::collections::HashSet;

/// Asks each driver only what it has answered before, so a first worker asks nothing here.
pub fn identify(connection: &mut Connection, owner: Owner, subjects: &[(TaskSubject, Info)]) {
    connection.renumber();
    for property in protocol::identifying_properties(owner) {
        let ValueSource::Info(id) = property.source else { continue };
        let answering = drivers_that_answered(&connection.job.history.known, property);
        if answering.is_empty() {
            continue;
        }
        // A device is skipped if this query failed at its index before. The other answers may then
        // show that it is a different device, so there is a second pass.
        for _ in 0..2 {
            for &(subject, info) in subjects {
                let task = subject.task(Step::Identify(property.name.into()));
                let is_wanted = answering.contains(&connection.seen.library(subject).cloned())
                    && !connection.seen.0.contains_key(&task);
                if is_wanted && is_safe(connection, subject, property) {
                    connection.calling(&task, info.function());
                    let answer = match property.kind.fixed_size() {
                        Some(size) => info.of_size(id, size),
                        None => info.of_any_size(id, 0),
                    };
                    connection.saw(task, answer.map(Reply::Bytes));
                }
            }
            connection.renumber();
        }
    }
}

/// The files of the drivers that have answered this query in an earlier worker.
fn drivers_that_answered(known: &Transcript, property: &Property) -> HashSet<Option<String>> {
    let query = Step::Query(property.name.into());
    let mut drivers = HashSet::new();
    for (task, outcome) in &known.0 {
        if task.step == query && matches!(outcome, Ok(Reply::Bytes(_))) {
            drivers.insert(known.library(task.subject).cloned());
        }
    }
    drivers
}

/// Whether the query is neither banned nor known to end a worker.
fn is_safe(connection: &Connection, subject: TaskSubject, property: &Property) -> bool {
    let history = &connection.history;
    for step in [Step::Query, Step::Identify] {
        let task = subject.task(step(property.name.into()));
        let was_lost = matches!(history.known.0.get(&task), Some(Err(Failure::Lost(_))));
        if was_lost || history.is_banned(&task) {
            return false;
        }
    }
    true
}
