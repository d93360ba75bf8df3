//! Rules that compare OpenCL C's feature macros with the API's answers and with each other.

use super::prelude::*;
use crate::model::value::Flags;
use crate::model::value::constants::{
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL, CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE, CL_DEVICE_QUEUE_SUPPORTED,
};

const COMPILING: AppliesTo = STANDARD.since(V3_0).with_compiler();
const FLOAT_ATOMICS: &str = "cl_ext_float_atomics";

/// The optional features of OpenCL C 3.0, without the prefix of their macros.
pub const FEATURES_OF_3_0: &[&str] = &[
    "3d_image_writes",
    "atomic_order_acq_rel",
    "atomic_order_seq_cst",
    "atomic_scope_device",
    "atomic_scope_all_devices",
    "device_enqueue",
    "generic_address_space",
    "fp64",
    "images",
    "int64",
    "pipes",
    "program_scope_global_variables",
    "read_write_images",
    "subgroups",
    "work_group_collective_functions",
];

pub fn rules() -> Vec<Rule> {
    let atomics = |mask| has(&CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, mask);
    let dot_product = |bit: u32| has(&CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, 1 << bit);
    let clock = |bit: u32| has(&CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, 1 << bit);
    vec![
        mirrors("3d_image_writes", OPTIONAL_IN_3_0, extension("cl_khr_3d_image_writes")),
        mirrors("atomic_order_acq_rel", OPTIONAL_IN_3_0, atomics(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)),
        mirrors("atomic_order_seq_cst", OPTIONAL_IN_3_0, atomics(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)),
        mirrors("atomic_scope_device", OPTIONAL_IN_3_0, atomics(CL_DEVICE_ATOMIC_SCOPE_DEVICE)),
        mirrors(
            "atomic_scope_all_devices",
            OPTIONAL_IN_3_0,
            atomics(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
        ),
        mirrors(
            "device_enqueue",
            OPTIONAL_IN_3_0,
            has(&CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED),
        ),
        mirrors("fp64", OPTIONAL_IN_3_0, extension("cl_khr_fp64")),
        mirrors(
            "generic_address_space",
            OPTIONAL_IN_3_0,
            yes(&CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
        ),
        mirrors("images", OPTIONAL_IN_3_0, yes(&CL_DEVICE_IMAGE_SUPPORT)),
        mirrors("pipes", OPTIONAL_IN_3_0, yes(&CL_DEVICE_PIPE_SUPPORT)),
        mirrors(
            "program_scope_global_variables",
            OPTIONAL_IN_3_0,
            something(&CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
        ),
        mirrors(
            "read_write_images",
            OPTIONAL_IN_3_0,
            something(&CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
        ),
        mirrors("subgroups", OPTIONAL_IN_3_0, something(&CL_DEVICE_MAX_NUM_SUB_GROUPS)),
        mirrors(
            "work_group_collective_functions",
            OPTIONAL_IN_3_0,
            yes(&CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
        ),
        mirrors("integer_dot_product_input_4x8bit_packed", DEVICE_QUERIES, dot_product(0)),
        mirrors("integer_dot_product_input_4x8bit", DEVICE_QUERIES, dot_product(1)),
        mirrors("kernel_clock_scope_device", DEVICE_QUERIES, clock(0)),
        mirrors("kernel_clock_scope_work_group", DEVICE_QUERIES, clock(1)),
        mirrors("kernel_clock_scope_sub_group", DEVICE_QUERIES, clock(2)),
        error("feature-int64", C_FEATURES)
            .always(FULL.since(V3_0).with_compiler(), feature("int64"))
            .when(
                EMBEDDED.since(V3_0).with_compiler(),
                [one_of(&CL_DEVICE_ADDRESS_BITS, &["64"])],
                feature("int64"),
            )
            .suite_accepts([not(extension("cles_khr_int64"))])
            .citing(EMBEDDED_QUERIES)
            .together(
                EMBEDDED.since(V3_0).with_compiler(),
                extension("cles_khr_int64"),
                feature("int64"),
            ),
        needs("3d_image_writes", &["images"]),
        needs("read_write_images", &["images"]),
        needs("pipes", &["generic_address_space"]),
        needs("device_enqueue", &["generic_address_space", "program_scope_global_variables"]),
        warning("feature-versions", DEVICE_QUERIES)
            .always(COMPILING, meets(&CL_DEVICE_OPENCL_C_FEATURES, FeaturesOf3_0(FEATURES_OF_3_0))),
        float_atomics(
            "fp16",
            &CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT,
            &[(0, "load_store"), (1, "add"), (2, "min_max")],
        ),
        float_atomics(
            "fp32",
            &CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT,
            &[(1, "add"), (2, "min_max")],
        ),
        float_atomics(
            "fp64",
            &CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT,
            &[(1, "add"), (2, "min_max")],
        ),
    ]
}

/// `feature-3d-image-writes`.
fn id(name: &str) -> String {
    format!("feature-{}", name.replace('_', "-"))
}

/// The macro must be listed if the API says that the device has the feature, and only then.
fn mirrors(name: &str, place: &'static str, in_the_api: Fact) -> Rule {
    error(id(name), place).together(COMPILING, in_the_api, feature(name))
}

/// A device that has the feature must have the others too.
fn needs(name: &str, others: &[&str]) -> Rule {
    error(format!("{}-depends", id(name)), C_FEATURES).each_when(
        COMPILING,
        &[feature(name)],
        others.iter().map(|other| feature(other)),
    )
}

/// Compares each atomic operation's macro with its bit, which is 16 higher for local memory. It is a
/// warning, since the extension defines the macros without saying that the query lists them.
fn float_atomics(precision: &str, key: &'static Key<Flags>, operations: &[(u32, &str)]) -> Rule {
    let mut rule = warning(format!("feature-ext-{precision}-atomics"), FLOAT_ATOMICS);
    for (shift, space) in [(0, "global"), (16, "local")] {
        for (bit, operation) in operations {
            let capability = has(key, 1 << (bit + shift));
            let listed = feature(&format!("ext_{precision}_{space}_atomic_{operation}"));
            rule = rule
                .when(COMPILING, [extension(FLOAT_ATOMICS), capability.clone()], listed.clone())
                .when(COMPILING, [listed], capability);
        }
    }
    rule
}
