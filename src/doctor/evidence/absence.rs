//! A device that should be there on Linux, and is not.

use super::drivers::{has_makers_runtime, has_runtime, is_idleness_odd, is_wanted, working_twin};
use super::{observed, rusticl_variable, variables};
use crate::doctor::facts::{
    Change, DeviceFacts, DriverStatus, DriverTrial, Facts, Failed, FailedLoad, Gpu,
    RegisteredDriver,
};
use crate::host::Host;
use crate::knowledge::libraries::stem;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;
use crate::model::report::ProblemKind;

/// With these, a driver speaks of a failed open without naming the file.
const REFUSAL_WORDS: [&str; 6] =
    ["permission", "denied", "not permitted", "to open", "not open", "can't open"];

/// A GPU without a device, or a driver without a usable one.
#[derive(Clone)]
pub struct Absence<'a> {
    pub facts: &'a Facts,
    pub host: &'a Host,
    /// `None` if all that we have is a driver without a usable device.
    pub gpu: Option<&'a Gpu>,
    /// The drivers that load and should offer it.
    pub drivers: Vec<&'a RegisteredDriver>,
}

/// Whether the driver was seen to open, or to fail to open, a node for this GPU.
fn touches(driver: &RegisteredDriver, gpu: &Gpu) -> bool {
    let is_its_node = |path: &String| {
        let is_vendors = match gpu.vendor {
            Vendor::Nvidia => path.starts_with("/dev/nvidia"),
            Vendor::Amd => path.starts_with("/dev/kfd"),
            Vendor::Intel => false,
            _ => path.starts_with("/dev/mali"),
        };
        is_vendors || gpu.node.as_ref() == Some(path)
    };
    let opened = driver.trial.watch.iter().flat_map(|watch| &watch.opened_nodes);
    let failed = observed::failed_calls(&driver.trial).map(|call| &call.path);
    opened.chain(failed).any(is_its_node)
}

/// Whether it is the runtime of the GPU's maker, or an unknown one that is seen to be meant for it.
fn is_own_driver(facts: &Facts, driver: &RegisteredDriver, gpu: &Gpu) -> bool {
    match driver.runtime() {
        Some(runtime) => runtime.vendor() == Some(gpu.vendor),
        None => touches(driver, gpu) || facts.devices_of(driver).any(|device| gpu.may_be(device)),
    }
}

/// Mesa's drivers are often installed and idle, so each needs a sign that it is meant for the GPU.
fn is_mesa_driver_for(facts: &Facts, driver: &RegisteredDriver, gpu: &Gpu) -> bool {
    match driver.runtime() {
        Some(Runtime::Rusticl) => {
            gpu.mesa_driver().is_some_and(|name| rusticl_variable::is_enabled(facts, name))
        }
        Some(Runtime::Clover) => {
            gpu.is_served_by(Runtime::Clover) && observed::has_failure(&driver.trial)
        }
        _ => false,
    }
}

fn serves_missing_gpu(facts: &Facts, driver: &RegisteredDriver) -> bool {
    let Some(runtime) = driver.runtime() else { return false };
    facts.missing_gpus().iter().any(|gpu| gpu.is_served_by(runtime))
}

impl<'a> Absence<'a> {
    pub fn of_gpu(facts: &'a Facts, host: &'a Host, gpu: &'a Gpu) -> Absence<'a> {
        let loaded = || facts.drivers.iter().filter(|driver| facts.is_loaded(driver));
        let mut drivers: Vec<_> =
            loaded().filter(|driver| is_own_driver(facts, driver, gpu)).collect();
        if drivers.is_empty() && !has_makers_runtime(facts, gpu) {
            drivers.extend(loaded().filter(|driver| is_mesa_driver_for(facts, driver, gpu)));
        }
        Absence { facts, host, gpu: Some(gpu), drivers }
    }

    /// `None` if the driver's devices work, or it is rightly idle.
    pub fn of_driver(
        facts: &'a Facts,
        host: &'a Host,
        driver: &'a RegisteredDriver,
    ) -> Option<Absence<'a>> {
        let lacks_device = match facts.status(driver) {
            // A driver that has a GPU to offer is asked about under that GPU.
            DriverStatus::NoDevice => {
                is_idleness_odd(facts, driver) && !serves_missing_gpu(facts, driver)
            }
            DriverStatus::Faulty(_) => facts.is_loaded(driver),
            _ => facts.devices_of(driver).any(|device| !device.is_usable()),
        };
        if !lacks_device {
            return None;
        }
        Some(Absence { facts, host, gpu: None, drivers: vec![driver] })
    }

