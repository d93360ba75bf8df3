//! All that `doctor` shows. Its JSON is this structure.

use super::program::{self, ProgramRow};
use crate::doctor::causes::Cause;
use crate::doctor::evidence::drivers::is_wanted;
use crate::doctor::evidence::variables::{Removed, cure_of_driver};
use crate::doctor::facts::{DeviceFacts, DriverStatus, Facts, MappedGpu, RegisteredDriver};
use crate::doctor::system::{Case, System};
use crate::finding::Finding;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::variables::{DIRECTORIES, GENERAL};
use crate::knowledge::vendor::Vendor;
use crate::model::report::ProblemKind;
use crate::model::text::count;
use serde::Serialize;
use std::collections::BTreeMap;

/// Goes up only when a key changes its meaning or goes away.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Diagnosis {
    format: u32,
    pub version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<ProgramRow>,
    pub loader: Option<LoaderRow>,
    pub environment: BTreeMap<String, String>,
    pub drivers: Vec<DriverRow>,
    pub gpus: Vec<GpuRow>,
    pub findings: Vec<Finding>,
    /// The system, its kernel and what confines us, which a reader of a bug report asks first.
    pub system: String,
    #[serde(skip)]
    pub are_gpus_known: bool,
    /// What continues a line in the shell that the commands are for.
    #[serde(skip)]
    pub shell_escape: char,
}

#[derive(Serialize)]
pub struct LoaderRow {
    pub path: String,
    pub kind: &'static str,
    pub version: Option<String>,
    pub opencl_version: Option<String>,
    pub directory: Option<String>,
}

#[derive(Serialize)]
pub struct DriverRow {
    pub source: String,
    pub library: String,
    #[serde(rename = "fate")]
    status: &'static str,
    pub detail: String,
    pub devices: Vec<DeviceRow>,
}

#[derive(Serialize)]
pub struct GpuRow {
    pub name: String,
    address: Option<String>,
    pub kernel_driver: Option<String>,
    pub display_only: bool,
    pub devices: Vec<DeviceRow>,
    pub guess: bool,
}

#[derive(Serialize)]
pub struct DeviceRow {
    pub id: String,
    name: String,
    pub title: String,
    pub kernel: KernelRun,
}

/// What came of doctor's kernel on a device.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum KernelRun {
    Ran,
    Failed,
    /// The device takes no work at present.
    Unavailable,
    /// The device has no compiler, or the facts come from a release that launched nothing.
    NotShown,
}

impl Diagnosis {
    pub fn of(case: &Case) -> Diagnosis {
        let (program, mut findings) = (ProgramRow::of(case), program::findings(case));
        let case = program::shown_case(case);
        let facts = &case.facts;
        let redact = |text: &mut String| *text = facts.privacy.show(text);
        for Finding { summary, evidence, fixes, .. } in &mut findings {
            evidence.iter_mut().chain([summary]).for_each(redact);
            for fix in fixes {
                redact(&mut fix.advice);
                fix.outcome.iter_mut().chain(&mut fix.lasting).for_each(redact);
            }
        }
        let mut environment = facts.variables.clone();
        environment
            .retain(|name, _| !GENERAL.iter().chain(&DIRECTORIES).any(|general| general == name));
        environment.values_mut().for_each(redact);
        Diagnosis {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            program,
            loader: loader_row(facts),
            environment,
            drivers: facts.drivers.iter().map(|driver| driver_row(facts, driver)).collect(),
            gpus: facts.mapping().iter().map(|mapped| gpu_row(facts, mapped)).collect(),
            findings,
            system: facts.privacy.show(&case.description()),
            are_gpus_known: facts.are_gpus_known,
            shell_escape: if matches!(case.system, System::Windows(_)) { '`' } else { '\\' },
        }
    }

    /// Accepts the findings of this cause.
    pub fn allow(&mut self, cause: Cause) {
        for finding in self.findings.iter_mut().filter(|finding| finding.id == cause.id()) {
            finding.allowed = true;
        }
    }

    pub fn has(&self, cause: Cause) -> bool {
        self.findings.iter().any(|finding| finding.id == cause.id())
    }

    /// Whether it gives status 1.
    pub fn fails(&self, strict: bool) -> bool {
        self.findings.iter().any(|finding| finding.fails(strict))
    }
}

fn loader_row(facts: &Facts) -> Option<LoaderRow> {
    let (loader, search) = (&facts.loader, facts.loader.search.as_ref());
    let directory = search.and_then(|search| search.directory_in_use.as_ref());
    Some(LoaderRow {
        path: facts.privacy.show(loader.path.as_ref()?),
        kind: match search {
            Some(search) if search.is_ocl_icd => "ocl-icd",
            Some(_) => "khronos",
            None => "direct",
        },
        version: loader.version.clone(),
        opencl_version: loader.opencl_version.map(|(major, minor)| format!("{major}.{minor}")),
        directory: directory.map(|path| facts.privacy.show(path)),
    })
}

