//! The rule for a host without a GPU. Its report is the same whether it never had one or lost all.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, Bond, Circle, MAX_CANDIDATES};
use crate::analysis::fleet::difference::{Difference, DifferenceType};
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::{Grade, MAX_FEW, are_few};
use crate::model::sorting::StableSort;
use crate::model::text::natural_key;

pub const NO_GPU: FleetRule =
    FleetRule::new("no-gpu", "The host has no GPU, and may be meant to have one.", no_gpu)
        .asking("Is it meant to have no GPU?")
        .settled_by_plan();

fn no_gpu<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let is_cpu_fleet = !survey.hosts.iter().any(|host| host.snapshot.has_gpu);
    let mut objections = Vec::new();
    for circle in circle::of_peers(survey).iter().filter(|circle| circle.bond != Bond::Line) {
        let mut peers = Vec::from_iter(circle.groups.iter().take(MAX_CANDIDATES));
        peers.retain(|group| group.hosts.iter().any(|host| host.snapshot.has_gpu));
        let is_built_alike = |host| peers.iter().any(|peer| peer.are_built_like(host));

        let mut suspects = without_gpu(circle);
        if peers.is_empty() {
            suspects.retain(|host| !is_meant_to_have_none(host, is_cpu_fleet));
        } else {
            suspects.retain(|host| is_built_alike(host) || !shows_no_card(host));
        }
        let is_few = circle.bond == Bond::Series && are_few_among(suspects.len(), &peers);
        for host in suspects {
            let is_outlier = is_few && is_built_alike(host) && !host.naming.has_role;
            let is_odd = is_outlier || host.naming.says_only_gpu();
            let grade = if is_odd { Grade::Odd } else { Grade::Undecided };
            objections.push(Objection::new(host, grade, describe(host, &peers, survey)));
        }
    }
    objections
}

/// Only the peers with the commonest model count, since machines that are all unlike set no norm.
fn are_few_among(suspects: usize, peers: &[&AlikeHosts]) -> bool {
    let (mut with_model, mut all) = (0, suspects);
    for peer in peers {
        all += peer.hosts.len();
        if peer.lineup.is_related(peers[0].lineup) {
            with_model += peer.hosts.len();
        }
    }
    are_few(suspects, with_model, all)
}

/// The system lists no card, and the name promises none.
fn shows_no_card(host: &FleetHost) -> bool {
    host.snapshot.lists_no_card && !host.naming.says_gpu
}

/// A card that fell off the bus is not listed either, so an empty list alone clears no host. But
/// that does not befall more than a few neighbours at once, so such a row of hosts is left out.
fn without_gpu<'a>(circle: &Circle<'a>) -> Vec<&'a FleetHost> {
    let mut hosts = circle.hosts.clone();
    hosts.stable_sort_by_key(|host| natural_key(host.name.as_bytes()));
    let rows = hosts.chunk_by(|one, next| shows_no_card(one) && shows_no_card(next));
    let others = rows.filter(|row| row.len() <= MAX_FEW).flatten().copied();
    others.filter(|host| !host.snapshot.has_gpu && !host.lineup.is_selection).collect()
}

/// For a host none of whose peers has a GPU.
fn is_meant_to_have_none(host: &FleetHost, is_cpu_fleet: bool) -> bool {
    let is_cpu_host = is_cpu_fleet && host.lineup.processor().is_some() && !host.naming.says_gpu;
    host.has_standard() || host.naming.has_role || shows_no_card(host) || is_cpu_host
}

fn describe(host: &FleetHost, peers: &[&AlikeHosts], survey: &FleetSurvey) -> Vec<Difference> {
    let example = peers.iter().find(|peer| peer.lineup.has_gpu());
    // Among unlike machines, no peer shows what the host should have.
    if !host.naming.is_loner {
        if let Some(peer) = example {
            let comparison = survey.comparer.compare(&host.lineup, peer.lineup);
            return Difference::of_counts(host, peer.lineup, &comparison.of_gpus());
        }
    }
    let message = if host.lineup.states.is_empty() { "no device" } else { "no GPU" };
    vec![Difference::new(DifferenceType::Count, message.into())]
}
