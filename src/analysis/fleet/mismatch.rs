//! A property in which a device differs from its peer. `diff` finds them; this weighs and words them.

use super::jitter;
use super::model;
use super::snapshot::{CardProfile, CardSettings, LINK_WIDTH, VBIOS, number};
use crate::analysis::diff::Rules;
use crate::analysis::diff::properties::{self, PropertyChange, Side};
use crate::analysis::diff::values::{Detail, ShownAnswer};
use crate::format::inline;
use crate::model::catalog::{self, Properties, Property, key};
use crate::model::sorting::StableSort;
use crate::model::value::Value;
use serde_json::Value as Json;
use std::cmp::Ordering;

/// The way in which a host falls short of a peer. `vote` says what each is worth.
#[derive(Clone, Copy, PartialEq)]
pub enum Deficit {
    /// Hardly ever a design: ECC is off, or one card of an even number is missing.
    Fault,
    /// Less of a GPU, which may be design or damage: fewer cards, less memory, a narrower link.
    Loss,
    /// What healthy fleets have a mix of: a smaller CPU, less of its memory, an older VBIOS.
    Lag,
    OlderDriver,
    /// Neither side is the better.
    Unlike,
}

pub struct Mismatch {
    /// A raw key, or that of a fact of the card.
    pub key: &'static str,
    /// `None` for a fact of the card.
    pub property: Option<&'static Property>,
    /// Such as `CL_DRIVER_VERSION is 535.1, not 580.2`.
    pub sentence: String,
    pub values: Values,
    /// The key of another mismatch that explains it, and of which it is a side effect.
    pub cause: Option<&'static str>,
    /// `None` if the device has more than its peer, or a newer version.
    pub deficit: Option<Deficit>,
}

#[derive(Clone, serde::Serialize)]
#[serde(untagged)]
pub enum Values {
    Single { actual: Json, expected: Json },
    Members { added: Vec<String>, removed: Vec<String> },
}

impl Values {
    pub fn single(actual: impl Into<Json>, expected: impl Into<Json>) -> Values {
        Values::Single { actual: actual.into(), expected: expected.into() }
    }
}

fn owners(profile: &CardProfile) -> [&dyn Properties; 2] {
    let at = profile.device();
    [&at.device.properties, &at.platform.properties]
}

/// The causes come before their side effects. What is not `compared` is left out with its own.
pub fn between(own: &CardProfile, peer: &CardProfile, compared: &Rules) -> Vec<Mismatch> {
    let is_cpu = model::is_cpu(own.device()) == Some(true);
    let mut all = Vec::new();
    for (actual, expected) in owners(own).into_iter().zip(owners(peer)) {
        let (old, new) = (Side::of(peer.report(), expected), Side::of(own.report(), actual));
        for PropertyChange { property, detail } in properties::changes(old, new, &Rules::default())
        {
            let Some(property) = catalog::by_name(&property) else { continue };
            let [one, other] = [own, peer].map(|side| jitter::tolerance(property, side.device()));
            let numbers = number(actual, property).zip(number(expected, property));
            let is_jitter = jitter::position(property).is_some()
                && numbers.is_some_and(|(a, b)| jitter::is_within(one.max(other), a, b));
            // The models are the same, so the rest of the name is the version of a compiler or a
            // kernel. But ROCm's has the settings of the card.
            let is_spelling = *property == *key::CL_DEVICE_NAME
                && !own.device().device.is_named_for_architecture();
            if !is_jitter && !is_spelling {
                all.push(Mismatch::new(property, detail, [actual, expected], is_cpu));
            }
        }
    }
    let differing: Vec<_> = all.iter().filter_map(|mismatch| mismatch.property).collect();
    // The driver is the first to blame, since it may have changed the other causes too.
    let is_driver = |property: &Property| *property == *key::CL_DRIVER_VERSION;
    for mismatch in &mut all {
        let causes = differing.iter().filter(|cause| mismatch.follows(cause, is_cpu));
        mismatch.cause = causes.min_by_key(|cause| !is_driver(cause)).map(|cause| cause.name);
    }
    all.extend(of_cards(&own.card, &peer.card));
    let is_ignored = |key: &str| compared.ignored.contains(key);
    all.retain(|one| !is_ignored(one.key) && !one.cause.is_some_and(is_ignored));
    all.stable_sort_by_key(|one| (one.cause.is_some(), !one.property.is_some_and(is_driver)));
    all
}

fn of_cards(own: &CardSettings, peer: &CardSettings) -> Vec<Mismatch> {
    let mut all = Vec::new();
    let mut add = |key, sentence, values, deficit| {
        all.push(Mismatch { key, property: None, sentence, values, cause: None, deficit });
    };
    if let (Some(own), Some(peer)) = (own.vbios.as_deref(), peer.vbios.as_deref()) {
        // Versions of one card's VBIOS have one width. A newer one may be a replaced card's.
        let deficit = if own < peer { Deficit::Lag } else { Deficit::Unlike };
        if own != peer {
            let sentence = format!("{VBIOS} is {own}, not {peer}");
            add(VBIOS, sentence, Values::single(own, peer), Some(deficit));
        }
    }
    if let (Some(own), Some(peer)) = (own.link_width, peer.link_width) {
        let deficit = if own < peer { Some(Deficit::Loss) } else { None };
        if own != peer {
            let sentence = format!("{LINK_WIDTH} is {own}, not {peer}");
            add(LINK_WIDTH, sentence, Values::single(own, peer), deficit);
        }
    }
    all
}

