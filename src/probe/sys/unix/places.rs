//! Where each system keeps its OpenCL.

/// The libraries to try, with the usual name first.
pub const LOADER_NAMES: &[&str] = if cfg!(target_os = "macos") {
    // The file is not on the disk, but the dynamic linker finds it in its shared cache.
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(target_os = "android") {
    ANDROID
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// Lists each file under its root's directory of libraries, which depends on our pointer width.
macro_rules! in_android_libraries {
    ($($root:literal $file:literal,)*) => {
        // The bare name finds Termux's loader, or a vendor's library that is public.
        if cfg!(target_pointer_width = "64") {
            &["libOpenCL.so", $(concat!($root, "/lib64/", $file)),*]
        } else {
            &["libOpenCL.so", $(concat!($root, "/lib/", $file)),*]
        }
    };
}

const ANDROID: &[&str] = in_android_libraries![
    "/vendor" "libOpenCL.so",
    "/system/vendor" "libOpenCL.so",
    "/odm" "libOpenCL.so",
    "/system" "libOpenCL.so",
    "/vendor" "egl/libGLES_mali.so",
    "/system/vendor" "egl/libGLES_mali.so",
    "/system" "egl/libGLES_mali.so",
    "/vendor" "libPVROCL.so",
    "/system/vendor" "libPVROCL.so",
];

/// What to tell a user who has no loader.
pub const LOADER_ADVICE: &str = if cfg!(all(target_feature = "crt-static", target_env = "musl")) {
    "This build is static, and can load no library. Build with RUSTFLAGS=-Ctarget-feature=-crt-static"
} else if cfg!(target_os = "linux") {
    "Install one: ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora and Arch"
} else if cfg!(target_os = "macos") {
    "OpenCL is part of macOS. To use another, set OPENCL_DYLIB_PATH to its library"
} else if cfg!(target_os = "android") {
    // The linker keeps a vendor's libraries from programs that do not name their directory.
    "In Termux, install ocl-icd and opencl-vendor-driver. Elsewhere, put the vendor's directory, such as /vendor/lib64, in LD_LIBRARY_PATH"
} else {
    "Install ocl-icd, or set OPENCL_DYLIB_PATH to an OpenCL library"
};
