//! Fixes that several causes offer, in the words of the system and the place where we run.

pub mod directories;
pub mod drivers;
pub mod nodes;
mod powershell;
pub mod registration;
pub mod runtimes;
mod shell;

pub use powershell::PowerShell;
pub use shell::{Shell, parent};

use super::facts::{Change, RegisteredDriver};
use super::system::Case;
use crate::finding::Fix;

/// The fixes that every system has, each in its own way.
pub trait Remedies {
    /// Sets and unsets variables in the user's shell. The fix carries the change, to be tried.
    fn change(&self, advice: &str, change: Change) -> Fix;

    /// Takes a driver away from the loader.
    fn set_aside(&self, driver: &RegisteredDriver) -> Fix;

    /// Leaves the loader this driver alone, if the system has a way.
    fn use_alone(&self, library: &str) -> Option<Fix>;

    /// Gets a runtime that needs no GPU.
    fn cpu_runtime(&self) -> Fix;
}

/// The remedies for the system that the case comes from.
pub fn of(case: &Case) -> Box<dyn Remedies + '_> {
    match PowerShell::of(case) {
        Some(shell) => Box::new(shell),
        None => Box::new(Shell::new(&case.facts)),
    }
}
