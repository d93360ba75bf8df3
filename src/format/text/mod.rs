//! Reads the human, raw and list reports, and AMD's, as people save and paste them.
//!
//! `normalise` gives lines, each marked as whole or perhaps cut. `parse` makes statements of them,
//! and `assemble` a report. `syntax` knows what one line says, and `doubt` how much of it to believe.

mod assemble;
mod doubt;
mod normalise;
mod parse;
mod syntax;
#[cfg(test)]
mod tests;

use super::json::Wanted;
use crate::model::report::{FurtherRuns, Report};
use crate::model::{Error, ErrorKind, Result};
use normalise::{Lines, Start};

/// Reads the first run, and compares any others with it.
pub fn read(text: &str, wanted: Wanted) -> Result<Report> {
    let text = normalise::plain(text);
    let start = first_start(&text)?;
    let unpadded = start.without_padding(&text);
    let mut start = unpadded.as_deref().map_or(Ok(start), first_start)?;
    let unwrapped = normalise::measure(&mut start)?.map(|wrap| wrap.undo(&start));
    if let Some(unwrapped) = &unwrapped {
        start.lines = start.lines.unwrapped(&unwrapped.text, &unwrapped.lines);
    }

    let (report, mut next) = read_run(start.clone(), wanted)?;
    if next.is_none() {
        return Ok(report);
    }
    // Runs may differ in any property, so all are read where there are several.
    let (mut report, _) = read_run(start, &|_| true)?;
    while let Some(start) = next {
        let later;
        (later, next) = read_run(start, &|_| true)?;
        report.note_further_run(&later);
        if report.provenance.further_runs == FurtherRuns::Different {
            break;
        }
    }
    Ok(report)
}

fn first_start(text: &str) -> Result<Start<'_>> {
    normalise::find_start(Lines::of(text))
        .ok_or_else(|| Error::new(ErrorKind::NotAReport, "not a clinfo report"))
}

/// The report of one run, and the start of the next.
fn read_run<'a>(start: Start<'a>, wanted: Wanted) -> Result<(Report, Option<Start<'a>>)> {
    let mut statements = parse::Statements::new(start);
    let (mut report, next_line) = assemble::report(&mut statements, wanted)?;
    report.infer_asked(wanted);
    Ok((report, normalise::find_start(statements.lines_from(next_line))))
}
