//! `clinfo check`: sorts its arguments into requirements and reports, and prints the verdict.

use super::hosts::Hosts;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::status::Status;
use super::terminal::warn;
use super::{files, source};
use crate::analysis::check::hosts::HostVerdicts;
use crate::analysis::check::verdict::{Check, Quorum};
use crate::analysis::requirement::{PossibleTypos, Requirement, parse};
use crate::format::{input, json};
use crate::model::catalog::Property;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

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
  'A or B' is met by either. host is the name of a saved report's file
  A value that is missing, failed or not shown meets nothing, not even !=

Examples:
  clinfo check                                  Is any device available?
  clinfo check type=gpu 'memory>=8GiB'          A GPU with enough memory
  clinfo check 'version>=3.0' cl_khr_fp64       OpenCL 3.0 with doubles
  clinfo check 'name~h100 or name~h200'         Either model
  clinfo check --min-cards 8 type=gpu           All eight cards are there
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

    /// At least N devices must meet the requirements
    #[arg(long, value_name = "N", default_value = "1")]
    min_devices: NonZeroUsize,

    /// At least N cards must meet them; a card that two platforms list counts once
    #[arg(long, value_name = "N")]
    min_cards: Option<NonZeroUsize>,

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
        let from_stdin = self.files.iter().chain(&paths).filter(|path| input::is_stdin(path));
        ensure!(from_stdin.count() < 2, "standard input can be read only once");
        let mut requirements = parse::arguments(&texts)?;
        for path in &self.files {
            let read = input::read(path, 1, "requirements").and_then(|bytes| parse::lines(&bytes));
            requirements.extend(read.with_context(|| input::name(path))?);
        }
        if requirements.is_empty() {
            // A file that lost its content must not pass any device.
            if let Some(path) = self.files.first() {
                bail!("{}: has no requirement", input::name(path));
            }
            requirements.push(parse::one("available")?);
        }
        Ok((requirements, paths))
    }

    /// Judges the saved report, or this machine if there is none.
    fn one_report(
        &self,
        check: &Check,
        path: Option<&PathBuf>,
        out: &mut dyn Write,
    ) -> Result<Status> {
        let (host, report) = match path {
            Some(path) => {
                let host = files::find(std::slice::from_ref(path)).0.pop().map(|host| host.name);
                (host, source::saved(path, check.devices, self.load.show_unread)?)
            }
            None => {
                for requirement in check.requirements {
                    if let Some(cause) = requirement.needs_saved_report() {
                        bail!(cause);
                    }
                }
                (None, source::live(&check.plan(), &self.timeout.probe(self.json || self.quiet))?)
            }
        };
        let verdict = check.judge(host.as_deref(), &report);
        check.typos.reject_unconfirmed()?;
        if verdict.may_be_overcounted {
            warn(OVERCOUNTED);
        }
        if !self.quiet {
            if self.json {
                json::write(out, &verdict)?;
            } else {
                verdict.write(out, 0, self.color.screen())?;
            }
        }
        Ok(if verdict.met { Status::Done } else { source::unless_incomplete(&report, Status::No) })
    }

    /// Judges each saved report, and names the hosts that fail.
    fn many_hosts(&self, check: &Check, paths: &[PathBuf], out: &mut dyn Write) -> Result<Status> {
        let hosts = Hosts::find(paths, self.load.show_unread)?;
        let plan = check.plan();
        let wanted = |property: &Property| plan.wants(property);
        let named: HashSet<_> = paths.iter().collect();
        let screen = if self.json { None } else { Some(self.color.screen()) };
        let mut verdicts = HostVerdicts::new(check.requirements, screen);
        let mut status = Status::Done;
        let mut may_be_overcounted = false;
        for host in hosts.read(&wanted, |name, report| check.judge(Some(name), &report)) {
            let file_status = if host.is_blank { Status::No } else { host.warn() };
            let verdict = host.report.as_ref().ok();
            may_be_overcounted |= verdict.is_some_and(|verdict| verdict.may_be_overcounted);
            if !verdict.is_some_and(|verdict| verdict.met) {
                status = status.worst(Status::No);
                // A broken report in a directory is just one more way for a host to fail. One that
                // the user named is an error.
                if named.contains(&host.path) {
                    status = status.worst(file_status);
                }
            }
            verdicts.add(host.name, host.report)?;
        }
        let status = status.worst(hosts.finish());
        if verdicts.is_empty() {
            return Ok(status);
        }
        check.typos.reject_unconfirmed()?;
        if may_be_overcounted {
            warn(OVERCOUNTED);
        }
        if !self.quiet {
            verdicts.write(out)?;
        }
        Ok(status)
    }
}

const OVERCOUNTED: &str = "two platforms' devices cannot be compared by PCI address or UUID, so one \
    card may have been counted twice; add platform~NAME to count those of one platform";

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let (requirements, paths) = arguments.requirements_and_paths()?;
    for warning in requirements.iter().flat_map(Requirement::warnings) {
        warn(warning);
    }
    let check = Check {
        requirements: &requirements,
        typos: PossibleTypos::of(&requirements),
        devices: &arguments.selection.devices,
        quorum: Quorum {
            devices: arguments.min_devices.get(),
            cards: arguments.min_cards.map(NonZeroUsize::get),
            all: arguments.all,
        },
        is_saved: !paths.is_empty(),
        with_values: arguments.json,
    };
    if paths.len() > 1 || paths.iter().any(|path| files::is_directory(path)) {
        arguments.many_hosts(&check, &paths, out)
    } else {
        arguments.one_report(&check, paths.first(), out)
    }
}
