//! Rules for the floating-point flags, and for the answers that depend on having a precision.

use super::prelude::*;
use crate::model::value::constants::{
    CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN, CL_FP_ROUND_TO_INF, CL_FP_ROUND_TO_NEAREST,
    CL_FP_ROUND_TO_ZERO,
};

const NEAREST_WITH_INF_NAN: u64 = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
const DOUBLE: u64 = NEAREST_WITH_INF_NAN | CL_FP_FMA | CL_FP_DENORM;
const DOUBLE_1X: u64 = DOUBLE | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;

pub fn rules() -> Vec<Rule> {
    let fp16 = || extension("cl_khr_fp16");
    let fp64 = || extension("cl_khr_fp64");
    // The vendors' extensions give a part of double precision, with vector widths and flags.
    let no_amd_fp64 = || not(extension("cl_amd_fp64"));
    let no_apple_fp64 = || not(extension("cl_APPLE_fp64_basic_ops"));
    let no_double = [not(fp64()), no_amd_fp64(), no_apple_fp64()];
    let has_double_flags = [something(&CL_DEVICE_DOUBLE_FP_CONFIG), no_amd_fp64(), no_apple_fp64()];
    vec![
        error("single-fp-config", DEVICE_QUERIES)
            .always(FULL, has(&CL_DEVICE_SINGLE_FP_CONFIG, NEAREST_WITH_INF_NAN))
            .citing(EMBEDDED_QUERIES)
            .always(
                EMBEDDED,
                has_either(
                    &CL_DEVICE_SINGLE_FP_CONFIG,
                    [CL_FP_ROUND_TO_ZERO, CL_FP_ROUND_TO_NEAREST],
                ),
            ),
        error("double-fp-config", DEVICE_QUERIES)
            .when(STANDARD.before(V2_0), [fp64()], has(&CL_DEVICE_DOUBLE_FP_CONFIG, DOUBLE_1X))
            .when(STANDARD.since(V2_0), [fp64()], has(&CL_DEVICE_DOUBLE_FP_CONFIG, DOUBLE)),
        error("half-fp-config", DEVICE_QUERIES)
            .when(
                STANDARD,
                [fp16()],
                has_either(&CL_DEVICE_HALF_FP_CONFIG, [CL_FP_ROUND_TO_ZERO, NEAREST_WITH_INF_NAN]),
            )
            .suite_accepts([has(&CL_DEVICE_HALF_FP_CONFIG, CL_FP_ROUND_TO_NEAREST)]),
        // The next two are warnings because the suite's tests disagree on them, and its
        // long-standing tests let both pass.
        warning("required-khr-fp64", REQUIRED_EXTENSIONS).when(
            STANDARD.since(V1_2),
            has_double_flags,
            fp64(),
        ),
        warning("no-double-vector-width", DEVICE_QUERIES)
            .when(STANDARD, no_double.clone(), nothing(&CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE))
            .when(STANDARD.since(V1_1), no_double, nothing(&CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE)),
        error("no-half-vector-width", DEVICE_QUERIES).each_when(
            STANDARD.since(V1_1),
            &[not(fp16())],
            [
                nothing(&CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),
                nothing(&CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF),
            ],
        ),
        error("embedded-double-needs-int64", EMBEDDED_QUERIES)
            .when(EMBEDDED.since(V1_2), [fp64()], extension("cles_khr_int64"))
            .suite_accepts([not(states(&CL_DEVICE_VERSION, V3_0))]),
        warning("embedded-address-bits-need-int64", EMBEDDED_1_2).when(
            EMBEDDED.since(V1_1).before(V2_0),
            [one_of(&CL_DEVICE_ADDRESS_BITS, &["64"])],
            extension("cles_khr_int64"),
        ),
    ]
}
