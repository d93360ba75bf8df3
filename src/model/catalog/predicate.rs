//! Tests of one property's value. The catalog's conditions, requirements and lint's rules are all
//! built on these, so they agree on what a missing, failed or partial value shows.
//!
//! Each result is an `Option<bool>`: yes, no, or `None` if the report does not show the answer.

use super::{Gap, Properties, Property};
use crate::model::value::{Choices, Value, ValueKind, Version};
use std::borrow::Cow;
use std::ops::Not;

/// Something that may be true of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// It is true, not zero, or not empty.
    Set,
    /// A bit field has all of these bits.
    Bits(u64),
    /// A list or a bit field has a member of exactly this name, or an enum has this value.
    Member(Cow<'static, str>),
    /// A list has this member, with this version or a later one.
    Revision(Cow<'static, str>, Version),
    /// A string such as `OpenCL 3.0 CUDA` states this version or a later one.
    States(Version),
}

impl Predicate {
    /// Joins results with "or". One yes decides, even if others are unknown.
    pub fn any(results: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
        let mut so_far = Some(false);
        for result in results {
            match result {
                Some(true) => return result,
                Some(false) => {}
                None => so_far = None,
            }
        }
        so_far
    }

    /// Joins results with "and". One no decides, even if others are unknown.
    pub fn all(results: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
        let failures = results.into_iter().map(|result| result.map(Not::not));
        Predicate::any(failures).map(Not::not)
    }

    /// The result of searching a value. What was not found may be in a part that the report leaves
    /// out, so it is absent only if the value is whole.
    pub fn found(is_found: bool, is_whole: bool) -> Option<bool> {
        if is_found || is_whole { Some(is_found) } else { None }
    }

    /// Tests a property of a platform or device. The result is `None` if the value is missing or
    /// failed, or if the answer lies in a part of it that is not shown.
    pub fn test(&self, property: &Property, properties: &dyn Properties) -> Option<bool> {
        let entry = properties.entry(property)?;
        self.test_value(property, entry.answer.as_ref().ok()?, entry.gap)
    }

    /// Tests a value, of which the report leaves out the `gap`.
    pub fn test_value(&self, property: &Property, value: &Value, gap: Option<Gap>) -> Option<bool> {
        let is_found = match (self, value) {
            (Predicate::Set, _) => is_set(property, value),
            (Predicate::Bits(mask), Value::Flags(flags)) => {
                return has_bits(flags.bits, *mask, gap);
            }
            (Predicate::Member(name), Value::Flags(flags)) if gap.is_some() => {
                return has_bits(flags.bits, flags.vocabulary.parse(name)?, gap);
            }
            (Predicate::Member(name), _) => has_member(property, value, name)?,
            (Predicate::Revision(name, least), Value::NamedVersions(entries)) => {
                entries.iter().any(|entry| entry.name == *name && entry.version >= *least)
            }
            (Predicate::States(least), Value::Text(text)) => {
                return Some(Version::from_version_string(text)? >= *least);
            }
            _ => return None,
        };
        Predicate::found(is_found, gap.is_none())
    }
}

fn is_set(property: &Property, value: &Value) -> bool {
    match value {
        Value::Bool(set) => *set,
        Value::Number(number) => *number != 0,
        Value::Flags(flags) => flags.bits != 0,
        Value::Numbers(numbers) => !numbers.is_empty(),
        Value::Text(text) => !text.trim().is_empty(),
        Value::Choices(choice) if matches!(property.kind, ValueKind::Choice(_)) => {
            choice.values != [0]
        }
        _ => property.members(value).is_none_or(|members| !members.is_empty()),
    }
}

/// One bit of the mask that is shown to be clear decides, even if others are in the gap.
fn has_bits(bits: u64, mask: u64, gap: Option<Gap>) -> Option<bool> {
    let shown = match gap {
        None => u64::MAX,
        Some(Gap::Bits(unknown)) => !unknown,
        Some(Gap::Rest) => 0,
    };
    let lacking = mask & !bits;
    Predicate::found(lacking == 0, lacking & shown != 0)
}

/// `None` if the value is of a type that has no members.
fn has_member(property: &Property, value: &Value, name: &str) -> Option<bool> {
    let is_among = |choices: &Choices| choices.names().iter().any(|choice| choice == name);
    Some(match value {
        Value::Text(text) => Property::words(text).any(|word| word == name),
        Value::Choices(choices) => is_among(choices),
        Value::ChoiceGroups(groups) => groups.iter().any(is_among),
        _ => property.members(value)?.iter().any(|member| member.name == name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::key::{CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_EXTENSIONS};
    use crate::model::value::Flags;
    use crate::model::value::vocabulary::FP_CONFIG;

    #[test]
    fn a_list_that_is_cut_short_shows_only_what_it_has() {
        let list = Value::Text("cl_khr_fp64 cl_khr_icd".into());
        let has = |name: &'static str, gap| {
            Predicate::Member(name.into()).test_value(&CL_DEVICE_EXTENSIONS, &list, gap)
        };
        assert_eq!(has("cl_khr_fp64", Some(Gap::Rest)), Some(true));
        assert_eq!(has("cl_khr_fp16", Some(Gap::Rest)), None);
        assert_eq!(has("cl_khr_fp16", None), Some(false));
        assert_eq!(has("cl_khr_fp6", None), Some(false));
    }

    #[test]
    fn one_bit_that_is_shown_to_be_clear_decides_a_mask() {
        let flags = Value::Flags(Flags { bits: 0b001, vocabulary: &FP_CONFIG });
        let has = |mask| {
            let gap = Some(Gap::Bits(0b100));
            Predicate::Bits(mask).test_value(&CL_DEVICE_DOUBLE_FP_CONFIG, &flags, gap)
        };
        assert_eq!(
            [0b001, 0b010, 0b101, 0b110].map(has),
            [Some(true), Some(false), None, Some(false)]
        );
    }
}
