//! What each release of a distribution calls the packages. A name that could not be checked is
//! left out, and the package is then described instead.

use super::Version;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Distribution {
    Debian,
    Ubuntu,
    Fedora,
    /// RHEL and its rebuilds, which have few of Fedora's packages.
    Enterprise,
    Arch,
    NixOs,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Package {
    Loader,
    LoaderLink,
    Pocl,
    /// Mesa, with rusticl for Intel's GPUs.
    RusticlIris,
    /// Mesa, with rusticl for the other GPUs.
    Rusticl,
    Clover,
    Rocm,
    /// Intel's runtime for Gen12 and later.
    Neo,
    /// Intel's runtime for Gen8 to Gen11.
    NeoLegacy,
    Beignet,
}

const LAST: Version = (u32::MAX, 0);
const ALWAYS: Range<Version> = (0, 0)..LAST;

/// Debian's rows are from its package indexes.
#[rustfmt::skip]
const NAMES: [(Package, Distribution, Range<Version>, &str); 43] = {
    use {Distribution::*, Package::*};
    [
        (Loader,      Debian,     ALWAYS,            "ocl-icd-libopencl1"),
        (Loader,      Ubuntu,     ALWAYS,            "ocl-icd-libopencl1"),
        (Loader,      Fedora,     (0, 0)..(41, 0),   "ocl-icd"),
        (Loader,      Fedora,     (41, 0)..LAST,     "OpenCL-ICD-Loader"),
        (Loader,      Enterprise, (8, 0)..(10, 0),   "ocl-icd"),
        (Loader,      Arch,       ALWAYS,            "ocl-icd"),
        (LoaderLink,  Debian,     ALWAYS,            "ocl-icd-opencl-dev"),
        (LoaderLink,  Ubuntu,     ALWAYS,            "ocl-icd-opencl-dev"),
        (LoaderLink,  Fedora,     (0, 0)..(41, 0),   "ocl-icd-devel"),
        (LoaderLink,  Fedora,     (41, 0)..LAST,     "OpenCL-ICD-Loader-devel"),
        (LoaderLink,  Arch,       ALWAYS,            "ocl-icd"),
        (Pocl,        Debian,     ALWAYS,            "pocl-opencl-icd"),
        (Pocl,        Ubuntu,     ALWAYS,            "pocl-opencl-icd"),
        (Pocl,        Fedora,     ALWAYS,            "pocl"),
        (Pocl,        Arch,       ALWAYS,            "pocl"),
        (Pocl,        NixOs,      ALWAYS,            "pocl"),
        (RusticlIris, Debian,     (12, 0)..LAST,     "mesa-opencl-icd"),
        (RusticlIris, Ubuntu,     (24, 4)..LAST,     "mesa-opencl-icd"),
        (RusticlIris, Fedora,     (38, 0)..LAST,     "mesa-libOpenCL"),
        (RusticlIris, Arch,       ALWAYS,            "opencl-mesa"),
        (Rusticl,     Debian,     (13, 0)..LAST,     "mesa-opencl-icd"),
        (Rusticl,     Ubuntu,     (24, 4)..LAST,     "mesa-opencl-icd"),
        (Rusticl,     Fedora,     (38, 0)..LAST,     "mesa-libOpenCL"),
        (Rusticl,     Arch,       ALWAYS,            "opencl-mesa"),
        (Clover,      Debian,     (0, 0)..(13, 0),   "mesa-opencl-icd"),
        (Clover,      Ubuntu,     (0, 0)..(24, 4),   "mesa-opencl-icd"),
        (Rocm,        Debian,     (13, 0)..LAST,     "rocm-opencl-icd"),
        (Rocm,        Ubuntu,     (26, 4)..LAST,     "rocm-opencl-icd"),
        (Rocm,        Fedora,     ALWAYS,            "rocm-opencl"),
        (Rocm,        Arch,       ALWAYS,            "rocm-opencl-runtime"),
        (Rocm,        NixOs,      (23, 11)..LAST,    "rocmPackages.clr.icd"),
        (Neo,         Debian,     (11, 0)..(13, 0),  "intel-opencl-icd"),
        (Neo,         Debian,     (14, 0)..LAST,     "intel-opencl-icd"),
        (Neo,         Ubuntu,     (20, 4)..LAST,     "intel-opencl-icd"),
        (Neo,         Fedora,     ALWAYS,            "intel-compute-runtime"),
        (Neo,         Arch,       ALWAYS,            "intel-compute-runtime"),
        (Neo,         NixOs,      ALWAYS,            "intel-compute-runtime"),
        (NeoLegacy,   NixOs,      (24, 11)..LAST,    "intel-compute-runtime-legacy1"),
        (NeoLegacy,   Debian,     (11, 0)..(13, 0),  "intel-opencl-icd"),
        (NeoLegacy,   Ubuntu,     (20, 4)..(24, 10), "intel-opencl-icd"),
        (NeoLegacy,   Ubuntu,     (26, 4)..LAST,     "intel-opencl-icd-legacy"),
        (Beignet,     Debian,     (0, 0)..(12, 0),   "beignet-opencl-icd"),
        (Beignet,     Ubuntu,     (0, 0)..(20, 10),  "beignet-opencl-icd"),
    ]
};

/// The release of NEO in the `intel-opencl-icd` of a release that never updates it.
pub const NEO_RELEASES: [(Distribution, Version, Version); 5] = [
    (Distribution::Debian, (11, 0), (20, 44)),
    (Distribution::Debian, (12, 0), (22, 43)),
    (Distribution::Ubuntu, (20, 4), (20, 13)),
    (Distribution::Ubuntu, (22, 4), (22, 14)),
    (Distribution::Ubuntu, (24, 4), (23, 43)),
];

/// A derivative such as Mint numbers its releases in its own way, but keeps its parent's codename.
pub const CODENAMES: [(&str, Version); 10] = [
    ("buster", (10, 0)),
    ("bullseye", (11, 0)),
    ("bookworm", (12, 0)),
    ("trixie", (13, 0)),
    ("forky", (14, 0)),
    ("sid", (14, 0)),
    ("focal", (20, 4)),
    ("jammy", (22, 4)),
    ("noble", (24, 4)),
    ("resolute", (26, 4)),
];

/// Mesa's name for a driver, and the first release in which rusticl has it.
pub const RUSTICL_SINCE: [(&str, Version); 5] = [
    ("radeonsi", (23, 1)),
    ("zink", (23, 3)),
    ("asahi", (24, 0)),
    ("v3d", (24, 2)),
    ("freedreno", (24, 3)),
];

impl Distribution {
    pub fn install_command(self) -> Option<&'static str> {
        match self {
            Distribution::Debian | Distribution::Ubuntu => Some("apt install"),
            Distribution::Fedora | Distribution::Enterprise => Some("dnf install"),
            Distribution::Arch => Some("pacman -S"),
            Distribution::NixOs | Distribution::Other => None,
        }
    }
}

