//! The argument of `--allow`: a rule, or a rule for one property.

use super::describe::rule_ids;
use super::rule::Rule;
use super::rules;
use crate::model::catalog::{self, Property};
use crate::model::text::did_you_mean;

/// The findings that the user accepts. It is typed as `ID` or `ID:PROPERTY`.
#[derive(Clone)]
pub struct Allowance {
    pub(super) rule: &'static Rule,
    property: Option<&'static Property>,
}

impl Allowance {
    pub(super) fn accepts(&self, rule: &Rule, property: &Property) -> bool {
        self.rule.id == rule.id && self.property.is_none_or(|only| only == property)
    }
}

impl std::str::FromStr for Allowance {
    type Err = String;

    fn from_str(typed: &str) -> Result<Allowance, String> {
        let Some((id, name)) = typed.split_once(':') else {
            return Ok(Allowance { rule: find_rule(typed)?, property: None });
        };
        Ok(Allowance { rule: find_rule(id)?, property: Some(catalog::find(name.trim())?) })
    }
}

fn find_rule(typed: &str) -> Result<&'static Rule, String> {
    let id = catalog::normalise(typed.trim());
    if let Some(rule) = rules::find(&id) {
        return Ok(rule);
    }
    let nearest = did_you_mean(&id, rule_ids().map(Into::into));
    let hint = if nearest.is_empty() { "; `clinfo lint --rules` lists them" } else { &nearest };
    Err(format!("no rule has this id{hint}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::key::{CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VENDOR_ID};

    #[test]
    fn only_a_whole_id_and_a_whole_key_match() {
        let rule = |id| rules::find(id).unwrap();
        let allowance: Allowance = "Query-Refused: vendor".parse().unwrap();
        assert!(allowance.accepts(rule("query-refused"), &CL_DEVICE_VENDOR));
        assert!(!allowance.accepts(rule("query-refused"), &CL_DEVICE_VENDOR_ID));
        assert!(!allowance.accepts(rule("query-refused-or-empty"), &CL_DEVICE_VENDOR));
        let whole_rule: Allowance = "query-refused".parse().unwrap();
        assert!(whole_rule.accepts(rule("query-refused"), &CL_DEVICE_NAME));
        assert!("query".parse::<Allowance>().is_err());
    }
}
