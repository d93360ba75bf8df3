//! Reads the human, raw and list reports, and AMD's, as people save and paste them.
//!
//! `paste` and `lines` take off what a terminal or a web page added, and `start` finds the report.
//! `run` goes through its lines: `labels` says what each is, `outline` whose it is, and `store`
//! what it holds. `assemble` makes the report, and marks what the text does not show.

mod assemble;
mod extensions;
mod format_table;
mod interval;
mod labels;
mod lines;
mod outline;
mod pairing;
mod paste;
mod places;
mod repair;
mod run;
mod start;
mod statement;
mod store;
mod sure;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod value;
mod wrap;

use super::json::Wanted;
use crate::model::report::{MAX_PLACES, Report};
use crate::model::{Error, ErrorKind, Result};

pub fn read(text: &str, wanted: Wanted) -> Result<Report> {
    let text = paste::plain(text);
    let start = start::find(lines::Lines::of(&text))
        .ok_or_else(|| Error::new(ErrorKind::NotAReport, "not a clinfo report"))?;
    let mut report = run::read(start, wanted).and_then(assemble::report).ok_or_else(|| {
        let message =
            format!("more than {MAX_PLACES} platforms and devices, the limit for a report");
        Error::new(ErrorKind::TooLarge, message)
    })?;
    report.infer_asked(wanted);
    Ok(report)
}
