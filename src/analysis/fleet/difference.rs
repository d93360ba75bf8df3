//! One way in which a host is not fine. The fields of [`Difference`] are its JSON.

use super::jitter;
use super::lineup::{Lineup, LineupComparison, State};
use super::mismatch::{Mismatch, Values};
use super::survey::FleetHost;
use crate::analysis::host_plan::PlanBreach;
use crate::format::inline;
use crate::model::catalog::{Property, key};
use crate::model::sorting::StableSort;
use crate::model::text::count;
use crate::model::value::Value;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "lowercase")]
pub enum DifferenceType {
    Report,
    Card,
    Count,
    Property,
    Measurement,
}

#[derive(Serialize)]
pub struct Difference {
    #[serde(rename = "type")]
    pub topic: DifferenceType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    /// It does not say which device, unless it is a count.
    pub message: String,
    #[serde(flatten)]
    pub subject: Option<AffectedDevices>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<&'static str>,
    #[serde(flatten)]
    pub values: Option<Values>,
    #[serde(rename = "side_effect", skip_serializing_if = "std::ops::Not::not")]
    pub is_side_effect: bool,
    #[serde(skip)]
    pub figures: Vec<SlowFigure>,
}

/// A measurement that is behind.
#[derive(Clone, Copy)]
pub struct SlowFigure {
    pub property: &'static Property,
    /// `None` if `bench` got none.
    pub actual: Option<u64>,
    pub median: u64,
}

impl SlowFigure {
    /// Takes at least one, all of the same property, and gives their range.
    pub fn sentence(figures: &[SlowFigure]) -> String {
        let property = figures[0].property;
        let range = |value: fn(&SlowFigure) -> Option<u64>| {
            let word = |number: Option<u64>| {
                number.map_or("missing".into(), |number| {
                    inline::brief(property, &Value::Number(number))
                })
            };
            let values = || figures.iter().map(value);
            let (low, high) = (word(values().min().flatten()), word(values().max().flatten()));
            if low == high { low } else { format!("{low} to {high}") }
        };
        format!(
            "{} is {}, not {}",
            property.name,
            range(|one| one.actual),
            range(|one| Some(one.median))
        )
    }
}

/// Devices of one model.
#[derive(PartialEq, Serialize)]
pub struct AffectedDevices {
    pub device: String,
    platform: Option<String>,
    /// `P:D` of each.
    pub ids: Vec<String>,
    /// How many of the model the host has.
    #[serde(skip)]
    pub total: usize,
}

impl AffectedDevices {
    fn new(host: &FleetHost, state: &State, positions: &[usize]) -> AffectedDevices {
        let mut ids: Vec<_> = positions.iter().map(|&at| host.snapshot.devices[at].id).collect();
        ids.sort_unstable();
        AffectedDevices {
            device: state.label.clone(),
            platform: state.model.platform.clone(),
            ids: ids.iter().map(ToString::to_string).collect(),
            total: host.lineup.positions_like(state).count(),
        }
    }
}

impl Difference {
    pub fn new(topic: DifferenceType, message: String) -> Difference {
        Difference {
            topic,
            rule: None,
            message,
            subject: None,
            property: None,
            values: None,
            is_side_effect: false,
            figures: Vec::new(),
        }
    }

    pub fn of_report(message: String) -> Difference {
        Difference::new(DifferenceType::Report, message)
    }

    pub fn of_count(message: String, actual: usize, expected: usize) -> Difference {
        let values = Some(Values::single(actual, expected));
        Difference { values, ..Difference::new(DifferenceType::Count, message) }
    }

    pub fn of_breach(breach: &PlanBreach) -> Difference {
        Difference::of_count(breach.message.clone(), breach.actual, breach.expected)
    }

    /// Each way is empty for cards that are whole.
    pub fn of_partitioning(actual: &str, expected: &str) -> Difference {
        let [actual, expected] =
            [actual, expected].map(|way| if way.is_empty() { "none" } else { way });
        let message = format!("partition is {actual}, not {expected}");
        Difference {
            property: Some("partition"),
            values: Some(Values::single(actual, expected)),
            ..Difference::new(DifferenceType::Property, message)
        }
    }

    /// One for each model that has a device which says that it is not available.
    pub fn of_unavailable(host: &FleetHost) -> Vec<Difference> {
        let states = &host.lineup.states;
        let mut positions = Vec::from_iter(0..states.len());
        positions.retain(|&at| states[at].properties().available.value() == Some(&false));
        positions.stable_sort_by_key(|&at| &states[at].model);
        let name = key::CL_DEVICE_AVAILABLE.name;
        let of_model = |same: &[usize]| Difference {
            subject: Some(AffectedDevices::new(host, &states[same[0]], same)),
            property: Some(name),
            values: Some(Values::single(false, true)),
            ..Difference::new(DifferenceType::Property, format!("{name} is false, not true"))
        };
        positions.chunk_by(|&a, &b| states[a].model == states[b].model).map(of_model).collect()
    }

