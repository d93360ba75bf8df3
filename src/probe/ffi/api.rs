//! Our own table of entry points, with the calling convention of the OpenCL headers.

use super::headers::{
    cl_bool, cl_command_queue, cl_command_queue_properties, cl_context, cl_context_properties,
    cl_device_id, cl_device_type, cl_event, cl_image_format, cl_int, cl_kernel, cl_mem,
    cl_mem_flags, cl_mem_object_type, cl_platform_id, cl_program, cl_uint,
};
use std::ffi::{c_char, c_void};
use std::num::NonZeroUsize;
use std::sync::OnceLock;

/// The length of `cl_icd_dispatch` in OpenCL 3.0.
const SLOTS: usize = 149;

/// Finds a function by its name, or by its slot in a driver's dispatch table.
type Lookup = dyn Fn(&str, usize) -> Option<NonZeroUsize> + Send + Sync;

/// The functions of a loader, or of one platform of a driver that was opened without a loader.
pub(super) struct Api {
    lookup: Box<Lookup>,
    /// For each slot, what `lookup` gave when the function was first needed.
    found: [OnceLock<Option<NonZeroUsize>>; SLOTS],
}

impl Api {
    /// The table is never freed, since every handle refers to it.
    ///
    /// # Safety
    ///
    /// `lookup` must return only addresses of the OpenCL functions that it is asked for, and their
    /// library must stay loaded.
    pub(super) unsafe fn new(
        lookup: impl Fn(&str, usize) -> Option<NonZeroUsize> + Send + Sync + 'static,
    ) -> &'static Api {
        let found = [const { OnceLock::new() }; SLOTS];
        Box::leak(Box::new(Api { lookup: Box::new(lookup), found }))
    }

    pub(super) fn address(&self, name: &str, slot: usize) -> Option<*const c_void> {
        let address = self.found[slot].get_or_init(|| (self.lookup)(name, slot));
        address.map(|address| address.get() as *const c_void)
    }
}

/// Declares entry points as unsafe methods of [`Api`], which return `None` if the function is
/// missing. The number before each is its slot in `cl_icd_dispatch`, counted from 0 (`CL/cl_icd.h`).
macro_rules! entry_points {
    ($($slot:literal: fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty;)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl $crate::probe::ffi::api::Api {
            $(pub(in $crate::probe::ffi) unsafe fn $name(
                &self,
                $($argument: $type),*
            ) -> Option<$result> {
                type Function = unsafe extern "system" fn($($type),*) -> $result;
                let address = self.address(stringify!($name), $slot)?;
                // SAFETY: the address is that function's, the signature is that of the headers,
                // and the caller answers for the arguments.
                unsafe {
                    let function = std::mem::transmute::<*const std::ffi::c_void, Function>(address);
                    Some(function($($argument),*))
                }
            })*
        }
    };
}

entry_points! {
    0: fn clGetPlatformIDs(room: cl_uint, out: *mut cl_platform_id, count: *mut cl_uint) -> cl_int;
    1: fn clGetPlatformInfo(
        platform: cl_platform_id, query: cl_uint, room: usize, out: *mut c_void, size: *mut usize,
    ) -> cl_int;
    2: fn clGetDeviceIDs(
        platform: cl_platform_id, device_type: cl_device_type,
        room: cl_uint, out: *mut cl_device_id, count: *mut cl_uint,
    ) -> cl_int;
    3: fn clGetDeviceInfo(
        device: cl_device_id, query: cl_uint, room: usize, out: *mut c_void, size: *mut usize,
    ) -> cl_int;
    4: fn clCreateContext(
        properties: *const cl_context_properties, count: cl_uint, devices: *const cl_device_id,
        callback: *const c_void, user_data: *mut c_void, status: *mut cl_int,
    ) -> cl_context;
    5: fn clCreateContextFromType(
        properties: *const cl_context_properties, device_type: cl_device_type,
        callback: *const c_void, user_data: *mut c_void, status: *mut cl_int,
    ) -> cl_context;
    7: fn clReleaseContext(context: cl_context) -> cl_int;
    8: fn clGetContextInfo(
        context: cl_context, query: cl_uint, room: usize, out: *mut c_void, size: *mut usize,
    ) -> cl_int;
    9: fn clCreateCommandQueue(
        context: cl_context, device: cl_device_id, properties: cl_command_queue_properties,
        status: *mut cl_int,
    ) -> cl_command_queue;
    11: fn clReleaseCommandQueue(queue: cl_command_queue) -> cl_int;
    14: fn clCreateBuffer(
        context: cl_context, flags: cl_mem_flags, size: usize, host: *mut c_void,
        status: *mut cl_int,
    ) -> cl_mem;
    15: fn clCreateImage2D(
        context: cl_context, flags: cl_mem_flags, format: *const cl_image_format,
        width: usize, height: usize, row_pitch: usize, host: *mut c_void, status: *mut cl_int,
    ) -> cl_mem;
    18: fn clReleaseMemObject(memory: cl_mem) -> cl_int;
    19: fn clGetSupportedImageFormats(
        context: cl_context, flags: cl_mem_flags, image_type: cl_mem_object_type,
        room: cl_uint, out: *mut cl_image_format, count: *mut cl_uint,
    ) -> cl_int;
    26: fn clCreateProgramWithSource(
        context: cl_context, count: cl_uint, strings: *const *const c_char, lengths: *const usize,
        status: *mut cl_int,
    ) -> cl_program;
    29: fn clReleaseProgram(program: cl_program) -> cl_int;
    30: fn clBuildProgram(
        program: cl_program, count: cl_uint, devices: *const cl_device_id, options: *const c_char,
        callback: *const c_void, user_data: *mut c_void,
    ) -> cl_int;
    33: fn clGetProgramBuildInfo(
        program: cl_program, device: cl_device_id,
        query: cl_uint, room: usize, out: *mut c_void, size: *mut usize,
    ) -> cl_int;
    34: fn clCreateKernel(program: cl_program, name: *const c_char, status: *mut cl_int) -> cl_kernel;
    37: fn clReleaseKernel(kernel: cl_kernel) -> cl_int;
    38: fn clSetKernelArg(
        kernel: cl_kernel, index: cl_uint, size: usize, value: *const c_void,
    ) -> cl_int;
    40: fn clGetKernelWorkGroupInfo(
        kernel: cl_kernel, device: cl_device_id,
        query: cl_uint, room: usize, out: *mut c_void, size: *mut usize,
    ) -> cl_int;
    48: fn clEnqueueReadBuffer(
        queue: cl_command_queue, buffer: cl_mem, blocking: cl_bool, offset: usize, size: usize,
        into: *mut c_void, wait_count: cl_uint, wait_list: *const cl_event, event: *mut cl_event,
    ) -> cl_int;
    49: fn clEnqueueWriteBuffer(
        queue: cl_command_queue, buffer: cl_mem, blocking: cl_bool, offset: usize, size: usize,
        from: *const c_void, wait_count: cl_uint, wait_list: *const cl_event, event: *mut cl_event,
    ) -> cl_int;
    59: fn clEnqueueNDRangeKernel(
        queue: cl_command_queue, kernel: cl_kernel, dimensions: cl_uint,
        offset: *const usize, global: *const usize, local: *const usize,
        wait_count: cl_uint, wait_list: *const cl_event, event: *mut cl_event,
    ) -> cl_int;
    65: fn clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void;
}
