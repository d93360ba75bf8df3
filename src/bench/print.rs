//! The table of figures, and the notes below it.

use super::DeviceResults;
use super::figure::{FigureKind, Shortfall};
use crate::format::screen::{Screen, Tone, shorten, width_of};
use crate::model::report::DeviceId;
use crate::model::text::escape;
use crate::probe::pcie::{Lanes, Link};
use std::io::{self, Write};
use strum::VariantArray;

/// With less room than this, a device's name goes on a line above its figures.
const SHORTEST_NAME: usize = 24;
/// The rows above the first device: the titles, and the units.
const HEADING_ROWS: usize = 2;

/// The text of a cell, and its colour if it has one.
type TonedText = (String, Option<Tone>);

/// The cells of a column from the top down, headings first.
struct FigureColumn {
    cells: Vec<TonedText>,
    width: usize,
}

/// Something about a device that its figures do not say.
pub struct Note<'a> {
    pub id: DeviceId,
    pub text: String,
    /// A compiler's messages.
    pub log: &'a [String],
    tone: Tone,
}

/// The two lines of a figure's heading, and what the property's value is divided by.
fn heading(figure: FigureKind) -> (&'static str, &'static str, f64) {
    match figure {
        FigureKind::Memory => ("Memory", "GB/s", 1e9),
        FigureKind::Fp32 => ("fp32", "GFLOPS", 1e9),
        FigureKind::Fp64 => ("fp64", "GFLOPS", 1e9),
        FigureKind::Fp16 => ("fp16", "GFLOPS", 1e9),
        FigureKind::Int32 => ("int32", "GOPS", 1e9),
        FigureKind::ToDevice => ("To", "GB/s", 1e9),
        FigureKind::FromDevice => ("From", "GB/s", 1e9),
        FigureKind::Latency => ("Latency", "us", 1e3),
    }
}

/// Three significant digits, or more before the point, and at most four decimals.
fn digits(number: f64) -> String {
    // The numbers that round to 100, 10, 1 and 0.1. Below each, one more decimal is needed.
    let limits = [99.95, 9.995, 0.9995, 0.09995];
    let decimals = limits.iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}

/// `None` if the figure was not tried on this device.
fn figure_cell(device: &DeviceResults, figure: FigureKind, divisor: f64) -> Option<TonedText> {
    let (_, result) = device.figures.iter().find(|(tried, _)| *tried == figure)?;
    let Ok(measurement) = result else { return Some(("failed".into(), Some(Tone::Bad))) };
    let number = digits(measurement.value / divisor);
    if measurement.is_unsteady() {
        Some((format!("~{number}"), Some(Tone::Warning)))
    } else {
        Some((number, None))
    }
}

/// The speed in GT/s, `unit`, and the width: `16 x8`.
fn describe_lanes(lanes: Lanes, unit: &str) -> String {
    format!("{}{unit} x{}", lanes.speed as f64 / 1e9, lanes.width)
}

fn link_cell(Link { present, greatest }: Link) -> TonedText {
    let text = format!("{} of {}", describe_lanes(present, ""), describe_lanes(greatest, ""));
    let tone = if present == greatest { None } else { Some(Tone::Warning) };
    (text, tone)
}

/// `None` if no device has a cell, so that the column is left out.
fn column(
    headings: [&str; HEADING_ROWS],
    device_cells: Vec<Option<TonedText>>,
) -> Option<FigureColumn> {
    if device_cells.iter().all(Option::is_none) {
        return None;
    }
    let mut cells = Vec::new();
    for text in headings {
        cells.push((text.to_string(), Some(Tone::Heading)));
    }
    for cell in device_cells {
        cells.push(cell.unwrap_or(("-".into(), None)));
    }
    let width = cells.iter().map(|(text, _)| text.len()).max()?;
    Some(FigureColumn { cells, width })
}

/// Every column but the first, which has the names.
fn columns(devices: &[DeviceResults]) -> Vec<FigureColumn> {
    let mut columns = Vec::new();
    for &figure in FigureKind::VARIANTS {
        let (title, unit, divisor) = heading(figure);
        let cells = devices.iter().map(|device| figure_cell(device, figure, divisor)).collect();
        columns.extend(column([title, unit], cells));
    }
    let links = devices.iter().map(|device| device.link.map(link_cell)).collect();
    columns.extend(column(["PCIe link", "GT/s and lanes"], links));
    columns
}

