//! Makes the calls of an application that names no platform.

use super::contexts::{Action, ContextWork, Recipe};
use super::{Connection, ListedHandles};
use crate::model::report::CONTEXT_TYPES;
use crate::probe::ffi::headers::CL_PLATFORM_NAME;
use crate::probe::ffi::{ClDevice, ClPlatform, Info};
use crate::probe::protocol::{Reply, Step, TaskSubject};

/// Makes the quick calls now, and returns those that create a context.
pub fn work<'a>(
    connection: &'a Connection,
    handles: &'a ListedHandles,
    null: ClPlatform,
) -> Vec<ContextWork<'a>> {
    let listed = handles.platforms.iter().filter(|platform| platform.address() != 0).count();
    if listed == 0 {
        return Vec::new();
    }
    let subject = TaskSubject::Platform(expected_default(listed));
    let places = |addresses: Vec<usize>| {
        Reply::Devices(addresses.into_iter().map(|address| handles.place(address)).collect())
    };

    let _ = connection.perform(subject.task(Step::NullName), |task| {
        connection.calling(task, "clGetPlatformInfo");
        Info::Platform(null).of_any_size(CL_PLATFORM_NAME, 0).map(Reply::Bytes)
    });
    let found = connection.perform(subject.task(Step::NullDevices), |task| {
        connection.calling(task, "clGetDeviceIDs");
        Ok(places(null.devices()?.into_iter().map(ClDevice::address).collect()))
    });
    let default_platform = match found {
        Ok(Reply::Devices(devices)) => devices.first().copied().flatten().map(|id| id.platform),
        _ => None,
    };

    // One context is for a device of the default platform, and one for a device of another.
    let mut work = Vec::new();
    for on_default in [true, false] {
        let mut first_devices = (0..listed).filter_map(|platform| handles.devices(platform).next());
        let chosen =
            first_devices.find(|(id, _)| (Some(id.platform) == default_platform) == on_default);
        let Some((id, device)) = chosen else { continue };
        let action: Action =
            Box::new(move |_, context| context.map(|_| Reply::Devices(vec![Some(id)])));
        let task = TaskSubject::Device(id).task(Step::NullContext { default: on_default });
        work.push(ContextWork {
            recipe: Recipe::Device(null, device),
            tasks: vec![(task, action)],
        });
    }
    for (device_type, _) in CONTEXT_TYPES {
        let action: Action = Box::new(move |task, context| {
            let context = context?;
            connection.calling(task, "clGetContextInfo");
            context.device_addresses().map(places)
        });
        let task = subject.task(Step::NullContextFromType(device_type));
        let recipe = Recipe::OfType(null, device_type);
        work.push(ContextWork { recipe, tasks: vec![(task, action)] });
    }
    work
}

/// The index of the platform that the loader will use for NULL, which is blamed for a fault.
fn expected_default(platform_count: usize) -> usize {
    let chosen = std::env::var("OCL_ICD_DEFAULT_PLATFORM").unwrap_or_default();
    match chosen.parse() {
        Ok(index) if index < platform_count => index,
        _ => 0,
    }
}
