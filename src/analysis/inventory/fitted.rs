//! The table at a terminal, where no line may be wider than the window.
//!
//! To fit, it folds the widest cells and leaves out default columns. If that is not enough, each
//! row becomes a paragraph. A table crate would do only the folding, and comfy-table needs more
//! memory for the rows of 10,000 reports than the whole command may take.

use super::{Cell, Column};
use crate::format::screen::{Screen, Tone, fold, shorten, width_of};
use std::io::{self, Write};

/// The number of spaces between two columns.
const GAP: usize = 2;
/// A name that is folded to less than this width is hard to read.
const COMFORTABLE: usize = 16;
/// No cell is folded to less than this, which keeps an address or a driver's version on one line.
const NARROWEST: usize = 12;
/// The default columns that may be left out, in that order. Each goes only if a cell would
/// otherwise be folded to less than the width beside it.
const DISPENSABLE: [(&str, usize); 5] = [
    ("max_compute_units", COMFORTABLE),
    ("opencl_version", COMFORTABLE),
    ("pci_address", COMFORTABLE),
    ("same_as", NARROWEST),
    ("platform_name", NARROWEST),
];
/// The same for cards. A UUID is of no use folded, so it goes unless it fits whole.
const DISPENSABLE_OF_CARDS: [(&str, usize); 13] = [
    ("uuid", usize::MAX),
    ("cpus", COMFORTABLE),
    ("max_link_speed", COMFORTABLE),
    ("max_link_width", COMFORTABLE),
    ("numa_node", COMFORTABLE),
    ("link_speed", COMFORTABLE),
    ("node", COMFORTABLE),
    ("partition", COMFORTABLE),
    ("vendor", COMFORTABLE),
    ("vbios", COMFORTABLE),
    ("serial", COMFORTABLE),
    ("link_width", NARROWEST),
    ("kernel_driver", NARROWEST),
];

/// All rows as text, held until the widths of the columns are known.
pub struct FittedTable {
    columns: Vec<TextColumn>,
    has_header: bool,
    row_count: usize,
    dispensable: &'static [(&'static str, usize)],
}

/// One column with the text of its cells.
struct TextColumn {
    key: String,
    heading: String,
    cells: Vec<String>,
    /// The width of the widest cell.
    widest_cell: usize,
    /// The width of the heading, which is never folded, or 0 if the table has no header.
    heading_width: usize,
}

impl TextColumn {
    fn new(column: &Column, has_header: bool) -> TextColumn {
        let heading = column.heading();
        let heading_width = if has_header { width_of(&heading) } else { 0 };
        TextColumn { key: column.key(), heading, cells: Vec::new(), widest_cell: 0, heading_width }
    }

    /// The column's width if cells wider than `limit` are folded.
    fn width(&self, limit: usize) -> usize {
        self.widest_cell.min(limit).max(self.heading_width)
    }

    fn has_value(&self) -> bool {
        // That no card has a device is news, and no empty column.
        self.key == "devices" || self.cells.iter().any(|cell| cell != Cell::DASH)
    }
}

impl FittedTable {
    pub fn new(
        columns: &[Column],
        has_header: bool,
        rows: impl Iterator<Item = Vec<Cell>>,
    ) -> FittedTable {
        let lists_cards = columns.iter().any(|column| column.card_field().is_some());
        let dispensable = if lists_cards { &DISPENSABLE_OF_CARDS[..] } else { &DISPENSABLE };
        let mut columns: Vec<_> =
            columns.iter().map(|column| TextColumn::new(column, has_header)).collect();
        let mut row_count = 0;
        for row in rows {
            row_count += 1;
            for (column, cell) in columns.iter_mut().zip(row) {
                let text = cell.text_or_dash();
                column.widest_cell = column.widest_cell.max(width_of(&text));
                column.cells.push(text);
            }
        }
        FittedTable { columns, has_header, row_count, dispensable }
    }

    /// Whether the table is no wider than the window if cells wider than `limit` are folded.
    fn fits(&self, window: usize, limit: usize) -> bool {
        let with_gaps: usize = self.columns.iter().map(|column| column.width(limit) + GAP).sum();
        // The last column has no gap after it.
        with_gaps <= window + GAP
    }

    /// Leaves out the empty columns and then the least needed ones, until the others fit.
    /// Returns the headings of the latter.
    fn leave_out_columns(&mut self, window: usize) -> Vec<String> {
        if self.row_count > 0 && !self.fits(window, self.dispensable[0].1) {
            self.columns.retain(TextColumn::has_value);
        }
        let mut left_out = Vec::new();
        for &(key, limit) in self.dispensable {
            if self.fits(window, limit) {
                continue;
            }
            if let Some(position) = self.columns.iter().position(|column| column.key == key) {
                left_out.push(self.columns.remove(position).heading);
            }
        }
        left_out
    }

