//! The fleet as Prometheus metrics. Every host has a sample, whether it sent a report or not.

use super::{FlaggedHost, Fleet, kind};
use crate::format::metrics::{Metric, label};
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    let odd = Metric::new("fleet_host_odd", "Whether the host is odd.");
    write_membership(out, odd, fleet, &fleet.odd)?;
    let undecided =
        Metric::new("fleet_host_undecided", "Whether the reports cannot tell if the host is odd.");
    write_membership(out, undecided, fleet, &fleet.undecided)?;
    write_kinds(out, fleet)?;
    write_differences(out, fleet)
}

/// 1 for each of the `flagged` hosts, and 0 for every other.
fn write_membership(
    out: &mut dyn Write,
    mut metric: Metric,
    fleet: &Fleet,
    flagged: &[FlaggedHost],
) -> io::Result<()> {
    let mut values = vec![0; fleet.all.len()];
    for flag in flagged {
        values[flag.position] = 1;
    }
    for (host, value) in fleet.all.iter().zip(values) {
        metric.add(&label("host", &host.name), value)?;
    }
    metric.write(out)
}

fn write_kinds(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    let mut metric =
        Metric::new("fleet_host_info", "A host that is not odd, with the devices of its kind.");
    for kind in &fleet.kinds {
        let devices = label("devices", &kind.summary());
        for host in &kind.hosts {
            metric.add(&format!("{},{devices}", label("host", host)), 1)?;
        }
    }
    for host in fleet.undecided.iter().map(|flag| &fleet.all[flag.position]) {
        let summary = kind::summary(&kind::devices(&host.lineup), host.lineup.is_selection);
        metric.add(&format!("{},{}", label("host", &host.name), label("devices", &summary)), 1)?;
    }
    metric.write(out)
}

fn write_differences(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    let mut metric =
        Metric::new("fleet_host_differences", "The number of ways in which an odd host differs.");
    for odd in &fleet.odd {
        let mut topics: Vec<&str> = odd.differences.iter().map(|one| one.topic.into()).collect();
        topics.sort_unstable();
        for same in topics.chunk_by(PartialEq::eq) {
            let labels = format!("{},{}", label("host", &odd.host), label("type", same[0]));
            metric.add(&labels, same.len())?;
        }
    }
    metric.write(out)
}
