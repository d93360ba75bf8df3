//! The rows, by topic. A row is a doc comment that says what the property means, and then
//! `KEY as field: ValueKind = id, "Label", modifier(..), ...;`.
//! A modifier is one of the builder methods of `Property`, such as `when` or `unit`. A row with an
//! empty label has no line of its own in the human report.

// OpenCL's own names have a lower-case x in them.
#![allow(non_upper_case_globals)]

use super::Layout::{AddressBits, Checklist, FormatTable, Joined, NvidiaTopology, VectorWidths};
use super::When::{All, Always, Any, Before, Extension, Has, Never, Revision, Set, Since};
use super::{
    Field, Origin, Owner, Properties, Property, Slot, Unit, UnknownKeys, ValueSource, When,
    properties,
};
use crate::model::value::constants::CL_DEVICE_TYPE_GPU;
use crate::model::value::vocabulary::*;
use crate::model::value::{Version, rust_type};
use key::*;
use std::fmt;

#[macro_use]
mod macros;

mod arithmetic;
mod compute;
mod execution;
mod identity;
mod image_formats;
mod images;
mod limits;
mod loader;
mod measured;
mod memory;
mod platform;
mod queues;

owners! {
    /// What a platform says of itself: one field for each query.
    Platform as PlatformProperties: platform;

    /// What a device says of itself: one field for each query.
    ///
    /// A field has the name of its query in lower case, without `CL_DEVICE_`. Searching these
    /// pages for the `CL_` name finds it too.
    Device as DeviceProperties:
        identity, compute, arithmetic, memory, images, limits, queues, execution, measured,
        image_formats;

    /// What an ICD loader says of itself.
    Loader as LoaderProperties: loader;
}

// The conditions that several topics use. Those that refer to a key must be statics.
const CL_1_1: When = Since(Version::V1_1);
const CL_1_2: When = Since(Version::V1_2);
const CL_2_0: When = Since(Version::V2_0);
const CL_2_1: When = Since(Version::V2_1);
const CL_3_0: When = Since(Version::V3_0);
const CL_3_1: When = Since(Version::V3_1);
const VERSIONED: When = Any(&[CL_3_0, Extension("cl_khr_extended_versioning")]);
const NVIDIA: When = Extension("cl_nv_device_attribute_query");
const AMD: When = Extension("cl_amd_device_attribute_query");
/// Only `-a` and `-A` ask for the property. It is of use only with sub-devices, or no extension
/// promises it.
const ON_REQUEST: When = Never;
const WORD: usize = size_of::<usize>();

static GPU: When = Has(&CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
static AMD_GPU: When = All(&[AMD, GPU]);
static AMD_GPU_2_0: When = All(&[AMD_GPU, CL_2_0]);
static IMAGES: When = Set(&CL_DEVICE_IMAGE_SUPPORT.property);
static IMAGES_1_2: When = All(&[IMAGES, CL_1_2]);
