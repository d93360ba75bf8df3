//! Findings as test results: a suite for each platform and device, and a case for each rule.

use super::print::summary;
use super::review::{Coverage, LintFinding, Review, Reviewed};
use super::rule::Rule;
use crate::format::junit::{TestCase, TestOutcome, TestSuite};
use crate::model::sorting::StableSort;

/// The suites of one report. `host` names it, where a run has several.
pub fn suites(host: Option<&str>, review: &Review, strict: bool) -> Vec<TestSuite> {
    let suite = |reviewed: &Reviewed| TestSuite {
        name: name(host, &format!("{} {}", reviewed.place(), reviewed.name)),
        cases: reviewed.rules.iter().map(|rule| case(rule, reviewed, strict)).collect(),
    };
    let mut of_report = TestCase::of_problems(&review.problems);
    if review.coverage != Coverage::Whole {
        let outcome = if strict { TestOutcome::Failed } else { TestOutcome::Skipped };
        of_report.push(TestCase::new("checked-in-full", outcome, summary(review)));
    }
    let of_report = TestSuite { name: name(host, "report"), cases: of_report };
    review.subjects.iter().map(suite).chain([of_report]).collect()
}

/// The suite of a report that could not be read.
pub fn unreadable(host: &str, message: &str) -> TestSuite {
    let cases = vec![TestCase::new("readable", TestOutcome::Error, message)];
    TestSuite { name: name(Some(host), "report"), cases }
}

fn name(host: Option<&str>, rest: &str) -> String {
    match host {
        Some(host) => format!("{host} {rest}"),
        None => rest.into(),
    }
}

fn case(rule: &Rule, reviewed: &Reviewed, strict: bool) -> TestCase {
    let mut findings: Vec<_> =
        reviewed.findings.iter().filter(|finding| finding.rule.id == rule.id).collect();
    // The worst comes first, and decides.
    findings.stable_sort_by_key(|finding| (finding.allowed, std::cmp::Reverse(finding.severity)));
    let outcome = match findings.first() {
        Some(worst) if worst.fails(strict) => TestOutcome::Failed,
        Some(worst) if worst.allowed => TestOutcome::Skipped,
        _ => TestOutcome::Passed,
    };
    let line = |finding: &LintFinding| {
        if finding.allowed {
            format!("allowed: {}", finding.message())
        } else {
            format!("{}: {}", finding.severity, finding.message())
        }
    };
    TestCase { name: rule.id.clone(), outcome, lines: findings.into_iter().map(line).collect() }
}
