//! One test of a device, such as `memory>=8GiB`, and whether a report can answer it.

use super::attribute::{Attribute, is_partial};
use super::expected::Expected;
use super::subject::CheckSubject;

/// What to read from a device, and what it must be.
#[derive(Clone)]
pub struct Condition {
    pub attribute: Attribute,
    pub expected: Expected,
    /// The value must not be as expected, as after `!=` or `!~`.
    pub is_negated: bool,
}

impl Condition {
    pub fn new(attribute: Attribute, expected: Expected) -> Condition {
        Condition { attribute, expected, is_negated: false }
    }

    /// `None` if the value is missing or failed, or if the answer lies in a part of it that is not
    /// shown.
    pub fn test(&self, subject: &mut CheckSubject) -> Option<bool> {
        let entry = self.attribute.entry(subject.at)?;
        let value = entry.answer.as_ref().ok()?;
        let property = self.attribute.property();
        let is_as_expected = self.expected.test(property, value, entry.gap, &mut subject.cache)?;
        Some(is_as_expected != self.is_negated)
    }

    /// Whether the result is unknown because of the report, and not because of the driver.
    pub fn is_not_shown(&self, subject: &mut CheckSubject) -> bool {
        match self.attribute.entry(subject.at) {
            Some(entry) => is_partial(&entry) && self.test(subject).is_none(),
            None => subject.why_left_out(self.attribute).is_some(),
        }
    }
}
