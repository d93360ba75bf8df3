//! Writes rows as they arrive: as a table for a pipe, or as CSV, TSV, JSON or Markdown.

use super::Column;
use super::cell::{Cell, join};
use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::io::{self, Write};

/// A table must be held in memory to be aligned, so a huge one is aligned in blocks of this many bytes.
const BLOCK_SIZE: usize = 4 << 20;

fn headings(columns: &[Column]) -> Vec<Cell> {
    columns.iter().map(|column| Cell::Text(column.heading().into())).collect()
}

/// A table of any width, in which no cell is folded or left out.
pub fn table(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let mut table = tabwriter::TabWriter::new(out).minwidth(0);
    let first_row = if header { Some(headings(columns)) } else { None };
    let mut bytes_held = 0;
    for row in first_row.into_iter().chain(rows) {
        let line = join(&row, "\t", Cell::text_or_dash) + "\n";
        table.write_all(line.as_bytes())?;
        bytes_held += line.len();
        if bytes_held > BLOCK_SIZE {
            table.flush()?;
            bytes_held = 0;
        }
    }
    table.flush()
}

/// Escapes what would end the cell, or be read as emphasis, code, a link, HTML or a formula.
fn without_markup(text: &str) -> String {
    let mut escaped = String::new();
    for (position, c) in text.char_indices() {
        let is_markup = if c == '_' {
            // Inside a word, as in `cl_khr_fp64`, an underscore is no emphasis.
            let is_inside_a_word = text[..position].ends_with(char::is_alphanumeric)
                && text[position + 1..].starts_with(char::is_alphanumeric);
            !is_inside_a_word
        } else {
            r"\|*~`[]<>&$".contains(c)
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn write_markdown_row(out: &mut dyn Write, row: &[Cell]) -> io::Result<()> {
    writeln!(out, "| {} |", join(row, " | ", |cell| without_markup(&cell.text_or_dash())))
}

pub fn markdown(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    if header {
        write_markdown_row(out, &headings(columns))?;
        writeln!(out, "|{}", "---|".repeat(columns.len()))?;
    }
    for row in rows {
        write_markdown_row(out, &row)?;
    }
    Ok(())
}

/// Puts an apostrophe before what a spreadsheet would run as a formula, so that it stays text.
fn without_formula(text: String) -> String {
    // A spreadsheet takes the quotes off a field of TSV.
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    if start.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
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

/// One line a row and one tab between cells, with no quoting, as `cut` and `awk` expect.
pub fn tsv(
    out: &mut dyn Write,
    columns: &[Column],
    header: bool,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    if header {
        writeln!(out, "{}", columns.iter().map(Column::key).collect::<Vec<_>>().join("\t"))?;
    }
    for row in rows {
        writeln!(out, "{}", join(&row, "\t", |cell| without_formula(cell.text())))?;
    }
    Ok(())
}

/// A JSON array that is written as its members arrive. Serde passes `&self`, so the iterator is in
/// a `RefCell`.
struct JsonStream<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for JsonStream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// A row as a JSON object.
struct JsonRow<'a> {
    keys: &'a [String],
    cells: Vec<Cell>,
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.keys.iter().zip(&self.cells))
    }
}

pub fn json(
    out: &mut dyn Write,
    columns: &[Column],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    let objects = rows.map(|cells| JsonRow { keys: &keys, cells });
    crate::format::json::write(out, &JsonStream(RefCell::new(objects)))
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
