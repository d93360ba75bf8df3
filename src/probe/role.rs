//! How a program is started again as a worker, and how it knows that it is one.

use super::{Probe, sys, worker};
use crate::model::{Error, ErrorKind, Result};
use std::io::{self, Write};
use std::process::Command;
use std::sync::OnceLock;

/// Follows a role's argument. The last number is for changes to the protocol within one version.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

const NOT_SET_UP: &str = "call clinfo::run_worker_if_requested() first in main, or give \
                          Probe::worker_program() a clinfo binary";

/// Set once this program has shown that it knows how to be a worker.
static THIS_PROGRAM: OnceLock<io::Result<sys::ThisProgram>> = OnceLock::new();

/// What a process that we start is for.
#[derive(Clone, Copy)]
pub enum Role {
    /// Loads the drivers.
    Worker,
    /// Owns a temporary directory.
    Janitor,
}

impl Role {
    /// The start of the argument that asks for this role. The version follows it.
    fn prefix(self) -> &'static str {
        match self {
            Role::Worker => "--internal-worker=",
            Role::Janitor => "--internal-janitor=",
        }
    }

    /// The role that this process was started for, and the version that it should have.
    fn requested() -> Option<(Role, String)> {
        let argument = std::env::args_os().nth(1)?.into_string().ok()?;
        for role in [Role::Worker, Role::Janitor] {
            if let Some(version) = argument.strip_prefix(role.prefix()) {
                return Some((role, version.into()));
            }
        }
        None
    }
}

/// Does a worker's job and ends the process, if a probe started this program as its worker.
/// Otherwise it returns at once, and from then on a [`Probe`] may start this program as its worker.
///
/// Call it first in `main`, since a worker also runs whatever comes before it.
///
/// ```
/// fn main() {
///     clinfo::run_worker_if_requested();
///     // No worker gets here.
/// }
/// ```
#[allow(clippy::needless_doctest_main, reason = "the place in main is the point")]
pub fn run_worker_if_requested() {
    let Some((role, version)) = Role::requested() else {
        THIS_PROGRAM.get_or_init(sys::ThisProgram::current);
        return;
    };
    let result = match role {
        _ if version != VERSION => Err(io::Error::other(format!(
            "it is version {VERSION} of clinfo-rs, and the probe needs version {version}"
        ))),
        // A panic must not unwind into the caller's main.
        Role::Worker => {
            std::panic::catch_unwind(worker::main).unwrap_or_else(|_| std::process::abort())
        }
        Role::Janitor => janitor(),
    };
    if let Err(error) = &result {
        let _ = writeln!(io::stderr(), "{error}");
    }
    std::process::exit(if result.is_ok() { 0 } else { 2 });
}

/// Owns a temporary directory until its parent ends, in whatever way.
fn janitor() -> io::Result<()> {
    let directory = tempfile::Builder::new().prefix("clinfo-").tempdir()?;
    writeln!(io::stdout(), "{}", directory.path().display())?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    directory.close()
}

impl Probe {
    /// The command that starts the worker program in this role.
    pub(super) fn command(&self, role: Role) -> Result<Command> {
        // A process that was started as a worker, and probes instead, would multiply without end.
        if Role::requested().is_some() {
            return Err(self.no_worker("it did not call clinfo::run_worker_if_requested() first"));
        }
        let mut command = if let Some(program) = &self.worker_program {
            Command::new(program)
        } else {
            match THIS_PROGRAM.get() {
                Some(Ok(program)) => program.command(),
                Some(Err(error)) => return Err(self.no_worker(error).with_source(error)),
                None => return Err(self.no_worker(NOT_SET_UP)),
            }
        };
        // The janitor gets them too, since the program may need them to be found or to start.
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.arg(format!("{}{VERSION}", role.prefix()));
        Ok(command)
    }

    /// The error for a worker that did not start.
    pub(super) fn no_worker(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::NoWorker, cause).at(match &self.worker_program {
            None => "cannot start a worker process".into(),
            Some(program) => format!(
                "cannot start {} as a worker, which takes clinfo-rs {}",
                program.display(),
                env!("CARGO_PKG_VERSION")
            ),
        })
    }
}
