//! Fixes for a driver that crashes, hangs or clashes, on any system.

use super::Shell;
use super::nodes::{pass_nodes, usual_nodes};
use crate::doctor::evidence::drivers::{is_only_driver, is_only_driver_of_a_gpu, unseen_vendor};
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Change, RegisteredDriver};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::libraries::stem;

/// Takes the driver away. If that costs a GPU its only driver, the fix says so. It is then not
/// tried, so that it never comes first.
pub fn set_aside(case: &Case, driver: &RegisteredDriver) -> Fix {
    let mut fix = super::of(case).set_aside(driver);
    if is_only_driver_of_a_gpu(&case.facts, driver) {
        fix.advice += ", as a last resort: its GPU has no other driver";
        return fix;
    }
    let is_kept = |other: &&RegisteredDriver| {
        other.skipped.is_none() && other.trial.library != driver.trial.library
    };
    let kept = case.facts.drivers.iter().filter(is_kept);
    let kept: Vec<_> = kept.map(|other| other.name.clone()).collect();
    if kept.is_empty() {
        return fix;
    }
    fix.trying(Change { drivers: Some(kept), ..Change::default() })
}

/// For a driver that fails by itself. `is_fatal` says that it takes the whole program down.
pub fn mend_or_drop(case: &Case, driver: &RegisteredDriver, is_fatal: bool) -> Vec<Fix> {
    let mut parts = driver.trial.file_name().to_owned();
    if let Some(library) = observed::crashed_in(&driver.trial) {
        parts += &format!(", and of {}", stem(library));
    }
    let mend = Fix::advice(format!(
        "Try another release of {parts}. If the fault stays, report it with `clinfo doctor --markdown`"
    ));
    if let Some(vendor) = unseen_vendor(&case.facts, case.linux(), driver) {
        // It may fail only for lack of its GPU. Setting it aside is not tried, so it comes last.
        let mut fixes = vec![mend, super::of(case).set_aside(driver)];
        if case.facts.place.is_container() {
            fixes.insert(0, pass_nodes(Shell::new(&case.facts), vendor, usual_nodes(vendor)));
        }
        return fixes;
    }
    let is_alone = is_only_driver(&case.facts, driver);
    let is_needed = is_only_driver_of_a_gpu(&case.facts, driver);
    if is_needed && (is_alone || !is_fatal) {
        // Setting it aside would gain nothing.
        vec![mend]
    } else if is_needed
        || is_alone && (driver.runtime().is_some() || case.facts.device_count(driver) > 0)
    {
        vec![mend, set_aside(case, driver)]
    } else {
        vec![set_aside(case, driver), mend]
    }
}
