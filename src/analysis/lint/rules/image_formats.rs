//! Rules for the image formats that a device must have, and those that it must not claim.

use super::prelude::*;
use crate::model::value::ImageFormat;
use crate::model::value::constants::{
    CL_BGRA, CL_DEPTH, CL_FLOAT, CL_HALF_FLOAT, CL_R, CL_RG, CL_RGBA, CL_SIGNED_INT8,
    CL_SIGNED_INT16, CL_SIGNED_INT32, CL_SNORM_INT8, CL_SNORM_INT16, CL_UNORM_INT8, CL_UNORM_INT16,
    CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_sRGBA,
};

/// A property that lists the formats for one type of image and one kind of access.
type FormatList = &'static Key<[ImageFormat]>;

const MINIMUM_LIST: &str = "OpenCL API, Minimum List of Supported Image Formats";
const WRITES_3D: &str = "cl_khr_3d_image_writes";
const DEPTH_IMAGES: &str = "cl_khr_depth_images";

/// The channel types for reading and writing in one kernel. The other lists add to them.
const COMMON_TYPES: &[u32] = &[
    CL_UNORM_INT8,
    CL_SIGNED_INT8,
    CL_SIGNED_INT16,
    CL_SIGNED_INT32,
    CL_UNSIGNED_INT8,
    CL_UNSIGNED_INT16,
    CL_UNSIGNED_INT32,
    CL_HALF_FLOAT,
    CL_FLOAT,
];

/// An image type, with its lists for reading, for writing, and for both in one kernel.
struct ImageType {
    /// Its part of the rules' ids.
    name: &'static str,
    since: Version,
    lists: [FormatList; 3],
}

#[rustfmt::skip]
static IMAGE_TYPES: [ImageType; 6] = [
    ImageType { name: "1d",        since: V1_2, lists: [&CL_IMAGE1D_FORMATS_READ_ONLY,        &CL_IMAGE1D_FORMATS_WRITE_ONLY,        &CL_IMAGE1D_FORMATS_KERNEL_READ_AND_WRITE] },
    ImageType { name: "1d-buffer", since: V1_2, lists: [&CL_IMAGE1D_BUFFER_FORMATS_READ_ONLY, &CL_IMAGE1D_BUFFER_FORMATS_WRITE_ONLY, &CL_IMAGE1D_BUFFER_FORMATS_KERNEL_READ_AND_WRITE] },
    ImageType { name: "1d-array",  since: V1_2, lists: [&CL_IMAGE1D_ARRAY_FORMATS_READ_ONLY,  &CL_IMAGE1D_ARRAY_FORMATS_WRITE_ONLY,  &CL_IMAGE1D_ARRAY_FORMATS_KERNEL_READ_AND_WRITE] },
    ImageType { name: "2d",        since: V1_0, lists: [&CL_IMAGE2D_FORMATS_READ_ONLY,        &CL_IMAGE2D_FORMATS_WRITE_ONLY,        &CL_IMAGE2D_FORMATS_KERNEL_READ_AND_WRITE] },
    ImageType { name: "2d-array",  since: V1_2, lists: [&CL_IMAGE2D_ARRAY_FORMATS_READ_ONLY,  &CL_IMAGE2D_ARRAY_FORMATS_WRITE_ONLY,  &CL_IMAGE2D_ARRAY_FORMATS_KERNEL_READ_AND_WRITE] },
    ImageType { name: "3d",        since: V1_0, lists: [&CL_IMAGE3D_FORMATS_READ_ONLY,        &CL_IMAGE3D_FORMATS_WRITE_ONLY,        &CL_IMAGE3D_FORMATS_KERNEL_READ_AND_WRITE] },
];

/// The lists that must have the depth formats.
static WITH_DEPTH: [FormatList; 4] = [
    &CL_IMAGE2D_FORMATS_READ_ONLY,
    &CL_IMAGE2D_FORMATS_WRITE_ONLY,
    &CL_IMAGE2D_ARRAY_FORMATS_READ_ONLY,
    &CL_IMAGE2D_ARRAY_FORMATS_WRITE_ONLY,
];
/// The lists that must have the sRGB format.
static WITH_SRGB: [FormatList; 5] = [
    &CL_IMAGE1D_FORMATS_READ_ONLY,
    &CL_IMAGE1D_ARRAY_FORMATS_READ_ONLY,
    &CL_IMAGE2D_FORMATS_READ_ONLY,
    &CL_IMAGE2D_ARRAY_FORMATS_READ_ONLY,
    &CL_IMAGE3D_FORMATS_READ_ONLY,
];
/// The lists of formats for 3D images that a kernel writes to.
static WRITTEN_3D: [FormatList; 3] = [
    &CL_IMAGE3D_FORMATS_WRITE_ONLY,
    &CL_IMAGE3D_FORMATS_READ_WRITE,
    &CL_IMAGE3D_FORMATS_KERNEL_READ_AND_WRITE,
];

