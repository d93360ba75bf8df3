//! Sorts the hosts that are fine into kinds. The fields of [`HostKind`] are its JSON.

use super::circle::{self, MAX_CANDIDATES, MAX_PEERS};
use super::difference::Difference;
use super::lineup::{Comparer, Lineup};
use super::survey::FleetHost;
use crate::model::sorting::StableSort;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct HostKind {
    pub count: usize,
    pub hosts: Vec<String>,
    pub devices: Vec<DeviceGroup>,
    /// No report of the kind shows whether its hosts have more devices.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Its one host has a model that no other has, so nothing shows what it should be.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_peers: bool,
    /// The position of a larger kind that has the same devices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant_of: Option<usize>,
    /// From that kind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// Of its hosts, among all.
    #[serde(skip)]
    pub positions: Vec<usize>,
}

#[derive(Serialize)]
pub struct DeviceGroup {
    count: usize,
    name: String,
    platform: Option<String>,
    driver_version: Option<String>,
}

/// Hosts that differ only in what their reports show.
struct Members<'a> {
    /// The one whose report shows the most.
    example: &'a FleetHost,
    hosts: Vec<&'a FleetHost>,
}

/// The kinds of the `fine` hosts, the largest first.
pub fn sort(fine: &[&FleetHost], all: &[FleetHost], comparer: &Comparer) -> Vec<HostKind> {
    // Each kind is started by a report that shows the most. The others join the largest that they fit.
    let mut groups = circle::groups(fine);
    groups.stable_sort_by_key(|group| {
        let has_drivers = group.lineup.states.iter().all(|state| state.driver().is_some());
        (!group.lineup.is_known(), !has_drivers)
    });
    let mut kinds: Vec<Members> = Vec::new();
    for group in groups {
        let fits = |&position: &usize| {
            comparer.compare(group.lineup, &kinds[position].example.lineup).is_empty()
        };
        let home = relatives(group.lineup, &kinds).find(fits);
        match home {
            Some(position) => kinds[position].hosts.extend(group.hosts),
            None => kinds.push(Members { example: group.hosts[0], hosts: group.hosts }),
        }
    }
    for kind in &mut kinds {
        kind.hosts.stable_sort_by_key(|host| host.position);
    }
    kinds.stable_sort_by_key(|kind| (Reverse(kind.hosts.len()), kind.hosts[0].position));

    let mut owners: HashMap<_, usize> = HashMap::new();
    for model in all.iter().filter(|host| host.snapshot.faults.is_empty()).flat_map(models) {
        *owners.entry(model).or_default() += 1;
    }
    let mut described = Vec::new();
    for (position, kind) in kinds.iter().enumerate() {
        let is_alone = models(kind.example).iter().all(|model| owners[model] == 1);
        let no_peers = is_alone && kind.hosts.len() == 1 && !kind.example.has_standard();
        described.push(describe(kind, &kinds[..position], no_peers, comparer));
    }
    described
}

/// What makes other hosts its peers: the names of its GPUs, or else that of its CPU.
fn models(host: &FleetHost) -> Vec<Option<&str>> {
    let mut names = Vec::from_iter(host.lineup.gpus().map(|gpu| Some(gpu.label.as_str())));
    if names.is_empty() {
        names.push(host.lineup.processor());
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The positions of the kinds that are worth comparing with the lineup.
fn relatives<'a>(lineup: &'a Lineup, kinds: &'a [Members]) -> impl Iterator<Item = usize> + 'a {
    let is_related = |&position: &usize| {
        lineup.is_selection || lineup.is_related(&kinds[position].example.lineup)
    };
    (0..kinds.len().min(MAX_CANDIDATES)).filter(is_related).take(MAX_PEERS)
}

fn describe(kind: &Members, larger: &[Members], no_peers: bool, comparer: &Comparer) -> HostKind {
    let lineup = &kind.example.lineup;
    let (mut variant_of, mut differences) = (None, Vec::new());
    for position in relatives(lineup, larger) {
        let other = &larger[position].example.lineup;
        let comparison = comparer.compare(lineup, other);
        if comparison.has_same_devices() {
            variant_of = Some(position);
            differences = Difference::all(kind.example, other, &comparison);
            break;
        }
    }
    HostKind {
        count: kind.hosts.len(),
        hosts: kind.hosts.iter().map(|host| host.name.clone()).collect(),
        devices: devices(lineup),
        partial: kind.hosts.iter().all(|host| host.lineup.is_selection),
        no_peers,
        variant_of,
        differences,
        positions: kind.hosts.iter().map(|host| host.position).collect(),
    }
}

/// The GPUs come first.
pub fn devices(lineup: &Lineup) -> Vec<DeviceGroup> {
    let states = lineup.states.iter();
    let mut all: Vec<_> =
        states.map(|it| (it.is_cpu, &it.label, &it.model.platform, it.driver())).collect();
    all.sort_unstable();
    let mut groups = Vec::new();
    for same in all.chunk_by(PartialEq::eq) {
        let (_, name, platform, driver) = same[0];
        groups.push(DeviceGroup {
            count: same.len(),
            name: name.clone(),
            platform: platform.clone(),
            driver_version: driver.map(Into::into),
        });
    }
    groups
}

/// Such as `4 x NVIDIA H200 (580.178.04), 1 x AMD EPYC 9654 (PoCL 5.0)`.
pub fn summary(devices: &[DeviceGroup], is_partial: bool) -> String {
    let mut parts = Vec::new();
    for DeviceGroup { count, name, platform, driver_version } in devices {
        let is_pocl = platform.as_deref() == Some("Portable Computing Language");
        parts.push(match (is_pocl, driver_version) {
            (true, Some(version)) => format!("{count} x {name} (PoCL {version})"),
            (true, None) => format!("{count} x {name} (PoCL)"),
            (false, Some(version)) => format!("{count} x {name} ({version})"),
            (false, None) => format!("{count} x {name}"),
        });
    }
    if is_partial {
        parts.push("perhaps devices that are not shown".into());
    }
    if parts.is_empty() { "no device".into() } else { parts.join(", ") }
}

impl HostKind {
    pub fn summary(&self) -> String {
        summary(&self.devices, self.partial)
    }
}
