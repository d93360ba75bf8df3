//! What to ask the drivers, decided before any driver is loaded.

use crate::model::catalog;
use crate::model::catalog::{Owner, Property, key};
use crate::model::report::{DeviceId, Report, Scope};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The queries of one run. It is sent to each worker.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    /// The names of the properties to ask for.
    properties: BTreeSet<String>,
    pub scope: Scope,
    /// Only these devices, or all if there are none.
    pub devices: Vec<DeviceId>,
    /// Also list AMD's offline devices.
    pub offline: bool,
    /// Also report on NULL as if it were a platform.
    pub null_platform: bool,
    /// Also find what an application gets when it names no platform.
    pub null_behavior: bool,
}

impl Plan {
    /// Asks for these properties and for what their conditions read.
    pub fn of(properties: impl IntoIterator<Item = &'static Property>) -> Plan {
        let mut plan = Plan::default();
        for property in properties {
            plan.add(property);
        }
        plan
    }

    /// Just the names of the platforms and devices.
    pub fn names() -> Plan {
        Plan::of([&*key::CL_PLATFORM_NAME, &*key::CL_DEVICE_NAME])
    }

    /// Adds a property, and those that its conditions read.
    pub fn add(&mut self, property: &'static Property) {
        let is_new = self.properties.insert(property.name.into());
        if is_new {
            for input in catalog::inputs(property) {
                self.add(input);
            }
        }
    }

    /// Adds what cards are made from, paired by and judged by.
    pub fn add_card_inputs(&mut self) {
        for input in Report::card_inputs() {
            self.add(input);
        }
    }

    pub fn wants(&self, property: &Property) -> bool {
        self.wants_key(property.name)
    }

    pub fn wants_key(&self, name: &str) -> bool {
        self.properties.contains(name)
    }

    /// The owner's properties that it asks for, in the order of the report.
    pub fn wanted(&self, owner: Owner) -> Vec<&'static Property> {
        owner.properties().filter(|property| self.wants(property)).collect()
    }

    pub fn wants_platform(&self, index: usize) -> bool {
        self.devices.is_empty() || self.devices.iter().any(|id| id.platform == index)
    }

    pub fn wants_device(&self, id: DeviceId) -> bool {
        id.is_among(&self.devices)
    }

    /// The plan for a worker that sees only some drivers. It selects no devices and leaves out the
    /// NULL platform, since both would mean something else there.
    pub fn confined(&self) -> Plan {
        Plan { devices: Vec::new(), null_platform: false, null_behavior: false, ..self.clone() }
    }

    /// A plan that asks the platforms the same, and only lists their devices.
    pub fn without_device_properties(&self) -> Plan {
        Plan { scope: self.scope, ..Plan::of(self.wanted(Owner::Platform)) }
    }
}