    /// Only default columns may be left out, since the user asked for any others.
    pub fn write(
        mut self,
        out: &mut dyn Write,
        has_default_columns: bool,
        screen: Screen,
    ) -> io::Result<()> {
        let window = screen.width.unwrap_or_default();
        let left_out =
            if has_default_columns { self.leave_out_columns(window) } else { Vec::new() };
        // The highest limit that fits folds the fewest cells.
        let limits = NARROWEST..=window.max(NARROWEST);
        match limits.rev().find(|&limit| self.fits(window, limit)) {
            Some(limit) => self.write_rows(out, limit, screen)?,
            None => self.write_paragraphs(out, window, screen)?,
        }
        if left_out.is_empty() || !self.has_header || self.row_count == 0 {
            return Ok(());
        }
        let note = format!("A wider window or a pipe also shows {}.", left_out.join(", "));
        screen.wrap(out, "", 0, &screen.paint(Tone::Note, &note))
    }

    fn write_rows(&self, out: &mut dyn Write, limit: usize, screen: Screen) -> io::Result<()> {
        let widths: Vec<_> = self.columns.iter().map(|column| column.width(limit)).collect();
        if self.has_header {
            let headings = self.columns.iter().map(|column| column.heading.as_str());
            writeln!(out, "{}", screen.paint(Tone::Heading, &aligned_line(headings, &widths)))?;
        }
        for row in 0..self.row_count {
            let mut cells = Vec::new();
            for (column, &width) in self.columns.iter().zip(&widths) {
                cells.push(fold_cell(&column.cells[row], width));
            }
            let height = cells.iter().map(Vec::len).max().unwrap_or(0);
            for line in 0..height {
                let parts = cells.iter().map(|lines| lines.get(line).map_or("", String::as_str));
                writeln!(out, "{}", aligned_line(parts, &widths))?;
            }
        }
        Ok(())
    }

    /// For too many columns: each row is a paragraph, with a labelled line for each cell.
    fn write_paragraphs(
        &self,
        out: &mut dyn Write,
        window: usize,
        screen: Screen,
    ) -> io::Result<()> {
        let heading_widths = self.columns.iter().map(|column| width_of(&column.heading));
        let label_width = heading_widths.max().unwrap_or(0).min(window * 2 / 3).max(1);
        let value_width = window.saturating_sub(label_width + GAP).max(1);
        for row in 0..self.row_count {
            if row > 0 {
                writeln!(out)?;
            }
            for column in &self.columns {
                let heading = screen.paint(Tone::Heading, &shorten(&column.heading, label_width));
                let mut label = heading.as_str();
                for line in fold_cell(&column.cells[row], value_width) {
                    writeln!(out, "{}", aligned_line([label, &line], &[label_width, value_width]))?;
                    label = "";
                }
            }
        }
        Ok(())
    }
}

/// The lines of a cell, none of them wider than `width`.
fn fold_cell(text: &str, width: usize) -> Vec<String> {
    if width_of(text) <= width {
        return vec![text.into()];
    }
    let mut lines = Vec::new();
    for line in fold(text, [width; 2]) {
        if !line.is_empty() {
            // `fold` takes text between backticks for a command and keeps it whole, however wide.
            lines.push(shorten(&line, width).into());
        }
    }
    lines
}

/// One line of the table, with each part padded to the width of its column.
fn aligned_line<'a>(parts: impl IntoIterator<Item = &'a str>, widths: &[usize]) -> String {
    let mut line = String::new();
    for (part, width) in parts.into_iter().zip(widths) {
        let padding = (width + GAP).saturating_sub(width_of(part));
        line.push_str(part);
        line.extend(std::iter::repeat_n(' ', padding));
    }
    line.truncate(line.trim_end().len());
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(names: &[&str], cells: &[&str], width: usize) -> String {
        let columns: Vec<_> = names.iter().map(|name| Column::find(name, false).unwrap()).collect();
        let row = cells.iter().map(|text| Cell::of_text(Some(text))).collect();
        let (mut out, screen) = (Vec::new(), Screen { width: Some(width), color: false });
        FittedTable::new(&columns, true, [row].into_iter()).write(&mut out, false, screen).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn the_widest_cell_is_folded_and_then_rows_become_paragraphs() {
        let at = |width| table(&["id", "name"], &["0:0", "NVIDIA GeForce RTX 3050"], width);
        assert_eq!(at(28), "P:D  NAME\n0:0  NVIDIA GeForce RTX 3050\n");
        assert_eq!(at(20), "P:D  NAME\n0:0  NVIDIA GeForce\n     RTX 3050\n");
        assert_eq!(at(16), "P:D   0:0\nNAME  NVIDIA\n      GeForce\n      RTX 3050\n");
    }

    #[test]
    fn no_line_is_ever_wider_than_the_window() {
        let cells =
            ["显卡显卡显卡显卡显卡显卡显卡", "`a very long text in backticks`", &"x".repeat(90)];
        for width in 12..100 {
            let text = table(&["name", "vendor", "preferred-interop-user-sync"], &cells, width);
            assert!(text.lines().all(|line| width_of(line) <= width), "{width}\n{text}");
        }
    }
}
