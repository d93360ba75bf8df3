//! The time from enqueueing a kernel that does next to nothing until the host knows that it ended.

use super::figure::{Shortfall, Workload};
use super::kernel::{self, Word};
use crate::probe::timing::{KernelWork, Size, Timed, Work};
use std::time::Duration;

const SOURCE: &str = "\
__kernel void prepare(__global uint *output, __global uint *input, uint unused) {}
__kernel void timed(__global uint *output, __global uint *input, uint unused) { *output += 1; }
";

/// Launches of one work-item, each of which is waited for.
pub struct LatencyWorkload;

impl Workload for LatencyWorkload {
    fn work(&self) -> Work {
        Work::Kernel(KernelWork { source: SOURCE.into(), group: 1, waits_for_each: true })
    }

    fn sizes(&self) -> Vec<Size> {
        vec![Size { bytes: size_of::<u32>(), items: 1, argument: 0, enough: Duration::MAX }]
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        // The kernel reads nothing, so its sum is zero.
        kernel::verify(timed, &|_| Word::default())?;
        Ok(1.0)
    }
}
