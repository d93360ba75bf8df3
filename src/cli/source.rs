//! Gets a command its report, from the drivers or from a file.

use super::status::Status;
use super::terminal::{relay, warn};
use crate::format::{input, load};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Problem, ProblemKind, Report};
use crate::model::text::count;
use crate::probe::Probe;
use anyhow::{Result, bail};
use std::path::Path;

/// Asks this machine's drivers, and tells stderr what went wrong with them.
pub fn live(plan: &Plan, probe: &Probe) -> Result<Report> {
    let report = probe.run_plan(plan).unwrap_or_else(|error| Report {
        problems: vec![Problem::new(ProblemKind::Other, error.to_string())],
        ..Report::default()
    });
    report.problems.iter().for_each(|problem| warn(&problem.message));
    for device in report.devices().filter(|device| !device.device.build_log.is_empty()) {
        warn(format_args!("device {} could not build a kernel. Its log:", device.id));
        device.device.build_log.iter().for_each(|line| relay(line));
    }
    if let Some(absent) = absent_device(&report, &plan.devices) {
        // The other platforms' devices were not listed, and they are the choices to offer.
        return refuse(absent, &probe.quiet().run_plan(&Plan::default())?);
    }
    Ok(report)
}

/// Loads a whole saved report, and tells stderr what had gone wrong when it was made.
pub fn saved(path: &Path, devices: &[DeviceId], show_unread: bool) -> Result<Report> {
    let report = load::report(path, &|_| true)?;
    notes_on_text(path, &report, show_unread).iter().for_each(warn);
    for problem in &report.problems {
        warn(format_args!("{}: {}", input::name(path), problem.message));
    }
    require_devices(&report, devices)?;
    Ok(report)
}

/// Fails, with the nearest choices, if `-d` names a device that a saved report does not have.
pub fn require_devices(report: &Report, devices: &[DeviceId]) -> Result<()> {
    absent_device(report, devices).map_or(Ok(()), |absent| refuse(absent, report))
}

/// One line on what a text report lacks, if anything, and on request the lines that were not read.
pub fn notes_on_text(path: &Path, report: &Report, show_unread: bool) -> Vec<String> {
    let (file, provenance) = (input::name(path), &report.provenance);
    let unread = &provenance.unread_lines;
    let remarks: Vec<String> = [
        provenance.is_cut_short.then(|| "the text is cut short, so the rest is unknown".into()),
        provenance
            .has_second_run
            .then(|| "it holds a second run, and only the first was read".into()),
        (!unread.is_empty()).then(|| {
            let hint = if show_unread { "" } else { " (--show-unread lists them)" };
            format!("{} not understood{hint}", count(unread.len(), "line"))
        }),
    ]
    .into_iter()
    .flatten()
    .collect();
    let summary = (!remarks.is_empty()).then(|| format!("{file}: {}", remarks.join("; ")));
    let listed = unread.iter().filter(|_| show_unread);
    summary
        .into_iter()
        .chain(listed.map(|(number, line)| format!("{file}:{number}: {line}")))
        .collect()
}

/// In an incomplete report, an absent device is not the user's mistake.
fn absent_device(report: &Report, devices: &[DeviceId]) -> Option<DeviceId> {
    devices.iter().copied().find(|&id| report.problems.is_empty() && !report.has_device(id))
}

fn refuse<T>(absent: DeviceId, report: &Report) -> Result<T> {
    let mut near: Vec<DeviceId> = report.devices().map(|device| device.id).collect();
    near.sort_by_key(|id| {
        (id.platform.abs_diff(absent.platform), id.device.abs_diff(absent.device))
    });
    near.truncate(8);
    near.sort();
    if near.is_empty() {
        bail!("there is no device {absent}, nor any other");
    }
    let choices: Vec<_> = near.iter().map(ToString::to_string).collect();
    bail!("there is no device {absent}; the nearest are {}", choices.join(", "))
}

/// `Incomplete` if a driver failed, else `status`.
pub fn unless_incomplete(report: &Report, status: Status) -> Status {
    if report.problems.is_empty() { status } else { Status::Incomplete }
}
