//! The OpenCL constants that code outside `ffi` refers to.

// OpenCL's own names have lower-case letters in them.
#![allow(non_upper_case_globals)]

/// Declares the constants, and a test that each has the same value in the named module of opencl3.
/// They are not taken from there, since the library must build without that crate.
macro_rules! constants {
    ($($module:ident: $type:ty { $($name:ident = $value:expr,)* })*) => {
        $($(pub const $name: $type = $value;)*)*

        #[test]
        fn the_values_are_those_of_opencl3() {
            $($(assert_eq!($name, opencl3::$module::$name, stringify!($name));)*)*
        }
    };
}

constants! {
    device: u64 {
        CL_DEVICE_TYPE_DEFAULT = 1 << 0,
        CL_DEVICE_TYPE_CPU = 1 << 1,
        CL_DEVICE_TYPE_GPU = 1 << 2,
        CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,
        CL_DEVICE_TYPE_CUSTOM = 1 << 4,
        CL_DEVICE_TYPE_ALL = 0xFFFF_FFFF,
        CL_FP_DENORM = 1 << 0,
        CL_FP_INF_NAN = 1 << 1,
        CL_FP_ROUND_TO_NEAREST = 1 << 2,
        CL_FP_ROUND_TO_ZERO = 1 << 3,
        CL_FP_ROUND_TO_INF = 1 << 4,
        CL_FP_FMA = 1 << 5,
        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
        CL_EXEC_KERNEL = 1 << 0,
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER = 1 << 0,
        CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 1 << 1,
        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM = 1 << 2,
        CL_DEVICE_SVM_ATOMICS = 1 << 3,
        CL_DEVICE_ATOMIC_ORDER_RELAXED = 1 << 0,
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL = 1 << 1,
        CL_DEVICE_ATOMIC_ORDER_SEQ_CST = 1 << 2,
        CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP = 1 << 4,
        CL_DEVICE_ATOMIC_SCOPE_DEVICE = 1 << 5,
        CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES = 1 << 6,
        CL_DEVICE_QUEUE_SUPPORTED = 1 << 0,
        CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT = 1 << 1,
    }
    command_queue: u64 {
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
        CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    }
    memory: u64 {
        CL_MEM_READ_WRITE = 1 << 0,
        CL_MEM_WRITE_ONLY = 1 << 1,
        CL_MEM_READ_ONLY = 1 << 2,
        CL_MEM_KERNEL_READ_AND_WRITE = 1 << 12,
    }
    memory: u32 {
        CL_MEM_OBJECT_IMAGE2D = 0x10F1,
        CL_MEM_OBJECT_IMAGE3D = 0x10F2,
        CL_MEM_OBJECT_IMAGE2D_ARRAY = 0x10F3,
        CL_MEM_OBJECT_IMAGE1D = 0x10F4,
        CL_MEM_OBJECT_IMAGE1D_ARRAY = 0x10F5,
        CL_MEM_OBJECT_IMAGE1D_BUFFER = 0x10F6,
        CL_R = 0x10B0,
        CL_RG = 0x10B2,
        CL_RGBA = 0x10B5,
        CL_BGRA = 0x10B6,
        CL_DEPTH = 0x10BD,
        CL_sRGBA = 0x10C1,
        CL_SNORM_INT8 = 0x10D0,
        CL_SNORM_INT16 = 0x10D1,
        CL_UNORM_INT8 = 0x10D2,
        CL_UNORM_INT16 = 0x10D3,
        CL_SIGNED_INT8 = 0x10D7,
        CL_SIGNED_INT16 = 0x10D8,
        CL_SIGNED_INT32 = 0x10D9,
        CL_UNSIGNED_INT8 = 0x10DA,
        CL_UNSIGNED_INT16 = 0x10DB,
        CL_UNSIGNED_INT32 = 0x10DC,
        CL_HALF_FLOAT = 0x10DD,
        CL_FLOAT = 0x10DE,
    }
}
