//! `clinfo fleet`: its arguments, and the list of hosts to judge, with those that have no report.

use super::hosts::{Hosts, SavedHost};
use super::options::{ColorArgs, LoadArgs, ensure_stdin_once};
use super::status::Status;
use super::terminal;
use crate::analysis::diff::Rules;
use crate::analysis::fleet::text::FleetView;
use crate::analysis::fleet::{self, Fleet, Profiles, Snapshot, Terms, rules};
use crate::analysis::host_plan::{HostIndex, HostPlan};
use crate::analysis::hostlist;
use crate::analysis::requirement::{CheckSubject, PossibleTypos};
use crate::format::{input, json};
use crate::model::report::Report;
use crate::model::{Error, ErrorKind};
use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{TimeDelta, Utc};
use clap::ValueHint;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const ABOUT: &str = "\
Find the hosts that differ from their plan or their peers

Reads one saved report for each host, in any form that clinfo reads, and says \
whether each host is fine, odd or undecided, and by which rule. A file's name \
is its host's name.

A host is judged by its own report first, then by the plan or the known good \
reports, and then by its peers: the hosts of its line of the plan, or else those \
whose names differ from its own only in digits. More cards, more memory or a \
newer driver is never a fault among peers. Where the reports cannot tell design \
from fault, the host is undecided, and is shown with the line of a plan that \
would settle it.";

const HELP: &str = "\
Examples:
  clinfo fleet reports/                         Which hosts are odd?
  clinfo fleet reports/ --write-plan > plan     Save what each host has
  clinfo fleet reports/ --plan plan             Hold them to that
  clinfo fleet reports/ --hosts 'gpu[001-200]'  Also those with no report
  clinfo fleet reports/ --expect good.json      Hold them to a good host
  clinfo fleet reports/ --odd-hosts             A list for scontrol or pdsh

Exit status:
  0  every host is fine
  1  a host is odd or undecided
  2  bad usage, a mistake in the plan, no report, or one that may not be read";

/// The help, after the rules in their order.
fn long_help() -> String {
    let mut text = String::from("Rules:\n");
    for rule in rules::STAGES.into_iter().flatten() {
        text += &format!("  {:13}  {}\n", rule.name, rule.explanation);
    }
    format!("{text}\n{HELP}")
}

#[derive(clap::Args)]
#[command(about = ABOUT.lines().next(), long_about = ABOUT, after_help = HELP)]
#[command(after_long_help = long_help())]
#[command(mut_arg("load", |load| load.help("The same as PATH; may be repeated")))]
pub struct Arguments {
    /// Saved reports, or directories of them; - is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required_unless_present = "load")]
    paths: Vec<PathBuf>,

    /// A file that says what each host should have, in lines such as: gpu[01-16] 4 x type=gpu
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    plan: Option<PathBuf>,

    /// Print the plan of the fleet as it is, to edit and keep
    #[arg(long, conflicts_with_all = ["plan", "format", "json", "odd_hosts"])]
    write_plan: bool,

    /// Hold these hosts, or else all, to the report of a known good one; repeat it for each kind
    #[arg(long, value_name = "[HOSTS=]FILE", value_hint = ValueHint::FilePath)]
    expect: Vec<PathBuf>,

    /// A report that is older is odd: 90s, 30m, 12h or 7d. Only one saved with --with-host has a time
    #[arg(long, value_name = "AGE", value_parser = parse_age)]
    max_age: Option<TimeDelta>,

    /// Pass over these properties, named as in `clinfo diff` and separated by commas; may be repeated
    #[arg(long, value_name = "PROPERTY", value_delimiter = ',')]
    ignore: Vec<String>,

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

/// A number without a unit is seconds, as it is for `--timeout`.
fn parse_age(text: &str) -> Result<TimeDelta, &'static str> {
    const FORM: &str = "expected an age such as 90s, 30m, 12h or 7d";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let seconds_in_unit = match unit {
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "d" => 86_400.0,
        "w" => 604_800.0,
        _ => return Err(FORM),
    };
    let seconds = number.trim().parse::<f64>().map_err(|_| FORM)? * seconds_in_unit;
    if seconds >= 1.0 { TimeDelta::try_seconds(seconds as i64).ok_or(FORM) } else { Err(FORM) }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let mut listed = hostlist::expand(&arguments.hosts.join(",")).map_err(anyhow::Error::msg)?;
    ensure!(arguments.hosts.is_empty() || !listed.is_empty(), "--hosts names no host");
    let paths = [&arguments.paths[..], &arguments.saved.load].concat();
    let (example_hosts, example_paths) = sort_examples(&arguments.expect)?;
    ensure_stdin_once(paths.iter().chain(&example_paths).chain(&arguments.plan))?;
    // A mistyped path is no odd host.
    for path in paths.iter().filter(|path| !input::is_stdin(path)) {
        path.symlink_metadata().map_err(|error| Error::from(error).at(path.display()))?;
    }
    let plan = arguments.plan.as_deref().map(HostPlan::read).transpose()?;
    listed.extend_from_slice(example_hosts.listed_hosts());
    listed.extend_from_slice(plan.as_ref().map_or(&[], HostPlan::listed_hosts));

