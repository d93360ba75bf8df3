//! What made a report incomplete.

use super::DeviceId;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How a worker ended before it had finished.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It crashed with the signal or exception of this name.
    Signal(String),
    /// A driver called `exit` with this status.
    Exit(i32),
    /// One call took longer than this limit.
    Hang(std::time::Duration),
    /// A driver closed the worker's channel to its supervisor.
    ClosedChannel,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// The machine has no OpenCL library.
    NoLoader,
    /// A driver crashed.
    Crash,
    /// A driver ended the process that had loaded it.
    Exit,
    /// A call into a driver took longer than the timeout.
    Hang,
    /// The driver returned an error instead of its list of platforms or devices.
    ListFailed,
    /// Drivers that work alone fail together.
    Clash,
    /// We stopped asking after repeated faults.
    Abandoned,
    /// The limit for the whole run was reached before everything was answered. No driver is blamed.
    OutOfTime,
    /// Any other problem, or a kind that only a later release knows.
    #[serde(other)]
    Other,
}

/// Something that made a report incomplete.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// What went wrong.
    pub kind: ProblemKind,
    /// The libraries at fault: one, the two of a clash, or none if we cannot tell.
    #[serde(default)]
    pub drivers: Vec<String>,
    /// The OpenCL function, with the query if there is one.
    #[serde(default)]
    pub call: Option<String>,
    /// A full description, for people.
    pub message: String,
    /// The start and end of what the worker printed before it ended.
    #[serde(default)]
    pub output: Vec<String>,
    /// The device and the name of the kernel that it happened in. It is not saved.
    #[serde(skip)]
    pub(crate) trial: Option<(DeviceId, String)>,
    /// The libraries on the stack of the thread that crashed, innermost first. It is not saved.
    #[serde(skip)]
    pub(crate) stack: Vec<String>,
}

impl Fault {
    pub fn kind(&self) -> ProblemKind {
        match self {
            Fault::Signal(_) => ProblemKind::Crash,
            Fault::Exit(_) => ProblemKind::Exit,
            Fault::Hang(_) => ProblemKind::Hang,
            Fault::ClosedChannel => ProblemKind::Other,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Signal(name) => write!(f, "crashed with {name}"),
            Fault::Exit(status) => write!(f, "called exit({status})"),
            Fault::Hang(limit) => write!(f, "hung for {} s", limit.as_secs_f64()),
            Fault::ClosedChannel => write!(f, "closed descriptors that are not its own"),
        }
    }
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, message: String) -> Problem {
        Problem {
            kind,
            drivers: Vec::new(),
            call: None,
            message,
            output: Vec::new(),
            trial: None,
            stack: Vec::new(),
        }
    }
}
