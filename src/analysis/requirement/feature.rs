//! The optional features of OpenCL C. OpenCL 3.0 added a list of them, and an earlier device shows
//! them through other queries.

use crate::model::catalog::key::*;
use crate::model::catalog::opencl_c::{lacks_compiler, stated_version};
use crate::model::catalog::{
    DeviceProperties, Owner, Predicate, Property, When, normalise, short_name,
};
use crate::model::value::Version;

/// One thing that a device before OpenCL 3.0 needs for a feature.
#[derive(Clone, Copy)]
pub enum FeatureNeed {
    Condition(When),
    /// The compiler takes OpenCL C 2.0, in which the feature was not optional.
    OpenclC2,
    /// Either OpenCL C 2.0, or this extension.
    OpenclC2Or(&'static str),
    /// This limit is not zero, if the device is new enough to have it.
    Limit(&'static Property),
    /// The full profile, or this extension.
    FullProfileOr(&'static str),
}

/// What stands for a feature macro before OpenCL 3.0, by the table of optional features in the
/// OpenCL C specification and the versions that it gives for each built-in function.
pub fn feature_needs(feature: &str) -> Option<Vec<FeatureNeed>> {
    use FeatureNeed::{Condition, FullProfileOr, Limit, OpenclC2, OpenclC2Or};
    static SUB_GROUPS: [When; 2] = [When::Extension("cl_khr_subgroups"), When::All(&IN_CORE)];
    static IN_CORE: [When; 2] =
        [When::Since(Version::V2_1), When::Set(&CL_DEVICE_MAX_NUM_SUB_GROUPS.property)];
    let images = Condition(When::Set(&CL_DEVICE_IMAGE_SUPPORT));
    // Some of AMD's 1.2 devices compile OpenCL C 2.0, but cannot create a pipe or a device queue.
    let api_2_0 = Condition(When::Since(Version::V2_0));
    let extension = |name| Condition(When::Extension(name));
    let dot_product = |bit: u32| {
        let capability = When::Has(&CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, 1 << bit);
        vec![extension("cl_khr_integer_dot_product"), Condition(capability)]
    };
    let clock = |bit: u32| {
        let capability = When::Has(&CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, 1 << bit);
        vec![extension("cl_khr_kernel_clock"), Condition(capability)]
    };
    Some(match normalise(feature).strip_prefix("--opencl-c-")? {
        "images" => vec![images],
        "3d-image-writes" => vec![images, OpenclC2Or("cl_khr_3d_image_writes")],
        "read-write-images" => vec![images, OpenclC2, Limit(&CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)],
        "fp16" => vec![extension("cl_khr_fp16")],
        "fp64" => vec![extension("cl_khr_fp64")],
        "int64" => vec![FullProfileOr("cles_khr_int64")],
        "atomic-order-acq-rel"
        | "atomic-order-seq-cst"
        | "atomic-scope-device"
        | "atomic-scope-all-devices"
        | "generic-address-space"
        | "work-group-collective-functions" => vec![OpenclC2],
        "program-scope-global-variables" => {
            vec![OpenclC2, Limit(&CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)]
        }
        "pipes" => vec![OpenclC2, api_2_0, Limit(&CL_DEVICE_MAX_PIPE_ARGS)],
        "device-enqueue" => vec![OpenclC2, api_2_0, Limit(&CL_DEVICE_MAX_ON_DEVICE_QUEUES)],
        "subgroups" => vec![Condition(When::Any(&SUB_GROUPS))],
        "integer-dot-product-input-4x8bit-packed" => dot_product(0),
        "integer-dot-product-input-4x8bit" => dot_product(1),
        "kernel-clock-scope-device" => clock(0),
        "kernel-clock-scope-work-group" => clock(1),
        "kernel-clock-scope-sub-group" => clock(2),
        _ => return None,
    })
}

/// Whether a device before OpenCL 3.0 has all that a feature needs.
pub fn has_feature(needs: &[FeatureNeed], device: &DeviceProperties) -> Option<bool> {
    if lacks_compiler(device) {
        return Some(false);
    }
    Predicate::all(needs.iter().map(|need| need.test(device)))
}

impl FeatureNeed {
    pub fn test(self, device: &DeviceProperties) -> Option<bool> {
        let opencl_c_2 = stated_version(device).map(|version| version >= Version::V2_0);
        let has_extension = |name| When::Extension(name).test(device);
        match self {
            FeatureNeed::Condition(condition) => condition.test(device),
            FeatureNeed::OpenclC2 => opencl_c_2,
            FeatureNeed::OpenclC2Or(name) => Predicate::any([opencl_c_2, has_extension(name)]),
            FeatureNeed::Limit(limit) if limit.when.test(device) == Some(false) => Some(true),
            FeatureNeed::Limit(limit) => Predicate::Set.test(limit, device),
            FeatureNeed::FullProfileOr(name) => {
                let is_full = device.profile.value().map(|text| text.trim() == "FULL_PROFILE");
                Predicate::any([is_full, has_extension(name)])
            }
        }
    }

    /// The properties that `test` reads, apart from those of `version_inputs`.
    pub fn inputs(self) -> Vec<&'static Property> {
        match self {
            FeatureNeed::Condition(condition) => condition.inputs(Owner::Device),
            FeatureNeed::OpenclC2 => Vec::new(),
            FeatureNeed::OpenclC2Or(_) => vec![&CL_DEVICE_EXTENSIONS],
            FeatureNeed::Limit(limit) => vec![limit],
            FeatureNeed::FullProfileOr(_) => vec![&CL_DEVICE_PROFILE, &CL_DEVICE_EXTENSIONS],
        }
    }
}

impl std::fmt::Display for FeatureNeed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            FeatureNeed::Condition(condition) => condition.fmt(f),
            FeatureNeed::OpenclC2 => f.write_str("OpenCL C 2.0"),
            FeatureNeed::OpenclC2Or(name) => write!(f, "OpenCL C 2.0 or {name}"),
            FeatureNeed::Limit(limit) => write!(f, "{}>0", short_name(limit)),
            FeatureNeed::FullProfileOr(name) => write!(f, "the full profile or {name}"),
        }
    }
}
