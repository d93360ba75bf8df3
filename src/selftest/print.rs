//! The results of `selftest`: for people, as JSON and as JUnit.

use super::results::{CheckResult, CheckVerdict, TestedDevice};
use crate::format::junit::{TestCase, TestOutcome, TestSuite};
use crate::format::screen::{Screen, Tone};
use crate::model::report::Problem;
use crate::model::text::{count, escape};
use serde_json::{Value as Json, json};
use std::io::{self, Write};

/// The totals over all devices. An allowed failure counts only as allowed.
pub struct CheckCounts {
    pub passed: usize,
    pub failed: usize,
    pub allowed: usize,
    not_claimed: usize,
}

impl CheckCounts {
    pub fn of(all: &[TestedDevice]) -> CheckCounts {
        let checks = || all.iter().flat_map(|tested| &tested.checks);
        let with = |verdict| checks().filter(|check| check.verdict == verdict).count();
        CheckCounts {
            passed: with(CheckVerdict::Passed),
            failed: checks().filter(|check| check.fails()).count(),
            allowed: checks().filter(|check| check.allowed).count(),
            not_claimed: with(CheckVerdict::NotClaimed),
        }
    }
}

/// The device's place, `name` and platform.
fn heading(tested: &TestedDevice, name: &str) -> String {
    format!("{} {name} ({})", tested.device.id, tested.device.platform.name())
}

/// The word for a check's result, and its colour.
fn word(check: &CheckResult) -> (&'static str, Option<Tone>) {
    match check.verdict {
        _ if check.allowed => ("allowed", Some(Tone::Note)),
        CheckVerdict::Passed => ("passed", Some(Tone::Good)),
        CheckVerdict::Failed => ("FAILED", Some(Tone::Bad)),
        CheckVerdict::NotClaimed => ("not claimed", None),
        CheckVerdict::Skipped => ("skipped", Some(Tone::Warning)),
    }
}

/// Every check of every device, then the failures once more, and then the totals.
pub fn human(out: &mut dyn Write, screen: Screen, all: &[TestedDevice]) -> io::Result<()> {
    for tested in all {
        device(out, screen, tested, |_| true)?;
    }
    let CheckCounts { passed, failed, allowed, not_claimed } = CheckCounts::of(all);
    if failed > 0 {
        writeln!(out, "{}\n", screen.paint(Tone::Heading, "Failures:"))?;
    }
    for tested in all {
        if tested.checks.iter().any(CheckResult::fails) {
            device(out, screen, tested, CheckResult::fails)?;
        }
    }
    let devices = count(all.len(), "device");
    let allowed = if allowed > 0 { format!(", {allowed} allowed") } else { String::new() };
    let summary =
        format!("{devices}: {passed} passed, {failed} failed, {not_claimed} not claimed{allowed}");
    screen.wrap(out, "", 2, &summary)
}

/// A device's title, and those of its checks that `shows` picks.
fn device(
    out: &mut dyn Write,
    screen: Screen,
    tested: &TestedDevice,
    shows: fn(&CheckResult) -> bool,
) -> io::Result<()> {
    screen.wrap(out, "", 4, &escape(&heading(tested, &tested.device.device.title())))?;
    for check in tested.checks.iter().filter(|check| shows(check)) {
        let (word, tone) = word(check);
        let word = tone.map_or(word.into(), |tone| screen.paint(tone, word));
        let start = format!("  {:38}{word}", check.id);
        match check.details.first() {
            Some(first) => screen.wrap(out, &(start + "  "), 6, &escape(first))?,
            None => writeln!(out, "{start}")?,
        }
        for line in check.details.iter().skip(1) {
            screen.wrap(out, "      ", 14, &escape(line))?;
        }
    }
    writeln!(out)
}

pub fn json(all: &[TestedDevice], problems: &[Problem]) -> Json {
    let entry = |TestedDevice { device, checks }: &TestedDevice| {
        json!({
            "id": device.id.to_string(),
            "name": device.device.name(),
            "model": device.device.model(),
            "platform_name": device.platform.name(),
            "checks": checks,
        })
    };
    let devices: Vec<_> = all.iter().map(entry).collect();
    let CheckCounts { passed, failed, allowed, .. } = CheckCounts::of(all);
    json!({
        "passed": passed,
        "failed": failed,
        "allowed": allowed,
        "devices": devices,
        "problems": problems,
    })
}

pub fn junit(tested: &TestedDevice) -> TestSuite {
    let name = heading(tested, tested.device.device.name());
    TestSuite { name, cases: tested.checks.iter().map(junit_case).collect() }
}

fn junit_case(check: &CheckResult) -> TestCase {
    let mut lines = check.details.clone();
    let outcome = if check.fails() {
        TestOutcome::Failed
    } else if check.verdict == CheckVerdict::Passed {
        TestOutcome::Passed
    } else {
        let (reason, _) = word(check);
        lines.insert(0, reason.into());
        TestOutcome::Skipped
    };
    TestCase { name: check.id.clone(), outcome, lines }
}
