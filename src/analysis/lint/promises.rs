//! Which queries a driver owes an answer to.
//!
//! The catalog's conditions say what is worth asking, which is a little more than what any
//! specification promises. The exceptions are here.

use crate::model::catalog::When::{Any, Extension, Has, Never, Revision, Since};
use crate::model::catalog::key::*;
use crate::model::catalog::{Properties, Property, ValueSource, When};
use crate::model::value::Version;

/// Conditions that must hold besides the catalog's.
static NARROWER: &[(&Property, When)] = &[
    (&CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF.property, Since(Version::V1_1)),
    (&CL_DEVICE_DOUBLE_FP_CONFIG.property, Any(&[Since(Version::V1_2), Extension("cl_khr_fp64")])),
    (&CL_DEVICE_SVM_CAPABILITIES.property, Since(Version::V2_0)),
    (
        &CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR.property,
        Revision("cl_khr_external_memory", Version::new(0, 9, 3)),
    ),
    // Older headers gave this query another id, and a driver may know either.
    (&CL_DEVICE_TERMINATE_CAPABILITY_KHR.property, Since(Version::V3_0)),
    (&CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x.property, Never),
    // The extension defines it only for a device that has warp throttling, which is bit 5.
    (
        &CL_DEVICE_MAX_WARP_COUNT_ARM.property,
        Has(&CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM, 1 << 5),
    ),
    // Early drivers have these extensions without the query.
    (&CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM.property, Never),
    (&CL_DEVICE_ME_VERSION_INTEL.property, Never),
    // The registry gives these to no extension.
    (&CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV.property, Never),
    (&CL_DEVICE_PCI_BUS_ID_NV.property, Never),
    (&CL_DEVICE_PCI_SLOT_ID_NV.property, Never),
    (&CL_DEVICE_PCI_DOMAIN_ID_NV.property, Never),
    (&CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD.property, Never),
    (&CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD.property, Never),
    (&CL_DEVICE_NUM_P2P_DEVICES_AMD.property, Never),
    (&CL_DEVICE_P2P_DEVICES_AMD.property, Never),
    (&CL_PLATFORM_MAX_KEYS_AMD.property, Never),
    (&CL_DEVICE_CORE_TEMPERATURE_ALTERA.property, Never),
    (&CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT.property, Never),
];

/// Whether the specification gives an answer any meaning. A report saved with `-a` also has answers
/// to the queries of other versions and extensions, for which a driver cannot be blamed.
pub fn is_defined(property: &Property, properties: &dyn Properties) -> bool {
    // From 1.2 on, a device without double precision answers this query with 0.
    let is_core_double_config =
        *property == *CL_DEVICE_DOUBLE_FP_CONFIG && properties.opencl_version() >= Version::V1_2;
    is_core_double_config || has_version_and_extensions(&property.when, properties)
}

/// Tests only the versions and extensions in a condition. The catalog's other conditions just save
/// a needless query: a device without images still has image limits, which are 0.
fn has_version_and_extensions(when: &When, properties: &dyn Properties) -> bool {
    match when {
        When::Set(_) | Has(..) => true,
        When::All(parts) => parts.iter().all(|part| has_version_and_extensions(part, properties)),
        Any(parts) => parts.iter().any(|part| has_version_and_extensions(part, properties)),
        _ => when.test(properties) == Some(true),
    }
}

/// Whether the driver must answer, as far as the report shows.
pub fn is_promised(property: &Property, properties: &dyn Properties) -> bool {
    for (exception, when) in NARROWER {
        if *exception == property && when.test(properties) != Some(true) {
            return false;
        }
    }
    is_query(property) && property.when.test(properties) == Some(true)
}

/// Whether the query may be one of this version or of a listed extension. An excerpt of a report
/// may show neither.
pub fn may_be_defined(property: &Property, properties: &dyn Properties) -> bool {
    let is_ruled_out =
        property.when.test(properties) == Some(false) && !is_defined(property, properties);
    is_query(property) && !is_ruled_out
}

fn is_query(property: &Property) -> bool {
    matches!(property.source, ValueSource::Info(_) | ValueSource::Formats(..))
}
