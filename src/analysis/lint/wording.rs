//! Puts a fact into words: as a demand, as a condition, and as what was found instead.

use super::constraint::{ALLOCATION_CAP, Constraint, PUBLISHED_VERSIONS, absent_formats};
use super::fact::Fact;
use super::subject::LintSubject;
use crate::format::raw;
use crate::model::catalog::{Predicate, Property};
use crate::model::text::count;
use crate::model::value::Spelling::Symbol;
use crate::model::value::vocabulary::{CHANNEL_ORDER, CHANNEL_TYPE};
use crate::model::value::{Flags, ImageFormat, Value, ValueKind, hex};

/// A verb in the two forms that the sentences need.
struct Verb {
    after_must: &'static str,
    after_name: &'static str,
}

const BE: Verb = Verb { after_must: "be", after_name: "is" };
const NOT_BE: Verb = Verb { after_must: "not be", after_name: "is not" };
const INCLUDE: Verb = Verb { after_must: "include", after_name: "includes" };
const NOT_INCLUDE: Verb = Verb { after_must: "not include", after_name: "lacks" };

impl Fact {
    /// What follows "must": `be at least 8`.
    pub fn as_demand(&self) -> String {
        format!("{} {}", self.verb().after_must, self.object())
    }

    /// What follows "when": `CL_DEVICE_PIPE_SUPPORT is CL_TRUE`.
    pub fn as_condition(&self) -> String {
        format!("{} {} {}", self.property.name, self.verb().after_name, self.object())
    }

    /// `at least 8`, if it demands a least number or least capabilities.
    pub fn as_minimum(&self) -> Option<String> {
        use Constraint::{AllocationFloor, AtLeast, EitherMask, NoZeros};
        if self.is_negated {
            return None;
        }
        match self.constraint {
            AtLeast(_) | AllocationFloor(_) | NoZeros => Some(self.object()),
            Constraint::Predicate(Predicate::Bits(_)) | EitherMask(_) => {
                Some(format!("at least {}", self.object()))
            }
            _ => None,
        }
    }

    /// What a subject of which the fact is false has instead, to follow the property's name:
    /// `lacks cl_khr_fp64`. It is `None` where the value itself says it best.
    pub fn found_instead(&self, subject: LintSubject) -> Option<String> {
        let value = subject.value(self.property);
        match &self.constraint {
            Constraint::Predicate(Predicate::Set) => {
                let Value::ImageFormats(formats) = value? else { return None };
                Some(format!("has {}", count(formats.len(), "format")))
            }
            Constraint::OffersFormats(wanted) if !self.is_negated => {
                Some(format!("lacks {}", format_names(&absent_formats(wanted, value?)?)))
            }
            Constraint::Predicate(Predicate::Member(_))
            | Constraint::ListsVersion(..)
            | Constraint::OffersFormats(_) => {
                let opposite = if self.is_negated { INCLUDE } else { NOT_INCLUDE };
                Some(format!("{} {}", opposite.after_name, self.object()))
            }
            constraint => constraint.evaluate(self.property, subject)?.fault,
        }
    }

    fn verb(&self) -> Verb {
        use Constraint::{EitherMask, ListsVersion, OffersFormats};
        use Predicate::{Bits, Member, Revision, Set};
        let (plain, negated) = match self.constraint {
            // The object has the negation: "be CL_FALSE".
            Constraint::Predicate(Set) if self.property.kind == ValueKind::Bool => (BE, BE),
            // The object is the value that is not set: "not be empty".
            Constraint::Predicate(Set) => (NOT_BE, BE),
            Constraint::Predicate(Bits(_) | Member(_) | Revision(..))
            | EitherMask(_)
            | ListsVersion(..)
            | OffersFormats(_) => (INCLUDE, NOT_INCLUDE),
            _ => (BE, NOT_BE),
        };
        if self.is_negated { negated } else { plain }
    }

