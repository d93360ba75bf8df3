//! Fixes that were tried in a worker.

use super::Facts;
use super::listing::{DeviceFacts, Listing, PlatformFacts};
use crate::finding::Change;

/// As a variable's value, each stands for a new directory. A system that mounts one of these places
/// `noexec`, or has filled it, may not have done so with the next.
pub const TEMPORARY_DIRECTORIES: [&str; 3] =
    ["$(mktemp -d)", "$(mktemp -d -p /var/tmp)", "$(mktemp -d -p /dev/shm)"];

pub struct Experiment {
    pub change: Change,
    pub outcome: Listing,
}

/// How an experiment differs from the one that changed nothing.
pub struct Effect<'a> {
    pub gained: Vec<(&'a PlatformFacts, &'a DeviceFacts)>,
    pub lost: Vec<(&'a PlatformFacts, &'a DeviceFacts)>,
    /// A crash or a hang is gone, and no other failure to run a kernel has taken its place.
    pub has_fewer_problems: bool,
    pub has_more_problems: bool,
    /// It has fewer platforms or devices. What is gone no longer crashes, which is no cure.
    pub lists_less: bool,
    /// More devices are listed on which no kernel runs.
    pub has_more_failed_devices: bool,
    /// Kernels were to be launched, and there is no device for them.
    pub runs_no_kernel: bool,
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
        let failed =
            |listing: &Listing| listing.devices().filter(|device| device.has_failed()).count();
        let refused = control.devices().filter(|device| device.has_failed() && !device.is_lost);
        let has_device = outcome.devices().any(|device| device.is_usable() || device.is_busy);
        let still_fails = outcome.has_launches && failed(outcome) > refused.count();
        Some(Effect {
            gained: outcome.beyond(control),
            lost: control.beyond(outcome),
            has_fewer_problems: outcome.problems.len() < control.problems.len() && !still_fails,
            runs_no_kernel: outcome.has_launches && !has_device,
            has_more_failed_devices: failed(outcome) > failed(control),
            has_more_problems: outcome.problems.len() > control.problems.len(),
            lists_less: outcome.platforms.len() < control.platforms.len()
                || outcome.devices().count() < control.devices().count(),
        })
    }

    /// `None` if the change was not tried.
    pub fn helps(&self, change: &Change) -> Option<bool> {
        self.effect(change).map(|effect| effect.helps())
    }

    /// Whether any change of variables was seen to help. Leaving out a driver mends nothing.
    pub fn has_helpful_change(&self) -> bool {
        let mut changes = self.experiments.iter().map(|experiment| &experiment.change);
        changes.any(|change| change.drivers.is_none() && self.helps(change) == Some(true))
    }
}
