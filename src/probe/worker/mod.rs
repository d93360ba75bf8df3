//! The process that loads the drivers. It makes the quick calls one by one, and then the slow
//! ones, which need a context, side by side.

mod connection;
mod contexts;
mod device_work;
mod identify;
mod inspection;
mod listing;
mod null_behavior;
mod queries;
mod timings;
mod trial;

use super::ffi::{Context, Device, Info, Loader, Platform};
use super::protocol::{self, Reply, Step, TaskSubject};
use super::sys;
use crate::model::catalog::{
    DeviceProperties, LoaderProperties, Owner, PlatformProperties, Properties,
};
use crate::model::report::Scope;
use connection::Connection;
use listing::Handles;
use queries::Queries;
use std::io;

pub fn main() -> io::Result<()> {
    let mut connection = Connection::open()?;
    let mut contexts = Vec::new();
    if let Some(library) = &connection.job.inspect {
        inspection::inspect(&connection, library);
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

fn open_loader(connection: &Connection) -> Option<Loader> {
    let task = TaskSubject::Loader.task(Step::OpenLoader);
    connection.calling(&task, sys::OPEN_FUNCTION);
    let opened = Loader::open();
    let reply = match &opened {
        Ok(loader) => Reply::Loader { path: loader.path.clone(), version: loader.version },
        Err(error) => Reply::NoLoader(error.clone()),
    };
    connection.finished(task, Ok(reply));
    opened.ok()
}

/// Returns the contexts that are still to be released.
fn follow_plan(connection: &mut Connection, loader: Option<&Loader>) -> Vec<Context> {
    let mut listing = Handles::of_platforms(connection, loader);
    let devices = query_platforms(connection, &mut listing);
    let (connection, listing) = (&*connection, &listing);
    let plan = &connection.job.plan;
    let for_online = plan.wanted(Owner::Device);
    let mut for_offline = for_online.clone();
    for_offline.retain(|property| property.offline || plan.scope > Scope::Promised);
    let mut asked = Vec::new();
    for &(subject, platform, device) in &devices {
        let wanted =
            if matches!(subject, TaskSubject::Offline(_)) { &for_offline } else { &for_online };
        let queries = Queries { connection, listing, subject, info: Info::Device(device) };
        asked.push((subject, (platform, device), wanted, queries.ask::<DeviceProperties>(wanted)));
    }
    let mut slow = Vec::new();
    for (subject, handles, wanted, properties) in asked {
        let launches = connection.launches(subject);
        slow.extend(device_work::work(connection, subject, handles, wanted, &properties, launches));
    }
    let for_loader = plan.wanted(Owner::Loader);
    if let Some(info) = loader.filter(|_| !for_loader.is_empty()).and_then(Loader::info) {
        let queries = Queries { connection, listing, subject: TaskSubject::Loader, info };
        queries.ask::<LoaderProperties>(&for_loader);
    }
    if let Some(loader) = loader.filter(|_| plan.null_behavior) {
        slow.extend(null_behavior::work(connection, listing, loader.null_platform()));
    }
    for (subject, platform, device) in devices {
        timings::run(connection, subject, platform, device);
    }
    contexts::run(connection, slow)
}

/// Returns the devices that the plan wants. All lists come before any device's properties, which
/// may name other devices.
fn query_platforms(
    connection: &mut Connection,
    listing: &mut Handles,
) -> Vec<(TaskSubject, Platform, Device)> {
    let wanted = connection.job.plan.wanted(Owner::Platform);
    let mut platforms = Vec::new();
    for (index, platform) in listing.wanted_platforms(&connection.job.plan) {
        let (subject, info) = (TaskSubject::Platform(index), Info::Platform(platform));
        let properties: PlatformProperties =
            Queries { connection, listing, subject, info }.ask(&wanted);
        platforms.push((index, platform, properties.has_extension("cl_amd_offline_devices")));
    }
    listing.list_devices(connection);
    let mut devices = Vec::new();
    for (index, platform, has_offline) in platforms {
        let mut all: Vec<_> = listing
            .devices(index)
            .map(|(id, device)| (id, TaskSubject::Device(id), device))
            .collect();
        if has_offline && connection.job.plan.offline {
            let offline = listing::offline_devices(connection, index, platform);
            all.extend(
                offline.into_iter().map(|(id, device)| (id, TaskSubject::Offline(id), device)),
            );
        }
        all.retain(|&(id, ..)| connection.job.plan.wants_device(id));
        devices.extend(all.into_iter().map(|(_, subject, device)| (subject, platform, device)));
    }
    devices
}
