//! Statements about one property, and the short functions with which the rules write them.

use super::constraint::Constraint;
use super::subject::LintSubject;
use crate::model::catalog::{Key, Predicate, Property, key};
use crate::model::value::{Flags, ImageFormat, Version};

/// A statement such as "`CL_DEVICE_MAX_PIPE_ARGS` is at least 16". Rules use one both as a
/// condition and as a demand.
#[derive(Clone)]
pub struct Fact {
    pub property: &'static Property,
    pub constraint: Constraint,
    pub is_negated: bool,
}

impl Fact {
    /// Whether it is true of the subject, or `None` if the report does not tell.
    pub fn holds(&self, subject: LintSubject) -> Option<bool> {
        let evaluation = self.constraint.evaluate(self.property, subject)?;
        Some(evaluation.holds != self.is_negated)
    }
}

/// The property meets the constraint.
pub fn meets(property: &'static Property, constraint: Constraint) -> Fact {
    Fact { property, constraint, is_negated: false }
}

pub fn not(fact: Fact) -> Fact {
    Fact { is_negated: !fact.is_negated, ..fact }
}

/// The value is neither 0 nor empty.
pub fn something(property: &'static Property) -> Fact {
    meets(property, Constraint::Predicate(Predicate::Set))
}

/// The value is 0 or empty.
pub fn nothing(property: &'static Property) -> Fact {
    not(something(property))
}

pub fn yes(key: &'static Key<bool>) -> Fact {
    something(key)
}

pub fn no(key: &'static Key<bool>) -> Fact {
    nothing(key)
}

pub fn at_least(key: &'static Key<u64>, least: u64) -> Fact {
    meets(key, Constraint::AtLeast(least))
}

pub fn power_of_two(key: &'static Key<u64>) -> Fact {
    meets(key, Constraint::PowerOfTwo)
}

/// The value, as the raw report spells it, is one of these.
pub fn one_of(property: &'static Property, values: &'static [&'static str]) -> Fact {
    meets(property, Constraint::OneOf(values))
}

/// The bit field has every bit of the mask.
pub fn has(key: &'static Key<Flags>, mask: u64) -> Fact {
    meets(key, Constraint::Predicate(Predicate::Bits(mask)))
}

/// The bit field has every bit of one of the masks.
pub fn has_either(key: &'static Key<Flags>, masks: [u64; 2]) -> Fact {
    meets(key, Constraint::EitherMask(masks))
}

/// The list has a member of this name.
pub fn lists(property: &'static Property, name: &str) -> Fact {
    meets(property, Constraint::Predicate(Predicate::Member(name.to_string().into())))
}

/// The device has the extension.
pub fn extension(name: &str) -> Fact {
    lists(&key::CL_DEVICE_EXTENSIONS, name)
}

/// The device has the OpenCL C feature, which is named without the prefix of its macro.
pub fn feature(name: &str) -> Fact {
    lists(&key::CL_DEVICE_OPENCL_C_FEATURES, &format!("__opencl_c_{name}"))
}

/// The device has this revision of the extension, or a later one.
pub fn revision(extension: &'static str, least: Version) -> Fact {
    let predicate = Predicate::Revision(extension.into(), least);
    meets(&key::CL_DEVICE_EXTENSIONS_WITH_VERSION, Constraint::Predicate(predicate))
}

/// The string states this version or a later one.
pub fn states(key: &'static Key<str>, least: Version) -> Fact {
    meets(key, Constraint::Predicate(Predicate::States(least)))
}

/// The list has all of these image formats.
pub fn offers(key: &'static Key<[ImageFormat]>, formats: &[ImageFormat]) -> Fact {
    meets(key, Constraint::OffersFormats(formats.into()))
}
