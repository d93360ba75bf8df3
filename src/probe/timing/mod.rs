//! Work that a worker repeats and times by the host's clock, so that no profiling queue is needed.
//!
//! Nothing says beforehand how fast a device is or how much memory it has free. So the work comes
//! in [`Size`]s, from the smallest up, and the worker times the first that takes long enough.

mod copy;
mod kernel;
mod sampler;

use super::calls::Calls;
use super::ffi::Context;
use super::pcie::Link;
use crate::model::launch::TrialFailure;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// One measurement that a worker is asked to make on a device.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    /// No two timings of one device have the same name.
    pub name: String,
    pub work: Work,
    /// From the smallest up. There is at least one.
    pub sizes: Vec<Size>,
    /// How long the work is repeated before the first sample.
    pub warm_up: Duration,
    /// How long samples are taken for.
    pub duration: Duration,
}

/// What is timed.
#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    Kernel(KernelWork),
    Copy(CopyWork),
}

/// A program with the kernels `prepare` and `timed`. Both take `(uint *output, input, uint
/// argument)`, where the output has a word for each work-item. `prepare` runs once, to fill the
/// input.
#[derive(Clone, Serialize, Deserialize)]
pub struct KernelWork {
    pub source: String,
    /// The work-group size, a power of two. A smaller one is used if the kernels do not allow it.
    pub group: usize,
    /// Each launch is waited for, instead of being queued behind the last.
    pub waits_for_each: bool,
}

/// Copies between the device and host memory that the driver allocated, and so can pin. The two
/// halves go side by side on two queues, since one copy engine or thread may not fill the bus.
#[derive(Clone, Serialize, Deserialize)]
pub struct CopyWork {
    pub direction: Direction,
    /// Repeated to fill the source. It is not empty.
    pub pattern: Vec<u8>,
    /// The PCI address of the device, if its link is to be read.
    pub address: Option<String>,
}

/// Which way a copy goes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Direction {
    ToDevice,
    FromDevice,
}

/// How much one launch or copy does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// The size of a kernel's input, or of a copy. It is even.
    pub bytes: usize,
    /// The number of a kernel's work-items.
    pub items: usize,
    /// The kernel's third argument.
    pub argument: u32,
    /// If one run takes this long, no larger size is tried.
    pub enough: Duration,
}

/// The times that were measured, with the evidence that the work was really done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timed {
    pub samples: Samples,
    pub evidence: Evidence,
}

/// The times of the one size that was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    pub size: Size,
    pub bound: Bound,
    /// The number of launches or copies in each sample.
    pub runs: u32,
    /// The time of each sample. There is at least one.
    pub times: Vec<Duration>,
}

/// Why no larger size was timed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    /// One run of this size took its `enough`.
    LongEnough,
    /// There was no larger one.
    Largest,
    /// The next size failed in this way, as it does when memory is short.
    Failure(String),
}

/// What the samples left in a destination that was all zeros before the first of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    Kernel { output: Vec<u8>, group: usize },
    Copy { bytes_like_pattern: usize, link: Option<Link> },
}

pub type TimingOutcome = Result<Timed, TrialFailure>;

/// Makes the measurement. Only a worker calls this.
pub(super) fn run(timing: &Timing, context: &Context, calls: Calls) -> TimingOutcome {
    let queue = || calls.call("clCreateCommandQueue", || context.queue(calls.device, 0));
    match &timing.work {
        Work::Kernel(work) => kernel::run(timing, work, context, &queue()?, calls),
        Work::Copy(work) => copy::run(timing, work, context, &[queue()?, queue()?], calls),
    }
}
