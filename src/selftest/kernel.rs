//! What each of the test kernels provides.

use crate::model::catalog::Properties;
use crate::model::launch::Launch;

/// Fills output that a kernel must overwrite. In no precision is it a NaN or a likely result.
pub const UNWRITTEN: u8 = 0xA5;

/// A kernel that is launched once on a device, and decides one or more checks. `claims` are that
/// device's properties.
pub trait TestKernel {
    fn name(&self) -> String;
    /// Whether the device claims the features without which the kernel would not build.
    fn is_claimed(&self, claims: &dyn Properties) -> bool;
    fn launch(&self, claims: &dyn Properties) -> Launch;
    /// The id of each check that the kernel decides, and whether the device claims what it checks.
    fn checks(&self, claims: &dyn Properties) -> Vec<(String, bool)>;
    /// Judges the check at this position in `checks`. A pass may come with lines on how close it was.
    fn judge(
        &self,
        check: usize,
        claims: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, CheckFailure>;
}

/// Why a check failed.
#[derive(Debug)]
pub struct CheckFailure {
    pub details: Vec<String>,
    /// The names of the macros that are wrong, in a check on macros.
    pub macros: Vec<String>,
}

impl CheckFailure {
    pub fn new(details: Vec<String>) -> CheckFailure {
        CheckFailure { details, macros: Vec::new() }
    }
}
