//! Sorts failed queries by how sure it is that the driver is at fault. Each sort has its own rule.

use super::promises::is_promised;
use super::subject::LintSubject;
use crate::model::catalog::Property;
use crate::model::catalog::key::*;
use crate::model::value::Failure;
use crate::model::value::error_codes::CL_INVALID_VALUE;

/// The original clinfo fetches an empty list with an empty buffer, which NVIDIA refuses. In a
/// report that it may have written, that error may not be the driver's fault.
static MAY_BE_EMPTY: &[&Property] = &[
    &CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR.property,
    &CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR.property,
    &CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR.property,
    &CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR.property,
    &CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR.property,
    &CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR.property,
];

/// The endings of the names of the queries that belong to one vendor's extension.
const VENDOR_SUFFIXES: [&str; 6] = ["_AMD", "_ARM", "_IMG", "_INTEL", "_NV", "_QCOM"];

/// The ways in which a promised query can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Breach {
    /// The driver returned an error.
    Refused,
    /// The answer is not of the query's type.
    Malformed,
    /// The report has an error, which may stand for an empty list. See [`MAY_BE_EMPTY`].
    RefusedOrEmpty,
    VendorRefused,
    VendorMalformed,
    /// A query for image formats failed, perhaps only because no context could be made.
    ImageFormats,
}

impl Breach {
    /// `None` if the query was not promised, or if the driver died, which is reported elsewhere.
    pub fn of(property: &Property, failure: &Failure, subject: LintSubject) -> Option<Breach> {
        if !is_promised(property, subject.properties) {
            return None;
        }
        let is_vendor_query = VENDOR_SUFFIXES.iter().any(|suffix| property.name.ends_with(suffix));
        let may_be_empty = MAY_BE_EMPTY.contains(&property) && subject.may_be_from_original();
        Some(match failure {
            Failure::Lost(_) => return None,
            _ if property.is_image_formats() => Breach::ImageFormats,
            Failure::Malformed(_) if is_vendor_query => Breach::VendorMalformed,
            Failure::Malformed(_) => Breach::Malformed,
            Failure::Refused(_) | Failure::RefusedIn(..) if is_vendor_query => {
                Breach::VendorRefused
            }
            Failure::Refused(CL_INVALID_VALUE) if may_be_empty => Breach::RefusedOrEmpty,
            Failure::Refused(_) | Failure::RefusedIn(..) => Breach::Refused,
        })
    }

    /// The queries that it is about.
    pub fn queries(self) -> &'static str {
        match self {
            Breach::Refused | Breach::Malformed => "A core, KHR or EXT query",
            Breach::RefusedOrEmpty => "A query for external handle types",
            Breach::VendorRefused | Breach::VendorMalformed => "A vendor extension's query",
            Breach::ImageFormats => "A query for image formats",
        }
    }

    /// What follows "must".
    pub fn demand(self) -> &'static str {
        match self {
            Breach::Refused => "be answered when the version or an extension promises it",
            Breach::VendorRefused => "be answered when the extension is listed",
            Breach::Malformed | Breach::VendorMalformed => "have the size of its type",
            Breach::RefusedOrEmpty => {
                "be answered, though the original clinfo can record this error for an empty list"
            }
            Breach::ImageFormats => "be answered, though the error may be that of making a context",
        }
    }
}
