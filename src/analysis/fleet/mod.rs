//! Sorts hosts into kinds, and finds the odd ones. `docs/fleet.md` has the rule.
//!
//! Each report is cut down to a `snapshot`, and hosts that say the same share a `lineup`. They
//! `vote` on which devices to have (`builds`), and then on what those should say (`variants`).
//! The fields of [`Fleet`] are the JSON of `fleet`.

mod builds;
mod difference;
mod jitter;
mod kind;
mod layout;
mod lineup;
mod measured;
pub mod metrics;
mod mismatch;
mod model;
mod names;
mod snapshot;
mod sorting;
pub mod text;
mod variants;
mod vote;

pub use names::Series;
pub use snapshot::{Profiles, Snapshot, is_compared};

use builds::Builds;
use difference::{Difference, DifferenceType};
use kind::HostKind;
use lineup::{Comparer, FleetMember};
use measured::Standards;
use serde::Serialize;
use sorting::{Peers, Sorting};
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Fleet {
    /// How many there are, odd or not.
    hosts: usize,
    /// The largest first.
    kinds: Vec<HostKind>,
    /// In the order in which the hosts were given.
    odd: Vec<OddHost>,
    /// They were held to known good hosts.
    #[serde(skip)]
    is_expected: bool,
}

#[derive(Default, Serialize)]
struct OddHost {
    host: String,
    differences: Vec<Difference>,
    #[serde(rename = "tie", skip_serializing_if = "std::ops::Not::not")]
    is_tie: bool,
}

impl Fleet {
    /// Without `expected` hosts, each is held to its peers.
    pub fn judge(hosts: Vec<(String, Snapshot)>, expected: Vec<Snapshot>) -> Fleet {
        let (names, snapshots): (Vec<_>, Vec<_>) = hosts.into_iter().unzip();
        let mut odd: BTreeMap<usize, OddHost> = BTreeMap::new();
        let (mut complete, examples) = (Vec::new(), expected.len());
        for (host, snapshot) in snapshots.into_iter().chain(expected).enumerate() {
            if snapshot.faults.is_empty() {
                complete.push((host, snapshot));
            } else {
                let faults = snapshot.faults.into_iter();
                odd.entry(host)
                    .or_default()
                    .differences
                    .extend(faults.map(|fault| Difference::new(DifferenceType::Report, fault)));
            }
        }
        let all = lineup::members(complete);
        let (members, expected) = all.split_at(all.len() - examples);
        let series: Vec<_> = members.iter().map(|member| Series::of(&names[member.host])).collect();
        let comparer = &Comparer::default();
        let builds = Builds::of(members, &series, comparer);
        let sorting = match expected {
            [] => Sorting::by_vote(members, &series, &builds, comparer),
            _ => Sorting::by_examples(members, expected, comparer),
        };
        for unlike in &sorting.odd {
            let member = &members[unlike.host];
            let host = odd.entry(member.host).or_default();
            host.is_tie = unlike.is_tie;
            host.differences = match &unlike.peers {
                Some(peers) => peers.differences(member, comparer),
                None => vec![Difference::new(DifferenceType::Count, "no device".into())],
            };
        }

        let with_builds = || members.iter().zip(builds.of_host.iter().copied().map(Some));
        let known_good = Standards::of(expected.iter().map(|member| (member, None)));
        let standards =
            if known_good.is_empty() { Standards::of(with_builds()) } else { known_good };
        for (member, build) in with_builds() {
            for difference in standards.judge(member, build) {
                odd.entry(member.host).or_default().differences.push(difference);
            }
        }

        let mut kinds = sorting.kinds;
        for kind in &mut kinds {
            kind.hosts.retain(|&host| !odd.contains_key(&members[host].host));
            kind.hosts.sort_unstable();
        }
        kinds.retain(|kind| !kind.hosts.is_empty());
        kinds.sort_by_key(|kind| (Reverse(kind.hosts.len()), kind.hosts[0]));
        let named = |(host, odd): (usize, _)| OddHost { host: names[host].clone(), ..odd };
        Fleet {
            hosts: names.len(),
            kinds: describe(&kinds, members, &names, comparer),
            odd: odd.into_iter().map(named).collect(),
            is_expected: examples > 0,
        }
    }

    pub fn odd_hosts(&self) -> impl Iterator<Item = &str> {
        self.odd.iter().map(|odd| odd.host.as_str())
    }
}

fn describe(
    kinds: &[Peers],
    members: &[FleetMember],
    names: &[String],
    comparer: &Comparer,
) -> Vec<HostKind> {
    let mut first_of_build = BTreeMap::new();
    let describe = |(position, kind): (usize, &Peers)| {
        let first = kind.build.map(|build| *first_of_build.entry(build).or_insert(position));
        let variant_of = first.filter(|&first| first != position);
        // The report of the kind's first host may not show the difference.
        let differences = variant_of.and_then(|first| {
            let unlike = |&host: &usize| kinds[first].variant.differences(&members[host], comparer);
            kind.hosts.iter().map(unlike).find(|differences| !differences.is_empty())
        });
        HostKind {
            count: kind.hosts.len(),
            hosts: kind.hosts.iter().map(|&host| names[members[host].host].clone()).collect(),
            devices: kind::devices(&kind.variant),
            partial: kind.variant.0.iter().all(|lineup| lineup.is_selection),
            variant_of,
            differences: differences.unwrap_or_default(),
        }
    };
    kinds.iter().enumerate().map(describe).collect()
}