    /// What follows the verb.
    fn object(&self) -> String {
        use Constraint::*;
        match &self.constraint {
            Predicate(predicate) => self.predicate_object(predicate),
            EitherMask(masks) => masks.map(|mask| bit_names(self.property, mask)).join(", or "),
            AtLeast(least) => format!("at least {least}"),
            PowerOfTwo => "a power of 2".into(),
            AtMost(other) => format!("at most {}", other.name),
            AllocationFloor(floor) => format!(
                "at least max({floor}, min({ALLOCATION_CAP}, CL_DEVICE_GLOBAL_MEM_SIZE / 4))"
            ),
            NoZeros => "at least 1 in each dimension".into(),
            SingleType => "a single type other than CL_DEVICE_TYPE_DEFAULT".into(),
            OneOf(values) => values.join(" or "),
            Banner(prefix) => format!("of the form \"{prefix}MAJOR.MINOR TEXT\""),
            PublishedVersion => format!("one of the versions {}", PUBLISHED_VERSIONS.join(", ")),
            NumberOf(other) => format!("the version in {}", other.name),
            NoNewerThan(other) => format!("no newer than {}", other.name),
            ListedIn(other) => format!("a version in {}", other.name),
            ListsVersion(name, version) => format!("{name} {}", version.short()),
            OffersFormats(formats) => format_names(formats),
            IlNames => "a list of NAME_MAJOR.MINOR, separated by spaces".into(),
            AllNamed(name) => format!("a list of entries named \"{name}\""),
            FeaturesOf3_0(_) => "at version 3.0.0 for each OpenCL C 3.0 feature".into(),
            NoRepeats => "free of repeats".into(),
            SameNamesAs(other) => format!("the same list as {}", other.name),
            Within(other) => format!("a subset of {}", other.name),
            Covers(other) => format!("a superset of {}", other.name),
            CountedBy(other) => format!("as long as {} says", other.name),
            OnEveryDevice(_) => "free of device extensions that a device lacks".into(),
            SetOnSomeDevice => "non-empty on some device of the platform".into(),
        }
    }

    fn predicate_object(&self, predicate: &Predicate) -> String {
        let property = self.property;
        match predicate {
            Predicate::Set if property.kind == ValueKind::Bool => {
                raw::value(property, &Value::Bool(!self.is_negated))
            }
            Predicate::Set if property.kind.fixed_size().is_some() => "0".into(),
            Predicate::Set => "empty".into(),
            Predicate::Bits(bits) => bit_names(property, *bits),
            Predicate::Member(name) => name.to_string(),
            Predicate::Revision(name, least) => format!("{name} {least} or later"),
            Predicate::States(least) => format!("version {} or later", least.short()),
        }
    }
}

/// `CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST`.
fn bit_names(property: &Property, bits: u64) -> String {
    match property.kind {
        ValueKind::Flags(vocabulary) => {
            raw::value(property, &Value::Flags(Flags { bits, vocabulary }))
        }
        _ => hex(bits),
    }
}

/// `CL_R/{CL_FLOAT,CL_HALF_FLOAT} CL_BGRA/CL_UNORM_INT8`. Grouped so, a whole table of formats
/// still fits on a line.
fn format_names(formats: &[ImageFormat]) -> String {
    let mut groups = Vec::new();
    for group in formats.chunk_by(|a, b| a.order == b.order) {
        if let [only] = group {
            groups.push(only.to_string());
            continue;
        }
        let order = CHANNEL_ORDER.name(group[0].order, Symbol);
        let types: Vec<_> =
            group.iter().map(|format| CHANNEL_TYPE.name(format.data_type, Symbol)).collect();
        groups.push(format!("{order}/{{{}}}", types.join(",")));
    }
    groups.join(" ")
}

#[cfg(test)]
mod tests {
    use crate::analysis::lint::fact::*;
    use crate::model::catalog::key::*;

    #[test]
    fn a_fact_reads_as_a_demand_and_as_a_condition() {
        for (fact, demand, condition) in [
            (no(&CL_DEVICE_PIPE_SUPPORT), "be CL_FALSE", "is CL_FALSE"),
            (nothing(&CL_DEVICE_MAX_PIPE_ARGS), "be 0", "is 0"),
            (something(&CL_DEVICE_IL_VERSION), "not be empty", "is not empty"),
            (not(extension("cl_khr_fp16")), "not include cl_khr_fp16", "lacks cl_khr_fp16"),
            (
                has_either(&CL_DEVICE_HALF_FP_CONFIG, [1, 6]),
                "include CL_FP_DENORM, or CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST",
                "includes CL_FP_DENORM, or CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST",
            ),
        ] {
            assert_eq!(fact.as_demand(), demand);
            assert_eq!(fact.as_condition(), format!("{} {condition}", fact.property.name));
        }
    }
}
