//! One way in which a host is odd. The fields of [`Difference`] are its JSON.

use super::lineup::{FleetMember, Lineup, LineupComparison, State};
use super::mismatch::{Mismatch, Values};
use super::{jitter, model};
use crate::format::inline;
use crate::model::catalog::Property;
use crate::model::text::count;
use crate::model::value::Value;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Serialize, strum::IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "lowercase")]
pub enum DifferenceType {
    Report,
    Count,
    Property,
    Measurement,
}

#[derive(Serialize)]
pub struct Difference {
    #[serde(rename = "type")]
    pub topic: DifferenceType,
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
#[derive(Serialize)]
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
    fn new(
        member: &FleetMember,
        state: &State,
        positions: impl Iterator<Item = usize>,
    ) -> AffectedDevices {
        let mut ids: Vec<_> = positions.map(|position| member.cards[position].id).collect();
        ids.sort();
        AffectedDevices {
            device: model::label(state.profile.device()),
            platform: state.model.platform.clone(),
            ids: ids.iter().map(ToString::to_string).collect(),
            total: of_model(&member.lineup, state).count(),
        }
    }
}

/// The positions of the devices that are of the same model as `state`.
fn of_model<'a>(lineup: &'a Lineup, state: &'a State) -> impl Iterator<Item = usize> + 'a {
    (0..lineup.states.len()).filter(|&position| lineup.states[position].model.may_be(&state.model))
}

fn single(actual: impl Serialize, expected: impl Serialize) -> Option<Values> {
    Some(Values::Single {
        actual: serde_json::json!(actual),
        expected: serde_json::json!(expected),
    })
}

impl Difference {
    pub fn new(topic: DifferenceType, message: String) -> Difference {
        Difference {
            topic,
            message,
            subject: None,
            property: None,
            values: None,
            is_side_effect: false,
            figures: Vec::new(),
        }
    }

    /// `comparison` is that of the member with `peer`.
    pub fn all(
        member: &FleetMember,
        peer: &Lineup,
        comparison: &LineupComparison,
    ) -> Vec<Difference> {
        let mut all = Difference::of_counts(member, peer, comparison);
        // Cards of one model that differ in the same way share a difference.
        let mut shared: Vec<(&Rc<Mismatch>, Vec<usize>)> = Vec::new();
        let model = |position: usize| &member.lineup.states[position].model;
        for (position, mismatches) in &comparison.changed {
            for mismatch in mismatches.iter() {
                let same = shared.iter_mut().find(|(other, positions)| {
                    other.sentence == mismatch.sentence && model(positions[0]) == model(*position)
                });
                match same {
                    Some((_, positions)) => positions.push(*position),
                    None => shared.push((mismatch, vec![*position])),
                }
            }
        }
        all.extend(
            shared
                .into_iter()
                .map(|(mismatch, positions)| Difference::of_property(member, mismatch, positions)),
        );
        all
    }

    fn of_counts(
        member: &FleetMember,
        peer: &Lineup,
        comparison: &LineupComparison,
    ) -> Vec<Difference> {
        let own = &member.lineup;
        let lacking = comparison.lacking.iter().map(|&position| &peer.states[position]);
        let surplus = comparison.surplus.iter().map(|&position| &own.states[position]);
        let mut states: Vec<_> = lacking.chain(surplus).collect();
        states.sort_by_key(|state| (state.is_cpu, &state.model));
        states.dedup_by_key(|state| &state.model);
        let is_unnamed = |state: &Rc<State>| state.model.name.is_none();
        if !states.is_empty() && own.states.iter().chain(&peer.states).any(is_unnamed) {
            let (actual, expected) = (own.states.len(), peer.states.len());
            let message = format!("{}, not {expected}", count(actual, "device"));
            return vec![Difference {
                values: single(actual, expected),
                ..Difference::new(DifferenceType::Count, message)
            }];
        }
        let of_state = |state: &Rc<State>| {
            let subject = AffectedDevices::new(member, state, of_model(own, state));
            let (actual, expected) = (subject.total, of_model(peer, state).count());
            let has_namesake = own.states.iter().chain(&peer.states).any(|other| {
                model::label(other.profile.device()) == subject.device
                    && !other.model.may_be(&state.model)
            });
            let platform = subject.platform.iter().filter(|_| has_namesake);
            let device: String =
                platform.fold(subject.device.clone(), |device, name| format!("{device} ({name})"));
            let message = format!("{actual} x {device}, not {expected}");
            Difference {
                subject: Some(subject),
                values: single(actual, expected),
                ..Difference::new(DifferenceType::Count, message)
            }
        };
        states.into_iter().map(of_state).collect()
    }

    fn of_property(member: &FleetMember, mismatch: &Mismatch, positions: Vec<usize>) -> Difference {
        let (first, mut values) = (positions[0], mismatch.values.clone());
        // The mismatch has the median of all hosts that are odd in this way.
        let own =
            jitter::position(mismatch.property).and_then(|at| member.cards[first].numbers[at]);
        if let (Some(own), Values::Single { actual, .. }) = (own, &mut values) {
            *actual = own.into();
        }
        Difference {
            subject: Some(AffectedDevices::new(
                member,
                &member.lineup.states[first],
                positions.into_iter(),
            )),
            property: Some(mismatch.property.name),
            values: Some(values),
            is_side_effect: mismatch.is_side_effect,
            ..Difference::new(DifferenceType::Property, mismatch.sentence.clone())
        }
    }

    /// Takes the position and the figure of each device of one model that is behind in one way.
    pub fn of_figures(member: &FleetMember, behind: &[(usize, SlowFigure)]) -> Difference {
        let (positions, figures): (Vec<_>, Vec<_>) = behind.iter().copied().unzip();
        let (state, worst) = (&member.lineup.states[positions[0]], figures[0]);
        Difference {
            subject: Some(AffectedDevices::new(member, state, positions.into_iter())),
            property: Some(worst.property.name),
            values: single(worst.actual, worst.median),
            figures: figures.clone(),
            ..Difference::new(DifferenceType::Measurement, SlowFigure::sentence(&figures))
        }
    }
}
