//! Gives each host whose report is complete its kind, or the peers that it is unlike.

use super::builds::Builds;
use super::lineup::{Comparer, FleetMember};
use super::names::Series;
use super::variants::{self, MAX_PEERS, Variant};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Hosts are named by their positions among the members.
#[derive(Default)]
pub struct Sorting {
    /// Those of one build stand together, the largest first.
    pub kinds: Vec<Peers>,
    pub odd: Vec<Unlike>,
}

pub struct Peers {
    pub variant: Variant,
    pub hosts: Vec<usize>,
    pub build: Option<usize>,
}

pub struct Unlike {
    pub host: usize,
    /// `None` if the host has no device, and no other has one either.
    pub peers: Option<Variant>,
    /// As many hosts were like it as like its peers.
    pub is_tie: bool,
}

impl Sorting {
    pub fn by_vote(
        members: &[FleetMember],
        series: &[Series],
        builds: &Builds,
        comparer: &Comparer,
    ) -> Sorting {
        let mut sorting = Sorting::default();
        let outvoted: BTreeMap<_, _> = builds.vote(series).into_iter().collect();
        let mut standing: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for host in (0..members.len()).filter(|host| !outvoted.contains_key(host)) {
            let lineup = &members[host].lineup;
            if lineup.is_known() && lineup.states.is_empty() && !series[host].is_named_for_no_gpu()
            {
                sorting.odd.push(Unlike { host, peers: None, is_tie: false });
            } else {
                standing.entry(builds.of_host[host]).or_default().push(host);
            }
        }
        for (&build, hosts) in &standing {
            // A host that is alone of its build has only its own cards to compare.
            if let [host] = hosts[..] {
                let evened = variants::evened(&members[host].lineup, comparer);
                if !comparer.are_alike(&members[host].lineup, &evened) {
                    let peers = Some(Variant(vec![Rc::new(evened)]));
                    sorting.odd.push(Unlike { host, peers, is_tie: false });
                    continue;
                }
            }
            let outcome = variants::vote(hosts, members, series, comparer);
            let kinds = outcome.kinds.into_iter();
            sorting.kinds.extend(kinds.map(|(variant, hosts)| Peers {
                variant,
                hosts,
                build: Some(build),
            }));
            let odd = outcome.odd.into_iter();
            sorting.odd.extend(odd.map(|(host, peers, is_tie)| Unlike {
                host,
                peers: Some(peers),
                is_tie,
            }));
        }
        for (host, vote) in outvoted {
            if !sorting.join_nearest(host, &members[host], Some(vote.by), vote.is_tie, comparer) {
                let peers = Some(Variant(vec![builds.examples[vote.by].clone()]));
                sorting.odd.push(Unlike { host, peers, is_tie: vote.is_tie });
            }
        }
        sorting
    }

    /// The known good hosts are the only kinds.
    pub fn by_examples(
        members: &[FleetMember],
        expected: &[FleetMember],
        comparer: &Comparer,
    ) -> Sorting {
        let kind = |example: &FleetMember| Peers {
            variant: Variant(vec![example.lineup.clone()]),
            hosts: Vec::new(),
            build: None,
        };
        let mut sorting = Sorting { kinds: expected.iter().map(kind).collect(), odd: Vec::new() };
        for (host, member) in members.iter().enumerate() {
            sorting.join_nearest(host, member, None, false, comparer);
        }
        sorting
    }

    /// Puts the host in the nearest kind of a build, or holds it to that kind. It is false if the
    /// build has no kind.
    fn join_nearest(
        &mut self,
        host: usize,
        member: &FleetMember,
        build: Option<usize>,
        is_tie: bool,
        comparer: &Comparer,
    ) -> bool {
        let most = if build.is_some() { MAX_PEERS } else { usize::MAX };
        let kinds = self.kinds.iter_mut().filter(|kind| kind.build == build).take(most);
        let compared = kinds.map(|kind| (kind.variant.compare(&member.lineup, comparer).1, kind));
        match compared.min_by_key(|(comparison, _)| comparison.distance()) {
            Some((comparison, kind)) if comparison.is_empty() => kind.hosts.push(host),
            Some((_, kind)) => {
                self.odd.push(Unlike { host, peers: Some(kind.variant.clone()), is_tie })
            }
            None => return false,
        }
        true
    }
}
