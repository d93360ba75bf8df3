//! A value on one line, for tables and sentences. The reports' own forms are in their folders.

use super::lines::ELLIPSIS;
use super::{human, raw};
use crate::model::catalog::{Gap, Property, Unit, key};
use crate::model::value::Value;

/// As short as it can be: sizes are rounded.
pub fn brief(property: &Property, value: &Value) -> String {
    match value {
        Value::Text(text) => text.trim().into(),
        Value::Number(bytes) if property.unit == Unit::Bytes => human::size(*bytes as f64),
        Value::Number(nanoseconds)
            if property.is_measured() && property.unit == Unit::Nanoseconds =>
        {
            format!("{:.1}us", *nanoseconds as f64 / 1000.0)
        }
        Value::Number(number) => {
            human::rate(property.unit, *number).unwrap_or_else(|| exact(property, value))
        }
        Value::Version(version) => version.to_string(),
        Value::Pci(address) => address.to_string(),
        Value::Flags(_) if *property != *key::CL_DEVICE_TYPE => raw::value(property, value),
        Value::NamedVersions(_) | Value::FlagSets(_) | Value::QueueFamilies(_) => {
            property.member_texts(value).unwrap_or_default().join(", ")
        }
        _ => human::lines(property, value).join(", "),
    }
}

/// As `brief`, but a size or a rate keeps every digit: rounded, two that differ could look the same.
pub fn exact(property: &Property, value: &Value) -> String {
    match value {
        // Only the human report keeps the original clinfo's wrong word.
        Value::Number(pixels) if property.unit == Unit::PixelsLabelledBytes => {
            human::number(Unit::Pixels, *pixels)
        }
        Value::Number(number) => human::number(property.unit, *number),
        _ => brief(property, value),
    }
}

/// As the driver gave it, for a sentence: a string is in quotes, a number has no unit, and an empty
/// list is the word `empty`.
pub fn literal(property: &Property, value: &Value) -> String {
    let text = match value {
        Value::Text(text) => format!("\"{text}\""),
        Value::Version(version) => version.to_string(),
        Value::Flags(flags) if flags.bits == 0 => "0".into(),
        Value::NamedVersions(list) => {
            raw::join(list, ", ", |named| format!("{} {}", named.name, named.version))
        }
        _ => raw::value(property, value),
    };
    if text.is_empty() { "empty".into() } else { text }
}

/// The text of a value, with a mark if its report shows only a part of it.
pub fn marked(text: String, gap: Option<Gap>) -> String {
    if gap.is_some() { (text + ELLIPSIS).trim_start().into() } else { text }
}
