//! The arguments of `--only` and `--allow`.

use super::{CheckResult, CheckVerdict, check_ids, macros};
use crate::model::catalog::normalise;
use crate::model::text::did_you_mean;
use std::str::FromStr;

/// The id of a check that exists.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckId(String);

impl CheckId {
    /// An empty list stands for every check.
    pub fn is_among(id: &str, only: &[CheckId]) -> bool {
        only.is_empty() || only.iter().any(|one| one.0 == id)
    }
}

impl FromStr for CheckId {
    type Err = String;

    fn from_str(typed: &str) -> Result<CheckId, String> {
        let typed = normalise(typed.trim());
        check_ids().find(|id| *id == typed).map(CheckId).ok_or_else(|| {
            let nearest = did_you_mean(&typed, check_ids());
            let hint =
                if nearest.is_empty() { "; `clinfo selftest --help` lists them" } else { &nearest };
            format!("no check has this id{hint}")
        })
    }
}

/// A check, or one macro of a check on macros.
#[derive(Clone, Debug)]
pub struct AllowedFailure {
    check: CheckId,
    macro_name: Option<String>,
}

impl FromStr for AllowedFailure {
    type Err = String;

    fn from_str(typed: &str) -> Result<AllowedFailure, String> {
        let (id, name) = typed.split_once(':').map_or((typed, None), |(a, b)| (a, Some(b.trim())));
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
        let has = |name: Option<&String>| {
            all.iter().any(|one| one.check.0 == check.id && one.macro_name.as_ref() == name)
        };
        let has_each = !check.macros.is_empty() && check.macros.iter().all(|name| has(Some(name)));
        check.verdict == CheckVerdict::Failed && (has(None) || has_each)
    }

    /// Its check was judged, and on no device did it fail in this way.
    pub fn is_unused<'a>(&self, checks: impl Iterator<Item = &'a CheckResult>) -> bool {
        let mut own = checks.filter(|check| check.id == self.check.0).peekable();
        let may_fire = |check: &CheckResult| match (check.verdict, &self.macro_name) {
            (CheckVerdict::Failed, Some(name)) => {
                check.macros.is_empty() || check.macros.contains(name)
            }
            (verdict, _) => matches!(verdict, CheckVerdict::Failed | CheckVerdict::Skipped),
        };
        own.peek().is_some() && !own.any(may_fire)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(verdict: CheckVerdict, macros: &[&str]) -> CheckResult {
        let macros = macros.iter().map(ToString::to_string).collect();
        let (id, trial) = ("feature-macros".into(), "macros".into());
        CheckResult { id, verdict, details: Vec::new(), allowed: false, macros, trial }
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
