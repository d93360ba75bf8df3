//! Against what clinfo 3.0.25.02.14 printed for three scripted drivers.

use super::comparison::{assert_same_json, assert_same_text};
use crate::support::*;

/// Each has a test of its right text in `corrections.rs`.
const CORRECTED: &[&str] = &[
    "Half-precision Floating-point atomic capabilities",
    "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT",
    "Single-precision Floating-point atomic capabilities",
    "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT",
    "Double-precision Floating-point atomic capabilities",
    "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT",
    "Max planar YUV image size",
    "Max number of atomic counters",
    "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT",
    "Device queue families",
    "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL",
    "Controlled termination caps. (ARM)",
];

/// The recordings were made with one release of the loader.
const LOADER_RELEASE: &[&str] = &["ICD loader Version", "CL_ICDL_VERSION"];

fn compare(name: &str, allowed: &[&str]) {
    let host = Host::of([Script::reference(name)]);
    let recorded = |suffix| data_text(&format!("reference/{name}.{suffix}"));
    let allowed = &[allowed, LOADER_RELEASE].concat();
    assert_same_text(&host.run(&[]).ok(), &recorded("human.txt"), allowed, "human");
    assert_same_text(&host.run(&["--raw"]).ok(), &recorded("raw.txt"), allowed, "raw");
    assert_same_json(&host.run(&["--json"]).ok(), &recorded("json"), allowed, "json");
}

#[test]
fn opencl_1_1() {
    compare("plain-1.1", &[]);
}

#[test]
fn opencl_1_2() {
    compare("plain-1.2", &[]);
}

#[test]
fn every_extension() {
    compare("every-extension", CORRECTED);
}
