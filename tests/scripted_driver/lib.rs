//! An OpenCL driver for tests, loaded by the real ICD loader. It answers from a script and can
//! misbehave at any call. `script.rs` describes the script.

#![allow(unsafe_code, clippy::print_stdout, clippy::print_stderr)]

mod dispatch;
mod faults;
mod launch;
mod needs;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod script;

use faults::{Lie, enter};
use script::SCRIPT;
use std::ffi::{CStr, c_char};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

const INVALID_VALUE: i32 = -30;
const DEVICE_NOT_FOUND: i32 = -1;
const CONTEXT_OFFLINE_DEVICES_AMD: isize = 0x403F;

/// Any OpenCL object. The loader needs the dispatch table first.
#[repr(C)]
struct Object {
    dispatch: &'static [usize; 192],
    loader_data: AtomicUsize,
    index: usize,
    devices: Vec<Handle>,
}

type Handle = &'static Object;
type Out<'a, T> = Option<&'a mut T>;

fn object(index: usize, devices: Vec<Handle>) -> Handle {
    let loader_data = dispatch::LOADER_DATA.load(Ordering::SeqCst).into();
    Box::leak(Box::new(Object { dispatch: &dispatch::TABLE, loader_data, index, devices }))
}

static PLATFORMS: LazyLock<Vec<Handle>> = LazyLock::new(|| objects(SCRIPT.platforms));
static DEVICES: LazyLock<Vec<Handle>> = LazyLock::new(|| objects(SCRIPT.devices + SCRIPT.offline));

fn objects(count: usize) -> Vec<Handle> {
    (0..count).map(|index| object(index, Vec::new())).collect()
}

/// The script may have given out a handle that is no object.
fn platform_index(handle: usize) -> usize {
    PLATFORMS.iter().position(|&it| std::ptr::from_ref(it) as usize == handle).unwrap_or(0)
}

fn handle_bytes(handles: &[Handle]) -> Vec<u8> {
    handles.iter().flat_map(|&h| (std::ptr::from_ref(h) as usize).to_ne_bytes()).collect()
}

fn fill<T: Copy>(items: &[T], room: usize, buffer: *mut T) {
    if !buffer.is_null() {
        // SAFETY: the caller of the entry point promises `room` elements.
        unsafe { buffer.copy_from(items.as_ptr(), items.len().min(room)) };
    }
}

fn reply(lie: Lie, bytes: Option<&[u8]>, room: usize, buffer: *mut u8, size: Out<usize>) -> i32 {
    let Some(bytes) = bytes.filter(|_| lie.error.is_none()) else {
        return lie.error.unwrap_or(INVALID_VALUE);
    };
    if !buffer.is_null() && room < bytes.len() && lie.size.is_none() {
        return INVALID_VALUE;
    }
    if !lie.unwritten {
        fill(bytes, room, buffer);
    }
    if let Some(size) = size {
        *size = lie.size.unwrap_or(bytes.len());
    }
    0
}

fn list<T: Copy>(lie: Lie, items: &[T], room: u32, buffer: *mut T, count: Out<u32>) -> i32 {
    fill(items, room as usize, buffer);
    if let Some(count) = count {
        *count = lie.size.unwrap_or(items.len()) as u32;
    }
    lie.error.unwrap_or(0)
}

fn create(call: &str, devices: Vec<Handle>, status: Out<i32>) -> Option<Handle> {
    let lie = devices.first().map(|device| enter(call, Some(device.index))).unwrap_or_default();
    let code = lie.error.unwrap_or(if devices.is_empty() { DEVICE_NOT_FOUND } else { 0 });
    if let Some(status) = status {
        *status = code;
    }
    (code == 0).then(|| object(0, devices))
}

fn devices_of_type(wanted: u64, count: usize) -> Vec<Handle> {
    let bits = |bytes: &[u8]| bytes.try_into().map_or(u64::from(bytes[0]), u64::from_ne_bytes);
    let type_of = |index| SCRIPT.answer("device", index, 0x1000).map_or(4, bits);
    let order = SCRIPT.order.clone().unwrap_or((0..count).collect());
    let all = order.into_iter().map(|index| DEVICES[index]);
    all.filter(|d| wanted & type_of(d.index) != 0 || (wanted == 1 && d.index == 0)).collect()
}

extern "system" fn platform_ids(room: u32, buffer: *mut usize, count: Out<u32>) -> i32 {
    let handle = |&platform| {
        SCRIPT.platform_handle.unwrap_or(std::ptr::from_ref::<Object>(platform) as usize)
    };
    let handles: Vec<_> = PLATFORMS.iter().map(handle).collect();
    match list(enter("clGetPlatformIDs", None), &handles, room, buffer, count) {
        0 if PLATFORMS.is_empty() => -1001,
        code => code,
    }
}

