//! Which of Mesa's drivers `RUSTICL_ENABLE` switches on.

use crate::doctor::facts::Facts;

pub const VARIABLE: &str = "RUSTICL_ENABLE";

/// The entries of the variable. One may choose among a driver's devices, as `iris:1` does.
pub fn entries(facts: &Facts) -> Vec<&str> {
    match facts.variable(VARIABLE) {
        None | Some("") => Vec::new(),
        Some(value) => value.split(',').collect(),
    }
}

/// The driver that an entry names.
pub fn driver_in(entry: &str) -> &str {
    entry.split_once(':').map_or(entry, |(driver, _)| driver)
}

pub fn is_enabled(facts: &Facts, name: &str) -> bool {
    let mut enabled = entries(facts).into_iter().map(driver_in);
    enabled.any(|enabled| enabled == name || (enabled, name) == ("msm", "freedreno"))
}

/// The names of the driver that runs on the processor. Mesa's documentation uses the first.
pub const CPU_DRIVER: [&str; 3] = ["llvmpipe", "lp", "swrast"];

pub fn is_enabled_for_cpu(facts: &Facts) -> bool {
    CPU_DRIVER.iter().any(|name| is_enabled(facts, name))
}
