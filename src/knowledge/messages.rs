//! What some messages of drivers and their compilers mean. All words are in lower case.

pub struct Message {
    /// It has one of these.
    pub words: &'static [&'static str],
    pub meaning: &'static str,
    pub advice: &'static str,
}

pub const KNOWN: [Message; 8] = [
    Message {
        words: &["resizable bar not detected", "small bar detected"],
        meaning: "On the kernel driver xe, Intel's runtime refuses a GPU without Resizable BAR",
        advice: "Enable Above 4G Decoding and Resizable BAR in the machine's firmware",
    },
    Message {
        words: &["registered more than once", "inconsistency in registered commandline options"],
        meaning: "LLVM says that when one of its options is registered twice in a process: by two drivers that share it, or by two copies of it",
        advice: "Update the drivers and their compilers together, from one source",
    },
    Message {
        words: &["/gmm_helper/", "/gmm_interface"],
        meaning: "It stops in its use of gmmlib, as it does when that is of another release",
        advice: "Install Intel's runtime and gmmlib (libigdgmm) from one release and one source",
    },
    Message {
        words: &["/built_ins/built_ins.cpp"],
        meaning: "Intel's runtime stops there when its compiler (IGC) is missing or of another release",
        advice: "Install Intel's runtime and the IGC that its release names, from one source",
    },
    Message {
        words: &["unknown target cpu"],
        meaning: "The driver's LLVM does not know this processor",
        advice: "Install a build of the driver that has a newer LLVM",
    },
    Message {
        words: &["cannot find -l", "cannot find crt", "executable \"ld\" doesn't exist"],
        meaning: "The driver links each kernel with the system's linker, which lacks a part",
        advice: "Install the C compiler, its linker and the C library's development files",
    },
    Message {
        words: &["mesa3d.bc", "r600--.bc", "amdgcn--.bc"],
        meaning: "Clover builds kernels against a file of libclc for each GPU",
        advice: "Use rusticl or the GPU maker's runtime, since libclc has no file for recent GPUs. For an older GPU, install the libclc that matches Mesa's LLVM",
    },
    Message {
        words: &["/clc/", "libclc"],
        meaning: "Mesa builds kernels against libclc",
        advice: "Install libclc for Mesa's LLVM or, if it is there, try another release of it",
    },
];

/// Drivers print these on healthy machines too.
pub const HARMLESS: [&str; 7] = [
    "amdgpu.ids",
    "ocl turbo boost",
    "debugging not supported",
    "failed to query engine info",
    "failed to query memory info",
    "topology query failed",
    "mbind is blocked",
];

/// A line that has one of these seems to say that something is wrong.
pub const COMPLAINTS: &str = "error|fail|fatal|cannot|can't|could not|couldn't|unable|not found|\
    no such|unsupported|not support|compatible|denied|too old|mismatch|invalid|missing|unknown|\
    disabled|require|warning|skipp|abort|not available|not enabled|not installed|not detected|\
    refus|exceed|too new|too small|expired|must ";
