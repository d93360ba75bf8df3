//! Rules for the features that OpenCL 2.x requires, and that a later device has in full or not at all.

use super::prelude::*;
use crate::model::value::constants::{
    CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, CL_DEVICE_QUEUE_SUPPORTED, CL_DEVICE_SVM_ATOMICS,
    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
    CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    CL_QUEUE_PROFILING_ENABLE,
};

pub fn rules() -> Vec<Rule> {
    [pipes(), device_enqueue(), global_variables(), sub_groups(), svm(), intermediate_languages()]
        .into_iter()
        .flatten()
        .collect()
}

/// A demand on every 2.x device, and on a later one that has the feature.
fn where_present(rule: Rule, applies_to: AppliesTo, present: Fact, demand: Fact) -> Rule {
    rule.always(applies_to.only_2x(), demand.clone()).when(
        applies_to.since(V3_0),
        [present],
        demand,
    )
}

fn pipes() -> Vec<Rule> {
    let present = || yes(&CL_DEVICE_PIPE_SUPPORT);
    let limit = |id, key, least| {
        where_present(error(id, DEVICE_QUERIES), STANDARD, present(), at_least(key, least))
    };
    vec![
        limit("min-pipe-args", &CL_DEVICE_MAX_PIPE_ARGS, 16),
        limit("min-pipe-reservations", &CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1),
        limit("min-pipe-packet-size", &CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1024),
        error("no-pipes-limits", OPTIONAL_IN_3_0).each_when(
            SINCE_3_0,
            &[not(present())],
            [
                nothing(&CL_DEVICE_MAX_PIPE_ARGS),
                nothing(&CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS),
                nothing(&CL_DEVICE_PIPE_MAX_PACKET_SIZE),
            ],
        ),
        error("pipes-need-generic-address-space", DEVICE_QUERIES).when(
            SINCE_3_0,
            [present()],
            yes(&CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
        ),
    ]
}

fn device_enqueue() -> Vec<Rule> {
    let present = || has(&CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED);
    let demand = |id, applies_to, fact| {
        where_present(error(id, DEVICE_QUERIES), applies_to, present(), fact)
    };
    let full_size = demand(
        "min-device-queue-max-size",
        FULL,
        at_least(&CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 256 * KIB),
    );
    vec![
        demand(
            "device-queue-properties",
            STANDARD,
            has(
                &CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
            ),
        ),
        demand(
            "min-device-queue-preferred-size",
            STANDARD,
            at_least(&CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 * KIB),
        ),
        where_present(
            full_size,
            EMBEDDED,
            present(),
            at_least(&CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 64 * KIB),
        ),
        demand("min-device-queues", STANDARD, at_least(&CL_DEVICE_MAX_ON_DEVICE_QUEUES, 1)),
        demand("min-device-events", STANDARD, at_least(&CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024)),
        error("no-device-enqueue-limits", OPTIONAL_IN_3_0).each_when(
            SINCE_3_0,
            &[not(present())],
            [
                nothing(&CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES),
                nothing(&CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
                nothing(&CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
                nothing(&CL_DEVICE_MAX_ON_DEVICE_QUEUES),
                nothing(&CL_DEVICE_MAX_ON_DEVICE_EVENTS),
            ],
        ),
        error("replaceable-queue-needs-device-enqueue", DEVICE_QUERIES).when(
            SINCE_3_0,
            [has(&CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)],
            present(),
        ),
        error("device-enqueue-needs-generic-address-space", DEVICE_QUERIES).when(
            SINCE_3_0,
            [present()],
            yes(&CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
        ),
        error("device-enqueue-needs-global-variables", OPTIONAL_IN_3_0).when(
            SINCE_3_0,
            [present()],
            something(&CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
        ),
    ]
}

fn global_variables() -> Vec<Rule> {
    let size = &CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE;
    vec![
        where_present(
            warning("min-global-variable-size", DEVICE_QUERIES),
            STANDARD,
            something(size),
            at_least(size, 64 * KIB),
        ),
        error("no-global-variables-limits", OPTIONAL_IN_3_0).when(
            SINCE_3_0,
            [nothing(size)],
            nothing(&CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE),
        ),
    ]
}

fn sub_groups() -> Vec<Rule> {
    let count = &CL_DEVICE_MAX_NUM_SUB_GROUPS;
    let progress = &CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS;
    vec![
        warning("min-sub-groups", DEVICE_QUERIES)
            .tier(count, &[], STANDARD.since(V2_1).before(V3_0), 1)
            .errors()
            .tier(count, &[], STANDARD.since(V3_1), 1),
        error("sub-groups-forward-progress", DEVICE_QUERIES).when(
            STANDARD.since(V2_1),
            [extension("cl_khr_subgroups")],
            yes(progress),
        ),
        error("no-sub-groups-forward-progress", OPTIONAL_IN_3_0).when(
            SINCE_3_0,
            [nothing(count)],
            no(progress),
        ),
        error("no-sub-groups-extension", OPTIONAL_IN_3_0).when(
            SINCE_3_0,
            [nothing(count)],
            not(extension("cl_khr_subgroups")),
        ),
    ]
}

fn svm() -> Vec<Rule> {
    let svm = &CL_DEVICE_SVM_CAPABILITIES;
    vec![
        warning("svm-required", DEVICE_QUERIES)
            .always(STANDARD.only_2x(), has(svm, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)),
        // A device with any SVM has clSVMAlloc, whose default is a coarse-grained buffer.
        warning("svm-needs-coarse-grain", OPTIONAL_IN_3_0).when(
            SINCE_3_0,
            [something(svm)],
            has(svm, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
        ),
        // The atomics are defined only on fine-grained allocations.
        warning("svm-atomics-need-fine-grain", DEVICE_QUERIES).when(
            STANDARD.since(V2_0),
            [has(svm, CL_DEVICE_SVM_ATOMICS)],
            has_either(svm, [CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM]),
        ),
    ]
}

fn intermediate_languages() -> Vec<Rule> {
    let spirv = |minor: u32| lists(&CL_DEVICE_IL_VERSION, &format!("SPIR-V_1.{minor}"));
    vec![
        // Before 3.1, the suite skips a version that the device does not list.
        warning("spirv-required", DEVICE_QUERIES)
            .always(STANDARD.since(V2_1).before(V2_2), spirv(0))
            .each_when(STANDARD.since(V2_2).before(V3_0), &[], (0..=2).map(spirv))
            .errors()
            .each_when(STANDARD.since(V3_1), &[], (0..=4).map(spirv)),
        error("il-program-needs-spirv", DEVICE_QUERIES)
            .when(STANDARD, [extension("cl_khr_il_program")], spirv(0))
            .suite_accepts([something(&CL_DEVICE_IL_VERSION)]),
        error("spirv-instruction-sets", "OpenCL SPIR-V Environment, Extended Instruction Sets")
            .when(
                STANDARD,
                [extension("cl_khr_spirv_queries"), spirv(0)],
                lists(&CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, "OpenCL.std"),
            ),
    ]
}
