//! `clinfo check`: sorts its arguments into requirements and reports, and prints the verdict.

use super::cards::{self, WithNvml};
use super::hosts::Hosts;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs, ensure_stdin_once};
use super::source;
use super::status::Status;
use super::sysroot::SysrootArgs;
use super::terminal::warn;
use crate::analysis::check::hosts::HostVerdicts;
use crate::analysis::check::planned::name_in_plan;
use crate::analysis::check::verdict::{Check, Quorum};
use crate::analysis::host_plan::{HostPlan, PlanLine};
use crate::analysis::hostlist;
use crate::analysis::requirement::{PossibleTypos, Requirement, parse};
use crate::format::input::{self, SizeLimit};
use crate::format::json;
use crate::model::catalog::Property;
use crate::model::report::Report;
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const REQUIREMENTS_LIMIT: SizeLimit = SizeLimit { mebibytes: 1, what: "requirements" };

const ABOUT: &str = "\
Test whether a device meets requirements.

The answer is yes if one device meets all of them. A yes lists the matching devices, and a no says \
what each device has instead. It judges this machine, or saved reports; of several reports or a \
directory, every host must pass, and those that fail are named.";

const HELP: &str = "\
Requirements:
  NAME OPERATOR VALUE, with = != < <= > >= ~ (contains) or !~
  NAME is any property, in any case, with - or _, with or without CL_DEVICE_
  On flags and lists, = means \"has\". Sizes, rates and times take units
  An extension, an OpenCL C feature or a boolean alone must be present or true
  'A or B' is met by either. host is the name of the host, or of its report's file
  A value that is missing, failed or not shown meets nothing, not even !=

Examples:
  clinfo check                                  Is any device available?
  clinfo check type=gpu 'memory>=8GiB'          A GPU with enough memory
  clinfo check 'version>=3.0' cl_khr_fp64       OpenCL 3.0 with doubles
  clinfo check 'name~h100 or name~h200'         Either model
  clinfo check --min-cards 8 type=gpu           All eight cards are there
  clinfo check --all-cards --plan fleet.plan    A node's health check
  clinfo check theirs.txt --file needs.txt      Judge a pasted report
  clinfo check reports/ type=gpu                Which hosts have no GPU?

Exit status:
  0  the requirements are met
  1  they are not, a report does not show it, or a host of a directory fails
  2  a misspelt requirement, other bad usage, or an unreadable file
  3  not met, and the report is incomplete: no loader, or a driver failed";

/// Test whether a device meets requirements
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// What one device must meet, all together; with none, that it is available. A file or directory among them is read as by --load
    #[arg(value_name = "REQUIREMENT")]
    words: Vec<OsString>,

    /// Also read requirements from FILE, one a line, with # comments; - is standard input; may be repeated
    #[arg(short, long = "file", value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Every device must meet the requirements, and there must be one
    #[arg(long)]
    all: bool,

    /// At least N devices must meet the requirements; 1 by default
    #[arg(long, value_name = "N")]
    min_devices: Option<NonZeroUsize>,

    /// At least N cards must meet them; a card counts once, however many platforms or partitions show it
    #[arg(long, value_name = "N")]
    min_cards: Option<NonZeroUsize>,

    /// Every card that the system lists must have a working device, or an excuse such as being reserved for a virtual machine
    #[arg(long, conflicts_with = "devices")]
    all_cards: bool,

    /// The host must have what its lines in FILE say; `clinfo fleet --write-plan` writes such a plan
    #[arg(long, value_name = "FILE", conflicts_with = "devices", value_hint = clap::ValueHint::FilePath)]
    plan: Option<PathBuf>,

    /// Print nothing on standard output; the exit status is the answer
    #[arg(short, long)]
    quiet: bool,

    /// Print the result for every device as JSON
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

