//! The process that loads the drivers. It makes the quick calls one by one, and then the slow
//! ones, which need a context, side by side.

mod connection;
mod contexts;
mod device_work;
mod identify;
mod inspection;
mod listing;
mod null_behavior;
mod nvml;
mod queries;
mod timings;
mod trial;

use super::ffi::{ClDevice, ClLoader, ClPlatform, Context, Info};
use super::protocol::{self, Reply, Step, TaskSubject};
use super::sys;
use crate::model::catalog::{
    DeviceProperties, LoaderProperties, Owner, PlatformProperties, Properties,
};
use crate::model::report::Scope;
use connection::Connection;
use listing::ListedHandles;
use queries::Queries;
use std::io;

/// Does the supervisor's job. The contexts are released only after the supervisor has every answer.
pub fn main() -> io::Result<()> {
    let mut connection = Connection::open()?;
    super::imitate::start_if_requested();
    let mut contexts = Vec::new();
    if let Some(library) = &connection.job.inspect {
        inspection::inspect(&connection, library);
    } else if connection.job.asks_nvml {
        nvml::ask(&connection);
    } else {
        let loader = open_loader(&connection);
        if connection.job.without_loader.is_some() {
            // Any call of the loader, even to ask its name, would load every driver.
            contexts = follow_plan(&mut connection, None);
        } else if loader.is_some() {
            contexts = follow_plan(&mut connection, loader.as_ref());
        }
    }
    if !connection.job.idle.is_zero() {
        connection.flush();
        std::thread::sleep(connection.job.idle);
    }
    sys::flush_c_streams();
    // The teardown should be orderly even if nobody waits for it: NVIDIA's driver takes longer to
    // clean up after a kill, and holds up the next program meanwhile.
    sys::outlive_supervisor(protocol::TEARDOWN);
    connection.done();
    drop(contexts);
    Ok(())
}

/// Opens the loader, and tells the supervisor which it is or why there is none.
fn open_loader(connection: &Connection) -> Option<ClLoader> {
    let task = TaskSubject::Loader.task(Step::OpenLoader);
    connection.calling(&task, sys::OPEN_FUNCTION);
    let opened = ClLoader::open();
    let reply = match &opened {
        Ok(loader) => Reply::Loader { path: loader.path.clone(), version: loader.version },
        Err(error) => Reply::NoLoader(error.clone()),
    };
    connection.finished(task, Ok(reply));
    opened.ok()
}

/// A device that the plan wants, with the handles that calls on it need.
#[derive(Clone, Copy)]
struct ListedDevice {
    subject: TaskSubject,
    platform: ClPlatform,
    handle: ClDevice,
}

/// Asks for everything in the plan. Returns the contexts that are still to be released.
fn follow_plan(connection: &mut Connection, loader: Option<&ClLoader>) -> Vec<Context> {
    let mut handles = ListedHandles::of_platforms(connection, loader);
    let devices = query_platforms(connection, &mut handles);
    let (connection, handles) = (&*connection, &handles);
    let plan = &connection.job.plan;

    let for_online = plan.wanted(Owner::Device);
    let mut for_offline = for_online.clone();
    for_offline.retain(|property| property.offline || plan.scope > Scope::Promised);
    let mut asked = Vec::new();
    for &device in &devices {
        let subject = device.subject;
        let is_offline = matches!(subject, TaskSubject::Offline(_));
        let wanted = if is_offline { &for_offline } else { &for_online };
        let queries = Queries { connection, handles, subject, info: Info::Device(device.handle) };
        asked.push((device, wanted, queries.ask::<DeviceProperties>(wanted)));
    }

    let mut slow = Vec::new();
    for (device, wanted, properties) in asked {
        slow.extend(device_work::work(connection, device, wanted, &properties));
    }
    if let Some(loader) = loader {
        query_loader(connection, handles, loader);
        if plan.null_behavior {
            slow.extend(null_behavior::work(connection, handles, loader.null_platform()));
        }
    }
    for device in devices {
        timings::run(connection, device);
    }
    contexts::run(connection, slow)
}

/// Asks the loader about itself, if the plan wants that and the loader has a way to answer.
fn query_loader(connection: &Connection, handles: &ListedHandles, loader: &ClLoader) {
    let wanted = connection.job.plan.wanted(Owner::Loader);
    if wanted.is_empty() {
        return;
    }
    if let Some(info) = loader.info() {
        let queries = Queries { connection, handles, subject: TaskSubject::Loader, info };
        queries.ask::<LoaderProperties>(&wanted);
    }
}

/// Asks for the platforms' properties and lists, and returns the devices that the plan wants. All
/// lists come before any device's properties, which may name other devices.
fn query_platforms(connection: &mut Connection, handles: &mut ListedHandles) -> Vec<ListedDevice> {
    let wanted = connection.job.plan.wanted(Owner::Platform);
    let mut platforms = Vec::new();
    for (index, platform) in handles.wanted_platforms(&connection.job.plan) {
        let subject = TaskSubject::Platform(index);
        let queries = Queries { connection, handles, subject, info: Info::Platform(platform) };
        let properties: PlatformProperties = queries.ask(&wanted);
        platforms.push((index, platform, properties.has_extension("cl_amd_offline_devices")));
    }
    handles.list_devices(connection);
    let mut devices = Vec::new();
    for (index, platform, has_offline) in platforms {
        for (id, handle) in handles.devices(index) {
            if connection.job.plan.wants_device(id) {
                devices.push(ListedDevice { subject: TaskSubject::Device(id), platform, handle });
            }
        }
        if !has_offline || !connection.job.plan.offline {
            continue;
        }
        for (id, handle) in listing::offline_devices(connection, index, platform) {
            if connection.job.plan.wants_device(id) {
                devices.push(ListedDevice { subject: TaskSubject::Offline(id), platform, handle });
            }
        }
    }
    devices
}
