//! A statement about one property. Rules use it both as a condition and as a demand.

mod wording;

use super::relations::Relation;
use super::subject::Subject;
use crate::format::raw;
use crate::model::catalog::{Key, Predicate, Property, key};
use crate::model::text::count;
use crate::model::value::{Flags, ImageFormat, NamedVersion, Typed, Value, Version};
use wording::format_names;

#[derive(Clone)]
pub struct Fact {
    pub property: &'static Property,
    test: Test,
    negated: bool,
}

#[derive(Clone)]
enum Test {
    /// At least one of these holds. Only these can be decided from a part of a value.
    Any(Vec<Predicate>),
    AtLeast(u64),
    PowerOfTwo,
    /// The value, as the raw report spells it, is one of these.
    OneOf(&'static [&'static str]),
    /// A list has this name with this major and minor version.
    NamedVersion(&'static str, Version),
    Formats(Vec<ImageFormat>),
    Relation(Relation),
}

fn fact(property: &'static Property, test: Test) -> Fact {
    Fact { property, test, negated: false }
}

fn predicate(property: &'static Property, predicate: Predicate) -> Fact {
    fact(property, Test::Any(vec![predicate]))
}

pub fn not(fact: Fact) -> Fact {
    Fact { negated: !fact.negated, ..fact }
}

pub fn nothing(property: &'static Property) -> Fact {
    not(something(property))
}

pub fn something(property: &'static Property) -> Fact {
    predicate(property, Predicate::Set)
}

pub fn yes(key: &'static Key<bool>) -> Fact {
    something(key)
}

pub fn no(key: &'static Key<bool>) -> Fact {
    not(yes(key))
}

pub fn at_least(key: &'static Key<u64>, least: u64) -> Fact {
    fact(key, Test::AtLeast(least))
}

pub fn power_of_two(key: &'static Key<u64>) -> Fact {
    fact(key, Test::PowerOfTwo)
}

pub fn one_of(property: &'static Property, values: &'static [&'static str]) -> Fact {
    fact(property, Test::OneOf(values))
}

pub fn has(key: &'static Key<Flags>, mask: u64) -> Fact {
    has_either(key, &[mask])
}

pub fn has_either(key: &'static Key<Flags>, masks: &[u64]) -> Fact {
    fact(key, Test::Any(masks.iter().copied().map(Predicate::Bits).collect()))
}

pub fn lists(property: &'static Property, name: &str) -> Fact {
    predicate(property, Predicate::Member(name.to_string().into()))
}

pub fn extension(name: &str) -> Fact {
    lists(&key::CL_DEVICE_EXTENSIONS, name)
}

/// An OpenCL C feature macro, without its prefix.
pub fn feature(name: &str) -> Fact {
    lists(&key::CL_DEVICE_OPENCL_C_FEATURES, &format!("__opencl_c_{name}"))
}

pub fn revision(extension: &'static str, least: Version) -> Fact {
    predicate(&key::CL_DEVICE_EXTENSIONS_WITH_VERSION, Predicate::Revision(extension.into(), least))
}

pub fn lists_version(key: &'static Key<[NamedVersion]>, name: &'static str, is: Version) -> Fact {
    fact(key, Test::NamedVersion(name, is))
}

pub fn states(key: &'static Key<str>, least: Version) -> Fact {
    predicate(key, Predicate::States(least))
}

pub fn offers(key: &'static Key<[ImageFormat]>, formats: &[ImageFormat]) -> Fact {
    fact(key, Test::Formats(formats.into()))
}

pub fn relation(property: &'static Property, relation: Relation) -> Fact {
    fact(property, Test::Relation(relation))
}

impl Fact {
    /// `None` if the report does not tell.
    pub fn holds(&self, subject: Subject) -> Option<bool> {
        let value = || subject.value(self.property);
        let holds = match &self.test {
            Test::Any(predicates) => {
                let results = predicates.iter().map(|one| subject.test(self.property, one));
                results.reduce(|a, b| match (a, b) {
                    (Some(true), _) | (_, Some(true)) => Some(true),
                    _ => a.and(b),
                })??
            }
            Test::AtLeast(least) => u64::within(value()?)? >= least,
            Test::PowerOfTwo => u64::within(value()?)?.is_power_of_two(),
            Test::OneOf(all) => all.contains(&&*raw::value(self.property, value()?)),
            Test::NamedVersion(..) if subject.may_have_lost_entries(self.property) => return None,
            Test::NamedVersion(name, version) => <[NamedVersion]>::within(value()?)?
                .iter()
                .any(|one| one.name == *name && one.version.short() == version.short()),
            Test::Formats(wanted) => absent_formats(wanted, value()?)?.is_empty(),
            Test::Relation(relation) => relation.test(self.property, subject)?.holds,
        };
        Some(holds != self.negated)
    }

    /// What was found instead, to follow the property's name: `lacks cl_khr_fp64`. `None` where the
    /// value itself says it best.
    pub fn found(&self, subject: Subject) -> Option<String> {
        let value = subject.value(self.property);
        let presence = if self.negated { "includes" } else { "lacks" };
        match (&self.test, value) {
            (Test::Any(_), Some(Value::ImageFormats(all))) => {
                Some(format!("has {}", count(all.len(), "format")))
            }
            (Test::Any(any), _) => match &any[..] {
                [Predicate::Member(name)] => Some(format!("{presence} {name}")),
                _ => None,
            },
            (Test::NamedVersion(name, version), _) => {
                Some(format!("{presence} {name} {}", version.short()))
            }
            (Test::Formats(all), _) if self.negated => {
                Some(format!("includes {}", format_names(all)))
            }
            (Test::Formats(all), _) => {
                Some(format!("lacks {}", format_names(&absent_formats(all, value?)?)))
            }
            (Test::Relation(relation), _) => relation.test(self.property, subject)?.found,
            _ => None,
        }
    }
}

fn absent_formats(wanted: &[ImageFormat], value: &Value) -> Option<Vec<ImageFormat>> {
    let offered = <[ImageFormat]>::within(value)?;
    Some(wanted.iter().filter(|one| !offered.contains(one)).copied().collect())
}
