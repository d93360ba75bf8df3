//! The catalog: every property that we know, one row each, in the order of the report.
//!
//! A row is a [`Property`]. It says how to ask for the value, when a driver must answer, and how
//! the value is shown. The rows are in `rows`, whose macros also make each one a field of
//! [`PlatformProperties`], [`DeviceProperties`] or [`LoaderProperties`].

mod any_field;
mod field;
pub mod glossary;
mod layout;
mod members;
mod names;
pub mod opencl_c;
pub mod other_labels;
mod predicate;
mod properties;
mod property;
mod quirks;
mod rows;
mod unit;
mod when;

pub use any_field::AnyField;
use field::Slot;
pub use field::{Entry, Field, FieldState, Gap};
pub use layout::{Caption, Layout, Origin};
pub use members::Member;
pub use names::{Pattern, find, normalise, short_name};
pub use predicate::Predicate;
pub use properties::{Properties, UnknownKeys};
pub use property::{Key, Property, ValueSource};
pub use quirks::{apply_quirks, decode_answer, has_outdated_size};
pub use rows::{DeviceProperties, LoaderProperties, PlatformProperties, key};
pub use unit::Unit;
pub use when::When;

use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The kind of OpenCL object that a property belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Platform,
    Device,
    Loader,
}

impl Owner {
    /// The property that states its OpenCL version.
    pub fn version(self) -> &'static Property {
        match self {
            Owner::Platform => &key::CL_PLATFORM_VERSION,
            Owner::Device => &key::CL_DEVICE_VERSION,
            Owner::Loader => &key::CL_ICDL_OCL_VERSION,
        }
    }

    /// The property that lists its extensions. A loader has no list, so its lookups find nothing.
    pub fn extensions(self) -> &'static Property {
        match self {
            Owner::Platform => &key::CL_PLATFORM_EXTENSIONS,
            Owner::Device | Owner::Loader => &key::CL_DEVICE_EXTENSIONS,
        }
    }

    /// Its rows, in the order of the report.
    pub fn properties(self) -> impl Iterator<Item = &'static Property> {
        self.rows().iter().copied()
    }

    fn rows(self) -> &'static [&'static Property] {
        match self {
            Owner::Platform => PlatformProperties::ROWS,
            Owner::Device => DeviceProperties::ROWS,
            Owner::Loader => LoaderProperties::ROWS,
        }
    }
}

/// The rows of platforms, then of devices, then of the loader.
pub fn all() -> impl Iterator<Item = &'static Property> {
    [Owner::Platform, Owner::Device, Owner::Loader].into_iter().flat_map(Owner::properties)
}

/// Runs `test` once for each property, and returns a function that looks the result up. This is for
/// a caller that tests every value of many reports.
pub fn precomputed(test: impl Fn(&Property) -> bool) -> impl Fn(&Property) -> bool + Sync {
    let mut answers = <[Vec<bool>; 3]>::default();
    for property in all() {
        answers[property.owner as usize].push(test(property));
    }
    move |property| answers[property.owner as usize][property.index]
}

/// The property with exactly this raw key, or with this alias.
pub fn by_name(name: &str) -> Option<&'static Property> {
    // The keys are our own, so the hash need not withstand a crafted file.
    static INDEX: LazyLock<HashMap<&str, &Property, FixedState>> = LazyLock::new(|| {
        let mut index = HashMap::default();
        for property in all() {
            for name in property.names() {
                index.insert(name, property);
            }
        }
        index
    });
    INDEX.get(name).copied()
}

/// The other properties that decide whether `property` applies, and what its answer means.
pub fn inputs(property: &Property) -> Vec<&'static Property> {
    let mut inputs = property.when.inputs(property.owner);
    inputs.extend(property.tried.inputs(property.owner));
    inputs.extend(quirks::input(property));
    inputs
}

/// The other row for the same query. OpenCL 2.0 renamed one query, and a device has it under the
/// name that its own version uses.
pub fn twin(property: &Property) -> Option<&'static Property> {
    let (old, new) = (&*key::CL_DEVICE_QUEUE_PROPERTIES, &*key::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    if property == old {
        Some(new)
    } else if property == new {
        Some(old)
    } else {
        None
    }
}
