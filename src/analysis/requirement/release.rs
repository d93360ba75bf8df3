//! Version numbers of any length, as drivers and people write them.

use super::operator::Operator;
use crate::model::catalog::{Property, key};
use crate::model::value::Version;

/// The parts of a version, such as 550, 54 and 15. OpenCL's own [`Version`] cannot hold a driver's.
#[derive(Clone, PartialEq)]
pub struct Release(Vec<u64>);

const SEPARATORS: [char; 2] = ['.', '-'];

/// Whether the property's text is of the form `OpenCL 3.0 ...`.
fn is_banner(property: &Property) -> bool {
    [&*key::CL_DEVICE_VERSION, &*key::CL_PLATFORM_VERSION, &*key::CL_DEVICE_OPENCL_C_VERSION]
        .contains(&property)
}

/// Whether the property is a text that states a version.
pub fn is_stated_by(property: &Property) -> bool {
    is_banner(property)
        || [&*key::CL_DRIVER_VERSION, &*key::CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED]
            .contains(&property)
}

impl Release {
    /// Reads a text that is nothing but a version: `3`, `550.54.15`, `v2022-04-19`.
    pub fn parse(text: &str) -> Result<Release, String> {
        let number = text.strip_prefix(['v', 'V']).unwrap_or(text);
        match number.split(SEPARATORS).map(str::parse).collect() {
            Ok(parts) => Ok(Release(parts)),
            Err(_) => Err(format!("expected a version such as 3.0, not '{text}'")),
        }
    }

    /// The first version in a text such as `OpenCL 3.0 CUDA` or `3635.0 (HSA1.1,LC)`.
    pub fn stated_in(property: &Property, text: &str) -> Option<Release> {
        if is_banner(property) && Version::from_version_string(text).is_none() {
            return None;
        }
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let ends_number = |c: char| !c.is_ascii_digit() && !SEPARATORS.contains(&c);
        let number = text[start..].split(ends_number).next()?;
        let parts: Vec<u64> =
            number.split(SEPARATORS).map_while(|part| part.parse().ok()).collect();
        if parts.is_empty() { None } else { Some(Release(parts)) }
    }

    pub fn major(&self) -> u64 {
        self.0[0]
    }

    /// Compares as many parts as `wanted` has, so that 550 stands for every 550.x.
    pub fn satisfies(&self, operator: Operator, wanted: &Release) -> bool {
        let parts = self.0.iter().chain(std::iter::repeat(&0)).take(wanted.0.len());
        operator.accepts(parts.cmp(&wanted.0))
    }
}

impl From<Version> for Release {
    fn from(version: Version) -> Release {
        Release(version.parts().map(u64::from).into())
    }
}
