//! `clinfo bench`: measures the bandwidth, throughput and latency of each device.
//!
//! Each figure has a workload, which describes the work for a worker to time, and then verifies
//! what the work left behind.

mod arithmetic;
mod figure;
mod host_memory;
mod kernel;
mod latency;
mod memory;
pub mod print;
mod profile;
mod transfer;

pub use figure::FigureKind;

use crate::model::Result;
use crate::model::catalog::{DeviceProperties, Properties, Property, key};
use crate::model::report::{Device, DeviceId, DeviceRef, Problem, Report};
use crate::model::value::Value;
use crate::probe::Probe;
use crate::probe::pcie::Link;
use crate::probe::timing::{Direction, Evidence, Timing, TimingOutcome, Work};
use arithmetic::{ArithmeticWorkload, Scalar};
use figure::{FigureResult, Measurement, Shortfall, Workload};
use latency::LatencyWorkload;
use memory::MemoryWorkload;
use profile::DeviceProfile;
use std::time::Duration;
use strum::VariantArray;
use transfer::TransferWorkload;

/// An idle device takes a while to raise its clocks, so its first figure waits longer.
const FIRST_WARM_UP: Duration = Duration::from_millis(200);
const WARM_UP: Duration = Duration::from_millis(30);
const SAMPLING: Duration = Duration::from_millis(100);
/// Other programs use the host's cores and memory too, so samples that depend on them vary more.
const SAMPLING_ON_HOST: Duration = Duration::from_millis(300);

/// What the user asked to have measured.
pub struct Settings {
    /// Only these devices, or all if there are none.
    pub devices: Vec<DeviceId>,
    /// Only these figures, or all if there are none.
    pub figures: Vec<FigureKind>,
    /// How long each figure is sampled for, if not for the usual time.
    pub duration: Option<Duration>,
}

/// What one device delivered.
pub struct DeviceResults {
    id: DeviceId,
    name: String,
    /// Why some figures were not tried, if the device rules them out.
    obstacle: Option<&'static str>,
    figures: Vec<(FigureKind, FigureResult)>,
    /// Its PCIe link, as it was during a transfer.
    link: Option<Link>,
}

/// The properties from which the work is chosen.
pub fn inputs() -> impl Iterator<Item = &'static Property> {
    use key::*;
    let own: [&Property; 19] = [
        &CL_DEVICE_UUID_KHR,
        &CL_DEVICE_TYPE,
        &CL_DEVICE_EXTENSIONS,
        &CL_DEVICE_AVAILABLE,
        &CL_DEVICE_COMPILER_AVAILABLE,
        &CL_DEVICE_ENDIAN_LITTLE,
        &CL_DEVICE_MAX_COMPUTE_UNITS,
        &CL_DEVICE_MAX_WORK_GROUP_SIZE,
        &CL_DEVICE_MAX_WORK_ITEM_SIZES,
        &CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
        &CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
        &CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
        &CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
        &CL_DEVICE_GLOBAL_MEM_SIZE,
        &CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
        &CL_DEVICE_GLOBAL_FREE_MEMORY_AMD,
        &CL_DEVICE_LOCAL_MEM_TYPE,
        &CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        &CL_DEVICE_HOST_UNIFIED_MEMORY,
    ];
    own.into_iter().chain(Device::model_inputs()).chain(Device::pci_inputs())
}

/// Measures the report's devices one at a time. Also returns the drivers' crashes and hangs.
pub fn measure(
    report: &Report,
    settings: &Settings,
    probe: &Probe,
) -> Result<(Vec<DeviceResults>, Vec<Problem>)> {
    let free_on_host = host_memory::free();
    let mut plans = Vec::new();
    for device in report.selected(&settings.devices) {
        plans.push(DevicePlan::new(device, settings, free_on_host));
    }

    let mut results = Vec::new();
    let mut problems = Vec::new();
    // Each platform has a worker of its own, since two drivers' compilers may clash in one.
    for platform_plans in plans.chunk_by(|a, b| a.device.id.platform == b.device.id.platform) {
        let mut timings = Vec::new();
        for plan in platform_plans {
            timings.extend(plan.timings(settings.duration));
        }
        let (outcomes, faults) = probe.time(report, timings)?;
        // The outcomes are in the order of the timings, so each plan takes its own from the front.
        let mut outcomes = outcomes.into_iter();
        for plan in platform_plans {
            results.push(plan.evaluate(&mut outcomes));
        }
        problems.extend(faults);
    }
    Ok((results, problems))
}

/// The figures to measure on one device, each with its work.
struct DevicePlan<'a> {
    device: DeviceRef<'a>,
    workloads: Vec<(FigureKind, Box<dyn Workload>)>,
    is_cpu: bool,
}

/// Why the device cannot run our kernels. It must say so itself: if an answer is missing, the
/// kernels are tried.
fn obstacle(device: &DeviceProperties) -> Option<&'static str> {
    let host_is_big_endian = cfg!(target_endian = "big");
    if device.available.value() == Some(&false) {
        Some("it is not available")
    } else if device.compiler_available.value() == Some(&false) {
        Some("it has no compiler, so no kernel was run")
    } else if device.endian_little.value() == Some(&host_is_big_endian) {
        Some("its byte order is not the host's, so no kernel was run")
    } else {
        None
    }
}

