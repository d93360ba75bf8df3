//! The rules: pure functions from facts to findings.

mod access;
mod devices;
mod faults;
mod gpus;
mod kernel;
mod loader;
mod registrations;
mod remedies;
mod search;
mod settings;
mod support;

use super::facts::{Facts, Trial};
use super::finding::{Finding, Severity};

/// Among findings of one severity, causes come before their effects.
const RULES: [fn(&Facts) -> Vec<Finding>; 11] = [
    loader::in_use,
    search::variables,
    search::strays,
    registrations::findings,
    faults::crashes,
    faults::displaced,
    gpus::missing,
    settings::findings,
    devices::findings,
    support::special_systems,
    devices::none_usable,
];

/// The worst first.
pub fn findings(facts: &Facts) -> Vec<Finding> {
    let mut all: Vec<Finding> = Vec::new();
    for new in RULES.iter().flat_map(|rule| rule(facts)) {
        // Eight GPUs with one fault make one finding.
        let is_same = |old: &&mut Finding| old.summary == new.summary && old.fixes == new.fixes;
        let Some(old) = all.iter_mut().find(is_same) else {
            all.push(new);
            continue;
        };
        old.severity = old.severity.min(new.severity);
        let more: Vec<_> =
            new.evidence.into_iter().filter(|it| !old.evidence.contains(it)).collect();
        old.evidence.extend(more);
    }
    all.sort_by_key(|finding| finding.severity);
    all
}

/// For what may be intended, or harmless, as long as some device works.
fn error_if_nothing_works(facts: &Facts) -> Severity {
    if facts.has_usable_device() { Severity::Warning } else { Severity::Error }
}

/// A broken driver is an error, unless mending it would bring no device.
fn severity_of_losing(facts: &Facts, trial: &Trial) -> Severity {
    let is_needless = trial.runtime().is_some_and(|runtime| {
        let has_twin = facts.drivers_of(runtime).any(|driver| facts.device_count(driver) > 0);
        let is_wanted = facts.missing_gpus().iter().any(|gpu| runtime.serves(gpu.vendor));
        has_twin || runtime.needs_gpu() && !is_wanted && trial.device_count() == 0
    });
    if is_needless { error_if_nothing_works(facts) } else { Severity::Error }
}
