//! An ordinary OpenCL application, linked to the loader at build time. It prints what it sees, as
//! JSON, for tests to hold our order and values against.

#![allow(unsafe_code, clippy::print_stdout)]

use cl_sys::*;
use serde_json::json;
use std::ptr::null_mut;

fn bytes(query: impl Fn(usize, *mut c_void) -> cl_int) -> Vec<u8> {
    let mut buffer = vec![0; 1 << 16];
    assert_eq!(query(buffer.len(), buffer.as_mut_ptr().cast()), CL_SUCCESS);
    buffer
}

fn text(bytes: Vec<u8>) -> String {
    std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap().to_string_lossy().into()
}

fn handles(list: impl Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int) -> Vec<*mut c_void> {
    let (mut all, mut count) = (vec![null_mut(); 64], 0);
    list(64, all.as_mut_ptr(), &mut count);
    all.truncate(count as usize);
    all
}

fn device(device: cl_device_id) -> serde_json::Value {
    // SAFETY: the handle is the loader's, and the buffer has the size given.
    let info =
        |id| bytes(|size, out| unsafe { clGetDeviceInfo(device, id, size, out, null_mut()) });
    let uint = |id| u32::from_ne_bytes(info(id)[..4].try_into().unwrap());
    let ulong = |id| u64::from_ne_bytes(info(id)[..8].try_into().unwrap());
    json!({
        "CL_DEVICE_NAME": text(info(CL_DEVICE_NAME)),
        "CL_DEVICE_VERSION": text(info(CL_DEVICE_VERSION)),
        "CL_DRIVER_VERSION": text(info(CL_DRIVER_VERSION)),
        "CL_DEVICE_EXTENSIONS": text(info(CL_DEVICE_EXTENSIONS)),
        "CL_DEVICE_VENDOR_ID": uint(CL_DEVICE_VENDOR_ID),
        "CL_DEVICE_MAX_COMPUTE_UNITS": uint(CL_DEVICE_MAX_COMPUTE_UNITS),
        "CL_DEVICE_LOCAL_MEM_SIZE": ulong(CL_DEVICE_LOCAL_MEM_SIZE),
        "CL_DEVICE_IMAGE_SUPPORT": uint(CL_DEVICE_IMAGE_SUPPORT) != 0,
    })
}

fn platform(platform: cl_platform_id) -> serde_json::Value {
    // SAFETY: the handle is the loader's, and the buffers have the sizes given.
    let (name, devices) = unsafe {
        (
            bytes(|size, out| clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, out, null_mut())),
            handles(|room, out, count| {
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, out, count)
            }),
        )
    };
    json!({ "name": text(name), "devices": devices.into_iter().map(device).collect::<Vec<_>>() })
}

fn main() {
    // SAFETY: the buffer has the size given.
    let platforms = handles(|room, out, count| unsafe { clGetPlatformIDs(room, out, count) });
    println!("{}", json!(platforms.into_iter().map(platform).collect::<Vec<_>>()));
}
