//! The versions, profiles and device types that a clause of a rule applies to.

use crate::model::catalog::key::*;
use crate::model::catalog::{Properties, When};
use crate::model::value::Version;
use crate::model::value::constants::CL_DEVICE_TYPE_CUSTOM;

pub const FULL_PROFILE: &str = "FULL_PROFILE";
pub const EMBEDDED_PROFILE: &str = "EMBEDDED_PROFILE";

/// A class of platforms or devices. It is a record and not a tree of conditions, because
/// `lint --rules --json` prints each field.
#[derive(Clone, Copy)]
pub struct AppliesTo {
    pub since: Option<Version>,
    pub before: Option<Version>,
    pub profile: Option<&'static str>,
    /// Custom devices are excused from the minimum capabilities.
    pub custom_devices: bool,
    /// Only devices that compile OpenCL C.
    pub needs_compiler: bool,
}

/// Every platform, or every device.
pub const ALL: AppliesTo = AppliesTo {
    since: None,
    before: None,
    profile: None,
    custom_devices: true,
    needs_compiler: false,
};
/// CPUs, GPUs and accelerators.
pub const STANDARD: AppliesTo = AppliesTo { custom_devices: false, ..ALL };
/// Standard devices of the full profile.
pub const FULL: AppliesTo = AppliesTo { profile: Some(FULL_PROFILE), ..STANDARD };
/// Standard devices of the embedded profile.
pub const EMBEDDED: AppliesTo = AppliesTo { profile: Some(EMBEDDED_PROFILE), ..STANDARD };

impl AppliesTo {
    pub const fn since(self, version: Version) -> AppliesTo {
        AppliesTo { since: Some(version), ..self }
    }

    pub const fn before(self, version: Version) -> AppliesTo {
        AppliesTo { before: Some(version), ..self }
    }

    /// OpenCL 2.0 to 2.2, which require much that 3.0 made optional.
    pub const fn only_2x(self) -> AppliesTo {
        self.since(Version::V2_0).before(Version::V3_0)
    }

    pub const fn with_compiler(self) -> AppliesTo {
        AppliesTo { needs_compiler: true, ..self }
    }

    /// Whether the report shows that the platform or device is of this class.
    pub fn covers(self, properties: &dyn Properties) -> bool {
        let is_true = |when: When| when.test(properties) == Some(true);
        let is_false = |when: When| when.test(properties) == Some(false);
        self.since.is_none_or(|version| is_true(When::Since(version)))
            && self.before.is_none_or(|version| is_true(When::Before(version)))
            && (self.profile.is_none() || self.profile == properties.get(&CL_DEVICE_PROFILE))
            && (self.custom_devices || is_false(When::Has(&CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM)))
            && (!self.needs_compiler || compiles_opencl_c(properties))
    }

    /// The limits on version and profile, to end a sentence: ` (before OpenCL 1.1, FULL_PROFILE)`.
    /// It is empty if there are none.
    pub fn versions_and_profile(self) -> String {
        AppliesTo { custom_devices: true, needs_compiler: false, ..self }.limits()
    }

    /// All the limits, in the same form.
    pub fn limits(self) -> String {
        let mut limits = Vec::new();
        match (self.since.map(Version::short), self.before.map(Version::short)) {
            (Some(since), Some(before)) => {
                limits.push(format!("OpenCL {since} to before {before}"))
            }
            (Some(since), None) => limits.push(format!("OpenCL {since} and later")),
            (None, Some(before)) => limits.push(format!("before OpenCL {before}")),
            (None, None) => {}
        }
        if let Some(profile) = self.profile {
            limits.push(profile.into());
        }
        if !self.custom_devices {
            limits.push("not custom devices".into());
        }
        if self.needs_compiler {
            limits.push("with an OpenCL C compiler".into());
        }
        if limits.is_empty() { String::new() } else { format!(" ({})", limits.join(", ")) }
    }
}

/// From 3.0 on, a compiler may take only an intermediate language. It then names no C version.
fn compiles_opencl_c(properties: &dyn Properties) -> bool {
    let names_c = properties.get(&CL_DEVICE_OPENCL_C_VERSION).is_some_and(|text| !text.is_empty());
    properties.get(&CL_DEVICE_COMPILER_AVAILABLE) == Some(&true)
        && (names_c || properties.opencl_version() < Version::V3_0)
}
