//! The OpenCL implementations that we know by their file names.

use super::vendor::Vendor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runtime {
    Nvidia,
    Rocm,
    /// AMD's closed runtimes before ROCm, which need no `/dev/kfd`.
    AmdLegacy,
    /// Intel's compute-runtime, known as NEO.
    Neo,
    /// Its branch for Gen8 to Gen11.
    NeoLegacy,
    Beignet,
    IntelCpu,
    Rusticl,
    Clover,
    Pocl,
    Oclgrind,
    /// The one that comes with a system on a chip.
    Board(Vendor),
}

/// Each runtime, the usual name of its `.icd` file, and how its library's name starts.
#[rustfmt::skip]
pub const RUNTIMES: [(Runtime, &str, &str); 20] = [
    (Runtime::Nvidia,                   "nvidia",        "libnvidia-opencl"),
    (Runtime::Rocm,                     "amdocl64",      "libamdocl64"),
    (Runtime::AmdLegacy,                "amdocl-orca64", "libamdocl-orca"),
    (Runtime::NeoLegacy,                "intel_legacy1", "libigdrcl_legacy1"),
    (Runtime::Neo,                      "intel",         "libigdrcl"),
    (Runtime::Beignet,                  "intel-beignet", "libcl.so"),
    (Runtime::IntelCpu,                 "intel64",       "libintelocl"),
    (Runtime::Rusticl,                  "rusticl",       "libRusticlOpenCL"),
    (Runtime::Clover,                   "mesa",          "libMesaOpenCL"),
    (Runtime::Pocl,                     "pocl",          "libpocl"),
    (Runtime::Oclgrind,                 "oclgrind",      "liboclgrind"),
    (Runtime::Board(Vendor::Mali),      "mali",          "libMaliOpenCL"),
    (Runtime::Board(Vendor::Mali),      "mali",          "libmali"),
    (Runtime::Board(Vendor::Mali),      "mali",          "libGLES_mali"),
    (Runtime::Board(Vendor::Adreno),    "adreno",        "libOpenCL_adreno"),
    (Runtime::Board(Vendor::VideoCore), "VC4CL",         "libVC4CL"),
    (Runtime::Board(Vendor::Vivante),   "Vivante",       "libVivanteOpenCL"),
    (Runtime::Board(Vendor::PowerVr),   "pvr",           "libPVROCL"),
    (Runtime::Rocm,                     "amdocl64",      "libamdocl.so"),
    (Runtime::AmdLegacy,                "amdocl32",      "libamdocl32"),
];

impl Runtime {
    pub fn of_library(library: &str) -> Option<Runtime> {
        let name = library.rsplit('/').next()?;
        let (runtime, ..) = RUNTIMES.iter().find(|(_, _, start)| name.starts_with(start))?;
        let is_closed = ["amdgpu-pro", "AMDAPP", "fglrx"].iter().any(|it| library.contains(it));
        Some(if *runtime == Runtime::Rocm && is_closed { Runtime::AmdLegacy } else { *runtime })
    }

    /// For a library that was renamed, or a wrapper.
    pub fn of_icd_file(file: &str) -> Option<Runtime> {
        let stem = file.rsplit('/').next()?.strip_suffix(".icd")?;
        RUNTIMES.iter().find(|(_, usual, _)| *usual == stem).map(|(runtime, ..)| *runtime)
    }

    pub fn icd_stem(self) -> &'static str {
        RUNTIMES.iter().find(|(runtime, ..)| *runtime == self).map_or("driver", |row| row.1)
    }

    /// The one vendor whose GPUs it is made for.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Runtime::Nvidia => Some(Vendor::Nvidia),
            Runtime::Rocm | Runtime::AmdLegacy => Some(Vendor::Amd),
            Runtime::Neo | Runtime::NeoLegacy | Runtime::Beignet => Some(Vendor::Intel),
            Runtime::Board(vendor) => Some(vendor),
            _ => None,
        }
    }

    pub fn needs_gpu(self) -> bool {
        !matches!(self, Runtime::IntelCpu | Runtime::Pocl | Runtime::Oclgrind)
    }
}
