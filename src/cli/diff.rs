//! `clinfo diff`: its arguments, and the reading of the two reports or directories that it compares.

use super::cards::{self, WithNvml};
use super::hosts::{Hosts, SavedHost};
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs, ensure_stdin_once};
use super::source;
use super::status::Status;
use super::sysroot::SysrootArgs;
use super::terminal::warn;
use crate::analysis::diff::hosts::Summary;
use crate::analysis::diff::{
    ChangeStatus, Differences, ReportComparison, Rules, UnknownNames, plan, text,
};
use crate::format::json;

use crate::model::catalog::Property;
use crate::model::report::Report;
use crate::model::sorting::StableSort;
use anyhow::{Error, Result, bail, ensure};
use clap::{ArgMatches, Command};
use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

const ABOUT: &str = "\
Show what changed between two reports, or how two devices differ.

Devices are paired by UUID, PCI address and name, so a new order is no change. What one report \
does not show is no difference either, and neither is the noise in measurements. Reports that \
were saved with --with-host are compared by their system and their cards too. Of two \
directories, it pairs the hosts by name and prints each change once, with its hosts.";

const HELP: &str = "\
Examples:
  clinfo --json > before.json            Save a report before an upgrade
  clinfo diff before.json                What changed on this machine?
  clinfo diff before.json -d 0:0         The same for one of its devices
  clinfo diff mine.json theirs.txt       Compare two reports
  clinfo diff before/ after/             What changed on which hosts?
  clinfo diff a.json --ignore driver     Pass over a property
  clinfo diff -d 0:0 -d 1:0              Compare two devices of this machine
  clinfo diff a.json -d 0:0 -d 1:0       Compare two devices of a report

Exit status:
  0  nothing differs
  1  something differs
  2  bad usage or an unreadable file
  3  a report is incomplete: no loader, or a driver failed; the rest is shown";

/// Show what changed between two reports, or how two devices differ
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP, mut_arg("devices", |argument| argument.help(
    "Once: only this device of OLD. Twice: compare the first device with the second"
)))]
pub struct Arguments {
    // It must be first, since each later field takes its argument out of the matches.
    #[command(flatten)]
    order: ArgumentOrder,

    /// A saved or pasted report, or a directory of them; - is standard input
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    old: Option<PathBuf>,

    /// Another one; this machine by default
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    new: Option<PathBuf>,

    /// Pass over these properties, named as in `clinfo check` or `clinfo inventory --cards` and separated by commas; may be repeated
    #[arg(long, value_name = "PROPERTY", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Also compare what changes by itself: free memory, temperature, timers, handles, a link's speed and the noise in measurements
    #[arg(long)]
    all: bool,

