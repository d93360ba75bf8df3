//! One thing that is wrong or worth knowing, as the user gets it. These types know nothing of the
//! facts or the rules, so any command that diagnoses something can use them.

mod change;
mod command;
mod junit;
mod print;

pub use change::Change;
pub use junit::junit_suite;
pub use print::{totals, write_findings};

use serde::Serialize;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A fault with its evidence and its fixes. Its JSON is this structure.
#[derive(Serialize)]
pub struct Finding {
    /// The id of its cause. Scripts rely on these.
    pub id: &'static str,
    pub severity: Severity,
    /// The user has accepted its cause, so it does not count.
    pub allowed: bool,
    pub summary: String,
    /// The evidence fits this cause, but does not prove it.
    pub guess: bool,
    pub evidence: Vec<String>,
    /// Alternatives, the best first.
    pub fixes: Vec<Fix>,
}

/// One way to mend a fault.
#[derive(Default, PartialEq, Serialize)]
pub struct Fix {
    pub advice: String,
    /// Whatever they hold from the host has been quoted for the shell.
    pub commands: Vec<String>,
    /// It was tried in a worker and helped, and it takes no device from programs that have it now.
    pub tried: bool,
    /// What came of trying it, whether or not it helped.
    pub outcome: Option<String>,
    /// How to make it last, if the commands hold only for one shell.
    pub lasting: Option<String>,
    /// What a worker can do to try it.
    #[serde(skip)]
    pub change: Option<Change>,
    /// Its commands set variables in the user's shell.
    #[serde(skip)]
    pub sets_variables: bool,
    /// It drops a driver instead of mending it.
    #[serde(skip)]
    pub gives_up: bool,
    /// It is shown only if it was tried and helped.
    #[serde(skip)]
    pub needs_proof: bool,
    /// It holds for one run of one program, so the others lose nothing by it.
    #[serde(skip)]
    pub is_for_one_program: bool,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

    pub fn word(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

impl Finding {
    /// Whether it gives status 1.
    pub fn fails(&self, strict: bool) -> bool {
        let is_severe =
            self.severity == Severity::Error || strict && self.severity == Severity::Warning;
        is_severe && !self.allowed
    }

    /// Its severity, or `allowed`.
    pub fn label(&self) -> &'static str {
        if self.allowed { "allowed" } else { self.severity.word() }
    }
}

impl Fix {
    pub fn new(advice: impl Into<String>, commands: impl Into<Vec<String>>) -> Fix {
        Fix { advice: advice.into(), commands: commands.into(), ..Fix::default() }
    }

    /// A fix that has no commands.
    pub fn advice(advice: impl Into<String>) -> Fix {
        Fix::new(advice, [])
    }

    pub fn trying(self, change: Change) -> Fix {
        Fix { change: Some(change), ..self }
    }

    pub fn only_if_proven(self) -> Fix {
        Fix { needs_proof: true, ..self }
    }
}
