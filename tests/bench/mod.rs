//! `clinfo bench`, on real drivers. No test asserts a speed.

mod faults;
mod output;
mod real;

use crate::support::*;
use serde_json::Value as Json;
use std::process::Command;

const MEMORY: &str = "MEASURED_MEMORY_BANDWIDTH";
const FP32: &str = "MEASURED_FP32_FLOPS";
const FP64: &str = "MEASURED_FP64_FLOPS";
const FP16: &str = "MEASURED_FP16_FLOPS";
const INT32: &str = "MEASURED_INT32_OPS";
const TO_DEVICE: &str = "MEASURED_HOST_TO_DEVICE_BANDWIDTH";
const FROM_DEVICE: &str = "MEASURED_DEVICE_TO_HOST_BANDWIDTH";
const LATENCY: &str = "MEASURED_LAUNCH_LATENCY";

/// With the fewest samples, and time for a slow compiler.
fn bench(host: &Host, arguments: &[&str]) -> Command {
    host.command(&[&["bench", "--seconds", "0.001", "--timeout", "200"], arguments].concat())
}

/// Under `shim.rs`, with these of its variables.
fn shimmed(host: &Host, variables: &[(&str, &str)], arguments: &[&str]) -> Command {
    let mut command = bench(host, arguments);
    command.env("LD_PRELOAD", tools::example("libfaulty_runs.so")).envs(variables.iter().copied());
    command
}

fn device(report: &Json, index: usize) -> &Json {
    &report["devices"][0]["online"][index]
}

/// The keys of the device's figures that are numbers above zero, in the report's order.
fn figures(device: &Json) -> Vec<&str> {
    let entries = device.as_object().unwrap().iter();
    let measured =
        entries.filter(|(key, value)| key.starts_with("MEASURED_") && value.as_u64() > Some(0));
    measured.map(|(key, _)| key.as_str()).collect()
}
