//! `clinfo fleet`: its arguments, and the list of hosts to judge, with those that have no report.

use super::hosts::{Hosts, SavedHost};
use super::options::{ColorArgs, LoadArgs};
use super::status::Status;
use super::{source, terminal};
use crate::analysis::fleet::text::FleetView;
use crate::analysis::fleet::{self, Fleet, Profiles, Snapshot};
use crate::analysis::hostlist;
use crate::format::{input, load};
use crate::model::{Error, ErrorKind};
use anyhow::{Result, bail, ensure};
use clap::ValueHint;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const ABOUT: &str = "\
Find the hosts that differ from their peers

Reads one saved report for each host, in any form that clinfo reads, and says \
which kinds of host there are, and which hosts are odd, and how. A file's name \
is its host's name.

A host's kind is its devices and all their stable properties. UUIDs, PCI \
addresses, order, a few pages of memory and what a report does not show make \
no difference. Hosts with other models of device are a kind of their own, \
however few they are. A host is odd if it lacks a device that its peers have, \
if a property differs from what most of them say, or if its report is missing, \
empty, unreadable or incomplete. In reports of `clinfo bench --json`, a device \
is also odd if it is well behind the median of its model.";

const HELP: &str = "\
Examples:
  clinfo fleet reports/                         Which hosts are odd?
  clinfo fleet reports/ --hosts 'gpu[001-200]'  Also those with no report
  clinfo fleet reports/ --expect good.json      Hold them to a good host
  clinfo fleet reports/ --odd-hosts             A list for scontrol or pdsh

Exit status:
  0  no host is odd
  1  a host is odd
  2  bad usage, a path that does not exist, or a directory with no report";

#[derive(clap::Args)]
#[command(about = ABOUT.lines().next(), long_about = ABOUT, after_help = HELP)]
#[command(mut_arg("load", |load| load.help("The same as PATH; may be repeated")))]
pub struct Arguments {
    /// Saved reports, or directories of them; - is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required_unless_present = "load")]
    paths: Vec<PathBuf>,

    /// Hold every host to this report of a known good one; repeat it for each kind
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    expect: Vec<PathBuf>,

    /// The hosts that must have a report, such as 'gpu[001-200]'; may be repeated
    #[arg(long, value_name = "LIST")]
    hosts: Vec<String>,

    /// Show every line and every side effect, even if that takes more than one screen
    #[arg(short, long)]
    all: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: FleetFormat,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print only the odd hosts, as a host list that scontrol and pdsh take
    #[arg(long, conflicts_with_all = ["format", "json"])]
    odd_hosts: bool,

    #[command(flatten)]
    saved: LoadArgs,

    #[command(flatten)]
    color: ColorArgs,
}

/// The values of `--format`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FleetFormat {
    #[default]
    Text,
    Json,
    Prometheus,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let listed = hostlist::expand(&arguments.hosts.join(",")).map_err(anyhow::Error::msg)?;
    ensure!(arguments.hosts.is_empty() || !listed.is_empty(), "--hosts names no host");
    let paths = [&arguments.paths[..], &arguments.saved.load].concat();
    let from_stdin = paths.iter().chain(&arguments.expect).filter(|path| input::is_stdin(path));
    ensure!(from_stdin.count() < 2, "standard input can be read only once");
    // A mistyped path is no odd host.
    for path in paths.iter().filter(|path| !input::is_stdin(path)) {
        path.symlink_metadata().map_err(|error| Error::from(error).at(path.display()))?;
    }

    let show_unread = arguments.saved.show_unread;
    let profiles = Profiles::default();
    let mut expected = Vec::new();
    for path in &arguments.expect {
        expected.push(known_good(path, &profiles, show_unread)?);
    }
    let files = Hosts::find_for_gate(&paths, show_unread)?;
    let readings = files.read(&fleet::is_compared, |_, report| profiles.snapshot(report));
    let mut hosts: Vec<_> = readings.map(snapshot_or_fault).collect();
    let status = files.finish();
    if hosts.is_empty() && listed.is_empty() {
        return Ok(Status::Usage);
    }
    add_missing(&mut hosts, listed);

    let fleet = Fleet::judge(hosts, expected);
    write(out, &fleet, &arguments)?;
    let has_odd_host = fleet.odd_hosts().next().is_some();
    Ok(if has_odd_host { status.worst(Status::No) } else { status })
}

