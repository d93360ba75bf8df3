//! OpenCL's packed version numbers.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A `cl_version`: 10 bits of major, 10 of minor and 12 of patch. It is displayed as `3.0.0`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub(crate) u32);

/// A `cl_name_version`: an extension, a language or a feature, with its version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedVersion {
    /// Such as `cl_khr_fp64`.
    pub name: String,
    /// Its version.
    pub version: Version,
}

impl Version {
    pub(crate) const V1_0: Version = Version::new(1, 0, 0);
    pub(crate) const V1_1: Version = Version::new(1, 1, 0);
    pub(crate) const V1_2: Version = Version::new(1, 2, 0);
    pub(crate) const V2_0: Version = Version::new(2, 0, 0);
    pub(crate) const V2_1: Version = Version::new(2, 1, 0);
    pub(crate) const V2_2: Version = Version::new(2, 2, 0);
    pub(crate) const V3_0: Version = Version::new(3, 0, 0);
    pub(crate) const V3_1: Version = Version::new(3, 1, 0);

    /// Packs a version. Each part is cut to its bits.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Version {
        Version((major & 0x3ff) << 22 | (minor & 0x3ff) << 12 | patch & 0xfff)
    }

    /// The major, minor and patch numbers.
    pub fn parts(self) -> [u32; 3] {
        [self.0 >> 22, self.0 >> 12 & 0x3ff, self.0 & 0xfff]
    }

    /// `3.0`, without the patch.
    pub(crate) fn short(self) -> String {
        let [major, minor, _] = self.parts();
        format!("{major}.{minor}")
    }

    /// Reads the `major.minor` that `text` starts with.
    pub(crate) fn parse_prefix(text: &str) -> Option<Version> {
        let (major, rest) = text.split_once('.')?;
        let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        let major = major.parse().ok()?;
        let minor = minor.parse().ok()?;
        if major > 0x3ff || minor > 0x3ff {
            return None;
        }
        Some(Version::new(major, minor, 0))
    }

    /// Reads the number in `OpenCL 3.0 ...` or `OpenCL C 1.2 ...`.
    pub(crate) fn from_version_string(text: &str) -> Option<Version> {
        let rest = text.strip_prefix("OpenCL ")?;
        Version::parse_prefix(rest.strip_prefix("C ").unwrap_or(rest))
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Version({self})")
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.parts();
        write!(f, "{major}.{minor}.{patch}")
    }
}
