//! One thing that is wrong, or worth knowing.

use serde::Serialize;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Serialize)]
pub struct Finding {
    /// A promise to scripts. `docs/troubleshooting.md` lists them all.
    pub id: &'static str,
    pub severity: Severity,
    pub summary: String,
    /// The evidence fits this cause, but does not prove it.
    pub guess: bool,
    pub evidence: Vec<String>,
    /// Alternatives, the best first.
    pub fixes: Vec<Fix>,
}

#[derive(PartialEq, Serialize)]
pub struct Fix {
    pub advice: String,
    /// Whatever they hold from the host has been through `Facts::quote`.
    pub commands: Vec<String>,
}

impl Finding {
    pub fn new(id: &'static str, severity: Severity, summary: impl Into<String>) -> Finding {
        let summary = summary.into();
        Finding { id, severity, summary, guess: false, evidence: Vec::new(), fixes: Vec::new() }
    }

    pub fn guess_if(self, guess: bool) -> Finding {
        Finding { guess, ..self }
    }

    pub fn because(self, evidence: impl Into<String>) -> Finding {
        self.because_all([evidence.into()])
    }

    pub fn because_all(mut self, evidence: impl IntoIterator<Item = String>) -> Finding {
        self.evidence.extend(evidence);
        self
    }

    pub fn advise(self, advice: impl Into<String>) -> Finding {
        self.fix(advice, [])
    }

    pub fn fix(self, advice: impl Into<String>, commands: impl Into<Vec<String>>) -> Finding {
        self.fixes([Fix { advice: advice.into(), commands: commands.into() }])
    }

    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Finding {
        self.fixes.extend(fixes);
        self
    }
}
