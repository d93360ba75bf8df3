//! The rules for what a host's devices say, beside devices of the same model.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, Bond, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::lineup::{Lineup, LineupComparison, State};
use crate::analysis::fleet::mismatch::{Deficit, Mismatch, Values};
use crate::analysis::fleet::survey::FleetSurvey;
use crate::analysis::fleet::vote::{Grade, Tally, are_few};
use std::collections::HashMap;
use std::rc::Rc;

pub const OLDER_DRIVER: FleetRule =
    FleetRule::new("older-driver", "Its driver is older than most peers'.", older_driver)
        .asking("Is its upgrade still to come?")
        .settled_by_plan();

fn older_driver<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut users: HashMap<_, usize> = HashMap::new();
    for host in &survey.standing {
        let mut drivers = Vec::from_iter(host.lineup.states.iter().map(|state| state.driver()));
        drivers.sort_unstable();
        drivers.dedup();
        for driver in drivers {
            *users.entry(driver).or_default() += 1;
        }
    }
    let mut objections = deficits(survey, &|deficit| deficit == Deficit::OlderDriver);
    for objection in &mut objections {
        // The last of one series is not left behind while much of the fleet still has its driver.
        let users = users.get(&older_version(objection)).copied().unwrap_or(0);
        if !are_few(users, survey.standing.len() - users) {
            objection.grade = Grade::Undecided;
        }
    }
    objections
}

fn older_version<'a>(objection: &'a Objection) -> Option<&'a str> {
    match objection.differences.first()?.values.as_ref()? {
        Values::Single { actual, .. } => Some(actual.as_str()?.trim()),
        Values::Members { .. } => None,
    }
}

pub const PROPERTY: FleetRule = FleetRule::new(
    "property",
    "A device differs from its peers in a property, its VBIOS or its link.",
    property,
)
.asking("Is it meant to differ so?")
.settled_by_plan();

fn property<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    deficits(survey, &|deficit| deficit != Deficit::OlderDriver)
}

/// One property of one model, in which a group falls short of some peer.
struct Respect<'a> {
    state: &'a State,
    key: &'static str,
    deficit: Deficit,
}

impl Respect<'_> {
    fn covers(&self, state: &State, key: &str) -> bool {
        self.key == key && self.state.model == state.model
    }
}

fn deficits<'a>(survey: &FleetSurvey<'a>, wanted: &dyn Fn(Deficit) -> bool) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for circle in circle::all(survey) {
        for group in &circle.groups {
            let peers = circle.peers_of(group, survey.comparer);
            for respect in respects(&peers) {
                // Only hosts that are built alike have a reason to have the same CPU or memory.
                let is_judged = if respect.state.is_cpu {
                    matches!(circle.bond, Bond::Line | Bond::Series)
                } else {
                    survey.compares(group.hosts[0], respect.key)
                };
                if is_judged && wanted(respect.deficit) {
                    objections.extend(judge(&circle, group, &peers, &respect));
                }
            }
        }
    }
    objections
}

fn respects<'a>(peers: &'a [(&AlikeHosts, LineupComparison)]) -> Vec<Respect<'a>> {
    let mut all: Vec<Respect> = Vec::new();
    for (state, mismatch) in peers.iter().flat_map(|(_, comparison)| comparison.mismatches()) {
        let (Some(deficit), None) = (mismatch.deficit, mismatch.cause) else { continue };
        let key = mismatch.key;
        if !all.iter().any(|known| known.covers(state, key) && known.deficit == deficit) {
            all.push(Respect { state, key, deficit });
        }
    }
    all
}

fn judge<'a>(
    circle: &Circle,
    group: &AlikeHosts<'a>,
    peers: &[(&AlikeHosts, LineupComparison)],
    respect: &Respect,
) -> Vec<Objection<'a>> {
    // A chassis for more cards may give each a narrower link, and needs more memory.
    let depends_on_build = !matches!(respect.deficit, Deficit::Fault | Deficit::OlderDriver);
    let mut tally = Tally::of(group);
    let mut example = None;
    for (peer, comparison) in peers {
        if depends_on_build && !comparison.of_class(false).has_same_devices() {
            continue;
        }
        let found = comparison.mismatches().filter(|(state, it)| respect.covers(state, it.key));
        let found: Vec<&Mismatch> = found.map(|(_, mismatch)| mismatch).collect();
        if found.iter().any(|mismatch| mismatch.cause.is_some()) {
            // The peer differs for another reason, so it has no say.
        } else if found.iter().any(|mismatch| mismatch.deficit == Some(respect.deficit)) {
            tally.ahead.push(peer);
            example.get_or_insert(comparison);
        } else if !found.is_empty() {
            tally.behind += peer.hosts.len();
        } else if peer.lineup.shows(respect.state, respect.key) {
            tally.level += peer.hosts.len();
        }
    }
    let Some(comparison) = example else { return Vec::new() };

    let is_told = |state: &State, it: &Mismatch| respect.covers(state, it.cause.unwrap_or(it.key));
    let mut objections = Vec::new();
    for host in &group.hosts {
        if let Some(grade) = tally.weigh(respect.deficit, circle, host) {
            let differences = Difference::of_properties(host, comparison, &is_told);
            objections.push(Objection { host, grade, differences, is_tie: tally.is_tie() });
        }
    }
    objections
}

pub const UNEVEN_CARDS: FleetRule = FleetRule::new(
    "uneven-cards",
    "In a host like no other, one card has less than the rest.",
    uneven_cards,
)
.asking("Are its cards meant to differ?")
.settled_by_plan();

fn uneven_cards<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for group in circle::groups(&survey.standing) {
        let [host] = group.hosts[..] else { continue };
        let comparison = survey.comparer.compare(&host.lineup, &evened(&host.lineup));
        for (deficit, grade) in [(Deficit::Fault, Grade::Odd), (Deficit::Loss, Grade::Undecided)] {
            // The slots of one board differ by design, so only peers can tell of a link.
            let is_told = |_: &State, it: &Mismatch| {
                it.deficit == Some(deficit) && it.cause.is_none() && it.property.is_some()
            };
            let differences = Difference::of_properties(host, &comparison, &is_told);
            let is_settled = grade == Grade::Undecided && host.has_standard();
            if !differences.is_empty() && !is_settled && host.examples.is_empty() {
                objections.push(Objection::new(host, grade, differences));
            }
        }
    }
    objections
}

/// The lineup as it would be if each card were like the most common of its model in the same host.
fn evened(lineup: &Lineup) -> Lineup {
    let mut runs: Vec<_> = lineup.states.chunk_by(Rc::ptr_eq).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let usual = |state: &Rc<State>| {
        let commonest = runs.iter().map(|run| &run[0]).find(|other| other.model == state.model);
        match commonest {
            Some(commonest) if state.model.is_known() => Rc::clone(commonest),
            _ => Rc::clone(state),
        }
    };
    let states = lineup.states.iter().map(usual).collect();
    Lineup { states, partitioning: String::new(), ..*lineup }
}
