//! The rule for a host whose cards are of another model than most of its peers'. A series often has
//! several models by design, but a spare part may be the wrong one.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, Bond, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::jitter;
use crate::analysis::fleet::lineup::Lineup;
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::{Grade, are_few};
use crate::model::catalog::key;
use std::collections::{BTreeMap, BTreeSet};

pub const OTHER_MODEL: FleetRule = FleetRule::new(
    "other-model",
    "Its cards are of another model than most, and smaller, fewer or mixed.",
    other_model,
)
.asking("Is it meant to have these cards?")
.settled_by_plan();

fn other_model<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let circles = circle::of_peers(survey);
    let related = circles.iter().filter(|circle| circle.bond != Bond::Loners);
    related.flat_map(|circle| other_model_in(circle, survey)).collect()
}

fn other_model_in<'a>(circle: &Circle<'a>, survey: &FleetSurvey) -> Vec<Objection<'a>> {
    let mut by_models: BTreeMap<BTreeSet<&str>, Vec<&FleetHost>> = BTreeMap::new();
    for group in circle.groups.iter().filter(|it| it.lineup.is_known() && it.lineup.has_gpu()) {
        let models = group.lineup.gpus().map(|gpu| gpu.label.as_str()).collect();
        by_models.entry(models).or_default().extend(&group.hosts);
    }
    let commonest = by_models.values().max_by_key(|hosts| (hosts.len(), memory(&hosts[0].lineup)));
    let Some(most) = commonest else { return Vec::new() };
    let usual = &most[0].lineup;

    let mut objections = Vec::new();
    for hosts in by_models.values().filter(|hosts| hosts[0].position != most[0].position) {
        let is_few = are_few(hosts.len(), most.len(), circle.hosts.len());
        for host in hosts.iter().filter(|host| host.lineup.partitioning == usual.partitioning) {
            let comparison = survey.comparer.compare(&host.lineup, usual).of_gpus();
            let Some((own, theirs)) = comparison.surplus.first().zip(comparison.lacking.first())
            else {
                continue;
            };
            // One chip is sold with several sizes of memory.
            let is_smaller_twin = own.compute_units() == theirs.compute_units()
                && survey.compares(host, key::CL_DEVICE_GLOBAL_MEM_SIZE.name)
                && is_less(own.memory(), theirs.memory());
            let has_less = is_less(memory(&host.lineup), memory(usual));
            let is_mixed = comparison.surplus.len() < host.lineup.gpus().count();
            if is_smaller_twin || (is_few && (has_less || is_mixed)) {
                let differences = Difference::of_counts(host, usual, &comparison);
                objections.push(Objection::new(host, Grade::Undecided, differences));
            }
        }
    }
    objections
}

/// That of all its GPUs.
fn memory(lineup: &Lineup) -> u64 {
    lineup.gpus().map(|gpu| gpu.memory()).fold(0, u64::saturating_add)
}

fn is_less(size: u64, other: u64) -> bool {
    size < other && !jitter::is_same_size(size, other)
}
