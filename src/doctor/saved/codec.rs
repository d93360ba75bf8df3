//! How the types of the facts are written as JSON, and read from it.
//!
//! `schema` describes each type with one of the macros here. All the work is done by a few
//! functions on `dyn Saved`, because derived code for some forty types is large.

use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Where a saved value is wrong, and what should be there.
pub struct SchemaMismatch {
    /// Such as `.facts.drivers[0]`.
    pub path: String,
    pub expected: String,
}

pub type Reading = Result<(), SchemaMismatch>;

/// A type that saved facts hold.
pub trait Saved {
    /// What it is where a file, of an earlier release, does not have it.
    fn absent() -> Self
    where
        Self: Sized;

    fn write(&self) -> Value;

    /// Fills in a value that starts as `absent()`.
    fn read(&mut self, json: &Value) -> Reading;
}

impl SchemaMismatch {
    pub fn expected(what: &str) -> SchemaMismatch {
        SchemaMismatch { path: String::new(), expected: what.into() }
    }

    fn within(self, step: String) -> SchemaMismatch {
        SchemaMismatch { path: step + &self.path, ..self }
    }
}

pub fn write_members(members: &[(&str, &dyn Saved)]) -> Value {
    let mut object = Map::new();
    for (key, member) in members {
        object.insert((*key).into(), member.write());
    }
    Value::Object(object)
}

/// Keys that we do not know are passed over, since a later release may have added them.
pub fn read_members(
    json: &Value,
    required: &[&str],
    members: &mut [(&str, &mut dyn Saved)],
) -> Reading {
    let object = as_object(json)?;
    for (key, member) in members {
        match object.get(*key) {
            Some(value) => member.read(value).map_err(|damage| damage.within(format!(".{key}")))?,
            None if required.contains(key) => {
                return Err(SchemaMismatch::expected(&format!("an object with the key {key}")));
            }
            None => {}
        }
    }
    Ok(())
}

fn as_object(json: &Value) -> Result<&Map<String, Value>, SchemaMismatch> {
    json.as_object().ok_or_else(|| SchemaMismatch::expected("an object"))
}

pub fn as_text(json: &Value) -> Result<&str, SchemaMismatch> {
    json.as_str().ok_or_else(|| SchemaMismatch::expected("a string"))
}

/// The name of the variant that an object holds.
pub fn tag<'a>(json: &'a Value, key: &str) -> Result<&'a str, SchemaMismatch> {
    as_text(&json[key]).map_err(|damage| damage.within(format!(".{key}")))
}

pub fn unknown_variant(name: &str) -> SchemaMismatch {
    SchemaMismatch::expected(&format!("a kind that this release knows, not {name:?}"))
}

/// A struct as an object: `"key" => field`. Every field must be listed, or named as `unsaved`. Only
/// keys that the first release wrote may be `required`.
macro_rules! record {
    ($type:ident $(required $required:tt)? { $($key:literal => $field:ident,)* } $(unsaved $unsaved:ident)?) => {
        impl Saved for $type {
            fn absent() -> Self {
                $type { $($field: Saved::absent(),)* $($unsaved: Default::default())? }
            }

            fn write(&self) -> Value {
                write_members(&[$(($key, &self.$field)),*])
            }

            fn read(&mut self, json: &Value) -> Reading {
                let required: &[&[&str]] = &[$(&$required)?];
                let required = required.first().copied().unwrap_or_default();
                read_members(json, required, &mut [$(($key, &mut self.$field)),*])
            }
        }
    };
}

/// An enum without data as a string: `"word" => Variant`. A later release's word is read as `unknown`.
macro_rules! words {
    ($type:ident absent $absent:ident unknown $unknown:ident { $($word:literal => $variant:ident,)* }) => {
        impl Saved for $type {
            fn absent() -> Self {
                $type::$absent
            }

            fn write(&self) -> Value {
                Value::from(match self { $($type::$variant => $word),* })
            }

            fn read(&mut self, json: &Value) -> Reading {
                let word = as_text(json)?;
                let all = [$(($word, $type::$variant)),*];
                *self = all.iter().find(|(known, _)| *known == word).map_or($type::$unknown, |row| row.1);
                Ok(())
            }
        }
    };
}