impl Mismatch {
    fn new(
        property: &'static Property,
        detail: Detail,
        sides: [&dyn Properties; 2],
        is_cpu: bool,
    ) -> Mismatch {
        let [actual, expected] = sides.map(|side| side.shown(property));
        let key = property.name;
        let (sentence, values, merit) = match detail {
            Detail::Value { old, new } => {
                let (is, not) = (word(property, actual, &new), word(property, expected, &old));
                let json = |shown| serde_json::to_value(shown).unwrap_or_default();
                let values = Values::single(json(new), json(old));
                (format!("{key} is {is}, not {not}"), values, merit(property, actual, expected))
            }
            Detail::Members { added, removed } => {
                let [added, removed] = [added, removed]
                    .map(|members| Vec::from_iter(members.iter().map(ToString::to_string)));
                let (gained, lost) = (added.join(", "), removed.join(", "));
                let (sentence, merit) = match (added.is_empty(), removed.is_empty()) {
                    (true, _) => (format!("{key} lacks {lost}"), Ordering::Less),
                    (_, true) => (format!("{key} also has {gained}"), Ordering::Greater),
                    _ => (format!("{key} lacks {lost} and also has {gained}"), Ordering::Equal),
                };
                (sentence, Values::Members { added, removed }, merit)
            }
        };
        let deficit = deficit(property, merit, is_cpu);
        Mismatch { key, property: Some(property), sentence, values, cause: None, deficit }
    }

    /// Whether it is to be expected where `cause` differs.
    fn follows(&self, cause: &Property, is_cpu: bool) -> bool {
        let Some(property) = self.property else { return false };
        let (is_one_sided, numbers) = match &self.values {
            Values::Single { actual, expected } => {
                (actual.is_null() || expected.is_null(), actual.as_u64().zip(expected.as_u64()))
            }
            Values::Members { .. } => (false, None),
        };
        let is_memory = *property == *key::CL_DEVICE_GLOBAL_MEM_SIZE;
        if property == cause {
            false
        } else if *cause == *key::CL_DRIVER_VERSION {
            // A driver may change anything but what the device is made of. The share of the host's
            // memory that a CPU offers is its driver's choice too.
            if is_memory {
                return is_cpu || numbers.is_none_or(|(a, b)| jitter::is_same_size(a, b));
            }
            let is_hardware = *property == *key::CL_DEVICE_ERROR_CORRECTION_SUPPORT
                || *property == *key::CL_DEVICE_MAX_COMPUTE_UNITS;
            is_one_sided || !is_hardware
        } else if *cause == *key::CL_DEVICE_ERROR_CORRECTION_SUPPORT {
            // On many cards, ECC takes a part of the memory.
            is_memory || jitter::follows_memory(property) || *property == *key::CL_DEVICE_NAME
        } else if *cause == *key::CL_DEVICE_EXTENSIONS {
            is_one_sided || property.name.contains("_EXTENSIONS")
        } else if *cause == *key::CL_DEVICE_GLOBAL_MEM_SIZE {
            jitter::follows_memory(property)
        } else {
            // Caches and the limits on sub-groups and sub-devices grow with the compute units.
            *cause == *key::CL_DEVICE_MAX_COMPUTE_UNITS && numbers.is_some() && !is_memory
        }
    }
}

/// `merit` is `Less` if the device has less than its peer, and `Equal` if neither has more.
fn deficit(property: &Property, merit: Ordering, is_cpu: bool) -> Option<Deficit> {
    // A watchdog says that a screen is attached. Boards of one model are sold with several clocks.
    if *property == *key::CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV || merit == Ordering::Equal {
        Some(Deficit::Unlike)
    } else if merit == Ordering::Greater {
        None
    } else if *property == *key::CL_DEVICE_MAX_CLOCK_FREQUENCY {
        Some(Deficit::Unlike)
    } else if *property == *key::CL_DRIVER_VERSION {
        Some(Deficit::OlderDriver)
    } else if *property == *key::CL_DEVICE_ERROR_CORRECTION_SUPPORT {
        Some(Deficit::Fault)
    } else if is_cpu {
        Some(Deficit::Lag)
    } else {
        Some(Deficit::Loss)
    }
}

fn word(property: &Property, value: Option<&Value>, shown: &Option<ShownAnswer>) -> String {
    match (value, shown) {
        (Some(Value::Bool(truth)), _) => truth.to_string(),
        // Sizes that differ by more than their jitter differ when they are rounded, too.
        (Some(value), _) if jitter::position(property).is_some() => inline::brief(property, value),
        (_, None) => "absent".into(),
        (_, Some(shown)) if shown.text.is_empty() => "empty".into(),
        (_, Some(shown)) => shown.text.clone(),
    }
}

fn merit(property: &Property, actual: Option<&Value>, expected: Option<&Value>) -> Ordering {
    match (actual, expected) {
        (Some(Value::Bool(a)), Some(Value::Bool(b))) => a.cmp(b),
        (Some(Value::Number(a)), Some(Value::Number(b))) => a.cmp(b),
        (Some(Value::Version(a)), Some(Value::Version(b))) => a.cmp(b),
        (Some(Value::Text(a)), Some(Value::Text(b))) if *property == *key::CL_DRIVER_VERSION => {
            numbers_in(a).cmp(numbers_in(b))
        }
        _ => actual.is_some().cmp(&expected.is_some()),
    }
}

/// The numbers in a text, by which versions are ordered.
fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}
