//! One test of a device, such as `memory>=8GiB`, and whether a report can answer it.

use super::attribute::{Attribute, BOARD, is_partial};
use super::expected::Expected;
use super::feature::{self, FeatureNeed};
use super::subject::CheckSubject;
use super::vendor::Maker;
use crate::model::catalog::{Predicate, Properties, key, opencl_c};

/// What to read from a device, and what it must be.
#[derive(Clone)]
pub struct Condition {
    pub attribute: Attribute,
    pub expected: Expected,
    /// The value must not be as expected, as after `!=` or `!~`.
    pub is_negated: bool,
    pub meaning: Meaning,
}

/// What people mean by a condition, where that is more than the value of its attribute.
#[derive(Clone)]
pub enum Meaning {
    Literal,
    /// `name~radeon` is about the model too.
    NameOrModel,
    /// `vendor=amd` is about the company, however its driver spells it.
    Maker(&'static Maker),
    /// `__opencl_c_images` is about the capability, which a device before 3.0 shows in this way.
    Feature(Vec<FeatureNeed>),
}

impl Meaning {
    fn of(attribute: Attribute, expected: &Expected) -> Option<Meaning> {
        let Attribute::Property(property) = attribute else { return None };
        match expected {
            _ if *property == *key::CL_DEVICE_NAME => Some(Meaning::NameOrModel),
            Expected::Text(word) | Expected::Fragment(word)
                if *property == *key::CL_DEVICE_VENDOR || *property == *key::CL_PLATFORM_VENDOR =>
            {
                Maker::named(word).map(Meaning::Maker)
            }
            Expected::Listed(name) if *property == *key::CL_DEVICE_OPENCL_C_FEATURES => {
                feature::feature_needs(name).map(Meaning::Feature)
            }
            _ => None,
        }
    }
}

impl Condition {
    pub fn new(attribute: Attribute, expected: Expected, is_negated: bool) -> Condition {
        let meaning = Meaning::of(attribute, &expected).unwrap_or(Meaning::Literal);
        Condition { attribute, expected, is_negated, meaning }
    }

    /// All that it may read, with its own attribute first.
    pub fn attributes(&self) -> Vec<Attribute> {
        let mut attributes = vec![self.attribute];
        match &self.meaning {
            Meaning::Literal => {}
            Meaning::NameOrModel => attributes.push(Attribute::Property(BOARD)),
            Meaning::Maker(_) => attributes.push(Attribute::Property(&key::CL_DEVICE_VENDOR_ID)),
            Meaning::Feature(needs) => {
                attributes.push(Attribute::OpenclC);
                let inputs = needs.iter().flat_map(|need| need.inputs());
                attributes.extend(inputs.map(Attribute::Property));
            }
        }
        attributes
    }

    /// `None` if the value is missing or failed, or if the answer lies in a part of it that is not
    /// shown.
    pub fn test(&self, subject: &mut CheckSubject) -> Option<bool> {
        let device = subject.at.properties();
        let literally = self.test_attribute(self.attribute, subject);
        let is_as_expected = match &self.meaning {
            Meaning::NameOrModel => Predicate::any([literally, self.test_board(subject)]),
            Meaning::Maker(maker) if literally != Some(true) => {
                maker.made(self.attribute, subject.at)
            }
            // From 3.0 on only the list tells, since a driver may have a capability without its macro.
            Meaning::Feature(needs) if opencl_c::is_before_3_0(device) => {
                feature::has_feature(needs, device)
            }
            _ => literally,
        };
        Some(is_as_expected? != self.is_negated)
    }

    fn test_attribute(&self, attribute: Attribute, subject: &mut CheckSubject) -> Option<bool> {
        let entry = attribute.entry(subject.at)?;
        let value = entry.answer.as_ref().ok()?;
        self.expected.test(attribute, value, entry.gap, &mut subject.cache)
    }

    /// Whether the name of the device's board is as expected. It is false for a device with none.
    fn test_board(&self, subject: &mut CheckSubject) -> Option<bool> {
        let device = subject.at.properties();
        if device.entry(BOARD).is_some() {
            return self.test_attribute(Attribute::Model, subject);
        }
        // A report that leaves the board out may still show that there is one, or that the name is
        // only that of an AMD architecture.
        let has_board = BOARD.when.holds(device) || subject.at.device.is_named_for_architecture();
        let is_left_out = subject.why_left_out(Attribute::Property(BOARD)).is_some();
        if has_board && is_left_out { None } else { Some(false) }
    }

    /// If the result is unknown because of the report, and not because of the driver: why.
    pub fn why_not_shown(&self, subject: &mut CheckSubject) -> Option<&'static str> {
        if self.test(subject).is_some() {
            return None;
        }
        let has_feature_list = !opencl_c::is_before_3_0(subject.at.properties());
        let attributes = match self.meaning {
            Meaning::Feature(_) if has_feature_list => vec![self.attribute],
            _ => self.attributes(),
        };
        attributes.into_iter().find_map(|attribute| match attribute.entry(subject.at) {
            Some(entry) if is_partial(&entry) => {
                Some("not shown; the report has only a part of the value")
            }
            Some(_) => None,
            None => subject.why_left_out(attribute),
        })
    }
}
