//! The rules that hold a host to what the user said that it should have.

use super::{FleetRule, Objection};
use crate::analysis::fleet::difference::Difference;
use crate::analysis::fleet::survey::FleetSurvey;
use crate::analysis::fleet::vote::Grade;

pub const UNPLANNED: FleetRule =
    FleetRule::new("unplanned", "No line of the --plan covers the host.", unplanned);

fn unplanned<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    if survey.terms.plan.is_some() {
        for host in survey.standing.iter().filter(|host| host.plan_lines.is_empty()) {
            let message = "no line of the plan covers it".into();
            objections.push(Objection::to_report(host, Grade::Odd, message));
        }
    }
    objections
}

pub const PLAN: FleetRule =
    FleetRule::new("plan", "The host does not meet its line of the --plan.", plan)
        .asking("What does its whole report say?");

fn plan<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for host in &survey.standing {
        for breach in &host.snapshot.breaches {
            let grade = if breach.not_shown { Grade::Undecided } else { Grade::Odd };
            objections.push(Objection::new(host, grade, vec![Difference::of_breach(breach)]));
        }
    }
    objections
}

pub const EXPECT: FleetRule =
    FleetRule::new("expect", "The host matches no --expect report that is for it.", expect);

fn expect<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for host in &survey.standing {
        let examples = host.examples.iter().map(|&position| &*survey.examples[position].lineup);
        let compared = examples.map(|good| (good, survey.comparer.compare(&host.lineup, good)));
        let Some((good, comparison)) = compared.min_by_key(|(_, it)| it.distance()) else {
            continue;
        };
        if !comparison.is_empty() {
            let differences = Difference::all(host, good, &comparison);
            objections.push(Objection::new(host, Grade::Odd, differences));
        }
    }
    objections
}
