//! The difference between two answers to one query, as far as both are shown.

use crate::format::{inline, json};
use crate::model::catalog::{Entry, Gap, Member, Property, Unit};
use crate::model::text::escape;
use crate::model::value::{Flags, QueueFamily, Value};
use serde::Serialize;
use std::collections::HashSet;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Detail {
    Value { old: Option<ShownAnswer>, new: Option<ShownAnswer> },
    Members { added: Vec<Member>, removed: Vec<Member> },
}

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
        match property.unit {
            _ if !self.noise || !property.is_measured() => 1.0,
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

pub fn compare(
    property: &Property,
    old: &Entry,
    new: &Entry,
    tolerance: Tolerance,
) -> Option<Detail> {
    let may_be_same = match (&old.answer, &new.answer) {
        (before, after) if before == after => true,
        (Err(before), Err(after)) => before.is_like(after),
        (Ok(before), Ok(after)) => {
            let members = |value, other, gap| property.members(&as_far_as(value, other, gap));
            match members(before, after, new.gap).zip(members(after, before, old.gap)) {
                Some((before, after)) => {
                    return members_changed((&before, old.gap), (&after, new.gap));
                }
                None => may_be_same(property, (before, old.gap), (after, new.gap), tolerance),
            }
        }
        _ => false,
    };
    let shown = |entry| Some(ShownAnswer::of(property, entry));
    (!may_be_same).then(|| Detail::Value { old: shown(old), new: shown(new) })
}

/// What a text report is sure to keep of a string. It shows control characters escaped.
pub fn without_spaces(text: &str) -> String {
    escape(text).split_whitespace().collect()
}

/// The value without the bits and capabilities that `other`, which has `gap`, does not show.
fn as_far_as(value: &Value, other: &Value, gap: Option<Gap>) -> Value {
    let masked = |flags: &Flags, unknown: u64| Flags { bits: flags.bits & !unknown, ..*flags };
    match (value, gap) {
        (Value::Flags(flags), Some(Gap::Bits(unknown))) => Value::Flags(masked(flags, unknown)),
        (Value::FlagSets(sets), Some(Gap::Bits(unknown))) => {
            Value::FlagSets(sets.iter().map(|set| masked(set, unknown)).collect())
        }
        (Value::QueueFamilies(families), _) if other.lacks_capabilities() => {
            let blank = |one: &QueueFamily| QueueFamily { capabilities: None, ..one.clone() };
            Value::QueueFamilies(families.iter().map(blank).collect())
        }
        _ => value.clone(),
    }
}

type Partial<'a, T> = (&'a T, Option<Gap>);

fn members_changed(old: Partial<[Member]>, new: Partial<[Member]>) -> Option<Detail> {
    let lacking_in = |(others, gap): Partial<[Member]>, these: &[Member]| -> Vec<Member> {
        let mut seen: HashSet<_> = others.iter().collect();
        let is_whole = gap != Some(Gap::Rest);
        these.iter().filter(|member| is_whole && seen.insert(member)).cloned().collect()
    };
    let (added, removed) = (lacking_in(old, new.0), lacking_in(new, old.0));
    (added.len() + removed.len() > 0).then_some(Detail::Members { added, removed })
}

/// For values that are no sets, and are not equal.
fn may_be_same(
    property: &Property,
    (old, old_gap): Partial<Value>,
    (new, new_gap): Partial<Value>,
    tolerance: Tolerance,
) -> bool {
    fn agree<T: PartialEq>(old: Partial<[T]>, new: Partial<[T]>) -> bool {
        let starts =
            |part: Partial<[T]>, whole: &[T]| part.1.is_some() && whole.starts_with(part.0);
        old.0 == new.0 || starts(old, new.0) || starts(new, old.0)
    }
    match (old, new) {
        (Value::Text(old), Value::Text(new)) => {
            let [old, new]: [String; 2] = [old, new]
                .map(|text| if tolerance.spaces { without_spaces(text) } else { text.clone() });
            agree((old.as_bytes(), old_gap), (new.as_bytes(), new_gap))
        }
        (Value::Numbers(old), Value::Numbers(new)) => agree((old, old_gap), (new, new_gap)),
        _ if old_gap.or(new_gap).is_some() => true,
        (Value::Number(old), Value::Number(new)) => {
            *old.min(new) as f64 > *old.max(new) as f64 * tolerance.least_share(property)
        }
        _ => false,
    }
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