/// The figures are never cut. On a narrow screen the gaps shrink first, then the names are
/// shortened, and at last each name gets a line of its own.
fn table(out: &mut dyn Write, devices: &[DeviceResults], screen: Screen) -> io::Result<()> {
    let columns = columns(devices);
    let mut names = vec!["Device".to_string(), String::new()];
    for device in devices {
        names.push(format!("{} {}", device.id, escape(&device.name)));
    }

    let longest_name = names.iter().map(|name| width_of(name)).max().unwrap_or(0);
    let room_for_names = |gap: usize| {
        let Some(screen_width) = screen.width else { return usize::MAX };
        let used: usize = columns.iter().map(|column| gap + column.width).sum();
        screen_width.saturating_sub(used)
    };
    let gap = if room_for_names(2) >= longest_name { 2 } else { 1 };
    let name_width = longest_name.min(room_for_names(gap));
    let names_fit = name_width >= longest_name.min(SHORTEST_NAME);

    for (row, name) in names.iter().enumerate() {
        if names_fit {
            let name = shorten(name, name_width);
            let padding = " ".repeat(name_width.saturating_sub(width_of(&name)));
            let tone = if row == 0 { Some(Tone::Heading) } else { None };
            write!(out, "{}{padding}", painted(screen, tone, &name))?;
        } else if row >= HEADING_ROWS {
            writeln!(out, "{}", shorten(name, screen.width.unwrap_or(longest_name)))?;
        }
        for FigureColumn { cells, width } in &columns {
            let (text, tone) = &cells[row];
            let aligned = format!("{text:>width$}");
            write!(out, "{}{}", " ".repeat(gap), painted(screen, *tone, &aligned))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn painted(screen: Screen, tone: Option<Tone>, text: &str) -> String {
    match tone {
        Some(tone) => screen.paint(tone, text),
        None => text.into(),
    }
}

/// Why figures are missing or unsteady, and whether the PCIe link is slower than it could be.
pub fn notes(device: &DeviceResults) -> Vec<Note<'_>> {
    // Figures that are missing for the same cause share a note.
    let mut missing: Vec<(&Shortfall, Vec<&str>)> = Vec::new();
    let mut unsteady = Vec::new();
    for (figure, result) in &device.figures {
        match result {
            Ok(measurement) if measurement.is_unsteady() => {
                unsteady.push(format!("{} ±{:.0}%", figure.name(), measurement.spread * 100.0));
            }
            Ok(_) => {}
            Err(shortfall) => {
                match missing.iter_mut().find(|(earlier, _)| earlier.cause() == shortfall.cause()) {
                    Some((_, names)) => names.push(figure.name()),
                    None => missing.push((shortfall, vec![figure.name()])),
                }
            }
        }
    }

    let id = device.id;
    let mut notes = Vec::new();
    if let Some(obstacle) = device.obstacle {
        notes.push(Note { id, text: obstacle.into(), log: &[], tone: Tone::Note });
    }
    for (shortfall, names) in missing {
        let text = format!("no figure for {}: {}", names.join(", "), shortfall.cause());
        notes.push(Note { id, text, log: shortfall.log(), tone: Tone::Bad });
    }
    if !unsteady.is_empty() {
        let list = unsteady.join(", ");
        let text = format!("the samples vary, as on a busy or throttled device: {list}");
        notes.push(Note { id, text, log: &[], tone: Tone::Warning });
    }
    if let Some(link) = device.link {
        if link.present != link.greatest {
            let present = describe_lanes(link.present, " GT/s");
            let greatest = describe_lanes(link.greatest, " GT/s");
            let text = format!(
                "the PCIe link runs at {present} under load, and the card can do {greatest}"
            );
            notes.push(Note { id, text, log: &[], tone: Tone::Warning });
        }
    }
    notes
}

/// Prints the table, and then the notes.
pub fn human(out: &mut dyn Write, devices: &[DeviceResults], screen: Screen) -> io::Result<()> {
    if devices.iter().any(|device| !device.figures.is_empty()) {
        table(out, devices, screen)?;
    }
    let notes: Vec<Note> = devices.iter().flat_map(notes).collect();
    if !notes.is_empty() {
        writeln!(out)?;
    }
    for Note { id, text, log, tone } in notes {
        screen.wrap(out, &screen.paint(tone, &format!("{id} ")), 4, &escape(&text))?;
        for line in log {
            screen.wrap(out, "    ", 6, &escape(line))?;
        }
    }
    Ok(())
}
