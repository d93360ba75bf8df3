//! Puts the rules into words, for `--rules` and for `explain`.

use super::rule::{Clause, Demand};
use super::rules;
use crate::model::catalog::Property;

pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    rules::all().iter().map(|rule| rule.id.as_str())
}

/// One sentence for each clause of the rule, which starts with its severity.
pub fn describe_rule(id: &str) -> Option<Vec<String>> {
    let rule = rules::find(id)?;
    let sentence = |clause: &Clause| format!("{}: {}", clause.severity, describe_clause(clause));
    Some(rule.clauses.iter().map(sentence).collect())
}

/// The least that the property may be, for each version and profile, with the id of the rule that
/// says so: `at least 16384 (before OpenCL 1.1, FULL_PROFILE)`.
pub fn minimums(property: &Property) -> Vec<(&'static str, String)> {
    let mut minimums = Vec::new();
    for rule in rules::all() {
        for clause in &rule.clauses {
            let Demand::Fact(fact) = &clause.demand else { continue };
            if fact.property != property {
                continue;
            }
            if let Some(least) = fact.as_minimum() {
                let limits = clause.applies_to.versions_and_profile();
                let text = format!("{least}{}{limits}", clause.conditions());
                minimums.push((rule.id.as_str(), text));
            }
        }
    }
    minimums
}

/// The whole clause as a sentence, with its place in the specification.
pub(super) fn describe_clause(clause: &Clause) -> String {
    let limits = clause.applies_to.limits();
    let mut sentence = format!("{} {}{limits}", clause.topic(), clause.requirement());
    if let Some(accepted) = clause.suite_condition() {
        sentence += &format!("; an error unless {accepted}");
    }
    format!("{sentence}. See {}", clause.place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::key::{CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_NAME};

    #[test]
    fn a_limit_has_a_minimum_for_each_version_and_profile() {
        let all = minimums(&CL_DEVICE_LOCAL_MEM_SIZE);
        assert_eq!(all.len(), 3);
        assert_eq!(
            all[0],
            ("min-local-mem-size", "at least 16384 (before OpenCL 1.1, FULL_PROFILE)".into())
        );
        assert!(minimums(&CL_DEVICE_NAME).is_empty());
    }

    #[test]
    fn every_id_and_no_other_is_described() {
        assert!(rule_ids().all(|id| describe_rule(id).is_some_and(|lines| !lines.is_empty())));
        assert_eq!(describe_rule("min-local"), None);
    }
}
