//! Who is whose peer. A circle is a set of hosts that are compared with each other.

use super::lineup::{Comparer, Lineup, LineupComparison};
use super::survey::{FleetHost, FleetSurvey};
use crate::model::sorting::StableSort;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// A group's peers are sought among this many of the largest groups, and it is compared with at
/// most `MAX_PEERS`. This bounds the time that a fleet takes in which every host differs.
pub const MAX_CANDIDATES: usize = 256;
pub const MAX_PEERS: usize = 16;

/// Why the hosts of a circle should be alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// The same lines of the plan cover them.
    Line,
    Series,
    /// Each has a name like no other, as in a lab.
    Loners,
    /// They are no peers, but merely in one fleet. That can cast doubt, and makes no host odd.
    Fleet,
}

pub struct Circle<'a> {
    pub bond: Bond,
    pub hosts: Vec<&'a FleetHost>,
    /// The largest first.
    pub groups: Vec<AlikeHosts<'a>>,
}

/// The hosts of a circle whose reports say the same.
pub struct AlikeHosts<'a> {
    pub lineup: &'a Lineup,
    pub hosts: Vec<&'a FleetHost>,
    stems: HashSet<&'a str>,
    machines: HashSet<&'a str>,
}

/// The standing hosts in circles of peers. A host is in one at most.
pub fn of_peers<'a>(survey: &FleetSurvey<'a>) -> Vec<Circle<'a>> {
    let mut circles: BTreeMap<(Bond, &[usize], &str), Vec<_>> = BTreeMap::new();
    for &host in survey.standing.iter().filter(|host| !host.has_own_examples) {
        let (bond, series) = if !host.plan_lines.is_empty() {
            (Bond::Line, "")
        } else if !host.naming.is_loner {
            (Bond::Series, host.naming.series.as_str())
        } else if host.examples.is_empty() {
            (Bond::Loners, "")
        } else {
            // It matches a known good report, and no series says that it should match another.
            continue;
        };
        circles.entry((bond, &host.plan_lines, series)).or_default().push(host);
    }
    circles.into_iter().map(|((bond, ..), hosts)| Circle::of(bond, hosts)).collect()
}

/// The circles of peers, and then one of all hosts of which the user said nothing.
pub fn all<'a>(survey: &FleetSurvey<'a>) -> Vec<Circle<'a>> {
    let mut unplanned = survey.standing.clone();
    unplanned.retain(|host| !host.has_standard());
    let mut circles = of_peers(survey);
    circles.push(Circle::of(Bond::Fleet, unplanned));
    circles
}

/// The hosts by their lineups, the largest group first.
pub fn groups<'a>(hosts: &[&'a FleetHost]) -> Vec<AlikeHosts<'a>> {
    let mut by_lineup: BTreeMap<usize, Vec<&FleetHost>> = BTreeMap::new();
    for &host in hosts {
        by_lineup.entry(host.lineup.number).or_default().push(host);
    }
    let mut groups = Vec::new();
    for hosts in by_lineup.into_values() {
        let stems = hosts.iter().map(|host| host.naming.stem.as_str()).collect();
        let machines = hosts.iter().filter_map(|host| host.snapshot.machine.as_deref()).collect();
        groups.push(AlikeHosts { lineup: &hosts[0].lineup, hosts, stems, machines });
    }
    groups.stable_sort_by_key(|group| Reverse(group.hosts.len()));
    groups
}

impl<'a> Circle<'a> {
    fn of(bond: Bond, hosts: Vec<&'a FleetHost>) -> Circle<'a> {
        Circle { bond, groups: groups(&hosts), hosts }
    }

    /// The other groups that have a model in common with this one, and how it differs from each.
    pub fn peers_of(
        &self,
        group: &AlikeHosts,
        comparer: &Comparer,
    ) -> Vec<(&AlikeHosts<'a>, LineupComparison)> {
        let own = group.lineup;
        let candidates = self.groups.iter().take(MAX_CANDIDATES);
        let related = candidates
            .filter(|peer| peer.lineup.number != own.number && own.is_related(peer.lineup));
        related.take(MAX_PEERS).map(|peer| (peer, comparer.compare(own, peer.lineup))).collect()
    }
}

impl AlikeHosts<'_> {
    /// Whether the host has their processor, product and stem, as far as each is shown.
    pub fn are_built_like(&self, host: &FleetHost) -> bool {
        let processors = self.lineup.processor().zip(host.lineup.processor());
        let has_processor = processors.is_none_or(|(theirs, own)| theirs == own);
        let has_product = match host.snapshot.machine.as_deref() {
            Some(machine) => self.machines.is_empty() || self.machines.contains(machine),
            None => true,
        };
        // Where most hosts have a stem of their own, another stem means nothing.
        let do_stems_tell = self.stems.len() * 2 <= self.hosts.len();
        let has_stem = !do_stems_tell || self.stems.contains(host.naming.stem.as_str());
        has_processor && has_product && has_stem
    }
}
