//! Contexts, programs and kernels, released when dropped.

use super::headers::{CL_CONTEXT_PLATFORM, CL_DEVICE_TYPE_ALL, cl_image_format};
use super::{Api, ClDevice, ClPlatform, Handle, check, list};
use crate::model::value::Failure;
use std::ffi::{CStr, CString, c_void};
use std::ptr::{null, null_mut};

const CL_CONTEXT_OFFLINE_DEVICES_AMD: isize = 0x403F;

/// A `cl_context`.
pub struct Context(pub(super) Handle);
/// A `cl_program`.
pub struct Program(pub(super) Handle);
/// A `cl_kernel`.
pub struct Kernel(pub(super) Handle);

// SAFETY: OpenCL lets any thread make any call on a context. That is not so for a kernel.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl ClPlatform {
    /// Calls `create` with a list of properties: the one that names this platform, unless it is the
    /// NULL platform, and then `more`. An empty list is passed as null.
    fn context(
        self,
        more: &[isize],
        create: impl FnOnce(&Api, *const isize, &mut i32) -> Option<*mut c_void>,
    ) -> Result<Context, Failure> {
        let mut list = Vec::new();
        if !self.0.raw.is_null() {
            list.extend([CL_CONTEXT_PLATFORM, self.0.raw as isize]);
        }
        list.extend(more);
        let properties = if list.is_empty() {
            null()
        } else {
            list.push(0);
            list.as_ptr()
        };
        self.0.create(|api, status| create(api, properties, status)).map(Context)
    }

    fn context_of_type_with(self, more: &[isize], device_type: u64) -> Result<Context, Failure> {
        // SAFETY: the properties are null, or pairs that end in zero.
        self.context(more, |api, properties, status| unsafe {
            api.clCreateContextFromType(properties, device_type, null(), null_mut(), status)
        })
    }

    /// A context that has this one device.
    pub fn context_on(self, device: ClDevice) -> Result<Context, Failure> {
        // SAFETY: the properties are null, or pairs that end in zero, and there is one device.
        self.context(&[], |api, properties, status| unsafe {
            api.clCreateContext(properties, 1, &device.0.raw, null(), null_mut(), status)
        })
    }

    /// A context that has the platform's devices of a `CL_DEVICE_TYPE`.
    pub fn context_of_type(self, device_type: u64) -> Result<Context, Failure> {
        self.context_of_type_with(&[], device_type)
    }

    /// A context that has AMD's compilation targets among its devices.
    pub fn offline_context(self) -> Result<Context, Failure> {
        self.context_of_type_with(&[CL_CONTEXT_OFFLINE_DEVICES_AMD, 1], CL_DEVICE_TYPE_ALL)
    }
}

impl Context {
    /// The formats that such an image may have, as the bytes of an array of `cl_image_format`.
    pub fn image_formats(&self, image_type: u32, flags: u64) -> Result<Vec<u8>, Failure> {
        let Handle { raw, api } = self.0;
        // SAFETY: `out` is null or has room for `room` formats.
        list(size_of::<cl_image_format>(), |room, out, count| unsafe {
            api.clGetSupportedImageFormats(raw, flags, image_type, room, out.cast(), count)
        })
    }

    /// A program that is still to be built.
    pub fn program(&self, source: &str) -> Result<Program, Failure> {
        let source = CString::new(source).unwrap_or_default();
        // SAFETY: there is one string, and it ends in zero.
        let created = self.0.create(|api, status| unsafe {
            api.clCreateProgramWithSource(self.0.raw, 1, &source.as_ptr(), null(), status)
        });
        created.map(Program)
    }
}

impl Program {
    pub fn build(&self, device: ClDevice, options: &CStr) -> Result<(), Failure> {
        let Handle { raw, api } = self.0;
        // SAFETY: there is one device, and the options are a C string.
        check(unsafe {
            api.clBuildProgram(raw, 1, &device.0.raw, options.as_ptr(), null(), null_mut())
        })
    }

    pub fn kernel(&self, name: &CStr) -> Result<Kernel, Failure> {
        let (program, name) = (self.0.raw, name.as_ptr());
        // SAFETY: the name is a C string.
        let created =
            self.0.create(|api, status| unsafe { api.clCreateKernel(program, name, status) });
        created.map(Kernel)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: we hold the reference that creating it gave us.
        unsafe { self.0.api.clReleaseContext(self.0.raw) };
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: we hold the reference that creating it gave us.
        unsafe { self.0.api.clReleaseProgram(self.0.raw) };
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: we hold the reference that creating it gave us.
        unsafe { self.0.api.clReleaseKernel(self.0.raw) };
    }
}
