//! Options that several commands have.

use super::terminal::{self, ProbeProgress};
use crate::format::input;
use crate::format::screen::Screen;
use crate::model::report::DeviceId;
use crate::probe::Probe;
use anyhow::ensure;
use clap::{Args, ColorChoice};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Args, Clone, Copy)]
pub struct TimeoutArgs {
    /// Give up on a call into a driver after this long
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    timeout: Duration,
}

#[derive(Args)]
pub struct DeviceArgs {
    /// Only device D of platform P; may be repeated
    #[arg(short = 'd', long = "device", value_name = "P:D")]
    pub devices: Vec<DeviceId>,
}

#[derive(Args, Clone, Default)]
pub struct LoadArgs {
    /// Read a saved or pasted report, or a directory of them, instead of asking the drivers; - is standard input; may be repeated
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    pub load: Vec<PathBuf>,

    /// List the lines of a text report that were not understood
    #[arg(long)]
    pub show_unread: bool,
}

#[derive(Args, Clone, Copy)]
pub struct ColorArgs {
    /// When to use colour; auto is on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    color: ColorChoice,
}

impl ColorArgs {
    /// The width and colours of standard output.
    pub fn screen(self) -> Screen {
        let width = terminal::stdout_width();
        // A console of Windows shows colour only once it is asked to.
        let can_show = anstyle_query::windows::enable_ansi_colors() != Some(false);
        let color = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                width.is_some()
                    && can_show
                    && !anstyle_query::no_color()
                    && anstyle_query::term_supports_color()
            }
        };
        Screen { width, color }
    }
}

/// Refuses a second `-` among the files that a command reads.
pub fn ensure_stdin_once(paths: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<()> {
    let from_stdin = paths.into_iter().filter(|path| input::is_stdin(path.as_ref()));
    ensure!(from_stdin.count() < 2, "standard input can be read only once");
    Ok(())
}

/// Parses an option's value that is a time.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds) if (0.001..=1e6).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.001 to 1000000"),
    }
}

impl TimeoutArgs {
    /// A probe with this timeout. With `json` it shows no progress, since programs that read JSON
    /// from a terminal expect nothing else on it.
    pub fn probe(self, json: bool) -> Probe {
        Probe::new()
            .without_waiting_for_teardown()
            .timeout(self.timeout)
            .observer(Arc::new(ProbeProgress { show_waiting: !json }))
    }
}
