//! The libraries that drivers load after they have been loaded themselves.

/// How the name starts, and what it is part of. A runtime cannot do without these.
#[rustfmt::skip]
const NEEDED: [(&str, &str); 12] = [
    ("libamd_comgr",            "ROCm's code object manager (comgr)"),
    ("libhsa-runtime64",        "ROCm's HSA runtime (ROCr)"),
    ("libhsakmt",               "ROCm's kernel interface (ROCt)"),
    ("libigc.",                 "Intel's graphics compiler (IGC)"),
    ("libigdfcl",               "the OpenCL front end of Intel's graphics compiler (IGC)"),
    ("libopencl-clang",         "Intel's opencl-clang"),
    ("libigdgmm",               "Intel's gmmlib"),
    ("libcuda.",                "NVIDIA's driver, in the kernel module's version"),
    ("libnvidia-nvvm",          "NVIDIA's driver, in the kernel module's version"),
    ("libnvidia-ptxjitcompiler", "NVIDIA's driver, in the kernel module's version"),
    ("libnvidia-compiler",      "NVIDIA's driver, in the kernel module's version"),
    ("libnvidia-gpucomp",       "NVIDIA's driver, in the kernel module's version"),
];

/// Drivers look for these on healthy machines too, and go on without them.
const OPTIONAL: &str = "libhsa-amd-aqlprofile libhsa-ext- libhsa-runtime-tools librocprofiler \
    libroctracer libamdhsasc libatiadl libva. libva- libigdmd libmd. libigdml libigfxdbg libigsc \
    libmetrics_discovery libdxcore libGL. libEGL. libX11 libxcb libnuma libmemkind libittnotify \
    libtbbbind libtcm libiomp libirml libnvidia-ml libnvidia-allocator libnvcuvid \
    libnvidia-nscq libnss_ libze_ hwloc_ libpocl-devices-cuda libpocl-devices-hsa libpocl-devices-level0 libpocl-devices-remote \
    libpocl-devices-tbb libudev libsensors";

/// Libraries that work only with those of their own release.
pub struct Family {
    /// How their names start.
    members: &'static str,
    /// The part of a member's real path that tells its release.
    pub release: fn(&str) -> Option<&str>,
    pub plural: &'static str,
    pub advice: &'static str,
}

pub const FAMILIES: [Family; 3] = [
    Family {
        members: "libc.so libc-2 libm.so libm-2 libpthread.so libpthread-2 libdl.so libdl-2 librt.so librt-2",
        // Builds for newer processors lie in directories below the library's own.
        release: |path| path.split("/lib").next(),
        plural: "C libraries",
        advice: "Take the program and the driver from one release of the system, so that they use one glibc",
    },
    Family {
        members: "libamdocl64 libhsa-runtime64 libhsakmt libamd_comgr",
        // AMD installs each release in a directory of its own, and distributions do not.
        release: |path| path.split('/').find(|part| part.starts_with("rocm-")).or(Some("")),
        plural: "installations of ROCm",
        advice: "Keep one installation of ROCm, and remove the other's packages and its entries in /etc/ld.so.conf.d",
    },
    Family {
        members: "libnvidia-opencl libcuda. libnvidia-ptxjit libnvidia-fatbinary libnvidia-gpucomp libnvidia-compiler",
        release: |path| Some(path.rsplit_once(".so.")?.1).filter(|it| it.contains('.')),
        plural: "versions of NVIDIA's driver",
        advice: "Keep only NVIDIA's libraries of the kernel module's version, and run ldconfig",
    },
];

impl Family {
    pub fn has(&self, library: &str) -> bool {
        self.members.split(' ').any(|start| file_name(library).starts_with(start))
    }
}

fn file_name(library: &str) -> &str {
    library.rsplit('/').next().unwrap_or(library)
}

/// `libpocl` of `/usr/lib/libpocl.so.2.10.0`.
pub fn stem(library: &str) -> &str {
    file_name(library).split(".so").next().unwrap_or_default()
}

pub fn part_of(library: &str) -> Option<&'static str> {
    NEEDED.iter().find(|(start, _)| file_name(library).starts_with(start)).map(|(_, part)| *part)
}

pub fn is_optional(library: &str) -> bool {
    OPTIONAL.split(' ').any(|start| file_name(library).starts_with(start))
}
