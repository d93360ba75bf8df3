//! Orders the fixes of one finding by what came of trying them.

use crate::doctor::evidence::observed::device_names;
use crate::doctor::facts::{Device, Facts, Platform};
use crate::finding::Fix;

fn names(devices: &[(&Platform, &Device)]) -> String {
    device_names(devices.iter().map(|(_, device)| *device))
}

/// Writes the outcome of its trial into each fix, and puts those that helped first.
pub fn record_outcomes(facts: &Facts, fixes: &mut [Fix]) {
    for fix in fixes.iter_mut() {
        let Some(change) = &fix.change else { continue };
        let Some(effect) = facts.effect(change) else { continue };
        fix.tried = effect.helps();
        if !fix.tried {
            // Advice without commands asks for more than the trial did, so it may still help.
            if !fix.commands.is_empty() {
                fix.outcome = Some("by itself it does not help".into());
            }
            continue;
        }
        let mut outcome = if effect.gained.is_empty() {
            "the fault is gone".into()
        } else {
            format!("it brings {}", names(&effect.gained))
        };
        if !effect.lost.is_empty() {
            outcome += &format!(", but it costs {}", names(&effect.lost));
        }
        fix.outcome = Some(outcome);
    }
    fixes.sort_by_key(|fix| !fix.tried);
}

/// Drops the fixes that needed a proof and got none. Beside a fix that helped, it also drops those
/// that were seen not to help.
pub fn drop_futile(fixes: &mut Vec<Fix>) {
    let has_cure = fixes.iter().any(|fix| fix.tried);
    let is_futile = |fix: &Fix| fix.needs_proof || has_cure && fix.outcome.is_some();
    fixes.retain(|fix| fix.tried || !is_futile(fix));
}
