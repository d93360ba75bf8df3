//! A layer between the loader and the drivers is at fault.

use super::common::experiment;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::evidence::variables::Removed;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "layer-fault",
    explanation: "An OpenCL layer crashes, hangs or hides devices, and the drivers were seen to \
        work without it. Layers come from `OPENCL_LAYERS` and from `.lay` files.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    experiment::claims(case, Removed::Layer)
}
