//! The table of figures, and the notes below it.

use super::DeviceResults;
use super::figure::{FigureKind, FigureResult, Shortfall};
use crate::format::screen::{Screen, Tone, shorten, width_of};
use crate::model::report::DeviceId;
use crate::model::text::escape;
use crate::probe::pcie::{Lanes, Link};
use std::io::{self, Write};

/// With less room than this, a device's name goes on a line above its figures.
const SHORTEST_NAME: usize = 24;
const HEADINGS: usize = 2;

type TonedText = (String, Option<Tone>);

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
    let decimals = [99.95, 9.995, 0.9995, 0.09995].iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}

fn figure_cell(outcome: &FigureResult, divisor: f64) -> TonedText {
    match outcome {
        Ok(found) if found.is_unsteady() => {
            (format!("~{}", digits(found.value / divisor)), Some(Tone::Warning))
        }
        Ok(found) => (digits(found.value / divisor), None),
        Err(_) => ("failed".into(), Some(Tone::Bad)),
    }
}

fn lanes(lanes: Lanes) -> String {
    format!("{} x{}", lanes.speed as f64 / 1e9, lanes.width)
}

fn link_cell(Link { present, greatest }: Link) -> TonedText {
    let tone = (present != greatest).then_some(Tone::Warning);
    (format!("{} of {}", lanes(present), lanes(greatest)), tone)
}

/// The headings and then a cell for each device, all of one width. `None` if no device has a cell.
fn column(
    headings: [&str; HEADINGS],
    devices: &[DeviceResults],
    cell: impl Fn(&DeviceResults) -> Option<TonedText>,
) -> Option<Vec<TonedText>> {
    devices.iter().find_map(&cell)?;
    let headings = headings.map(|text| (text.into(), Some(Tone::Heading)));
    let below = devices.iter().map(|device| cell(device).unwrap_or(("-".into(), None)));
    let cells: Vec<TonedText> = headings.into_iter().chain(below).collect();
    let width = cells.iter().map(|(text, _)| text.len()).max()?;
    Some(cells.into_iter().map(|(text, tone)| (format!("{text:>width$}"), tone)).collect())
}

fn columns(devices: &[DeviceResults]) -> Vec<Vec<TonedText>> {
    let figures = FigureKind::ALL.iter().map(|&figure| {
        let (title, unit, divisor) = heading(figure);
        column([title, unit], devices, |device| {
            let (_, outcome) = device.outcomes.iter().find(|(own, _)| *own == figure)?;
            Some(figure_cell(outcome, divisor))
        })
    });
    let link =
        column(["PCIe link", "GT/s and lanes"], devices, |device| device.link.map(link_cell));
    figures.chain([link]).flatten().collect()
}

fn table(out: &mut dyn Write, devices: &[DeviceResults], screen: Screen) -> io::Result<()> {
    let columns = columns(devices);
    let names =
        devices.iter().map(|device| format!("{} {}", device.id, escape(device.name.trim())));
    let names: Vec<String> = ["Device".into(), String::new()].into_iter().chain(names).collect();
    let longest = names.iter().map(|name| width_of(name)).max().unwrap_or(0);
    let used = |gap: usize| columns.iter().map(|cells| gap + cells[0].0.len()).sum::<usize>();
    let room = |gap| screen.width.map_or(usize::MAX, |width| width.saturating_sub(used(gap)));
    let gap = if room(2) >= longest { 2 } else { 1 };
    let is_folded = room(gap) < longest.min(SHORTEST_NAME);
    let name_width = if is_folded { 0 } else { longest.min(room(gap)) };

    for (row, name) in names.iter().enumerate() {
        if is_folded && row >= HEADINGS {
            writeln!(out, "{}", shorten(name, screen.width.unwrap_or(longest)))?;
        }
        if !is_folded {
            let name = shorten(name, name_width);
            let painted =
                if row == 0 { screen.paint(Tone::Heading, &name) } else { name.to_string() };
            write!(out, "{painted}{:1$}", "", name_width.saturating_sub(width_of(&name)))?;
        }
        for (text, tone) in columns.iter().map(|cells| &cells[row]) {
            write!(
                out,
                "{:gap$}{}",
                "",
                tone.map_or(text.clone(), |tone| screen.paint(tone, text))
            )?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn notes(device: &DeviceResults) -> Vec<Note<'_>> {
    let note = |tone, text, log| Note { id: device.id, text, log, tone };
    let mut notes =
        Vec::from_iter(device.obstacle.map(|why| note(Tone::Note, why.into(), &[][..])));

    // Figures that are missing for one reason share a note.
    let mut missing: Vec<(&Shortfall, Vec<&str>)> = Vec::new();
    let mut unsteady = Vec::new();
    for (figure, outcome) in &device.outcomes {
        match outcome {
            Ok(found) if found.is_unsteady() => {
                unsteady.push(format!("{} ±{:.0}%", figure.name(), found.spread * 100.0));
            }
            Ok(_) => {}
            Err(why) => match missing.iter_mut().find(|(same, _)| same.cause() == why.cause()) {
                Some((_, names)) => names.push(figure.name()),
                None => missing.push((why, vec![figure.name()])),
            },
        }
    }
    notes.extend(missing.into_iter().map(|(why, names)| {
        let log = if let Shortfall::Failed(failure) = why { &failure.log[..] } else { &[] };
        note(Tone::Bad, format!("no figure for {}: {}", names.join(", "), why.cause()), log)
    }));
    if !unsteady.is_empty() {
        let list = unsteady.join(", ");
        let text = format!("the samples vary, as on a busy or throttled device: {list}");
        notes.push(note(Tone::Warning, text, &[]));
    }
    if let Some(Link { present, greatest }) = device.link.filter(|l| l.present != l.greatest) {
        let [present, greatest] = [present, greatest]
            .map(|Lanes { speed, width }| format!("{} GT/s x{width}", speed as f64 / 1e9));
        let text =
            format!("the PCIe link runs at {present} under load, and the card can do {greatest}");
        notes.push(note(Tone::Warning, text, &[]));
    }
    notes
}

pub fn human(out: &mut dyn Write, devices: &[DeviceResults], screen: Screen) -> io::Result<()> {
    if devices.iter().any(|device| !device.outcomes.is_empty()) {
        table(out, devices, screen)?;
    }
    for (index, Note { id, text, log, tone }) in devices.iter().flat_map(notes).enumerate() {
        if index == 0 {
            writeln!(out)?;
        }
        screen.wrap(out, &screen.paint(tone, &format!("{id} ")), 4, &escape(&text))?;
        for line in log {
            screen.wrap(out, "    ", 6, &escape(line))?;
        }
    }
    Ok(())
}
