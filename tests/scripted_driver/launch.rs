//! The calls that launch a kernel. They succeed unless the script says otherwise, and compute nothing.

use crate::faults::enter;
use crate::{Handle, Out, create};

/// The status of a call on a queue or a kernel, which belongs to one device.
fn status(call: &str, object: Handle) -> i32 {
    enter(call, Some(object.devices[0].index)).error.unwrap_or(0)
}

pub extern "system" fn create_queue(
    _: Handle,
    device: Handle,
    _: u64,
    status: Out<i32>,
) -> Option<Handle> {
    create("clCreateCommandQueue", vec![device], status)
}

pub extern "system" fn create_buffer(
    context: Handle,
    _: u64,
    _: usize,
    _: usize,
    status: Out<i32>,
) -> Option<Handle> {
    create("clCreateBuffer", context.devices.clone(), status)
}

pub extern "system" fn create_image(
    context: Handle,
    _: u64,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
    status: Out<i32>,
) -> Option<Handle> {
    create("clCreateImage2D", context.devices.clone(), status)
}

pub extern "system" fn set_argument(kernel: Handle, _: u32, _: usize, _: usize) -> i32 {
    status("clSetKernelArg", kernel)
}

pub extern "system" fn write_buffer(
    queue: Handle,
    _: Handle,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    _: usize,
) -> i32 {
    status("clEnqueueWriteBuffer", queue)
}

pub extern "system" fn read_buffer(
    queue: Handle,
    _: Handle,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    _: usize,
) -> i32 {
    status("clEnqueueReadBuffer", queue)
}

pub extern "system" fn run_kernel(
    queue: Handle,
    _: Handle,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    _: usize,
) -> i32 {
    status("clEnqueueNDRangeKernel", queue)
}
