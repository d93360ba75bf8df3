//! Makes the calls of an application that names no platform.

use super::contexts::{Action, ContextWork, Recipe};
use super::{Connection, Handles};
use crate::model::report::CONTEXT_TYPES;
use crate::probe::ffi::headers::CL_PLATFORM_NAME;
use crate::probe::ffi::{Device, Info, Platform};
use crate::probe::protocol::{Reply, Step, TaskSubject};

pub fn work<'a>(
    connection: &'a Connection,
    listing: &'a Handles,
    null: Platform,
) -> Vec<ContextWork<'a>> {
    let listed = listing.platforms.iter().filter(|platform| platform.address() != 0).count();
    if listed == 0 {
        return Vec::new();
    }
    // The platform that the loader will turn to, and so the one to blame for a fault.
    let chosen =
        std::env::var("OCL_ICD_DEFAULT_PLATFORM").ok().and_then(|index| index.parse().ok());
    let subject = TaskSubject::Platform(chosen.filter(|&index| index < listed).unwrap_or(0));
    let places = |devices: Vec<usize>| {
        Reply::Devices(devices.into_iter().map(|d| listing.place(d)).collect())
    };

    let _ = connection.perform(subject.task(Step::NullName), |task| {
        connection.calling(task, "clGetPlatformInfo");
        Info::Platform(null).of_any_size(CL_PLATFORM_NAME, 0).map(Reply::Bytes)
    });
    let found = connection.perform(subject.task(Step::NullDevices), |task| {
        connection.calling(task, "clGetDeviceIDs");
        null.devices().map(|devices| places(devices.into_iter().map(Device::address).collect()))
    });
    let default = match found {
        Ok(Reply::Devices(devices)) => devices.first().copied().flatten().map(|id| id.platform),
        _ => None,
    };

    let first_devices = || (0..listed).filter_map(|platform| listing.devices(platform).next());
    let on_device = [true, false].into_iter().filter_map(|on_default| {
        let (id, device) =
            first_devices().find(|(id, _)| (Some(id.platform) == default) == on_default)?;
        let action: Action =
            Box::new(move |_, context| context.map(|_| Reply::Devices(vec![Some(id)])));
        let task = TaskSubject::Device(id).task(Step::NullContext { default: on_default });
        Some(ContextWork { recipe: Recipe::Device(null, device), tasks: vec![(task, action)] })
    });
    let from_type = CONTEXT_TYPES.into_iter().map(|(device_type, _)| {
        let action: Action = Box::new(move |task, context| {
            let context = context?;
            connection.calling(task, "clGetContextInfo");
            context.device_addresses().map(places)
        });
        let task = subject.task(Step::NullContextFromType(device_type));
        ContextWork { recipe: Recipe::OfType(null, device_type), tasks: vec![(task, action)] }
    });
    on_device.chain(from_type).collect()
}
