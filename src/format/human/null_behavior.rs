//! The human report's section on applications that name no platform.

use crate::format::lines::LineWriter;
use crate::format::raw;
use crate::model::catalog::key;
use crate::model::report::{CONTEXT_TYPES, DeviceId, FoundDevices, NullBehavior, Report};
use crate::model::value::Failure;
use crate::model::value::error_codes::*;
use std::io;

const NO_PLATFORM: &str = "No platform";
const NO_DEVICES: &str = "No devices found in platform";
/// For a platform or device that the ordinary listing does not have.
const UNLISTED: &str = "(unlisted)";

/// Names the platform of the first device that a call gave.
fn success(report: &Report, devices: &[Option<DeviceId>]) -> String {
    match devices.first() {
        Some(Some(id)) if id.platform < report.platforms.len() => {
            format!("Success [{}]", raw::suffix(report, id.platform))
        }
        _ => format!("Success [{UNLISTED}]"),
    }
}

/// The text for a default platform that has no device. A device would show which platform that is,
/// so without one it can only be guessed.
fn without_devices(report: &Report) -> String {
    let listed = report.listed_platforms().iter();
    let empty: Vec<_> = listed.filter(|platform| platform.online().is_empty()).collect();
    match empty[..] {
        [only] => format!("{NO_DEVICES} [{}?]", only.name()),
        [] => "<error: 0 devices, no matching platform!>".into(),
        _ => "<error: 0 devices, multiple matching platforms!>".into(),
    }
}

/// Writes the section: one line for each call that was made with a NULL platform.
pub fn write(lines: &mut LineWriter, report: &Report, behavior: &NullBehavior) -> io::Result<()> {
    writeln!(lines.out, "NULL platform behavior")?;
    let name = match &behavior.name {
        Err(Failure::Refused(CL_INVALID_PLATFORM)) => NO_PLATFORM.into(),
        answer => raw::answer(&key::CL_PLATFORM_NAME, answer),
    };
    lines.indented("clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)", &name)?;

    let no_devices = behavior.devices == Err(Failure::Refused(CL_DEVICE_NOT_FOUND));
    let devices = match &behavior.devices {
        Ok(devices) => success(report, devices),
        Err(_) if no_devices => without_devices(report),
        Err(Failure::Refused(CL_INVALID_PLATFORM)) => NO_PLATFORM.into(),
        Err(failure) => failure.to_string(),
    };
    lines.indented("clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)", &devices)?;

    let context = |found: &Option<FoundDevices>, otherwise: &str| match found {
        Some(Ok(devices)) => success(report, devices),
        Some(Err(failure)) => failure.to_string(),
        None => otherwise.into(),
    };
    let default =
        context(&behavior.default_context, if no_devices { NO_DEVICES } else { NO_PLATFORM });
    lines.indented("clCreateContext(NULL, ...) [default]", &default)?;
    if report.listed_platforms().len() > 1 || (behavior.default_context.is_none() && !no_devices) {
        // The original clinfo has this misspelling, and scripts may match it.
        let other = context(&behavior.other_context, "<error: no devices in non-default plaforms>");
        lines.indented("clCreateContext(NULL, ...) [other]", &other)?;
    }
    for ((_, name), found) in CONTEXT_TYPES.iter().zip(&behavior.contexts_from_type) {
        from_type(lines, report, name, found)?;
    }
    Ok(())
}

/// The result of `clCreateContextFromType` for one type, and the devices of that context.
fn from_type(
    lines: &mut LineWriter,
    report: &Report,
    name: &str,
    found: &FoundDevices,
) -> io::Result<()> {
    let result = match found {
        Ok(devices) => format!("Success ({})", devices.len()),
        Err(Failure::Refused(CL_INVALID_PLATFORM)) => NO_PLATFORM.into(),
        Err(Failure::Refused(CL_DEVICE_NOT_FOUND)) => NO_DEVICES.into(),
        Err(Failure::Refused(CL_DEVICE_NOT_AVAILABLE)) => "No devices available in platform".into(),
        Err(Failure::Refused(CL_INVALID_DEVICE_TYPE | CL_INVALID_VALUE)) => {
            "Invalid device type for platform".into()
        }
        Err(failure) => failure.to_string(),
    };
    lines.indented(&format!("clCreateContextFromType(NULL, {name})"), &result)?;
    for (index, id) in found.iter().flatten().enumerate() {
        let platform = id.and_then(|id| report.platforms.get(id.platform));
        if index == 0 {
            let name =
                platform.and_then(|found| raw::of(&found.properties, &key::CL_PLATFORM_NAME));
            lines.indented("  Platform Name", name.as_deref().unwrap_or(UNLISTED))?;
        }
        let device = id.and_then(|id| platform?.online().get(id.device));
        let name = device.and_then(|found| raw::of(&found.properties, &key::CL_DEVICE_NAME));
        lines.indented("  Device Name", name.as_deref().unwrap_or(UNLISTED))?;
    }
    Ok(())
}
