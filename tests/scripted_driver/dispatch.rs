//! How a loader reaches the entry points.

use crate::script::SCRIPT;
use crate::*;

/// `CL_ICD2_TAG_KHR`.
const ICD2_TAG: usize =
    if usize::BITS == 32 { 0x434C_3331 } else { 0x4F50_454E_434C_3331_u64 as usize };

/// With their slots as in the Khronos `cl_icd.h`.
const FUNCTIONS: [(usize, &CStr, *const ()); 25] = [
    (0, c"clGetPlatformIDs", platform_ids as _),
    (1, c"clGetPlatformInfo", platform_info as _),
    (2, c"clGetDeviceIDs", device_ids as _),
    (3, c"clGetDeviceInfo", device_info as _),
    (4, c"clCreateContext", create_context as _),
    (5, c"clCreateContextFromType", create_context_from_type as _),
    (7, c"clReleaseContext", release_context as _),
    (8, c"clGetContextInfo", context_info as _),
    (9, c"clCreateCommandQueue", launch::create_queue as _),
    (11, c"clReleaseCommandQueue", release as _),
    (14, c"clCreateBuffer", launch::create_buffer as _),
    (15, c"clCreateImage2D", launch::create_image as _),
    (18, c"clReleaseMemObject", release as _),
    (19, c"clGetSupportedImageFormats", image_formats as _),
    (26, c"clCreateProgramWithSource", create_program as _),
    (29, c"clReleaseProgram", release as _),
    (30, c"clBuildProgram", build_program as _),
    (33, c"clGetProgramBuildInfo", build_info as _),
    (34, c"clCreateKernel", create_kernel as _),
    (37, c"clReleaseKernel", release as _),
    (38, c"clSetKernelArg", launch::set_argument as _),
    (40, c"clGetKernelWorkGroupInfo", work_group_info as _),
    (48, c"clEnqueueReadBuffer", launch::read_buffer as _),
    (49, c"clEnqueueWriteBuffer", launch::write_buffer as _),
    (59, c"clEnqueueNDRangeKernel", launch::run_kernel as _),
];

pub static TABLE: LazyLock<[usize; 192]> = LazyLock::new(|| {
    let mut table = [0; 192];
    if SCRIPT.icd2 {
        (table[0], table[31]) = (ICD2_TAG, ICD2_TAG);
    } else {
        FUNCTIONS.iter().for_each(|&(slot, _, function)| table[slot] = function as usize);
    }
    table
});

/// What a loader of `cl_khr_icd` 2.0 wants as the second word of each object.
pub static LOADER_DATA: AtomicUsize = AtomicUsize::new(0);

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
extern "system" fn exported_platform_ids(room: u32, buffer: *mut usize, count: Out<u32>) -> i32 {
    platform_ids(room, buffer, count)
}

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
extern "system" fn extension_function(name: *const c_char) -> *const () {
    // SAFETY: loaders pass a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => platform_ids as _,
        b"clGetPlatformInfo" => platform_info as _,
        b"clIcdGetFunctionAddressForPlatformKHR" if SCRIPT.icd2 => platform_function as _,
        b"clIcdSetPlatformDispatchDataKHR" if SCRIPT.icd2 => set_loader_data as _,
        _ => std::ptr::null(),
    }
}

extern "system" fn platform_function(_: Handle, name: *const c_char) -> *const () {
    // SAFETY: loaders pass a C string.
    let name = unsafe { CStr::from_ptr(name) };
    FUNCTIONS.iter().find(|it| it.1 == name).map_or(std::ptr::null(), |it| it.2)
}

extern "system" fn set_loader_data(platform: Handle, data: usize) -> i32 {
    platform.loader_data.store(data, Ordering::SeqCst);
    LOADER_DATA.store(data, Ordering::SeqCst);
    0
}