    /// `comparison` is that of the host with `peer`.
    pub fn all(host: &FleetHost, peer: &Lineup, comparison: &LineupComparison) -> Vec<Difference> {
        let mut all = Difference::of_counts(host, peer, comparison);
        all.extend(Difference::of_properties(host, comparison, &|_, _| true));
        all
    }

    pub fn of_counts(
        host: &FleetHost,
        peer: &Lineup,
        comparison: &LineupComparison,
    ) -> Vec<Difference> {
        let own = &host.lineup;
        let all_states = || own.states.iter().chain(&peer.states);
        let mut states: Vec<_> = comparison.lacking.iter().chain(&comparison.surplus).collect();
        states.stable_sort_by_key(|state| (state.is_cpu, &state.label, &state.model));
        states.dedup_by(|one, other| one.may_be(other));
        if !states.is_empty() && all_states().any(|state| state.model.name.is_none()) {
            let (actual, expected) = (own.states.len(), peer.states.len());
            let message = format!("{}, not {expected}", count(actual, "device"));
            return vec![Difference::of_count(message, actual, expected)];
        }
        let mut differences = Vec::new();
        for state in states {
            let positions = Vec::from_iter(own.positions_like(state));
            let (actual, expected) = (positions.len(), peer.positions_like(state).count());
            let is_namesake =
                |other: &Rc<State>| other.label == state.label && !other.may_be(state);
            let device = match &state.model.platform {
                Some(name) if all_states().any(is_namesake) => format!("{} ({name})", state.label),
                _ => state.label.clone(),
            };
            let message = format!("{actual} x {device}, not {expected}");
            let subject = Some(AffectedDevices::new(host, state, &positions));
            differences.push(Difference { subject, ..Self::of_count(message, actual, expected) });
        }
        differences
    }

    /// The mismatches that `is_told` picks. Cards of one model that differ alike share a difference.
    pub fn of_properties(
        host: &FleetHost,
        comparison: &LineupComparison,
        is_told: &dyn Fn(&State, &Mismatch) -> bool,
    ) -> Vec<Difference> {
        let mut shared: Vec<(&State, &Mismatch, Vec<usize>)> = Vec::new();
        for changed in &comparison.changed {
            for mismatch in changed.mismatches.iter().filter(|it| is_told(&changed.state, it)) {
                let same = shared.iter_mut().find(|(state, other, _)| {
                    other.sentence == mismatch.sentence && state.model == changed.state.model
                });
                match same {
                    Some((_, _, positions)) => positions.push(changed.position),
                    None => shared.push((&changed.state, mismatch, vec![changed.position])),
                }
            }
        }
        let mut differences = Vec::new();
        for (state, mismatch, positions) in shared {
            let mut values = mismatch.values.clone();
            // The mismatch has the median of all hosts that differ in this way.
            let numbers = &host.snapshot.devices[positions[0]].numbers;
            let own = mismatch.property.and_then(jitter::position).and_then(|at| numbers[at]);
            if let (Some(own), Values::Single { actual, .. }) = (own, &mut values) {
                *actual = own.into();
            }
            differences.push(Difference {
                subject: Some(AffectedDevices::new(host, state, &positions)),
                property: Some(mismatch.key),
                values: Some(values),
                is_side_effect: mismatch.cause.is_some(),
                ..Difference::new(DifferenceType::Property, mismatch.sentence.clone())
            });
        }
        differences
    }

    /// Takes the position and the figure of each device of one model that is behind in one way.
    pub fn of_figures(host: &FleetHost, behind: &[(usize, SlowFigure)]) -> Difference {
        let (positions, figures): (Vec<_>, Vec<_>) = behind.iter().copied().unzip();
        let (state, worst) = (&host.lineup.states[positions[0]], figures[0]);
        Difference {
            subject: Some(AffectedDevices::new(host, state, &positions)),
            property: Some(worst.property.name),
            values: Some(Values::single(worst.actual, worst.median)),
            figures: figures.clone(),
            ..Difference::new(DifferenceType::Measurement, SlowFigure::sentence(&figures))
        }
    }

    /// Whether both are about one property or count of the same devices, or else say the same.
    pub fn is_about_same(&self, other: &Difference) -> bool {
        match (&self.subject, &other.subject) {
            (Some(own), Some(theirs)) => own == theirs && self.property == other.property,
            _ => self.message == other.message,
        }
    }
}
