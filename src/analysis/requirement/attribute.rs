//! What a name in a requirement or a column reads from a device.

use crate::model::catalog::{
    self, Entry, Owner, Properties, Property, When, key, normalise, opencl_c, twin,
};
use crate::model::plan::Plan;
use crate::model::report::{Device, DeviceRef, Scope};
use crate::model::value::Value;
use std::borrow::Cow;

/// A property of a device or of its platform, or a fact that several properties may give.
#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    Property(&'static Property),
    /// Several extensions give the address. This reads whichever the device has.
    PciAddress,
    /// The board's name where that says something, and otherwise the device's.
    Model,
    /// The versions of OpenCL C that it compiles, whichever query says so.
    OpenclC,
}

/// More names for attributes. They are the headings of `inventory`, which people copy into
/// requirements.
pub static ALIASES: [(&str, Attribute); 11] = [
    ("opencl-c", Attribute::OpenclC),
    ("model", Attribute::Model),
    ("pci-address", Attribute::PciAddress),
    ("pci", Attribute::PciAddress),
    ("platform", Attribute::Property(&key::CL_PLATFORM_NAME.property)),
    ("driver", Attribute::Property(&key::CL_DRIVER_VERSION.property)),
    ("opencl-version", Attribute::Property(&key::CL_DEVICE_VERSION.property)),
    ("opencl", Attribute::Property(&key::CL_DEVICE_VERSION.property)),
    ("compute-units", Attribute::Property(&key::CL_DEVICE_MAX_COMPUTE_UNITS.property)),
    ("cus", Attribute::Property(&key::CL_DEVICE_MAX_COMPUTE_UNITS.property)),
    ("memory", Attribute::Property(&key::CL_DEVICE_GLOBAL_MEM_SIZE.property)),
];

pub(super) static BOARD: &Property = &key::CL_DEVICE_BOARD_NAME_AMD.property;

fn add_all(plan: &mut Plan, properties: &[&'static Property]) {
    for property in properties {
        plan.add(property);
    }
}

/// Whether nothing promises the property, so that it is asked for only with `-a` or by name.
pub fn is_on_request(property: &Property) -> bool {
    matches!(property.when, When::Never)
}

/// The entry of a property, unless the report shows that no ordinary run would have asked for it.
///
/// Naming one property that is asked on request makes the run ask for all. The extra answers must
/// not count, or a requirement's result would depend on what else was named.
fn promised_entry<'a>(property: &Property, properties: &'a dyn Properties) -> Option<&'a Entry> {
    let entry = properties.entry(property)?;
    if property.is_expected(properties) || is_on_request(property) {
        return Some(entry);
    }
    let inputs = property.when.inputs(property.owner);
    let is_ruled_out = inputs.iter().all(|input| properties.value(input).is_some());
    if is_ruled_out { None } else { Some(entry) }
}

impl Attribute {
    /// Finds it by a name in any case. The error suggests names that are near.
    pub fn find(typed: &str) -> Result<Attribute, String> {
        let name = normalise(typed);
        match ALIASES.iter().find(|(alias, _)| *alias == name) {
            Some((_, attribute)) => Ok(*attribute),
            None => catalog::find(typed).map(Attribute::Property),
        }
    }

    /// The catalog's row that gives it its type and unit.
    pub fn property(self) -> &'static Property {
        match self {
            Attribute::Property(property) => property,
            Attribute::PciAddress => &key::CL_DEVICE_PCI_BUS_INFO_KHR,
            Attribute::Model => &key::CL_DEVICE_NAME,
            Attribute::OpenclC => &key::CL_DEVICE_OPENCL_C_ALL_VERSIONS,
        }
    }

    pub fn name(self) -> String {
        match self {
            Attribute::Property(property) => catalog::short_name(property),
            _ => self.key().into(),
        }
    }

    /// A name that no other attribute has, which costs nothing to get.
    pub(super) fn key(self) -> &'static str {
        match self {
            Attribute::Property(property) => property.name,
            Attribute::PciAddress => "pci-address",
            Attribute::Model => "model",
            Attribute::OpenclC => "opencl-c",
        }
    }

    /// Makes a run ask for what this reads.
    pub fn add_to(self, plan: &mut Plan) {
        let property = match self {
            Attribute::Property(property) => property,
            Attribute::PciAddress => return add_all(plan, &Device::pci_inputs()),
            Attribute::Model => return add_all(plan, &Device::model_inputs()),
            Attribute::OpenclC => return add_all(plan, &opencl_c::version_inputs()),
        };
        plan.add(property);
        if let Some(other_name) = twin(property) {
            plan.add(other_name);
        }
        if is_on_request(property) && !property.is_measured() {
            plan.scope = Scope::Answered;
        }
    }

    /// The properties that have it: those of the device, or of its platform.
    pub fn properties<'a>(self, device: DeviceRef<'a>) -> &'a dyn Properties {
        match self.property().owner {
            Owner::Platform => &device.platform.properties,
            _ => device.properties(),
        }
    }

    /// All that the report shows of it, which may be only a part of the value.
    pub fn entry<'a>(self, device: DeviceRef<'a>) -> Option<Cow<'a, Entry>> {
        let whole = |value| Some(Cow::Owned(Entry { answer: Ok(value), gap: None }));
        let property = match self {
            Attribute::Property(property) => property,
            Attribute::PciAddress => return whole(Value::Pci(device.pci_address()?)),
            Attribute::OpenclC => return opencl_c::versions(device.properties()).map(Cow::Owned),
            Attribute::Model if device.properties().gap(BOARD).is_some() => BOARD,
            Attribute::Model => match device.device.model() {
                Some(model) => return whole(Value::Text(model.into())),
                // The name may still be there in part.
                None => &key::CL_DEVICE_NAME,
            },
        };
        let properties = self.properties(device);
        let entry = match promised_entry(property, properties) {
            Some(entry) => entry,
            None => promised_entry(twin(property)?, properties)?,
        };
        Some(Cow::Borrowed(entry))
    }
}

/// Whether the report shows only a part of the value.
pub fn is_partial(entry: &Entry) -> bool {
    entry.gap.is_some() || entry.answer.as_ref().is_ok_and(Value::lacks_capabilities)
}
