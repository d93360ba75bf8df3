//! The rule for a host that has fewer devices of a model than its peers.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, Bond, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::lineup::{Lineup, LineupComparison};
use crate::analysis::fleet::mismatch::Deficit;
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::{Grade, Tally};
use crate::model::text::count;
use std::collections::BTreeMap;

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
    let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
    for host in circle.hosts.iter().filter(|host| host.snapshot.listed_cards > 0) {
        *sizes.entry(host.snapshot.listed_cards).or_default() += 1;
    }
    let Some((usual, _)) = sizes.into_iter().max_by_key(|&(_, size)| size) else {
        return Vec::new();
    };
    let mut objections = Vec::new();
    for host in &circle.hosts {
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