fn write(out: &mut dyn Write, fleet: &Fleet, arguments: &Arguments) -> Result<()> {
    if arguments.odd_hosts {
        return Ok(write_odd_hosts(out, fleet)?);
    }
    let format = if arguments.json { FleetFormat::Json } else { arguments.format };
    match format {
        FleetFormat::Text => {
            let height = if arguments.all { None } else { terminal::stdout_height() };
            let view = FleetView { screen: arguments.color.screen(), height, all: arguments.all };
            fleet::text::write(out, fleet, view)?;
        }
        FleetFormat::Json => {
            serde_json::to_writer_pretty(&mut *out, fleet)?;
            writeln!(out)?;
        }
        FleetFormat::Prometheus => fleet::metrics::write(out, fleet)?,
    }
    Ok(())
}

/// Reads a report that `--expect` names. It must be complete.
fn known_good(path: &Path, profiles: &Profiles, show_unread: bool) -> Result<Snapshot> {
    let report = load::report(path, &fleet::is_compared)?;
    for note in source::notes_on_text(path, &report, show_unread) {
        terminal::warn(note);
    }
    let snapshot = profiles.snapshot(report);
    if let Some(fault) = snapshot.faults.first() {
        bail!("{}: cannot stand for a good host, since {fault}", input::name(path));
    }
    Ok(snapshot)
}

/// The host's name and snapshot. An unreadable report makes its host odd, and is no error.
fn snapshot_or_fault(host: SavedHost<Snapshot>) -> (String, Snapshot) {
    let error = match host.report {
        Ok(snapshot) => return (host.name, snapshot),
        Err(error) => error,
    };
    let message = error.to_string();
    // Hosts share a line of the output only if its text is the same, so a fault names no file, and
    // not the place where a file breaks off.
    let snapshot = match error.kind() {
        ErrorKind::Empty => Snapshot::of_fault("the report is empty"),
        ErrorKind::Damaged => {
            terminal::warn(&message);
            Snapshot::of_fault("the report is truncated or damaged")
        }
        _ => {
            let file = format!("{}: ", host.origin);
            let cause = message.strip_prefix(&file).unwrap_or(&message);
            Snapshot::of_fault(format!("the report is unreadable: {cause}"))
        }
    };
    (host.name, snapshot)
}

/// Adds the hosts of `--hosts` that have no report. Slurm's short names stand for those with a
/// domain, and the other way round.
fn add_missing(hosts: &mut Vec<(String, Snapshot)>, listed: Vec<String>) {
    let short = |name: &str| name.split('.').next().unwrap_or(name).to_string();
    let names: HashSet<_> = hosts.iter().map(|(name, _)| name.to_lowercase()).collect();
    let short_names: HashSet<_> = names.iter().map(|name| short(name)).collect();
    for name in listed {
        let lower = name.to_lowercase();
        let has_report = names.contains(&lower)
            || names.contains(&short(&lower))
            || short_names.contains(&lower);
        if !has_report {
            hosts.push((name, Snapshot::of_fault("no report")));
        }
    }
}

/// Prints the odd hosts as one host list, or nothing if there is none.
fn write_odd_hosts(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    let (hosts, others): (Vec<_>, Vec<_>) =
        fleet.odd_hosts().partition(|name| hostlist::is_host_name(name));
    for name in others {
        terminal::warn(format_args!("'{name}' is odd too, but no host list can have that name"));
    }
    if hosts.is_empty() { Ok(()) } else { writeln!(out, "{}", hostlist::compress(hosts)) }
}
