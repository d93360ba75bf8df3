//! Turns a paste into the lines of a report, each marked as whole or perhaps cut.
//!
//! `paste` undoes what was done to the characters, and `start` finds the report. `edge` measures
//! whether its lines were clipped or wrapped, and `wrap` joins them again.

mod edge;
mod lines;
mod paste;
mod start;
mod wrap;

pub use edge::measure;
pub use lines::{Line, Lines};
pub use paste::plain;
pub use start::{Start, find as find_start, has_opening};
