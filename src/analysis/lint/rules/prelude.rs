//! What every family of rules imports: the catalog's keys, the functions that build rules and
//! facts, and short names for versions and for places in the specifications.

pub use crate::analysis::lint::applies_to::*;
pub use crate::analysis::lint::constraint::Constraint::*;
pub use crate::analysis::lint::fact::*;
pub use crate::analysis::lint::rule::{Rule, error, warning};
pub use crate::model::catalog::key::*;
pub use crate::model::catalog::{Key, Property};
pub use crate::model::value::Version;

pub const V1_0: Version = Version::V1_0;
pub const V1_1: Version = Version::V1_1;
pub const V1_2: Version = Version::V1_2;
pub const V2_0: Version = Version::V2_0;
pub const V2_1: Version = Version::V2_1;
pub const V2_2: Version = Version::V2_2;
pub const V3_0: Version = Version::V3_0;
pub const V3_1: Version = Version::V3_1;

pub const SINCE_3_0: AppliesTo = STANDARD.since(V3_0);

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;

pub const PLATFORM_QUERIES: &str = "OpenCL API, Querying Platform Info";
pub const DEVICE_QUERIES: &str = "OpenCL API, Querying Devices";
pub const MIXED_VERSIONS: &str = "OpenCL API, Mixed Version Support";
pub const EMBEDDED_QUERIES: &str = "OpenCL API, OpenCL Embedded Profile";
pub const OPTIONAL_IN_3_0: &str = "OpenCL API, OpenCL 3.0 Backwards Compatibility";
pub const REQUIRED_EXTENSIONS: &str = "OpenCL API, Required OpenCL Extensions";
pub const C_FEATURES: &str = "OpenCL C, Features";
pub const REGISTRY: &str = "OpenCL registry (cl.xml)";
pub const QUERIES_1_0: &str = "OpenCL 1.0, table 4.3";
pub const QUERIES_1_2: &str = "OpenCL 1.2, table 4.3";
pub const EMBEDDED_1_2: &str = "OpenCL 1.2, OpenCL Embedded Profile";

/// The device supports images.
pub fn images() -> Fact {
    yes(&CL_DEVICE_IMAGE_SUPPORT)
}

/// A rule for a limit whose minimum depends on the version and the profile. Each of the `tiers` is
/// a class of devices with its minimum.
pub fn minimum(
    id: &str,
    key: &'static Key<u64>,
    given: &[Fact],
    tiers: &[(AppliesTo, u64)],
) -> Rule {
    let mut rule = error(id, DEVICE_QUERIES);
    for &(applies_to, least) in tiers {
        rule = rule.tier(key, given, applies_to, least);
    }
    rule
}

impl Rule {
    /// Adds the minimum for some versions and profiles, and cites the table that gives their figure.
    pub(super) fn tier(
        self,
        key: &'static Key<u64>,
        given: &[Fact],
        applies_to: AppliesTo,
        least: u64,
    ) -> Rule {
        let place = match (applies_to.profile, applies_to.before) {
            (Some(EMBEDDED_PROFILE), Some(V2_0)) => EMBEDDED_1_2,
            (Some(EMBEDDED_PROFILE), _) => EMBEDDED_QUERIES,
            (_, Some(V1_1)) => QUERIES_1_0,
            (_, Some(V2_0)) => QUERIES_1_2,
            _ => DEVICE_QUERIES,
        };
        self.citing(place).when(applies_to, given, at_least(key, least))
    }
}
