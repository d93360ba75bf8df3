//! A property in which a device differs from its peer. `diff` finds them; this weighs and words them.

use super::jitter;
use super::snapshot::{CardProfile, number};
use crate::analysis::diff::Rules;
use crate::analysis::diff::properties::{self, PropertyChange, Side};
use crate::analysis::diff::values::{Detail, ShownAnswer};
use crate::format::inline;
use crate::model::catalog::{self, Properties, Property, key};
use crate::model::value::{Value, ValueKind};
use serde_json::Value as Json;
use std::cmp::Ordering;

pub struct Mismatch {
    pub property: &'static Property,
    /// Such as `CL_DRIVER_VERSION is 535.1, not 580.2`.
    pub sentence: String,
    pub values: Values,
    /// Another mismatch of the device explains it.
    pub is_side_effect: bool,
    /// Whether the device has more than its peer, or a newer version.
    pub merit: Ordering,
}

#[derive(Clone, serde::Serialize)]
#[serde(untagged)]
pub enum Values {
    Single { actual: Json, expected: Json },
    Members { added: Vec<String>, removed: Vec<String> },
}

fn owners(profile: &CardProfile) -> [&dyn Properties; 2] {
    let at = profile.device();
    [&at.device.properties, &at.platform.properties]
}

/// A quick test that finds most mismatches, and never one that `between` does not.
pub fn is_plain_to_see(own: &CardProfile, peer: &CardProfile) -> bool {
    let [own, peer] = [own, peer].map(|profile| &profile.device().device.properties);
    let versions = own.driver_version.value().zip(peer.driver_version.value());
    versions.is_some_and(|(own, peer)| own.trim() != peer.trim())
        || own.iter().any(|(property, _)| {
            let numbers = number(own, property).zip(number(peer, property));
            numbers.is_some_and(|(own, peer)| own != peer) && jitter::position(property).is_none()
        })
}

/// The causes come before their side effects.
pub fn between(own: &CardProfile, peer: &CardProfile) -> Vec<Mismatch> {
    let mut all = Vec::new();
    for (actual, expected) in owners(own).into_iter().zip(owners(peer)) {
        let (old, new) = (Side::of(peer.report(), expected), Side::of(own.report(), actual));
        for PropertyChange { property, detail } in properties::changes(old, new, &Rules::default())
        {
            let Some(property) = catalog::by_name(&property) else { continue };
            let [one, other] = [own, peer].map(|side| jitter::tolerance(property, side.device()));
            let numbers = number(actual, property).zip(number(expected, property));
            let is_jitter = jitter::position(property).is_some()
                && numbers.is_some_and(|(a, b)| jitter::is_within(one.max(other), a, b));
            if !is_jitter {
                all.push(Mismatch::new(property, detail, [actual, expected]));
            }
        }
    }
    let differing: Vec<_> = all.iter().map(|mismatch| mismatch.property).collect();
    for mismatch in &mut all {
        mismatch.is_side_effect = differing.iter().any(|cause| mismatch.follows(cause));
    }
    all.sort_by_key(|one| (one.is_side_effect, !one.is_of_driver()));
    all
}

impl Mismatch {
    fn new(property: &'static Property, detail: Detail, sides: [&dyn Properties; 2]) -> Mismatch {
        let [actual, expected] = sides.map(|side| side.shown(property));
        let name = property.name;
        let (sentence, values, merit) = match detail {
            Detail::Value { old, new } => {
                let (is, not) = (word(property, actual, &new), word(property, expected, &old));
                let json = |shown| serde_json::to_value(shown).unwrap_or_default();
                let values = Values::Single { actual: json(new), expected: json(old) };
                (format!("{name} is {is}, not {not}"), values, merit(actual, expected))
            }
            Detail::Members { added, removed } => {
                let [added, removed] = [added, removed]
                    .map(|members| Vec::from_iter(members.iter().map(ToString::to_string)));
                let parts = [("lacks", &removed), ("also has", &added)].into_iter();
                let parts = parts.filter(|(_, members)| !members.is_empty());
                let parts: Vec<_> =
                    parts.map(|(verb, all)| format!("{verb} {}", all.join(", "))).collect();
                let merit = added.len().cmp(&removed.len());
                (
                    format!("{name} {}", parts.join(" and ")),
                    Values::Members { added, removed },
                    merit,
                )
            }
        };
        Mismatch { property, sentence, values, is_side_effect: false, merit }
    }

    pub fn is_of_driver(&self) -> bool {
        *self.property == *key::CL_DRIVER_VERSION
    }

    /// Whether it is to be expected where `cause` differs.
    fn follows(&self, cause: &Property) -> bool {
        let property = self.property;
        let is_one_sided = matches!(&self.values, Values::Single { actual, expected } if actual.is_null() || expected.is_null());
        if property == cause {
            false
        } else if *cause == *key::CL_DRIVER_VERSION {
            // ECC, memory, clocks and compute units are the card's own.
            is_one_sided || !property.kind.is_number() && property.kind != ValueKind::Bool
        } else if *cause == *key::CL_DEVICE_EXTENSIONS {
            is_one_sided || property.name.contains("_EXTENSIONS")
        } else if *cause == *key::CL_DEVICE_GLOBAL_MEM_SIZE {
            jitter::follows_memory(property)
        } else {
            *cause == *key::CL_DEVICE_MAX_COMPUTE_UNITS
                && *property == *key::CL_DEVICE_PARTITION_MAX_SUB_DEVICES
        }
    }
}

fn word(property: &Property, value: Option<&Value>, shown: &Option<ShownAnswer>) -> String {
    match (value, shown) {
        (Some(Value::Bool(truth)), _) => truth.to_string(),
        // Sizes that differ by more than their jitter differ when they are rounded, too.
        (Some(value), _) if jitter::position(property).is_some() => inline::brief(property, value),
        (_, None) => "absent".into(),
        (_, Some(shown)) if shown.text.is_empty() => "empty".into(),
        (_, Some(shown)) => shown.text.clone(),
    }
}

fn merit(actual: Option<&Value>, expected: Option<&Value>) -> Ordering {
    match (actual, expected) {
        (Some(Value::Bool(a)), Some(Value::Bool(b))) => a.cmp(b),
        (Some(Value::Number(a)), Some(Value::Number(b))) => a.cmp(b),
        (Some(Value::Version(a)), Some(Value::Version(b))) => a.cmp(b),
        (Some(Value::Text(a)), Some(Value::Text(b))) => numbers_in(a).cmp(numbers_in(b)),
        _ => actual.is_some().cmp(&expected.is_some()),
    }
}

/// The numbers in a text, by which versions are ordered.
fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}
