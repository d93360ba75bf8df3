//! One value of a saved report: the inverse of `value`, and of the original clinfo.

use super::entries::{Entries, Whole, parse};
use crate::model::sorting::StableSort;
use crate::model::value::vocabulary::{QUEUE_FAMILY_CAPABILITIES, QUEUE_PROPERTIES};
use crate::model::value::{
    Answer, Choices, Failure, Flags, ImageFormat, NamedVersion, PciAddress, QueueFamily, Value,
    ValueKind, Version, Vocabulary,
};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The order of a list that is saved as an object.
pub enum ListOrder<'a> {
    /// The original clinfo records no order, so that of the file is all there is.
    AsWritten,
    /// See `Header::order`; `None` is the order of the names.
    Recorded(Option<&'a Vec<Whole>>),
}

/// A version or a bit field. The names beside the number are only for people.
#[derive(Deserialize)]
struct Packed {
    // The original clinfo writes this key with spaces in some places.
    #[serde(alias = " raw ")]
    raw: Whole,
}

/// A queue family in JSON. Its name is the key that it stands under.
#[derive(Deserialize)]
struct SavedQueueFamily {
    count: Whole,
    // The misspelling is the original clinfo's.
    #[serde(alias = "proprerties")]
    properties: Packed,
    capabilities: Option<Packed>,
}

/// `None` if the JSON does not have the shape of this kind. Few kinds need `order`, and it is slow
/// to look up, so it is a function.
pub fn read<'a>(
    kind: ValueKind,
    raw: &RawValue,
    order: &dyn Fn() -> ListOrder<'a>,
) -> Option<Answer> {
    if raw.get().starts_with('"') {
        let text: String = parse(raw).ok()?;
        if let Some(failure) = Failure::parse(&text) {
            return Some(Err(failure));
        }
        return from_string(kind, text).map(Ok);
    }
    let value = match kind {
        ValueKind::Bool => Value::Bool(parse(raw).ok()?),
        _ if kind.is_number() => Value::Number(parse::<Whole>(raw).ok()?.0),
        ValueKind::Uints | ValueKind::Sizes => {
            let numbers: Vec<Whole> = parse(raw).ok()?;
            Value::Numbers(numbers.iter().map(|number| number.0).collect())
        }
        ValueKind::TextPointers | ValueKind::Handles | ValueKind::SpirvCapabilities => {
            Value::Texts(parse(raw).ok()?)
        }
        ValueKind::Version => Value::Version(version(parse(raw).ok()?)?),
        ValueKind::NamedVersions => Value::NamedVersions(by_name(raw, order(), named_version)?),
        ValueKind::Flags(vocabulary) | ValueKind::Bools(vocabulary) => {
            Value::Flags(flags(parse(raw).ok()?, vocabulary))
        }
        ValueKind::FlagSets(vocabulary) => {
            let sets: Vec<Packed> = parse(raw).ok()?;
            Value::FlagSets(sets.into_iter().map(|set| flags(set, vocabulary)).collect())
        }
        ValueKind::Choices(vocabulary, _) => {
            let names: Vec<String> = parse(raw).ok()?;
            Value::Choices(choices(names.iter().map(String::as_str), vocabulary)?)
        }
        ValueKind::QueueFamilies => Value::QueueFamilies(by_name(raw, order(), queue_family)?),
        ValueKind::ImageFormats => {
            let names: Vec<String> = parse(raw).ok()?;
            let formats = names.iter().map(|name| ImageFormat::parse(name));
            Value::ImageFormats(formats.collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(Ok(value))
}

/// The kinds that are saved as a JSON string, and numbers that a tool has put in quotes.
fn from_string(kind: ValueKind, text: String) -> Option<Value> {
    match kind {
        ValueKind::Text
        | ValueKind::Words
        | ValueKind::Handle
        | ValueKind::Uuid
        | ValueKind::Luid => Some(Value::Text(text)),
        _ if kind.is_number() => text.parse().ok().map(Value::Number),
        ValueKind::Pci => pci_address(&text),
        ValueKind::Topology => pci_address(&text).or(Some(Value::Text(text))),
        ValueKind::Choice(vocabulary) => {
            choices([text.as_str()].into_iter(), vocabulary).map(Value::Choices)
        }
        ValueKind::ChoiceGroups(vocabulary) => {
            let mut groups = Vec::new();
            for group in text.split_terminator(" | ") {
                groups.push(choices(group.split(' '), vocabulary)?);
            }
            Some(Value::ChoiceGroups(groups))
        }
        _ => None,
    }
}

fn pci_address(text: &str) -> Option<Value> {
    let address = text.strip_prefix(PciAddress::PREFIX)?;
    PciAddress::parse(address).map(Value::Pci)
}

fn named_version(name: String, raw: &RawValue) -> Option<NamedVersion> {
    Some(NamedVersion { name, version: version(parse(raw).ok()?)? })
}

fn queue_family(name: String, raw: &RawValue) -> Option<QueueFamily> {
    let saved: SavedQueueFamily = parse(raw).ok()?;
    Some(QueueFamily {
        name,
        count: saved.count.0,
        properties: flags(saved.properties, &QUEUE_PROPERTIES),
        capabilities: saved.capabilities.map(|packed| flags(packed, &QUEUE_FAMILY_CAPABILITIES)),
    })
}

fn version(packed: Packed) -> Option<Version> {
    packed.raw.0.try_into().ok().map(Version)
}

fn flags(packed: Packed, vocabulary: &'static Vocabulary) -> Flags {
    Flags { bits: packed.raw.0, vocabulary }
}

fn choices<'a>(
    names: impl Iterator<Item = &'a str>,
    vocabulary: &'static Vocabulary,
) -> Option<Choices> {
    let values = names.map(|name| vocabulary.parse(name)).collect::<Option<_>>()?;
    Some(Choices { values, vocabulary })
}

/// Reads a list that is saved as an object. A name may repeat, as a key or through `all`.
fn by_name<T>(
    raw: &RawValue,
    order: ListOrder,
    read_entry: fn(String, &RawValue) -> Option<T>,
) -> Option<Vec<T>> {
    let mut named = Vec::new();
    for (name, entry) in parse::<Entries>(raw).ok()?.0 {
        let Some(all) = parse::<Entries>(entry).ok()?.take("all") else {
            named.push((name.into_owned(), entry));
            continue;
        };
        for repeated in parse::<Vec<&RawValue>>(all).ok()? {
            named.push((name.to_string(), repeated));
        }
    }
    if let ListOrder::Recorded(positions) = order {
        named.stable_sort_by(|a, b| a.0.cmp(&b.0));
        // An edited list no longer fits its record, and stays in the order of its names.
        if let Some(positions) = positions.filter(|positions| positions.len() == named.len()) {
            let mut placed: Vec<_> = positions.iter().zip(named).collect();
            placed.stable_sort_by_key(|(position, _)| position.0);
            named = placed.into_iter().map(|(_, entry)| entry).collect();
        }
    }
    named.into_iter().map(|(name, entry)| read_entry(name, entry)).collect()
}
