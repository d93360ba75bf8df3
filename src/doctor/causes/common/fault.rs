//! The claim about a call into a driver that did not end as it should.

use super::messages;
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::drivers::{is_only_driver, is_only_driver_of_a_gpu};
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::{DeviceFacts, DriverStatus, Facts, RegisteredDriver};
use crate::doctor::remedies::directories;
use crate::doctor::remedies::drivers::mend_or_drop;
use crate::doctor::system::Case;
use crate::model::report::{Problem, ProblemKind};

/// The problems of this kind that are the drivers' own, in the listing of all or when one ran
/// alone. Most come twice, and `rank` merges their claims.
pub fn problems(facts: &Facts, kind: ProblemKind) -> Vec<&Problem> {
    let mut all: Vec<_> = facts.driver_problems().collect();
    for driver in &facts.drivers {
        if let DriverStatus::Faulty(problem) = facts.status(driver) {
            all.push(problem);
        }
    }
    all.retain(|problem| problem.kind == kind && !variables::is_cured(facts, problem));
    all
}

/// The registered drivers that the problem names.
pub fn blamed<'a>(facts: &'a Facts, problem: &Problem) -> Vec<&'a RegisteredDriver> {
    let is_blamed = |driver: &&RegisteredDriver| {
        driver.is_blamed_in(problem)
            && !matches!(facts.status(driver), DriverStatus::MalformedIcdFile(_))
    };
    facts.drivers.iter().filter(is_blamed).collect()
}

/// The claim without its fixes. `what` is what the drivers do, such as `hangs`.
pub fn claim(facts: &Facts, problem: &Problem, what: &str) -> Claim {
    let blamed = blamed(facts, problem);
    let who = if problem.drivers.is_empty() {
        "The loader or a driver".into()
    } else {
        problem.drivers.join(" and ")
    };
    let is_lost_here = |device: &DeviceFacts| {
        // The same call is also made for the NULL platform, and then has a longer name.
        match (&device.failed_call, &problem.call) {
            (Some(own), Some(call)) => device.is_lost && call.starts_with(own),
            _ => false,
        }
    };
    let is_in_launch = blamed.iter().any(|driver| facts.devices_of(driver).any(is_lost_here));
    let when = if is_in_launch { " when it is given a trivial kernel" } else { "" };
    let mut claim = Claim::new(Cost::Failure, format!("{who} {what}{when}"));
    // A driver that dies takes every other driver's devices with it, whatever made it die. But if
    // there is no other, a GPU depends on it, or it dies only in programs that choose its device,
    // what made it die is the thing to mend.
    let is_needed =
        |driver| is_only_driver(facts, driver) || is_only_driver_of_a_gpu(facts, driver);
    if is_in_launch || blamed.iter().copied().any(is_needed) {
        claim.relevance = Relevance::Symptom;
    }
    for driver in blamed {
        claim.add_driver(driver);
    }
    claim.add_evidence(&problem.message);
    claim
}

/// Adds what the worker printed, and what the blamed drivers did when they ran again under watch.
pub fn add_observations(claim: &mut Claim, facts: &Facts, problem: &Problem) {
    let blamed = blamed(facts, problem);
    let watched: Vec<_> =
        blamed.iter().flat_map(|driver| observed::quotable_output(&driver.trial)).collect();
    for line in &problem.output {
        if !watched.iter().any(|again| again.ends_with(line)) {
            claim.add_evidence(format!("It printed: {line}"));
        }
    }
    for name in variables::enablers_of_fault(facts) {
        claim.add_evidence(format!(
            "Without {name} there is no such fault, nor the device that it enables"
        ));
    }
    for driver in blamed {
        claim.extend_evidence(match facts.devices_of(driver).find(|device| device.is_lost) {
            Some(device) => observed::seen_with_device(&driver.trial, device),
            None => observed::seen(&driver.trial),
        });
    }
}

/// Adds the fixes for a driver that fails by itself.
pub fn add_fixes(claim: &mut Claim, case: &Case, problem: &Problem) {
    let blamed = blamed(&case.facts, problem);
    if blamed.is_empty() {
        claim.add_advice("Run doctor again, to see whether the fault repeats");
    }
    for driver in blamed {
        claim.fixes.extend(mend_or_drop(case, driver, problem.kind != ProblemKind::ListFailed));
        claim.fixes.extend(directories::new_cache(case, driver));
    }
}

/// Adds what the words of the worker or of the blamed drivers are known to mean.
pub fn explain_words(claim: &mut Claim, facts: &Facts, problem: &Problem) {
    let mut words: Vec<_> = problem.output.iter().collect();
    for driver in blamed(facts, problem) {
        words.extend(messages::words_of(&driver.trial));
    }
    messages::explain(claim, &words);
}
