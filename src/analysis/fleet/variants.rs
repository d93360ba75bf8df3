//! The second vote, among the hosts of one build. A variant is what their devices say.

use super::difference::Difference;
use super::lineup::{Comparer, FleetMember, Lineup, LineupComparison, State};
use super::mismatch::Mismatch;
use super::names::Series;
use super::vote::{self, Ballot, HostGroup, PeerRelation, SEVERAL};
use crate::model::catalog::{Property, key};
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Comparing properties costs more than comparing counts, so it is done with fewer peers.
pub const MAX_PEERS: usize = 32;

/// Lineups that differ only in what their reports show, the most common first.
#[derive(Clone)]
pub struct Variant(pub Vec<Rc<Lineup>>);

/// What tells two cards apart that a driver gives one name.
static MODEL_IDS: [&Property; 3] = [
    &key::CL_DEVICE_BOARD_NAME_AMD.property,
    &key::CL_DEVICE_PCIE_ID_AMD.property,
    &key::CL_DEVICE_ID_INTEL.property,
];

impl Variant {
    pub fn fits(&self, lineup: &Lineup, comparer: &Comparer) -> bool {
        self.0.iter().take(MAX_PEERS).all(|own| comparer.are_alike(lineup, own))
    }

    /// With the lineup that shows the most differences.
    pub fn compare(&self, lineup: &Lineup, comparer: &Comparer) -> (Rc<Lineup>, LineupComparison) {
        let all = self.0.iter().take(MAX_PEERS).rev();
        let comparisons = all.map(|own| (own.clone(), comparer.compare(lineup, own)));
        let most =
            comparisons.max_by_key(|(own, comparison)| (comparison.distance(), own.is_known()));
        most.expect("a variant has a lineup")
    }

    pub fn differences(&self, member: &FleetMember, comparer: &Comparer) -> Vec<Difference> {
        let (peer, comparison) = self.compare(&member.lineup, comparer);
        Difference::all(member, &peer, &comparison)
    }
}

struct Variants<'a> {
    comparer: &'a Comparer,
    all: Vec<Variant>,
}

/// What the vote gave for the hosts of one build.
pub struct VoteResult {
    /// The variants that are kinds, the largest first, with their hosts.
    pub kinds: Vec<(Variant, Vec<usize>)>,
    /// The other hosts, and whether it was a tie.
    pub odd: Vec<(usize, Variant, bool)>,
}

pub fn vote(
    hosts: &[usize],
    members: &[FleetMember],
    series: &[Series],
    comparer: &Comparer,
) -> VoteResult {
    let mut by_lineup: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    hosts
        .iter()
        .for_each(|&host| by_lineup.entry(members[host].lineup.number).or_default().push(host));
    let mut lineups: Vec<_> =
        by_lineup.into_values().map(|hosts| (&members[hosts[0]].lineup, hosts)).collect();
    lineups.sort_by_key(|(_, hosts)| Reverse(hosts.len()));

    let (mut all, mut homes) = (Vec::<Variant>::new(), Vec::new());
    for (lineup, _) in &lineups {
        let home = all.iter().take(MAX_PEERS).position(|variant| variant.fits(lineup, comparer));
        homes.push(home.unwrap_or(all.len()));
        match home {
            Some(home) => all[home].0.push(Rc::clone(lineup)),
            None => all.push(Variant(vec![Rc::clone(lineup)])),
        }
    }
    // A report that shows too little to tell two variants apart has no vote.
    let mut groups: Vec<_> = (0..all.len()).map(|id| HostGroup { id, hosts: Vec::new() }).collect();
    let mut undecided = Vec::new();
    for ((lineup, hosts), &home) in lineups.iter().zip(&homes) {
        let mut others = all.iter().enumerate().take(MAX_PEERS).filter(|(id, _)| *id != home);
        if others.any(|(_, variant)| variant.fits(lineup, comparer)) {
            undecided.push((lineup, hosts, home));
        } else {
            groups[home].hosts.extend(hosts);
        }
    }
    let mut kinds: Vec<_> = groups.iter().map(|group| group.hosts.clone()).collect();
    groups.retain(|group| !group.hosts.is_empty());
    let variants = Variants { comparer, all };
    let outvoted = vote::hold(&variants, groups, series);
    kinds.iter_mut().for_each(|hosts| hosts.retain(|host| !outvoted.contains_key(host)));
    for (lineup, hosts, home) in undecided {
        let fitting = (0..kinds.len())
            .rev()
            .filter(|&id| !kinds[id].is_empty() && variants.all[id].fits(lineup, comparer));
        let largest = fitting.max_by_key(|&id| kinds[id].len());
        kinds[largest.unwrap_or(home)].extend(hosts);
    }

    let odd = outvoted
        .into_iter()
        .map(|(host, vote)| (host, variants.all[vote.by].clone(), vote.is_tie))
        .collect();
    let mut kinds: Vec<_> =
        variants.all.into_iter().zip(kinds).filter(|(_, hosts)| !hosts.is_empty()).collect();
    kinds.sort_by_key(|(_, hosts)| Reverse(hosts.len()));
    VoteResult { kinds, odd }
}

