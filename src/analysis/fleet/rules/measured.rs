//! The rule for the devices that `bench` measured to be well behind the others of their model.

use super::{FleetRule, Objection};
use crate::analysis::fleet::difference::{Difference, SlowFigure};
use crate::analysis::fleet::lineup::State;
use crate::analysis::fleet::model::Model;
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::Grade;
use crate::model::catalog::{Property, Unit, key};
use crate::model::sorting::StableSort;
use std::collections::HashMap;

pub const SLOW: FleetRule =
    FleetRule::new("slow", "A figure of `bench` is well behind the median of its model.", slow);

fn slow<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    // A build is the hosts that have the same devices, and the same lines of the plan.
    let mut builds = HashMap::new();
    let mut hosts = Vec::new();
    for &host in &survey.standing {
        let mut models = Vec::from_iter(host.lineup.states.iter().map(|state| &state.model));
        models.sort_unstable();
        let next = builds.len();
        hosts.push((host, Some(*builds.entry((models, &host.plan_lines)).or_insert(next))));
    }
    let known_good = Standards::of(survey.examples.iter().map(|host| (host, None)));
    let of_fleet = Standards::of(hosts.iter().copied());

    let mut objections = Vec::new();
    for (host, build) in hosts {
        let has_known_good = !host.examples.is_empty() && !known_good.values.is_empty();
        let standards = if has_known_good { &known_good } else { &of_fleet };
        let mut differences = standards.judge(host, build);
        differences.retain(|it| it.property.is_none_or(|key| survey.compares(host, key)));
        if !differences.is_empty() {
            objections.push(Objection::new(host, Grade::Odd, differences));
        }
    }
    objections
}

/// With so many hosts, a build sets its own standard for what depends on the host.
const OWN_STANDARD: usize = 3;

/// How a figure is judged.
struct FigureLimit {
    /// A device is odd below this share of the median. For latency it is the other way round.
    share: f64,
    /// It depends on the board and the processor too, and on the slot.
    depends_on_host: bool,
}

fn limit(property: &Property, is_cpu: bool) -> FigureLimit {
    let transfers: [&Property; 2] =
        [&key::MEASURED_HOST_TO_DEVICE_BANDWIDTH, &key::MEASURED_DEVICE_TO_HOST_BANDWIDTH];
    // Other programs use a CPU too, so its figures vary more.
    let (share, depends_on_host) = match property.unit {
        Unit::Nanoseconds => (if is_cpu { 0.25 } else { 0.5 }, true),
        // The width and speed of a link are read, and have no noise.
        Unit::None | Unit::TransfersPerSecond => (1.0, true),
        _ if is_cpu => (0.6, true),
        _ if transfers.contains(&property) => (0.75, true),
        _ => (0.85, false),
    };
    FigureLimit { share, depends_on_host }
}

fn is_latency(property: &Property) -> bool {
    property.unit == Unit::Nanoseconds
}

/// One figure of one model. Processors and partitions of one name differ in their compute units.
type ModelFigure<'a> = (&'a Model, Option<u64>, &'static str);

/// A build, and a device's rank within a host of that build.
type BuildSlot = (usize, usize);

/// The figures of one property, for a host's devices of one model.
struct Readings<'a> {
    subject: ModelFigure<'a>,
    property: &'static Property,
    state: &'a State,
    /// With the position of each device, the worst first.
    values: Vec<(Option<u64>, usize)>,
}

fn readings(host: &FleetHost) -> Vec<Readings<'_>> {
    let mut all: Vec<Readings> = Vec::new();
    for (position, (card, state)) in
        host.snapshot.devices.iter().zip(&host.lineup.states).enumerate()
    {
        if state.model.name.is_none() {
            continue;
        }
        for &(property, value) in &card.measurements {
            let subject = (&state.model, state.compute_units(), property.name);
            match all
                .iter_mut()
                .find(|readings| readings.property == property && readings.subject == subject)
            {
                Some(readings) => readings.values.push((value, position)),
                None => {
                    all.push(Readings { subject, property, state, values: vec![(value, position)] })
                }
            }
        }
    }
    for readings in &mut all {
        readings
            .values
            .stable_sort_by_key(|(value, _)| value.map(|value| goodness(readings.property, value)));
    }
    all
}

/// Turns a figure so that more is better. Doing that twice gives the figure back.
fn goodness(property: &Property, value: u64) -> u64 {
    if is_latency(property) { u64::MAX - value } else { value }
}

/// The medians of a fleet.
#[derive(Default)]
struct Standards<'a> {
    /// By subject; and also by build and rank within the host, since its slots may differ by design.
    values: HashMap<(ModelFigure<'a>, Option<BuildSlot>), Vec<u64>>,
}

impl<'a> Standards<'a> {
    /// Takes each host with its build, if builds are to count.
    fn of(hosts: impl Iterator<Item = (&'a FleetHost, Option<usize>)>) -> Standards<'a> {
        let mut standards = Standards::default();
        for (host, build) in hosts {
            for Readings { subject, property, values, .. } in readings(host) {
                for (rank, (value, _)) in values.into_iter().enumerate() {
                    let value = value.map(|value| goodness(property, value));
                    standards.values.entry((subject, None)).or_default().extend(value);
                    if let Some(build) = build {
                        standards
                            .values
                            .entry((subject, Some((build, rank))))
                            .or_default()
                            .extend(value);
                    }
                }
            }
        }
        for values in standards.values.values_mut() {
            values.sort_unstable();
        }
        standards
    }

    fn judge(&self, host: &'a FleetHost, build: Option<usize>) -> Vec<Difference> {
        let mut differences = Vec::new();
        for Readings { subject, property, state, values } in readings(host) {
            let FigureLimit { share, depends_on_host } = limit(property, state.is_cpu);
            let mut behind = Vec::new();
            for (rank, (value, position)) in values.into_iter().enumerate() {
                let of_build =
                    build.and_then(|build| self.values.get(&(subject, Some((build, rank)))));
                let of_build = of_build.filter(|all| depends_on_host && all.len() >= OWN_STANDARD);
                let all = of_build.or_else(|| self.values.get(&(subject, None)));
                // Of two in the middle, this is the better.
                let Some(&middle) = all.and_then(|all| all.get(all.len() / 2)) else { continue };
                let median = goodness(property, middle);
                let is_behind = |value: u64| {
                    let (low, high) =
                        if is_latency(property) { (median, value) } else { (value, median) };
                    (low as f64) < high as f64 * share
                };
                if value.is_none_or(is_behind) {
                    behind.push((position, SlowFigure { property, actual: value, median }));
                }
            }
            if !behind.is_empty() {
                differences.push(Difference::of_figures(host, &behind));
            }
        }
        differences
    }
}
