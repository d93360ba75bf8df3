//! The part of a fix that a worker can try.

use std::collections::BTreeMap;

/// What is different in a worker. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// `None` unsets a variable.
    pub variables: BTreeMap<String, Option<String>>,
    /// The libraries that the loader gets, in place of those that are registered.
    pub drivers: Option<Vec<String>>,
}

impl Change {
    pub fn set(name: &str, value: &str) -> Change {
        Change::default().and(name, Some(value))
    }

    pub fn unset(name: &str) -> Change {
        Change::default().and(name, None)
    }

    pub fn and(mut self, name: &str, value: Option<&str>) -> Change {
        self.variables.insert(name.into(), value.map(Into::into));
        self
    }
}
