//! Orders the fixes of one finding by what came of trying them.

use crate::doctor::evidence::observed::device_names;
use crate::doctor::evidence::variables::costs_a_device;
use crate::doctor::facts::{DeviceFacts, Effect, Facts, PlatformFacts};
use crate::finding::Fix;
use crate::model::sorting::StableSort;

fn names(devices: &[(&PlatformFacts, &DeviceFacts)]) -> String {
    device_names(devices.iter().map(|(_, device)| *device))
}

/// Whether the fix takes a device from programs that have it now.
fn does_harm(facts: &Facts, fix: &Fix) -> bool {
    !fix.is_for_one_program
        && fix.change.as_ref().is_some_and(|change| costs_a_device(facts, change))
}

/// Whether the fix was tried in vain. Advice without commands asks for more than its trial did, so
/// that may still help.
fn is_futile(facts: &Facts, fix: &Fix) -> bool {
    let helps = fix.change.as_ref().and_then(|change| facts.helps(change));
    helps == Some(false) && !fix.commands.is_empty()
}

/// How many GPUs, and how many devices in all, are gone after a fix that helps.
fn losses(facts: &Facts, fix: &Fix) -> (usize, usize) {
    match fix.change.as_ref().and_then(|change| facts.effect(change)) {
        Some(Effect { lost, .. }) if fix.tried => {
            (lost.iter().filter(|(_, device)| device.is_gpu).count(), lost.len())
        }
        _ => (0, 0),
    }
}

fn describe_gain(effect: &Effect) -> String {
    let mut outcome = if effect.gained.is_empty() {
        "the fault is gone".into()
    } else {
        format!("it brings {}", names(&effect.gained))
    };
    if !effect.lost.is_empty() {
        outcome += &format!(", but it costs {}", names(&effect.lost));
    }
    outcome
}

/// Writes the outcome of its trial into each fix, and orders them: those that helped, with the
/// smallest loss first, then those that were not tried, those that did not help, and last those
/// that do harm.
pub fn record_outcomes(facts: &Facts, fixes: &mut [Fix]) {
    for fix in fixes.iter_mut() {
        let Some(effect) = fix.change.as_ref().and_then(|change| facts.effect(change)) else {
            continue;
        };
        if effect.helps() {
            fix.tried = !effect.runs_no_kernel && !does_harm(facts, fix);
            fix.outcome = Some(describe_gain(&effect));
        } else if is_futile(facts, fix) {
            fix.outcome = Some(if effect.has_more_failed_devices {
                "it brings a device on which no kernel runs".into()
            } else {
                "by itself it does not help".into()
            });
        }
    }
    // Beside a fix that helped, one that did not is no alternative.
    if fixes.iter().any(|fix| fix.tried) {
        for fix in fixes.iter_mut() {
            fix.needs_proof |= is_futile(facts, fix);
        }
    }
    // A fix that failed may still be a step on the way, so giving the driver up does not pass it.
    let has_failed_first = fixes.first().is_some_and(|fix| is_futile(facts, fix));
    fixes.stable_sort_by_key(|fix| {
        let is_late = is_futile(facts, fix) || fix.gives_up && !fix.tried && has_failed_first;
        (!fix.tried, does_harm(facts, fix), is_late, losses(facts, fix))
    });
}
