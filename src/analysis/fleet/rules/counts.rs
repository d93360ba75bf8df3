//! The rules for which devices a host has, beside its peers.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, Bond, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::jitter;
use crate::analysis::fleet::lineup::{Lineup, LineupComparison, State};
use crate::analysis::fleet::mismatch::Deficit;
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::{Grade, Tally, are_few};
use crate::model::catalog::key;
use crate::model::text::count;
use std::collections::BTreeMap;

pub const PARTITION: FleetRule =
    FleetRule::new("partition", "Its cards are partitioned unlike those of its peers.", partition)
        .asking("Is it meant to be partitioned so?")
        .settled_by_plan();

fn partition<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    if !survey.terms.compared.compares_fact("partition") {
        return objections;
    }
    for circle in circle::all(survey).iter().filter(|circle| circle.bond != Bond::Fleet) {
        let with_gpus = || circle.groups.iter().filter(|group| group.lineup.has_gpu());
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for group in with_gpus() {
            *sizes.entry(&group.lineup.partitioning).or_default() += group.hosts.len();
        }
        for group in with_gpus() {
            let own = group.lineup.partitioning.as_str();
            let others = sizes.iter().filter(|(way, _)| **way != own);
            let Some((usual, &usual_size)) = others.max_by_key(|(_, size)| **size) else {
                continue;
            };
            // Cards come whole, so it takes more than a bare majority to make parts the rule.
            let is_unlike = if own.is_empty() {
                sizes[own] < usual_size
            } else {
                !are_few(usual_size, sizes[own])
            };
            if is_unlike {
                for host in &group.hosts {
                    let differences = vec![Difference::of_partitioning(own, usual)];
                    objections.push(Objection::new(host, Grade::Undecided, differences));
                }
            }
        }
    }
    objections
}

pub const FEWER_DEVICES: FleetRule =
    FleetRule::new("fewer-devices", "The host lacks devices that its peers have.", fewer_devices)
        .asking("Is it meant to have fewer?")
        .settled_by_plan();

fn fewer_devices<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    // With a plan, the counts are the plan's.
    for circle in circle::all(survey).iter().filter(|circle| circle.bond != Bond::Line) {
        for group in circle.groups.iter().filter(|group| !group.lineup.is_selection) {
            let mut peers = circle.peers_of(group, survey.comparer);
            // Partitions are not more cards.
            peers.retain(|(peer, _)| {
                !peer.lineup.is_selection && peer.lineup.partitioning == group.lineup.partitioning
            });
            if group.lineup.has_gpu() {
                objections.extend(fewer_of_class(circle, group, &peers, false));
            }
            if circle.bond == Bond::Series {
                objections.extend(fewer_of_class(circle, group, &peers, true));
            }
        }
        if circle.bond == Bond::Series {
            objections.extend(fewer_withheld_cards(circle));
        }
    }
    objections
}

/// A host that withholds all of its cards has no device to compare, so its cards are counted.
fn fewer_withheld_cards<'a>(circle: &Circle<'a>) -> Vec<Objection<'a>> {
    let hosts = || circle.groups.iter().flat_map(|group| &group.hosts);
    let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
    for host in hosts().filter(|host| host.snapshot.listed_cards > 0) {
        *sizes.entry(host.snapshot.listed_cards).or_default() += 1;
    }
    let Some((usual, _)) = sizes.into_iter().max_by_key(|&(_, size)| size) else {
        return Vec::new();
    };
    let mut objections = Vec::new();
    for host in hosts() {
        let cards = host.snapshot.listed_cards;
        if (1..usual).contains(&cards) && !host.lineup.has_gpu() {
            let message = format!("{}, not {usual}", count(cards, "card"));
            let differences = vec![Difference::of_count(message, cards, usual)];
            objections.push(Objection::new(host, Grade::Undecided, differences));
        }
    }
    objections
}

