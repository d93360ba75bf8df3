//! The command line. The help, the man pages and the completions all come from these definitions.

mod bench;
mod cards;
mod check;
mod ci_options;
mod diff;
mod doctor;
mod explain;
mod fleet;
mod generate;
mod hosts;
mod inventory;
mod labelled;
mod lint;
mod options;
mod output_file;
mod package;
mod report;
mod selftest;
mod source;
mod status;
mod sysroot;
mod terminal;
mod wildcards;

use crate::model::text::did_you_mean;
use anyhow::{Result, bail};
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use status::Status;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  clinfo -l                       List the platforms and devices
  clinfo --summary                Show a few lines for each device
  clinfo -d 0:0                   Show all of one device
  clinfo --prop global-mem-size   Show one property of every device
  clinfo --json > node7.json      Save a report
  clinfo pasted.txt --raw         Print a saved or pasted report
  clinfo doctor                   Find out why a device is missing

Exit status:
  0  done, even if there is no platform
  1  the answer of a command is no, as when diff finds a difference
  2  bad usage or an unreadable file
  3  the report is incomplete: no loader, or a driver crashed, hung or
     failed to list its devices";

/// Report every OpenCL platform and device
#[derive(Parser)]
#[command(
    name = "clinfo",
    version,
    after_help = EXAMPLES,
    args_override_self = true,
    args_conflicts_with_subcommands = true,
    disable_version_flag = true,
    override_usage = "clinfo [OPTIONS] [FILE]...\n       clinfo COMMAND [ARGUMENTS]",
)]
pub struct Cli {
    #[command(flatten)]
    pub report: report::Arguments,

    /// Print the version
    #[arg(short, visible_short_alias = 'V', long)]
    pub version: bool,

    #[arg(short = '?', hide = true, action = ArgAction::Help)]
    question_mark: (),

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    Doctor(doctor::Arguments),
    Check(check::Arguments),
    Inventory(inventory::Arguments),
    Fleet(fleet::Arguments),
    Diff(diff::Arguments),
    Lint(lint::Arguments),
    Package(package::Arguments),
    Selftest(selftest::Arguments),
    Bench(bench::Arguments),
    Explain(explain::Arguments),
    #[command(hide = true)]
    Generate(generate::Arguments),
}

/// The `clinfo` program. It is public only for the binary, and is no part of the API.
pub fn run_command_line() -> ExitCode {
    let status = parse().and_then(run).unwrap_or_else(|error| {
        terminal::warn(terminal::describe(&error));
        Status::Usage
    });
    ExitCode::from(status as u8)
}

/// A plain word in first place that is neither a subcommand nor a file is probably a typo, and gets
/// a better message than "no such file".
fn parse() -> Result<Cli> {
    let arguments = wildcards::arguments();
    let first = arguments.get(1).and_then(|first| first.to_str()).unwrap_or("-");
    let is_plain_word = !first.starts_with('-') && !first.contains(['/', '\\', '.']);
    let is_subcommand = first == "help" || Command::has_subcommand(first);
    if is_plain_word && !is_subcommand && Path::new(first).symlink_metadata().is_err() {
        let top = Cli::command();
        let visible = top.get_subcommands().filter(|command| !command.is_hide_set());
        let names = visible.map(|command| command.get_name().into()).chain(["help".into()]);
        bail!("'{first}' is neither a subcommand nor a file{}", did_you_mean(first, names));
    }
    Ok(Cli::parse_from(arguments))
}

fn run(cli: Cli) -> Result<Status> {
    let out = &mut terminal::stdout();
    let status = match cli.command {
        None if cli.version => {
            writeln!(out, "clinfo version {}", env!("CARGO_PKG_VERSION"))?;
            Status::Done
        }
        None => report::run(cli.report, out)?,
        Some(Command::Bench(arguments)) => bench::run(arguments, out)?,
        Some(Command::Explain(arguments)) => explain::run(arguments, out)?,
        Some(Command::Fleet(arguments)) => fleet::run(arguments, out)?,
        Some(Command::Check(arguments)) => check::run(arguments, out)?,
        Some(Command::Diff(arguments)) => diff::run(arguments, out)?,
        Some(Command::Doctor(arguments)) => doctor::run(arguments, out)?,
        Some(Command::Inventory(arguments)) => inventory::run(arguments, out)?,
        Some(Command::Lint(arguments)) => lint::run(arguments, out)?,
        Some(Command::Package(arguments)) => package::run(arguments, out)?,
        Some(Command::Selftest(arguments)) => selftest::run(arguments, out)?,
        Some(Command::Generate(arguments)) => generate::run(arguments, &Cli::command())?,
    };
    out.flush()?;
    Ok(status)
}
