//! Which properties a comparison looks at.

use crate::analysis::requirement::{Attribute, opencl_c};
use crate::model::catalog::{self, Property};
use crate::model::report::{Device, Report};
use std::collections::{BTreeMap, HashSet};

/// What `--all` and `--ignore` ask for.
#[derive(Clone, Default)]
pub struct Rules {
    /// Also compare what changes by itself, and measurements to the last digit.
    pub volatile: bool,
    /// Also compare keys that this release does not know.
    pub unknown_keys: bool,
    /// The raw keys to pass over.
    pub ignored: HashSet<String>,
}

impl Rules {
    pub fn compares(&self, property: &Property) -> bool {
        (self.volatile || !property.volatile) && !self.ignored.contains(property.name)
    }

    /// Passes over the named properties. Returns the names that are no property of ours.
    pub fn ignore<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> UnknownNames {
        let mut errors = BTreeMap::new();
        for name in names {
            match properties_named(name) {
                Ok(properties) => {
                    self.ignored.extend(properties.iter().map(|property| property.name.into()));
                }
                Err(error) => {
                    self.ignored.insert(name.into());
                    errors.insert(name.into(), error);
                }
            }
        }
        UnknownNames { errors }
    }
}

/// The property with this name, and every other that holds the same fact.
fn properties_named(name: &str) -> Result<Vec<&'static Property>, String> {
    let property = match Attribute::find(name) {
        Ok(Attribute::PciAddress) => return Ok(Device::pci_inputs().into()),
        Ok(Attribute::Model) => return Ok(Device::model_inputs().into()),
        Ok(Attribute::OpenclC) => return Ok(opencl_c::VERSION_QUERIES.into()),
        Ok(Attribute::Property(property)) => property,
        // The loader's properties are no attributes, and are named by their raw keys.
        Err(error) => {
            catalog::by_name(&name.to_ascii_uppercase().replace('-', "_")).ok_or(error)?
        }
    };
    let mut properties = vec![property];
    properties.extend(catalog::twin(property));
    properties.extend(property.with_versions());
    Ok(properties)
}

/// Ignored names that are no property of ours. Each is a mistake unless a report has such a key,
/// as one from a later release may.
pub struct UnknownNames {
    /// For each name that no report has had so far, the error to give.
    errors: BTreeMap<String, String>,
}

impl UnknownNames {
    /// Accepts the names that are keys in this report.
    pub fn see(&mut self, report: &Report) {
        self.errors.retain(|name, _| !has_unknown_key(report, name));
    }

    /// Once all reports are seen: fails if a name was in none of them.
    pub fn reject_unconfirmed(self) -> Result<(), String> {
        match self.errors.into_values().next() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

fn has_unknown_key(report: &Report, key: &str) -> bool {
    let mut owners = report.platforms().flat_map(|platform| platform.all_properties());
    report.unknown.contains_key(key) || owners.any(|owner| owner.unknown().contains_key(key))
}
