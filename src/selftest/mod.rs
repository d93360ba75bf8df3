//! Holds a device to its claims by running kernels on it.
//!
//! A trial is one kernel launch, and decides one or more checks. Launches are made here, in the
//! main process, and their output is judged here too: a driver may have set its own process to
//! flush denormals.

mod arithmetic;
mod integer;
mod macros;
pub mod print;
mod selection;

pub use selection::{AllowedFailure, CheckId};

use crate::model::catalog::{DeviceProperties, Properties, Property, key};
use crate::model::launch::{Launch, TrialFailure};
use crate::model::report::{DeviceRef, Problem};
use arithmetic::FloatKernel;
use integer::IntegerKernel;
use macros::MacroKernel;
use serde::Serialize;

/// Fills output that a kernel must overwrite. In no precision is it a NaN or a likely result.
const UNWRITTEN: u8 = 0xA5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckVerdict {
    Passed,
    Failed,
    NotClaimed,
    /// The device does not compute at all, so the check would say nothing new.
    Skipped,
}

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
    trial: String,
}

impl CheckResult {
    pub fn fails(&self) -> bool {
        self.verdict == CheckVerdict::Failed && !self.allowed
    }
}

pub struct TestedDevice<'a> {
    pub at: DeviceRef<'a>,
    pub checks: Vec<CheckResult>,
}

impl TestedDevice<'_> {
    /// Whether it is a crash or hang in a kernel whose failures are all allowed.
    pub fn allows(&self, problem: &Problem) -> bool {
        let Some((device, trial)) = &problem.trial else { return false };
        let of_trial = || self.checks.iter().filter(|check| check.trial == *trial);
        *device == self.at.id
            && of_trial().any(|check| check.allowed)
            && !of_trial().any(CheckResult::fails)
    }
}

/// The evidence against a device.
#[derive(Debug)]
struct Evidence {
    details: Vec<String>,
    macros: Vec<String>,
}

impl From<Vec<String>> for Evidence {
    fn from(details: Vec<String>) -> Evidence {
        Evidence { details, macros: Vec::new() }
    }
}

trait TestKernel {
    fn name(&self) -> String;
    fn is_claimed(&self, claims: &dyn Properties) -> bool;
    fn launch(&self, claims: &dyn Properties) -> Launch;
    /// Each check that the trial decides, and whether the device claims what it checks.
    fn checks(&self, claims: &dyn Properties) -> Vec<(String, bool)>;
    /// Judges the check at this position in `checks`.
    fn judge(
        &self,
        check: usize,
        claims: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, Evidence>;
}

fn trials() -> Vec<&'static dyn TestKernel> {
    let mut all: Vec<&dyn TestKernel> = vec![&IntegerKernel::Compute];
    all.extend(FloatKernel::ALL.iter().map(|trial| trial as &dyn TestKernel));
    all.extend([
        &IntegerKernel::Atomics32 as &dyn TestKernel,
        &IntegerKernel::Atomics64,
        &IntegerKernel::LocalMemory,
        &IntegerKernel::ImageRead,
        &MacroKernel,
    ]);
    all
}

/// The properties in which a device makes the claims that we test.
pub fn claims() -> [&'static Property; 15] {
    use key::*;
    [
        &CL_PLATFORM_NAME,
        &CL_DEVICE_NAME,
        &CL_DEVICE_VERSION,
        &CL_DEVICE_PROFILE,
        &CL_DEVICE_EXTENSIONS,
        &CL_DEVICE_AVAILABLE,
        &CL_DEVICE_COMPILER_AVAILABLE,
        &CL_DEVICE_ENDIAN_LITTLE,
        &CL_DEVICE_HALF_FP_CONFIG,
        &CL_DEVICE_SINGLE_FP_CONFIG,
        &CL_DEVICE_DOUBLE_FP_CONFIG,
        &CL_DEVICE_LOCAL_MEM_TYPE,
        &CL_DEVICE_IMAGE_SUPPORT,
        &CL_DEVICE_OPENCL_C_VERSION,
        &CL_DEVICE_OPENCL_C_FEATURES,
    ]
}

fn check_ids() -> impl Iterator<Item = String> {
    let checks = trials().into_iter().flat_map(|trial| trial.checks(&DeviceProperties::default()));
    checks.map(|(id, _)| id)
}

/// The kernels for those of the checks that a device claims.
pub fn launches(claims: &DeviceProperties, only: &[CheckId]) -> Vec<Launch> {
    let is_needed = |trial: &&dyn TestKernel| {
        let is_wanted = |(id, claimed): &(String, bool)| *claimed && CheckId::is_among(id, only);
        can_run(*trial, claims) && trial.checks(claims).iter().any(is_wanted)
    };
    trials().into_iter().filter(is_needed).map(|trial| trial.launch(claims)).collect()
}

fn can_run(trial: &dyn TestKernel, claims: &DeviceProperties) -> bool {
    obstacle(claims).is_none() && trial.is_claimed(claims)
}

/// Why a device cannot run our kernels. A query that failed is no reason.
pub fn obstacle(claims: &DeviceProperties) -> Option<&'static str> {
    if claims.available.value() == Some(&false) {
        Some("it is not available")
    } else if claims.compiler_available.value() == Some(&false) {
        Some("it has no compiler")
    } else if claims.endian_little.value() == Some(&cfg!(target_endian = "big")) {
        Some("its byte order is not the host's")
    } else {
        None
    }
}

pub fn judge<'a>(
    at: DeviceRef<'a>,
    only: &[CheckId],
    allow: &[AllowedFailure],
) -> TestedDevice<'a> {
    let claims = at.properties();
    let mut checks: Vec<CheckResult> = Vec::new();
    for trial in trials() {
        let is_broken = |check: &CheckResult| {
            check.id == IntegerKernel::Compute.name() && check.verdict == CheckVerdict::Failed
        };
        let cannot_compute = checks.first().is_some_and(is_broken);
        let mut has_shown_log = false;
        let all = trial.checks(claims).into_iter().enumerate();
        for (position, (id, claimed)) in all.filter(|(_, (id, _))| CheckId::is_among(id, only)) {
            let mut macros = Vec::new();
            let (verdict, details) = match at.device.trials.get(&trial.name()) {
                _ if !(claimed && can_run(trial, claims)) => (CheckVerdict::NotClaimed, Vec::new()),
                _ if cannot_compute => (CheckVerdict::Skipped, Vec::new()),
                None => (CheckVerdict::Failed, vec!["the kernel was never run".into()]),
                Some(Err(TrialFailure { cause, log })) => {
                    // The checks of one trial share a log.
                    let log =
                        if std::mem::replace(&mut has_shown_log, true) { &[] } else { &log[..] };
                    (CheckVerdict::Failed, [std::slice::from_ref(cause), log].concat())
                }
                Some(Ok(output)) => match trial.judge(position, claims, output) {
                    Ok(details) => (CheckVerdict::Passed, details),
                    Err(failed) => {
                        macros = failed.macros;
                        (CheckVerdict::Failed, failed.details)
                    }
                },
            };
            let check =
                CheckResult { id, verdict, details, allowed: false, macros, trial: trial.name() };
            checks.push(CheckResult { allowed: AllowedFailure::cover(allow, &check), ..check });
        }
    }
    TestedDevice { at, checks }
}
