//! Each rule on both sides of its boundary. All the cases go through one saved report.

use super::cases::{self, Case};
use crate::support::clinfo;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::LazyLock;

struct Outcome {
    case: Case,
    /// What the case's rule found on each side.
    passing: Vec<Value>,
    failing: Vec<Value>,
}

static OUTCOMES: LazyLock<Vec<Outcome>> = LazyLock::new(|| {
    let cases = cases::all();
    let machines = || cases.iter().flat_map(|case| [&case.passes, &case.fails]);
    let report = json!({
        "platforms": machines().map(|one| one.platform.clone()).collect::<Value>(),
        "devices": machines().map(|one| json!({ "online": [one.device] })).collect::<Value>(),
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, report.to_string()).unwrap();
    let path = file.path().to_str().unwrap();
    let result = clinfo(&["lint", "--json", "--load", path]).expect_status(1).json();

    let outcome = |case| Outcome { case, passing: Vec::new(), failing: Vec::new() };
    let mut outcomes: Vec<_> = cases.into_iter().map(outcome).collect();
    for finding in result["findings"].as_array().unwrap() {
        let platform = finding["platform"].as_u64().unwrap() as usize;
        let Outcome { case, passing, failing } = &mut outcomes[platform / 2];
        if finding["rule"] == case.rule {
            [passing, failing][platform % 2].push(finding.clone());
        }
    }
    outcomes
});

fn rules() -> Vec<Value> {
    clinfo(&["lint", "--rules", "--json"]).json()["rules"].as_array().unwrap().clone()
}

#[test]
fn each_rule_fires_on_one_side_only() {
    let mut wrong = Vec::new();
    for Outcome { case, passing, failing } in OUTCOMES.iter() {
        wrong.extend(passing.iter().map(|one| format!("{}\n  {}", case.origin, one["message"])));
        wrong.extend(failing.is_empty().then(|| format!("{}\n  found nothing", case.origin)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_the_test_suite_accepts_is_a_warning() {
    for Outcome { case, failing, .. } in OUTCOMES.iter() {
        if let Some(severity) = &case.severity {
            assert_eq!(failing[0]["severity"], *severity, "{}", case.origin);
        }
    }
}

#[test]
fn each_requirement_of_each_rule_has_a_case() {
    let mut untested = BTreeSet::new();
    for rule in rules() {
        let outcomes = OUTCOMES.iter().filter(|outcome| rule["id"] == outcome.case.rule);
        let fired: Vec<_> = outcomes.flat_map(|outcome| &outcome.failing).collect();
        for clause in rule["clauses"].as_array().unwrap() {
            let about = clause["about"].as_str().unwrap();
            let is_it = |finding: &&Value| {
                finding["requirement"] == clause["requirement"]
                    && (finding["property"] == about || !about.starts_with("CL_"))
            };
            if !fired.iter().any(is_it) {
                untested.insert(format!("{} {about} {}", rule["id"], clause["requirement"]));
            }
        }
    }
    assert!(untested.is_empty(), "{}", Vec::from_iter(untested).join("\n"));
}

#[test]
fn ids_are_unique_and_plain_and_every_clause_has_a_place() {
    let mut seen = BTreeSet::new();
    for rule in rules() {
        let id = rule["id"].as_str().unwrap().to_string();
        assert!(id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')), "{id}");
        let clauses = rule["clauses"].as_array().unwrap();
        assert!(!clauses.is_empty(), "{id}");
        assert!(clauses.iter().all(|clause| clause["specification"] != ""), "{id}");
        assert!(seen.insert(id.clone()), "{id} is there twice");
    }
}
