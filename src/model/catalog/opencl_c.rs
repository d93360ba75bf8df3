//! The versions of OpenCL C that a device compiles. OpenCL 3.0 added a list of them, and an earlier
//! device has one version string.

use super::key::*;
use super::{DeviceProperties, Entry, Gap, Predicate, Properties, Property};
use crate::model::value::{NamedVersion, Value, Version};
use std::collections::BTreeSet;

/// The properties that state a version of OpenCL C.
pub static VERSION_QUERIES: [&Property; 3] = [
    &CL_DEVICE_OPENCL_C_VERSION.property,
    &CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR.property,
    &CL_DEVICE_OPENCL_C_ALL_VERSIONS.property,
];

/// The properties that `versions` reads.
pub fn version_inputs() -> Vec<&'static Property> {
    let others: [&Property; 3] =
        [&CL_DEVICE_VERSION, &CL_DEVICE_COMPILER_AVAILABLE, &CL_DEVICE_OPENCL_C_FEATURES];
    [VERSION_QUERIES, others].concat()
}

/// Every version that the device compiles, whichever query says so, in the form of
/// `CL_DEVICE_OPENCL_C_ALL_VERSIONS`. It has a gap if the device may compile others too.
pub fn versions(device: &DeviceProperties) -> Option<Entry> {
    let list = |versions: BTreeSet<Version>, gap| {
        let named = |version| NamedVersion { name: "OpenCL C".into(), version };
        Entry { answer: Ok(Value::NamedVersions(versions.into_iter().map(named).collect())), gap }
    };
    let mut versions = BTreeSet::new();
    if lacks_compiler(device) {
        return Some(list(versions, None));
    }
    let stated = stated_version(device);
    if let Some(stated) = stated {
        // Each version takes the programs of 1.0 to 1.2 that are older than itself.
        let compatible = [Version::V1_0, Version::V1_1, Version::V1_2];
        versions.extend(compatible.into_iter().filter(|version| *version < stated));
        versions.insert(stated);
    }
    if let Some(Value::NamedVersions(listed)) = device.shown(&CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        versions.extend(listed.iter().map(|named| named.version));
    }
    // The original clinfo saves each version under the same JSON key, and a JSON tool keeps only the
    // last. That shows, since the specification wants the stated version in the list.
    let has_whole_list = device.opencl_c_all_versions.value().is_some_and(|listed| {
        stated.is_none_or(|stated| listed.iter().any(|named| named.version == stated))
    });
    if has_whole_list || (is_before_3_0(device) && stated.is_some()) {
        return Some(list(versions, None));
    }
    // Only OpenCL C 3.0 and later have optional features, and a later compiler takes 3.0 too.
    if Predicate::Set.test(&CL_DEVICE_OPENCL_C_FEATURES, device) == Some(true) {
        versions.insert(Version::V3_0);
    }
    if versions.is_empty() {
        return None;
    }
    Some(list(versions, Some(Gap::Rest)))
}

/// The one version that a device of any age states.
pub fn stated_version(device: &DeviceProperties) -> Option<Version> {
    let from_string = device.opencl_c_version.value().and_then(Version::from_version_string);
    let stated = from_string.or(device.opencl_c_numeric_version_khr.value().copied());
    // OpenCL 1.0 has no query for it.
    if stated.is_none() && device.stated_version() == Some(Version::V1_0) {
        return Some(Version::V1_0);
    }
    stated
}

pub fn lacks_compiler(device: &DeviceProperties) -> bool {
    device.compiler_available.value() == Some(&false)
}

/// Whether the device is shown to be too old for the lists of versions and features.
pub fn is_before_3_0(device: &DeviceProperties) -> bool {
    device.stated_version().is_some_and(|version| version < Version::V3_0)
}
