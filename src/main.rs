//! `clinfo`: reports every OpenCL platform and device. `docs/architecture.md` is the map.

mod ask;
mod catalog;
mod cli;
mod commands;
mod diff;
mod doctor;
mod ffi;
mod input;
mod inventory;
mod lint;
mod linux;
mod load;
mod print;
mod report;
mod requirement;
mod selftest;
mod terminal;
mod text;
mod value;

use anyhow::Result;
use clap::Parser;
use cli::{Cli, Command};
use commands::Status;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match std::env::args_os().nth(1).as_ref().and_then(|first| first.to_str()) {
        Some(ask::worker::ARGUMENT) => {
            ask::worker::main().map(|()| Status::Done).map_err(Into::into)
        }
        Some(linux::confine::JANITOR_ARGUMENT) => {
            linux::confine::janitor().map(|()| Status::Done).map_err(Into::into)
        }
        _ => run(Cli::parse()),
    };
    let status = result.unwrap_or_else(|error| {
        terminal::warn(format_args!("{error:#}"));
        Status::Usage
    });
    ExitCode::from(status as u8)
}

fn run(cli: Cli) -> Result<Status> {
    let out = &mut terminal::stdout();
    let status = match cli.command {
        None if cli.version => {
            writeln!(out, "clinfo version {}", env!("CARGO_PKG_VERSION"))?;
            Status::Done
        }
        None => commands::report::run(cli.report, out)?,
        Some(Command::Check(arguments)) => commands::check::run(arguments, out)?,
        Some(Command::Diff(arguments)) => commands::diff::run(arguments, out)?,
        Some(Command::Doctor(arguments)) => commands::doctor::run(arguments, out)?,
        Some(Command::Inventory(arguments)) => commands::inventory::run(arguments, out)?,
        Some(Command::Lint(arguments)) => commands::lint::run(arguments, out)?,
        Some(Command::Selftest(arguments)) => commands::selftest::run(arguments, out)?,
        Some(Command::Generate(arguments)) => cli::generate::run(arguments)?,
    };
    out.flush()?;
    Ok(status)
}
