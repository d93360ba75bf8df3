//! The info queries of one platform, device or loader.

use super::{Connection, ListedHandles};
use crate::model::catalog;
use crate::model::catalog::{Properties, Property, ValueSource, decode_answer, key};
use crate::model::report::Scope;
use crate::model::value::{Failure, ValueKind};
use crate::probe::ffi;
use crate::probe::ffi::Info;
use crate::probe::protocol::{Reply, Step, Task, TaskOutcome, TaskSubject};
use std::collections::HashSet;

/// Asks one subject for its properties.
pub struct Queries<'a> {
    pub connection: &'a Connection,
    pub handles: &'a ListedHandles,
    pub subject: TaskSubject,
    pub info: Info<'a>,
}

/// Whether to ask, and whether a refusal belongs in the report.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    /// Do not ask.
    None,
    /// Nothing promises the property, so only an answer is reported.
    IfAnswered,
    /// An error is reported too.
    Always,
}

impl Interest {
    pub fn of(property: &Property, properties: &dyn Properties, scope: Scope) -> Interest {
        if scope == Scope::Everything || property.when.holds(properties) {
            Interest::Always
        } else if scope == Scope::Answered || property.tried.holds(properties) {
            Interest::IfAnswered
        } else {
            Interest::None
        }
    }

    /// Turns a failure that does not belong in the report into `Reply::Absent`.
    pub fn filter(self, property: &Property, outcome: TaskOutcome) -> TaskOutcome {
        let answered = || matches!(&outcome, Ok(Reply::Bytes(bytes)) if decode_answer(property, bytes).is_ok());
        if self == Interest::Always || answered() { outcome } else { Ok(Reply::Absent) }
    }
}

impl Queries<'_> {
    /// Sends each outcome to the supervisor, and returns the answers.
    pub fn ask<P: Properties + Default>(&self, wanted: &[&'static Property]) -> P {
        let mut properties = P::default();
        let mut visited = HashSet::new();
        for property in wanted {
            self.ask_with_inputs(property, &mut properties, &mut visited);
        }
        properties
    }

    /// Asks first for the properties that decide whether this one applies.
    fn ask_with_inputs(
        &self,
        property: &'static Property,
        properties: &mut dyn Properties,
        visited: &mut HashSet<&str>,
    ) {
        let ValueSource::Info(id) = property.source else { return };
        if !visited.insert(property.name) {
            return;
        }
        for input in catalog::inputs(property) {
            self.ask_with_inputs(input, properties, visited);
        }
        let interest = Interest::of(property, properties, self.connection.job.plan.scope);
        if interest == Interest::None {
            return;
        }
        let task = self.subject.task(Step::Query(property.name.into()));
        let query = |task: &Task| {
            interest.filter(property, self.read(task, property, id).map(Reply::Bytes))
        };
        if let Ok(Reply::Bytes(bytes)) = self.connection.perform(task, query) {
            properties.insert(property, decode_answer(property, &bytes));
        }
    }

    /// Makes the query, in the way that its type needs.
    fn read(&self, task: &Task, property: &Property, id: u32) -> Result<Vec<u8>, Failure> {
        const WORD: usize = size_of::<usize>();
        self.connection.calling(task, self.info.function());
        let described = |handle| Ok(format!("{}\0", self.handles.describe(handle)).into_bytes());
        if let Some(size) = property.kind.fixed_size() {
            return self.info.of_size(id, size);
        }
        match property.kind {
            ValueKind::Handle => flatten(&self.info.of_size(id, WORD)?, described),
            ValueKind::Handles => flatten(&self.info.of_any_size(id, 0)?, described),
            ValueKind::TextPointers => self.info.strings(property),
            // AMD gives the second figure, the largest free block, only if there is room for it.
            _ if *property == *key::CL_DEVICE_GLOBAL_FREE_MEMORY_AMD => {
                self.info.of_any_size(id, 2 * WORD)
            }
            _ => self.info.of_any_size(id, 0),
        }
    }
}

/// Replaces each pointer, which means nothing outside this process, by a string.
fn flatten(
    pointers: &[u8],
    string: impl Fn(usize) -> Result<Vec<u8>, Failure>,
) -> Result<Vec<u8>, Failure> {
    let mut strings = Vec::new();
    for pointer in ffi::addresses(pointers)? {
        strings.extend(string(pointer)?);
        ffi::within_limit(strings.len())?;
    }
    Ok(strings)
}
