//! What a cause says when the evidence shows it. A claim states what the fault costs, and leaves
//! its severity and its place among the findings to `rank`.

use super::facts::{Facts, RegisteredDriver};
use crate::finding::Fix;

/// What a fault costs the user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cost {
    /// A device is lost, or programs fail.
    Failure,
    /// It may be intended or harmless, as long as some device works.
    Uncertain,
    /// Programs still get their devices, but may be misled.
    Nuisance,
    /// Nothing needs to be done.
    Nothing,
    /// Whatever the driver at this place in `Facts::drivers` would offer on this machine.
    Driver(usize),
    /// The device of an `Absence`, which something that nobody intended keeps away.
    Obstacle,
    /// The device of an `Absence`, which a setting leaves out.
    Hidden,
    /// The GPU of an `Absence`, which was kept for another container, job or virtual machine.
    Withheld,
}

impl Cost {
    pub fn of_driver(facts: &Facts, driver: &RegisteredDriver) -> Cost {
        let place = facts.drivers.iter().position(|other| std::ptr::eq(other, driver));
        place.map_or(Cost::Failure, Cost::Driver)
    }
}

/// What a fault has to do with the missing device. Among findings of one severity, this is their
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Cause,
    /// It may follow from a cause, as a crash may from a missing library.
    Symptom,
    /// Mending it would not bring the device.
    Aside,
    /// It only sums up the others.
    Summary,
}

/// A fault that a cause has found.
pub struct Claim {
    /// The id of the cause, which `causes::inquiry` fills in.
    pub id: &'static str,
    pub cost: Cost,
    pub relevance: Relevance,
    pub summary: String,
    /// The evidence fits this cause, but does not prove it.
    pub guess: bool,
    pub evidence: Vec<String>,
    /// Alternatives, the best first.
    pub fixes: Vec<Fix>,
    /// The libraries whose failure it is, or explains.
    pub drivers: Vec<String>,
    /// The ids of causes that say the same thing better. The claim is dropped if one is found.
    pub yields_to: &'static [&'static str],
    /// All that it knows is that its fix helped. It is dropped if a cause that knows why has a fix
    /// that changes the same variable.
    pub rests_on_experiment: bool,
    /// It compares another program with clinfo.
    pub is_about_program: bool,
}

impl Claim {
    pub fn new(cost: Cost, summary: impl Into<String>) -> Claim {
        Claim {
            id: "",
            cost,
            relevance: Relevance::Cause,
            summary: summary.into(),
            guess: false,
            evidence: Vec::new(),
            fixes: Vec::new(),
            drivers: Vec::new(),
            yields_to: &[],
            rests_on_experiment: false,
            is_about_program: false,
        }
    }

    /// A fault whose mending would not bring a missing device.
    pub fn aside(cost: Cost, summary: impl Into<String>) -> Claim {
        Claim { relevance: Relevance::Aside, ..Claim::new(cost, summary) }
    }

    /// A fault that another may explain.
    pub fn symptom(cost: Cost, summary: impl Into<String>) -> Claim {
        Claim { relevance: Relevance::Symptom, ..Claim::new(cost, summary) }
    }

    /// Whether the user would take the two for one finding.
    pub fn is_same_fault(&self, other: &Claim) -> bool {
        self.id == other.id && self.summary == other.summary
    }

    /// Records that this is the driver's failure, or explains it.
    pub fn add_driver(&mut self, driver: &RegisteredDriver) {
        self.drivers.push(driver.trial.library.clone());
    }

    /// Adds a line of evidence, unless it is there already.
    pub fn add_evidence(&mut self, line: impl Into<String>) {
        let line = line.into();
        if !self.evidence.contains(&line) {
            self.evidence.push(line);
        }
    }

    pub fn extend_evidence(&mut self, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.add_evidence(line);
        }
    }

    pub fn add_fix(&mut self, fix: Fix) {
        self.fixes.push(fix);
    }

    /// Adds a fix that has no commands.
    pub fn add_advice(&mut self, advice: impl Into<String>) {
        self.add_fix(Fix::advice(advice));
    }
}