/// The lineup as it would be if each card were like most others of its model in the same host.
pub fn evened(lineup: &Lineup, comparer: &Comparer) -> Lineup {
    let usual = |state: &Rc<State>| {
        let siblings: Vec<_> =
            lineup.states.iter().filter(|other| other.model == state.model).collect();
        let is_usual = |one: &&&Rc<_>| {
            siblings.iter().filter(|other| comparer.agree(one, other)).count() * 2 > siblings.len()
        };
        let usual = siblings.iter().find(is_usual).filter(|_| state.model.name.is_some());
        Rc::clone(usual.unwrap_or(&state))
    };
    Lineup { states: lineup.states.iter().map(usual).collect(), ..*lineup }
}

impl Variants<'_> {
    /// The group's lineup that differs most from the peer, and how it does.
    fn compare(&self, group: &HostGroup, peer: &HostGroup) -> (&Lineup, LineupComparison) {
        let lineups = self.all[group.id].0.iter().take(MAX_PEERS);
        let all = lineups.map(|own| (&**own, self.all[peer.id].compare(own, self.comparer).1));
        all.max_by_key(|(_, comparison)| comparison.distance()).expect("a variant has a lineup")
    }

    /// Breaks a tie: cards that are all alike win, then the newer driver, then having more.
    fn is_better(&self, group: &HostGroup, other: &HostGroup) -> bool {
        let is_even = |group: &HostGroup| {
            let lineups = &self.all[group.id].0;
            lineups
                .iter()
                .all(|lineup| self.comparer.are_alike(lineup, &evened(lineup, self.comparer)))
        };
        let (_, comparison) = self.compare(group, other);
        let merit = |counts: fn(&Mismatch) -> bool| {
            let counted = comparison.mismatches().filter(|mismatch| counts(mismatch));
            counted.map(|mismatch| mismatch.merit as isize).sum::<isize>().cmp(&0)
        };
        let order = is_even(group).cmp(&is_even(other)).then(merit(Mismatch::is_of_driver));
        order.then(merit(|mismatch| !mismatch.is_side_effect)) == Ordering::Greater
    }
}

impl Ballot for Variants<'_> {
    const MAX_PEERS: usize = MAX_PEERS;

    fn rank(&self, groups: &mut [HostGroup], _: Option<&Series>) {
        groups.sort_by_key(|group| Reverse(group.hosts.len()));
        for next in 1..groups.len().min(MAX_PEERS) {
            if groups[next].hosts.len() == groups[0].hosts.len()
                && self.is_better(&groups[next], &groups[0])
            {
                groups.swap(0, next);
            }
        }
    }

    fn relation(
        &self,
        group: &HostGroup,
        peer: &HostGroup,
        series: Option<&Series>,
    ) -> Option<PeerRelation> {
        let (lineup, comparison) = self.compare(group, peer);
        let has_other_driver = comparison.mismatches().any(|mismatch| mismatch.is_of_driver());
        let is_replaced = |(position, mismatches): &(usize, Rc<[Rc<Mismatch>]>)| {
            let is_of_model =
                |other: usize| lineup.states[other].model == lineup.states[*position].model;
            let changed = comparison.changed.iter().filter(|(other, _)| is_of_model(*other));
            mismatches
                .iter()
                .any(|mismatch| MODEL_IDS.contains(&mismatch.property) && !mismatch.is_side_effect)
                && changed.count()
                    == (0..lineup.states.len()).filter(|&other| is_of_model(other)).count()
        };
        // The first round found an upgrade under way, and each series may be at any point of it.
        if comparison.is_empty()
            || comparison.changed.iter().any(is_replaced)
            || has_other_driver && series.is_some()
        {
            return None;
        }
        // Processors of one name come with more or fewer cores and memory, and cards with more memory.
        let is_other_size = comparison.changed.iter().all(|(position, mismatches)| {
            mismatches.iter().filter(|mismatch| !mismatch.is_side_effect).all(|mismatch| {
                mismatch.property.kind.is_number()
                    && (lineup.states[*position].is_cpu || mismatch.merit == Ordering::Greater)
            })
        });
        let has_more_memory =
            comparison.mismatches().filter(|one| !one.is_side_effect).all(|one| {
                *one.property == *key::CL_DEVICE_GLOBAL_MEM_SIZE && one.merit == Ordering::Greater
            });
        let is_kind =
            vote::is_rival(group, peer) || has_more_memory && group.hosts.len() >= SEVERAL;
        Some(PeerRelation {
            distance: comparison.distance(),
            is_kind,
            if_named: is_other_size.then_some(2),
        })
    }
}