extern "system" fn platform_info(
    platform: usize,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Out<usize>,
) -> i32 {
    let index = platform_index(platform);
    let lie = enter(&format!("platform:{query:04x}"), Some(index));
    reply(lie, SCRIPT.answer("platform", index, query), room, buffer, size)
}

extern "system" fn device_ids(
    platform: usize,
    kind: u64,
    room: u32,
    buffer: *mut Handle,
    count: Out<u32>,
) -> i32 {
    let devices = devices_of_type(kind, SCRIPT.devices);
    match list(
        enter("clGetDeviceIDs", Some(platform_index(platform))),
        &devices,
        room,
        buffer,
        count,
    ) {
        0 if devices.is_empty() => DEVICE_NOT_FOUND,
        code => code,
    }
}

extern "system" fn device_info(
    device: Handle,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Out<usize>,
) -> i32 {
    let lie = enter(&format!("device:{query:04x}"), Some(device.index));
    let platform = handle_bytes(&PLATFORMS[..1]);
    let bytes = SCRIPT.answer("device", device.index, query);
    reply(lie, bytes.or((query == 0x1031).then_some(&platform)), room, buffer, size)
}

extern "system" fn create_context(
    _: usize,
    count: u32,
    devices: *const Handle,
    _: usize,
    _: usize,
    status: Out<i32>,
) -> Option<Handle> {
    // SAFETY: the caller passes `count` devices.
    let devices = unsafe { std::slice::from_raw_parts(devices, count as usize) };
    create("clCreateContext", devices.to_vec(), status)
}

extern "system" fn create_context_from_type(
    mut properties: *const isize,
    kind: u64,
    _: usize,
    _: usize,
    status: Out<i32>,
) -> Option<Handle> {
    let mut count = SCRIPT.devices;
    // SAFETY: properties are null, or pairs that end with a zero.
    unsafe {
        while !properties.is_null() && *properties != 0 {
            if *properties == CONTEXT_OFFLINE_DEVICES_AMD {
                count += SCRIPT.offline;
            }
            properties = properties.add(2);
        }
    }
    create("clCreateContextFromType", devices_of_type(kind, count), status)
}

extern "system" fn context_info(
    context: Handle,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Out<usize>,
) -> i32 {
    let bytes = match query {
        0x1081 => Some(handle_bytes(&context.devices)),
        0x1083 => Some((context.devices.len() as u32).to_ne_bytes().to_vec()),
        _ => None,
    };
    reply(enter("clGetContextInfo", None), bytes.as_deref(), room, buffer, size)
}

extern "system" fn release_context(_: Handle) -> i32 {
    enter("clReleaseContext", None).error.unwrap_or(0)
}

extern "system" fn release(_: Handle) -> i32 {
    0
}

extern "system" fn image_formats(
    _: Handle,
    _: u64,
    _: u32,
    room: u32,
    buffer: *mut [u8; 8],
    count: Out<u32>,
) -> i32 {
    let formats: Vec<[u8; 8]> = SCRIPT.formats.chunks(8).map(|f| f.try_into().unwrap()).collect();
    list(enter("clGetSupportedImageFormats", None), &formats, room, buffer, count)
}

extern "system" fn create_program(
    context: Handle,
    _: u32,
    _: usize,
    _: usize,
    status: Out<i32>,
) -> Option<Handle> {
    create("clCreateProgramWithSource", context.devices.clone(), status)
}

extern "system" fn build_program(
    program: Handle,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: usize,
) -> i32 {
    enter("clBuildProgram", Some(program.devices[0].index)).error.unwrap_or(0)
}

extern "system" fn build_info(
    _: Handle,
    _: Handle,
    _: u32,
    room: usize,
    buffer: *mut u8,
    size: Out<usize>,
) -> i32 {
    let log = format!("{}\0", SCRIPT.build_log);
    reply(enter("clGetProgramBuildInfo", None), Some(log.as_bytes()), room, buffer, size)
}

extern "system" fn create_kernel(program: Handle, _: usize, status: Out<i32>) -> Option<Handle> {
    create("clCreateKernel", program.devices.clone(), status)
}

extern "system" fn work_group_info(
    _: Handle,
    _: usize,
    _: u32,
    room: usize,
    buffer: *mut u8,
    size: Out<usize>,
) -> i32 {
    let lie = enter("clGetKernelWorkGroupInfo", None);
    reply(lie, Some(&64usize.to_ne_bytes()), room, buffer, size)
}
