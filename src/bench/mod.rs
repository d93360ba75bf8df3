//! Measures what a device delivers.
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
use profile::DeviceProfile;
use std::time::Duration;

/// An idle device takes a while to raise its clocks, so its first figure waits longer.
const FIRST_WARM_UP: Duration = Duration::from_millis(200);
const WARM_UP: Duration = Duration::from_millis(30);
const SAMPLING: Duration = Duration::from_millis(100);
/// Other programs use the host's cores and memory too, so samples that depend on them vary more.
const SAMPLING_ON_HOST: Duration = Duration::from_millis(300);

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
    /// What the device says of itself that rules some figures out.
    obstacle: Option<&'static str>,
    outcomes: Vec<(FigureKind, FigureResult)>,
    link: Option<Link>,
}

/// The properties from which the work is chosen.
pub fn inputs() -> impl Iterator<Item = &'static Property> {
    use key::*;
    let own: [&Property; 20] = [
        &CL_DEVICE_NAME,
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
    own.into_iter().chain(Device::pci_inputs())
}

/// Measures the report's devices one at a time. Also returns the drivers' crashes and hangs.
pub fn measure(
    report: &Report,
    settings: &Settings,
    probe: &Probe,
) -> Result<(Vec<DeviceResults>, Vec<Problem>)> {
    let free_on_host = host_memory::free();
    let selected = report.selected(&settings.devices);
    let plans: Vec<_> = selected.map(|at| DevicePlan::new(at, settings, free_on_host)).collect();
    let (mut measured, mut problems) = (Vec::new(), Vec::new());
    // Each platform has a worker of its own, since two drivers' compilers may clash in one.
    for plans in plans.chunk_by(|a, b| a.at.id.platform == b.at.id.platform) {
        let timings = plans.iter().flat_map(|plan| plan.timings(settings.duration)).collect();
        let (outcomes, faults) = probe.time(report, timings)?;
        let mut outcomes = outcomes.into_iter();
        measured.extend(plans.iter().map(|plan| plan.judge(&mut outcomes)));
        problems.extend(faults);
    }
    Ok((measured, problems))
}

struct DevicePlan<'a> {
    at: DeviceRef<'a>,
    workloads: Vec<(FigureKind, Box<dyn Workload>)>,
    is_cpu: bool,
}

/// Only a plain "no" excuses a device.
fn obstacle(device: &DeviceProperties) -> Option<&'static str> {
    if device.available.value() == Some(&false) {
        Some("it is not available")
    } else if device.compiler_available.value() == Some(&false) {
        Some("it has no compiler, so no kernel was run")
    } else if device.endian_little.value() == Some(&cfg!(target_endian = "big")) {
        Some("its byte order is not the host's, so no kernel was run")
    } else {
        None
    }
}

/// `None` if the device does not claim what the figure needs.
fn workload(
    figure: FigureKind,
    at: DeviceRef,
    profile: DeviceProfile,
) -> Option<Box<dyn Workload>> {
    let device = at.properties();
    let arithmetic = |scalar| ArithmeticWorkload::new(scalar, profile, device);
    let transfer =
        |direction| transfer::TransferWorkload { profile, direction, address: at.pci_address() };
    Some(match figure {
        _ if device.available.value() == Some(&false) => return None,
        FigureKind::ToDevice => Box::new(transfer(Direction::ToDevice)),
        FigureKind::FromDevice => Box::new(transfer(Direction::FromDevice)),
        _ if obstacle(device).is_some() => return None,
        FigureKind::Memory => Box::new(memory::MemoryWorkload::new(profile)),
        FigureKind::Fp32 => Box::new(arithmetic(Scalar::Float)?),
        FigureKind::Fp64 => Box::new(arithmetic(Scalar::Double)?),
        FigureKind::Fp16 => Box::new(arithmetic(Scalar::Half)?),
        FigureKind::Int32 => Box::new(arithmetic(Scalar::Int)?),
        FigureKind::Latency => Box::new(latency::LatencyWorkload),
    })
}

impl<'a> DevicePlan<'a> {
    fn new(at: DeviceRef<'a>, settings: &Settings, free_on_host: Option<u64>) -> DevicePlan<'a> {
        let profile = DeviceProfile::of(at.properties(), free_on_host);
        let workloads = FigureKind::ALL
            .iter()
            .filter(|figure| settings.figures.is_empty() || settings.figures.contains(figure))
            .filter_map(|&figure| Some((figure, workload(figure, at, profile)?)))
            .collect();
        DevicePlan { at, workloads, is_cpu: profile.is_cpu }
    }

    fn timings(&self, duration: Option<Duration>) -> impl Iterator<Item = (DeviceId, Timing)> {
        self.workloads.iter().enumerate().map(move |(index, (figure, workload))| {
            let work = workload.work();
            let is_on_host = self.is_cpu || matches!(work, Work::Copy(_));
            let timing = Timing {
                name: figure.name().into(),
                work,
                sizes: workload.sizes(),
                warm_up: if index == 0 { FIRST_WARM_UP } else { WARM_UP },
                duration: duration.unwrap_or(if is_on_host { SAMPLING_ON_HOST } else { SAMPLING }),
            };
            (self.at.id, timing)
        })
    }

    /// Takes the outcome of each of its timings.
    fn judge(&self, timed: &mut impl Iterator<Item = TimingOutcome>) -> DeviceResults {
        let (mut outcomes, mut link) = (Vec::new(), None);
        for ((figure, workload), timed) in self.workloads.iter().zip(timed) {
            let outcome = timed.map_err(Shortfall::Failed).and_then(|timed| {
                if let Evidence::Copy { link: seen, .. } = timed.evidence {
                    link = link.or(seen);
                }
                let amount = workload.verified_amount(&timed)?;
                Ok(Measurement::of(&timed.samples, amount, figure.property().unit))
            });
            outcomes.push((*figure, outcome));
        }
        let (name, obstacle) = (self.at.device.name().into(), obstacle(self.at.properties()));
        DeviceResults { id: self.at.id, name, obstacle, outcomes, link }
    }
}

impl DeviceResults {
    pub fn has_figures(&self) -> bool {
        self.outcomes.iter().any(|(_, outcome)| outcome.is_ok())
    }

    pub fn lacks_figures(&self) -> bool {
        self.outcomes.iter().any(|(_, outcome)| outcome.is_err())
    }

    /// Adds the figures to the device's properties.
    pub fn record(&self, report: &mut Report) {
        let Ok(devices) = &mut report.platforms[self.id.platform].devices else { return };
        let properties = &mut devices[self.id.device].properties;
        for (figure, outcome) in &self.outcomes {
            properties.insert(figure.property(), figure::answer(outcome));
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
