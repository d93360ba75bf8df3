//! The library's way to reach a property whose name is known only at run time.

use super::{
    DeviceProperties, FieldState, LoaderProperties, PlatformProperties, Properties, Property,
    by_name, twin,
};
use crate::model::value::{Value, ValueKind};
use std::fmt;

/// A [`Field`](crate::Field) of any type, with its `CL_` name.
///
/// [`DeviceProperties::field`] and [`DeviceProperties::fields`] give one. It is displayed as
/// `clinfo --raw` prints the value or the driver's error, with control characters escaped, or else
/// as `<not asked>`.
///
/// ```
/// # let report: clinfo::Report = r#"{ "platforms": [{}], "devices": [{ "online": [{
/// #     "CL_DEVICE_NAME": "Example\u001b GPU", "CL_DEVICE_TYPE": { "raw": 4 }
/// # }] }] }"#.parse()?;
/// # let device = report.devices().next().unwrap();
/// let mut lines = Vec::new();
/// for field in device.properties().fields() {
///     lines.push(format!("{} = {field}", field.name()));
/// }
/// assert_eq!(lines, [r"CL_DEVICE_NAME = Example\x1b GPU", "CL_DEVICE_TYPE = CL_DEVICE_TYPE_GPU"]);
/// # Ok::<(), clinfo::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct AnyField<'a> {
    pub(crate) properties: &'a dyn Properties,
    pub(crate) property: &'static Property,
}

impl<'a> AnyField<'a> {
    /// Its key in the raw and JSON reports, such as `CL_DEVICE_NAME`.
    pub fn name(&self) -> &'static str {
        self.property.name
    }

    /// The value, if the driver gave one and the report has all of it.
    pub fn value(&self) -> Option<&'a Value> {
        match self.state() {
            FieldState::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The value, or the reason why there is none.
    pub fn state(&self) -> FieldState<'a, Value> {
        match FieldState::of(self.properties.entry(self.property)) {
            // The typed field holds a PCI address, and calls any other topology malformed.
            FieldState::Value(Value::Text(text)) | FieldState::Partial(Value::Text(text))
                if self.property.kind == ValueKind::Topology =>
            {
                FieldState::Malformed(text)
            }
            state => state,
        }
    }
}

impl fmt::Debug for AnyField<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyField").field(&self.name()).field(&self.state()).finish()
    }
}

fn field<'a>(properties: &'a dyn Properties, name: &str) -> Option<AnyField<'a>> {
    let property = by_name(name)?;
    if property.owner != properties.owner() {
        return None;
    }
    // A device has the query that OpenCL 2.0 renamed under only one of its names.
    if let Some(other) = twin(property) {
        if properties.entry(property).is_none() && properties.entry(other).is_some() {
            return Some(AnyField { properties, property: other });
        }
    }
    Some(AnyField { properties, property })
}

fn fields(properties: &dyn Properties) -> impl Iterator<Item = AnyField<'_>> {
    properties.iter().map(move |(property, _)| AnyField { properties, property })
}

impl DeviceProperties {
    /// The field with this `CL_` name, or `None` if this release knows no such property of a device.
    ///
    /// The name is spelt as in the OpenCL headers. A query that they name twice, as with and
    /// without `_KHR`, is found by both names.
    ///
    /// ```
    /// use clinfo::{FieldState, Value};
    /// # let report: clinfo::Report = r#"{ "platforms": [{}], "devices": [{ "online": [{
    /// #     "CL_DEVICE_MAX_COMPUTE_UNITS": 132
    /// # }] }] }"#.parse()?;
    /// # let device = report.devices().next().unwrap();
    ///
    /// let properties = device.properties();
    /// let units = properties.field("CL_DEVICE_MAX_COMPUTE_UNITS").unwrap();
    /// assert_eq!(units.value(), Some(&Value::Number(132)));
    /// assert_eq!(properties.field("CL_DEVICE_UUID").unwrap().state(), FieldState::NotAsked);
    /// assert!(properties.field("CL_PLATFORM_NAME").is_none());
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn field(&self, name: &str) -> Option<AnyField<'_>> {
        field(self, name)
    }

    /// Every field that was asked for, in the order of the report.
    pub fn fields(&self) -> impl Iterator<Item = AnyField<'_>> {
        fields(self)
    }
}

impl PlatformProperties {
    /// The field with this `CL_` name, as [`DeviceProperties::field`] finds a device's.
    pub fn field(&self, name: &str) -> Option<AnyField<'_>> {
        field(self, name)
    }

    /// Every field that was asked for, in the order of the report.
    pub fn fields(&self) -> impl Iterator<Item = AnyField<'_>> {
        fields(self)
    }
}

impl LoaderProperties {
    /// The field with this `CL_` name, as [`DeviceProperties::field`] finds a device's.
    pub fn field(&self, name: &str) -> Option<AnyField<'_>> {
        field(self, name)
    }

    /// Every field that was asked for, in the order of the report.
    pub fn fields(&self) -> impl Iterator<Item = AnyField<'_>> {
        fields(self)
    }
}
