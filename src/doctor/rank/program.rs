//! Weighs the claims in a program's view against those in clinfo's own.

use super::Weighed;
use crate::doctor::claim::{Claim, Relevance};
use crate::doctor::contrast::{devices, gets_the_same, own_facts};
use crate::doctor::facts::{Aspect, Confinement, ProgramView, Viewer};
use crate::doctor::system::Case;
use crate::finding::Severity;
use crate::model::sorting::StableSort;

/// What to show, from the claims in the view and those that clinfo has for itself.
pub fn combine(
    case: &Case,
    view: &ProgramView,
    mut found: Vec<Weighed>,
    mut own: Vec<Weighed>,
) -> Vec<Weighed> {
    if case.own.is_some() && view.culprits.iter().any(|culprit| culprit.aspect != Aspect::User) {
        fold_consequences(&mut found, &own);
    }
    let has_device = devices(case).is_some_and(|devices| !devices.is_empty());
    if view.viewer != Viewer::Environment {
        if has_device && gets_the_same(case) {
            lower(&mut found, Severity::Warning);
        }
        address_variables(case, view, &mut found);
        return found;
    }
    // Without a case of the environment's, the claims are clinfo's own already.
    if case.own.is_none() {
        return found;
    }
    found.retain(|Weighed { claim, severity }| {
        claim.is_about_program || *severity != Severity::Note && !is_among(claim, &own)
    });
    say_where(&mut found, "In the environment: ");
    if has_device && !own_facts(case).has_usable_device() {
        lower(&mut found, Severity::Warning);
        lower(&mut own, Severity::Note);
        say_where(&mut own, "Outside the environment: ");
    }
    found.extend(own);
    found.stable_sort_by_key(|weighed| weighed.severity);
    found
}

fn is_among(claim: &Claim, others: &[Weighed]) -> bool {
    others.iter().any(|other| other.claim.is_same_fault(claim))
}

fn lower(all: &mut [Weighed], at_most: Severity) {
    for weighed in all {
        weighed.severity = weighed.severity.max(at_most);
    }
}

fn say_where(all: &mut [Weighed], place: &str) {
    for Weighed { claim, .. } in all {
        claim.summary.insert_str(0, place);
    }
}

/// A trial has named the difference that matters. What is amiss only in the view follows from that,
/// and so becomes its evidence. Fixes that were seen to help are kept as alternatives.
fn fold_consequences(found: &mut Vec<Weighed>, own: &[Weighed]) {
    let is_cause =
        |weighed: &Weighed| weighed.claim.is_about_program && weighed.severity != Severity::Note;
    let Some(place) = found.iter().position(is_cause) else { return };
    let mut cause = found.remove(place);
    for Weighed { claim, severity } in std::mem::take(found) {
        if claim.is_about_program || is_among(&claim, own) {
            found.push(Weighed { claim, severity });
            continue;
        }
        if severity != Severity::Note && claim.relevance != Relevance::Summary {
            cause.claim.add_evidence(format!("{}: {}", claim.id, claim.summary));
            cause.claim.extend_evidence(claim.evidence.iter().map(|line| format!("  {line}")));
        }
        let fixes = &mut cause.claim.fixes;
        for fix in claim.fixes.into_iter().filter(|fix| fix.tried) {
            if fixes.iter().all(|known| known.commands != fix.commands) {
                fixes.insert(fixes.partition_point(|known| known.tried), fix);
            }
        }
    }
    let place = found.partition_point(|earlier| earlier.severity < cause.severity);
    found.insert(place, cause);
}

/// The ordinary causes set variables for this shell, and the program may set its own.
fn address_variables(case: &Case, view: &ProgramView, found: &mut [Weighed]) {
    let has_own_variables = view.launcher.is_some()
        || view.viewer == Viewer::Process
        || view.culprits.iter().any(|culprit| culprit.aspect == Aspect::Variable);
    if !has_own_variables || case.facts.place.confinement == Confinement::Service {
        return;
    }
    let fixes = found.iter_mut().flat_map(|weighed| &mut weighed.claim.fixes);
    for fix in fixes.filter(|fix| fix.sets_variables) {
        fix.lasting = Some(format!(
            "It must hold when {} opens OpenCL, so put it after whatever sets or drops the variable",
            view.name
        ));
    }
}
