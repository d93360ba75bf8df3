//! Rules for the limits on the sizes and numbers of images.

use super::prelude::*;

const FROM_BUFFER: &str = "cl_khr_image2d_from_buffer";

pub fn rules() -> Vec<Rule> {
    let given = &[images()];
    vec![
        minimum(
            "min-read-image-args",
            &CL_DEVICE_MAX_READ_IMAGE_ARGS,
            given,
            &[(FULL, 128), (EMBEDDED, 8)],
        ),
        write_arguments(),
        read_write_arguments(),
        minimum("min-samplers", &CL_DEVICE_MAX_SAMPLERS, given, &[(FULL, 16), (EMBEDDED, 8)]),
        side_2d("min-image2d-width", &CL_DEVICE_IMAGE2D_MAX_WIDTH),
        side_2d("min-image2d-height", &CL_DEVICE_IMAGE2D_MAX_HEIGHT),
        side_3d("min-image3d-width", &CL_DEVICE_IMAGE3D_MAX_WIDTH),
        side_3d("min-image3d-height", &CL_DEVICE_IMAGE3D_MAX_HEIGHT),
        side_3d("min-image3d-depth", &CL_DEVICE_IMAGE3D_MAX_DEPTH),
        minimum(
            "min-image-buffer-size",
            &CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
            given,
            &[(FULL.since(V1_2), 65536), (EMBEDDED.since(V1_2), 2048)],
        ),
        minimum(
            "min-image-array-size",
            &CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
            given,
            &[(FULL.since(V1_2), 2048), (EMBEDDED.since(V1_2), 256)],
        ),
        alignment("image-pitch-alignment", &CL_DEVICE_IMAGE_PITCH_ALIGNMENT),
        alignment("image-base-address-alignment", &CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT),
        no_images_limits(),
        error("no-images-extensions", REQUIRED_EXTENSIONS).each_when(
            SINCE_3_0,
            &[not(images())],
            ["cl_khr_3d_image_writes", "cl_khr_depth_images", FROM_BUFFER]
                .map(|name| not(extension(name))),
        ),
    ]
}

/// The suite applies the figures of 1.2 to every version, and skips a device that answers 0.
fn write_arguments() -> Rule {
    let key = &CL_DEVICE_MAX_WRITE_IMAGE_ARGS;
    let given = &[images()];
    error("min-write-image-args", DEVICE_QUERIES)
        .tier(key, given, FULL.before(V2_0), 8)
        .suite_accepts([nothing(key)])
        .tier(key, given, FULL.since(V2_0), 64)
        .suite_accepts([at_least(key, 8), nothing(key)])
        .warnings()
        .tier(key, given, EMBEDDED.before(V2_0), 1)
        .tier(key, given, EMBEDDED.since(V2_0), 8)
}

fn read_write_arguments() -> Rule {
    let key = &CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS;
    warning("min-read-write-image-args", DEVICE_QUERIES)
        .tier(key, &[images()], FULL.only_2x(), 64)
        .tier(key, &[images()], EMBEDDED.only_2x(), 8)
        .tier(key, &[something(key)], EMBEDDED.since(V3_0), 8)
        .tier(key, &[something(key)], FULL.since(V3_0), 64)
}

/// The minimum for the width or the height of a 2D image.
fn side_2d(id: &str, key: &'static Key<u64>) -> Rule {
    let given = &[images()];
    error(id, DEVICE_QUERIES)
        .tier(key, given, FULL.since(V1_1).before(V2_0), 8192)
        .tier(key, given, FULL.since(V2_0), 16384)
        .suite_accepts([at_least(key, 8192)])
        .tier(key, given, EMBEDDED, 2048)
        // The text of 1.0 says 8192, but the suite accepts 4096 from it.
        .citing("OpenCL test suite, api/min_max_image_2d_width and _height")
        .when(FULL.before(V1_1), [images()], at_least(key, 4096))
}

/// The minimum for one side of a 3D image. An embedded device before 2.0 may have no 3D images,
/// and the suite allows that in later embedded devices too.
fn side_3d(id: &str, key: &'static Key<u64>) -> Rule {
    minimum(id, key, &[images()], &[(FULL, 2048), (EMBEDDED.since(V2_0), 2048)])
        .suite_accepts([nothing(key)])
}

/// An alignment of images that are made from buffers is a power of 2. The suite tests less: that on
/// a device of 3.0 it is 0 without the extension, and not 0 with it.
fn alignment(id: &str, key: &'static Key<u64>) -> Rule {
    warning(id, DEVICE_QUERIES)
        .when(STANDARD.only_2x(), [images()], power_of_two(key))
        .when(STANDARD.before(V2_0), [extension(FROM_BUFFER)], power_of_two(key))
        .when(SINCE_3_0, [extension(FROM_BUFFER)], power_of_two(key))
        .suite_accepts([something(key)])
        .errors()
        .citing(REQUIRED_EXTENSIONS)
        .when(SINCE_3_0, [not(extension(FROM_BUFFER))], nothing(key))
}

/// A device without images must answer 0 for their limits, though only from 3.0 on. The suite tests
/// the sizes, and compares the read-write arguments with the image formats, so those are errors.
fn no_images_limits() -> Rule {
    let given = &[not(images())];
    let zero = |key: &'static Key<u64>| nothing(key);
    let sizes = [
        &CL_DEVICE_IMAGE2D_MAX_WIDTH,
        &CL_DEVICE_IMAGE2D_MAX_HEIGHT,
        &CL_DEVICE_IMAGE3D_MAX_WIDTH,
        &CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        &CL_DEVICE_IMAGE3D_MAX_DEPTH,
        &CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        &CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    ];
    let counts =
        [&CL_DEVICE_MAX_READ_IMAGE_ARGS, &CL_DEVICE_MAX_WRITE_IMAGE_ARGS, &CL_DEVICE_MAX_SAMPLERS];
    warning("no-images-limits", DEVICE_QUERIES)
        .each_when(SINCE_3_0, given, counts.map(zero))
        .errors()
        .when(SINCE_3_0, [not(images())], zero(&CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS))
        .each_when(SINCE_3_0, given, sizes.map(zero))
}