pub fn rules() -> Vec<Rule> {
    let mut rules = Vec::new();
    for &ImageType { name, since, lists: [read, write, both] } in &IMAGE_TYPES {
        rules.push(read_or_write(format!("formats-{name}-read"), read, since));
        rules.push(read_or_write(format!("formats-{name}-write"), write, since));
        rules.push(read_and_write(format!("formats-{name}-read-write"), both));
    }
    rules.extend([depth(), srgb(), no_depth(), no_3d_writes()]);
    rules
}

/// Each channel order with each channel type.
fn formats(orders: &[u32], types: &[u32]) -> Vec<ImageFormat> {
    let mut formats = Vec::new();
    for &order in orders {
        for &data_type in types {
            formats.push(ImageFormat { order: order.into(), data_type: data_type.into() });
        }
    }
    formats
}

/// `condition`, and for a list that is about writing to 3D images, the extension for that.
fn conditions(list: FormatList, condition: Fact) -> Vec<Fact> {
    let mut conditions = vec![condition];
    if WRITTEN_3D.iter().any(|written| written.property == list.property) {
        conditions.push(extension(WRITES_3D));
    }
    conditions
}

/// Two of the lists are optional for an embedded device before 2.0. For such a list, this is the
/// fact which shows that the device offers it.
fn embedded_option(list: FormatList) -> Option<Fact> {
    if list.property == *CL_IMAGE3D_FORMATS_READ_ONLY {
        Some(something(&CL_DEVICE_IMAGE3D_MAX_DEPTH))
    } else if list.property == *CL_IMAGE2D_ARRAY_FORMATS_WRITE_ONLY {
        Some(extension("cles_khr_2d_image_array_writes"))
    } else {
        None
    }
}

/// The minimum list for reading or for writing an image type that exists `since` this version.
fn read_or_write(id: String, list: FormatList, since: Version) -> Rule {
    let bgra = formats(&[CL_BGRA], &[CL_UNORM_INT8]);
    let embedded = formats(&[CL_RGBA], &[COMMON_TYPES, &[CL_UNORM_INT16]].concat());
    let full = [&embedded[..], &bgra].concat();
    let types_2x = [COMMON_TYPES, &[CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16]].concat();
    let full_2x = [formats(&[CL_R, CL_RG, CL_RGBA], &types_2x), bgra].concat();

    let given = conditions(list, images());
    let mut given_with_option = given.clone();
    given_with_option.extend(embedded_option(list));
    let rule = error(id, MINIMUM_LIST)
        .when(FULL.since(since).before(V2_0), &given[..], offers(list, &full))
        .when(FULL.only_2x(), &given[..], offers(list, &full_2x))
        .when(FULL.since(V3_0), &given[..], offers(list, &full))
        .citing(EMBEDDED_QUERIES)
        .when(EMBEDDED.since(since).before(V2_0), given_with_option, offers(list, &embedded))
        .when(EMBEDDED.since(V2_0), given, offers(list, &embedded));
    // The suite lets an embedded device of any version do without 3D images.
    if list.property == *CL_IMAGE3D_FORMATS_READ_ONLY {
        return rule.suite_accepts([nothing(&CL_DEVICE_IMAGE3D_MAX_DEPTH)]);
    }
    rule
}

/// The embedded profile requires no format for reading and writing in one kernel.
fn read_and_write(id: String, list: FormatList) -> Rule {
    let given = conditions(list, something(&CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS));
    let required = formats(&[CL_R, CL_RGBA], COMMON_TYPES);
    error(id, MINIMUM_LIST).when(FULL.since(V2_0), given, offers(list, &required))
}

fn offers_depth(list: FormatList) -> Fact {
    offers(list, &formats(&[CL_DEPTH], &[CL_UNORM_INT16, CL_FLOAT]))
}

fn depth() -> Rule {
    let with_extension = [images(), extension(DEPTH_IMAGES)];
    error("formats-depth", MINIMUM_LIST)
        .each_when(FULL.only_2x(), &[images()], WITH_DEPTH.map(offers_depth))
        // From the other versions, the suite takes any one depth format.
        .warnings()
        .each_when(FULL.since(V1_2).before(V2_0), &with_extension, WITH_DEPTH.map(offers_depth))
        .each_when(FULL.since(V3_0), &with_extension, WITH_DEPTH.map(offers_depth))
}

fn srgb() -> Rule {
    let demands = WITH_SRGB.map(|list| offers(list, &formats(&[CL_sRGBA], &[CL_UNORM_INT8])));
    error("formats-srgb", MINIMUM_LIST).each_when(FULL.only_2x(), &[images()], demands)
}

/// A device without the extension must not offer depth formats. The suite looks only at
/// the formats that can be written.
fn no_depth() -> Rule {
    let demand = not(offers_depth(&CL_IMAGE2D_FORMATS_READ_ONLY));
    error("no-depth-images-formats", REQUIRED_EXTENSIONS)
        .when(SINCE_3_0, [not(extension(DEPTH_IMAGES))], demand)
        .suite_accepts([not(offers_depth(&CL_IMAGE2D_FORMATS_WRITE_ONLY))])
}

fn no_3d_writes() -> Rule {
    let demands = WRITTEN_3D.map(|list| nothing(list));
    error("no-3d-image-writes-formats", OPTIONAL_IN_3_0).each_when(
        SINCE_3_0,
        &[not(extension(WRITES_3D))],
        demands,
    )
}