    let show_unread = arguments.saved.show_unread;
    let profiles = Profiles::default();
    let mut examples = Vec::new();
    for path in &example_paths {
        examples.push(known_good(path, &profiles, show_unread)?);
    }
    let mut compared = Rules::default();
    let unknown_names = Mutex::new(compared.ignore(arguments.ignore.iter().map(|it| it.trim())));
    let typos = possible_typos(plan.as_ref());
    let keep = |name: &str, report: Report| {
        unknown_names.lock().unwrap_or_else(PoisonError::into_inner).see(&report);
        for (_, typos) in &typos {
            report.devices().for_each(|at| typos.see(&mut CheckSubject::new(None, &report, at)));
        }
        let breaches = plan.as_ref().and_then(|plan| plan.hold(name, &report));
        Snapshot { breaches: breaches.unwrap_or_default(), ..profiles.snapshot(report) }
    };
    let (hosts, status) = read_hosts(&paths, &listed, &keep, show_unread)?;
    let unknown_names = unknown_names.into_inner().unwrap_or_else(PoisonError::into_inner);
    unknown_names.reject_unconfirmed().map_err(anyhow::Error::msg)?;
    for (line, typos) in &typos {
        typos.reject_unconfirmed().with_context(|| format!("line {line} of the plan"))?;
    }
    if hosts.is_empty() {
        return Ok(Status::Usage);
    }

    let max_age = arguments.max_age;
    let terms = Terms { plan, example_hosts, compared, max_age, now: Utc::now() };
    let fleet = Fleet::judge(hosts, examples, &terms);
    write(out, &fleet, &arguments)?;
    Ok(if fleet.is_fine() || arguments.write_plan { status } else { status.worst(Status::No) })
}

/// Splits each `HOSTS=FILE`. The files that are for given hosts come first, in the index's order.
fn sort_examples(arguments: &[PathBuf]) -> Result<(HostIndex, Vec<PathBuf>)> {
    let (mut index, mut paths, mut for_any_host) = (HostIndex::default(), Vec::new(), Vec::new());
    for argument in arguments {
        match argument.to_str().and_then(|text| text.split_once('=')) {
            // The name of a file may have that sign too.
            Some((hosts, path)) if !argument.exists() => {
                index.add(hosts).map_err(|cause| anyhow!("--expect {hosts}={path}: {cause}"))?;
                paths.push(path.into());
            }
            _ => for_any_host.push(argument.clone()),
        }
    }
    paths.extend(for_any_host);
    Ok((index, paths))
}

/// Warns of the plan's doubtful requirements. Returns the number of each line that may have a
/// misspelt extension, which only the reports can tell.
fn possible_typos(plan: Option<&HostPlan>) -> Vec<(usize, PossibleTypos<'_>)> {
    let mut all = Vec::new();
    for line in plan.map_or(&[][..], HostPlan::lines) {
        for warning in line.requirements.iter().flat_map(|requirement| requirement.warnings()) {
            terminal::warn(format_args!("line {} of the plan: {warning}", line.number));
        }
        let typos = PossibleTypos::of(&line.requirements);
        if !typos.are_confirmed() {
            all.push((line.number, typos));
        }
    }
    all
}

/// Every host that has a file or is `listed`. One whose file we may not read gets no verdict.
fn read_hosts(
    paths: &[PathBuf],
    listed: &[String],
    keep: &(dyn Fn(&str, Report) -> Snapshot + Sync),
    show_unread: bool,
) -> Result<(Vec<(String, Snapshot)>, Status)> {
    let files = Hosts::find_for_gate(paths, show_unread)?;
    let (mut hosts, mut unread) = (Vec::new(), Vec::new());
    for host in files.read(&|_| true, keep) {
        if host.is_our_fault {
            host.warn();
            unread.push(host.name);
        } else {
            hosts.push(snapshot_or_fault(host));
        }
    }
    let seen = hosts.iter().map(|(name, _)| name).chain(&unread);
    for name in hostlist::absent(listed, &mut seen.map(String::as_str)) {
        hosts.push((name.into(), Snapshot::of_fault("no report")));
    }
    Ok((hosts, files.finish()))
}

fn write(out: &mut dyn Write, fleet: &Fleet, arguments: &Arguments) -> Result<()> {
    if arguments.write_plan {
        return Ok(write_plan(out, fleet)?);
    }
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
        FleetFormat::Json => json::write_indented(out, fleet)?,
        FleetFormat::Prometheus => fleet::metrics::write(out, fleet)?,
    }
    Ok(())
}

/// Reads a report that `--expect` names. It must be complete.
fn known_good(path: &Path, profiles: &Profiles, show_unread: bool) -> Result<Snapshot> {
    let (_, report) = Hosts::find_for_gate(&[path.into()], show_unread)?.only(&[])?;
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
        ErrorKind::NotAReport => Snapshot::of_fault("its file is no clinfo report"),
        _ => {
            let file = format!("{}: ", host.origin);
            let cause = message.strip_prefix(&file).unwrap_or(&message);
            Snapshot::of_fault(format!("the report is unreadable: {cause}"))
        }
    };
    (host.name, snapshot)
}

fn write_plan(out: &mut dyn Write, fleet: &Fleet) -> io::Result<()> {
    let left_out = fleet::written_plan::write(out, fleet)?;
    if !fleet.is_fine() {
        terminal::warn("not every host is fine today; read the plan's comments before you keep it");
    }
    if !left_out.is_empty() {
        terminal::warn(format_args!("the plan has no line for {}", hostlist::spell(&left_out)));
    }
    Ok(())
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
