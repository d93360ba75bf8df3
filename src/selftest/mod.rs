//! Runs kernels on a device, to test whether it can do what its properties claim.
//!
//! The launches are prepared here, in the main process, and a worker runs them. Their output is
//! judged here too, since a driver may have set the worker's process to flush denormals.

mod arithmetic;
mod integer;
mod kernel;
mod kernels;
mod macros;
pub mod print;
mod results;
mod selection;

pub use results::TestedDevice;
pub use selection::{AllowedFailure, CheckId};

use crate::model::catalog::{DeviceProperties, Property, key};
use crate::model::launch::Launch;
use crate::model::report::DeviceRef;
use integer::IntegerKernel;
use kernel::{CheckFailure, TestKernel};
use results::{CheckResult, CheckVerdict};

/// The properties in which a device makes the claims that we test.
pub fn claims() -> [&'static Property; 16] {
    use key::*;
    [
        &CL_PLATFORM_NAME,
        &CL_DEVICE_NAME,
        &CL_DEVICE_BOARD_NAME_AMD,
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

/// The kernels to run on a device. A kernel is needed if it tests something that the device claims,
/// in a check that `only` selects.
pub fn launches(claims: &DeviceProperties, only: &[CheckId]) -> Vec<Launch> {
    let mut launches = Vec::new();
    for kernel in kernels::all() {
        let checks = kernel.checks(claims);
        let is_needed = checks.iter().any(|(id, claimed)| *claimed && CheckId::is_among(id, only));
        if is_needed && can_run(kernel, claims) {
            launches.push(kernel.launch(claims));
        }
    }
    launches
}

fn can_run(kernel: &dyn TestKernel, claims: &DeviceProperties) -> bool {
    obstacle(claims).is_none() && kernel.is_claimed(claims)
}

/// Why a device cannot run our kernels. It must say so itself: if an answer is missing, the kernels
/// are tried.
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

/// Decides each check from the output of its kernel, which the probe has put in the report.
pub fn judge<'a>(
    device: DeviceRef<'a>,
    only: &[CheckId],
    allow: &[AllowedFailure],
) -> TestedDevice<'a> {
    let claims = device.properties();
    let mut checks: Vec<CheckResult> = Vec::new();
    for kernel in kernels::all() {
        let cannot_compute = checks.first().is_some_and(|first| {
            first.id == IntegerKernel::Compute.name() && first.verdict == CheckVerdict::Failed
        });
        // The checks of one kernel share its log, so only the first shows it.
        let mut show_log = true;
        for (position, (id, claimed)) in kernel.checks(claims).into_iter().enumerate() {
            if !CheckId::is_among(&id, only) {
                continue;
            }
            let mut check = CheckResult {
                id,
                verdict: CheckVerdict::Passed,
                details: Vec::new(),
                allowed: false,
                macros: Vec::new(),
                kernel: kernel.name(),
            };
            if !claimed || !can_run(kernel, claims) {
                check.verdict = CheckVerdict::NotClaimed;
            } else if cannot_compute {
                check.verdict = CheckVerdict::Skipped;
            } else {
                match judge_check(kernel, position, device, show_log) {
                    Ok(details) => check.details = details,
                    Err(failure) => {
                        check.verdict = CheckVerdict::Failed;
                        check.details = failure.details;
                        check.macros = failure.macros;
                        check.allowed = AllowedFailure::cover(allow, &check);
                    }
                }
                show_log = false;
            }
            checks.push(check);
        }
    }
    TestedDevice { device, checks }
}

/// Decides the check at this position among the kernel's. A kernel that gave no output fails it.
fn judge_check(
    kernel: &dyn TestKernel,
    position: usize,
    device: DeviceRef,
    show_log: bool,
) -> Result<Vec<String>, CheckFailure> {
    match device.device.trials.get(&kernel.name()) {
        Some(Ok(output)) => kernel.judge(position, device.properties(), output),
        Some(Err(failure)) => {
            let mut details = vec![failure.cause.clone()];
            if show_log {
                details.extend_from_slice(&failure.log);
            }
            Err(CheckFailure::new(details))
        }
        None => Err(CheckFailure::new(vec!["the kernel was never run".into()])),
    }
}
