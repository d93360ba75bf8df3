//! Queues and memory objects, released when dropped.

use super::headers::{
    CL_BLOCKING, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_RGBA,
    CL_UNSIGNED_INT8, cl_image_format,
};
use super::{ClDevice, Context, Handle, Kernel, check};
use crate::model::value::Failure;
use std::ptr::{null, null_mut};

/// A `cl_command_queue`.
pub struct Queue(pub(super) Handle);
/// A `cl_mem`: a buffer or an image.
pub struct Memory(pub(super) Handle);

// These are the OpenCL 1.0 entry points, which every driver has.
impl Context {
    /// `properties` are bits such as `CL_QUEUE_PROFILING_ENABLE`.
    pub fn queue(&self, device: ClDevice, properties: u64) -> Result<Queue, Failure> {
        // SAFETY: both handles are alive.
        let created = self.0.create(|api, status| unsafe {
            api.clCreateCommandQueue(self.0.raw, device.0.raw, properties, status)
        });
        created.map(Queue)
    }

    /// A buffer of `size` bytes that kernels may read and write.
    pub fn buffer(&self, size: usize) -> Result<Memory, Failure> {
        // SAFETY: the driver is given no memory of ours.
        let created = self.0.create(|api, status| unsafe {
            api.clCreateBuffer(self.0.raw, CL_MEM_READ_WRITE, size, null_mut(), status)
        });
        created.map(Memory)
    }

    /// A square image for kernels to read, from four bytes for each pixel.
    pub fn rgba_image(&self, side: usize, pixels: &[u8]) -> Result<Memory, Failure> {
        assert_eq!(pixels.len(), side.saturating_mul(side).saturating_mul(4));
        let format = cl_image_format {
            image_channel_order: CL_RGBA,
            image_channel_data_type: CL_UNSIGNED_INT8,
        };
        let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        let pixels = pixels.as_ptr().cast_mut().cast();
        // SAFETY: the driver only copies the pixels, and there are as many as it reads.
        let created = self.0.create(|api, status| unsafe {
            api.clCreateImage2D(self.0.raw, flags, &format, side, side, 0, pixels, status)
        });
        created.map(Memory)
    }
}

impl Kernel {
    /// OpenCL does not keep the memory alive for the kernel, so the caller must until it has run.
    pub fn set_argument(&self, index: u32, memory: &Memory) -> Result<(), Failure> {
        let Handle { raw, api } = self.0;
        let value = &memory.0.raw;
        // SAFETY: the size is that of the value.
        check(unsafe {
            api.clSetKernelArg(raw, index, size_of_val(value), std::ptr::from_ref(value).cast())
        })
    }
}

impl Queue {
    /// Copies the bytes to the start of the buffer, and waits for that.
    pub fn write(&self, memory: &Memory, bytes: &[u8]) -> Result<(), Failure> {
        let Handle { raw, api } = self.0;
        let (to, size, from) = (memory.0.raw, bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the call blocks until it has read the bytes.
        check(unsafe {
            api.clEnqueueWriteBuffer(raw, to, CL_BLOCKING, 0, size, from, 0, null(), null_mut())
        })
    }

    /// Queues the kernel for `items` work-items. Without a `group` size, the driver chooses one.
    pub fn run(&self, kernel: &Kernel, items: usize, group: Option<usize>) -> Result<(), Failure> {
        let Handle { raw, api } = self.0;
        let kernel = kernel.0.raw;
        let group = group.as_ref().map_or(null(), std::ptr::from_ref);
        // SAFETY: each size has the one dimension that is stated.
        check(unsafe {
            api.clEnqueueNDRangeKernel(raw, kernel, 1, null(), &items, group, 0, null(), null_mut())
        })
    }

    /// The first `size` bytes of the buffer, once all that was queued has run.
    pub fn read(&self, memory: &Memory, size: usize) -> Result<Vec<u8>, Failure> {
        let Handle { raw, api } = self.0;
        let mut bytes = vec![0; size];
        let (from, into) = (memory.0.raw, bytes.as_mut_ptr().cast());
        // SAFETY: the call blocks until it has written `size` bytes.
        check(unsafe {
            api.clEnqueueReadBuffer(raw, from, CL_BLOCKING, 0, size, into, 0, null(), null_mut())
        })?;
        Ok(bytes)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: we hold the reference that creating it gave us.
        unsafe { self.0.api.clReleaseCommandQueue(self.0.raw) };
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: we hold the reference that creating it gave us.
        unsafe { self.0.api.clReleaseMemObject(self.0.raw) };
    }
}