impl Package {
    /// Without a release, only a name that every release has will do.
    pub fn name(
        self,
        distribution: Distribution,
        release: Option<Version>,
    ) -> Option<&'static str> {
        let mut rows = NAMES.iter().filter(|row| (row.0, row.1) == (self, distribution));
        let row = rows.find(|row| release.map_or(row.2 == ALWAYS, |it| row.2.contains(&it)))?;
        Some(row.3)
    }

    pub fn is_driver(self) -> bool {
        !matches!(self, Package::Loader | Package::LoaderLink)
    }

    pub fn description(self) -> &'static str {
        match self {
            Package::Loader => "an ICD loader, such as ocl-icd",
            Package::LoaderLink => "the loader's development package, which has the link",
            Package::Pocl => "PoCL, which runs on the CPU",
            Package::RusticlIris | Package::Rusticl => "Mesa's rusticl",
            Package::Clover => "Mesa's older OpenCL driver, Clover, which has only OpenCL 1.1",
            Package::Rocm => "AMD's ROCm OpenCL runtime",
            Package::Neo => "Intel's runtime (compute-runtime)",
            Package::NeoLegacy => "Intel's runtime for Gen8 to Gen11",
            Package::Beignet => "Beignet, Intel's discontinued runtime for this generation",
        }
    }

    /// Where to get it if the distribution does not have it.
    pub fn source(self) -> Option<&'static str> {
        match self {
            Package::Rocm => Some("from AMD's own repository, see https://rocm.docs.amd.com"),
            Package::Neo => Some("from https://github.com/intel/compute-runtime/releases"),
            Package::NeoLegacy => Some(
                "intel-opencl-icd-legacy1 24.35, from https://github.com/intel/compute-runtime/releases",
            ),
            Package::Beignet => Some("built from its source, with an old LLVM"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_holds_only_for_the_releases_that_have_it() {
        let neo = |release| Package::Neo.name(Distribution::Debian, release);
        let releases = [Some((12, 0)), Some((13, 0)), None];
        assert_eq!(releases.map(neo), [Some("intel-opencl-icd"), None, None]);
        assert_eq!(Package::Pocl.name(Distribution::Debian, None), Some("pocl-opencl-icd"));
        assert_eq!(Package::Pocl.name(Distribution::Enterprise, Some((9, 4))), None);
    }
}
