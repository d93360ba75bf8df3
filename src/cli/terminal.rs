//! Our stdout and stderr.

use crate::format::screen::Screen;
use crate::model::text::escape;
use crate::probe::{Observer, Wait};
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;
use terminal_size::{Width, terminal_size_of};

/// Standard output on which a closed pipe is no error, so that the exit status stays true.
struct Stdout(io::Stdout);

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

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, Stdout(io::stdout()))
}

/// `None` unless the stream is a terminal. One that does not know its size is taken to have 80.
fn columns(is_terminal: bool, size: Option<(Width, terminal_size::Height)>) -> Option<usize> {
    is_terminal.then(|| size.map_or(80, |(Width(columns), _)| columns.into()))
}

pub fn stdout_width() -> Option<usize> {
    columns(io::stdout().is_terminal(), terminal_size_of(io::stdout()))
}

/// `None` unless it is a terminal. One that does not know its size is taken to have 24 rows.
pub fn stdout_height() -> Option<usize> {
    let rows = || terminal_size_of(io::stdout()).map_or(24, |(_, height)| height.0.into());
    io::stdout().is_terminal().then(rows)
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
    let width = columns(io::stderr().is_terminal(), terminal_size_of(io::stderr()));
    let mut lines = Vec::new();
    let message = escape_but_tabs(&message.to_string());
    if (Screen { width, color: false }).wrap(&mut lines, "clinfo: ", 2, &message).is_ok() {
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
    if let (true, Ok(mut progress)) = (io::stderr().is_terminal(), PROGRESS.lock()) {
        let style = || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let bar = progress.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
        bar.set_message(escape(&message()).into_owned());
    }
}

pub fn clear_progress() {
    if let Some(bar) = PROGRESS.lock().ok().and_then(|mut progress| progress.take()) {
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
        match kernel {
            _ if !self.show_waiting => {}
            _ if *elapsed >= LONG => show_progress(|| {
                format!("clinfo: waiting {} s for {call} in {driver}", elapsed.as_secs())
            }),
            Some(name) => show_progress(|| format!("clinfo: running {name} on {driver}")),
            None => {}
        }
    }

    fn done_waiting(&self) {
        clear_progress();
    }
}
