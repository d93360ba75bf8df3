//! Turns a paste into the lines of a report, each marked as whole or perhaps cut.
//!
//! `paste` undoes what was done to the characters, and `start` finds the report. `edge` measures
//! whether its lines were clipped or wrapped, and `wrap` joins them again.

mod edge;
mod lines;
mod paste;
mod start;
mod wrap;

pub use lines::{Line, Lines};
pub use paste::plain;
pub use start::{Start, find as find_start, has_opening};

use crate::model::{Error, ErrorKind, Result};
use edge::Edge;
use wrap::Unwrapped;

/// A text from the start of its report on, with the lines that were wrapped joined again.
pub struct Mended<'a> {
    start: Start<'a>,
    unwrapped: Option<Unwrapped>,
}

/// Fails if the lines cannot be told apart any more.
pub fn mend(mut start: Start<'_>) -> Result<Mended<'_>> {
    let mut unwrapped = None;
    match edge::measure(&start) {
        Edge::Unseen { widest } => start.lines.open_from = widest,
        Edge::Clipped { from } => start.lines.cut_from = from,
        Edge::Wrapped(wrap) => unwrapped = Some(wrap.undo(&start)),
        Edge::Reflowed => {
            let message = "the report's lines were run together, as in a paragraph, so its \
                values cannot be told from its labels; save it again, or paste it as code";
            return Err(Error::new(ErrorKind::Damaged, message));
        }
    }
    Ok(Mended { start, unwrapped })
}

impl Mended<'_> {
    pub fn start(&self) -> Start<'_> {
        let mut start = self.start.clone();
        if let Some(unwrapped) = &self.unwrapped {
            start.lines = Lines::of_joined(&unwrapped.text, &unwrapped.lines, start.lines.margin);
        }
        start
    }
}
