//! Fixes that were tried in a worker.

use super::Facts;
use super::listing::{Device, Listing, Platform};
use crate::finding::Change;

/// As a variable's value, it stands for a new directory.
pub const TEMPORARY_DIRECTORY: &str = "$(mktemp -d)";

pub struct Experiment {
    pub change: Change,
    pub outcome: Listing,
}

/// How an experiment differs from the one that changed nothing.
pub struct Effect<'a> {
    pub gained: Vec<(&'a Platform, &'a Device)>,
    pub lost: Vec<(&'a Platform, &'a Device)>,
    pub has_fewer_problems: bool,
    pub has_more_problems: bool,
    /// A driver that no longer loads no longer crashes either, which is no cure.
    pub has_fewer_platforms: bool,
}

impl Effect<'_> {
    pub fn helps(&self) -> bool {
        !self.has_more_problems && (self.has_fewer_problems || !self.gained.is_empty())
    }
}

impl Facts {
    /// `None` if the change was not tried.
    pub fn effect(&self, change: &Change) -> Option<Effect<'_>> {
        let outcome = |change: &Change| {
            self.experiments.iter().find(|it| it.change == *change).map(|it| &it.outcome)
        };
        // A second plain run, not the first, so that a fault that comes and goes credits no fix.
        let (control, outcome) = (outcome(&Change::default())?, outcome(change)?);
        Some(Effect {
            gained: outcome.beyond(control),
            lost: control.beyond(outcome),
            has_fewer_problems: outcome.problems.len() < control.problems.len(),
            has_more_problems: outcome.problems.len() > control.problems.len(),
            has_fewer_platforms: outcome.platforms.len() < control.platforms.len(),
        })
    }

    /// `None` if the change was not tried.
    pub fn helps(&self, change: &Change) -> Option<bool> {
        self.effect(change).map(|effect| effect.helps())
    }
}
