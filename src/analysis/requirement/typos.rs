//! Catches misspelt extensions in requirements. A name that is nearly a standard one is taken for a
//! misspelling, unless some device lists it, which shows that it is just newer than our list.

use super::attribute::Attribute;
use super::expected::Expected;
use super::subject::CheckSubject;
use super::{Requirement, extension};
use crate::model::catalog::normalise;
use crate::model::text::suggest;
use crate::model::{Error, ErrorKind, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The doubtful names in some requirements. Let it `see` every device, and then call
/// `reject_unconfirmed`.
pub struct PossibleTypos<'a>(Vec<PossibleTypo<'a>>);

/// A name in a requirement that is nearly a standard one.
struct PossibleTypo<'a> {
    attribute: Attribute,
    typed: &'a str,
    /// The standard names that it is near to.
    meant: Vec<String>,
    /// A device lists it. This is atomic because several threads read reports.
    is_confirmed: AtomicBool,
}

impl<'a> PossibleTypos<'a> {
    pub fn of(requirements: impl IntoIterator<Item = &'a Requirement>) -> PossibleTypos<'a> {
        let mut typos = Vec::new();
        for condition in requirements.into_iter().flat_map(Requirement::device_conditions) {
            let (Expected::Listed(typed) | Expected::Revision(typed, ..)) = &condition.expected
            else {
                continue;
            };
            let meant = extension::misspelt(typed, extension::standard_names());
            if !meant.is_empty() {
                let is_confirmed = AtomicBool::new(false);
                typos.push(PossibleTypo {
                    attribute: condition.attribute,
                    typed,
                    meant,
                    is_confirmed,
                });
            }
        }
        PossibleTypos(typos)
    }

    fn unconfirmed(&self) -> impl Iterator<Item = &PossibleTypo<'a>> {
        self.0.iter().filter(|typo| !typo.is_confirmed.load(Relaxed))
    }

    /// Confirms the names that this device lists.
    pub fn see(&self, subject: &mut CheckSubject) {
        for typo in self.unconfirmed() {
            let Some(entry) = typo.attribute.entry(subject.at) else { continue };
            let Ok(list) = &entry.answer else { continue };
            let names = subject.cache.names(typo.attribute, list);
            if names.contains_key(&normalise(typo.typed)) {
                typo.is_confirmed.store(true, Relaxed);
            }
        }
    }

    pub fn are_confirmed(&self) -> bool {
        self.unconfirmed().next().is_none()
    }

    /// Fails with the first name that no device has listed.
    pub fn reject_unconfirmed(&self) -> Result<()> {
        let Some(PossibleTypo { typed, meant, .. }) = self.unconfirmed().next() else {
            return Ok(());
        };
        let hint = suggest(meant.clone());
        let message = format!("'{typed}' is no standard name, and no device lists it{hint}");
        Err(Error::new(ErrorKind::InvalidRequirement, message))
    }
}
