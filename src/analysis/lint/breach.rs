//! Sorts failed queries by how sure it is that the driver is at fault. Each sort has its own rule.

use super::promises::{is_promised, may_be_defined};
use super::subject::LintSubject;
use crate::model::catalog::key::*;
use crate::model::catalog::{self, Predicate, Property};
use crate::model::value::error_codes::CL_INVALID_VALUE;
use crate::model::value::{Failure, ValueKind};

/// The test suite never asks for these, and NVIDIA's certified driver refuses them.
static UNTESTED: [&Property; 2] =
    [&CL_PLATFORM_SEMAPHORE_TYPES_KHR.property, &CL_DEVICE_SEMAPHORE_TYPES_KHR.property];

/// The endings of the names of the queries that belong to one vendor's extension.
const VENDOR_SUFFIXES: [&str; 6] = ["_AMD", "_ARM", "_IMG", "_INTEL", "_NV", "_QCOM"];

/// The ways in which a query can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Breach {
    /// The driver returned an error.
    Refused,
    /// It returned an error for a query that the test suite does not ask.
    RefusedUntested,
    /// The answer is not of the query's type.
    Malformed,
    /// It has the size that an older specification gave it, and the report accepts its value.
    Outdated,
    /// The original clinfo fetches an empty list with an empty buffer, which NVIDIA refuses. In a
    /// report that it may have written, that error may not be the driver's fault.
    RefusedOrEmpty,
    VendorRefused,
    VendorMalformed,
    /// A query for image formats failed, perhaps only because no context could be made.
    ImageFormats,
}

impl Breach {
    /// `None` if the driver is not shown to be at fault, or died, which is reported elsewhere.
    pub fn of(property: &Property, failure: &Failure, subject: LintSubject) -> Option<Breach> {
        // A driver may refuse what it does not promise. What it does answer must have the right size.
        let is_judged = match failure {
            Failure::Malformed(_) => may_be_defined(property, subject.properties),
            _ => is_promised(property, subject.properties),
        };
        if !is_judged {
            return None;
        }
        let is_vendor_query = VENDOR_SUFFIXES.iter().any(|suffix| property.name.ends_with(suffix));
        let may_be_empty = subject.may_be_from_original() && may_be_empty_list(property, subject);
        Some(match failure {
            Failure::Lost(_) => return None,
            _ if property.is_image_formats() => Breach::ImageFormats,
            _ if subject.outdated_answer(property).is_some() => Breach::Outdated,
            Failure::Malformed(_) if is_vendor_query => Breach::VendorMalformed,
            Failure::Malformed(_) => Breach::Malformed,
            Failure::Refused(_) | Failure::RefusedIn(..) if is_vendor_query => {
                Breach::VendorRefused
            }
            Failure::Refused(_) if UNTESTED.contains(&property) => Breach::RefusedUntested,
            Failure::Refused(CL_INVALID_VALUE) if may_be_empty => Breach::RefusedOrEmpty,
            Failure::Refused(_) | Failure::RefusedIn(..) => Breach::Refused,
        })
    }

    /// The queries that it is about.
    pub fn queries(self) -> &'static str {
        match self {
            Breach::Refused | Breach::Malformed => "A core, KHR or EXT query",
            Breach::RefusedUntested => "A query for semaphore types",
            Breach::Outdated => "A query that was a boolean in the provisional OpenCL 3.0",
            Breach::RefusedOrEmpty => "A query for a list that may be empty",
            Breach::VendorRefused | Breach::VendorMalformed => "A vendor extension's query",
            Breach::ImageFormats => "A query for image formats",
        }
    }

    /// What follows "must".
    pub fn demand(self) -> &'static str {
        match self {
            Breach::Refused => "be answered when the version or an extension promises it",
            Breach::RefusedUntested | Breach::VendorRefused => {
                "be answered when the extension is listed"
            }
            Breach::Malformed | Breach::Outdated | Breach::VendorMalformed => {
                "have the size of its type"
            }
            Breach::RefusedOrEmpty => {
                "be answered, though the original clinfo can record this error for an empty list"
            }
            Breach::ImageFormats => "be answered, though the error may be that of making a context",
        }
    }
}

/// Whether the answer is a list that the report does not show to have a member.
fn may_be_empty_list(property: &Property, subject: LintSubject) -> bool {
    let is_shown_set = |other: &Property| subject.test(other, &Predicate::Set) == Some(true);
    if *property == *CL_DEVICE_OPENCL_C_ALL_VERSIONS {
        return !is_shown_set(&CL_DEVICE_COMPILER_AVAILABLE);
    }
    if let Some(plain) = catalog::all().find(|plain| plain.with_versions() == Some(property)) {
        return !is_shown_set(plain);
    }
    // The lists of numbers are left out: every device has work-item sizes.
    use ValueKind::*;
    matches!(
        property.kind,
        NamedVersions | Choices(..) | FlagSets(_) | Handles | TextPointers | SpirvCapabilities
    )
}
