//! The `clGet*Info` queries. Answers go into zeroed buffers of a limited size, since a driver may
//! write less than it says, or claim any size.

use super::headers::{CL_CONTEXT_DEVICES, CL_INVALID_VALUE};
use super::{
    ClDevice, ClPlatform, Context, Handle, Kernel, Program, addresses, check, filled, handles,
    within_limit,
};
use crate::model::catalog::{Property, ValueSource};
use crate::model::value::{Failure, ValueKind};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

pub(super) type LoaderInfoFunction =
    unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;

/// A loader's `clGetICDLoaderInfoOCLICD`.
#[derive(Clone, Copy)]
pub struct LoaderInfo(pub(super) LoaderInfoFunction);

/// What a query is put to. Each kind of object has its own info function.
#[derive(Clone, Copy)]
pub enum Info<'a> {
    Loader(LoaderInfo),
    Platform(ClPlatform),
    Device(ClDevice),
    Context(&'a Context),
    Build(&'a Program, ClDevice),
    WorkGroup(&'a Kernel, ClDevice),
}

impl Info<'_> {
    /// The name of the info function.
    pub fn function(self) -> &'static str {
        match self {
            Info::Loader(_) => "clGetICDLoaderInfoOCLICD",
            Info::Platform(_) => "clGetPlatformInfo",
            Info::Device(_) => "clGetDeviceInfo",
            Info::Context(_) => "clGetContextInfo",
            Info::Build(..) => "clGetProgramBuildInfo",
            Info::WorkGroup(..) => "clGetKernelWorkGroupInfo",
        }
    }

    /// # Safety
    ///
    /// `out` must be null or have `room` bytes.
    unsafe fn call(self, id: u32, room: usize, out: *mut c_void, size: &mut usize) -> Option<i32> {
        // SAFETY: the objects are alive, and the caller answers for the buffer.
        unsafe {
            match self {
                Info::Loader(LoaderInfo(function)) => Some(function(id, room, out, size)),
                Info::Platform(ClPlatform(object)) => {
                    object.api.clGetPlatformInfo(object.raw, id, room, out, size)
                }
                Info::Device(ClDevice(object)) => {
                    object.api.clGetDeviceInfo(object.raw, id, room, out, size)
                }
                Info::Context(Context(object)) => {
                    object.api.clGetContextInfo(object.raw, id, room, out, size)
                }
                Info::Build(Program(object), ClDevice(device)) => {
                    object.api.clGetProgramBuildInfo(object.raw, device.raw, id, room, out, size)
                }
                Info::WorkGroup(Kernel(object), ClDevice(device)) => {
                    object.api.clGetKernelWorkGroupInfo(object.raw, device.raw, id, room, out, size)
                }
            }
        }
    }

    /// Asks only for the size of the answer.
    fn size(self, id: u32) -> Result<usize, Failure> {
        let mut size = 0;
        // SAFETY: the buffer is null.
        check(unsafe { self.call(id, 0, null_mut(), &mut size) })?;
        Ok(size)
    }

    /// Asks for the answer, with a buffer of `room` bytes.
    fn read(self, id: u32, room: usize) -> Result<Vec<u8>, Failure> {
        let mut size = room;
        // SAFETY: the buffer has `room` bytes.
        let mut bytes = filled(room, |out| check(unsafe { self.call(id, room, out, &mut size) }))?;
        if size > room {
            return Err(Failure::wrong_size(size, room));
        }
        bytes.truncate(size);
        Ok(bytes)
    }

    /// Asks for the size, then for the answer, with room for at least `least` bytes.
    pub fn of_any_size(self, id: u32, least: usize) -> Result<Vec<u8>, Failure> {
        match self.size(id)? {
            // NVIDIA refuses to fill an empty buffer.
            0 => Ok(Vec::new()),
            size => self.read(id, size.max(least)),
        }
    }

    /// Asks in one call, as applications do for an answer whose size they know.
    pub fn of_size(self, id: u32, expected: usize) -> Result<Vec<u8>, Failure> {
        let answer = self.read(id, expected);
        // A longer answer is refused with the same code as an unknown query. Its size tells which.
        if matches!(answer, Err(Failure::Refused(CL_INVALID_VALUE))) {
            match self.size(id) {
                Ok(size) if size > expected => return Err(Failure::wrong_size(size, expected)),
                _ => {}
            }
        }
        answer
    }

    /// The strings that the answer points to, each with its final zero.
    ///
    /// # Panics
    ///
    /// If the catalog does not say that the property is an array of pointers to strings.
    pub fn strings(self, property: &Property) -> Result<Vec<u8>, Failure> {
        let (ValueSource::Info(id), ValueKind::TextPointers) = (property.source, property.kind)
        else {
            panic!("{} does not point to strings", property.name)
        };
        let mut strings = Vec::new();
        for address in addresses(&self.of_any_size(id, 0)?)? {
            if address == 0 {
                return Err(Failure::Malformed("a null pointer instead of a string".into()));
            }
            // SAFETY: the query promises C strings. If the driver lies, the worker dies here.
            strings.extend(unsafe { CStr::from_ptr(address as *const c_char) }.to_bytes_with_nul());
            within_limit(strings.len())?;
        }
        Ok(strings)
    }
}

// A context's devices are the answer to an info query.
impl Context {
    fn device_list(&self) -> Result<Vec<u8>, Failure> {
        Info::Context(self).of_any_size(CL_CONTEXT_DEVICES, 0)
    }

    /// The handles of its devices, as numbers.
    pub fn device_addresses(&self) -> Result<Vec<usize>, Failure> {
        addresses(&self.device_list()?)
    }

    /// The context is never released, since offline devices are valid only as long as it is.
    pub fn into_devices(self) -> Result<Vec<ClDevice>, Failure> {
        let context = std::mem::ManuallyDrop::new(self);
        let listed = handles(&context.device_list()?)?;
        Ok(listed.into_iter().map(|raw| ClDevice(Handle { raw, ..context.0 })).collect())
    }
}
