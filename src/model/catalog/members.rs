//! Flags and lists as sets, which is how requirements, `diff`, `inventory` and `lint` treat them.

use super::{Property, Unit, key};
use crate::model::value::{Flags, NamedVersion, QueueFamily, Value, ValueKind, Version};
use std::fmt;

/// One element of a list, or one bit of a bit field. It is displayed as `name`,
/// `name:1.0.0` or `group:name`.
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

    fn versioned(entry: &NamedVersion) -> Member {
        Member { version: Some(entry.version), ..Member::named(&entry.name) }
    }

    fn in_group(group: impl ToString, name: impl ToString) -> Member {
        Member { group: Some(group.to_string()), ..Member::named(name) }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(group) = &self.group {
            write!(f, "{group}:")?;
        }
        f.write_str(&self.name)?;
        if let Some(version) = self.version {
            write!(f, ":{version}")?;
        }
        Ok(())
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
        let Value::QueueFamilies(families) = self else { return false };
        families.iter().any(|family| family.capabilities.is_none())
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
        let (_, versioned) = lists.into_iter().find(|(plain, _)| plain.property == *self)?;
        Some(versioned)
    }

    /// The members of a list that is given as one string.
    pub fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty())
    }

    /// The value as a set. `None` for a single value, and for a tuple such as the work-item sizes,
    /// in which the position of a number is its meaning.
    pub fn members(&self, value: &Value) -> Option<Vec<Member>> {
        let members = match value {
            Value::Text(text) if self.kind == ValueKind::Words => named(Property::words(text)),
            Value::Texts(texts) => named(texts),
            Value::Numbers(numbers) if self.unit == Unit::None => named(numbers),
            Value::NamedVersions(entries) => entries.iter().map(Member::versioned).collect(),
            Value::Flags(flags) => named(flags.names()),
            Value::FlagSets(sets) => flag_set_members(sets),
            Value::Choices(choices) if !matches!(self.kind, ValueKind::Choice(_)) => {
                named(choices.names())
            }
            Value::ChoiceGroups(groups) => {
                named(groups.iter().map(|group| group.names().join(" ")))
            }
            Value::QueueFamilies(families) => queue_family_members(families),
            Value::ImageFormats(formats) => named(formats),
            _ => return None,
        };
        Some(members)
    }

    /// Each member as it is displayed.
    pub fn member_texts(&self, value: &Value) -> Option<Vec<String>> {
        Some(self.members(value)?.iter().map(Member::to_string).collect())
    }
}

fn named(names: impl IntoIterator<Item: ToString>) -> Vec<Member> {
    names.into_iter().map(Member::named).collect()
}

/// The bits of each set, with the set's position as their group.
fn flag_set_members(sets: &[Flags]) -> Vec<Member> {
    let mut members = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        for name in set.names() {
            members.push(Member::in_group(index, name));
        }
    }
    members
}

/// The count, properties and capabilities of each family, with its name as their group.
fn queue_family_members(families: &[QueueFamily]) -> Vec<Member> {
    let mut members = Vec::new();
    for family in families {
        let mut names = vec![family.count.to_string()];
        names.extend(family.properties.names());
        if let Some(capabilities) = family.capabilities {
            names.extend(capabilities.names());
        }
        for name in names {
            members.push(Member::in_group(&family.name, name));
        }
    }
    members
}
