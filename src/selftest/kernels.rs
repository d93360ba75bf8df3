//! The list of all test kernels.

use super::arithmetic::FloatKernel;
use super::integer::IntegerKernel;
use super::kernel::TestKernel;
use super::macros::MacroKernel;
use crate::model::catalog::DeviceProperties;

/// In the order of the output. The first shows whether the device computes at all.
pub fn all() -> Vec<&'static dyn TestKernel> {
    let mut kernels: Vec<&dyn TestKernel> = vec![&IntegerKernel::Compute];
    for kernel in &FloatKernel::ALL {
        kernels.push(kernel);
    }
    kernels.extend([
        &IntegerKernel::Atomics32 as &dyn TestKernel,
        &IntegerKernel::Atomics64,
        &IntegerKernel::LocalMemory,
        &IntegerKernel::ImageRead,
        &MacroKernel,
    ]);
    kernels
}

/// The id of every check, whatever a device may claim.
pub fn check_ids() -> impl Iterator<Item = String> {
    let checks = all().into_iter().flat_map(|kernel| kernel.checks(&DeviceProperties::default()));
    checks.map(|(id, _)| id)
}
