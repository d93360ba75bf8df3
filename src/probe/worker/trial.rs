//! Runs one kernel.

use crate::model::launch::{Launch, TrialOutcome};
use crate::probe::calls::Calls;
use crate::probe::ffi::Context;

/// Builds and runs the kernel on its input, and returns what it wrote.
pub fn run(launch: &Launch, context: &Context, calls: Calls) -> TrialOutcome {
    let queue = calls.call("clCreateCommandQueue", || context.queue(calls.device, 0))?;
    let program = calls.build(context, &launch.source, &launch.options)?;
    let kernel = calls.call("clCreateKernel", || program.kernel(c"trial"))?;
    if launch.asks_group_multiple {
        // Only a crash or a hang matters here.
        let _ = calls.group_multiple(&kernel);
    }

    let filled = |bytes: &[u8]| {
        let buffer = calls.call("clCreateBuffer", || context.buffer(bytes.len()))?;
        calls.call("clEnqueueWriteBuffer", || queue.write(&buffer, bytes)).map(|()| buffer)
    };
    let input = match launch.image_side {
        Some(side) => calls.call("clCreateImage2D", || context.rgba_image(side, &launch.input))?,
        None => filled(&launch.input)?,
    };
    let output = filled(&launch.output)?;
    calls.call("clSetKernelArg", || {
        kernel.set_argument(0, &input).and_then(|()| kernel.set_argument(1, &output))
    })?;
    let group =
        if launch.grouped { Some(calls.largest_group(&kernel)?.min(launch.items)) } else { None };
    calls.call("clEnqueueNDRangeKernel", || queue.run(&kernel, launch.items, group))?;
    let result = calls.call("clEnqueueReadBuffer", || queue.read(&output, launch.output.len()));
    // Everything is released on return, which is a call into the driver too.
    (calls.calling)("clReleaseProgram");
    result
}
