//! JSON objects read without parsing their values, and with repeated keys kept.

use crate::model::{Error, ErrorKind, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::marker::PhantomData;

/// The members of an object, in the order of the file, with their values still as text.
pub struct Entries<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

/// An object in which some keys hold lists of `T`. They are read in the same pass as the rest:
/// they are nearly all of a report, and each pass over them costs as much as the first.
pub struct Parent<'a, T> {
    lists: Vec<(Cow<'a, str>, Vec<T>)>,
    pub rest: Entries<'a>,
}

/// What the lists of a `Parent` hold.
pub trait Child {
    /// The parent's keys whose values are such lists.
    const KEYS: &[&str];
}

/// An entry of the top-level `devices`.
pub type DeviceLists<'a> = Parent<'a, Entries<'a>>;

impl Child for Entries<'_> {
    const KEYS: &'static [&'static str] = &["online", "offline"];
}

impl Child for DeviceLists<'_> {
    const KEYS: &'static [&'static str] = &["devices"];
}

/// For an object that has no such lists.
impl Child for () {
    const KEYS: &'static [&'static str] = &[];
}

/// A key, borrowed from the text unless it has escapes. A bare `Cow` would always be copied.
#[derive(serde::Deserialize)]
struct BorrowedKey<'a>(#[serde(borrow)] Cow<'a, str>);

/// Removes a key, and returns its last value.
fn take<T>(entries: &mut Vec<(Cow<str>, T)>, name: &str) -> Option<T> {
    let position = entries.iter().rposition(|(key, _)| key == name)?;
    let (_, last) = entries.remove(position);
    entries.retain(|(key, _)| key != name);
    Some(last)
}

impl<'a> Entries<'a> {
    pub fn take(&mut self, name: &str) -> Option<&'a RawValue> {
        take(&mut self.0, name)
    }
}

impl<T> Parent<'_, T> {
    pub fn child_count(&self) -> usize {
        self.lists.iter().map(|(_, list)| list.len()).sum()
    }

    pub fn take_list(&mut self, name: &str) -> Option<Vec<T>> {
        take(&mut self.lists, name)
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Damaged, cause)
}

pub fn too_large(limit: usize, what: &str) -> Error {
    Error::new(
        ErrorKind::TooLarge,
        format!("more than {limit} {what}, the limit for a saved report"),
    )
}

/// Parses the value of a key that we don't know, so that it can be written again.
///
/// The text is valid JSON by now, so only depth, or a number or escape out of range, can fail.
pub fn foreign(key: &str, raw: &RawValue) -> Result<serde_json::Value> {
    let mut value: serde_json::Value = parse(raw).map_err(|error| {
        damaged(format!("\"{key}\" is nested too deeply or out of range ({error})"))
    })?;
    value.sort_all_objects();
    Ok(value)
}

/// A whole number, also as tools rewrite one: `4.0`, `1e+17` or `"4"`.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Whole(pub u64);

impl Whole {
    /// A number that does not fit is out of any range anyway.
    pub fn index(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

impl From<usize> for Whole {
    fn from(index: usize) -> Whole {
        Whole(index as u64)
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Whole, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get().trim_matches('"');
        if let Ok(number) = text.parse() {
            return Ok(Whole(number));
        }
        match text.parse::<f64>() {
            Ok(float) if float.fract() == 0.0 && (0.0..=u64::MAX as f64).contains(&float) => {
                Ok(Whole(float as u64))
            }
            _ => Err(serde::de::Error::custom("not a whole number")),
        }
    }
}

pub fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> serde_json::Result<T> {
    serde_json::from_str(raw.get())
}

/// Reads a [`Parent`] for serde.
struct ParentVisitor<T>(PhantomData<T>);

impl<'de, T: Child + Deserialize<'de>> Visitor<'de> for ParentVisitor<T> {
    type Value = Parent<'de, T>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut object = Parent { lists: Vec::new(), rest: Entries(Vec::new()) };
        while let Some(BorrowedKey(key)) = map.next_key()? {
            if T::KEYS.contains(&&*key) {
                object.lists.push((key, map.next_value()?));
            } else {
                object.rest.0.push((key, map.next_value()?));
            }
        }
        Ok(object)
    }
}

impl<'de, T: Child + Deserialize<'de>> Deserialize<'de> for Parent<'de, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ParentVisitor(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Parent::<()>::deserialize(deserializer)?.rest)
    }
}
