//! `clinfo lint`.

mod boundaries;
mod cases;
mod ci;
mod command;
mod real;
mod reports;

use crate::support::Script;
use serde_json::Value;

const EXTENSIONS: &str = "cl_khr_byte_addressable_store cl_khr_fp64 \
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics \
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics";
const LOCAL_MEM_SIZE: u32 = 0x1023;

/// An OpenCL 1.2 GPU with nothing to find.
fn sound() -> Script {
    Script::named("Sound").extensions(EXTENSIONS).text(
        "platform",
        0x0904,
        &format!("cl_khr_icd {EXTENSIONS}"),
    )
}

fn small() -> Script {
    sound().ulongs("device", LOCAL_MEM_SIZE, &[32767])
}

/// The findings of a JSON result, as `P:D rule PROPERTY`.
fn findings(result: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let device = finding["device"].as_u64().map_or("*".into(), |index| index.to_string());
        let [rule, property] = ["rule", "property"].map(|key| finding[key].as_str().unwrap());
        format!("{}:{device} {rule} {property}", finding["platform"])
    };
    result["findings"].as_array().unwrap().iter().map(line).collect()
}
