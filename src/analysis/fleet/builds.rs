//! The first vote. A build is how many devices of each model a host has.

use super::lineup::{Comparer, FleetMember, Lineup};
use super::names::Series;
use super::vote::{self, Ballot, HostGroup, Outvoted, PeerRelation, SEVERAL};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub struct Builds<'a> {
    comparer: &'a Comparer,
    /// One lineup of each build.
    pub examples: Vec<Rc<Lineup>>,
    /// The build of each member.
    pub of_host: Vec<usize>,
}

impl<'a> Builds<'a> {
    pub fn of(members: &[FleetMember], series: &[Series], comparer: &'a Comparer) -> Builds<'a> {
        let mut builds = Builds { comparer, examples: Vec::new(), of_host: vec![0; members.len()] };
        let (known, vague): (Vec<_>, Vec<_>) =
            (0..members.len()).partition(|&host| members[host].lineup.is_known());
        let (mut by_counts, mut sizes) = (HashMap::new(), HashMap::new());
        let mut has_series = HashSet::new();
        for host in known {
            let lineup = &members[host].lineup;
            let build = *by_counts.entry(lineup.counts()).or_insert_with(|| builds.add(lineup));
            builds.of_host[host] = build;
            has_series.insert((build, &series[host]));
            *sizes.entry(build).or_insert(0) += 1;
        }
        let mut largest = Vec::from_iter(0..builds.examples.len());
        largest.sort_by_key(|build| Reverse(sizes[build]));
        // A report that does not name all of its devices joins the largest build that it fits.
        let mut joined = HashMap::new();
        for host in vague {
            let (lineup, name) = (&members[host].lineup, &series[host]);
            let build = *joined.entry((lineup.number, name)).or_insert_with(|| {
                let fit = |&build: &usize| {
                    let comparison = comparer.compare(lineup, &builds.examples[build]);
                    let is_in_series = has_series.contains(&(build, name));
                    let is_related = comparison.is_empty() || comparison.alike > 0 || is_in_series;
                    let fits = comparison.has_same_devices() && is_related;
                    fits.then_some(((!comparison.is_empty(), !is_in_series), build))
                };
                let best = largest
                    .iter()
                    .take(Self::MAX_PEERS)
                    .filter_map(fit)
                    .min_by_key(|(key, _)| *key);
                best.map(|(_, build)| build).unwrap_or_else(|| {
                    largest.push(builds.examples.len());
                    builds.add(lineup)
                })
            });
            builds.of_host[host] = build;
            has_series.insert((build, name));
        }
        builds
    }

    fn add(&mut self, example: &Rc<Lineup>) -> usize {
        self.examples.push(example.clone());
        self.examples.len() - 1
    }

    /// The hosts that lack devices, or have too many.
    pub fn vote(&self, series: &[Series]) -> HashMap<usize, Outvoted> {
        let group = |id| HostGroup { id, hosts: Vec::new() };
        let mut groups: Vec<_> = (0..self.examples.len()).map(group).collect();
        self.of_host.iter().enumerate().for_each(|(host, &build)| groups[build].hosts.push(host));
        vote::hold(self, groups, series)
    }

    /// `None` if it is another make.
    fn contrast(&self, group: &HostGroup, peer: &HostGroup) -> Option<Contrast> {
        let (own, peer) = (&*self.examples[group.id], &*self.examples[peer.id]);
        if own.is_selection || peer.is_selection || peer.states.is_empty() {
            return None;
        }
        if !own.is_known() || !peer.is_known() {
            let (count, expected) = (own.states.len(), peer.states.len());
            let is_related = count == 0 || self.comparer.compare(own, peer).alike > 0;
            let (lacking, surplus) =
                (expected.saturating_sub(count), count.saturating_sub(expected));
            return is_related.then(|| Contrast { lacking, surplus, ..Contrast::default() });
        }
        let is_foreign = |lineup: &Lineup, other: &Lineup, is_cpu: bool| {
            let mut of_class = lineup.states.iter().filter(|state| state.is_cpu == is_cpu);
            of_class.any(|state| other.states.iter().all(|one| one.model.name != state.model.name))
        };
        let is_replaced = |is_cpu| is_foreign(own, peer, is_cpu) && is_foreign(peer, own, is_cpu);
        let shares_a_name = own
            .states
            .iter()
            .any(|state| peer.states.iter().any(|other| other.model.name == state.model.name));
        let is_other_make = is_replaced(true)
            || is_replaced(false)
            || !shares_a_name && !own.states.is_empty()
            || has_gpu(own) && !has_gpu(peer);
        (!is_other_make).then(|| Contrast::of(own, peer))
    }

    fn lost_every_gpu(&self, group: &HostGroup, peer: &HostGroup) -> bool {
        let (own, peer) = (&self.examples[group.id], &self.examples[peer.id]);
        own.is_known() && peer.is_known() && !has_gpu(own) && has_gpu(peer)
    }
}

/// Any device but a CPU counts.
fn has_gpu(lineup: &Lineup) -> bool {
    lineup.states.iter().any(|state| !state.is_cpu)
}

/// How two builds of one make differ.
#[derive(Default)]
struct Contrast {
    /// A model that is missing altogether counts once.
    lacking: usize,
    surplus: usize,
    /// Machines come with 2, 4 or 8 cards, but 3 of 4 is one that was lost.
    is_uneven_loss: bool,
    /// It has twice, or more times, as many cards of a model, and differs in nothing else.
    is_multiple: bool,
}

impl Contrast {
    fn of(own: &Lineup, peer: &Lineup) -> Contrast {
        let (counts, expected) = (own.counts(), peer.counts());
        let mut contrast =
            Contrast { is_multiple: counts.len() == expected.len(), ..Contrast::default() };
        for (model, &expected) in &expected {
            let count = counts.get(model).copied().unwrap_or(0);
            contrast.lacking += if count == 0 { 1 } else { expected.saturating_sub(count) };
            contrast.is_uneven_loss |= 0 < count && count < expected && expected % count != 0;
            contrast.is_multiple &= count > 0 && count % expected == 0;
        }
        let surplus = counts
            .iter()
            .map(|(model, count)| count.saturating_sub(expected.get(model).copied().unwrap_or(0)));
        Contrast { surplus: surplus.sum(), ..contrast }
    }
}

impl Ballot for Builds<'_> {
    const MAX_PEERS: usize = 256;

