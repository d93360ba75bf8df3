//! Writes the man pages and the shell completions, for packagers.

mod argument;
mod bash;
mod completions;
mod man;
mod powershell;

use super::output_file::{FileKind, OutputFile};
use super::status::Status;
use anyhow::{Context, Result};
use clap::{Args, Command, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    what: Product,
    directory: PathBuf,
}

#[derive(Clone, ValueEnum)]
enum Product {
    Man,
    Completions,
}

pub fn run(Arguments { what, directory }: Arguments, all: &Command) -> Result<Status> {
    let (kind, files) = match what {
        Product::Man => (FileKind::ManPage, man::pages(public(all))?),
        Product::Completions => (FileKind::Completions, completions::scripts(public(all))),
    };
    std::fs::create_dir_all(&directory).with_context(|| directory.display().to_string())?;
    // If one file is refused, none is written.
    let mut checked = Vec::new();
    for (name, contents) in files {
        checked.push((OutputFile::check(&directory.join(name), kind)?, contents));
    }
    for (file, contents) in checked {
        file.write(contents.as_bytes())?;
    }
    Ok(Status::Done)
}

/// The command line without its hidden parts, which the generators would list.
fn public(all: &Command) -> Command {
    let top = Command::new("clinfo")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .about(all.get_about().cloned().unwrap_or_default())
        .after_help(all.get_after_help().cloned().unwrap_or_default());
    top.args(all.get_arguments().filter(|argument| !argument.is_hide_set()).cloned())
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}
