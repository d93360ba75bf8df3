//! The device that requirements are tested on, with what is known of its report.

use super::attribute::{Attribute, is_on_request};
use crate::format::{human, raw};
use crate::model::catalog::{Properties, normalise};
use crate::model::report::{DeviceRef, Provenance, Report};
use crate::model::value::{Value, Version};
use std::collections::HashMap;

/// One device. Keep it for all the requirements, since it remembers the lists that they search.
pub struct CheckSubject<'a> {
    /// The device, with its platform and its place in the report.
    pub at: DeviceRef<'a>,
    /// The name of its host.
    pub host: Option<&'a str>,
    provenance: Option<&'a Provenance>,
    pub(super) cache: SearchCache,
}

impl<'a> CheckSubject<'a> {
    pub fn new(host: Option<&'a str>, report: &'a Report, device: DeviceRef<'a>) -> Self {
        CheckSubject { host, provenance: Some(&report.provenance), ..Self::alone(device) }
    }

    /// A device without its report, as the library's callers give it.
    pub(super) fn alone(device: DeviceRef<'a>) -> Self {
        CheckSubject { at: device, host: None, provenance: None, cache: SearchCache::default() }
    }

    /// For a value that the report lacks: why, if the device may have it all the same.
    pub(super) fn why_left_out(&self, attribute: Attribute) -> Option<&'static str> {
        let provenance = self.provenance?;
        let property = attribute.property();
        if property.is_measured() {
            let has_others = self.at.properties().iter().any(|(other, _)| other.is_measured());
            return Some(if has_others {
                "not measured on this device"
            } else {
                "not measured; only a report of `clinfo bench --json` has measurements"
            });
        }
        // Several queries give each of the other attributes, so the lack of one rules nothing out.
        let is_ruled_out = !is_on_request(property)
            && matches!(attribute, Attribute::Property(_))
            && property.when.test(attribute.properties(self.at)) == Some(false);
        if is_ruled_out {
            None
        } else if provenance.from_text {
            Some("not shown in the text")
        } else if !provenance.asked.includes(property) {
            Some("not shown; the report was saved with only some properties")
        } else {
            None
        }
    }
}

/// Every name by which `=` finds a member of a list, normalised, with the member's version.
pub type MemberNames = HashMap<String, Option<Version>>;

/// One device's values in the forms that are searched, so that many requirements read a long list
/// only once. The maps have the keys of attributes.
#[derive(Default)]
pub struct SearchCache {
    names: HashMap<&'static str, MemberNames>,
    spellings: HashMap<&'static str, Vec<String>>,
    lengths: HashMap<&'static str, usize>,
}

impl SearchCache {
    pub fn names(&mut self, attribute: Attribute, value: &Value) -> &MemberNames {
        self.names.entry(attribute.key()).or_insert_with(|| {
            let mut names = MemberNames::new();
            for member in attribute.property().members(value).unwrap_or_default() {
                let short = member.group.as_ref().unwrap_or(&member.name);
                names.entry(normalise(short)).or_insert(member.version);
                names.entry(normalise(&member.to_string())).or_insert(member.version);
            }
            names
        })
    }

    /// The number of a list's members.
    pub fn length(&mut self, attribute: Attribute, value: &Value) -> usize {
        let count = || attribute.property().members(value).unwrap_or_default().len();
        *self.lengths.entry(attribute.key()).or_insert_with(count)
    }

    /// What the human and the raw report show, in lower case. `~` searches both.
    pub fn spellings(&mut self, attribute: Attribute, value: &Value) -> &[String] {
        let property = attribute.property();
        self.spellings.entry(attribute.key()).or_insert_with(|| {
            let mut lines = human::lines(property, value);
            lines.push(raw::value(property, value));
            lines.iter().map(|line| line.to_lowercase()).collect()
        })
    }
}
