//! Rules for the extensions that a version requires, and for what an extension depends on.

use super::prelude::*;

const INT32_ATOMICS: &[&str] = &[
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];
const IMAGES_IN_2X: &[&str] =
    &["cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"];
const SINCE_3_1: &[&str] = &[
    "cl_khr_device_uuid",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_spirv_queries",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_suggested_local_work_size",
];

/// A platform that lists one of these speaks for all its devices. Others, such as `cl_khr_icd`, may
/// belong to the platform alone.
const DEVICE_EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

const EXTERNAL_SEMAPHORES: &[&str] = &["cl_khr_semaphore", "cl_khr_external_semaphore"];

/// An extension, the OpenCL version that it needs, and the other extensions.
#[rustfmt::skip]
const DEPENDENCIES: &[(&str, Option<Version>, &[&str])] = &[
    ("cl_khr_command_buffer", Some(V1_2), &[]),
    ("cl_khr_command_buffer_multi_device", None, &["cl_khr_command_buffer"]),
    ("cl_khr_command_buffer_mutable_dispatch", None, &["cl_khr_command_buffer"]),
    ("cl_khr_external_memory", Some(V3_0), &[]),
    ("cl_khr_external_memory_android_hardware_buffer", Some(V3_0), &["cl_khr_external_memory"]),
    ("cl_khr_external_memory_dma_buf", Some(V3_0), &["cl_khr_external_memory"]),
    ("cl_khr_external_memory_opaque_fd", Some(V3_0), &["cl_khr_external_memory"]),
    ("cl_khr_external_memory_win32", Some(V3_0), &["cl_khr_external_memory"]),
    ("cl_khr_external_semaphore", Some(V1_2), &["cl_khr_semaphore"]),
    ("cl_khr_external_semaphore_dx_fence", Some(V1_2), EXTERNAL_SEMAPHORES),
    ("cl_khr_external_semaphore_opaque_fd", Some(V1_2), EXTERNAL_SEMAPHORES),
    ("cl_khr_external_semaphore_sync_fd", Some(V1_2), EXTERNAL_SEMAPHORES),
    ("cl_khr_external_semaphore_win32", Some(V1_2), EXTERNAL_SEMAPHORES),
    ("cl_khr_gl_depth_images", None, &["cl_khr_gl_sharing"]),
    ("cl_khr_gl_event", None, &["cl_khr_gl_sharing"]),
    ("cl_khr_gl_msaa_sharing", None, &["cl_khr_gl_depth_images", "cl_khr_gl_sharing"]),
    ("cl_khr_mipmap_image_writes", None, &["cl_khr_mipmap_image"]),
    ("cl_khr_semaphore", Some(V1_2), &[]),
    ("cl_ext_buffer_device_address", Some(V3_0), &[]),
    ("cl_ext_float_atomics", Some(V2_0), &[]),
    ("cl_ext_image_from_buffer", Some(V3_0), &["cl_ext_image_requirements_info"]),
    ("cl_ext_image_raw10_raw12", Some(V1_2), &[]),
    ("cl_ext_image_requirements_info", Some(V3_0), &[]),
    ("cl_ext_image_unorm_int_2_101010", Some(V1_2), &[]),
    ("cl_ext_image_unsigned_10x6_12x4_14x2", Some(V1_2), &[]),
    ("cl_ext_immutable_memory_objects", Some(V1_2), &[]),
    ("cl_arm_import_memory_android_hardware_buffer", None, &["cl_arm_import_memory"]),
    ("cl_arm_import_memory_dma_buf", None, &["cl_arm_import_memory"]),
    ("cl_arm_import_memory_host", None, &["cl_arm_import_memory"]),
    ("cl_arm_import_memory_protected", None, &["cl_arm_import_memory_dma_buf"]),
    ("cl_img_unified_svm_external_memory_dma_buf", None, &["cl_khr_unified_svm"]),
];

pub fn rules() -> Vec<Rule> {
    let required = |name: &str| error(id("required", name), REQUIRED_EXTENSIONS);
    let stores = "cl_khr_byte_addressable_store";
    let mut rules = vec![
        // The unified specification asks the reverse, which few drivers do and no test checks.
        warning("platform-extensions-common", "OpenCL test suite, api/platform_extensions")
            .always(ALL, meets(&CL_PLATFORM_EXTENSIONS, OnEveryDevice(DEVICE_EXTENSIONS))),
        required(stores).always(STANDARD.since(V1_1), extension(stores)),
    ];
    // The specifications of 1.1 to 2.0 make atomic functions optional in the embedded profile.
    for name in INT32_ATOMICS {
        let rule = required(name).always(FULL.since(V1_1), extension(name));
        rules.push(rule.always(EMBEDDED.since(V3_0), extension(name)));
    }
    for name in IMAGES_IN_2X {
        rules.push(required(name).when(STANDARD.only_2x(), [images()], extension(name)));
    }
    for name in SINCE_3_1 {
        rules.push(required(name).always(STANDARD.since(V3_1), extension(name)));
    }
    for &(name, version, others) in DEPENDENCIES {
        rules.push(depends(name, version, others));
    }
    let cxx = "cl_ext_cxx_for_opencl";
    rules.push(depends(cxx, Some(V2_0), &[]).when(
        ALL.only_2x(),
        [extension(cxx)],
        extension("cl_khr_extended_versioning"),
    ));
    rules
}

/// `required-khr-device-uuid`.
fn id(family: &str, extension: &str) -> String {
    format!("{family}-{}", extension.trim_start_matches("cl_").replace('_', "-"))
}

/// A warning, since the suite does not test what an extension depends on.
fn depends(name: &str, version: Option<Version>, others: &[&str]) -> Rule {
    let mut demands = Vec::new();
    if let Some(least) = version {
        demands.push(states(&CL_DEVICE_VERSION, least));
    }
    demands.extend(others.iter().map(|other| extension(other)));
    warning(id("depends", name), REGISTRY).each_when(ALL, &[extension(name)], demands)
}
