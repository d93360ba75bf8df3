//! The platform or device that lint is looking at, and which of its answers a rule may rely on.

use super::promises::is_defined;
use crate::model::catalog::key::{CL_DEVICE_ILS_WITH_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS};
use crate::model::catalog::{Key, Owner, Predicate, Properties, Property};
use crate::model::report::{Device, Platform, Provenance, Writer};
use crate::model::value::{Answer, Typed, Value};
use std::collections::BTreeSet;

/// A platform or a device. It hides the answers to which the specification gives no meaning.
#[derive(Clone, Copy)]
pub struct LintSubject<'a> {
    pub properties: &'a dyn Properties,
    /// The subject itself, or the platform that it belongs to.
    pub platform: &'a Platform,
    /// `None` for a platform.
    pub device: Option<&'a Device>,
    pub provenance: &'a Provenance,
}

impl<'a> LintSubject<'a> {
    /// The properties among which to look for this one, since a device's rules also read those of
    /// its platform. It is `None` if the answer has no meaning.
    fn owner_of(self, property: &Property) -> Option<&'a dyn Properties> {
        let properties = match property.owner {
            Owner::Platform => &self.platform.properties,
            _ => self.properties,
        };
        if is_defined(property, properties) { Some(properties) } else { None }
    }

    /// The whole value. One that a text shows only in part counts as missing.
    pub fn value(self, property: &Property) -> Option<&'a Value> {
        self.owner_of(property)?.value(property)
    }

    /// Unlike `value`, this also uses a value that is shown only in part.
    pub fn test(self, property: &Property, predicate: &Predicate) -> Option<bool> {
        predicate.test(property, self.owner_of(property)?)
    }

    /// The whole value, as its own type.
    pub fn get<T: Typed + ?Sized>(self, key: &Key<T>) -> Option<&'a T> {
        T::within(self.value(key)?)
    }

    /// The failure that a strict reading finds in an answer whose outdated size was accepted.
    pub fn outdated_answer(self, property: &Property) -> Option<&'a Answer> {
        self.device?.outdated_answers.get(property.name)
    }

    /// Whether the original clinfo may have written the report.
    pub fn may_be_from_original(self) -> bool {
        matches!(self.provenance.writer, Writer::Original | Writer::Unknown)
    }

    /// The original clinfo writes a name that has several versions as a repeated JSON key, and a
    /// tool such as jq then keeps only the last. A list of its JSON in which no name repeats may
    /// have gone that way, so what it lacks proves nothing.
    pub fn may_have_lost_entries(self, property: &Property) -> bool {
        if !self.may_be_from_original() || self.provenance.from_text {
            return false;
        }
        for list in [&CL_DEVICE_OPENCL_C_ALL_VERSIONS, &CL_DEVICE_ILS_WITH_VERSION] {
            if list.property == *property {
                let entries = self.get(list).unwrap_or_default();
                let names: BTreeSet<_> = entries.iter().map(|entry| &entry.name).collect();
                return !entries.is_empty() && names.len() == entries.len();
            }
        }
        false
    }
}
