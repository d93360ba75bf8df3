//! Compares the properties of two platforms, devices or loaders. What one side does not show is no
//! difference.

use super::Rules;
use super::values::{self, Detail, ShownAnswer, Tolerance};
use crate::format::raw;
use crate::model::catalog::{self, Entry, Properties, Property, UnknownKeys, key, twin};
use crate::model::report::{Asked, Provenance, Report, Scope, Writer};
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;
use crate::model::value::error_codes::CL_INVALID_VALUE;
use crate::model::value::{Failure, Value};
use serde::Serialize;
use std::collections::BTreeSet;

/// A platform, device or loader, with what its report says of how it was made.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub scope: Scope,
    pub provenance: &'a Provenance,
    pub properties: &'a dyn Properties,
}

impl<'a> Side<'a> {
    pub fn of(report: &'a Report, properties: &'a dyn Properties) -> Side<'a> {
        Side { scope: report.scope, provenance: &report.provenance, properties }
    }

    fn unknown_keys(self) -> ReportedKeys<'a> {
        ReportedKeys { provenance: self.provenance, keys: self.properties.unknown() }
    }
}

/// One property that differs, and how.
#[derive(Serialize)]
pub struct PropertyChange {
    /// Its raw key.
    pub property: String,
    #[serde(flatten)]
    pub detail: Detail,
}

/// The properties that differ, in the catalog's order, and then the unknown keys that do.
pub fn changes(old: Side, new: Side, rules: &Rules) -> Vec<PropertyChange> {
    let device_type = new.properties.get(&key::CL_DEVICE_TYPE);
    let tolerance = Tolerance {
        spaces: old.provenance.from_text || new.provenance.from_text,
        noise: !rules.volatile,
        is_cpu: device_type.is_some_and(|flags| flags.contains(CL_DEVICE_TYPE_CPU)),
    };
    let mut changes = Vec::new();
    for property in old.properties.owner().properties() {
        if !rules.compares(property) {
            continue;
        }
        if let Some(detail) = compare(property, old, new, tolerance) {
            changes.push(PropertyChange { property: property.name.into(), detail });
        }
    }
    changes.extend(unknown_key_changes(old.unknown_keys(), new.unknown_keys(), rules));
    changes
}

/// How one property differs, if it is shown to.
fn compare(property: &Property, old: Side, new: Side, tolerance: Tolerance) -> Option<Detail> {
    let mut before = old.properties.entry(property);
    let after = new.properties.entry(property);
    // A query with two names is compared once, under its name in the new report.
    if let Some(other_name) = twin(property) {
        if after.is_some() {
            before = before.or(old.properties.entry(other_name));
        } else if new.properties.entry(other_name).is_some() {
            return None;
        }
    }
    match (before, after) {
        (Some(before), Some(after))
            if is_refused_empty_list(property, (old, before), after)
                || is_refused_empty_list(property, (new, after), before) =>
        {
            None
        }
        (Some(before), Some(after)) => values::compare(property, before, after, tolerance),
        (Some(entry), None) if is_shown_absent(property, entry, old, new) => {
            Some(Detail::Value { old: Some(ShownAnswer::of(property, entry)), new: None })
        }
        (None, Some(entry)) if is_shown_absent(property, entry, new, old) => {
            Some(Detail::Value { old: None, new: Some(ShownAnswer::of(property, entry)) })
        }
        _ => None,
    }
}

/// The original clinfo fetches an empty list into an empty buffer, which NVIDIA refuses. So that
/// error, in a report that the original may have written, agrees with an `other` list that is empty.
fn is_refused_empty_list(
    property: &Property,
    (side, entry): (Side, &Entry),
    other: &Entry,
) -> bool {
    let Ok(list) = &other.answer else { return false };
    side.provenance.writer != Writer::ClinfoRs
        && entry.answer == Err(Failure::Refused(CL_INVALID_VALUE))
        && !matches!(list, Value::Flags(_))
        && property.members(list).is_some_and(|members| members.is_empty())
}

/// Only the side `having` has an answer, which is `entry`. This says whether the side `lacking`
/// really lacks the property, or merely was not asked for it.
fn is_shown_absent(property: &Property, entry: &Entry, having: Side, lacking: Side) -> bool {
    // A text may lack any line, so only a condition that fails shows that a property is absent.
    let scope = if lacking.provenance.from_text {
        Scope::Promised
    } else {
        having.scope.min(lacking.scope)
    };
    let both_would_ask = property.is_expected(having.properties)
        || (scope >= Scope::Answered && entry.answer.is_ok());
    both_would_ask
        && lacking.provenance.asked.includes(property)
        && !was_left_out(property, lacking.properties)
        && !property.is_image_formats()
        && !property.is_measured()
}

/// Whether an answer is absent because nobody asked: the original clinfo knows fewer properties,
/// a text may be cut short, and image formats are saved only on request. We record even a refusal
/// of what a device promises, so such a gap is never the driver's doing.
fn was_left_out(property: &Property, properties: &dyn Properties) -> bool {
    properties.answer(property).is_none()
        && (property.is_expected(properties)
            || catalog::inputs(property).iter().any(|input| was_left_out(input, properties)))
}

/// The keys of one JSON object that this release does not know, and how their report was made.
#[derive(Clone, Copy)]
pub struct ReportedKeys<'a> {
    pub provenance: &'a Provenance,
    pub keys: &'a UnknownKeys,
}

impl ReportedKeys<'_> {
    /// Whether the report shows the key's value, or shows that there is no such key.
    fn shows(self, key: &str) -> bool {
        let keeps_every_key = !self.provenance.from_text && self.provenance.asked == Asked::All;
        keeps_every_key || self.keys.contains_key(key)
    }

    fn answer(self, key: &str) -> Option<ShownAnswer> {
        let json = self.keys.get(key)?;
        Some(ShownAnswer { text: raw::foreign(json), json: json.clone() })
    }
}

/// The changes of the keys that this release does not know, in alphabetical order.
pub fn unknown_key_changes(
    old: ReportedKeys,
    new: ReportedKeys,
    rules: &Rules,
) -> Vec<PropertyChange> {
    let mut changes = Vec::new();
    if !rules.unknown_keys {
        return changes;
    }
    let keys: BTreeSet<_> = old.keys.keys().chain(new.keys.keys()).collect();
    for key in keys {
        let is_compared = !rules.ignored.contains(key) && old.shows(key) && new.shows(key);
        if is_compared && old.keys.get(key) != new.keys.get(key) {
            let detail = Detail::Value { old: old.answer(key), new: new.answer(key) };
            changes.push(PropertyChange { property: key.clone(), detail });
        }
    }
    changes
}
