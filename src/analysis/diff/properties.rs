//! The differences between two platforms or devices. What one side does not tell is no difference.

use super::Rules;
use super::values::{self, Detail, ShownAnswer, Tolerance};
use crate::format::raw;
use crate::model::catalog::{self, Entry, Properties, Property, UnknownKeys, key, twin};
use crate::model::report::{Asked, Provenance, Report, Scope};
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;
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
}

#[derive(Serialize)]
pub struct PropertyChange {
    pub property: String,
    #[serde(flatten)]
    pub detail: Detail,
}

/// Whether an answer is absent because nobody asked: the original clinfo knows fewer properties,
/// a text may be cut short, and image formats are saved only on request. We record even a refusal
/// of what a device promises, so such a gap is never the driver's doing.
fn was_left_out(property: &Property, properties: &dyn Properties) -> bool {
    properties.answer(property).is_none()
        && (property.is_expected(properties)
            || catalog::inputs(property).iter().any(|input| was_left_out(input, properties)))
}

/// Whether it is news that only `having` has an answer.
fn is_news(property: &Property, entry: &Entry, having: Side, lacking: Side) -> bool {
    // A text may lack any line, so only a condition that fails shows that a property is absent.
    let scope = if lacking.provenance.from_text {
        Scope::Promised
    } else {
        having.scope.min(lacking.scope)
    };
    let both_would_ask =
        property.is_expected(having.properties) || scope >= Scope::Answered && entry.answer.is_ok();
    both_would_ask
        && lacking.provenance.asked.includes(property)
        && !was_left_out(property, lacking.properties)
        && !property.is_image_formats()
        && !property.is_measured()
}

pub fn changes(old: Side, new: Side, rules: &Rules) -> Vec<PropertyChange> {
    let device_type = new.properties.get(&key::CL_DEVICE_TYPE);
    let tolerance = Tolerance {
        spaces: old.provenance.from_text || new.provenance.from_text,
        noise: !rules.volatile,
        is_cpu: device_type.is_some_and(|kind| kind.contains(CL_DEVICE_TYPE_CPU)),
    };
    let mut changes = Vec::new();
    for property in old.properties.owner().properties().filter(|one| rules.compares(one)) {
        let (mut before, after) = (old.properties.entry(property), new.properties.entry(property));
        // A query with two names is compared once, under its name in the new report.
        match twin(property) {
            Some(twin) if after.is_none() && new.properties.entry(twin).is_some() => continue,
            Some(twin) if after.is_some() => before = before.or(old.properties.entry(twin)),
            _ => {}
        }
        let detail = match (before, after) {
            (Some(before), Some(after)) => values::compare(property, before, after, tolerance),
            (Some(entry), None) if is_news(property, entry, old, new) => {
                Some(Detail::Value { old: Some(ShownAnswer::of(property, entry)), new: None })
            }
            (None, Some(entry)) if is_news(property, entry, new, old) => {
                Some(Detail::Value { old: None, new: Some(ShownAnswer::of(property, entry)) })
            }
            _ => None,
        };
        changes
            .extend(detail.map(|detail| PropertyChange { property: property.name.into(), detail }));
    }
    let [old, new] = [old, new].map(|side| (side.provenance, side.properties.unknown()));
    changes.extend(unknown(old, new, rules));
    changes
}

/// The changes of the keys that this release does not know.
pub fn unknown(
    old: (&Provenance, &UnknownKeys),
    new: (&Provenance, &UnknownKeys),
    rules: &Rules,
) -> Vec<PropertyChange> {
    if !rules.unknown_keys {
        return Vec::new();
    }
    let tells_of = |(provenance, keys): (&Provenance, &UnknownKeys), key: &String| {
        let keeps_every_key = !provenance.from_text && provenance.asked == Asked::All;
        keeps_every_key || keys.contains_key(key)
    };
    let shown = |keys: &UnknownKeys, key: &String| {
        keys.get(key).map(|json| ShownAnswer { text: raw::foreign(json), json: json.clone() })
    };
    let keys: BTreeSet<_> = old.1.keys().chain(new.1.keys()).collect();
    keys.into_iter()
        .filter(|key| !rules.ignored.contains(*key) && tells_of(old, key) && tells_of(new, key))
        .filter(|key| old.1.get(*key) != new.1.get(*key))
        .map(|key| PropertyChange {
            property: key.clone(),
            detail: Detail::Value { old: shown(old.1, key), new: shown(new.1, key) },
        })
        .collect()
}