fn device_row(facts: &Facts, device: &DeviceFacts) -> DeviceRow {
    let kernel = if device.has_run {
        KernelRun::Ran
    } else if device.has_failed() {
        KernelRun::Failed
    } else if device.is_usable() {
        KernelRun::NotShown
    } else {
        KernelRun::Unavailable
    };
    DeviceRow {
        id: device.id.clone(),
        name: facts.privacy.show(&device.name),
        title: facts.privacy.show(device.title()),
        kernel,
    }
}

/// The fate and its detail, for a driver whose devices are all listed.
fn fate_of_devices(devices: &[DeviceRow]) -> (&'static str, String) {
    let number = |kernel| devices.iter().filter(|device| device.kernel == kernel).count();
    let (all, ran) = (count(devices.len(), "device"), number(KernelRun::Ran));
    let fate = if number(KernelRun::Failed) > 0 {
        "faulty"
    } else if number(KernelRun::Unavailable) == devices.len() {
        "unavailable"
    } else {
        "works"
    };
    let detail = if ran == devices.len() {
        format!("works, with {all}")
    } else if ran > 0 {
        format!("lists {all}, and a kernel ran on {ran}")
    } else if fate == "faulty" {
        format!("lists {all}, but no kernel ran")
    } else {
        format!("lists {all}; whether a kernel runs is not shown")
    };
    (fate, detail)
}

fn driver_row(facts: &Facts, driver: &RegisteredDriver) -> DriverRow {
    let mut devices: Vec<_> =
        facts.devices_of(driver).map(|device| device_row(facts, device)).collect();
    let status = facts.status(driver);
    if matches!(status, DriverStatus::MalformedIcdFile(_) | DriverStatus::Duplicate(_)) {
        devices.clear();
    }
    let (status, mut detail) = match status {
        DriverStatus::Works => fate_of_devices(&devices),
        DriverStatus::NoDevice => ("no-device", idleness(facts, driver).into()),
        DriverStatus::MalformedIcdFile(defect) => {
            ("dropped", format!("dropped: its registration {defect}"))
        }
        DriverStatus::Unloadable(error) => ("dropped", format!("dropped: {error}")),
        DriverStatus::Rejected(rejection) => {
            ("dropped", format!("dropped: {}", rejection.reason()))
        }
        DriverStatus::Duplicate(first) => {
            ("duplicate", format!("the same library as in {}", first.source))
        }
        DriverStatus::Faulty(problem) if problem.kind == ProblemKind::Clash => {
            ("clash", "works alone, but fails beside another driver".into())
        }
        DriverStatus::Faulty(problem) => {
            ("faulty", format!("fails in {}", problem.call.as_deref().unwrap_or("its own thread")))
        }
        DriverStatus::Displaced => {
            let alone = count(driver.trial.device_count(), "device");
            ("clash", format!("has {alone} alone, but {} beside the others", devices.len()))
        }
    };
    if cure_of_driver(facts, driver).is_some_and(|removal| removal.removed == Removed::Layer) {
        detail = "works without the layer".into();
    }
    DriverRow {
        source: facts.privacy.show(&driver.source.to_string()),
        library: facts.privacy.show(&driver.trial.library),
        status,
        detail: facts.privacy.show(&detail),
        devices,
    }
}

/// Why a driver that loads has no device, as far as the machine's GPUs tell.
fn idleness(facts: &Facts, driver: &RegisteredDriver) -> &'static str {
    let Some(runtime) = driver.runtime() else { return "loads, but offers no device" };
    let has_its_gpu = facts.gpus.iter().any(|gpu| gpu.is_served_by(runtime));
    if is_wanted(facts, Some(runtime)) || has_its_gpu {
        "loads, but offers no device"
    } else if runtime == Runtime::Rusticl {
        "has no GPU here, and is not enabled for the processor"
    } else if runtime.vendor().is_some() || facts.gpus.is_empty() {
        "has no hardware here"
    } else {
        "does not drive this machine's GPU"
    }
}

fn gpu_row(facts: &Facts, MappedGpu { gpu, devices, guess }: &MappedGpu) -> GpuRow {
    GpuRow {
        name: gpu.label(),
        address: gpu.pci.as_ref().map(|pci| pci.address.clone()),
        kernel_driver: gpu.kernel_driver.clone(),
        display_only: gpu.vendor == Vendor::Other && devices.is_empty(),
        devices: devices.iter().map(|device| device_row(facts, device)).collect(),
        guess: *guess,
    }
}
