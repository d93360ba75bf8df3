//! Finds the handles of platforms and devices. Each worker needs its own, so unlike the other
//! tasks these are done again after a restart.

use super::Connection;
use super::identify::identify;
use crate::model::catalog::Owner;
use crate::model::plan::Plan;
use crate::model::report::DeviceId;
use crate::model::value::Failure;
use crate::probe::ffi::headers::{CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR};
use crate::probe::ffi::{ClDevice, ClLoader, ClPlatform, Driver, Info};
use crate::probe::protocol::{Reply, Step, Task, TaskSubject};
use crate::probe::sys::{Linking, file_of, peek};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The platforms and devices that this worker has listed.
#[derive(Default)]
pub struct ListedHandles {
    /// With the NULL platform last, if the plan has it.
    pub platforms: Vec<ClPlatform>,
    /// By the index of their platform.
    devices: BTreeMap<usize, Vec<ClDevice>>,
    /// By the address of each device.
    places: HashMap<usize, DeviceId>,
}

/// Platforms, each with its driver's file.
type Platforms = Result<Vec<(ClPlatform, Option<String>)>, Failure>;

/// OpenCL reports an empty list as an error with this code.
fn empty_if<T>(code: i32, listed: Result<Vec<T>, Failure>) -> Result<Vec<T>, Failure> {
    match listed {
        Err(Failure::Refused(refusal)) if refusal == code => Ok(Vec::new()),
        listed => listed,
    }
}

/// The file of a platform's driver.
///
/// Under a loader, an object starts with the address of its driver's table of functions. The
/// second slot is `clGetPlatformInfo`; the first may hold a tag.
fn library(platform: ClPlatform) -> Option<String> {
    let table = peek(platform.address())?;
    file_of(table).or_else(|| file_of(peek(table.checked_add(size_of::<usize>())?)?))
}

fn through_loader(loader: &ClLoader) -> Platforms {
    let mut platforms = empty_if(CL_PLATFORM_NOT_FOUND_KHR, loader.platforms())?;
    // A loader that reads both variables lists a confined driver twice.
    let filenames = std::env::var_os("OCL_ICD_FILENAMES");
    if filenames.is_some() && filenames == std::env::var_os("OCL_ICD_VENDORS") {
        let mut seen = HashSet::new();
        platforms.retain(|platform| seen.insert(platform.address()));
    }
    Ok(platforms.into_iter().map(|platform| (platform, library(platform))).collect())
}

/// As a loader does, this passes over a driver that does not load or refuses to list.
fn without_loader(libraries: &[String]) -> Platforms {
    let mut found = Vec::new();
    for name in libraries {
        let Ok(driver) = Driver::open(name, Linking::Eager) else { continue };
        let platforms = match driver.platforms() {
            None | Some(Err(Failure::Refused(_))) => continue,
            Some(listed) => listed?,
        };
        for platform in platforms {
            if driver.is_accepted(platform) {
                found.push((platform, library(platform).or_else(|| driver.file())));
            }
        }
    }
    Ok(found)
}

fn numbered(platform: usize, devices: Vec<ClDevice>) -> impl Iterator<Item = (DeviceId, ClDevice)> {
    let all = devices.into_iter().enumerate();
    all.map(move |(device, handle)| (DeviceId { platform, device }, handle))
}

/// Lists devices, unless that has failed before or is banned.
fn list(
    connection: &mut Connection,
    task: Task,
    work: impl FnOnce(&Connection, &Task) -> Result<Vec<ClDevice>, Failure>,
) -> Vec<ClDevice> {
    if matches!(connection.earlier_outcome(&task), Some(Err(_))) {
        return Vec::new();
    }
    let listed = empty_if(CL_DEVICE_NOT_FOUND, work(connection, &task));
    connection.saw(task, listed.clone().map(|devices| Reply::Count(devices.len())));
    listed.unwrap_or_default()
}

impl ListedHandles {
    /// Lists the platforms. Their devices come later, with `list_devices`.
    pub fn of_platforms(connection: &mut Connection, loader: Option<&ClLoader>) -> ListedHandles {
        let task = TaskSubject::Loader.task(Step::ListPlatforms);
        connection.calling(&task, "clGetPlatformIDs");
        let listed = if let Some(libraries) = &connection.job.without_loader {
            without_loader(libraries)
        } else if let Some(loader) = loader {
            through_loader(loader)
        } else {
            Ok(Vec::new())
        };
        let (mut platforms, outcome) = match listed {
            Ok(listed) => {
                let (platforms, libraries): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
                (platforms, Ok(Reply::Platforms(libraries)))
            }
            Err(failure) => (Vec::new(), Err(failure)),
        };
        connection.saw(task, outcome);
        let mut subjects = Vec::new();
        for (index, &platform) in platforms.iter().enumerate() {
            subjects.push((TaskSubject::Platform(index), Info::Platform(platform)));
        }
        identify(connection, Owner::Platform, &subjects);
        if connection.job.plan.null_platform && !platforms.is_empty() {
            platforms.extend(loader.map(ClLoader::null_platform));
        }
        ListedHandles { platforms, ..ListedHandles::default() }
    }

    pub fn wanted_platforms(&self, plan: &Plan) -> Vec<(usize, ClPlatform)> {
        let all = self.platforms.iter().copied().enumerate();
        all.filter(|&(index, _)| plan.wants_platform(index)).collect()
    }

    /// Lists the devices of each platform that the plan wants.
    pub fn list_devices(&mut self, connection: &mut Connection) {
        let mut subjects = Vec::new();
        for (index, platform) in self.wanted_platforms(&connection.job.plan) {
            let task = TaskSubject::Platform(index).task(Step::ListDevices);
            let devices = list(connection, task, |connection, task| {
                connection.calling(task, "clGetDeviceIDs");
                platform.devices()
            });
            for (id, device) in numbered(index, devices.clone()) {
                self.places.entry(device.address()).or_insert(id);
                subjects.push((TaskSubject::Device(id), Info::Device(device)));
            }
            self.devices.insert(index, devices);
        }
        identify(connection, Owner::Device, &subjects);
    }

    pub fn devices(&self, platform: usize) -> impl Iterator<Item = (DeviceId, ClDevice)> + use<> {
        numbered(platform, self.devices.get(&platform).cloned().unwrap_or_default())
    }

    /// The id of the device that has this handle.
    pub fn place(&self, address: usize) -> Option<DeviceId> {
        self.places.get(&address).copied()
    }

    /// A handle as text that is the same on each run, where we know what it stands for.
    pub fn describe(&self, address: usize) -> String {
        if address == 0 {
            return String::new();
        }
        if let Some(id) = self.place(address) {
            return id.to_string();
        }
        match self.platforms.iter().position(|platform| platform.address() == address) {
            Some(index) => index.to_string(),
            None => format!("{address:#x}"),
        }
    }
}

/// Lists the devices that AMD's driver can compile for. Only a special context has them.
pub fn offline_devices(
    connection: &mut Connection,
    index: usize,
    platform: ClPlatform,
) -> Vec<(DeviceId, ClDevice)> {
    let task = TaskSubject::Platform(index).task(Step::ListOffline);
    let devices = list(connection, task, |connection, task| {
        connection.calling(task, "clCreateContextFromType");
        let context = platform.offline_context()?;
        connection.calling(task, "clGetContextInfo");
        context.into_devices()
    });
    numbered(index, devices).collect()
}
