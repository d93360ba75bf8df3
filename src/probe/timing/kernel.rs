//! Times a kernel, and reads its output back as evidence that it ran.

use super::sampler::{Prepared, Sampler};
use super::{Evidence, KernelWork, Size, Timed, Timing, TimingOutcome};
use crate::model::launch::TrialFailure;
use crate::model::value::Failure;
use crate::probe::calls::Calls;
use crate::probe::ffi::{Context, Kernel, Memory, Queue};
use std::time::{Duration, Instant};

const WORD: usize = size_of::<u32>();

/// The two kernels and their queue, which every size shares.
struct Launcher<'a> {
    calls: Calls<'a>,
    context: &'a Context,
    queue: &'a Queue,
    prepare: Kernel,
    timed: Kernel,
    group: usize,
    waits_for_each: bool,
}

/// The kernel at one size, with its buffers.
struct SizedKernel<'a> {
    launcher: &'a Launcher<'a>,
    items: usize,
    output: Memory,
    input: Memory,
}

/// Builds the program, and times its kernel `timed`.
pub fn run(
    timing: &Timing,
    work: &KernelWork,
    context: &Context,
    queue: &Queue,
    calls: Calls,
) -> TimingOutcome {
    let program = calls.build(context, &work.source, "")?;
    let prepare = calls.call("clCreateKernel", || program.kernel(c"prepare"))?;
    let timed = calls.call("clCreateKernel", || program.kernel(c"timed"))?;
    let group = work.group.min(calls.largest_group(&prepare)?).min(calls.largest_group(&timed)?);
    let waits_for_each = work.waits_for_each;
    let launcher = Launcher { calls, context, queue, prepare, timed, group, waits_for_each };

    let mut sampler = Sampler::warm_up(timing, |size| launcher.set_up(size))?;
    sampler.work.clear_output()?;
    let samples = sampler.sample()?;
    let SizedKernel { output, items, .. } = &sampler.work;
    let output = calls.call("clEnqueueReadBuffer", || queue.read(output, items * WORD))?;
    (calls.calling)("the clean-up after a kernel");
    Ok(Timed { samples, evidence: Evidence::Kernel { output, group } })
}

impl Launcher<'_> {
    /// Makes the buffers of one size, and fills the input.
    fn set_up(&self, size: Size) -> Result<SizedKernel<'_>, TrialFailure> {
        let Launcher { calls, context, queue, .. } = self;
        let buffer = |bytes| calls.call("clCreateBuffer", || context.buffer(bytes));
        let output = buffer(size.items * WORD)?;
        let input = buffer(size.bytes)?;
        let sized = SizedKernel { launcher: self, items: size.items, output, input };
        sized.clear_output()?;
        for kernel in [&self.prepare, &self.timed] {
            calls.call("clSetKernelArg", || {
                kernel.set_argument(0, &sized.output)?;
                kernel.set_argument(1, &sized.input)?;
                kernel.set_number(2, size.argument)
            })?;
        }
        let group = Some(self.group);
        calls.call("clEnqueueNDRangeKernel", || queue.run(&self.prepare, size.items, group))?;
        calls.call("clFinish", || queue.finish())?;
        Ok(sized)
    }
}

impl SizedKernel<'_> {
    fn clear_output(&self) -> Result<(), TrialFailure> {
        let Launcher { calls, queue, .. } = self.launcher;
        let zeros = vec![0; self.items * WORD];
        calls.call("clEnqueueWriteBuffer", || queue.write(&self.output, &zeros))
    }
}

impl Prepared for SizedKernel<'_> {
    fn time(&mut self, runs: u32) -> Result<Duration, TrialFailure> {
        let Launcher { calls, queue, timed, group, waits_for_each, .. } = self.launcher;
        let named = |function, result: Result<(), Failure>| {
            result.map_err(|failure| TrialFailure::in_call(function, &failure))
        };
        // The supervisor is told once, since a message before each call would be timed with it.
        (calls.calling)("a run of the kernel");
        let start = Instant::now();
        for _ in 0..runs {
            named("clEnqueueNDRangeKernel", queue.run(timed, self.items, Some(*group)))?;
            if *waits_for_each {
                named("clFinish", queue.finish())?;
            }
        }
        // A faulty clFinish may return early. A read must wait, or its bytes would be wrong.
        named("clEnqueueReadBuffer", queue.read(&self.output, WORD).map(drop))?;
        Ok(start.elapsed())
    }
}
