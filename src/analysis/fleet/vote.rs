//! Decides which groups of hosts are right, and which are odd. Hosts are put to this vote twice:
//! by which devices they have, and then by what those say.

use super::names::Series;
use std::collections::{BTreeMap, HashMap};

/// Fewer hosts than this are no kind by their number alone.
pub const SEVERAL: usize = 5;

/// Hosts that are alike.
pub struct HostGroup {
    /// What the `Ballot` knows it by.
    pub id: usize,
    /// Their positions among the members.
    pub hosts: Vec<usize>,
}

/// How a group stands to a peer that went before it.
pub struct PeerRelation {
    /// The nearest peer counts.
    pub distance: (usize, usize, usize),
    /// The group is a kind all the same.
    pub is_kind: bool,
    /// So many hosts of the group are a kind if their names set them apart.
    pub if_named: Option<usize>,
}

/// `series` is set in the second round, in which hosts of one series meet only each other.
pub trait Ballot {
    /// A group is compared with at most so many others, the largest. This bounds the time that a
    /// fleet takes in which every host is different.
    const MAX_PEERS: usize;

    /// Puts first the groups that are likeliest to be right.
    fn rank(&self, groups: &mut [HostGroup], series: Option<&Series>);
    /// `None` if the group is of another make than the peer.
    fn relation(
        &self,
        group: &HostGroup,
        peer: &HostGroup,
        series: Option<&Series>,
    ) -> Option<PeerRelation>;
}

/// Why a host is odd.
#[derive(Clone, Copy)]
pub struct Outvoted {
    /// The id of the peers' group.
    pub by: usize,
    pub is_tie: bool,
}

/// A group of this size is too large to be taken for a fault of its peer.
pub fn is_rival(group: &HostGroup, peer: &HostGroup) -> bool {
    group.hosts.len() >= SEVERAL && group.hosts.len() * 3 > peer.hosts.len() * 2
}

/// The odd hosts. `series` has that of each member.
pub fn hold(
    ballot: &impl Ballot,
    groups: Vec<HostGroup>,
    series: &[Series],
) -> HashMap<usize, Outvoted> {
    let mut odd = HashMap::new();
    // A host that lost half of its GPUs may look like a good host of another series.
    let mut by_series: BTreeMap<_, Vec<HostGroup>> = BTreeMap::new();
    for kind in round(ballot, groups, series, None, &mut odd) {
        for (name, hosts) in split(&kind.hosts, series) {
            by_series.entry(name).or_default().push(HostGroup { id: kind.id, hosts });
        }
    }
    for (name, groups) in by_series {
        round(ballot, groups, series, Some(name), &mut odd);
    }
    odd
}

fn split<'a>(hosts: &[usize], series: &'a [Series]) -> BTreeMap<&'a Series, Vec<usize>> {
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    hosts.iter().for_each(|&host| parts.entry(&series[host]).or_default().push(host));
    parts
}

/// A group that stands, and how many hosts it has of each series.
struct StandingGroup<'a> {
    group: HostGroup,
    sizes: HashMap<&'a Series, usize>,
    /// Most of its hosts are of one series. If each rack has its own, names tell nothing.
    has_own_series: bool,
}

/// Gives the hosts that stand, and adds the others to `odd`.
fn round<B: Ballot>(
    ballot: &B,
    mut groups: Vec<HostGroup>,
    series: &[Series],
    within: Option<&Series>,
    odd: &mut HashMap<usize, Outvoted>,
) -> Vec<HostGroup> {
    ballot.rank(&mut groups, within);
    let mut kinds: Vec<StandingGroup> = Vec::new();
    for group in groups {
        let peers: Vec<_> = kinds
            .iter()
            .take(B::MAX_PEERS)
            .filter_map(|kind| Some((kind, ballot.relation(&group, &kind.group, within)?)))
            .collect();
        let (mut kept, mut sizes) = (Vec::new(), HashMap::new());
        for (name, hosts) in split(&group.hosts, series) {
            let nearest = peers
                .iter()
                .min_by_key(|(kind, relation)| (!kind.sizes.contains_key(name), relation.distance));
            let is_set_apart = |peer: &StandingGroup, least| {
                within.is_none()
                    && hosts.len() > peer.sizes.get(name).copied().unwrap_or(0)
                    && (name.is_named_for_no_gpu() || hosts.len() >= least && peer.has_own_series)
            };
            let stands = |(peer, relation): &&(&StandingGroup, PeerRelation)| {
                relation.is_kind || relation.if_named.is_some_and(|least| is_set_apart(peer, least))
            };
            if let Some((peer, _)) = nearest.filter(|nearest| !stands(nearest)) {
                let is_tie = peer.group.hosts.len() == group.hosts.len();
                odd.extend(
                    hosts.iter().map(|&host| (host, Outvoted { by: peer.group.id, is_tie })),
                );
            } else {
                sizes.insert(name, hosts.len());
                kept.extend(hosts);
            }
        }
        if let Some(&most) = sizes.values().max() {
            let has_own_series = most * 2 > kept.len();
            kinds.push(StandingGroup {
                group: HostGroup { id: group.id, hosts: kept },
                sizes,
                has_own_series,
            });
        }
    }
    kinds.into_iter().map(|kind| kind.group).collect()
}
