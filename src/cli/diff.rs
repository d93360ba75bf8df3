//! `clinfo diff`.

use super::hosts::{Hosts, SavedHost};
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::status::Status;
use super::terminal::warn;
use super::{files, source};
use crate::analysis::diff::hosts::Summary;
use crate::analysis::diff::{Differences, ReportComparison, Rules, UnknownNames, plan, text};
use crate::format::{input, json};
use crate::model::report::Report;
use anyhow::{Error, Result, bail, ensure};
use clap::{ArgMatches, Command};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

const ABOUT: &str = "\
Show what changed between two reports, or how two devices differ.

Devices are paired by UUID, PCI address and name, so a new order is no change. What one report \
does not show is no difference either, and neither is the noise in measurements. Of two \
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

    /// Pass over these properties, named as in `clinfo check` and separated by commas; may be repeated
    #[arg(long, value_name = "PROPERTY", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Also compare what changes by itself: free memory, temperature, timers, handles and the noise in measurements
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
    timeout: TimeoutArgs,
}

/// Whether `--load` stood before the file argument, which the parsed values do not tell.
struct ArgumentOrder {
    load_is_first: bool,
}

impl clap::FromArgMatches for ArgumentOrder {
    fn from_arg_matches(matches: &ArgMatches) -> Result<ArgumentOrder, clap::Error> {
        let [load, old] = ["load", "old"].map(|id| matches.index_of(id));
        Ok(ArgumentOrder { load_is_first: load.zip(old).is_some_and(|(load, old)| load < old) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        ArgumentOrder::from_arg_matches(matches).map(|order| *self = order)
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
    /// In the order in which they were typed.
    fn paths(&self) -> Vec<&Path> {
        let paths = self.old.iter().chain(&self.new).chain(&self.load.load);
        let mut paths: Vec<_> = paths.map(PathBuf::as_path).collect();
        if self.order.load_is_first {
            paths.reverse();
        }
        paths
    }

    /// The old report, and the new one unless two devices of the same report are compared.
    fn reports(&self, paths: &[&Path], rules: &Rules) -> Result<(Report, Option<Report>)> {
        let devices = &self.selection.devices[..];
        let live = |plan| source::live(&plan, &self.timeout.probe(self.json));
        let saved = |path, devices| source::saved(path, devices, self.load.show_unread);
        let (of_old, of_new) = devices.split_at(devices.len().min(1));
        Ok(match (paths, devices) {
            ([], [_, _]) => (live(plan::for_devices(devices, rules))?, None),
            ([], _) => bail!(
                "give a report saved with `clinfo --json > FILE`, or two devices: -d 0:0 -d 1:0"
            ),
            ([old], [_, _]) => (saved(old, devices)?, None),
            ([old], _) => {
                let old = saved(old, of_old)?;
                let new = live(plan::mirroring(&old, rules))?;
                (old, Some(new))
            }
            ([old, new, ..], _) => {
                ensure!(
                    old != new || !input::is_stdin(old),
                    "standard input can be read only once"
                );
                (saved(old, of_old)?, Some(saved(new, of_new)?))
            }
        })
    }

    fn compare(&self, old: &Report, new: &Report, rules: &Rules) -> Differences {
        let comparison = ReportComparison { old, new, rules };
        match self.selection.devices[..] {
            [first, second] => comparison.two_devices(first, second),
            [only] => comparison.one_device(only),
            _ => comparison.everything(),
        }
    }

    fn two_reports(
        &self,
        paths: &[&Path],
        (rules, mut unknown): (Rules, UnknownNames),
        out: &mut dyn Write,
    ) -> Result<Status> {
        let (old, new) = self.reports(paths, &rules)?;
        let is_one_report = new.is_none() || paths.len() == 2 && paths[0] == paths[1];
        let new = new.as_ref().unwrap_or(&old);
        [&old, new].into_iter().for_each(|report| unknown.see(report));
        unknown.reject_unconfirmed().map_err(Error::msg)?;
        match self.selection.devices[..] {
            [first, second] if first == second && is_one_report => {
                warn(format_args!("-d names {first} twice, and that is the same device"));
            }
            _ => {}
        }
        let differences = self.compare(&old, new, &rules);
        if self.json {
            json::write(out, &differences)?;
        } else {
            text::write(out, &differences, self.color.screen())?;
        }
        let status = if differences.different { Status::No } else { Status::Done };
        Ok(source::unless_incomplete(new, source::unless_incomplete(&old, status)))
    }

    fn two_directories(
        &self,
        paths: [&Path; 2],
        (rules, mut unknown): (Rules, UnknownNames),
        out: &mut dyn Write,
    ) -> Result<Status> {
        let [before, after] = paths.map(|path| Hosts::find(&[path.into()], self.load.show_unread));
        let (before, after) = (before?, after?);
        let (mut summary, mut status) = (Summary::new(self.json), Status::Done);
        for_each_pair(&before, &after, |name, old, new| {
            let [old, new] = [old, new].map(|host| {
                let host = host?;
                status = status.worst(host.warn());
                (!host.is_blank).then_some(host.report)
            });
            [&old, &new].into_iter().flatten().flatten().for_each(|report| unknown.see(report));
            match (old, new) {
                (Some(Ok(old)), Some(Ok(new))) => {
                    summary.add(name, self.compare(&old, &new, &rules))
                }
                (Some(_), None) => summary.add_unpaired(name, false),
                (None, Some(_)) => summary.add_unpaired(name, true),
                _ => {}
            }
        });
        if before.finish().worst(after.finish()) == Status::Usage {
            return Ok(Status::Usage);
        }
        unknown.reject_unconfirmed().map_err(Error::msg)?;
        let status = if summary.is_different() { status.worst(Status::No) } else { status };
        summary.write(out, self.color.screen())?;
        Ok(status)
    }
}

/// Reads both directories side by side. Their hosts come in the same order, so few reports wait.
fn for_each_pair(
    before: &Hosts,
    after: &Hosts,
    mut visit: impl FnMut(&str, Option<SavedHost<Report>>, Option<SavedHost<Report>>),
) {
    let [in_before, in_after]: [HashMap<_, _>; 2] =
        [before, after].map(|hosts| hosts.names().zip(0_usize..).collect());
    let mut news = after.read(&|_| true, |_, report| report).peekable();
    let mut waiting = HashMap::new();
    for old in before.read(&|_| true, |_, report| report) {
        let name = old.name.clone();
        let position = in_after.get(name.as_str());
        while let Some(new) = news.next_if(|new| in_after.get(new.name.as_str()) <= position) {
            if in_before.contains_key(new.name.as_str()) {
                waiting.insert(new.name.clone(), new);
            } else {
                visit(&new.name.clone(), None, Some(new));
            }
        }
        visit(&name, Some(old), waiting.remove(&name));
    }
    let mut left: Vec<_> = waiting.into_values().collect();
    left.sort_by_key(|new| in_after.get(new.name.as_str()));
    left.into_iter().chain(news).for_each(|new| visit(&new.name.clone(), None, Some(new)));
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let (paths, devices) = (arguments.paths(), arguments.selection.devices.len());
    ensure!(paths.len() <= 2, "diff compares two reports at most; `clinfo fleet` compares many");
    ensure!(devices <= 2, "diff compares two devices at most; give -d once or twice");
    // The drivers cannot be asked for a key that we don't know.
    let unknown_keys = paths.len() == 2 || devices == 2;
    let mut rules = Rules { volatile: arguments.all, unknown_keys, ..Rules::default() };
    let unknown = rules.ignore(arguments.ignore.iter().map(|name| name.trim()));
    match (&paths[..], paths.iter().filter(|path| files::is_directory(path)).count()) {
        (_, 0) => arguments.two_reports(&paths, (rules, unknown), out),
        (&[before, after], 2) => arguments.two_directories([before, after], (rules, unknown), out),
        _ => bail!(
            "a directory is compared with another; to hold its hosts to one report, \
            use `clinfo fleet DIR --expect FILE`"
        ),
    }
}
