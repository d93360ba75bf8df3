//! A value as the raw report has it: symbols, and numbers without units.

use crate::format::lines::ELLIPSIS;
use crate::model::catalog::{Gap, Properties, Property, Unit};
use crate::model::value::Spelling::Symbol;
use crate::model::value::{Answer, Flags, PciAddress, QueueFamily, Value, ValueKind, hex};

/// The value, or the text of its failure.
pub fn answer(property: &Property, answer: &Answer) -> String {
    match answer {
        Ok(known) => value(property, known),
        Err(failure) => failure.to_string(),
    }
}

/// `None` if the property was not asked for.
pub fn of(properties: &dyn Properties, property: &Property) -> Option<String> {
    properties.entry(property).map(|found| marked(property, &found.answer, found.gap))
}

/// With a mark after a value of which only a part is known.
pub fn marked(property: &Property, known: &Answer, gap: Option<Gap>) -> String {
    let text = answer(property, known);
    if gap.is_none() {
        return text;
    }
    match known {
        Ok(Value::Flags(flags)) if flags.bits != 0 => text + " | ...",
        _ => text + ELLIPSIS,
    }
}

pub fn join<T>(items: &[T], separator: &str, text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(separator)
}

fn flags(flags: &Flags) -> String {
    flags.names().join(" | ")
}

fn queue_family(family: &QueueFamily) -> String {
    let capabilities = family.capabilities.as_ref().map_or("?".into(), flags);
    format!("{}:{}:{}:{capabilities}", family.name, family.count, flags(&family.properties))
}

pub fn value(property: &Property, value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::Texts(texts) if property.kind == ValueKind::Handles && !texts.is_empty() => {
            format!("[ {} ]", texts.join(" | "))
        }
        Value::Texts(texts) => texts.join(" "),
        Value::Bool(true) => "CL_TRUE".into(),
        Value::Bool(false) => "CL_FALSE".into(),
        Value::Number(number) if property.unit == Unit::Hex => hex(*number),
        Value::Number(number) => number.to_string(),
        Value::Numbers(numbers) => join(numbers, " ", u64::to_string),
        Value::Version(version) => hex(version.0.into()),
        Value::NamedVersions(list) => {
            join(list, " ", |named| format!("{}:{}", named.name, hex(named.version.0.into())))
        }
        Value::Flags(set) => flags(set),
        Value::FlagSets(sets) => {
            join(sets, ", ", |set| if set.bits == 0 { "0".into() } else { flags(set) })
        }
        Value::Choices(choices) => choices.names().join(" | "),
        Value::ChoiceGroups(groups) => join(groups, " | ", |group| group.names().join(" ")),
        Value::Pci(address) => format!("{}{address}", PciAddress::PREFIX),
        Value::QueueFamilies(families) => join(families, " ", queue_family),
        Value::ImageFormats(formats) => join(formats, " ", |format| format.name(Symbol)),
    }
}

/// A value that this release has no row for.
pub fn foreign(value: &serde_json::Value) -> String {
    match value.as_str() {
        Some(text) => text.into(),
        None => value.to_string(),
    }
}
