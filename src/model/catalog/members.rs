//! Flags and lists as sets, which is how requirements, `diff`, `inventory` and `lint` treat them.

use super::{Property, Unit, key};
use crate::model::value::{Flags, Kind, Value, Version};
use std::fmt;

/// It is displayed as `name`, `name:1.0.0` or `group:name`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The SVM type or queue family that has it.
    pub group: Option<String>,
    pub name: String,
    pub version: Option<Version>,
}

impl Member {
    fn named(name: impl ToString) -> Member {
        Member { group: None, name: name.to_string(), version: None }
    }

    fn in_group(group: impl ToString, name: impl ToString) -> Member {
        Member { group: Some(group.to_string()), ..Member::named(name) }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.group.iter().try_for_each(|group| write!(f, "{group}:"))?;
        f.write_str(&self.name)?;
        self.version.iter().try_for_each(|version| write!(f, ":{version}"))
    }
}

impl serde::Serialize for Member {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Value {
    /// Whether it is a list of queue families whose capabilities are unknown, and so are missing
    /// from its members.
    pub(crate) fn lacks_capabilities(&self) -> bool {
        matches!(self, Value::QueueFamilies(all) if all.iter().any(|one| one.capabilities.is_none()))
    }
}

impl Property {
    /// The list that has the same members as this one, each with its version.
    pub fn with_versions(&self) -> Option<&'static Property> {
        let lists = [
            (&key::CL_PLATFORM_EXTENSIONS, &key::CL_PLATFORM_EXTENSIONS_WITH_VERSION),
            (&key::CL_DEVICE_EXTENSIONS, &key::CL_DEVICE_EXTENSIONS_WITH_VERSION),
            (&key::CL_DEVICE_BUILT_IN_KERNELS, &key::CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
            (&key::CL_DEVICE_IL_VERSION, &key::CL_DEVICE_ILS_WITH_VERSION),
        ];
        let found = lists.into_iter().find(|(plain, _)| plain.property == *self);
        found.map(|(_, versioned)| &versioned.property)
    }

    /// The members of a list that is given as one string.
    pub fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty())
    }

    /// `None` for a single value, and for a tuple such as the work-item sizes, in which the
    /// position of a number is its meaning.
    pub fn members(&self, value: &Value) -> Option<Vec<Member>> {
        fn named(names: impl IntoIterator<Item: ToString>) -> Vec<Member> {
            names.into_iter().map(Member::named).collect()
        }
        Some(match value {
            Value::Text(text) if self.kind == Kind::Words => named(Property::words(text)),
            Value::Texts(texts) => named(texts),
            Value::Numbers(numbers) if self.unit == Unit::None => named(numbers),
            Value::NamedVersions(all) => all
                .iter()
                .map(|one| Member { version: Some(one.version), ..Member::named(&one.name) })
                .collect(),
            Value::Flags(flags) => named(flags.names()),
            Value::FlagSets(sets) => {
                let of_set = |(index, set): (usize, &Flags)| {
                    set.names().into_iter().map(move |name| Member::in_group(index, name))
                };
                sets.iter().enumerate().flat_map(of_set).collect()
            }
            Value::Choices(choices) if !matches!(self.kind, Kind::Choice(_)) => {
                named(choices.names())
            }
            Value::ChoiceGroups(groups) => named(groups.iter().map(|one| one.names().join(" "))),
            Value::QueueFamilies(families) => {
                let members = families.iter().flat_map(|family| {
                    let flags = [family.properties].into_iter().chain(family.capabilities);
                    let facts = [family.count.to_string()].into_iter();
                    let facts = facts.chain(flags.flat_map(Flags::names));
                    facts.map(|fact| Member::in_group(&family.name, fact))
                });
                members.collect()
            }
            Value::ImageFormats(formats) => named(formats),
            _ => return None,
        })
    }

    /// Each member as it is displayed.
    pub fn member_texts(&self, value: &Value) -> Option<Vec<String>> {
        Some(self.members(value)?.iter().map(Member::to_string).collect())
    }
}
