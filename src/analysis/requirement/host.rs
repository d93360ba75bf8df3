//! Requirements on the name of a host, such as `host=gpu[01-16]`.

use super::operator::Operator;
#[cfg(feature = "cli")]
use crate::analysis::hostlist::{expand, short_name};
use std::collections::HashSet;

/// Only the commands know a report's host, so the bare library has no use for host lists.
#[cfg(not(feature = "cli"))]
fn expand(_: &str) -> Result<Vec<String>, String> {
    Ok(Vec::new())
}

#[cfg(not(feature = "cli"))]
fn short_name(host: &str) -> &str {
    host
}

/// A test of a host's name. The name is no property of a device, and is never shown only in part.
#[derive(Clone)]
pub struct HostCondition {
    pattern: HostPattern,
    is_negated: bool,
}

/// The names that match, in lower case.
#[derive(Clone)]
enum HostPattern {
    OneOf(HashSet<String>),
    Fragment(String),
}

impl HostCondition {
    pub fn parse(operator: Operator, text: &str) -> Result<HostCondition, String> {
        let (operator, is_negated) = operator.without_negation();
        let text = text.to_lowercase();
        let pattern = match operator {
            Operator::Contains => HostPattern::Fragment(text),
            Operator::Equal => {
                let mut names = HashSet::from_iter(expand(&text)?);
                // The whole text is a name too, since a file's name may have a space or a comma.
                names.insert(text);
                HostPattern::OneOf(names)
            }
            _ => return Err("a host has no order; for a range, write host=gpu[01-16]".into()),
        };
        Ok(HostCondition { pattern, is_negated })
    }

    pub fn holds(&self, host: &str) -> bool {
        let host = host.to_lowercase();
        let is_found = match &self.pattern {
            HostPattern::OneOf(names) => names.contains(&host) || names.contains(short_name(&host)),
            HostPattern::Fragment(part) => host.contains(part),
        };
        is_found != self.is_negated
    }
}