/// An enum as an object, with its variant's name under one key and its data, if any, under another.
macro_rules! variants {
    ($type:ident tag $tag:literal content $content:literal absent $absent:expr, { $($name:literal => $variant:ident $(($data:ident))?,)* }) => {
        impl Saved for $type {
            fn absent() -> Self {
                $absent
            }

            fn write(&self) -> Value {
                match self {
                    $($type::$variant $(($data))? => {
                        write_members(&[($tag, &String::from($name)), $(($content, $data))?])
                    })*
                }
            }

            fn read(&mut self, json: &Value) -> Reading {
                *self = match tag(json, $tag)? {
                    $($name => {
                        $(
                            let mut $data = Saved::absent();
                            read_members(json, &[$content], &mut [($content, &mut $data)])?;
                        )?
                        $type::$variant $(($data))?
                    })*
                    other => return Err(unknown_variant(other)),
                };
                Ok(())
            }
        }
    };
}

pub(super) use {record, variants, words};

impl Saved for bool {
    fn absent() -> bool {
        false
    }

    fn write(&self) -> Value {
        Value::Bool(*self)
    }

    fn read(&mut self, json: &Value) -> Reading {
        *self = json.as_bool().ok_or_else(|| SchemaMismatch::expected("true or false"))?;
        Ok(())
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Saved for $type {
            fn absent() -> $type {
                0
            }

            fn write(&self) -> Value {
                Value::from(*self)
            }

            fn read(&mut self, json: &Value) -> Reading {
                let number = json.as_u64().and_then(|number| number.try_into().ok());
                *self = number.ok_or_else(|| SchemaMismatch::expected("a whole number in range"))?;
                Ok(())
            }
        }
    )*};
}

numbers!(u32, u64, usize);

impl Saved for String {
    fn absent() -> String {
        String::new()
    }

    fn write(&self) -> Value {
        Value::String(self.clone())
    }

    fn read(&mut self, json: &Value) -> Reading {
        *self = as_text(json)?.into();
        Ok(())
    }
}

impl<T: Saved> Saved for Option<T> {
    fn absent() -> Self {
        None
    }

    fn write(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::write)
    }

    fn read(&mut self, json: &Value) -> Reading {
        if json.is_null() { Ok(()) } else { self.insert(T::absent()).read(json) }
    }
}

impl<T: Saved> Saved for Box<T> {
    fn absent() -> Self {
        Box::new(T::absent())
    }

    fn write(&self) -> Value {
        T::write(self)
    }

    fn read(&mut self, json: &Value) -> Reading {
        T::read(self, json)
    }
}

fn read_items(json: &Value, read_item: &mut dyn FnMut(&Value) -> Reading) -> Reading {
    let items = json.as_array().ok_or_else(|| SchemaMismatch::expected("an array"))?;
    for (index, item) in items.iter().enumerate() {
        read_item(item).map_err(|damage| damage.within(format!("[{index}]")))?;
    }
    Ok(())
}

impl<T: Saved> Saved for Vec<T> {
    fn absent() -> Self {
        Vec::new()
    }

    fn write(&self) -> Value {
        Value::Array(self.iter().map(T::write).collect())
    }

    fn read(&mut self, json: &Value) -> Reading {
        read_items(json, &mut |json| {
            let mut item = T::absent();
            item.read(json)?;
            self.push(item);
            Ok(())
        })
    }
}

impl<A: Saved, B: Saved> Saved for (A, B) {
    fn absent() -> Self {
        (A::absent(), B::absent())
    }

    fn write(&self) -> Value {
        Value::Array(vec![self.0.write(), self.1.write()])
    }

    fn read(&mut self, json: &Value) -> Reading {
        let Some([first, second]) = json.as_array().map(Vec::as_slice) else {
            return Err(SchemaMismatch::expected("an array of two"));
        };
        self.0.read(first)?;
        self.1.read(second)
    }
}

impl<T: Saved> Saved for BTreeMap<String, T> {
    fn absent() -> Self {
        BTreeMap::new()
    }

    fn write(&self) -> Value {
        let members = self.iter().map(|(key, member)| (key.as_str(), member as &dyn Saved));
        write_members(&members.collect::<Vec<_>>())
    }

    fn read(&mut self, json: &Value) -> Reading {
        for (key, json) in as_object(json)? {
            let member = self.entry(key.clone()).or_insert_with(T::absent);
            member.read(json).map_err(|damage| damage.within(format!("[{key:?}]")))?;
        }
        Ok(())
    }
}
