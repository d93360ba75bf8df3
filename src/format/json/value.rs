//! A value as JSON. `read_value` is the inverse.

use crate::format::raw;
use crate::model::catalog::Property;
use crate::model::value::Spelling::Symbol;
use crate::model::value::{Answer, Flags, QueueFamily, Value, ValueKind, Version};
use serde_json::{Map, Value as Json, json};

/// The value, or the text of its failure.
pub fn answer(property: &Property, answer: &Answer) -> Json {
    match answer {
        Ok(known) => value(property, known),
        Err(failure) => failure.to_string().into(),
    }
}

pub fn value(property: &Property, value: &Value) -> Json {
    match value {
        Value::Text(_) | Value::Pci(_) | Value::ChoiceGroups(_) => {
            raw::value(property, value).into()
        }
        Value::Choices(_) if matches!(property.kind, ValueKind::Choice(_)) => {
            raw::value(property, value).into()
        }
        Value::Choices(choices) => choices.names().into(),
        Value::Texts(texts) => texts.clone().into(),
        Value::Bool(set) => (*set).into(),
        Value::Number(number) => (*number).into(),
        Value::Numbers(numbers) => numbers.clone().into(),
        Value::Version(packed) => version(*packed),
        Value::NamedVersions(list) => {
            by_name(list.iter().map(|named| (named.name.as_str(), version(named.version))))
        }
        Value::Flags(set) => flags(set, set.vocabulary.json_key),
        Value::FlagSets(sets) => {
            sets.iter().map(|set| flags(set, set.vocabulary.json_key)).collect()
        }
        Value::QueueFamilies(families) => {
            by_name(families.iter().map(|family| (family.name.as_str(), queue_family(family))))
        }
        Value::ImageFormats(formats) => formats.iter().map(|format| format.name(Symbol)).collect(),
    }
}

fn version(version: Version) -> Json {
    json!({ "raw": version.0, "version": version.to_string() })
}

fn flags(flags: &Flags, key: &str) -> Json {
    json!({ "raw": flags.bits, key: flags.names() })
}

fn queue_family(family: &QueueFamily) -> Json {
    json!({
        "count": family.count,
        "properties": flags(&family.properties, "properties"),
        "capabilities": family.capabilities.map(|known| flags(&known, "capabilities")),
    })
}

/// A list as an object with a key for each name. JSON tools drop repeated keys, so a name that
/// repeats gets one key, which holds the fields of its last entry and lists every entry in `all`.
fn by_name<'a>(entries: impl Iterator<Item = (&'a str, Json)>) -> Json {
    let mut object = Map::new();
    for (name, mut entry) in entries {
        if let Some(earlier) = object.get_mut(name) {
            let mut all = match earlier.get_mut("all").map(Json::take) {
                Some(Json::Array(all)) => all,
                _ => vec![earlier.take()],
            };
            all.push(entry.clone());
            entry["all"] = all.into();
        }
        object.insert(name.into(), entry);
    }
    object.into()
}
