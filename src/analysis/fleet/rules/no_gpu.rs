//! The rule for a host without a GPU. Its report is the same whether it never had one or lost all.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, MAX_CANDIDATES};
use crate::analysis::fleet::difference::{Difference, DifferenceType};
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::{Grade, MAX_FEW, are_few};
use crate::model::text::natural_key;
use std::collections::{BTreeMap, HashSet};

pub const NO_GPU: FleetRule =
    FleetRule::new("no-gpu", "The host has no GPU, and may be meant to have one.", no_gpu)
        .asking("Is it meant to have no GPU?")
        .settled_by_plan();

fn no_gpu<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut all_series: BTreeMap<&str, Vec<&FleetHost>> = BTreeMap::new();
    for host in survey.hosts {
        all_series.entry(&host.naming.series).or_default().push(host);
    }
    let is_judged = |host: &&&FleetHost| host.plan_lines.is_empty() && !host.has_own_examples;
    let judged: HashSet<_> =
        survey.standing.iter().filter(is_judged).map(|host| host.position).collect();
    let gpu_hosts = || survey.hosts.iter().filter(|host| host.snapshot.has_gpu);
    let processors: HashSet<_> = gpu_hosts().map(|host| host.lineup.processor()).collect();
    let mut loners = circle::groups(&Vec::from_iter(gpu_hosts().filter(|it| it.naming.is_loner)));
    loners.truncate(MAX_CANDIDATES);

    let mut objections = Vec::new();
    for series in all_series.values_mut() {
        series.sort_by_cached_key(|host| natural_key(host.name.as_bytes()));
        let (with, mut without): (Vec<&FleetHost>, Vec<_>) =
            series.iter().partition(|host| host.snapshot.has_gpu);
        without.retain(|host| judged.contains(&host.position) && !host.lineup.is_selection);
        let mut peers = circle::groups(&with);
        peers.truncate(MAX_CANDIDATES);
        let in_blocks = blocks_without_cards(series);
        if !with.is_empty() {
            without.retain(|host| !never_had_cards(host, &peers, &in_blocks));
        }
        for &host in &without {
            let grade = if with.is_empty() {
                in_series_without_gpus(host, &processors, &loners)
            } else {
                Some(in_series_with_gpus(host, &peers, are_few(without.len(), with.len())))
            };
            if let Some(grade) = grade {
                objections.push(Objection::new(host, grade, describe(host, &peers, survey)));
            }
        }
    }
    objections
}

/// A card that fell off the bus is not listed either, so an empty list of cards is not enough.
fn never_had_cards(host: &FleetHost, peers: &[AlikeHosts], in_blocks: &HashSet<usize>) -> bool {
    let is_other_machine = peers.iter().all(|peer| peer.are_other_machines_than(host));
    let is_set_apart = is_other_machine || in_blocks.contains(&host.position);
    host.snapshot.lists_no_card && !host.naming.says_gpu && is_set_apart
}

fn in_series_with_gpus(host: &FleetHost, peers: &[AlikeHosts], is_few: bool) -> Grade {
    let is_built_alike = peers.iter().any(|peer| !peer.may_be_built_unlike(host));
    let is_outlier = is_few && is_built_alike && !host.naming.has_role;
    if is_outlier || host.naming.says_only_gpu() { Grade::Odd } else { Grade::Undecided }
}

/// `processors` are those of all hosts with GPUs, and `loners` are the ones in no series.
fn in_series_without_gpus(
    host: &FleetHost,
    processors: &HashSet<Option<&str>>,
    loners: &[AlikeHosts],
) -> Option<Grade> {
    if host.has_standard() || host.naming.has_role {
        return None;
    }
    if host.naming.says_only_gpu() {
        return Some(Grade::Odd);
    }
    if host.naming.says_gpu {
        return Some(Grade::Undecided);
    }
    let processor = host.lineup.processor();
    let is_design = match (host.naming.is_loner, host.snapshot.lists_no_card) {
        (false, true) => true,
        (false, false) => processor.is_some() && processors.is_empty(),
        // A name like no other tells nothing, so it counts whether a like machine has GPUs.
        (true, true) => loners.iter().all(|loner| loner.may_be_built_unlike(host)),
        (true, false) => processor.is_some() && !processors.contains(&processor),
    };
    if is_design { None } else { Some(Grade::Undecided) }
}

/// The positions of the hosts that stand in a row of more than a few machines of one product, none
/// of which lists a card. Cards do not fall off the bus in so many neighbours at once.
fn blocks_without_cards(series: &[&FleetHost]) -> HashSet<usize> {
    let are_alike = |one: &&FleetHost, next: &&FleetHost| {
        let (one, next) = (&one.snapshot, &next.snapshot);
        one.lists_no_card && next.lists_no_card && one.machine == next.machine
    };
    let mut reporting = series.to_vec();
    reporting.retain(|host| host.snapshot.faults.is_empty());
    let blocks = reporting.chunk_by(are_alike).filter(|block| block.len() > MAX_FEW);
    blocks.flatten().map(|host| host.position).collect()
}

fn describe(host: &FleetHost, peers: &[AlikeHosts], survey: &FleetSurvey) -> Vec<Difference> {
    if let Some(peer) = peers.iter().find(|peer| peer.lineup.has_gpu()) {
        let comparison = survey.comparer.compare(&host.lineup, peer.lineup);
        return Difference::of_counts(host, peer.lineup, &comparison.of_class(false));
    }
    let message = if host.lineup.states.is_empty() { "no device" } else { "no GPU" };
    vec![Difference::new(DifferenceType::Count, message.into())]
}