/// The text of an argument that is meant as a requirement, and `None` for a report's file. A valid
/// requirement is never taken for a file.
fn as_requirement(word: &Path) -> Result<Option<&str>> {
    if input::is_stdin(word) {
        return Ok(None);
    }
    let Some(text) = word.to_str() else { return Ok(None) };
    let file_exists = word.symlink_metadata().is_ok();
    if file_exists {
        let Err(error) = parse::one(text) else { return Ok(Some(text)) };
        ensure!(!parse::is_known_word(text), "{error} (for the file of that name, write ./{text})");
        return Ok(None);
    }
    // In a requirement, only the value after an operator can have a dot or a slash.
    let is_missing_file = !parse::has_operator(text) && text.contains(['.', '/', '\\']);
    Ok(if is_missing_file { None } else { Some(text) })
}

impl Arguments {
    /// Sorts the arguments into the requirements and the paths of the reports.
    fn requirements_and_paths(&self) -> Result<(Vec<Requirement>, Vec<PathBuf>)> {
        let mut texts = Vec::new();
        let mut paths = self.load.load.clone();
        for word in self.words.iter().map(Path::new) {
            match as_requirement(word)? {
                Some(text) => texts.push(text),
                None => paths.push(word.into()),
            }
        }
        ensure_stdin_once(self.files.iter().chain(&self.plan).chain(&paths))?;
        let mut requirements = parse::arguments(&texts)?;
        for path in &self.files {
            let read = REQUIREMENTS_LIMIT.read_file(path).and_then(|bytes| parse::lines(&bytes));
            requirements.extend(read.with_context(|| input::name(path))?);
        }
        if requirements.is_empty() {
            // A file that lost its content must not pass any device.
            if let Some(path) = self.files.first() {
                bail!("{}: has no requirement", input::name(path));
            }
            // A host that rightly has no device passes `--all-cards` and `--plan`.
            let counts_devices = self.all || self.min_devices.or(self.min_cards).is_some();
            if counts_devices || !(self.all_cards || self.plan.is_some()) {
                requirements.push(parse::one("available")?);
            }
        }
        Ok((requirements, paths))
    }
}

const OVERCOUNTED: &str = "two platforms' devices cannot be compared by PCI address or UUID, so one \
    card may have been counted twice; add platform~NAME to count those of one platform";

/// The arguments, with the requirements and the plan read from them.
struct CheckRun {
    arguments: Arguments,
    requirements: Vec<Requirement>,
    host_plan: Option<HostPlan>,
    is_saved: bool,
}

