//! The calls into the loader, and through it the drivers. Only a worker makes them, so a driver
//! that breaks its side of the contract harms nothing else.
//!
//! A handle can only come from a driver, and carries the table of functions that serves it. The
//! wrappers here are safe as long as the driver keeps to the OpenCL specification.

#![allow(unsafe_code)]

#[macro_use]
mod api;
mod context;
mod driver;
pub mod headers;
mod info;
mod loader;
mod nvml;
mod platform;
mod queue;
pub mod timing;

pub use context::{Context, Kernel, Program};
pub use driver::Driver;
pub use info::Info;
pub use loader::ClLoader;
pub use nvml::Nvml;
pub use platform::{ClDevice, ClPlatform};
pub use queue::{Memory, Queue};

use crate::model::value::Failure;
use api::Api;
use std::ffi::c_void;

/// The most that we take from a driver as one answer, in bytes.
const MAX_ANSWER: usize = 16 << 20;
/// The room after an answer, for a driver that writes a little more than it said.
const SLACK: usize = 256;

/// What a call gives if the loader lacks the function. The code is cl3's.
const FUNCTION_NOT_AVAILABLE: i32 = -2001;

/// Any OpenCL object, with the functions that serve it.
#[derive(Clone, Copy)]
struct Handle {
    raw: *mut c_void,
    api: &'static Api,
}

impl Handle {
    /// Makes an object from this one, with a function that returns its status through a pointer.
    fn create(
        self,
        call: impl FnOnce(&Api, &mut i32) -> Option<*mut c_void>,
    ) -> Result<Handle, Failure> {
        let mut status = 0;
        let Some(raw) = call(self.api, &mut status) else {
            return Err(Failure::Refused(FUNCTION_NOT_AVAILABLE));
        };
        check(Some(status))?;
        if raw.is_null() {
            return Err(Failure::Malformed("success, but a null object".into()));
        }
        Ok(Handle { raw, api: self.api })
    }
}

/// Turns a call's status into a result. `None` stands for a function that the loader lacks.
fn check(status: Option<i32>) -> Result<(), Failure> {
    match status.unwrap_or(FUNCTION_NOT_AVAILABLE) {
        0 => Ok(()),
        code => Err(Failure::Refused(code)),
    }
}

/// Refuses an answer that is larger than we take.
pub fn within_limit(size: usize) -> Result<(), Failure> {
    if size > MAX_ANSWER {
        return Err(Failure::Malformed(format!("{size} bytes, over the limit of 16 MiB")));
    }
    Ok(())
}

/// Lets `fill` write `size` bytes into a zeroed buffer that is aligned for any answer, and gives
/// those bytes.
fn filled(
    size: usize,
    fill: impl FnOnce(*mut c_void) -> Result<(), Failure>,
) -> Result<Vec<u8>, Failure> {
    within_limit(size)?;
    let mut words = vec![0u64; (size + SLACK) / size_of::<u64>()];
    fill(words.as_mut_ptr().cast())?;
    // SAFETY: the words cover at least `size` bytes, and every byte is initialised.
    Ok(unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size) }.to_vec())
}

/// Calls a function that lists items of `width` bytes: first for their number, then for the items.
/// `call` gets the room in items, a buffer with that room or null, and a place for the number.
fn list(
    width: usize,
    call: impl Fn(u32, *mut c_void, *mut u32) -> Option<i32>,
) -> Result<Vec<u8>, Failure> {
    let mut count = 0;
    check(call(0, std::ptr::null_mut(), &mut count))?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let size = (count as usize).saturating_mul(width);
    filled(size, |out| check(call(count, out, std::ptr::null_mut())))
}

/// The same for a list of handles.
fn list_handles(
    call: impl Fn(u32, *mut c_void, *mut u32) -> Option<i32>,
) -> Result<Vec<*mut c_void>, Failure> {
    handles(&list(size_of::<usize>(), call)?)
}

/// The handles in an answer, none of which may be null.
fn handles(bytes: &[u8]) -> Result<Vec<*mut c_void>, Failure> {
    let addresses = addresses(bytes)?;
    if addresses.contains(&0) {
        return Err(Failure::Malformed("a null handle in the list".into()));
    }
    Ok(addresses.into_iter().map(|address| address as *mut c_void).collect())
}

/// The pointers in an answer, as numbers that can be compared with a handle's `address`.
pub fn addresses(bytes: &[u8]) -> Result<Vec<usize>, Failure> {
    const SIZE: usize = size_of::<usize>();
    let mut addresses = Vec::new();
    for word in bytes.chunks(SIZE) {
        let Ok(word) = word.try_into() else {
            return Err(Failure::wrong_size(bytes.len(), format_args!("a multiple of {SIZE}")));
        };
        addresses.push(usize::from_ne_bytes(word));
    }
    Ok(addresses)
}
