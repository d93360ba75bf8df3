//! What the rules have to go on: the hosts, and what the user said of them.

use super::lineup::{self, Comparer, Lineup};
use super::names::{self, Naming};
use super::snapshot::Snapshot;
use crate::analysis::diff::Rules;
use crate::analysis::host_plan::{HostIndex, HostPlan, PlanLine};
use chrono::{DateTime, TimeDelta, Utc};
use std::rc::Rc;

/// What the user said of the fleet.
pub struct Terms {
    pub plan: Option<HostPlan>,
    /// The hosts that each of the first known good reports is for. The rest are for any other host.
    pub example_hosts: HostIndex,
    pub compared: Rules,
    pub max_age: Option<TimeDelta>,
    pub now: DateTime<Utc>,
}

pub struct FleetHost {
    /// Its place among the hosts.
    pub position: usize,
    pub name: String,
    pub naming: Naming,
    /// Its devices are in the order of the lineup's states.
    pub snapshot: Snapshot,
    pub lineup: Rc<Lineup>,
    /// The numbers of its lines in the plan.
    pub plan_lines: Vec<usize>,
    /// The positions of the known good reports, of which it must match one.
    pub examples: Vec<usize>,
    /// Those reports are meant for this very host. Several that are for any host leave it open
    /// which kind it should be.
    pub has_own_examples: bool,
}

impl FleetHost {
    /// Whether the user said what it should have.
    pub fn has_standard(&self) -> bool {
        !self.plan_lines.is_empty() || !self.examples.is_empty()
    }
}

pub struct FleetSurvey<'a> {
    pub hosts: &'a [FleetHost],
    /// The hosts that no earlier stage found odd. Rules judge only these.
    pub standing: Vec<&'a FleetHost>,
    pub examples: &'a [FleetHost],
    pub terms: &'a Terms,
    pub comparer: &'a Comparer<'a>,
}

impl FleetSurvey<'_> {
    /// Whether the host's GPUs are held to their peers in this property. Where its lines of the
    /// plan have a requirement on the property, that is all that counts.
    pub fn compares(&self, host: &FleetHost, key: &str) -> bool {
        let lines = self.terms.plan.iter().flat_map(|plan| plan.lines_of(&host.name));
        let mut planned = lines.flat_map(PlanLine::attributes);
        !self.terms.compared.ignored.contains(key) && !planned.any(|it| it.property().name == key)
    }
}

/// The hosts and the known good hosts, ready to be compared with each other.
pub fn prepare(
    hosts: Vec<(String, Snapshot)>,
    examples: Vec<Snapshot>,
    terms: &Terms,
) -> (Vec<FleetHost>, Vec<FleetHost>) {
    let host_count = hosts.len();
    let for_any_host = terms.example_hosts.list_count()..examples.len();
    let examples = examples.into_iter().map(|snapshot| (String::new(), snapshot));
    let (names, mut snapshots): (Vec<_>, Vec<_>) = hosts.into_iter().chain(examples).unzip();
    let lineups = lineup::of_all(&mut snapshots);
    let namings = names::of_fleet(&names);

    let mut all = Vec::with_capacity(names.len());
    let parts = names.into_iter().zip(namings).zip(snapshots).zip(lineups);
    for (position, (((name, naming), snapshot), lineup)) in parts.enumerate() {
        let lines = terms.plan.iter().flat_map(|plan| plan.lines_of(&name));
        let plan_lines = lines.map(|line| line.number).collect();
        let mut examples = terms.example_hosts.lists_of(&name);
        let has_own_examples = !examples.is_empty() || for_any_host.len() == 1;
        if examples.is_empty() {
            examples.extend(for_any_host.clone());
        }
        all.push(FleetHost {
            position,
            name,
            naming,
            snapshot,
            lineup,
            plan_lines,
            examples,
            has_own_examples,
        });
    }
    let examples = all.split_off(host_count);
    (all, examples)
}