impl CheckRun {
    /// What to ask of one host, or of every host if none is given.
    fn check(&self, host: Option<&str>) -> Check<'_> {
        let plan_lines: Vec<&PlanLine> = match (&self.host_plan, host) {
            (Some(plan), Some(host)) => plan.lines_of(host),
            (Some(plan), None) => plan.lines().iter().collect(),
            (None, _) => Vec::new(),
        };
        let planned = plan_lines.iter().flat_map(|&line| &line.requirements);
        let all_requirements: Vec<_> = self.requirements.iter().chain(planned).collect();
        for warning in all_requirements.iter().flat_map(|requirement| requirement.warnings()) {
            warn(warning);
        }
        let arguments = &self.arguments;
        Check {
            requirements: &self.requirements,
            all_cards: arguments.all_cards,
            host_plan: self.host_plan.as_ref(),
            plan_lines,
            typos: PossibleTypos::of(all_requirements),
            devices: &arguments.selection.devices,
            quorum: Quorum {
                devices: arguments.min_devices.map_or(1, NonZeroUsize::get),
                cards: arguments.min_cards.map(NonZeroUsize::get),
                all: arguments.all,
            },
            is_saved: self.is_saved,
            with_values: arguments.json,
        }
    }

    fn this_machine(&self, out: &mut dyn Write) -> Result<Status> {
        let arguments = &self.arguments;
        let mut host = None;
        if self.host_plan.is_some() || self.requirements.iter().any(Requirement::names_host) {
            host = Some(
                arguments
                    .sysroot
                    .host_name()?
                    .context("the system does not give this host's name")?,
            );
        }
        let check = self.check(host.as_deref());
        let planned = check.plan_lines.iter().flat_map(|line| &line.requirements);
        for requirement in self.requirements.iter().chain(planned) {
            if let Some(cause) = requirement.needs_saved_report() {
                bail!(cause);
            }
        }
        let probe = arguments.timeout.probe(arguments.json || arguments.quiet);
        let report = if arguments.all_cards || self.host_plan.is_some() {
            cards::live(&check.plan(), &probe, &arguments.sysroot.root()?, WithNvml::No)?
        } else {
            source::live(&check.plan(), &probe)?
        };
        self.answer(&check, host.as_deref(), &report, out)
    }

    fn one_saved_report(&self, hosts: &Hosts, out: &mut dyn Write) -> Result<Status> {
        let (name, report) = hosts.only(&self.arguments.selection.devices)?;
        let host = match &self.host_plan {
            Some(plan) => name_in_plan(plan, &name, &report),
            None => &name,
        };
        self.answer(&self.check(Some(host)), Some(host), &report, out)
    }

    /// Prints the verdict on one host.
    fn answer(
        &self,
        check: &Check,
        host: Option<&str>,
        report: &Report,
        out: &mut dyn Write,
    ) -> Result<Status> {
        let verdict = check.judge(host, report);
        check.typos.reject_unconfirmed()?;
        if verdict.may_be_overcounted {
            warn(OVERCOUNTED);
        }
        if !self.arguments.quiet {
            if self.arguments.json {
                json::write(out, &verdict)?;
            } else {
                verdict.write(out, false, self.arguments.color.screen())?;
            }
        }
        Ok(if verdict.met { Status::Done } else { source::unless_incomplete(report, Status::No) })
    }

    /// Judges each saved report, and names the hosts that fail.
    fn many_hosts(&self, hosts: &Hosts, out: &mut dyn Write) -> Result<Status> {
        let check = self.check(None);
        let plan = check.plan();
        let wanted = |property: &Property| plan.wants(property);
        let screen = if self.arguments.json { None } else { Some(self.arguments.color.screen()) };
        let mut verdicts = HostVerdicts::new(check.requirements, screen);
        let mut status = Status::Done;
        let mut may_be_overcounted = false;
        let mut names = Vec::new();
        for host in hosts.read(&wanted, |name, report| check.judge(Some(name), &report)) {
            let file_status = host.warn();
            if !host.report.as_ref().is_ok_and(|verdict| verdict.met) {
                // A broken report in a directory is just one more way for a host to fail. One that
                // the user named is an error.
                status = status.worst(Status::No);
                if host.is_named || host.is_our_fault {
                    status = status.worst(file_status);
                }
            }
            names.push(host.name.clone());
            match host.report {
                Ok(verdict) => {
                    may_be_overcounted |= verdict.may_be_overcounted;
                    verdicts.add(host.name, verdict)?;
                }
                Err(error) if host.is_our_fault => verdicts.add_unread(host.name, &error),
                Err(error) => verdicts.add_without_report(host.name, &error),
            }
        }
        let reading_status = hosts.finish();
        if names.is_empty() {
            return Ok(Status::Usage);
        }
        if reading_status == Status::Usage {
            verdicts.add_unknown_hosts();
        } else if let Some(plan) = &self.host_plan {
            for absent in
                hostlist::absent(plan.listed_hosts(), &mut names.iter().map(String::as_str))
            {
                verdicts.add_absent(absent.into());
                status = status.worst(Status::No);
            }
        }
        check.typos.reject_unconfirmed()?;
        if may_be_overcounted {
            warn(OVERCOUNTED);
        }
        if !self.arguments.quiet {
            verdicts.write(out)?;
        }
        Ok(status.worst(reading_status))
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let (requirements, paths) = arguments.requirements_and_paths()?;
    let host_plan = arguments.plan.as_deref().map(HostPlan::read).transpose()?;
    let run = CheckRun { arguments, requirements, host_plan, is_saved: !paths.is_empty() };
    if paths.is_empty() {
        return run.this_machine(out);
    }
    let hosts = Hosts::find_for_gate(&paths, run.arguments.load.show_unread)?;
    if hosts.is_one_file() {
        run.one_saved_report(&hosts, out)
    } else {
        run.many_hosts(&hosts, out)
    }
}
