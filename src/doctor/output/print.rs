//! A diagnosis as text, and as Markdown for a bug report.

use super::diagnosis::{DeviceRow, Diagnosis, DriverRow, GpuRow, KernelRun, LoaderRow};
use crate::finding::{totals, write_findings};
use crate::format::screen::{Screen, Tone};
use crate::model::text::escape;
use std::io::{self, Write};

pub fn write_text(out: &mut dyn Write, screen: Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { version, environment, drivers, gpus, findings, .. } = diagnosis;
    writeln!(out, "clinfo {version} doctor")?;
    if let Some(program) = &diagnosis.program {
        writeln!(out)?;
        for sentence in &program.summary {
            screen.wrap(out, "", 2, &escape(sentence))?;
        }
    }
    section(out, screen, "Loader", diagnosis.loader.iter().flat_map(loader).collect())?;
    if !environment.is_empty() {
        let variables = environment.iter().map(|(name, value)| (2, format!("{name}={value}")));
        section(out, screen, "Environment", variables.collect())?;
    }
    section(out, screen, "Drivers", drivers.iter().flat_map(driver).collect())?;
    if diagnosis.are_gpus_known {
        section(out, screen, "GPUs", gpus.iter().flat_map(gpu).collect())?;
    }
    write_findings(out, screen, diagnosis.shell_escape, findings)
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

/// Writes a heading and its lines, each with its indent. It escapes each line as a whole, which
/// leaves no way for a driver's text to forge one.
fn section(
    out: &mut dyn Write,
    screen: Screen,
    heading: &str,
    lines: Vec<(usize, String)>,
) -> io::Result<()> {
    writeln!(out, "\n{}", screen.paint(Tone::Heading, heading))?;
    if lines.is_empty() {
        return writeln!(out, "  none");
    }
    for (indent, text) in lines {
        screen.wrap(out, &" ".repeat(indent), indent + 4, &escape(&text))?;
    }
    Ok(())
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
    let remark = match row.kernel {
        KernelRun::Ran => "",
        KernelRun::Failed => " (runs no kernel)",
        KernelRun::Unavailable => " (not available)",
        KernelRun::NotShown => " (no kernel was tried)",
    };
    (4, format!("device {}  {}{remark}", row.id, row.title))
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
