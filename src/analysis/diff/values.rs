//! Compares two answers to one query. A report may show only a part of a value, and then only the
//! part that both show is compared.

use crate::format::{inline, json};
use crate::model::catalog::{Entry, Gap, Member, Property, Unit};
use crate::model::text::escape;
use crate::model::value::{Flags, QueueFamily, Value};
use serde::Serialize;
use std::collections::HashSet;

/// How a property differs.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Detail {
    /// The whole answer on each side, which is `None` where the property is absent.
    Value { old: Option<ShownAnswer>, new: Option<ShownAnswer> },
    /// For a list or a bit field: the members that only one side has.
    Members { added: Vec<Member>, removed: Vec<Member> },
}

/// An answer as the JSON output and the text output give it.
#[derive(Serialize)]
#[serde(transparent)]
pub struct ShownAnswer {
    pub json: serde_json::Value,
    #[serde(skip)]
    pub text: String,
}

impl ShownAnswer {
    pub fn of(property: &Property, entry: &Entry) -> ShownAnswer {
        let text = match &entry.answer {
            Err(failure) => failure.to_string(),
            // Quotes show a change that is only in the spaces at the ends.
            Ok(Value::Text(text)) if text.trim() != text => format!("\"{text}\""),
            Ok(value) => inline::exact(property, value),
        };
        ShownAnswer {
            json: json::answer(property, &entry.answer),
            text: inline::marked(text, entry.gap),
        }
    }
}

/// What may differ without being a difference.
#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    /// A text report loses spaces at the ends of a string, and a web page those inside it.
    pub spaces: bool,
    /// Measurements vary from run to run.
    pub noise: bool,
    /// Those of a CPU vary more, since other programs use it too.
    pub is_cpu: bool,
}

impl Tolerance {
    /// The least share of the larger figure that the smaller one has when they differ by noise.
    fn least_share(self, property: &Property) -> f64 {
        if !self.noise || !property.is_measured() {
            return 1.0;
        }
        match property.unit {
            Unit::Nanoseconds => 0.25,
            Unit::BytesPerSecond | Unit::Flops | Unit::OperationsPerSecond => {
                if self.is_cpu {
                    0.6
                } else {
                    0.85
                }
            }
            // The speed and width of a link are read, and have no noise.
            _ => 1.0,
        }
    }
}

/// A value, with what its report does not show of it.
#[derive(Clone, Copy)]
struct ShownValue<'a> {
    value: &'a Value,
    gap: Option<Gap>,
}

/// How two answers differ, or `None` if they may be the same.
pub fn compare(
    property: &Property,
    old: &Entry,
    new: &Entry,
    tolerance: Tolerance,
) -> Option<Detail> {
    if old.answer == new.answer {
        return None;
    }
    let may_be_same = match (&old.answer, &new.answer) {
        (Err(before), Err(after)) => before.same_apart_from_step(after),
        (Ok(before), Ok(after)) => {
            let before = ShownValue { value: before, gap: old.gap };
            let after = ShownValue { value: after, gap: new.gap };
            let old_members = property.members(&comparable_part(before.value, after));
            let new_members = property.members(&comparable_part(after.value, before));
            if let (Some(old_members), Some(new_members)) = (old_members, new_members) {
                let added = absent_from(&old_members, old.gap, &new_members);
                let removed = absent_from(&new_members, new.gap, &old_members);
                if added.is_empty() && removed.is_empty() {
                    return None;
                }
                return Some(Detail::Members { added, removed });
            }
            may_be_same(property, before, after, tolerance)
        }
        _ => false,
    };
    if may_be_same {
        return None;
    }
    let (old, new) = (ShownAnswer::of(property, old), ShownAnswer::of(property, new));
    Some(Detail::Value { old: Some(old), new: Some(new) })
}

/// What a text report is sure to keep of a string: no spaces, and control characters escaped.
pub fn without_spaces(text: &str) -> String {
    escape(text).split_whitespace().collect()
}

/// The value without the bits and capabilities that the other side does not show.
fn comparable_part(value: &Value, other: ShownValue) -> Value {
    let masked = |flags: &Flags, unknown: u64| Flags { bits: flags.bits & !unknown, ..*flags };
    match (value, other.gap) {
        (Value::Flags(flags), Some(Gap::Bits(unknown))) => Value::Flags(masked(flags, unknown)),
        (Value::FlagSets(sets), Some(Gap::Bits(unknown))) => {
            Value::FlagSets(sets.iter().map(|set| masked(set, unknown)).collect())
        }
        (Value::QueueFamilies(families), _) if other.value.lacks_capabilities() => {
            let blank = |family: &QueueFamily| QueueFamily { capabilities: None, ..family.clone() };
            Value::QueueFamilies(families.iter().map(blank).collect())
        }
        _ => value.clone(),
    }
}

/// Those of `members` that `list` is shown to lack, each once. `gap` is that of `list`.
fn absent_from(list: &[Member], gap: Option<Gap>, members: &[Member]) -> Vec<Member> {
    let mut absent = Vec::new();
    // The rest of a list that is cut short could hold any member.
    if gap == Some(Gap::Rest) {
        return absent;
    }
    let mut seen: HashSet<_> = list.iter().collect();
    for member in members {
        if seen.insert(member) {
            absent.push(member.clone());
        }
    }
    absent
}