/// Judges the group by its CPUs alone, or by its GPUs alone.
fn fewer_of_class<'a>(
    circle: &Circle,
    group: &AlikeHosts<'a>,
    peers: &[(&AlikeHosts, LineupComparison)],
    is_cpu: bool,
) -> Vec<Objection<'a>> {
    let mut tally = Tally::of(group);
    let mut fuller = Vec::new();
    for (peer, comparison) in peers {
        let comparison = comparison.of_class(is_cpu);
        match (comparison.lacking.is_empty(), comparison.surplus.is_empty()) {
            (true, true) => tally.level += peer.hosts.len(),
            (true, false) => tally.behind += peer.hosts.len(),
            (false, true) => {
                tally.ahead.push(peer);
                fuller.push((peer.lineup, comparison));
            }
            // It has other models in their place.
            (false, false) => {}
        }
    }
    let one_short = fuller.iter().find(|(peer, it)| is_one_short(peer, it));
    let Some((peer, comparison)) = one_short.or(fuller.first()) else { return Vec::new() };
    let deficit = match (is_cpu, one_short) {
        (true, _) => Deficit::Lag,
        (false, Some(_)) => Deficit::Fault,
        (false, None) => Deficit::Loss,
    };

    let mut objections = Vec::new();
    for host in group.hosts.iter().filter(|host| !is_excused(host, comparison)) {
        if let Some(grade) = tally.weigh(deficit, circle, host) {
            let differences = Difference::of_counts(host, peer, comparison);
            objections.push(Objection { host, grade, differences, is_tie: tally.is_tie() });
        }
    }
    objections
}

/// Machines come with 1, 2, 4 or 8 cards, and some with 6 or 10. But 3 of 4, or 7 of 8, is a loss.
fn is_one_short(peer: &Lineup, comparison: &LineupComparison) -> bool {
    let [lacking] = &comparison.lacking[..] else { return false };
    let expected = peer.positions_like(lacking).count();
    expected > 2 && expected % 2 == 0
}

/// Whether the host has an excused card for each GPU that it lacks.
fn is_excused(host: &FleetHost, comparison: &LineupComparison) -> bool {
    let mut unexplained = 0;
    for state in &comparison.lacking {
        if state.is_cpu {
            return false;
        }
        let is_integrated = state.properties().host_unified_memory.value() == Some(&true);
        if !(is_integrated && host.snapshot.has_idle_integrated_gpu) {
            unexplained += 1;
        }
    }
    unexplained <= host.snapshot.withheld_cards
}

pub const OTHER_MODEL: FleetRule = FleetRule::new(
    "other-model",
    "Its cards are of another model, and smaller or fewer than most.",
    other_model,
)
.asking("Is it meant to have these cards?")
.settled_by_plan();

fn other_model<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for circle in circle::all(survey) {
        if matches!(circle.bond, Bond::Line | Bond::Series) {
            objections.extend(other_model_in(&circle, survey));
        }
    }
    objections
}

fn other_model_in<'a>(circle: &Circle<'a>, survey: &FleetSurvey) -> Vec<Objection<'a>> {
    let mut by_models: BTreeMap<_, Vec<&AlikeHosts>> = BTreeMap::new();
    for group in circle.groups.iter().filter(|it| it.lineup.is_known() && it.lineup.has_gpu()) {
        let mut models = Vec::from_iter(group.lineup.gpus().map(|gpu| gpu.label.as_str()));
        models.sort_unstable();
        models.dedup();
        by_models.entry(models).or_default().push(group);
    }
    let size = |groups: &[&AlikeHosts]| groups.iter().map(|it| it.hosts.len()).sum::<usize>();
    let total: usize = by_models.values().map(|groups| size(groups)).sum();
    let Some(most) = by_models.values().find(|groups| size(groups) * 2 > total) else {
        return Vec::new();
    };
    let usual = most[0].lineup;

    let mut objections = Vec::new();
    for groups in by_models.values() {
        let is_few = circle.bond == Bond::Series && are_few(size(groups), size(most));
        for group in groups.iter().filter(|it| it.lineup.partitioning == usual.partitioning) {
            let own = group.lineup;
            let comparison = survey.comparer.compare(own, usual).of_class(false);
            let (Some(lacking), Some(surplus)) =
                (comparison.lacking.first(), comparison.surplus.first())
            else {
                continue;
            };
            let is_smaller = survey.compares(group.hosts[0], key::CL_DEVICE_GLOBAL_MEM_SIZE.name)
                && has_less_memory(surplus, lacking);
            // One chip is sold with several sizes of memory, and a spare part may be the wrong one.
            let is_same_chip = surplus.compute_units() == lacking.compute_units();
            let has_fewer = comparison.surplus.len() < comparison.lacking.len();
            let is_mixed = comparison.surplus.len() < own.gpus().count();
            if is_smaller && is_same_chip || is_few && (is_smaller || has_fewer || is_mixed) {
                for host in &group.hosts {
                    let differences = Difference::of_counts(host, usual, &comparison);
                    objections.push(Objection::new(host, Grade::Undecided, differences));
                }
            }
        }
    }
    objections
}

fn has_less_memory(own: &State, peer: &State) -> bool {
    let [own, peer] = [own, peer].map(|state| state.properties().global_mem_size.value());
    own.zip(peer).is_some_and(|(&own, &peer)| own < peer && !jitter::is_same_size(own, peer))
}
