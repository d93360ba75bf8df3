//! Rules for minimum limits, and for the capabilities that every device must have.

use super::prelude::*;
use crate::model::value::constants::{CL_EXEC_KERNEL, CL_QUEUE_PROFILING_ENABLE};

const BY_AFFINITY: &str = "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN";

pub fn rules() -> Vec<Rule> {
    vec![
        minimum("min-compute-units", &CL_DEVICE_MAX_COMPUTE_UNITS, &[], &[(STANDARD, 1)]),
        minimum(
            "min-work-item-dimensions",
            &CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
            &[],
            &[(STANDARD, 3)],
        ),
        error("min-work-item-sizes", DEVICE_QUERIES)
            .always(STANDARD, meets(&CL_DEVICE_MAX_WORK_ITEM_SIZES, NoZeros)),
        error("work-item-sizes-count", DEVICE_QUERIES).always(
            ALL,
            meets(&CL_DEVICE_MAX_WORK_ITEM_SIZES, CountedBy(&CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)),
        ),
        minimum("min-work-group-size", &CL_DEVICE_MAX_WORK_GROUP_SIZE, &[], &[(STANDARD, 1)]),
        error("address-bits", DEVICE_QUERIES)
            .always(STANDARD, one_of(&CL_DEVICE_ADDRESS_BITS, &["32", "64"])),
        allocation_size(),
        alignment(
            error("min-mem-base-addr-align", DEVICE_QUERIES),
            &CL_DEVICE_MEM_BASE_ADDR_ALIGN,
            8,
        ),
        alignment(
            warning("min-data-type-align-size", DEVICE_QUERIES),
            &CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE,
            1,
        ),
        warning("global-mem-cache-type", DEVICE_QUERIES).always(
            ALL,
            one_of(
                &CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
                &["CL_NONE", "CL_READ_ONLY_CACHE", "CL_READ_WRITE_CACHE"],
            ),
        ),
        warning("local-mem-type", DEVICE_QUERIES)
            .always(STANDARD, one_of(&CL_DEVICE_LOCAL_MEM_TYPE, &["CL_LOCAL", "CL_GLOBAL"])),
        minimum(
            "min-local-mem-size",
            &CL_DEVICE_LOCAL_MEM_SIZE,
            &[],
            &[(FULL.before(V1_1), 16 * KIB), (FULL.since(V1_1), 32 * KIB), (EMBEDDED, KIB)],
        ),
        minimum(
            "min-constant-buffer-size",
            &CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
            &[],
            &[(FULL, 64 * KIB), (EMBEDDED, KIB)],
        ),
        minimum(
            "min-constant-args",
            &CL_DEVICE_MAX_CONSTANT_ARGS,
            &[],
            &[(FULL, 8), (EMBEDDED, 4)],
        ),
        minimum(
            "min-parameter-size",
            &CL_DEVICE_MAX_PARAMETER_SIZE,
            &[],
            &[(FULL.before(V1_1), 256), (FULL.since(V1_1), 1024), (EMBEDDED, 256)],
        ),
        minimum(
            "min-printf-buffer-size",
            &CL_DEVICE_PRINTF_BUFFER_SIZE,
            &[],
            &[(FULL.since(V1_2), MIB), (EMBEDDED.since(V1_2), KIB)],
        ),
        error("compiler-available", DEVICE_QUERIES)
            .always(FULL, yes(&CL_DEVICE_COMPILER_AVAILABLE)),
        error("linker-available", DEVICE_QUERIES)
            .always(FULL.since(V1_2), yes(&CL_DEVICE_LINKER_AVAILABLE))
            .when(
                EMBEDDED.since(V1_2),
                [yes(&CL_DEVICE_COMPILER_AVAILABLE)],
                yes(&CL_DEVICE_LINKER_AVAILABLE),
            ),
        error("execution-capabilities", DEVICE_QUERIES)
            .always(STANDARD, has(&CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL)),
        error("host-queue-properties", DEVICE_QUERIES)
            .always(
                STANDARD.before(V2_0),
                has(&CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE),
            )
            .always(
                STANDARD.since(V2_0),
                has(&CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE),
            ),
        warning("host-timer-resolution", PLATFORM_QUERIES)
            .always(ALL.since(V2_1).before(V3_0), something(&CL_PLATFORM_HOST_TIMER_RESOLUTION)),
        warning("partition-max-sub-devices", DEVICE_QUERIES).always(
            ALL.since(V1_2),
            meets(&CL_DEVICE_PARTITION_MAX_SUB_DEVICES, AtMost(&CL_DEVICE_MAX_COMPUTE_UNITS)),
        ),
        warning("partition-affinity-domains", DEVICE_QUERIES).together(
            ALL.since(V1_2),
            lists(&CL_DEVICE_PARTITION_PROPERTIES, BY_AFFINITY),
            something(&CL_DEVICE_PARTITION_AFFINITY_DOMAIN),
        ),
    ]
}

/// The suite asks for a fixed size, whatever the device's memory.
fn allocation_size() -> Rule {
    let key = &CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    error("min-mem-alloc-size", DEVICE_QUERIES)
        .always(FULL, meets(key, AllocationFloor(32 * MIB)))
        .suite_accepts([at_least(key, 128 * MIB)])
        .always(EMBEDDED.since(V2_0), meets(key, AllocationFloor(32 * MIB)))
        .suite_accepts([at_least(key, MIB)])
        .citing(EMBEDDED_1_2)
        .always(EMBEDDED.before(V2_0), meets(key, AllocationFloor(MIB)))
        .suite_accepts([at_least(key, MIB)])
}

/// An alignment is at least the size of the largest type, which is `long16`, or `int16` without
/// 64-bit integers. OpenCL 1.0 has no minimum.
fn alignment(rule: Rule, key: &'static Key<u64>, units_per_byte: u64) -> Rule {
    let long16 = at_least(key, 128 * units_per_byte);
    let int16 = at_least(key, 64 * units_per_byte);
    rule.always(FULL.since(V1_1), long16.clone())
        .when(EMBEDDED.since(V1_1), [extension("cles_khr_int64")], long16)
        .when(EMBEDDED.since(V1_1), [not(extension("cles_khr_int64"))], int16)
}