    /// Print the differences as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: DeviceArgs,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    sysroot: SysrootArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

/// Whether `--load` came before the file argument, which decides which report is the old one. The
/// parsed values do not tell, so this adds no argument and reads the positions from clap's matches.
struct ArgumentOrder {
    load_is_first: bool,
}

impl clap::FromArgMatches for ArgumentOrder {
    fn from_arg_matches(matches: &ArgMatches) -> Result<ArgumentOrder, clap::Error> {
        let load_is_first = match (matches.index_of("load"), matches.index_of("old")) {
            (Some(load), Some(old)) => load < old,
            _ => false,
        };
        Ok(ArgumentOrder { load_is_first })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = ArgumentOrder::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for ArgumentOrder {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl Arguments {
    /// The files or directories, in the order in which they were typed.
    fn paths(&self) -> Vec<&Path> {
        let paths = self.old.iter().chain(&self.new).chain(&self.load.load);
        let mut paths: Vec<_> = paths.map(PathBuf::as_path).collect();
        if self.order.load_is_first {
            paths.reverse();
        }
        paths
    }

    /// The old report, and the new one unless two devices of the same report are compared.
    fn reports(&self, sides: &[Hosts], rules: &Rules) -> Result<(Report, Option<Report>)> {
        let devices = &self.selection.devices[..];
        let probe = self.timeout.probe(self.json);
        let saved = |side: &Hosts, devices| side.only(devices).map(|(_, report)| report);
        // The first `-d` names a device of the old report, and the second one of the new.
        let (of_old, of_new) = devices.split_at(devices.len().min(1));
        let is_two_devices = devices.len() == 2;
        match sides {
            [] => {
                ensure!(
                    is_two_devices,
                    "give a report saved with `clinfo --json > FILE`, or two devices: -d 0:0 -d 1:0"
                );
                Ok((source::live(&plan::for_devices(devices, rules), &probe)?, None))
            }
            [only] if is_two_devices => Ok((saved(only, devices)?, None)),
            [old] => {
                let old = saved(old, of_old)?;
                let plan = plan::mirroring(&old, rules);
                let new = if old.host.is_some() && devices.is_empty() {
                    cards::live(&plan, &probe, &self.sysroot.root()?, WithNvml::Yes)?
                } else {
                    source::live(&plan, &probe)?
                };
                Ok((old, Some(new)))
            }
            [old, new, ..] => Ok((saved(old, of_old)?, Some(saved(new, of_new)?))),
        }
    }

    fn compare(&self, old: &Report, new: &Report, rules: &Rules) -> Differences {
        let comparison = ReportComparison::new(old, new, rules);
        match self.selection.devices[..] {
            [first, second] => comparison.two_devices(first, second),
            [only] => comparison.one_device(only),
            _ => comparison.everything(),
        }
    }

    fn two_reports(
        &self,
        sides: &[Hosts],
        rules: &Rules,
        mut unknown: UnknownNames,
        out: &mut dyn Write,
    ) -> Result<Status> {
        let (old, new) = self.reports(sides, rules)?;
        let paths = self.paths();
        let is_one_report = new.is_none() || (paths.len() == 2 && paths[0] == paths[1]);
        let new = new.as_ref().unwrap_or(&old);
        unknown.see(&old);
        unknown.see(new);
        unknown.reject_unconfirmed().map_err(Error::msg)?;
        if let [first, second] = self.selection.devices[..] {
            if first == second && is_one_report {
                warn(format_args!("-d names {first} twice, and that is the same device"));
            }
        }
        let differences = self.compare(&old, new, rules);
        if self.json {
            json::write(out, &differences)?;
        } else {
            text::write(out, &differences, self.color.screen())?;
        }
        let status = if differences.different { Status::No } else { Status::Done };
        let status = source::unless_incomplete(&old, status);
        Ok(source::unless_incomplete(new, status))
    }

    fn many_hosts(
        &self,
        [before, after]: [&Hosts; 2],
        rules: &Rules,
        mut unknown: UnknownNames,
        out: &mut dyn Write,
    ) -> Result<Status> {
        let mut summary = Summary::new(self.json);
        let mut status = Status::Done;
        for_each_pair(before, after, &mut |name, old, new| {
            let (old_report, new_report) = (report_of(&old), report_of(&new));
            let is_compared = match (old_report, new_report) {
                (Some(old), Some(new)) => {
                    summary.add(name, self.compare(old, new, rules));
                    true
                }
                (Some(_), None) if gave_no_report(&new) => {
                    summary.add_unpaired(name, ChangeStatus::Removed);
                    true
                }
                (None, Some(_)) if gave_no_report(&old) => {
                    summary.add_unpaired(name, ChangeStatus::Added);
                    true
                }
                _ => false,
            };
            if !is_compared {
                status = Status::Usage;
            }
            for host in [&old, &new].into_iter().flatten() {
                let host_status = host.warn();
                if let Ok(report) = &host.report {
                    status = status.worst(host_status);
                    unknown.see(report);
                }
            }
        });
        // A host that one side lacks may be in a folder that could not be listed.
        for (side, seeming) in [(before, ChangeStatus::Added), (after, ChangeStatus::Removed)] {
            if side.finish() == Status::Usage {
                summary.forget_unpaired(seeming);
                status = Status::Usage;
            }
        }
        if before.names().next().is_none() || after.names().next().is_none() {
            return Ok(Status::Usage);
        }
        unknown.reject_unconfirmed().map_err(Error::msg)?;
        if summary.is_different() {
            status = status.worst(Status::No);
        }
        summary.write(out, self.color.screen())?;
        Ok(status)
    }
}

/// A host as one directory has it, or `None` if it is not there.
type HostInDirectory = Option<SavedHost<Report>>;

fn report_of(host: &HostInDirectory) -> Option<&Report> {
    host.as_ref()?.report.as_ref().ok()
}

/// Whether the host is absent or did not answer. A damaged or unreadable report shows neither.
fn gave_no_report(host: &HostInDirectory) -> bool {
    let Some(host) = host else { return true };
    let Err(error) = &host.report else { return false };
    !host.is_our_fault && error.means_no_report()
}

/// Calls `visit` with each host's name, and with what the old and the new directory have of it.
///
/// It reads both directories side by side. Their hosts come in nearly the same order, so few
/// reports are in memory at once.
fn for_each_pair(
    before: &Hosts,
    after: &Hosts,
    visit: &mut dyn FnMut(&str, HostInDirectory, HostInDirectory),
) {
    let old_names: HashSet<&str> = before.names().collect();
    let new_positions: HashMap<&str, usize> = after.names().zip(0..).collect();
    let new_position = |name: &str| new_positions.get(name).copied();
    let everything = |_: &Property| true;
    let whole_report = |_: &str, report: Report| report;

    let mut new_hosts = after.read(&everything, whole_report).peekable();
    // New hosts that were read before their old partners.
    let mut waiting = HashMap::new();
    for old in before.read(&everything, whole_report) {
        let name = old.name.clone();
        // Read the new directory up to this host. If it is not there, nothing is read.
        let position = new_position(&name);
        while let Some(new) = new_hosts.next_if(|new| new_position(&new.name) <= position) {
            if old_names.contains(new.name.as_str()) {
                waiting.insert(new.name.clone(), new);
            } else {
                visit(&new.name.clone(), None, Some(new));
            }
        }
        visit(&name, Some(old), waiting.remove(&name));
    }
    // A host is still waiting if none of its old files was a report.
    let mut unpaired: Vec<_> = waiting.into_values().collect();
    unpaired.stable_sort_by_key(|new| new_position(&new.name));
    for new in unpaired.into_iter().chain(new_hosts) {
        visit(&new.name.clone(), None, Some(new));
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let paths = arguments.paths();
    let device_count = arguments.selection.devices.len();
    ensure!(paths.len() <= 2, "diff compares two reports at most; `clinfo fleet` compares many");
    ensure!(device_count <= 2, "diff compares two devices at most; give -d once or twice");
    // The drivers cannot be asked for a key that we don't know, so such keys are not compared
    // between a saved report and this machine.
    let unknown_keys = paths.len() == 2 || device_count == 2;
    let mut rules = Rules { volatile: arguments.all, unknown_keys, ..Rules::default() };
    let unknown = rules.ignore(arguments.ignore.iter().map(|name| name.trim()));
    ensure_stdin_once(&paths)?;
    let mut sides = Vec::new();
    for path in paths {
        sides.push(Hosts::find_for_gate(&[path.into()], arguments.load.show_unread)?);
    }
    let with_many_hosts: Vec<_> = sides.iter().filter(|side| !side.is_one_file()).collect();
    match with_many_hosts[..] {
        [] => arguments.two_reports(&sides, &rules, unknown, out),
        [before, after] => arguments.many_hosts([before, after], &rules, unknown, out),
        _ => bail!(
            "many hosts are compared with many; to hold them to one report, \
            use `clinfo fleet DIR --expect FILE`"
        ),
    }
}
