//! `clinfo lint`.

mod boundaries;
mod cases;
mod command;
mod real;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;

/// The findings of a JSON result, as `P:D rule PROPERTY`.
fn findings(result: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let device = finding["device"].as_u64().map_or("*".into(), |index| index.to_string());
        let [rule, property] = ["rule", "property"].map(|key| finding[key].as_str().unwrap());
        format!("{}:{device} {rule} {property}", finding["platform"])
    };
    result["findings"].as_array().unwrap().iter().map(line).collect()
}
