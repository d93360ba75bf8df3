//! Rules for what the queries of an extension may answer.

use super::prelude::*;
use crate::model::value::constants::CL_QUEUE_PROFILING_ENABLE;

const DOT_PRODUCT: &str = "cl_khr_integer_dot_product";
const DOT_4X8BIT_PACKED: u64 = 1;
const DOT_4X8BIT: u64 = 1 << 1;
const REMAP_QUEUES: u64 = 1 << 1;
const AUTOMATIC_REMAP: u64 = 1 << 2;

pub fn rules() -> Vec<Rule> {
    let semaphores = || extension("cl_khr_semaphore");
    let external_semaphores = || extension("cl_khr_external_semaphore");
    let external_memory = || extension("cl_khr_external_memory");
    let has_queue_queries = || revision("cl_khr_command_buffer", Version::new(0, 9, 6));
    // A platform lists what all of its devices have. The finding goes to the device that lacks it.
    let on_every_device = |id, device: &'static Property, platform: &'static Property| {
        error(id, PLATFORM_QUERIES).always(ALL, meets(device, Covers(platform)))
    };
    vec![
        error("node-mask", DEVICE_QUERIES).when(
            ALL,
            [yes(&CL_DEVICE_LUID_VALID_KHR)],
            power_of_two(&CL_DEVICE_NODE_MASK_KHR),
        ),
        warning("min-named-barriers", DEVICE_QUERIES).when(
            STANDARD,
            [extension("cl_khr_subgroup_named_barrier")],
            at_least(&CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, 8),
        ),
        error("dot-product-4x8bit-packed", DEVICE_QUERIES).when(
            STANDARD,
            [extension(DOT_PRODUCT)],
            has(&CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, DOT_4X8BIT_PACKED),
        ),
        error("dot-product-4x8bit", DEVICE_QUERIES).when(
            STANDARD,
            [revision(DOT_PRODUCT, V2_0)],
            has(&CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, DOT_4X8BIT),
        ),
        error("semaphore-types", DEVICE_QUERIES)
            .when(ALL, [semaphores()], meets(&CL_DEVICE_SEMAPHORE_TYPES_KHR, SetOnSomeDevice))
            .citing("OpenCL API, Semaphore Types")
            .when(
                ALL,
                [semaphores(), something(&CL_DEVICE_SEMAPHORE_TYPES_KHR)],
                lists(&CL_DEVICE_SEMAPHORE_TYPES_KHR, "CL_SEMAPHORE_TYPE_BINARY_KHR"),
            ),
        error("semaphore-handle-types", DEVICE_QUERIES).when(
            ALL,
            [external_semaphores(), nothing(&CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)],
            something(&CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR),
        ),
        error("external-memory-handle-types", DEVICE_QUERIES).when(
            ALL,
            [external_memory()],
            meets(&CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, SetOnSomeDevice),
        ),
        error("external-memory-linear-handle-types", DEVICE_QUERIES).when(
            ALL,
            [external_memory()],
            meets(
                &CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR,
                Within(&CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR),
            ),
        ),
        on_every_device(
            "platform-semaphore-types",
            &CL_DEVICE_SEMAPHORE_TYPES_KHR,
            &CL_PLATFORM_SEMAPHORE_TYPES_KHR,
        ),
        on_every_device(
            "platform-semaphore-import-types",
            &CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR,
            &CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR,
        ),
        on_every_device(
            "platform-semaphore-export-types",
            &CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
            &CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
        ),
        on_every_device(
            "platform-external-memory-types",
            &CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR,
            &CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR,
        ),
        error("command-buffer-supported-queue-properties", DEVICE_QUERIES).when(
            ALL,
            [has_queue_queries()],
            has(
                &CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
                CL_QUEUE_PROFILING_ENABLE,
            ),
        ),
        // Otherwise no queue could run a command buffer.
        error("command-buffer-required-queue-properties", DEVICE_QUERIES).when(
            ALL,
            [has_queue_queries()],
            meets(
                &CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR,
                Within(&CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR),
            ),
        ),
        error("command-buffer-sync-devices", DEVICE_QUERIES).when(
            ALL,
            [extension("cl_khr_command_buffer_multi_device")],
            meets(
                &CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR,
                CountedBy(&CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR),
            ),
        ),
        error("command-buffer-automatic-remap", PLATFORM_QUERIES).when(
            ALL,
            [has(&CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR, AUTOMATIC_REMAP)],
            has(&CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR, REMAP_QUEUES),
        ),
    ]
}
