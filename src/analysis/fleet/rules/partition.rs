//! The rule for cards that are divided unlike their peers'. No report tells if that was meant.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::survey::FleetSurvey;
use crate::analysis::fleet::vote::{Grade, are_few};
use std::collections::BTreeMap;

pub const PARTITION: FleetRule =
    FleetRule::new("partition", "Its cards are partitioned unlike those of its peers.", partition)
        .asking("Is it meant to be partitioned so?")
        .settled_by_plan();

fn partition<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    if !survey.terms.compared.compares_fact("partition") {
        return Vec::new();
    }
    circle::of_peers(survey).iter().flat_map(partition_in).collect()
}

fn partition_in<'a>(circle: &Circle<'a>) -> Vec<Objection<'a>> {
    let mut ways: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for &host in circle.hosts.iter().filter(|host| host.lineup.has_gpu()) {
        ways.entry(&host.lineup.partitioning).or_default().push(host);
    }
    let mut objections = Vec::new();
    for (way, hosts) in &ways {
        let others = ways.iter().filter(|(other, _)| *other != way);
        let Some((usual, others)) = others.max_by_key(|(_, hosts)| hosts.len()) else { break };
        // Cards come whole, so it takes more than a bare majority to make parts the rule.
        let is_usual = if way.is_empty() {
            hosts.len() >= others.len()
        } else {
            are_few(others.len(), hosts.len(), circle.hosts.len())
        };
        if !is_usual {
            for host in hosts {
                let differences = vec![Difference::of_partitioning(way, usual)];
                objections.push(Objection::new(host, Grade::Undecided, differences));
            }
        }
    }
    objections
}
