//! What doctor asks the drivers, and what it keeps of a report.

use super::launch;
use crate::doctor::facts::{DeviceFacts, Listing, LoaderFacts, PlatformFacts};
use crate::host::names::lossless;
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;
use crate::model::catalog::{self, Properties, ValueSource, key};
use crate::model::plan::Plan;
use crate::model::report::{self, DeviceRef, Report};
use crate::model::value::Version;
use crate::model::value::constants::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use std::path::Path;

/// Enough to tell devices apart. It creates no context, so that trials that run side by side
/// cannot take a GPU in exclusive mode from each other.
pub fn short_plan() -> Plan {
    let properties = [
        &*key::CL_PLATFORM_NAME,
        &*key::CL_PLATFORM_VERSION,
        &*key::CL_DEVICE_TYPE,
        &*key::CL_DEVICE_VENDOR_ID,
        &*key::CL_DEVICE_AVAILABLE,
    ];
    Plan::of(properties.into_iter().chain(report::Device::model_inputs()))
}

/// Every query of the full report that needs no context.
pub fn query_plan() -> Plan {
    Plan::of(catalog::all().filter(|property| matches!(property.source, ValueSource::Info(_))))
}

/// With a launch, this makes every call that the full report makes.
pub fn full_plan() -> Plan {
    let mut plan = query_plan();
    plan.null_behavior = true;
    plan
}

/// A bare name is for the dynamic linker to find, not relative to our directory.
pub fn resolved(library: &str) -> Option<String> {
    let path = Path::new(library);
    path.parent().filter(|it| *it != Path::new("")).and(path.canonicalize().ok()).map(lossless)
}

fn pair(version: Version) -> (u32, u32) {
    let [major, minor, _] = version.parts();
    (major, minor)
}

/// A report that was put together from no healthy driver does not name the loader.
pub fn describe_loader(loader: &mut LoaderFacts, report: &Report) {
    let stated = report.loader.properties.as_ref().and_then(|it| it.version.value());
    loader.path = report.loader.path.clone().or(loader.path.take());
    loader.version = stated.map(Into::into).or(loader.version.take());
    loader.opencl_version = report.loader.detected_version.map(pair).or(loader.opencl_version);
}

pub fn of(report: &Report) -> Listing {
    let platform = |(index, platform): (usize, &report::Platform)| {
        let own = report.devices().filter(|device| device.id.platform == index);
        PlatformFacts {
            name: platform.name().into(),
            opencl_version: Some(pair(platform.properties.opencl_version())),
            library: platform.library.as_deref().and_then(resolved),
            devices: own.map(|it| device(report, it)).collect(),
        }
    };
    let platforms = report.listed_platforms().iter().enumerate().map(platform).collect();
    let loader_version = report.loader.detected_version.map(pair);
    Listing { platforms, problems: report.problems.clone(), loader_version, has_launches: false }
}

/// For the report of a probe that was [`launch::launching`].
pub fn with_launches(report: &Report) -> Listing {
    Listing { has_launches: true, ..of(report) }
}

fn device(report: &Report, reported: DeviceRef) -> DeviceFacts {
    let DeviceRef { id, platform, device } = reported;
    let properties = &device.properties;
    let kinds = properties.device_type.value().map_or(0, |it| it.bits);
    let by_runtime = || Runtime::of_library(platform.library.as_ref()?)?.vendor();
    let vendor = Vendor::of_id(properties.vendor_id.value().map_or(0, |&id| id as u32));
    // AMD's query has no domain, and old NVIDIA drivers give none.
    let has_domain = properties.pci_bus_info_khr.value().is_some()
        || properties.pci_domain_id_nv.value().is_some();
    let address = device.pci_address().map(|address| address.to_string());
    let without_domain = |it: String| it[it.find(':').unwrap_or(0)..].to_owned();
    let mut listed = DeviceFacts {
        id: id.to_string(),
        name: device.name().into(),
        title: Some(device.title()),
        // A simulator claims every type.
        is_gpu: kinds & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU) == CL_DEVICE_TYPE_GPU,
        vendor: Some(vendor)
            .filter(|it| *it != Vendor::Other)
            .or_else(by_runtime)
            .unwrap_or_default(),
        pci_address: if has_domain { address } else { address.map(without_domain) },
        identity: device
            .uuid()
            .and_then(|own| report.devices().position(|it| it.device.uuid() == Some(own))),
        opencl_version: properties.stated_version().map(pair),
        has_images: properties.image_support.value().copied(),
        is_embedded: properties
            .profile
            .value()
            .is_some_and(|name| name.trim() == "EMBEDDED_PROFILE"),
        is_unavailable: properties.available.value() == Some(&false),
        ..DeviceFacts::default()
    };
    launch::record(&mut listed, report, reported);
    listed
}