/// The work that measures a figure, or `None` if the device does not claim what that needs.
fn workload(
    figure: FigureKind,
    device: DeviceRef,
    profile: DeviceProfile,
) -> Option<Box<dyn Workload>> {
    let properties = device.properties();
    if properties.available.value() == Some(&false) {
        return None;
    }
    let needs_kernel = !matches!(figure, FigureKind::ToDevice | FigureKind::FromDevice);
    if needs_kernel && obstacle(properties).is_some() {
        return None;
    }

    let arithmetic = |scalar| ArithmeticWorkload::new(scalar, profile, properties);
    let transfer =
        |direction| TransferWorkload { profile, direction, address: device.pci_address() };
    Some(match figure {
        FigureKind::Memory => Box::new(MemoryWorkload::new(profile)),
        FigureKind::Fp32 => Box::new(arithmetic(Scalar::Float)?),
        FigureKind::Fp64 => Box::new(arithmetic(Scalar::Double)?),
        FigureKind::Fp16 => Box::new(arithmetic(Scalar::Half)?),
        FigureKind::Int32 => Box::new(arithmetic(Scalar::Int)?),
        FigureKind::ToDevice => Box::new(transfer(Direction::ToDevice)),
        FigureKind::FromDevice => Box::new(transfer(Direction::FromDevice)),
        FigureKind::Latency => Box::new(LatencyWorkload),
    })
}

impl<'a> DevicePlan<'a> {
    fn new(
        device: DeviceRef<'a>,
        settings: &Settings,
        free_on_host: Option<u64>,
    ) -> DevicePlan<'a> {
        let profile = DeviceProfile::of(device.properties(), free_on_host);
        let mut workloads = Vec::new();
        for &figure in FigureKind::VARIANTS {
            if !settings.figures.is_empty() && !settings.figures.contains(&figure) {
                continue;
            }
            if let Some(workload) = workload(figure, device, profile) {
                workloads.push((figure, workload));
            }
        }
        DevicePlan { device, workloads, is_cpu: profile.is_cpu }
    }

    /// What the worker is to time: one entry for each workload.
    fn timings(&self, duration: Option<Duration>) -> Vec<(DeviceId, Timing)> {
        let mut timings = Vec::new();
        for (figure, workload) in &self.workloads {
            let work = workload.work();
            let is_on_host = self.is_cpu || matches!(work, Work::Copy(_));
            let usual_duration = if is_on_host { SAMPLING_ON_HOST } else { SAMPLING };
            let timing = Timing {
                name: figure.name().into(),
                work,
                sizes: workload.sizes(),
                warm_up: if timings.is_empty() { FIRST_WARM_UP } else { WARM_UP },
                duration: duration.unwrap_or(usual_duration),
            };
            timings.push((self.device.id, timing));
        }
        timings
    }

    /// Takes one outcome for each of its timings, verifies the work, and computes the figures.
    fn evaluate(&self, outcomes: &mut impl Iterator<Item = TimingOutcome>) -> DeviceResults {
        let mut results = DeviceResults {
            id: self.device.id,
            name: self.device.device.title(),
            obstacle: obstacle(self.device.properties()),
            figures: Vec::new(),
            link: None,
        };
        for ((figure, workload), outcome) in self.workloads.iter().zip(outcomes) {
            let result = match outcome {
                Ok(timed) => {
                    if let Evidence::Copy { link, .. } = timed.evidence {
                        results.link = results.link.or(link);
                    }
                    let unit = figure.property().unit;
                    let amount = workload.verified_amount(&timed);
                    amount.map(|amount| Measurement::of(&timed.samples, amount, unit))
                }
                Err(failure) => Err(Shortfall::Failed(failure)),
            };
            results.figures.push((*figure, result));
        }
        results
    }
}

impl DeviceResults {
    /// Whether any figure was measured.
    pub fn has_figures(&self) -> bool {
        self.figures.iter().any(|(_, result)| result.is_ok())
    }

    /// Whether any figure was tried and failed.
    pub fn lacks_figures(&self) -> bool {
        self.figures.iter().any(|(_, result)| result.is_err())
    }

    /// Adds the figures to the device's properties.
    pub fn record(&self, report: &mut Report) {
        let Ok(devices) = &mut report.platforms[self.id.platform].devices else { return };
        let properties = &mut devices[self.id.device].properties;
        for (figure, result) in &self.figures {
            properties.insert(figure.property(), figure::answer(result));
        }
        let Some(Link { present, greatest }) = self.link else { return };
        for (key, number) in [
            (&key::MEASURED_PCIE_LINK_SPEED, present.speed),
            (&key::MEASURED_PCIE_LINK_WIDTH, present.width),
            (&key::MEASURED_PCIE_MAX_LINK_SPEED, greatest.speed),
            (&key::MEASURED_PCIE_MAX_LINK_WIDTH, greatest.width),
        ] {
            properties.insert(key, Ok(Value::Number(number)));
        }
    }
}
