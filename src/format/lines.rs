//! The two-column line that the human and raw reports are made of.

use crate::model::text::escape;
use std::io::{self, Write};

/// Scripts cut the value out by its column.
pub const LABEL_WIDTH: usize = 48;

/// Follows a value of which a text report showed only a part.
pub const ELLIPSIS: &str = " ...";

/// The last line of a report that a fault has left incomplete. Scripts search our output for names
/// and for words such as "device" or "error", so it has none.
pub const INCOMPLETE: &str = "This report is incomplete.";

/// Writes a label and its value, with their control characters escaped.
pub struct LineWriter<'a> {
    pub out: &'a mut dyn Write,
    /// In raw output, the padded `[SUFFIX/N]`.
    pub tag: String,
}

impl LineWriter<'_> {
    pub fn at_margin(&mut self, label: &str, value: &str) -> io::Result<()> {
        writeln!(self.out, "{}{:LABEL_WIDTH$}  {}", self.tag, escape(label), escape(value))
    }

    pub fn indented(&mut self, label: &str, value: &str) -> io::Result<()> {
        self.at_margin(&format!("  {label}"), value)
    }

    pub fn blank(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }
}
