//! Rows as a table, as CSV, as JSON and as Markdown.

use super::Column;
use super::cell::{Cell, join};
use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::io::{self, Write};

/// Aligning a table means holding it, so a huge one is aligned in blocks of this many bytes.
const BLOCK_SIZE: usize = 4 << 20;

fn headings(columns: &[Column]) -> Vec<Cell> {
    columns.iter().map(|column| Cell::Text(column.heading().into())).collect()
}

pub fn table(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let mut table = tabwriter::TabWriter::new(out).minwidth(0);
    let mut held = 0;
    for row in header.then(|| headings(columns)).into_iter().chain(rows) {
        let line = join(&row, "\t", Cell::text_or_dash) + "\n";
        table.write_all(line.as_bytes())?;
        held += line.len();
        if held > BLOCK_SIZE {
            table.flush()?;
            held = 0;
        }
    }
    table.flush()
}

/// Escapes what would end the cell, or be read as emphasis, code, a link, HTML or a formula.
fn without_markup(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let is_inside_a_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if r"\|*~`[]<>&$".contains(c) || c == '_' && !is_inside_a_word() {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub fn markdown(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    mut rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let line = |row: &[Cell]| join(row, " | ", |cell| without_markup(&cell.text_or_dash()));
    if header {
        writeln!(out, "| {} |\n|{}", line(&headings(columns)), "---|".repeat(columns.len()))?;
    }
    rows.try_for_each(|row| writeln!(out, "| {} |", line(&row)))
}

/// A spreadsheet takes a cell that starts with an apostrophe as text.
fn without_formula(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

pub fn csv(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    if header {
        csv.write_record(columns.iter().map(Column::key))?;
    }
    for row in rows {
        csv.write_record(row.iter().map(Cell::text).map(without_formula))?;
    }
    csv.flush()
}

/// A JSON array that is written as its members arrive.
struct Stream<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// A row as a JSON object.
struct JsonRow<'a>(&'a [String], Vec<Cell>);

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

pub fn json(
    out: &mut dyn Write,
    columns: &[Column],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    crate::format::json::write(out, &Stream(RefCell::new(rows.map(|row| JsonRow(&keys, row)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_stays_text_in_markdown() {
        assert_eq!(without_markup(r"a|b \<i>[x](y)"), r"a\|b \\\<i\>\[x\](y)");
        assert_eq!(without_markup("cl_khr_fp64 __opencl_c"), r"cl_khr_fp64 \_\_opencl_c");
    }
}
