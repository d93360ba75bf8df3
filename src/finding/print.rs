//! Findings as text.

use super::{Finding, Fix, Severity, command};
use crate::format::screen::{Screen, Tone, fold};
use crate::model::text::{count, escape};
use std::io::{self, Write};

const COMMAND_INDENT: usize = 9;

/// Escapes each line as a whole, here alone, which leaves no way for a driver's text to forge one.
struct FindingWriter<'a> {
    out: &'a mut dyn Write,
    screen: Screen,
    shell_escape: char,
}

/// Writes each finding after an empty line, and then the totals. `shell_escape` is what continues a
/// line in the shell that the commands are for.
pub fn write_findings(
    out: &mut dyn Write,
    screen: Screen,
    shell_escape: char,
    findings: &[Finding],
) -> io::Result<()> {
    let mut writer = FindingWriter { out, screen, shell_escape };
    for finding in findings {
        writer.finding(finding)?;
    }
    writeln!(writer.out, "\n{}", totals(findings))
}

/// Such as `1 error, 0 warnings, 2 notes`.
pub fn totals(findings: &[Finding]) -> String {
    let number = |label| findings.iter().filter(|finding| finding.label() == label).count();
    let mut parts =
        Vec::from(Severity::ALL.map(|severity| count(number(severity.word()), severity.word())));
    if let allowed @ 1.. = number("allowed") {
        parts.push(format!("{allowed} allowed"));
    }
    parts.join(", ")
}

impl FindingWriter<'_> {
    fn prose(&mut self, prefix: &str, indent: usize, text: &str) -> io::Result<()> {
        self.screen.wrap(self.out, prefix, indent, &escape(text))
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let Finding { id, severity, summary, guess, evidence, fixes, .. } = finding;
        let tone = match severity {
            _ if finding.allowed => Tone::Note,
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Warning,
            Severity::Note => Tone::Note,
        };
        let label = self.screen.paint(tone, &format!("{}[{id}]", finding.label()));
        writeln!(self.out)?;
        let doubt = if *guess { " (a guess)" } else { "" };
        self.prose(&format!("{label}: "), 2, &format!("{summary}{doubt}"))?;
        for line in evidence {
            self.evidence(&escape(line))?;
        }
        fixes.iter().enumerate().try_for_each(|(index, fix)| self.fix(index == 0, fix))
    }

    fn evidence(&mut self, line: &str) -> io::Result<()> {
        let Some(width) = self.screen.width else { return writeln!(self.out, "  | {line}") };
        let room = [4, 6].map(|indent| width.saturating_sub(indent));
        for (index, part) in fold(line, room).iter().enumerate() {
            writeln!(self.out, "  | {}{part}", if index == 0 { "" } else { "  " })?;
        }
        Ok(())
    }

    fn fix(&mut self, is_first: bool, fix: &Fix) -> io::Result<()> {
        let mut prefix = String::from(if is_first { "  fix: " } else { "   or: " });
        if fix.tried {
            prefix += &self.screen.paint(Tone::Good, "(tried) ");
        }
        self.prose(&prefix, 7, &fix.advice)?;
        for command in &fix.commands {
            self.command(&escape(command))?;
        }
        if let Some(outcome) = &fix.outcome {
            self.prose("       ", 7, &format!("In a trial, {outcome}"))?;
        }
        if let Some(lasting) = &fix.lasting {
            self.prose("       ", 7, lasting)?;
        }
        Ok(())
    }

    fn command(&mut self, text: &str) -> io::Result<()> {
        let width = self.screen.width.unwrap_or(usize::MAX);
        let lines = command::lines(text, self.shell_escape, COMMAND_INDENT, width);
        lines.iter().try_for_each(|line| writeln!(self.out, "{line}"))
    }
}
