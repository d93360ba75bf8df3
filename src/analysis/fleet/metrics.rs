//! The fleet as Prometheus metrics. Every host has a sample, whether it sent a report or not.

use super::{FlaggedHost, Fleet, kind};
use crate::analysis::inventory::prometheus::label;
use std::io::{self, Write};

/// The labels of a sample, and its value.
type GaugeSample = (String, usize);

pub fn write(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    gauge(out, "host_odd", "Whether the host is odd.", &membership(fleet, &fleet.odd))?;
    let help = "Whether the reports cannot tell if the host is odd.";
    gauge(out, "host_undecided", help, &membership(fleet, &fleet.undecided))?;

    let mut kinds = Vec::new();
    for kind in &fleet.kinds {
        let devices = label("devices", &kind.summary());
        kinds.extend(kind.hosts.iter().map(|it| (format!("{},{devices}", label("host", it)), 1)));
    }
    for host in fleet.undecided.iter().map(|flag| &fleet.all[flag.position]) {
        let summary = kind::summary(&kind::devices(&host.lineup), host.lineup.is_selection);
        kinds.push((format!("{},{}", label("host", &host.name), label("devices", &summary)), 1));
    }
    gauge(out, "host_info", "A host that is not odd, with the devices of its kind.", &kinds)?;

    let mut differences = Vec::new();
    for odd in &fleet.odd {
        let mut topics: Vec<&str> = odd.differences.iter().map(|one| one.topic.into()).collect();
        topics.sort_unstable();
        for same in topics.chunk_by(PartialEq::eq) {
            let labels = format!("{},{}", label("host", &odd.host), label("type", same[0]));
            differences.push((labels, same.len()));
        }
    }
    gauge(out, "host_differences", "The number of ways in which an odd host differs.", &differences)
}

/// 1 for each of the `flagged` hosts, and 0 for every other.
fn membership(fleet: &Fleet, flagged: &[FlaggedHost]) -> Vec<GaugeSample> {
    let mut samples = Vec::from_iter(fleet.all.iter().map(|host| (label("host", &host.name), 0)));
    for flag in flagged {
        samples[flag.position].1 = 1;
    }
    samples
}

fn gauge(out: &mut dyn Write, name: &str, help: &str, samples: &[GaugeSample]) -> io::Result<()> {
    if !samples.is_empty() {
        writeln!(out, "# HELP clinfo_fleet_{name} {help}\n# TYPE clinfo_fleet_{name} gauge")?;
    }
    for (labels, value) in samples {
        writeln!(out, "clinfo_fleet_{name}{{{labels}}} {value}")?;
    }
    Ok(())
}
