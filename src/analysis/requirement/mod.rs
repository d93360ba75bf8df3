//! Requirements on a device, for `check` and `inventory --where`.
//!
//! `parse` turns text such as `memory>=8GiB or name~h100` into a [`Requirement`]. Each side of its
//! `or` is a `condition`: the `attribute` to read, and what is `expected` of its value. Conditions
//! are tested on a `subject`, which is one device. `reason` says why one is not met.

mod attribute;
mod condition;
mod expected;
mod extension;
mod feature;
mod host;
pub mod names;
mod operand;
mod operator;
pub mod parse;
pub mod quantity;
mod reason;
mod release;
mod subject;
mod term;
mod typos;
mod vendor;
mod words;

pub use attribute::{Attribute, is_partial};
pub use operator::Operator;
pub use subject::CheckSubject;
pub use typos::PossibleTypos;
pub use words::{split_at_or, unquote};

use crate::model::catalog::Predicate;
use crate::model::report::DeviceRef;
use condition::Condition;
use host::HostCondition;
use std::fmt;

/// A condition on a device, in the language of `clinfo check`. It is displayed as it was typed.
///
/// ```
/// # fn main() -> Result<(), clinfo::Error> {
/// let report: clinfo::Report = r#"{
///     "platforms": [{ "CL_PLATFORM_NAME": "Example" }],
///     "devices": [{ "online": [{ "CL_DEVICE_GLOBAL_MEM_SIZE": 17179869184 }] }]
/// }"#.parse()?;
/// let device = report.devices().next().unwrap();
/// let memory: clinfo::Requirement = "global-mem-size>=8GiB".parse()?;
/// assert!(memory.is_met(device));
/// let doubles: clinfo::Requirement = "cl_khr_fp64 or cl_amd_fp64".parse()?;
/// assert_eq!(doubles.test(device), None);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Requirement {
    text: String,
    /// The parts between each `or`, of which one must hold. There is at least one part.
    alternatives: Vec<Alternative>,
    /// The ways in which it may not mean what its author thinks, although it is valid.
    warnings: Vec<String>,
}

/// One of the tests that `or` joins in a requirement.
#[derive(Clone)]
enum Alternative {
    Device(Condition),
    Host(HostCondition),
}

impl Requirement {
    /// Whether the device is shown to meet it. A value that is missing or failed meets nothing,
    /// not even `!=`.
    pub fn is_met(&self, device: DeviceRef) -> bool {
        self.test(device) == Some(true)
    }

    /// Whether the device meets it, or `None` if the report does not tell: the value is missing or
    /// failed, or the answer lies in a part of it that a text report does not show. A device alone
    /// has no `host`, so that is unknown too.
    pub fn test(&self, device: DeviceRef) -> Option<bool> {
        self.test_subject(&mut CheckSubject::alone(device))
    }

    pub(crate) fn test_subject(&self, subject: &mut CheckSubject) -> Option<bool> {
        Predicate::any(self.alternatives.iter().map(|alternative| match alternative {
            Alternative::Device(condition) => condition.test(subject),
            Alternative::Host(condition) => Some(condition.holds(subject.host?)),
        }))
    }

    /// Whether the device may meet it, since its report leaves out what would tell.
    pub(crate) fn is_not_shown(&self, subject: &mut CheckSubject) -> bool {
        self.device_conditions().any(|condition| condition.why_not_shown(subject).is_some())
    }

    /// Says what the device has instead, or why that is not known.
    pub(crate) fn why_unmet(&self, subject: &mut CheckSubject) -> String {
        reason::of(self, subject)
    }

    /// Whether the host's name meets it, whatever devices the host has.
    pub(crate) fn is_met_by_host(&self, host: &str) -> bool {
        let holds = |part: &Alternative| matches!(part, Alternative::Host(it) if it.holds(host));
        self.alternatives.iter().any(holds)
    }

    pub(crate) fn names_host(&self) -> bool {
        self.alternatives.iter().any(|part| matches!(part, Alternative::Host(_)))
    }

    /// The alternatives that are about the device, and not about its host.
    fn device_conditions(&self) -> impl Iterator<Item = &Condition> {
        self.alternatives.iter().filter_map(|alternative| match alternative {
            Alternative::Device(condition) => Some(condition),
            Alternative::Host(_) => None,
        })
    }

    /// What it reads of a device.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.device_conditions().flat_map(Condition::attributes)
    }

    /// What its first alternative names, or `None` if that is the host.
    pub(crate) fn first_attribute(&self) -> Option<Attribute> {
        match &self.alternatives[0] {
            Alternative::Device(condition) => Some(condition.attribute),
            Alternative::Host(_) => None,
        }
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why this machine's drivers cannot answer it, if they cannot.
    pub(crate) fn needs_saved_report(&self) -> Option<String> {
        let is_measured = |attribute: Attribute| attribute.property().is_measured();
        if self.names_host() || !self.attributes().all(is_measured) {
            return None;
        }
        Some(format!(
            "'{self}': an ordinary report has no measurements; \
            save one that has with `clinfo bench --json > FILE`, and give it with --load"
        ))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Requirement").field(&self.text).finish()
    }
}

#[cfg(test)]
mod tests;
