//! The rule for a host that no other is like. Only its own cards can show what each should be.

use super::{FleetRule, Objection};
use crate::analysis::fleet::circle;
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::lineup::{Lineup, State};
use crate::analysis::fleet::mismatch::{Deficit, Mismatch};
use crate::analysis::fleet::survey::FleetSurvey;
use crate::analysis::fleet::vote::Grade;
use crate::model::sorting::StableSort;
use std::rc::Rc;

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
    runs.stable_sort_by_key(|run| std::cmp::Reverse(run.len()));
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
