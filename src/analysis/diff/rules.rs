//! Which properties a comparison looks at.

use crate::analysis::requirement::Attribute;
use crate::model::catalog::{self, Property, normalise, opencl_c};
use crate::model::report::{Device, HostFacts, Report};
use std::collections::{BTreeMap, HashSet};

/// The keys of a report's `host` that describe its system.
pub const SYSTEM_FACTS: [&str; 3] = ["kernel", "system", "machine"];

/// The keys that describe a card. Its devices are compared as devices, and its excuse depends on
/// who asks.
pub const CARD_FACTS: [&str; 16] = [
    "pci_address",
    "vendor",
    "model",
    "kernel_driver",
    "serial",
    "uuid",
    "vbios",
    "slot",
    "link_width",
    "link_speed",
    "max_link_width",
    "max_link_speed",
    "numa_node",
    "cpus",
    "partition",
    "node",
];

/// An idle card lowers its link's speed, and device files are numbered anew at each boot.
const VOLATILE_FACTS: [&str; 2] = ["link_speed", "node"];

/// What `--all` and `--ignore` ask for.
#[derive(Clone, Default)]
pub struct Rules {
    /// Also compare what changes by itself, and measurements to the last digit.
    pub volatile: bool,
    /// Also compare keys that this release does not know.
    pub unknown_keys: bool,
    /// The raw keys, and the keys of host facts, to pass over.
    pub ignored: HashSet<String>,
}

impl Rules {
    pub fn compares(&self, property: &Property) -> bool {
        (self.volatile || !property.volatile) && !self.ignored.contains(property.name)
    }

    /// Takes a key of a report's `host` or of one of its cards, such as `vbios`.
    pub fn compares_fact(&self, key: &str) -> bool {
        (self.volatile || !VOLATILE_FACTS.contains(&key)) && !self.ignored.contains(key)
    }

    /// Passes over the named properties and host facts. Returns the names that are neither.
    pub fn ignore<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> UnknownNames {
        let mut errors = BTreeMap::new();
        for name in names {
            // A name such as `uuid` is both a fact of a card and a property of its devices.
            let fact = fact_named(name);
            self.ignored.extend(fact.map(String::from));
            match properties_named(name) {
                Ok(properties) => {
                    self.ignored.extend(properties.iter().map(|property| property.name.into()));
                }
                Err(_) if fact.is_some() => {}
                Err(error) => {
                    self.ignored.insert(name.into());
                    errors.insert(name.into(), error);
                }
            }
        }
        UnknownNames { errors }
    }
}

fn fact_named(name: &str) -> Option<&'static str> {
    let name = match Attribute::find(name) {
        // It has an alias, `pci`.
        Ok(Attribute::PciAddress) => Attribute::PciAddress.name(),
        _ => normalise(name),
    };
    SYSTEM_FACTS.into_iter().chain(CARD_FACTS).find(|fact| normalise(fact) == name)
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
    let is_on_host = |host: &HostFacts| {
        host.unknown.contains_key(key) || host.cards.iter().any(|it| it.unknown.contains_key(key))
    };
    report.unknown.contains_key(key)
        || report.host.as_ref().is_some_and(is_on_host)
        || owners.any(|owner| owner.unknown().contains_key(key))
}
