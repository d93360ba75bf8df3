//! A fact in words.

use super::{Fact, Test};
use crate::analysis::lint::relations::Relation;
use crate::format::raw;
use crate::model::catalog::Predicate;
use crate::model::value::Spelling::Symbol;
use crate::model::value::vocabulary::{CHANNEL_ORDER, CHANNEL_TYPE};
use crate::model::value::{Flags, ImageFormat, Kind, Value, hex};

#[derive(Clone, Copy)]
enum Verb {
    Be,
    NotBe,
    Include,
    NotInclude,
}

impl Fact {
    /// What follows "must": `be at least 8`.
    pub fn as_demand(&self) -> String {
        let (verb, object) = self.wording();
        let verb = match verb {
            Verb::Be => "be",
            Verb::NotBe => "not be",
            Verb::Include => "include",
            Verb::NotInclude => "not include",
        };
        format!("{verb} {object}")
    }

    /// What follows "when": `CL_DEVICE_PIPE_SUPPORT is CL_TRUE`.
    pub fn as_condition(&self) -> String {
        let (verb, object) = self.wording();
        let verb = match verb {
            Verb::Be => "is",
            Verb::NotBe => "is not",
            Verb::Include => "includes",
            Verb::NotInclude => "lacks",
        };
        format!("{} {verb} {object}", self.property.name)
    }

    /// `at least 8`, if it demands a least number or least capabilities.
    pub fn as_minimum(&self) -> Option<String> {
        let (_, object) = self.wording();
        match &self.test {
            _ if self.negated => None,
            Test::AtLeast(_) | Test::Relation(Relation::AllocationFloor(_) | Relation::NoZeros) => {
                Some(object)
            }
            Test::Any(any) if matches!(any[0], Predicate::Bits(_)) => {
                Some(format!("at least {object}"))
            }
            _ => None,
        }
    }

    fn wording(&self) -> (Verb, String) {
        let (be, include) = match self.negated {
            false => (Verb::Be, Verb::Include),
            true => (Verb::NotBe, Verb::NotInclude),
        };
        match &self.test {
            Test::Any(any) => {
                let objects =
                    || any.iter().map(|one| self.object(one)).collect::<Vec<_>>().join(", or ");
                match any[0] {
                    Predicate::Set if self.property.kind == Kind::Bool => (Verb::Be, objects()),
                    // Its object is the value that is not set.
                    Predicate::Set => {
                        (if self.negated { Verb::Be } else { Verb::NotBe }, objects())
                    }
                    Predicate::States(_) => (be, objects()),
                    _ => (include, objects()),
                }
            }
            Test::AtLeast(least) => (be, format!("at least {least}")),
            Test::PowerOfTwo => (be, "a power of 2".into()),
            Test::OneOf(values) => (be, values.join(" or ")),
            Test::NamedVersion(name, version) => (include, format!("{name} {}", version.short())),
            Test::Formats(formats) => (include, format_names(formats)),
            Test::Relation(relation) => (be, relation.wording()),
        }
    }

    fn object(&self, predicate: &Predicate) -> String {
        let spelt = |value| raw::value(self.property, &value);
        match (predicate, self.property.kind) {
            (Predicate::Set, Kind::Bool) => spelt(Value::Bool(!self.negated)),
            (Predicate::Set, kind) if kind.fixed_size().is_some() => "0".into(),
            (Predicate::Set, _) => "empty".into(),
            (&Predicate::Bits(bits), Kind::Flags(vocabulary)) => {
                spelt(Value::Flags(Flags { bits, vocabulary }))
            }
            (Predicate::Bits(bits), _) => hex(*bits),
            (Predicate::Member(name), _) => name.to_string(),
            (Predicate::Revision(name, least), _) => format!("{name} {least} or later"),
            (Predicate::States(least), _) => format!("version {} or later", least.short()),
        }
    }
}

/// `CL_R/{CL_FLOAT,CL_HALF_FLOAT} CL_BGRA/CL_UNORM_INT8`: a whole table still fits on a line.
pub fn format_names(formats: &[ImageFormat]) -> String {
    let groups = formats.chunk_by(|a, b| a.order == b.order).map(|group| match group {
        [only] => only.to_string(),
        _ => {
            let types = group.iter().map(|one| CHANNEL_TYPE.name(one.data_type, Symbol));
            let types = types.collect::<Vec<_>>().join(",");
            format!("{}/{{{types}}}", CHANNEL_ORDER.name(group[0].order, Symbol))
        }
    });
    groups.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::super::*;
    use crate::model::catalog::key::*;

    #[test]
    fn a_fact_reads_as_a_demand_and_as_a_condition() {
        for (fact, demand, condition) in [
            (no(&CL_DEVICE_PIPE_SUPPORT), "be CL_FALSE", "is CL_FALSE"),
            (nothing(&CL_DEVICE_MAX_PIPE_ARGS), "be 0", "is 0"),
            (something(&CL_DEVICE_IL_VERSION), "not be empty", "is not empty"),
            (not(extension("cl_khr_fp16")), "not include cl_khr_fp16", "lacks cl_khr_fp16"),
            (
                has_either(&CL_DEVICE_HALF_FP_CONFIG, &[1, 6]),
                "include CL_FP_DENORM, or CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST",
                "includes CL_FP_DENORM, or CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST",
            ),
        ] {
            assert_eq!(fact.as_demand(), demand);
            assert_eq!(fact.as_condition(), format!("{} {condition}", fact.property.name));
        }
    }
}
