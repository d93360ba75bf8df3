//! The calls that only timed runs make.

use super::headers::{
    CL_BLOCKING, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE,
    CL_NON_BLOCKING, cl_bool, cl_command_queue, cl_event, cl_int, cl_map_flags, cl_mem, cl_uint,
};
use super::{Context, Handle, Kernel, Memory, Queue, check};
use crate::model::value::Failure;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

entry_points! {
    41: fn clWaitForEvents(count: cl_uint, events: *const cl_event) -> cl_int;
    44: fn clReleaseEvent(event: cl_event) -> cl_int;
    46: fn clFlush(queue: cl_command_queue) -> cl_int;
    47: fn clFinish(queue: cl_command_queue) -> cl_int;
    56: fn clEnqueueMapBuffer(
        queue: cl_command_queue, buffer: cl_mem, blocking: cl_bool, flags: cl_map_flags,
        offset: usize, size: usize,
        wait_count: cl_uint, wait_list: *const cl_event, event: *mut cl_event, status: *mut cl_int,
    ) -> *mut c_void;
    58: fn clEnqueueUnmapMemObject(
        queue: cl_command_queue, memory: cl_mem, mapped: *mut c_void,
        wait_count: cl_uint, wait_list: *const cl_event, event: *mut cl_event,
    ) -> cl_int;
}

/// A buffer that the host can read and write until it is dropped.
pub struct Mapped<'a> {
    queue: &'a Queue,
    memory: Memory,
    start: *mut c_void,
    size: usize,
}

/// The two ends of a copy. It covers all that is mapped, and runs on the queue that mapped it.
pub struct Route<'a> {
    pub host: Mapped<'a>,
    pub device: Memory,
}

impl Context {
    /// A buffer in the host's memory, which drivers pin for their copy engines.
    pub fn host_buffer(&self, size: usize) -> Result<Memory, Failure> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: the driver is given no memory of ours.
        let created = self.0.create(|api, status| unsafe {
            api.clCreateBuffer(self.0.raw, flags, size, null_mut(), status)
        });
        created.map(Memory)
    }
}

impl Kernel {
    pub fn set_number(&self, index: u32, number: u32) -> Result<(), Failure> {
        let Handle { raw, api } = self.0;
        let value = (&raw const number).cast();
        // SAFETY: the size is that of the value.
        check(unsafe { api.clSetKernelArg(raw, index, size_of_val(&number), value) })
    }
}

impl Queue {
    /// Waits for all that was queued.
    pub fn finish(&self) -> Result<(), Failure> {
        // SAFETY: the queue is alive.
        check(unsafe { self.0.api.clFinish(self.0.raw) })
    }

    /// Waits for the event, and releases it. clFinish would not do: in Mesa 22.3 it does not wait for
    /// what was flushed before.
    fn wait_for(&self, event: cl_event) -> Result<(), Failure> {
        if event.is_null() {
            return self.finish();
        }
        // SAFETY: the driver gave us this event, and it is released once.
        unsafe {
            let waited = check(self.0.api.clWaitForEvents(1, &event));
            self.0.api.clReleaseEvent(event);
            waited
        }
    }

    /// Maps the first `size` bytes.
    pub fn map(&self, memory: Memory, size: usize) -> Result<Mapped<'_>, Failure> {
        let (queue, buffer, flags) = (self.0.raw, memory.0.raw, CL_MAP_READ | CL_MAP_WRITE);
        let (after, event) = (null(), null_mut());
        // SAFETY: both handles are alive, and the driver refuses a size beyond the buffer's.
        let mapped = self.0.create(|api, status| unsafe {
            api.clEnqueueMapBuffer(
                queue,
                buffer,
                CL_BLOCKING,
                flags,
                0,
                size,
                0,
                after,
                event,
                status,
            )
        })?;
        Ok(Mapped { queue: self, memory, start: mapped.raw, size })
    }
}

impl Mapped<'_> {
    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the driver mapped this many bytes. We own the buffer, so no command uses it.
        unsafe { std::slice::from_raw_parts_mut(self.start.cast(), self.size) }
    }
}

impl Route<'_> {
    /// Starts the copy, and sets the event if the driver has taken it.
    ///
    /// # Safety
    ///
    /// The host's bytes must stay mapped and untouched until the event has been waited for.
    unsafe fn start(&self, is_to_device: bool, event: &mut cl_event) -> Result<(), Failure> {
        let Handle { raw, api } = self.host.queue.0;
        let Mapped { start, size, .. } = self.host;
        let (buffer, mode) = (self.device.0.raw, CL_NON_BLOCKING);
        // SAFETY: the mapping has this size, and the caller keeps it for the copy.
        check(unsafe {
            if is_to_device {
                api.clEnqueueWriteBuffer(raw, buffer, mode, 0, size, start, 0, null(), event)
            } else {
                api.clEnqueueReadBuffer(raw, buffer, mode, 0, size, start, 0, null(), event)
            }
        })?;
        // SAFETY: the queue is alive.
        check(unsafe { api.clFlush(raw) })
    }
}

/// Copies along every route at once, and waits for them all. The error is the first one.
pub fn copy(routes: &mut [Route], is_to_device: bool) -> Result<(), Failure> {
    let mut events: Vec<cl_event> = vec![null_mut(); routes.len()];
    let mut result = Ok(());
    for (route, event) in routes.iter().zip(&mut events) {
        // SAFETY: we alone hold the routes, and wait for each below, also after an error.
        result = unsafe { route.start(is_to_device, event) };
        if result.is_err() {
            break;
        }
    }
    for (route, event) in routes.iter().zip(events) {
        let waited = route.host.queue.wait_for(event);
        result = result.and(waited);
    }
    result
}

impl Drop for Mapped<'_> {
    fn drop(&mut self) {
        let Handle { raw, api } = self.queue.0;
        let memory = self.memory.0.raw;
        // SAFETY: this is the pointer that mapping the buffer gave us, and nothing borrows it.
        unsafe { api.clEnqueueUnmapMemObject(raw, memory, self.start, 0, null(), null_mut()) };
        // The memory is free for the next buffer only once the command has run.
        let _ = self.queue.finish();
    }
}
