//! `--write-plan`: the plan of the fleet as it is today. It never makes a fault the design.

use super::survey::FleetHost;
use super::{FlaggedHost, Fleet, plan_lines};
use crate::analysis::hostlist;
use crate::model::text::escape;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::io::{self, Write};

/// Hosts that share their lines.
#[derive(Default)]
struct PlanEntry<'a> {
    hosts: Vec<&'a str>,
    comments: Vec<String>,
}

/// What keeps entries apart: whether the hosts are undecided, their kind or lineup, and their
/// devices. Hosts of two kinds get two entries, since a plan compares the hosts of a line.
type EntryKey = (bool, usize, Vec<String>);

/// Returns the hosts that the plan has no line for.
pub fn write<'a>(out: &mut dyn Write, fleet: &'a Fleet) -> io::Result<Vec<&'a str>> {
    // Each host, with the number of its kind; or, if it is undecided, that of its lineup and its flag.
    let mut placed: Vec<(&FleetHost, usize, Option<&FlaggedHost>)> = Vec::new();
    for (number, kind) in fleet.kinds.iter().enumerate() {
        placed.extend(kind.positions.iter().map(|&at| (&fleet.all[at], number, None)));
    }
    for flag in &fleet.undecided {
        let host = &fleet.all[flag.position];
        placed.push((host, host.lineup.number, Some(flag)));
    }

    let mut entries: IndexMap<EntryKey, PlanEntry> = IndexMap::new();
    let mut devices_of_lineup = HashMap::new();
    // For each series, its one entry, or `None` if it has several.
    let mut entry_of_series: HashMap<&str, Option<usize>> = HashMap::new();
    let mut left_out = Vec::new();
    for (host, number, flag) in placed {
        let devices = devices_of_lineup.entry(host.lineup.number).or_insert_with(|| devices(host));
        if devices.is_empty() || !hostlist::is_host_name(&host.name) {
            left_out.push(host.name.as_str());
            continue;
        }
        let place = entries.entry((flag.is_some(), number, devices.clone()));
        let only = entry_of_series.entry(&host.naming.series).or_insert(Some(place.index()));
        if *only != Some(place.index()) {
            *only = None;
        }
        let entry = place.or_default();
        if entry.hosts.is_empty() {
            entry.comments.extend(flag.map(undecided_comment));
        }
        entry.hosts.push(&host.name);
    }
    // An odd host gets the lines of its series, if that leaves no doubt.
    for flag in &fleet.odd {
        match entry_of_series.get(fleet.all[flag.position].naming.series.as_str()) {
            Some(&Some(index)) if hostlist::is_host_name(&flag.host) => {
                let entry = &mut entries[index];
                entry.hosts.push(&flag.host);
                entry.comments.push(format!("{} is odd today: {}", flag.host, first_message(flag)));
            }
            _ => left_out.push(&flag.host),
        }
    }

    writeln!(out, "# hosts  count x requirements, as in `clinfo check`")?;
    for ((_, _, devices), entry) in &entries {
        writeln!(out)?;
        for comment in &entry.comments {
            writeln!(out, "# {}", escape(comment))?;
        }
        let list = hostlist::brief(&entry.hosts);
        for line in devices {
            writeln!(out, "{list}  {line}")?;
        }
    }
    if !left_out.is_empty() {
        writeln!(out, "\n# These need a line: {}", escape(&hostlist::brief(&left_out)))?;
    }
    Ok(left_out)
}

/// It is empty if the report does not show which devices the host has.
fn devices(host: &FleetHost) -> Vec<String> {
    if host.lineup.is_selection {
        return Vec::new();
    }
    let mut lines = plan_lines::of_gpus(&host.lineup);
    lines.extend(plan_lines::of_cpus(&host.lineup));
    lines
}

fn undecided_comment(flag: &FlaggedHost) -> String {
    format!("Undecided: {}. {}", first_message(flag), flag.question.unwrap_or_default())
}

fn first_message(flag: &FlaggedHost) -> &str {
    flag.differences.first().map_or(flag.rule, |difference| &difference.message)
}