    pub fn concerns(&self, driver: &RegisteredDriver) -> bool {
        self.drivers.iter().any(|own| std::ptr::eq(*own, driver))
    }

    /// The first of its drivers that is of this runtime.
    pub fn driver(&self, runtime: Runtime) -> Option<&'a RegisteredDriver> {
        self.drivers.iter().copied().find(|driver| driver.runtime() == Some(runtime))
    }

    pub fn vendor(&self) -> Vendor {
        self.gpu.map_or(Vendor::Other, |gpu| gpu.vendor)
    }

    pub fn trials(&self) -> impl Iterator<Item = &'a DriverTrial> {
        self.drivers.iter().map(|driver| &driver.trial)
    }

    /// Its drivers' own words, as evidence.
    pub fn printed(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for trial in self.trials() {
            let own = observed::quotable_output(trial).into_iter();
            let own = own.filter(|line| !self.is_about_another_gpu(line));
            lines.extend(own.map(|line| observed::quote(trial, line)));
        }
        lines
    }

    /// Whether a driver's line names one of the machine's GPUs, and not this one.
    fn is_about_another_gpu(&self, line: &str) -> bool {
        let Some(own) = self.gpu else { return false };
        !observed::names_gpu(line, own)
            && self.facts.gpus.iter().any(|gpu| observed::names_gpu(line, gpu))
    }

    /// The lines in which its drivers seem to say that something is wrong, unless they say it of
    /// another GPU.
    pub fn complaints(&self) -> Vec<(&'a DriverTrial, &'a String)> {
        let of_trial = |trial| observed::complaints(trial).map(move |line| (trial, line));
        self.trials()
            .flat_map(of_trial)
            .filter(|(_, line)| !self.is_about_another_gpu(line))
            .collect()
    }

    /// The devices that are listed but do not work. A GPU that is missing has none: those of its
    /// driver are other GPUs.
    pub fn unusable_devices(&self) -> Vec<&'a DeviceFacts> {
        if self.gpu.is_some() {
            return Vec::new();
        }
        let devices = self.drivers.iter().flat_map(|driver| self.facts.devices_of(driver));
        devices.filter(|device| !device.is_usable()).collect()
    }

    /// The lines of those devices' build logs.
    pub fn build_log(&self) -> Vec<&'a String> {
        self.unusable_devices().into_iter().flat_map(|device| &device.build_log).collect()
    }

    /// Whether a driver or its build log says what is wrong, and that is not this file. Drivers fail
    /// to open many files that they can do without, so their words are the better evidence.
    pub fn words_point_away_from(&self, path: &str) -> bool {
        let (complaints, build_log) = (self.complaints(), self.build_log());
        let names_it = |line: &String| line.contains(stem(path));
        let fits = |line: &String| names_it(line) || observed::mentions(line, &REFUSAL_WORDS);
        let has_words = !complaints.is_empty() || !build_log.is_empty();
        has_words
            && !complaints.iter().any(|(_, line)| fits(line))
            && !build_log.into_iter().any(names_it)
    }

    /// The libraries that its drivers failed to load while they ran.
    pub fn failed_loads(&self) -> Vec<(&'a DriverTrial, &'a FailedLoad)> {
        let of_trial = |trial| observed::failed_loads(trial).map(move |load| (trial, load));
        self.trials().flat_map(of_trial).collect()
    }

    /// The system calls of its drivers that failed.
    pub fn failed_calls(&self) -> Vec<(&'a DriverTrial, &'a Failed)> {
        let of_trial = |trial| observed::failed_calls(trial).map(move |call| (trial, call));
        self.trials().flat_map(of_trial).collect()
    }

    /// The nodes without which the GPU's runtime cannot work.
    pub fn needed_nodes(&self) -> Vec<&'a str> {
        let Some(gpu) = self.gpu else { return Vec::new() };
        let mut nodes = Vec::from_iter(gpu.node.as_deref());
        match (gpu.vendor, gpu.kernel_driver.as_deref()) {
            (Vendor::Nvidia, None | Some("nvidia")) => {
                nodes.extend(["/dev/nvidiactl", "/dev/nvidia-uvm"]);
            }
            (Vendor::Amd, None | Some("amdgpu")) if has_runtime(self.facts, Runtime::Rocm) => {
                nodes.push("/dev/kfd");
            }
            _ => {}
        }
        nodes
    }

    /// The first of those nodes that a device cgroup keeps this process from.
    pub fn fenced_node(&self) -> Option<&'a str> {
        let is_fenced = |path: &&str| {
            let error = self.host.nodes.get(*path).and_then(|node| node.error.as_ref());
            error.is_some_and(|error| error.is(&["EPERM"]))
        };
        self.needed_nodes().into_iter().find(is_fenced)
    }

    /// Whether a node that a driver tried may be the one for this device. The nodes of other GPUs
    /// are not, nor is the display's, which a runtime can do without.
    pub fn may_need_node(&self, path: &str) -> bool {
        let owns_it = |gpu: &Gpu| gpu.node.as_deref() == Some(path);
        if let Some(gpu) = self.gpu {
            // In a container, the link in by-path may be a node of its own, with another group.
            let link = gpu.pci.as_ref().map(|pci| format!("{}-render", pci.address));
            if owns_it(gpu) || link.is_some_and(|link| path.ends_with(&link)) {
                return true;
            }
        }
        if !path.starts_with("/dev/") || self.facts.gpus.iter().any(owns_it) {
            return false;
        }
        if self.is_of_cpu() && observed::is_gpu_node(path) {
            return false;
        }
        if self.gpu.is_some_and(|gpu| gpu.node.is_some()) {
            return !path.starts_with("/dev/dri") && !path.starts_with("/dev/nvidia");
        }
        !path.starts_with("/dev/dri/card")
    }

    /// Whether its drivers are idle, and have neither a GPU here nor a device that was asked for.
    pub fn lacks_hardware(&self) -> bool {
        let is_idle = |driver: &&RegisteredDriver| {
            matches!(self.facts.status(driver), DriverStatus::NoDevice)
                && !is_wanted(self.facts, driver.runtime())
        };
        self.gpu.is_none() && self.drivers.iter().all(is_idle)
    }

    /// A card of the same model that has a device, which shows that this one could too.
    pub fn working_twin(&self) -> Option<&'a Gpu> {
        working_twin(self.facts, self.gpu?)
    }

    /// Whether another GPU of the same maker has a device.
    pub fn has_working_sibling(&self) -> bool {
        self.gpu.is_some_and(|gpu| self.facts.has_gpu_device_of(gpu.vendor))
    }

    /// Whether the device that is wanted is no GPU.
    fn is_of_cpu(&self) -> bool {
        let unusable = self.unusable_devices();
        if !unusable.is_empty() {
            return unusable.iter().all(|device| !device.is_gpu);
        }
        let is_for_cpu = |trial: &DriverTrial| {
            observed::is_cpu_runtime(trial)
                || trial.runtime() == Some(Runtime::Rusticl) && self.facts.missing_gpus().is_empty()
        };
        self.gpu.is_none() && self.trials().all(is_for_cpu)
    }

    /// Whether one of its drivers crashes or the device is unusable, which is a finding of its own.
    pub fn has_symptom(&self) -> bool {
        let is_faulty = |driver: &&RegisteredDriver| {
            matches!(self.facts.status(driver), DriverStatus::Faulty(_))
        };
        self.drivers.iter().any(is_faulty) || !self.unusable_devices().is_empty()
    }

    /// The first of its drivers that crashes.
    pub fn crashing_driver(&self) -> Option<&'a RegisteredDriver> {
        self.drivers.iter().copied().find(|driver| match self.facts.status(driver) {
            DriverStatus::Faulty(problem) => problem.kind == ProblemKind::Crash,
            _ => false,
        })
    }

    /// Whether the change was seen to bring the device.
    pub fn is_mended_by(&self, change: &Change) -> bool {
        match self.gpu {
            Some(gpu) => variables::brings_gpu(self.facts, change, gpu),
            None => self.trials().any(|trial| variables::helps_driver(self.facts, change, trial)),
        }
    }
}
