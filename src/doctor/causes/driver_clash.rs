//! Drivers that are sound do not get on in one process.

use super::common::{fault, messages};
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::drivers::{is_only_driver, is_only_driver_of_a_gpu};
use crate::doctor::evidence::observed::device_names;
use crate::doctor::evidence::variables;
use crate::doctor::facts::{DriverStatus, Facts, RegisteredDriver};
use crate::doctor::remedies;
use crate::doctor::remedies::drivers::set_aside;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::model::report::ProblemKind;
use crate::model::sorting::StableSort;
use crate::model::text::count;
use std::cmp::Reverse;

pub const CAUSE: Cause = Cause {
    id: "driver-clash",
    explanation: "A driver works alone, but crashes or loses devices beside another, often because \
        each brings its own LLVM. Use one at a time.",
    detectors: &[Detector::Several(crash_together), Detector::Driver(loses_devices)],
};

fn crash_together(case: &Case) -> Vec<Claim> {
    let facts = &case.facts;
    let mut claims = Vec::new();
    for problem in fault::problems(facts, ProblemKind::Clash) {
        let mut claim = fault::claim(facts, problem, "work alone, but fail together");
        claim.extend_evidence(problem.output.iter().map(|line| format!("It printed: {line}")));
        claim.fixes = choose(case, fault::blamed(facts, problem));
        // Picking one driver is quicker than mending either, so those fixes stay first.
        if let Some(message) = messages::find(&Vec::from_iter(&problem.output)) {
            claim.add_evidence(message.meaning);
            claim.add_advice(message.advice);
        }
        claims.push(claim);
    }
    claims
}

/// The ways to choose among drivers that cannot be loaded together. The one to keep is the one that
/// a GPU depends on, then the one with more GPUs or devices, and then that of the GPU's maker.
fn choose(case: &Case, mut drivers: Vec<&RegisteredDriver>) -> Vec<Fix> {
    drivers.stable_sort_by_key(|driver| {
        let gpus = driver.trial.alone.devices().filter(|device| device.is_gpu).count();
        let is_needed = gpus > 0 && is_only_driver_of_a_gpu(&case.facts, driver);
        let is_makers = driver.runtime().is_some_and(|runtime| runtime.vendor().is_some());
        Reverse((is_needed, gpus, driver.trial.device_count(), is_makers))
    });
    let Some((least, kept)) = drivers.split_last() else { return Vec::new() };
    let use_alone =
        |driver: &&RegisteredDriver| remedies::of(case).use_alone(&driver.trial.library);
    let mut fixes: Vec<_> = kept.iter().filter_map(use_alone).collect();
    if least.trial.device_count() == 0 {
        // Dropping a driver without devices costs nothing, and keeps all the others.
        fixes.insert(0, set_aside(case, least));
    } else {
        fixes.push(set_aside(case, least));
        fixes.extend(use_alone(least));
    }
    fixes
}

/// Whether the driver has fewer devices in company than alone, and no variable is to blame.
pub fn is_displaced(facts: &Facts, driver: &RegisteredDriver) -> bool {
    matches!(facts.status(driver), DriverStatus::Displaced)
        && variables::cure_of_driver(facts, driver).is_none()
}

/// A driver's devices vanish in company, with no crash to show for it.
fn loses_devices(case: &Case, victim: &RegisteredDriver) -> Option<Claim> {
    let (facts, library) = (&case.facts, &victim.trial.library);
    if !is_displaced(facts, victim) || is_only_driver(facts, victim) {
        return None;
    }
    let rivals: Vec<_> =
        victim.rivals.iter().filter_map(|&place| facts.drivers.get(place)).collect();
    let names: Vec<_> = rivals.iter().map(|rival| rival.trial.library.as_str()).collect();
    let company = if names.is_empty() { "the other drivers".into() } else { names.join(" or ") };
    let loss = if victim.platforms.is_empty() { "vanishes" } else { "loses devices" };
    let mut claim = Claim::new(Cost::Failure, format!("{library} {loss} beside {company}"));
    claim.guess = rivals.is_empty();
    claim.add_evidence(format!("Alone it offers {}", device_names(victim.trial.alone.devices())));
    let kept = count(facts.device_count(victim), "device");
    claim.add_evidence(format!("With all drivers loaded it has {kept}"));
    claim.fixes.extend(remedies::of(case).use_alone(library));
    for rival in rivals {
        claim.add_evidence(format!("Loading just {} with it is enough", rival.trial.library));
        claim.add_fix(set_aside(case, rival));
    }
    Some(claim)
}
