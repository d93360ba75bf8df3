//! The property structs, as code that walks the catalog sees them.

use super::{Entry, Gap, Key, Owner, Property, Slot, key};
use crate::model::value::{Answer, NamedVersion, PciAddress, Typed, Value, Version};
use std::collections::BTreeMap;
use std::fmt;

/// Keys of a saved report that this release does not know.
pub type UnknownKeys = BTreeMap<String, serde_json::Value>;

/// Reaches a field by its row. Code that knows which property it wants reads the field itself.
///
/// The macros in `rows` implement the first five methods for each struct.
pub trait Properties: Send + Sync {
    fn owner(&self) -> Owner;
    /// The field of the owner's row with this index.
    fn slot(&self, index: usize) -> &Slot;
    fn slot_mut(&mut self, index: usize) -> &mut Slot;
    fn unknown(&self) -> &UnknownKeys;
    fn unknown_mut(&mut self) -> &mut UnknownKeys;

    /// Replaces what is known of a property. It must be one of this owner's.
    fn set(&mut self, property: &Property, entry: Option<Entry>) {
        assert_eq!(property.owner, self.owner(), "{}", property.name);
        *self.slot_mut(property.index) = entry.map(Box::new);
    }

    /// Records a whole answer.
    fn insert(&mut self, property: &Property, answer: Answer) {
        self.set(property, Some(Entry { answer, gap: None }));
    }

    /// Records as much of a value as a text report shows.
    fn insert_partial(&mut self, property: &Property, value: Value, gap: Gap) {
        self.set(property, Some(Entry { answer: Ok(value), gap: Some(gap) }));
    }

    /// All that is known of a property, which may be only a part of its value.
    fn entry(&self, property: &Property) -> Option<&Entry> {
        if property.owner != self.owner() {
            return None;
        }
        self.slot(property.index).as_deref()
    }

    /// The part of the value that the report does not show, if any.
    fn gap(&self, property: &Property) -> Option<Gap> {
        self.entry(property)?.gap
    }

    /// `None` if the property was not asked for, or if only a part of its value is known. So code
    /// that does not look at gaps never takes a part for the whole.
    fn answer(&self, property: &Property) -> Option<&Answer> {
        let entry = self.entry(property)?;
        if entry.gap.is_some() {
            return None;
        }
        Some(&entry.answer)
    }

    /// The value, if the driver gave one and the report has all of it.
    fn value(&self, property: &Property) -> Option<&Value> {
        self.answer(property)?.as_ref().ok()
    }

    /// The value, or as much of it as the report shows.
    fn shown(&self, property: &Property) -> Option<&Value> {
        self.entry(property)?.answer.as_ref().ok()
    }

    /// Every property that was asked for, in the order of the report. Values may be partial.
    fn iter(&self) -> Box<dyn Iterator<Item = (&'static Property, &Answer)> + '_> {
        let rows = self.owner().properties();
        Box::new(rows.filter_map(|row| {
            let entry = self.slot(row.index).as_ref()?;
            Some((row, &entry.answer))
        }))
    }

    /// The OpenCL version, if its string can be read.
    fn stated_version(&self) -> Option<Version> {
        let value = self.shown(self.owner().version())?;
        Version::from_version_string(str::within(value)?)
    }

    /// The stated version, or else 1.0, which promises the least.
    fn opencl_version(&self) -> Version {
        self.stated_version().unwrap_or(Version::V1_0)
    }

    /// The extensions that the report shows.
    fn extension_names(&self) -> std::str::SplitAsciiWhitespace<'_> {
        let list = self.shown(self.owner().extensions()).and_then(str::within);
        list.unwrap_or_default().split_ascii_whitespace()
    }

    fn has_extension(&self, name: &str) -> bool {
        self.extension_names().any(|extension| extension == name)
    }

    /// The PCI address from NVIDIA's own queries.
    ///
    /// The slot id is read as a device and a function, packed as PCI packs them. Current drivers give
    /// the bare device number instead. That shows when the slot id equals the device number of the
    /// standard query, whose address is then used.
    fn nvidia_topology(&self) -> Option<PciAddress> {
        let number = |key: &Key<u64>| Some(*u64::within(self.value(key)?)? as u32);
        let bus = number(&key::CL_DEVICE_PCI_BUS_ID_NV)?;
        let slot = number(&key::CL_DEVICE_PCI_SLOT_ID_NV)?;
        let domain = number(&key::CL_DEVICE_PCI_DOMAIN_ID_NV).unwrap_or(0);
        let standard = self.value(&key::CL_DEVICE_PCI_BUS_INFO_KHR).and_then(PciAddress::within);
        match standard {
            Some(address) if address.bus == bus && address.device == slot => Some(*address),
            _ => Some(PciAddress { domain, bus, device: slot >> 3, function: slot & 7 }),
        }
    }

    /// The device's revision of an extension.
    fn revision(&self, name: &str) -> Option<Version> {
        let value = self.shown(&key::CL_DEVICE_EXTENSIONS_WITH_VERSION)?;
        let extensions = <[NamedVersion]>::within(value)?;
        let extension = extensions.iter().find(|extension| extension.name == name)?;
        Some(extension.version)
    }
}

impl dyn Properties + '_ {
    /// The whole value, as the Rust type of its key.
    pub fn get<T: Typed + ?Sized>(&self, key: &Key<T>) -> Option<&T> {
        T::within(self.value(key)?)
    }
}

/// The body of `Clone` for each property struct. `to` must be empty.
pub(super) fn copy(from: &dyn Properties, to: &mut dyn Properties) {
    for index in 0..from.owner().rows().len() {
        if let Some(entry) = from.slot(index) {
            *to.slot_mut(index) = Some(entry.clone());
        }
    }
    to.unknown_mut().clone_from(from.unknown());
}

/// The body of `PartialEq` for each property struct.
pub(super) fn are_equal(left: &dyn Properties, right: &dyn Properties) -> bool {
    let mut indices = 0..left.owner().rows().len();
    indices.all(|index| left.slot(index) == right.slot(index)) && left.unknown() == right.unknown()
}

/// The body of `Debug` for each property struct. It leaves out the fields that were not asked for,
/// which are most.
pub(super) fn debug(
    f: &mut fmt::Formatter<'_>,
    struct_name: &str,
    properties: &dyn Properties,
    field_names: &[&str],
    fields: &[&dyn fmt::Debug],
) -> fmt::Result {
    let mut output = f.debug_struct(struct_name);
    for (index, (name, field)) in field_names.iter().zip(fields).enumerate() {
        if properties.slot(index).is_some() {
            output.field(name, field);
        }
    }
    output.finish_non_exhaustive()
}
