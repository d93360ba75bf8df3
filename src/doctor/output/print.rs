//! A diagnosis as text, and as Markdown for a bug report.

use super::command;
use super::diagnosis::{DeviceRow, Diagnosis, DriverRow, GpuRow, LoaderRow};
use crate::doctor::finding::{Finding, Fix, Severity};
use crate::format::screen::{Screen, Tone, fold};
use crate::model::text::{count, escape};
use std::io::{self, Write};

const COMMAND_INDENT: usize = 9;

/// Escapes each line as a whole, here alone, which leaves no way for a driver's text to forge one.
struct Page<'a> {
    out: &'a mut dyn Write,
    screen: Screen,
    shell_escape: char,
}

pub fn write_text(out: &mut dyn Write, screen: Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { version, environment, drivers, gpus, findings, .. } = diagnosis;
    let mut page = Page { out, screen, shell_escape: diagnosis.shell_escape };
    writeln!(page.out, "clinfo {version} doctor")?;
    page.section("Loader", diagnosis.loader.iter().flat_map(loader).collect())?;
    if !environment.is_empty() {
        let variables = environment.iter().map(|(name, value)| (2, format!("{name}={value}")));
        page.section("Environment", variables.collect())?;
    }
    page.section("Drivers", drivers.iter().flat_map(driver).collect())?;
    if diagnosis.are_gpus_known {
        page.section("GPUs", gpus.iter().flat_map(gpu).collect())?;
    }
    findings.iter().try_for_each(|finding| page.finding(finding))?;
    writeln!(page.out, "\n{}", totals(findings))
}

/// The text in a code block, in which nothing that a driver says can become markup.
pub fn write_markdown(
    out: &mut dyn Write,
    screen: Screen,
    diagnosis: &Diagnosis,
) -> io::Result<()> {
    let mut body = Vec::new();
    write_text(&mut body, Screen { color: false, ..screen }, diagnosis)?;
    screen.wrap(&mut body, "System: ", 2, &escape(&diagnosis.system))?;
    let body = String::from_utf8_lossy(&body);
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    writeln!(
        out,
        "**clinfo doctor:** {}\n\n{fence}text\n{body}{fence}",
        totals(&diagnosis.findings)
    )
}

fn totals(findings: &[Finding]) -> String {
    let total = |severity: Severity| {
        count(
            findings.iter().filter(|finding| finding.severity == severity).count(),
            severity.word(),
        )
    };
    Severity::ALL.map(total).join(", ")
}

impl Page<'_> {
    fn prose(&mut self, prefix: &str, indent: usize, text: &str) -> io::Result<()> {
        self.screen.wrap(self.out, prefix, indent, &escape(text))
    }

    fn section(&mut self, heading: &str, lines: Vec<(usize, String)>) -> io::Result<()> {
        writeln!(self.out, "\n{}", self.screen.paint(Tone::Heading, heading))?;
        let lines = if lines.is_empty() { vec![(2, "none".into())] } else { lines };
        lines
            .iter()
            .try_for_each(|(indent, text)| self.prose(&" ".repeat(*indent), indent + 4, text))
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let Finding { id, severity, summary, guess, evidence, fixes, .. } = finding;
        let tone = match severity {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Warning,
            Severity::Note => Tone::Note,
        };
        let label = self.screen.paint(tone, &format!("{}[{id}]", severity.word()));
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

fn loader(row: &LoaderRow) -> Vec<(usize, String)> {
    let mut kind = String::from(match row.kind {
        "khronos" => "the Khronos loader or one made from it",
        "direct" => "no ICD loader",
        other => other,
    });
    kind.extend(row.version.iter().map(|version| format!(" {version}")));
    kind.extend(row.opencl_version.iter().map(|version| format!(", OpenCL {version}")));
    let directory = row.directory.iter().map(|directory| (4, format!("reads {directory}")));
    [(2, row.path.clone()), (4, kind)].into_iter().chain(directory).collect()
}

fn device(row: &DeviceRow) -> (usize, String) {
    (4, format!("device {}  {}", row.id, row.name))
}

fn driver(row: &DriverRow) -> Vec<(usize, String)> {
    let heading = [(2, format!("{}: {}", row.source, row.library)), (4, row.detail.clone())];
    heading.into_iter().chain(row.devices.iter().map(device)).collect()
}

fn gpu(row: &GpuRow) -> Vec<(usize, String)> {
    let mut heading = row.name.clone();
    heading.extend(row.kernel_driver.iter().map(|name| format!(", kernel driver {name}")));
    let mut lines = vec![(2, heading)];
    lines.extend(row.devices.iter().map(device));
    if row.display_only {
        lines.push((4, "not a compute device that we know of".into()));
    } else if row.devices.is_empty() {
        lines.push((4, "no OpenCL device".into()));
    } else if row.guess {
        lines.push((4, "(a guess: matched by vendor, not by PCI address)".into()));
    }
    lines
}
