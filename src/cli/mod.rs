//! The command line. The help, the man pages and the completions all come from these definitions.

pub mod generate;
mod shared;

pub use shared::{Patience, Selection, Source};

use crate::commands;
use clap::{ArgAction, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  clinfo -l                          List the platforms and devices
  clinfo -d 0:0                      Show one device
  clinfo --prop global-mem-size      Show one property of every device
  clinfo --json > node7.json         Save a report
  clinfo --load node7.json --raw     Print a saved report
  clinfo doctor                      Find out why a device is missing

Exit status:
  0  done, even if there is no platform
  1  the answer is no (check, diff, lint, doctor, selftest)
  2  bad usage or an unreadable file
  3  the report is incomplete: no loader, or a driver crashed, hung or failed to list its devices";

/// Report every OpenCL platform and device
#[derive(Parser)]
#[command(
    name = "clinfo",
    version,
    after_help = EXAMPLES,
    args_override_self = true,
    args_conflicts_with_subcommands = true,
    disable_version_flag = true,
    disable_help_subcommand = true,
)]
pub struct Cli {
    #[command(flatten)]
    pub report: commands::report::Arguments,

    /// Print the version
    #[arg(short, long)]
    pub version: bool,

    #[arg(short = '?', hide = true, action = ArgAction::Help)]
    question_mark: (),

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    Doctor(commands::doctor::Arguments),
    Check(commands::check::Arguments),
    Inventory(commands::inventory::Arguments),
    Diff(commands::diff::Arguments),
    Lint(commands::lint::Arguments),
    Selftest(commands::selftest::Arguments),
    #[command(hide = true)]
    Generate(generate::Arguments),
}
