//! Properties by the names that people type.

use super::{Owner, Property, all};
use crate::model::text::{did_you_mean, nearest, suggest};

/// In lower case and with `-` for `_`, since people type names either way.
pub fn normalise(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// The normalised name without `cl-device-` or `cl-`.
fn shorten(name: &str) -> String {
    let name = normalise(name);
    let short = name.strip_prefix("cl-device-").or(name.strip_prefix("cl-"));
    short.unwrap_or(&name).into()
}

/// The name that requirements and columns use: `global-mem-size`, `driver-version`, `platform-name`.
pub fn short_name(property: &Property) -> String {
    shorten(property.name)
}

/// The platform or device property of that name, in any case, with or without its prefix.
pub fn find(typed: &str) -> Result<&'static Property, String> {
    let wanted = shorten(typed);
    if let Some(property) = by_short_name(&wanted) {
        return Ok(property);
    }
    if let Some(property) = wanted.strip_prefix("device-").and_then(by_short_name) {
        return Ok(property);
    }
    let suggestion = did_you_mean(&wanted, of_platforms_and_devices().map(short_name));
    Err(format!("no property is named '{typed}'{suggestion}"))
}

fn of_platforms_and_devices() -> impl Iterator<Item = &'static Property> {
    all().filter(|property| property.owner != Owner::Loader)
}

fn by_short_name(wanted: &str) -> Option<&'static Property> {
    of_platforms_and_devices().find(|property| property.names().any(|name| shorten(name) == wanted))
}

/// The argument of `--prop`: part of a key, in any case.
#[derive(Clone)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(typed: &str) -> Pattern {
        Pattern(normalise(typed))
    }

    /// For a key that has no row, such as one that a later release saved.
    pub fn matches_key(&self, key: &str) -> bool {
        normalise(key).contains(&self.0)
    }

    /// Whether it is part of the property's name, or the whole of its alias.
    ///
    /// Part of an alias is not enough. `CL_DEVICE_MAX_WORK_GROUP_SIZE` is part of OpenCL 3.1's name
    /// for the work-item sizes, and scripts that ask for it expect one line.
    pub fn matches(&self, property: &Property) -> bool {
        self.matches_key(property.name)
            || property.alias.is_some_and(|alias| shorten(alias) == shorten(&self.0))
    }

    /// `; did you mean KEY?` for a pattern that matches nothing, or an empty string.
    pub fn suggestion(&self) -> String {
        let mut keys = Vec::new();
        for near_name in nearest(&shorten(&self.0), all().map(short_name)) {
            if let Some(property) = all().find(|property| short_name(property) == near_name) {
                keys.push(property.name.to_string());
            }
        }
        suggest(keys)
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.to_ascii_uppercase().replace('-', "_"))
    }
}
