//! Turns claims into findings. This is the one place that decides how severe a fault is, in which
//! order the findings come, and in which order their fixes do.

mod fixes;
mod program;
mod severity;

use super::claim::{Claim, Relevance};
use super::contrast::own_facts;
use super::evidence::absence::Absence;
use super::facts::Facts;
use super::system::Case;
use crate::finding::{Finding, Fix, Severity};
use crate::model::sorting::StableSort;

/// A claim, with the missing device that it explains if it came from an inquiry into one.
pub type PlacedClaim<'a> = (Claim, Option<Absence<'a>>);

/// A claim that has been given its severity.
struct Weighed {
    claim: Claim,
    severity: Severity,
}

impl Weighed {
    fn into_finding(self) -> Finding {
        let Claim { id, summary, guess, evidence, fixes, .. } = self.claim;
        Finding { id, severity: self.severity, allowed: false, summary, guess, evidence, fixes }
    }
}

/// What ties a fault to the loss of a device, the strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    /// A kernel ran after a fix that mends the driver, rather than giving it up.
    Trial,
    Evidence,
    Guess,
}

impl Proof {
    fn of(claim: &Claim) -> Proof {
        if claim.guess {
            Proof::Guess
        } else if claim.fixes.iter().any(|fix| fix.tried && !fix.gives_up) {
            Proof::Trial
        } else {
            Proof::Evidence
        }
    }
}

/// The findings by severity, then by relevance, then by proof, and then in the order of `claims`.
/// In a program's view they depend on `own`, the claims of clinfo's own case.
pub fn findings(case: &Case, claims: Vec<PlacedClaim>, own: Vec<PlacedClaim>) -> Vec<Finding> {
    let mut all = weigh(&case.facts, claims);
    if let Some(view) = &case.facts.view {
        all = program::combine(case, view, all, weigh(own_facts(case), own));
    }
    for Weighed { claim, .. } in &mut all {
        claim.fixes.retain(|fix| fix.tried || !fix.needs_proof);
    }
    all.into_iter().map(Weighed::into_finding).collect()
}

/// The findings of one case, with the fixes that are shown only once a trial has proved them.
pub fn with_untried_fixes(facts: &Facts, claims: Vec<PlacedClaim>) -> Vec<Finding> {
    weigh(facts, claims).into_iter().map(Weighed::into_finding).collect()
}

fn weigh(facts: &Facts, claims: Vec<PlacedClaim>) -> Vec<Weighed> {
    let mut all = Vec::new();
    for (mut claim, absence) in claims {
        let severity;
        (severity, claim.relevance) = severity::weigh(facts, &claim, absence.as_ref());
        fixes::record_outcomes(facts, &mut claim.fixes);
        all.push(Weighed { claim, severity });
    }
    let mut all = merge_repeats(drop_superseded(all));
    defer_to_causes(&mut all);
    all.stable_sort_by_key(|Weighed { claim, severity }| {
        (*severity, claim.relevance, Proof::of(claim))
    });
    all
}

fn variables_changed_by(fix: &Fix) -> impl Iterator<Item = &String> {
    fix.change.iter().flat_map(|change| change.variables.keys())
}

/// Drops each claim that another says better.
fn drop_superseded(mut all: Vec<Weighed>) -> Vec<Weighed> {
    let mut ids = Vec::new();
    let mut explained_variables = Vec::new();
    for Weighed { claim, .. } in &all {
        ids.push(claim.id);
        if !claim.rests_on_experiment {
            let tried = claim.fixes.iter().filter(|fix| fix.tried);
            explained_variables.extend(tried.flat_map(variables_changed_by).cloned());
        }
    }
    all.retain(|Weighed { claim, .. }| {
        let mut variables = claim.fixes.iter().flat_map(variables_changed_by);
        let is_explained =
            claim.rests_on_experiment && variables.any(|name| explained_variables.contains(name));
        !is_explained && !claim.yields_to.iter().any(|id| ids.contains(id))
    });
    all
}

/// Eight GPUs with one fault make one finding.
fn merge_repeats(weighed: Vec<Weighed>) -> Vec<Weighed> {
    let mut all: Vec<Weighed> = Vec::new();
    for new in weighed {
        let is_same = |old: &&mut Weighed| {
            old.claim.is_same_fault(&new.claim) && old.claim.fixes == new.claim.fixes
        };
        match all.iter_mut().find(is_same) {
            Some(old) => {
                old.claim.extend_evidence(new.claim.evidence);
                old.severity = old.severity.min(new.severity);
            }
            None => all.push(new),
        }
    }
    all
}

/// The cause that explains the failure of one of the symptom's drivers. A sure one is preferred.
fn cause_of<'a>(symptom: &Claim, all: &'a [Weighed]) -> Option<&'a Weighed> {
    let explains = |Weighed { claim, .. }: &&Weighed| {
        claim.relevance == Relevance::Cause
            && claim.drivers.iter().any(|driver| symptom.drivers.contains(driver))
    };
    all.iter().filter(explains).min_by_key(|cause| cause.claim.guess)
}

/// A symptom whose cause is known needs no advice of its own, and is no more severe than that
/// cause. If the cause is a guess, the symptom keeps its advice in second place.
fn defer_to_causes(all: &mut [Weighed]) {
    for index in 0..all.len() {
        if all[index].claim.relevance != Relevance::Symptom {
            continue;
        }
        let Some(cause) = cause_of(&all[index].claim, all) else { continue };
        let (id, is_guess, severity) = (cause.claim.id, cause.claim.guess, cause.severity);
        let symptom = &mut all[index];
        let fixes = &mut symptom.claim.fixes;
        if is_guess {
            let after_tried = fixes.iter().take_while(|fix| fix.tried).count();
            let advice = format!("Look first at {id}, which may explain this");
            fixes.insert(after_tried, Fix::advice(advice));
        } else {
            *fixes = vec![Fix::advice(format!("Mend {id} first, which explains this"))];
            symptom.severity = symptom.severity.max(severity);
        }
    }
    // The summary proposes a runtime for the CPU, and a driver that can be mended is better.
    let has_mendable_driver = all.iter().any(|Weighed { claim, .. }| {
        claim.relevance == Relevance::Cause && !claim.guess && !claim.drivers.is_empty()
    });
    for Weighed { claim, .. } in all {
        if has_mendable_driver && claim.relevance == Relevance::Summary {
            claim.fixes.clear();
        }
    }
}
