//! A variable is set in vain.

use super::Cause;

pub const CAUSE: Cause = Cause {
    id: "variable-ignored",
    explanation: "The loader ignores a variable that is set, as it does `OPENCL_LAYERS` in an \
        elevated process on Windows.",
    detectors: &[],
};
