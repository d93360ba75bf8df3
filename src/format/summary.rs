//! `--summary`: a few lines for each device, with what people ask first.

use super::inline::brief;
use super::screen::{Screen, Tone};
use crate::model::catalog::key::*;
use crate::model::catalog::{DeviceProperties, Predicate, Properties, Property, opencl_c};
use crate::model::report::{DeviceId, DeviceRef, Report};
use crate::model::text::escape;
use crate::model::value::constants::{
    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
    CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
};
use crate::model::value::{Value, Version};
use std::io::{self, Write};

const UNKNOWN: &str = "unknown";

/// The properties that it shows. None needs a context.
pub fn inputs() -> [&'static Property; 19] {
    [
        &CL_PLATFORM_NAME,
        &CL_DEVICE_NAME,
        &CL_DEVICE_BOARD_NAME_AMD,
        &CL_DEVICE_TYPE,
        &CL_DRIVER_VERSION,
        &CL_DEVICE_VERSION,
        &CL_DEVICE_COMPILER_AVAILABLE,
        &CL_DEVICE_OPENCL_C_VERSION,
        &CL_DEVICE_OPENCL_C_ALL_VERSIONS,
        &CL_DEVICE_OPENCL_C_FEATURES,
        &CL_DEVICE_MAX_COMPUTE_UNITS,
        &CL_DEVICE_MAX_CLOCK_FREQUENCY,
        &CL_DEVICE_GLOBAL_MEM_SIZE,
        &CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        &CL_DEVICE_HALF_FP_CONFIG,
        &CL_DEVICE_DOUBLE_FP_CONFIG,
        &CL_DEVICE_IMAGE_SUPPORT,
        &CL_DEVICE_SVM_CAPABILITIES,
        &CL_DEVICE_IL_VERSION,
    ]
}

pub fn write(
    out: &mut dyn Write,
    report: &Report,
    devices: &[DeviceId],
    screen: Screen,
) -> io::Result<()> {
    let mut devices = report.selected(devices).peekable();
    if devices.peek().is_none() {
        return writeln!(out, "The report has no OpenCL device.");
    }
    while let Some(device) = devices.next() {
        let place = format!("{}  ", device.id);
        let title = screen.paint(Tone::Heading, &escape(&title(device)));
        screen.wrap(out, &place, place.len(), &title)?;
        for (label, text) in lines(device) {
            let prefix = format!("{:indent$}{label:10}", "", indent = place.len());
            screen.wrap(out, &prefix, prefix.len(), &escape(&text))?;
        }
        if devices.peek().is_some() {
            writeln!(out)?;
        }
    }
    Ok(())
}

/// `None` if the device gave no value, or an empty one.
fn known(device: &DeviceProperties, property: &Property) -> Option<String> {
    let text = brief(property, device.value(property)?);
    if text.is_empty() { None } else { Some(text) }
}

fn title(device: DeviceRef) -> String {
    let title = device.device.title();
    match known(device.properties(), &CL_DEVICE_TYPE) {
        Some(device_type) => format!("{title} ({device_type})"),
        None => title,
    }
}

/// The label and the text of each line below the title.
fn lines(place: DeviceRef) -> [(&'static str, String); 6] {
    let device = place.properties();
    let shown = |property: &Property| known(device, property).unwrap_or(UNKNOWN.into());
    let opencl = device.stated_version().map_or(UNKNOWN.into(), Version::short);
    let opencl_c = newest_opencl_c(device);
    let mut units = shown(&CL_DEVICE_MAX_COMPUTE_UNITS);
    if let Some(clock) = known(device, &CL_DEVICE_MAX_CLOCK_FREQUENCY) {
        units += &format!(" at {clock}");
    }
    let mut memory = shown(&CL_DEVICE_GLOBAL_MEM_SIZE);
    if let Some(largest) = known(device, &CL_DEVICE_MAX_MEM_ALLOC_SIZE) {
        memory += &format!(", up to {largest} in one buffer");
    }
    let half = yes_no_or_unknown(has_feature(device, &CL_DEVICE_HALF_FP_CONFIG));
    let double = yes_no_or_unknown(has_feature(device, &CL_DEVICE_DOUBLE_FP_CONFIG));
    let images = yes_no_or_unknown(device.image_support.value().copied());
    [
        ("Driver", format!("{} ({})", shown(&CL_DRIVER_VERSION), place.platform.name().trim())),
        ("Versions", format!("OpenCL {opencl}, OpenCL C {opencl_c}")),
        ("Units", units),
        ("Memory", memory),
        ("Types", format!("fp16 {half}, fp64 {double}, images {images}")),
        ("Features", format!("SVM {}, SPIR-V {}", svm(device), spir_v(device))),
    ]
}

fn yes_no_or_unknown(answer: Option<bool>) -> &'static str {
    match answer {
        Some(true) => "yes",
        Some(false) => "no",
        None => UNKNOWN,
    }
}

/// A feature that no version or extension promises is absent. Otherwise its property tells.
fn has_feature(device: &DeviceProperties, property: &Property) -> Option<bool> {
    match property.when.test(device) {
        Some(false) => Some(false),
        _ => Predicate::Set.test(property, device),
    }
}

fn newest_opencl_c(device: &DeviceProperties) -> String {
    match opencl_c::versions(device).map(|entry| entry.answer) {
        Some(Ok(Value::NamedVersions(versions))) => {
            versions.last().map_or("none".into(), |newest| newest.version.short())
        }
        _ => UNKNOWN.into(),
    }
}

/// The finest level of shared virtual memory.
fn svm(device: &DeviceProperties) -> &'static str {
    let levels = [
        (CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "fine-grained system"),
        (CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained buffers"),
        (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse-grained buffers"),
    ];
    for (bit, level) in levels {
        if Predicate::Bits(bit).test(&CL_DEVICE_SVM_CAPABILITIES, device) == Some(true) {
            return level;
        }
    }
    yes_no_or_unknown(has_feature(device, &CL_DEVICE_SVM_CAPABILITIES))
}

/// The newest version of SPIR-V.
fn spir_v(device: &DeviceProperties) -> String {
    let Some(languages) = device.il_version.value() else {
        let is_absent = CL_DEVICE_IL_VERSION.when.test(device) == Some(false);
        return if is_absent { "no" } else { UNKNOWN }.into();
    };
    let versions = Property::words(languages)
        .filter_map(|name| Version::parse_prefix(name.strip_prefix("SPIR-V_")?));
    versions.max().map_or("no".into(), Version::short)
}
