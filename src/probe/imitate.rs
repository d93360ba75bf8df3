//! Makes our own processes like those of another program, so that they get what it gets.

use super::Probe;
use super::sys::follow::{self, Credentials};
use super::sys::{Library, Linking, ThisProgram, Worker};
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// A worker that has this variable first loads the libraries in it, one a line.
const LIBRARIES: &str = "CLINFO_INTERNAL_LIBRARIES";
/// A worker that has this variable takes the limits in it, each as `OPTION=VALUE`.
const LIMITS: &str = "CLINFO_INTERNAL_LIMITS";

/// The most that is read of what a second clinfo prints.
const LARGEST_OUTPUT: usize = 16 << 20;

impl Probe {
    /// The same probe, whose workers open this loader, have these libraries loaded, and run under
    /// these limits. A limit is named by its letter in the shell's `ulimit`.
    pub(crate) fn imitating(
        self,
        loader: Option<OsString>,
        libraries: &[OsString],
        limits: &[(String, u64)],
    ) -> Probe {
        let limits: Vec<_> =
            limits.iter().map(|(option, value)| format!("{option}={value}")).collect();
        self.variable("OPENCL_DYLIB_PATH", loader)
            .variable(LIBRARIES, Some(libraries.join("\n".as_ref())))
            .variable(LIMITS, Some(limits.join(" ").into()))
    }
}

/// A worker calls this before it opens the loader.
pub(super) fn start_if_requested() {
    for limit in std::env::var(LIMITS).unwrap_or_default().split(' ') {
        if let Some((option, value)) = limit.split_once('=') {
            follow::set_limit(option, value.parse().unwrap_or(u64::MAX));
        }
    }
    // The dynamic linker gives a driver the library of the right name that is loaded already.
    for library in std::env::var(LIBRARIES).unwrap_or_default().lines() {
        let _ = Library::open(library, Linking::Lazy);
    }
}

/// This program, to be started again in the surroundings of another.
pub struct SecondRun<'a> {
    pub arguments: Vec<OsString>,
    /// Its whole environment.
    pub variables: Vec<(OsString, OsString)>,
    /// `None` for our own.
    pub credentials: Option<&'a Credentials>,
    pub directory: Option<&'a Path>,
    pub time_limit: Duration,
}

impl SecondRun<'_> {
    /// Runs it to its end, and gives what it wrote to stderr.
    pub fn output(self) -> io::Result<Vec<u8>> {
        let program = ThisProgram::current()?;
        let mut command = program.command();
        command.args(self.arguments).env_clear().envs(self.variables);
        follow::run_as(&mut command, self.credentials, self.directory)?;
        let mut process = Worker::start(command, self.time_limit)?;
        let (start, mut output) = (Instant::now(), Vec::new());
        loop {
            let has_ended = process.ending().is_some();
            let printed = process.listen(Duration::from_millis(20))?.printed;
            output.extend_from_slice(printed);
            if has_ended && printed.is_empty() {
                process.release().wait()?;
                return Ok(output);
            }
            if start.elapsed() > self.time_limit || output.len() > LARGEST_OUTPUT {
                process.kill();
                return Err(io::Error::other("it does not come to an end"));
            }
        }
    }
}
