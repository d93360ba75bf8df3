//! Our stdout and stderr: the output, warnings, and the line of progress on a terminal.

use crate::format::screen::Screen;
use crate::model::text::escape;
use crate::probe::{Observer, Wait};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;
use terminal_size::{Height, Width, terminal_size_of};

/// Standard output on which a closed pipe is no error, so that the exit status stays true.
struct Stdout(io::Stdout);

/// Turns a closed pipe into success, with the value `instead`.
fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(instead),
        other => other,
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        clear_progress();
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

/// Buffered, so it must be flushed.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, Stdout(io::stdout()))
}

/// The columns and rows of a stream that is a terminal. One that does not know its size is taken
/// to have 80 and 24.
fn screen_size(is_terminal: bool, size: Option<(Width, Height)>) -> Option<(usize, usize)> {
    if !is_terminal {
        return None;
    }
    let (Width(columns), Height(rows)) = size.unwrap_or((Width(80), Height(24)));
    Some((columns.into(), rows.into()))
}

/// `None` unless it is a terminal.
pub fn stdout_width() -> Option<usize> {
    let (columns, _) = screen_size(io::stdout().is_terminal(), terminal_size_of(io::stdout()))?;
    Some(columns)
}

/// `None` unless it is a terminal.
pub fn stdout_height() -> Option<usize> {
    let (_, rows) = screen_size(io::stdout().is_terminal(), terminal_size_of(io::stdout()))?;
    Some(rows)
}

fn write_to_stderr(bytes: &[u8]) {
    clear_progress();
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(bytes);
}

fn escape_but_tabs(line: &str) -> String {
    line.split('\t').map(escape).collect::<Vec<_>>().join("\t")
}

/// One line on stderr, in which tabs are the only control characters left.
pub fn relay(line: &str) {
    write_to_stderr((escape_but_tabs(line) + "\n").as_bytes());
}

/// One message of ours on stderr. It is one line, unless a terminal is too narrow for that.
pub fn warn(message: impl Display) {
    let size = screen_size(io::stderr().is_terminal(), terminal_size_of(io::stderr()));
    let screen = Screen { width: size.map(|(columns, _)| columns), color: false };
    let mut lines = Vec::new();
    let message = escape_but_tabs(&message.to_string());
    if screen.wrap(&mut lines, "clinfo: ", 2, &message).is_ok() {
        write_to_stderr(&lines);
    }
}

/// The error and its causes on one line. The library's message already ends with its cause.
pub fn describe(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        parts.push(cause.to_string());
        if cause.is::<crate::model::Error>() {
            break;
        }
    }
    parts.join(": ")
}

/// The line of progress on stderr, while there is one. Any other output clears it first.
static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Shows only on a terminal.
pub fn show_progress(message: impl FnOnce() -> String) {
    if !io::stderr().is_terminal() {
        return;
    }
    let Ok(mut progress) = PROGRESS.lock() else { return };
    let bar = progress.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        ProgressBar::new_spinner().with_style(style)
    });
    bar.set_message(escape(&message()).into_owned());
}

pub fn clear_progress() {
    let Ok(mut progress) = PROGRESS.lock() else { return };
    if let Some(bar) = progress.take() {
        bar.finish_and_clear();
    }
}

/// Passes on what drivers print, and on a terminal shows what a long wait is for.
pub struct ProbeProgress {
    pub show_waiting: bool,
}

impl Observer for ProbeProgress {
    fn driver_output(&self, line: &str) {
        relay(line);
    }

    fn waiting(&self, Wait { call, driver, elapsed, kernel }: &Wait) {
        const LONG: Duration = Duration::from_secs(3);
        if !self.show_waiting {
            return;
        }
        if *elapsed >= LONG {
            let seconds = elapsed.as_secs();
            show_progress(|| format!("clinfo: waiting {seconds} s for {call} in {driver}"));
        } else if let Some(name) = kernel {
            show_progress(|| format!("clinfo: running {name} on {driver}"));
        }
    }

    fn done_waiting(&self) {
        clear_progress();
    }
}
