//! A program has a variable that costs it a device, or lacks one that gives clinfo its device.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::culprits;
use crate::doctor::facts::{Aspect, HIDDEN_VALUE, ProgramDifference};
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "program-variable",
    explanation: "The program, its launcher or its service sets a variable that costs it a device, \
        or drops one that clinfo has and the device needs. The change belongs where that happens, \
        and not in your shell.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    let variables: Vec<_> = culprits(view, Aspect::Variable).collect();
    if variables.is_empty() {
        return None;
    }
    let states: Vec<_> = variables.iter().map(|variable| describe(variable)).collect();
    let mut claim = program::claim(case, format!("{} {}", view.name, states.join(", and ")));
    let names: Vec<_> = variables.iter().map(|variable| variable.name.as_str()).collect();
    let advice = format!(
        "Give it {} as clinfo has, in the place that sets or drops it",
        names.join(" and ")
    );
    if variables.iter().any(|variable| variable.ours.as_deref() == Some(HIDDEN_VALUE)) {
        claim.add_fix(program::proved(case, view, Aspect::Variable, Fix::advice(advice)));
    } else if variables.iter().all(|variable| variable.ours.is_none()) {
        let advice = format!("Take {} out, in the place that sets it", names.join(" and "));
        claim.add_fix(program::remedy(case, view, &advice));
    } else {
        claim.add_fix(program::remedy(case, view, &advice));
    }
    Some(claim)
}

fn describe(ProgramDifference { name, its, ours, .. }: &ProgramDifference) -> String {
    let setting =
        |value: &str| if value == HIDDEN_VALUE { name.clone() } else { format!("{name}={value}") };
    match (its, ours) {
        (None, ours) => format!("lacks clinfo's {}", setting(ours.as_deref().unwrap_or_default())),
        (Some(its), None) => format!("has {}, which costs it a device", setting(its)),
        (Some(its), Some(_)) if its == HIDDEN_VALUE => format!("has another {name} than clinfo"),
        (Some(its), Some(ours)) => format!("has {}, where clinfo has {ours}", setting(its)),
    }
}
