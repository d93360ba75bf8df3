//! Puts the devices of a report saved with `-d` back at their indices.

use super::entries::damaged;
use super::header::Selected;
use crate::model::catalog::{DeviceProperties, PlatformProperties, Properties, key};
use crate::model::report::{Device, DeviceId, MAX_PLACES, Platform, Report};
use crate::model::value::Value;
use crate::model::{Error, Result};

fn misfit(what: &str) -> Error {
    damaged(format!("\"selection\" does not fit the {what}"))
}

/// The platforms and devices that were left out become blank ones, and `report.saved_devices` lists the rest.
pub fn restore(report: &mut Report, selection: Vec<Selected>) -> Result<()> {
    // The numbers come from a file, so they are bounded before anything of that size is made.
    let mut places: usize = 0;
    for selected in &selection {
        places = places.saturating_add(selected.platform.index());
        places = places.saturating_add(selected.device_count.index());
    }
    let is_ascending = selection.is_sorted_by(|a, b| a.platform.0 < b.platform.0);
    if selection.len() != report.platforms.len() || places > MAX_PLACES || !is_ascending {
        return Err(misfit("platforms"));
    }

    let saved_platforms = std::mem::take(&mut report.platforms);
    for (selected, mut platform) in selection.into_iter().zip(saved_platforms) {
        let platform_index = selected.platform.index();
        if let Ok(devices) = &mut platform.devices {
            *devices = restore_devices(std::mem::take(devices), &selected)?;
            for device in &selected.devices {
                report
                    .saved_devices
                    .push(DeviceId { platform: platform_index, device: device.index() });
            }
        }
        if let Some(name) = selected.name {
            platform.properties.insert(&key::CL_PLATFORM_NAME, Ok(Value::Text(name)));
        }
        if let Some(suffix) = selected.suffix {
            platform.properties.insert(&key::CL_PLATFORM_ICD_SUFFIX_KHR, Ok(Value::Text(suffix)));
        }
        let blank = || Platform::new(PlatformProperties::default());
        report.platforms.resize_with(platform_index, blank);
        report.platforms.push(platform);
    }
    report.saved_devices.sort_unstable();
    Ok(())
}

fn restore_devices(saved: Vec<Device>, selected: &Selected) -> Result<Vec<Device>> {
    if saved.len() != selected.devices.len() {
        return Err(misfit("devices"));
    }
    let mut all = Vec::new();
    all.resize_with(selected.device_count.index(), || Device::new(DeviceProperties::default()));
    for (device, index) in saved.into_iter().zip(&selected.devices) {
        let Some(slot) = all.get_mut(index.index()) else { return Err(misfit("devices")) };
        *slot = device;
    }
    Ok(all)
}
