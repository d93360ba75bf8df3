//! Runs a trivial kernel on each device. It is one work-item with eight bytes of memory, so that a
//! GPU in use does not notice. What it computes is not judged: that is `selftest`'s job.

use crate::doctor::facts::DeviceFacts;
use crate::host::software::pocl_cache;
use crate::host::sysroot::variable;
use crate::knowledge::vendor::Vendor;
use crate::model::catalog::DeviceProperties;
use crate::model::launch::Launch;
use crate::model::report::{DeviceRef, Report};
use crate::model::value::Failure;
use crate::probe::Probe;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

const NAME: &str = "a trivial kernel";

/// The calls that compile a kernel, with the one that they need first.
const BUILD_CALLS: [&str; 4] =
    ["clCreateContext", "clCreateProgramWithSource", "clBuildProgram", "clCreateKernel"];

const CL_DEVICE_NOT_AVAILABLE: i32 = -2;
const CL_MEM_OBJECT_ALLOCATION_FAILURE: i32 = -4;
const CL_OUT_OF_RESOURCES: i32 = -5;
const CL_OUT_OF_HOST_MEMORY: i32 = -6;
const CL_INVALID_DEVICE: i32 = -33;

/// The same probe, which also runs the kernel.
pub fn launching(probe: &Probe) -> Probe {
    probe.clone().kernels(Arc::new(launches))
}

/// The same probe, with which PoCL removes our kernel's files. Switching its cache off does that,
/// but also moves the build to another directory than other programs use, unless that is named.
pub fn leaving_nothing(probe: &Probe) -> Probe {
    let cache = pocl_cache();
    // If it is not there, PoCL has yet to show that it can make it, or this build has it elsewhere.
    if variable("POCL_KERNEL_CACHE").is_some() || !Path::new(&cache).is_dir() {
        return probe.clone();
    }
    probe.clone().env("POCL_KERNEL_CACHE", "0").env("POCL_CACHE_DIR", cache)
}

fn launches(device: &DeviceProperties) -> Vec<Launch> {
    if device.available.value() == Some(&false) || device.compiler_available.value() == Some(&false)
    {
        return Vec::new();
    }
    // A driver that has the kernel in its cache runs neither its compiler nor its linker.
    let fresh = RandomState::new().hash_one(0) as u32;
    vec![Launch {
        name: NAME.into(),
        source: format!(
            "__kernel void trial(__global const uint *input, __global uint *output) \
             {{ output[get_global_id(0)] = input[0] + {fresh}u; }}"
        ),
        input: vec![0; 4],
        output: vec![0; 4],
        items: 1,
        asks_group_multiple: true,
        ..Launch::default()
    }]
}

/// Adds what came of the launch, if there was one.
pub fn record(device: &mut DeviceFacts, report: &Report, reported: DeviceRef) {
    let Some(outcome) = reported.device.trials.get(NAME) else { return };
    let Err(failed) = outcome else {
        device.has_run = true;
        return;
    };
    if failed.is_lost() {
        let is_here = |trial: &Option<_>| trial.as_ref().is_some_and(|(id, _)| *id == reported.id);
        let problem = report.problems.iter().find(|problem| is_here(&problem.trial));
        device.is_lost = true;
        device.failed_call = problem.and_then(|problem| problem.call.clone());
        return;
    }
    let (Some(call), Some(failure)) = (&failed.function, &failed.failure) else { return };
    if BUILD_CALLS.contains(&call.as_str()) {
        device.build_error = Some(failure.to_string());
        device.build_log.clone_from(&failed.log);
    } else {
        device.launch_error = Some(failure.to_string());
    }
    device.is_busy = is_busy(device, call, failure);
    device.failed_call = Some(call.clone());
}

/// Whether this is how a GPU refuses while other programs hold it or its memory.
fn is_busy(device: &DeviceFacts, call: &str, failure: &Failure) -> bool {
    match *failure {
        _ if !device.is_gpu => false,
        Failure::Refused(CL_DEVICE_NOT_AVAILABLE | CL_MEM_OBJECT_ALLOCATION_FAILURE) => true,
        // A context of NVIDIA's takes much of the card's memory, and in exclusive mode the whole
        // card. Other drivers give these errors for faults of every kind.
        Failure::Refused(CL_INVALID_DEVICE | CL_OUT_OF_RESOURCES | CL_OUT_OF_HOST_MEMORY) => {
            device.vendor == Vendor::Nvidia && call == "clCreateContext"
        }
        _ => false,
    }
}