    /// By size. But devices are lost more often than gained, so a build that looks like a loss
    /// goes after the fuller one, unless it has more than twice as many hosts.
    fn rank(&self, groups: &mut [HostGroup], series: Option<&Series>) {
        groups.sort_by_key(|group| Reverse(group.hosts.len()));
        let weight = |group: &HostGroup| {
            let size = group.hosts.len();
            let goes_before = |fuller: &&HostGroup| {
                let lost_all = self.lost_every_gpu(group, fuller);
                let is_loss =
                    |contrast: Contrast| contrast.is_uneven_loss || lost_all && size < SEVERAL;
                lost_all && series.is_some_and(Series::is_named_for_gpus)
                    || fuller.hosts.len() * 2 >= size
                        && self.contrast(group, fuller).is_some_and(is_loss)
            };
            let fuller = groups.iter().take(Self::MAX_PEERS).find(goes_before);
            let devices = self.examples[group.id].states.len();
            let gpus = self.examples[group.id].states.iter().filter(|state| !state.is_cpu).count();
            (devices > 0, fuller.map_or(size, |fuller| fuller.hosts.len().min(size)), gpus, devices)
        };
        let weights: HashMap<_, _> = groups.iter().map(|group| (group.id, weight(group))).collect();
        groups.sort_by_key(|group| Reverse(weights[&group.id]));
    }

    fn relation(
        &self,
        group: &HostGroup,
        peer: &HostGroup,
        series: Option<&Series>,
    ) -> Option<PeerRelation> {
        let lost_every_gpu = self.lost_every_gpu(group, peer);
        if lost_every_gpu && series.is_some_and(Series::is_named_for_gpus) {
            return Some(PeerRelation { distance: (0, 0, 0), is_kind: false, if_named: None });
        }
        let contrast = self.contrast(group, peer)?;
        let (is_kind, if_named) = if self.examples[group.id].states.is_empty() {
            (false, Some(usize::MAX))
        } else if lost_every_gpu {
            (false, Some(2))
        } else if contrast.is_uneven_loss {
            (false, None)
        } else if contrast.is_multiple {
            (group.hosts.len() > 1, Some(1))
        } else {
            (vote::is_rival(group, peer), Some(2))
        };
        Some(PeerRelation { distance: (contrast.surplus, contrast.lacking, 0), is_kind, if_named })
    }
}
