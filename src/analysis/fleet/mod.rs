//! Gives each host of a fleet a verdict: fine, odd or undecided.
//!
//! Each report is cut down to a `snapshot`, and hosts that say the same share a `lineup`. The
//! `rules` then run in their order on a `survey` of the hosts. A host that no rule finds fault with
//! is fine, and joins a `kind`. The fields of [`Fleet`] are the JSON of `fleet`.

mod circle;
mod difference;
mod jitter;
mod kind;
mod layout;
mod lineup;
pub mod metrics;
mod mismatch;
mod model;
mod names;
mod plan_lines;
pub mod rules;
mod snapshot;
mod survey;
pub mod text;
mod vote;
pub mod written_plan;

pub use snapshot::{Profiles, Snapshot};
pub use survey::Terms;

use difference::Difference;
use kind::HostKind;
use lineup::Comparer;
use rules::{FleetRule, Objection, STAGES};
use serde::Serialize;
use survey::{FleetHost, FleetSurvey};
use vote::Grade;

#[derive(Serialize)]
pub struct Fleet {
    /// How many there are, whatever their verdicts.
    hosts: usize,
    /// The hosts that are fine. The largest kind is the first.
    kinds: Vec<HostKind>,
    /// These two are in the order in which the hosts were given.
    odd: Vec<FlaggedHost>,
    undecided: Vec<FlaggedHost>,
    #[serde(skip)]
    all: Vec<FleetHost>,
    /// Every host was held to a plan or to a known good host.
    #[serde(skip)]
    is_expected: bool,
}

/// A host that is odd or undecided.
#[derive(Serialize)]
struct FlaggedHost {
    host: String,
    /// The first rule that gave it this verdict.
    rule: &'static str,
    /// Its line of the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    differences: Vec<Difference>,
    #[serde(rename = "tie", skip_serializing_if = "std::ops::Not::not")]
    is_tie: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<&'static str>,
    /// The lines of a plan that would make it fine.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    #[serde(skip)]
    position: usize,
    #[serde(skip)]
    grade: Grade,
}

impl Fleet {
    /// `examples` are the reports of known good hosts, in the order of `terms.example_hosts`.
    pub fn judge(hosts: Vec<(String, Snapshot)>, examples: Vec<Snapshot>, terms: &Terms) -> Fleet {
        let (hosts, examples) = survey::prepare(hosts, examples, terms);
        let comparer = Comparer::new(&terms.compared);
        let mut flags: Vec<Option<FlaggedHost>> = hosts.iter().map(|_| None).collect();
        for stage in STAGES {
            // A host that is known to be odd is no evidence of what the others should be.
            let is_odd = |host: &FleetHost| {
                flags[host.position].as_ref().is_some_and(|flag| flag.grade == Grade::Odd)
            };
            let standing = hosts.iter().filter(|host| !is_odd(host)).collect();
            let survey = FleetSurvey {
                hosts: &hosts,
                standing,
                examples: &examples,
                terms,
                comparer: &comparer,
            };
            for rule in stage {
                for objection in (rule.find)(&survey) {
                    record(&mut flags[objection.host.position], rule, objection);
                }
            }
        }

        let fine: Vec<_> = hosts.iter().filter(|host| flags[host.position].is_none()).collect();
        let kinds = kind::sort(&fine, &hosts, &comparer);
        let (odd, undecided) =
            flags.into_iter().flatten().partition(|flag| flag.grade == Grade::Odd);
        let is_expected = terms.plan.is_some() || hosts.iter().all(FleetHost::has_standard);
        Fleet { hosts: hosts.len(), kinds, odd, undecided, all: hosts, is_expected }
    }

    pub fn is_fine(&self) -> bool {
        self.odd.is_empty() && self.undecided.is_empty()
    }

    pub fn odd_hosts(&self) -> impl Iterator<Item = &str> {
        self.odd.iter().map(|odd| odd.host.as_str())
    }
}

/// Adds what a rule found to a host's verdict. Once a host is odd, doubts no longer matter.
fn record(flag: &mut Option<FlaggedHost>, rule: &FleetRule, objection: Objection) {
    let Objection { host, grade, differences, is_tie } = objection;
    if flag.as_ref().is_some_and(|flag| flag.grade < grade) {
        *flag = None;
    }
    let flag = flag.get_or_insert_with(|| FlaggedHost::new(host, rule, grade));
    if flag.grade > grade {
        return;
    }
    flag.is_tie |= is_tie;
    for difference in differences {
        // A host is in several circles, and may fall short in the same way in each.
        if !flag.differences.iter().any(|known| known.is_about_same(&difference)) {
            flag.differences.push(Difference { rule: Some(rule.name), ..difference });
        }
    }
}

impl FlaggedHost {
    fn new(host: &FleetHost, rule: &FleetRule, grade: Grade) -> FlaggedHost {
        let (mut question, mut plan) = (None, None);
        if grade == Grade::Undecided {
            question = Some(rule.question);
            if rule.is_settled_by_plan {
                plan = plan_lines::settling(&[host]);
            }
        }
        FlaggedHost {
            host: host.name.clone(),
            rule: rule.name,
            line: host.plan_lines.first().copied(),
            differences: Vec::new(),
            is_tie: false,
            question,
            plan,
            position: host.position,
            grade,
        }
    }
}
