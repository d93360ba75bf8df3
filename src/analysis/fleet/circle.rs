//! Who is whose peer. A circle is a set of hosts that have a reason to be alike.

use super::lineup::{Comparer, Lineup, LineupComparison};
use super::survey::{FleetHost, FleetSurvey};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A group's peers are sought among this many of the largest groups, and it is compared with at
/// most `MAX_PEERS`. This bounds the time that a fleet takes in which every host differs.
pub const MAX_CANDIDATES: usize = 256;
const MAX_PEERS: usize = 16;

/// Why the hosts of a circle should be alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// The same lines of the plan cover them.
    Line,
    Series,
    /// Each has a name like no other, as in a lab.
    Loners,
    /// They are merely in one fleet.
    Fleet,
}

pub struct Circle<'a> {
    pub bond: Bond,
    /// The largest first.
    pub groups: Vec<AlikeHosts<'a>>,
    /// How many of its hosts have a GPU.
    pub gpu_hosts: usize,
    /// The number of its hosts in each series.
    series_sizes: HashMap<&'a str, usize>,
}

/// The hosts of a circle whose reports say the same.
pub struct AlikeHosts<'a> {
    pub lineup: &'a Lineup,
    pub hosts: Vec<&'a FleetHost>,
    stems: HashSet<&'a str>,
    machines: HashSet<&'a str>,
}

/// The circles of the standing hosts. Without a plan, a host is in its series or among the loners,
/// and also in the whole fleet, which is the last circle.
pub fn all<'a>(survey: &FleetSurvey<'a>) -> Vec<Circle<'a>> {
    let mut lines: BTreeMap<&[usize], Vec<_>> = BTreeMap::new();
    let mut series: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    let mut unplanned = Vec::new();
    for &host in survey.standing.iter().filter(|host| !host.has_own_examples) {
        if host.plan_lines.is_empty() {
            series.entry(&host.naming.series).or_default().push(host);
        } else {
            lines.entry(&host.plan_lines).or_default().push(host);
        }
        if !host.has_standard() {
            unplanned.push(host);
        }
    }
    let mut loners = unplanned.clone();
    loners.retain(|host| host.naming.is_loner);

    let mut circles = Vec::from_iter(lines.values().map(|hosts| Circle::of(Bond::Line, hosts)));
    let with_peers = series.values().filter(|hosts| hosts.len() > 1);
    circles.extend(with_peers.map(|hosts| Circle::of(Bond::Series, hosts)));
    circles.push(Circle::of(Bond::Loners, &loners));
    circles.push(Circle::of(Bond::Fleet, &unplanned));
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
    groups.sort_by_key(|group| Reverse(group.hosts.len()));
    groups
}

impl<'a> Circle<'a> {
    fn of(bond: Bond, hosts: &[&'a FleetHost]) -> Circle<'a> {
        let mut series_sizes = HashMap::new();
        for host in hosts {
            *series_sizes.entry(host.naming.series.as_str()).or_default() += 1;
        }
        let gpu_hosts = hosts.iter().filter(|host| host.lineup.has_gpu()).count();
        Circle { bond, groups: groups(hosts), gpu_hosts, series_sizes }
    }

    /// Whether no other host of the circle is of this one's series.
    pub fn is_alone(&self, host: &FleetHost) -> bool {
        self.series_sizes.get(host.naming.series.as_str()) == Some(&1)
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
    /// Whether the host is shown to be another product than any of these.
    pub fn are_other_machines_than(&self, host: &FleetHost) -> bool {
        let Some(machine) = host.snapshot.machine.as_deref() else { return false };
        !self.machines.is_empty() && !self.machines.contains(machine)
    }

    /// Whether its name, product or processor suggests that the host was never built like these.
    pub fn may_be_built_unlike(&self, host: &FleetHost) -> bool {
        // Where most hosts have a stem of their own, another stem means nothing.
        let do_stems_tell = self.stems.len() * 2 <= self.hosts.len();
        let has_other_stem = do_stems_tell && !self.stems.contains(host.naming.stem.as_str());
        let processors = self.lineup.processor().zip(host.lineup.processor());
        let has_other_processor = processors.is_some_and(|(theirs, own)| theirs != own);
        host.naming.is_address
            || has_other_stem
            || has_other_processor
            || self.are_other_machines_than(host)
    }
}
