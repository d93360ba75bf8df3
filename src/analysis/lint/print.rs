//! Writes findings and rules as text.

use super::describe::describe_clause;
use super::review::{Coverage, Review};
use super::rule::RuleSeverity;
use super::rules;
use super::tally::{FindingCounts, LintTally};
use crate::format::screen::{Screen, Tone};
use crate::model::text::{count, escape};
use std::io::{Result, Write};

/// The indent of the rest of a line that is too long for the terminal.
const INDENT: usize = 6;

/// `error[min-samplers]`, in the colour of its severity.
fn label(screen: Screen, severity: RuleSeverity, id: &str) -> String {
    let tone = if severity == RuleSeverity::Error { Tone::Bad } else { Tone::Warning };
    screen.paint(tone, &format!("{severity}[{id}]"))
}

/// Writes the findings of one report, and their summary. For one `host` of many, each line starts
/// with its name, and a platform or device without findings is left out.
pub fn report(
    out: &mut dyn Write,
    screen: Screen,
    host: Option<&str>,
    review: &Review,
) -> Result<()> {
    for reviewed in &review.subjects {
        // If nothing at all was checked, the summary says so once.
        let missing =
            if review.coverage == Coverage::Part { reviewed.describe_missing() } else { None };
        if host.is_some() && reviewed.findings.is_empty() && missing.is_none() {
            continue;
        }
        let place = match host {
            Some(host) => format!("{} {}", escape(host), reviewed.place()),
            None => reviewed.place(),
        };
        screen.wrap(out, "", INDENT, &format!("{place} {}", escape(&reviewed.title)))?;
        let mut write_line = |label: String, text: &str| {
            screen.wrap(out, "", INDENT, &format!("{place}   {label} {}", escape(text)))
        };
        for finding in &reviewed.findings {
            let label = if finding.allowed {
                screen.paint(Tone::Note, &format!("allowed[{}]", finding.rule.id))
            } else {
                label(screen, finding.severity, &finding.rule.id)
            };
            write_line(label, &finding.message())?;
        }
        if let Some(missing) = missing {
            write_line(screen.paint(Tone::Note, "not checked:"), &missing)?;
        }
    }
    let last_line = match host {
        Some(host) => format!("{}: {}", escape(host), summary(review)),
        None => summary(review),
    };
    screen.wrap(out, "", 2, &last_line)
}

/// The counts of a report's findings, and whether all of it could be checked.
pub(super) fn summary(review: &Review) -> String {
    let FindingCounts { errors, warnings, allowed } = FindingCounts::of(review);
    let devices = review.subjects.iter().filter(|reviewed| reviewed.device.is_some()).count();
    let rest = format!(
        "{} and {allowed} allowed in {} and {}",
        count(warnings, "warning"),
        count(review.subjects.len() - devices, "platform"),
        count(devices, "device"),
    );
    match review.coverage {
        Coverage::Whole => format!("{}, {rest}", count(errors, "error")),
        // Scripts and people take "0 errors" for a pass.
        Coverage::Part if errors == 0 => format!("only a part was checked: no error, {rest}"),
        Coverage::Part => format!("only a part was checked: {}, {rest}", count(errors, "error")),
        Coverage::Nothing if review.may_lack_subjects => {
            "nothing was checked: the report is incomplete".into()
        }
        Coverage::Nothing if review.subjects.is_empty() => {
            "nothing was checked: there is no platform".into()
        }
        Coverage::Nothing => {
            "nothing was checked: the report lacks the properties that the rules need".into()
        }
    }
}

/// The last line, after many reports.
pub fn totals(
    out: &mut dyn Write,
    screen: Screen,
    tally: &LintTally,
    failed: &[String],
) -> Result<()> {
    let mut text = format!("{}: {} failed", count(tally.reports, "report"), failed.len());
    if !failed.is_empty() {
        text += &format!(" ({})", escape(&failed.join(", ")));
    }
    if tally.partial > 0 {
        text += &format!(", {} not checked in full", tally.partial);
    }
    screen.wrap(out, "", 2, &text)
}

/// One line for each clause, so that `grep` finds all about an id or a property.
pub fn rules(out: &mut dyn Write, screen: Screen) -> Result<()> {
    for rule in rules::all() {
        for clause in &rule.clauses {
            let label = label(screen, clause.severity, &rule.id);
            screen.wrap(out, "", 4, &format!("{label} {}", describe_clause(clause)))?;
        }
    }
    Ok(())
}
