//! The arguments of `--only` and `--allow`.

use super::kernels::check_ids;
use super::macros;
use super::results::{CheckResult, CheckVerdict};
use crate::model::catalog::normalise;
use crate::model::text::did_you_mean;
use std::str::FromStr;

/// The id of a check that exists.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckId(String);

impl CheckId {
    /// An empty list stands for every check.
    pub fn is_among(id: &str, only: &[CheckId]) -> bool {
        only.is_empty() || only.iter().any(|wanted| wanted.0 == id)
    }
}

impl FromStr for CheckId {
    type Err = String;

    fn from_str(typed: &str) -> Result<CheckId, String> {
        let typed = normalise(typed.trim());
        if check_ids().any(|id| id == typed) {
            return Ok(CheckId(typed));
        }
        let nearest = did_you_mean(&typed, check_ids());
        let hint =
            if nearest.is_empty() { "; `clinfo selftest --help` lists them" } else { &nearest };
        Err(format!("no check has this id{hint}"))
    }
}

/// A value of `--allow`: a check, or one macro of a check on macros.
#[derive(Clone, Debug)]
pub struct AllowedFailure {
    check: CheckId,
    macro_name: Option<String>,
}

impl FromStr for AllowedFailure {
    type Err = String;

    fn from_str(typed: &str) -> Result<AllowedFailure, String> {
        let (id, name) = match typed.split_once(':') {
            Some((id, name)) => (id, Some(name.trim())),
            None => (typed, None),
        };
        let check: CheckId = id.parse()?;
        if name.is_some() && !macros::CHECKS.contains(&check.0.as_str()) {
            return Err(format!("only {} take a macro", macros::CHECKS.join(" and ")));
        }
        if name.is_some_and(|name| !macros::is_identifier(name)) {
            return Err("the name of one macro must follow the colon".into());
        }
        Ok(AllowedFailure { check, macro_name: name.map(Into::into) })
    }
}

impl AllowedFailure {
    /// Whether these together accept all that is wrong in a check.
    pub(super) fn cover(all: &[AllowedFailure], check: &CheckResult) -> bool {
        let allows = |name: Option<&String>| {
            all.iter().any(|entry| entry.check.0 == check.id && entry.macro_name.as_ref() == name)
        };
        let allows_each_macro =
            !check.macros.is_empty() && check.macros.iter().all(|name| allows(Some(name)));
        check.verdict == CheckVerdict::Failed && (allows(None) || allows_each_macro)
    }

    /// Whether its check was judged, and on no device did it fail in this way.
    pub fn is_unused<'a>(&self, checks: impl Iterator<Item = &'a CheckResult>) -> bool {
        let mut own = checks.filter(|check| check.id == self.check.0).peekable();
        let may_fire = |check: &CheckResult| match check.verdict {
            CheckVerdict::Passed | CheckVerdict::NotClaimed => false,
            CheckVerdict::Skipped => true,
            // A kernel that did not run names no macro, and any might have been wrong.
            CheckVerdict::Failed if check.macros.is_empty() => true,
            CheckVerdict::Failed => {
                self.macro_name.as_ref().is_none_or(|name| check.macros.contains(name))
            }
        };
        own.peek().is_some() && !own.any(may_fire)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(verdict: CheckVerdict, macros: &[&str]) -> CheckResult {
        let macros = macros.iter().map(ToString::to_string).collect();
        let (id, kernel) = ("feature-macros".into(), "macros".into());
        CheckResult { id, verdict, details: Vec::new(), allowed: false, macros, kernel }
    }

    fn covers(typed: &[&str], check: &CheckResult) -> bool {
        AllowedFailure::cover(
            &typed.iter().map(|one| one.parse().unwrap()).collect::<Vec<_>>(),
            check,
        )
    }

    #[test]
    fn a_check_is_allowed_whole_or_macro_by_macro() {
        let failed = check(CheckVerdict::Failed, &["a", "ab"]);
        assert!(covers(&["feature-macros"], &failed));
        assert!(covers(&["feature-macros:a", "feature-macros:ab"], &failed));
        assert!(!covers(&["feature-macros:a", "extension-macros:ab"], &failed));
        assert!(!covers(&["feature-macros:a"], &check(CheckVerdict::Failed, &[])));
        assert!(!covers(&["feature-macros"], &check(CheckVerdict::Passed, &[])));
    }

    #[test]
    fn an_entry_is_unused_only_if_its_check_was_judged() {
        let entry: AllowedFailure = "feature-macros:a".parse().unwrap();
        let is_unused = |checks: &[CheckResult]| entry.is_unused(checks.iter());
        assert!(is_unused(&[
            check(CheckVerdict::Passed, &[]),
            check(CheckVerdict::Failed, &["ab"])
        ]));
        assert!(!is_unused(&[
            check(CheckVerdict::Passed, &[]),
            check(CheckVerdict::Failed, &["a"])
        ]));
        assert!(!is_unused(&[check(CheckVerdict::Skipped, &[])]));
        assert!(!is_unused(&[]));
    }

    #[test]
    fn a_part_of_an_id_is_refused() {
        for typed in ["single", "compute:x", "feature-macros:", "feature-macros:a b"] {
            assert!(typed.parse::<AllowedFailure>().is_err(), "{typed}");
        }
    }
}
