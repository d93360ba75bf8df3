//! What a cause is made of.

use crate::doctor::claim::Claim;
use crate::doctor::evidence::absence::Absence;
use crate::doctor::facts::{DeviceFacts, RegisteredDriver};
use crate::doctor::system::Case;
use crate::model::catalog::normalise;
use crate::model::text::did_you_mean;

/// One kind of fault, and how to find it.
#[derive(Clone, Copy)]
pub struct Cause {
    /// Scripts rely on it, so it never changes.
    pub(in crate::doctor) id: &'static str,
    /// One paragraph, for `clinfo explain`, the man page and `docs/findings.md`.
    pub(super) explanation: &'static str,
    pub(super) detectors: &'static [Detector],
}

/// One way to find a cause: a function of the facts, and what it is called for.
#[derive(Clone, Copy)]
pub enum Detector {
    /// Once.
    Machine(fn(&Case) -> Option<Claim>),
    /// For each registered driver.
    Driver(fn(&Case, &RegisteredDriver) -> Option<Claim>),
    /// For each listed device.
    Device(fn(&Case, &DeviceFacts) -> Option<Claim>),
    /// Once, and it goes through something else itself.
    Several(fn(&Case) -> Vec<Claim>),
    /// On Linux, for each device that is missing and that no earlier step has explained.
    Absence(InquiryStep, fn(&Absence) -> Option<Claim>),
}

/// The steps of the inquiry into a missing device, the surest evidence first. The first claim ends
/// the inquiry. Within one step, the causes are asked in the order of `Cause::ALL`.
#[derive(Clone, Copy, PartialEq)]
pub enum InquiryStep {
    /// The system keeps every runtime from the GPU.
    Obstacle,
    /// The GPU's node is closed, and opening it would not be enough. This is a second claim.
    BehindClosedNode,
    /// There is no driver to ask.
    NoRuntime,
    /// A setting of the driver's own leaves it no device.
    Setting,
    /// The driver is known not to work under a condition that holds here.
    KnownFault,
    /// The driver was refused something that it needs.
    Refusal,
    /// The releases of the runtime, the kernel and the GPU do not go together.
    Versions,
    /// The driver says why.
    OwnWords,
    /// Something is amiss that often stops a driver.
    Sign,
    /// The driver failed to open something, as healthy drivers also do.
    FailedOpen,
    /// Others with such a machine have had no device.
    Precedent,
    /// Nothing explains it.
    Unknown,
    /// Another runtime that is installed could offer the GPU. This is asked beside the other steps.
    OtherRuntime,
}

impl Cause {
    pub fn id(self) -> &'static str {
        self.id
    }

    pub fn explanation(self) -> &'static str {
        self.explanation
    }
}

/// Reads the argument of `--allow`.
impl std::str::FromStr for Cause {
    type Err = String;

    fn from_str(typed: &str) -> Result<Cause, String> {
        let id = normalise(typed.trim());
        if let Some(cause) = Cause::ALL.iter().find(|cause| cause.id == id) {
            return Ok(*cause);
        }
        let nearest = did_you_mean(&id, Cause::ALL.iter().map(|cause| cause.id.into()));
        let hint = if nearest.is_empty() { "; `man clinfo-doctor` lists them" } else { &nearest };
        Err(format!("no finding has this id{hint}"))
    }
}
