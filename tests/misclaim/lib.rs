//! A library to preload that flips the bits `MISCLAIM` in what every driver claims for single
//! precision. Like a tracer, it replaces one function and leaves the rest to the loader.

#![allow(unsafe_code)]

use std::ffi::c_void;

const CL_DEVICE_SINGLE_FP_CONFIG: u32 = 0x101B;

type DeviceInfo = unsafe extern "C" fn(*mut c_void, u32, usize, *mut u64, *mut usize) -> i32;

#[unsafe(export_name = "clGetDeviceInfo")]
extern "C" fn device_info(
    device: *mut c_void,
    query: u32,
    room: usize,
    out: *mut u64,
    size: *mut usize,
) -> i32 {
    // SAFETY: the next definition is the loader's, and on success `out` holds this query's cl_ulong.
    unsafe {
        let next = libc::dlsym(libc::RTLD_NEXT, c"clGetDeviceInfo".as_ptr());
        let status =
            std::mem::transmute::<*mut c_void, DeviceInfo>(next)(device, query, room, out, size);
        if status == 0 && query == CL_DEVICE_SINGLE_FP_CONFIG && !out.is_null() {
            let flipped: u64 = std::env::var("MISCLAIM").unwrap().parse().unwrap();
            out.write_unaligned(out.read_unaligned() ^ flipped);
        }
        status
    }
}
