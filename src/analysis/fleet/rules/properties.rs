//! The rules for what a host's devices say, beside devices of the same model.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle::{self, AlikeHosts, Bond, Circle};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::lineup::{LineupComparison, State};
use crate::analysis::fleet::mismatch::{Deficit, Mismatch};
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
    let all = survey.standing.len();
    let mut objections = Vec::new();
    for (state, mut objection) in deficits(survey, |deficit| deficit == Deficit::OlderDriver) {
        // The last of one series is not left behind while much of the fleet still has its driver.
        let users = users[&state.driver()];
        if !are_few(users, all - users, all) {
            objection.grade = Grade::Undecided;
        }
        objections.push(objection);
    }
    objections
}

pub const PROPERTY: FleetRule = FleetRule::new(
    "property",
    "A device differs from its peers in a property, its VBIOS or its link.",
    property,
)
.asking("Is it meant to differ so?")
.settled_by_plan();

fn property<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let found = deficits(survey, |deficit| deficit != Deficit::OlderDriver);
    found.into_iter().map(|(_, objection)| objection).collect()
}

/// One property of one model, in which a group falls short of some peer.
struct Respect<'a> {
    state: &'a Rc<State>,
    key: &'static str,
    deficit: Deficit,
}

impl Respect<'_> {
    fn covers(&self, state: &State, key: &str) -> bool {
        self.key == key && self.state.model == state.model
    }
}

/// Each objection comes with the device that it is about.
fn deficits<'a>(
    survey: &FleetSurvey<'a>,
    wanted: fn(Deficit) -> bool,
) -> Vec<(Rc<State>, Objection<'a>)> {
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
                    for objection in judge(&circle, group, &peers, &respect) {
                        objections.push((Rc::clone(respect.state), objection));
                    }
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
        if depends_on_build && !comparison.of_gpus().has_same_devices() {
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
