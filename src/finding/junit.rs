//! Findings as test results: one suite, with a case for each cause.

use super::Finding;
use crate::format::junit::{TestCase, TestOutcome, TestSuite};

/// `ids` are those of all the causes that were looked for.
pub fn junit_suite(ids: &[&str], findings: &[Finding], strict: bool) -> TestSuite {
    let cases = ids.iter().map(|id| test_case(findings, id, strict));
    TestSuite { name: "findings".into(), cases: cases.collect() }
}

fn test_case(findings: &[Finding], id: &str, strict: bool) -> TestCase {
    let findings: Vec<_> = findings.iter().filter(|finding| finding.id == id).collect();
    // The worst comes first, and decides.
    let outcome = match findings.first() {
        Some(worst) if worst.fails(strict) => TestOutcome::Failed,
        Some(worst) if worst.allowed => TestOutcome::Skipped,
        _ => TestOutcome::Passed,
    };
    TestCase { name: id.into(), outcome, lines: findings.into_iter().flat_map(lines).collect() }
}

fn lines(finding: &Finding) -> Vec<String> {
    let doubt = if finding.guess { " (a guess)" } else { "" };
    let mut lines = vec![format!("{}: {}{doubt}", finding.label(), finding.summary)];
    lines.extend(finding.evidence.iter().map(|line| format!("| {line}")));
    if let Some(fix) = finding.fixes.first() {
        lines.push(format!("fix: {}", fix.advice));
        lines.extend(fix.commands.iter().map(|command| format!("  {command}")));
    }
    lines
}
