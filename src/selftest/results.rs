//! What `selftest` found on a device.

use crate::model::report::{DeviceRef, Problem};
use serde::Serialize;

/// What came of one check on one device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckVerdict {
    Passed,
    Failed,
    NotClaimed,
    /// The device does not compute at all, so the check would say nothing new.
    Skipped,
}

/// One check on one device. It is also the form that `--json` prints.
#[derive(Serialize)]
pub struct CheckResult {
    pub id: String,
    pub verdict: CheckVerdict,
    /// How close a pass was, or the evidence of a failure.
    pub details: Vec<String>,
    /// It failed, and `--allow` accepts that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allowed: bool,
    /// The macros that are wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub macros: Vec<String>,
    /// The name of its kernel.
    #[serde(skip)]
    pub(super) kernel: String,
}

impl CheckResult {
    /// Whether it failed and is not allowed to.
    pub fn fails(&self) -> bool {
        self.verdict == CheckVerdict::Failed && !self.allowed
    }
}

/// A device with the results of its checks.
pub struct TestedDevice<'a> {
    pub device: DeviceRef<'a>,
    pub checks: Vec<CheckResult>,
}

impl TestedDevice<'_> {
    /// Whether the problem is a crash or hang in a kernel whose failures are all allowed.
    pub fn allows(&self, problem: &Problem) -> bool {
        let Some((id, kernel)) = &problem.trial else { return false };
        let of_kernel = || self.checks.iter().filter(|check| check.kernel == *kernel);
        *id == self.device.id
            && of_kernel().any(|check| check.allowed)
            && !of_kernel().any(CheckResult::fails)
    }
}
