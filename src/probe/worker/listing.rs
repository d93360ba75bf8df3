//! Finds the handles of platforms and devices. Each worker needs its own, so unlike the other
//! tasks these are done again after a restart.

use super::Connection;
use super::identify::identify;
use crate::model::catalog::Owner;
use crate::model::plan::Plan;
use crate::model::report::DeviceId;
use crate::model::value::Failure;
use crate::probe::ffi::headers::{CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR};
use crate::probe::ffi::{Device, Driver, Info, Loader, Platform};
use crate::probe::protocol::{Reply, Step, Task, TaskSubject};
use crate::probe::sys::{Linking, file_of, peek};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Default)]
pub struct Handles {
    /// With the NULL platform last, if the plan has it.
    pub platforms: Vec<Platform>,
    devices: BTreeMap<usize, Vec<Device>>,
    /// By the address of each device.
    places: HashMap<usize, DeviceId>,
}

/// Platforms, each with its driver's file.
type Platforms = Result<Vec<(Platform, Option<String>)>, Failure>;

fn none_if<T>(code: i32, listed: Result<Vec<T>, Failure>) -> Result<Vec<T>, Failure> {
    if listed.as_ref().err() == Some(&Failure::Refused(code)) { Ok(Vec::new()) } else { listed }
}

/// Under a loader, an object starts with the address of its driver's table of functions. The
/// second slot is `clGetPlatformInfo`; the first may hold a tag.
fn library(platform: Platform) -> Option<String> {
    let table = peek(platform.address())?;
    file_of(table).or_else(|| file_of(peek(table.checked_add(size_of::<usize>())?)?))
}

fn through_loader(loader: &Loader) -> Platforms {
    let mut platforms = none_if(CL_PLATFORM_NOT_FOUND_KHR, loader.platforms())?;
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
        let accepted = platforms.into_iter().filter(|&platform| driver.is_accepted(platform));
        found.extend(accepted.map(|it| (it, library(it).or_else(|| driver.file()))));
    }
    Ok(found)
}

fn numbered(platform: usize, devices: Vec<Device>) -> impl Iterator<Item = (DeviceId, Device)> {
    let all = devices.into_iter().enumerate();
    all.map(move |(device, handle)| (DeviceId { platform, device }, handle))
}

/// Lists devices, unless that has failed before or is banned.
fn list(
    connection: &mut Connection,
    task: Task,
    work: impl FnOnce(&Connection, &Task) -> Result<Vec<Device>, Failure>,
) -> Vec<Device> {
    if matches!(connection.earlier_outcome(&task), Some(Err(_))) {
        return Vec::new();
    }
    let listed = none_if(CL_DEVICE_NOT_FOUND, work(connection, &task));
    connection.saw(task, listed.clone().map(|devices| Reply::Count(devices.len())));
    listed.unwrap_or_default()
}

impl Handles {
    pub fn of_platforms(connection: &mut Connection, loader: Option<&Loader>) -> Handles {
        let task = TaskSubject::Loader.task(Step::ListPlatforms);
        connection.calling(&task, "clGetPlatformIDs");
        let listed = match &connection.job.without_loader {
            Some(libraries) => without_loader(libraries),
            None => loader.map_or(Ok(Vec::new()), through_loader),
        };
        let libraries = |all: Vec<_>| all.into_iter().map(|(_, library)| library).collect();
        connection.saw(task, listed.clone().map(libraries).map(Reply::Platforms));
        let mut platforms: Vec<_> = listed.into_iter().flatten().map(|(it, _)| it).collect();
        let subjects = platforms.iter().enumerate();
        let subjects =
            subjects.map(|(index, &it)| (TaskSubject::Platform(index), Info::Platform(it)));
        identify(connection, Owner::Platform, &subjects.collect::<Vec<_>>());
        if connection.job.plan.null_platform && !platforms.is_empty() {
            platforms.extend(loader.map(Loader::null_platform));
        }
        Handles { platforms, ..Handles::default() }
    }

    pub fn wanted_platforms(&self, plan: &Plan) -> Vec<(usize, Platform)> {
        let all = self.platforms.iter().copied().enumerate();
        all.filter(|&(index, _)| plan.wants_platform(index)).collect()
    }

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

    pub fn devices(&self, platform: usize) -> impl Iterator<Item = (DeviceId, Device)> + use<> {
        numbered(platform, self.devices.get(&platform).cloned().unwrap_or_default())
    }

    pub fn place(&self, address: usize) -> Option<DeviceId> {
        self.places.get(&address).copied()
    }

    /// A handle as text that is the same on each run, where we know what it stands for.
    pub fn describe(&self, address: usize) -> String {
        if address == 0 {
            return String::new();
        }
        let platform = || self.platforms.iter().position(|platform| platform.address() == address);
        let place = self.place(address).map(|id| id.to_string());
        place.or_else(|| Some(platform()?.to_string())).unwrap_or(format!("{address:#x}"))
    }
}

pub fn offline_devices(
    connection: &mut Connection,
    index: usize,
    platform: Platform,
) -> Vec<(DeviceId, Device)> {
    let task = TaskSubject::Platform(index).task(Step::ListOffline);
    let devices = list(connection, task, |connection, task| {
        connection.calling(task, "clCreateContextFromType");
        let context = platform.offline_context()?;
        connection.calling(task, "clGetContextInfo");
        context.into_devices()
    });
    numbered(index, devices).collect()
}