/// Whether two unequal values, which have no members, may stand for the same answer.
fn may_be_same(
    property: &Property,
    old: ShownValue,
    new: ShownValue,
    tolerance: Tolerance,
) -> bool {
    let (is_old_cut, is_new_cut) = (old.gap.is_some(), new.gap.is_some());
    match (old.value, new.value) {
        (Value::Text(old), Value::Text(new)) if tolerance.spaces => {
            let (old, new) = (without_spaces(old), without_spaces(new));
            sequences_agree(old.as_bytes(), is_old_cut, new.as_bytes(), is_new_cut)
        }
        (Value::Text(old), Value::Text(new)) => {
            sequences_agree(old.as_bytes(), is_old_cut, new.as_bytes(), is_new_cut)
        }
        (Value::Numbers(old), Value::Numbers(new)) => {
            sequences_agree(old, is_old_cut, new, is_new_cut)
        }
        // Of any other value, a part proves nothing.
        _ if is_old_cut || is_new_cut => true,
        (Value::Number(old), Value::Number(new)) => {
            let (smaller, larger) = (*old.min(new) as f64, *old.max(new) as f64);
            smaller > larger * tolerance.least_share(property)
        }
        _ => false,
    }
}

/// Whether they are equal, or one is cut short and the other starts with it.
fn sequences_agree<T: PartialEq>(old: &[T], is_old_cut: bool, new: &[T], is_new_cut: bool) -> bool {
    old == new || (is_old_cut && new.starts_with(old)) || (is_new_cut && old.starts_with(new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::key;
    use crate::model::value::Failure;
    use crate::model::value::vocabulary::FP_CONFIG;
    use serde_json::json;

    fn change(
        property: &Property,
        old: Entry,
        new: Entry,
        tolerance: Tolerance,
    ) -> serde_json::Value {
        json!(compare(property, &old, &new, tolerance))
    }

    fn text(text: &str, gap: Option<Gap>) -> Entry {
        Entry { answer: Ok(Value::Text(text.into())), gap }
    }

    #[test]
    fn a_list_that_is_cut_short_can_gain_members_but_lose_none() {
        let (whole, cut) = (text("a b", None), text("a c", Some(Gap::Rest)));
        let found = change(&key::CL_DEVICE_EXTENSIONS, whole, cut, Tolerance::default());
        assert_eq!(found, json!({ "added": ["c"], "removed": [] }));
    }

    #[test]
    fn only_the_bits_that_both_show_are_compared() {
        let flags = |bits, gap| Entry {
            answer: Ok(Value::Flags(Flags { bits, vocabulary: &FP_CONFIG })),
            gap,
        };
        let (old, new) = (flags(0b111, None), flags(0b010, Some(Gap::Bits(0b100))));
        let found = change(&key::CL_DEVICE_DOUBLE_FP_CONFIG, old, new, Tolerance::default());
        assert_eq!(found, json!({ "added": [], "removed": ["CL_FP_DENORM"] }));
    }

    #[test]
    fn a_text_differs_only_in_what_is_shown() {
        let differs = |old, gap, spaces| {
            let tolerance = Tolerance { spaces, ..Tolerance::default() };
            !change(&key::CL_DEVICE_NAME, text(old, gap), text("A  B ", None), tolerance).is_null()
        };
        assert!(differs("A B", None, false) && !differs("A B", None, true));
        assert!(differs("A", None, true) && !differs("A", Some(Gap::Rest), true));
        assert!(differs("B", Some(Gap::Rest), true));
    }

    #[test]
    fn the_step_of_an_error_is_no_difference() {
        let differs = |failure| {
            let [old, new] = [Failure::Refused(-11), failure];
            let [old, new] = [old, new].map(|failure| Entry { answer: Err(failure), gap: None });
            compare(&key::CL_DEVICE_NAME, &old, &new, Tolerance::default()).is_some()
        };
        assert!(!differs(Failure::RefusedIn("build program".into(), -11)));
        assert!(differs(Failure::Refused(-6)));
    }

    #[test]
    fn only_measurements_have_noise() {
        let differs = |property: &Property, old, new| {
            let [old, new] =
                [old, new].map(|one| Entry { answer: Ok(Value::Number(one)), gap: None });
            compare(property, &old, &new, Tolerance { noise: true, ..Tolerance::default() })
                .is_some()
        };
        assert!(!differs(&key::MEASURED_FP32_FLOPS, 100, 93));
        assert!(differs(&key::MEASURED_FP32_FLOPS, 100, 80));
        assert!(!differs(&key::MEASURED_LAUNCH_LATENCY, 5, 10));
        assert!(differs(&key::MEASURED_PCIE_LINK_WIDTH, 16, 15));
        assert!(differs(&key::CL_DEVICE_GLOBAL_MEM_SIZE, u64::MAX, u64::MAX - 1));
    }
}
