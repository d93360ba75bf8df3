//! One value of a saved report: the inverse of `value`, and of the original clinfo.

use super::entries::{Entries, Whole, parse};
use crate::model::value::vocabulary::{QUEUE_FAMILY_CAPABILITIES, QUEUE_PROPERTIES};
use crate::model::value::{
    Answer, Choices, Failure, Flags, ImageFormat, Kind, NamedVersion, PciAddress, QueueFamily,
    Value, Version, Vocabulary,
};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The order of a list that is saved as an object.
pub enum ListOrder<'a> {
    AsWritten,
    /// See `Header::order`; `None` is the order of the names.
    Recorded(Option<&'a Vec<Whole>>),
}

/// A version or a bit field. The names beside the number are only for people.
#[derive(Deserialize)]
struct Packed {
    #[serde(alias = " raw ")]
    raw: Whole,
}

#[derive(Deserialize)]
struct SavedQueueFamily {
    count: Whole,
    #[serde(alias = "proprerties")]
    properties: Packed,
    capabilities: Option<Packed>,
}

/// `None` if the JSON has not the shape of this kind.
pub fn read<'a>(kind: Kind, raw: &RawValue, order: &dyn Fn() -> ListOrder<'a>) -> Option<Answer> {
    if raw.get().starts_with('"') {
        let text: String = parse(raw).ok()?;
        return Failure::parse(&text).map(Err).or_else(|| from_text(kind, text).map(Ok));
    }
    Some(Ok(match kind {
        Kind::Bool => Value::Bool(parse(raw).ok()?),
        _ if kind.is_number() => Value::Number(parse::<Whole>(raw).ok()?.0),
        Kind::Uints | Kind::Sizes => {
            Value::Numbers(parse::<Vec<Whole>>(raw).ok()?.iter().map(|one| one.0).collect())
        }
        Kind::TextPointers | Kind::Handles | Kind::SpirvCapabilities => {
            Value::Texts(parse(raw).ok()?)
        }
        Kind::Version => Value::Version(version(parse(raw).ok()?)?),
        Kind::NamedVersions => Value::NamedVersions(by_name(raw, order(), |name, packed| {
            Some(NamedVersion { name, version: version(packed)? })
        })?),
        Kind::Flags(vocabulary) | Kind::Bools(vocabulary) => {
            Value::Flags(flags(parse(raw).ok()?, vocabulary))
        }
        Kind::FlagSets(vocabulary) => Value::FlagSets(
            parse::<Vec<_>>(raw).ok()?.into_iter().map(|set| flags(set, vocabulary)).collect(),
        ),
        Kind::Choices(vocabulary, _) => Value::Choices(choices(
            parse::<Vec<String>>(raw).ok()?.iter().map(String::as_str),
            vocabulary,
        )?),
        Kind::QueueFamilies => {
            Value::QueueFamilies(by_name(raw, order(), |name, family: SavedQueueFamily| {
                let properties = flags(family.properties, &QUEUE_PROPERTIES);
                let capabilities =
                    family.capabilities.map(|packed| flags(packed, &QUEUE_FAMILY_CAPABILITIES));
                Some(QueueFamily { name, count: family.count.0, properties, capabilities })
            })?)
        }
        Kind::ImageFormats => {
            let names: Vec<String> = parse(raw).ok()?;
            Value::ImageFormats(
                names.iter().map(|name| ImageFormat::parse(name)).collect::<Option<_>>()?,
            )
        }
        _ => return None,
    }))
}

fn from_text(kind: Kind, text: String) -> Option<Value> {
    let address =
        || text.strip_prefix(PciAddress::PREFIX).and_then(PciAddress::parse).map(Value::Pci);
    match kind {
        Kind::Text | Kind::Words | Kind::Handle | Kind::Uuid | Kind::Luid => {
            Some(Value::Text(text))
        }
        _ if kind.is_number() => text.parse().ok().map(Value::Number),
        Kind::Pci => address(),
        Kind::Topology => address().or(Some(Value::Text(text))),
        Kind::Choice(vocabulary) => {
            choices([text.as_str()].into_iter(), vocabulary).map(Value::Choices)
        }
        Kind::ChoiceGroups(vocabulary) => {
            let groups =
                text.split_terminator(" | ").map(|group| choices(group.split(' '), vocabulary));
            groups.collect::<Option<_>>().map(Value::ChoiceGroups)
        }
        _ => None,
    }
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
    Some(Choices {
        values: names.map(|name| vocabulary.parse(name)).collect::<Option<_>>()?,
        vocabulary,
    })
}

/// The entries of an object whose names may repeat, as keys or through `all`.
fn by_name<'a, Fields: Deserialize<'a>, T>(
    raw: &'a RawValue,
    order: ListOrder,
    entry: impl Fn(String, Fields) -> Option<T>,
) -> Option<Vec<T>> {
    let mut named = Vec::new();
    for (name, raw) in parse::<Entries>(raw).ok()?.0 {
        let all = parse::<Entries>(raw).ok()?.take("all").map_or(Ok(vec![raw]), parse).ok()?;
        named.extend(all.into_iter().map(|raw| (name.to_string(), raw)));
    }
    if let ListOrder::Recorded(positions) = order {
        named.sort_by(|a, b| a.0.cmp(&b.0));
        // An edited list no longer fits its record, and stays in the order of its names.
        if let Some(positions) = positions.filter(|positions| positions.len() == named.len()) {
            let mut placed: Vec<_> = positions.iter().zip(named).collect();
            placed.sort_by_key(|(position, _)| position.0);
            named = placed.into_iter().map(|(_, entry)| entry).collect();
        }
    }
    named.into_iter().map(|(name, raw)| entry(name, parse(raw).ok()?)).collect()
}
