//! `clinfo bench`: its arguments, and the run from probing to the exit status.

use super::options::{ColorArgs, DeviceArgs, TimeoutArgs, seconds};
use super::status::Status;
use super::{source, terminal};
use crate::bench::{self, DeviceResults, FigureKind, Settings, print};
use crate::format::{self, Format, View};
use crate::model::catalog;
use crate::model::plan::Plan;
use std::io::Write;
use std::time::Duration;
use strum::VariantArray;

const ABOUT: &str = "\
Measure what each device delivers

Prints one row for each device: the bandwidth of its memory; its throughput in fp32, fp64, fp16 \
and int32, where it claims the type; transfers to and from it; the latency of a launch; and on \
Linux the speed and width of its PCIe link under load, and the greatest that the card supports.

Devices are measured one at a time, for a few seconds each. A figure is the median of many \
samples, and is marked with ~ if they vary by 5% or more. Results are read back and verified. If \
they are wrong, or the driver crashes or hangs, that figure alone is missing, and a note says why.

With --json the figures join an ordinary saved report as MEASURED_ properties, which check, \
inventory, diff and fleet read.";

const EXAMPLES: &str = "\
Examples:
  clinfo bench                           Measure every device
  clinfo bench -d 0:0 --only memory      Measure one thing on one device
  clinfo bench --only fp32 --seconds 60  See whether a card slows as it warms
  clinfo bench --json > node7.json       Save a report with the figures

Exit status:
  0  every figure was measured
  1  a figure is missing, or there is no device to measure
  2  bad usage
  3  there is no loader, or a driver crashed, hung or could not be asked";

/// Measure what each device delivers
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: DeviceArgs,

    /// Measure only these, separated by commas; may be repeated
    #[arg(long, value_name = "FIGURE", value_enum, value_delimiter = ',', ignore_case = true)]
    only: Vec<FigureKind>,

    /// Take samples of each figure for this long [default: 0.1, or 0.3 for a transfer or a CPU]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    seconds: Option<Duration>,

    /// Print the whole report as JSON, with the figures among each device's properties
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

impl clap::ValueEnum for FigureKind {
    fn value_variants<'a>() -> &'a [FigureKind] {
        FigureKind::VARIANTS
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<Status> {
    let Arguments { selection, only, seconds, json, color, timeout } = arguments;
    let mut devices = selection.devices;
    devices.sort_unstable();
    devices.dedup();
    let mut plan = if json {
        Plan::of(catalog::all().filter(|property| !property.is_image_formats()))
    } else {
        Plan::of(bench::inputs())
    };
    plan.devices.clone_from(&devices);
    let probe = timeout.probe(json);
    let mut report = source::live(&plan, &probe)?;

    let settings = Settings { devices, figures: only, duration: seconds };
    let (measured, faults) = bench::measure(&report, &settings, &probe)?;
    for problem in &faults {
        terminal::warn(&problem.message);
    }
    report.problems.extend(faults);
    if json {
        for device in &measured {
            warn_of_notes(device);
            device.record(&mut report);
        }
        let view = View { format: Format::Json, devices: settings.devices, ..View::default() };
        format::write_report(out, &report, &view)?;
    } else {
        print::human(out, &measured, color.screen())?;
    }
    out.flush()?;

    let status = if measured.iter().any(DeviceResults::lacks_figures) {
        Status::No
    } else if measured.iter().any(DeviceResults::has_figures) {
        Status::Done
    } else if measured.is_empty() {
        terminal::warn("nothing was measured: there is no device; `clinfo doctor` can say why");
        Status::No
    } else {
        terminal::warn("nothing was measured: no device claims what that needs");
        Status::No
    };
    Ok(source::unless_incomplete(&report, status))
}

/// With `--json` there is no table, so its notes go to standard error.
fn warn_of_notes(device: &DeviceResults) {
    for note in print::notes(device) {
        terminal::warn(format_args!("device {}: {}", note.id, note.text));
        for line in note.log {
            terminal::relay(line);
        }
    }
}
