//! Gets a command its report, from the drivers or from a file.

use super::status::Status;
use super::terminal::{relay, warn};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, FurtherRuns, Problem, ProblemKind, Report};
use crate::model::sorting::StableSort;
use crate::model::text::count;
use crate::probe::Probe;
use anyhow::{Error, Result, anyhow};

/// Asks this machine's drivers, and tells stderr what went wrong with them.
pub fn live(plan: &Plan, probe: &Probe) -> Result<Report> {
    let report = probe.run_plan(plan).unwrap_or_else(|error| Report {
        problems: vec![Problem::new(ProblemKind::Other, error.to_string())],
        ..Report::default()
    });
    for problem in &report.problems {
        warn(&problem.message);
    }
    for device in report.devices().filter(|device| !device.device.build_log.is_empty()) {
        warn(format_args!("device {} could not build a kernel. Its log:", device.id));
        for line in &device.device.build_log {
            relay(line);
        }
    }
    if let Some(absent) = absent_device(&report, &plan.devices) {
        // The other platforms' devices were not listed, and they are the choices to offer.
        let all_devices = probe.quiet().run_plan(&Plan::default())?;
        return Err(no_such_device(absent, &all_devices));
    }
    Ok(report)
}

/// Fails, with the nearest choices, if `-d` names a device that a saved report does not have.
pub fn require_devices(report: &Report, devices: &[DeviceId]) -> Result<()> {
    match absent_device(report, devices) {
        Some(absent) => Err(no_such_device(absent, report)),
        None => Ok(()),
    }
}

/// One line on what a text report lacks, if anything, and on request the lines that were not read.
pub fn notes_on_text(file: &str, report: &Report, show_unread: bool) -> Vec<String> {
    let provenance = &report.provenance;
    let unread = &provenance.unread_lines;
    let mut remarks = Vec::new();
    if provenance.is_cut_short {
        remarks.push("the text is cut short, so the rest is unknown".into());
    }
    match provenance.further_runs {
        FurtherRuns::None => {}
        FurtherRuns::Same => {
            remarks.push("it holds a second run, and only the first was read".into());
        }
        FurtherRuns::Different => {
            remarks.push("it holds a second run that differs, and only the first was read".into());
        }
    }
    if !unread.is_empty() {
        let hint = if show_unread { "" } else { " (--show-unread lists them)" };
        remarks.push(format!("{} not understood{hint}", count(unread.len(), "line")));
    }
    let mut notes = Vec::new();
    if !remarks.is_empty() {
        notes.push(format!("{file}: {}", remarks.join("; ")));
    }
    if show_unread {
        for (number, line) in unread {
            notes.push(format!("{file}:{number}: {line}"));
        }
    }
    notes
}

/// The first of `devices` that the report lacks.
fn absent_device(report: &Report, devices: &[DeviceId]) -> Option<DeviceId> {
    // In an incomplete report, an absent device is not the user's mistake.
    if !report.problems.is_empty() {
        return None;
    }
    devices.iter().copied().find(|&id| !report.has_device(id))
}

/// The error offers the devices whose indices are nearest.
fn no_such_device(absent: DeviceId, report: &Report) -> Error {
    let mut near: Vec<DeviceId> = report.devices().map(|device| device.id).collect();
    near.stable_sort_by_key(|id| {
        (id.platform.abs_diff(absent.platform), id.device.abs_diff(absent.device))
    });
    near.truncate(8);
    near.sort_unstable();
    if near.is_empty() {
        return anyhow!("there is no device {absent}, nor any other");
    }
    let choices: Vec<_> = near.iter().map(ToString::to_string).collect();
    anyhow!("there is no device {absent}; the nearest are {}", choices.join(", "))
}

/// `Incomplete` if a driver failed, else `status`.
pub fn unless_incomplete(report: &Report, status: Status) -> Status {
    if report.problems.is_empty() { status } else { Status::Incomplete }
}
