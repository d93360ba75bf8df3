//! Finds where one run or `grep` ends and another begins, with nothing between them.
//!
//! The second may fit on to the first by chance, and show itself only some lines later. It then
//! began at the last break in the text, if not after it, so that is where the run ends.

use super::{Between, Statement};
use crate::format::text::syntax::labels::{Dialect, Label, Place, Row};
use crate::format::text::syntax::marks;
use crate::model::catalog::{Owner, key};

#[derive(Default)]
pub struct Seams<'a> {
    /// The text has grep's `--`, so lines that it does not part were neighbours.
    pub has_separator: bool,
    /// The last line that was the report's.
    pub(super) last_text: &'a str,
    /// The last statement that has a place in the order of a report.
    before: Option<(Label, Option<Place<'a>>)>,
    /// The numbers of the lines that do not simply follow the statement before them.
    pub(super) breaks: Vec<usize>,
    /// The rows since the last of those, or since a blank line or a count.
    unbroken_rows: Vec<usize>,
    /// The last statement followed its neighbour, as a line seldom does after `grep`.
    pub(super) is_unbroken: bool,
    /// The last line before which others may be missing with no mark, or be of another run.
    last_jump: Option<usize>,
    grep_number: u64,
    /// A count of platforms would show a second run.
    is_counted: bool,
    /// Otherwise, the labelled lines so far.
    uncounted: Vec<(usize, &'a str)>,
}

impl<'a> Seams<'a> {
    /// Whether the run ends before the statement.
    pub(super) fn is_before(
        &mut self,
        next: &Statement<'a>,
        is_jump: bool,
        grep_number: u64,
    ) -> bool {
        let has_gone_back = grep_number < std::mem::replace(&mut self.grep_number, grep_number);
        // The first line of another run may have been glued onto a line that was cut.
        let may_be_second_line = next.label == Label::DeviceCount
            || next.label.is(&key::CL_DEVICE_NAME)
            || next.property().is_some_and(|row| row.owner == Owner::Platform);
        let last_text = self.last_text.get(1..).unwrap_or_default();
        let is_glued = may_be_second_line && marks::foreign_text_in(last_text, false).is_some();
        if has_gone_back || is_glued {
            return true;
        }
        if is_jump && next.between <= Between::BlankLine {
            // No `grep` ends with its separator, so the line after one is still the same grep's.
            let after_separator = self.breaks.last().map(|line| line + 1);
            self.last_jump = if self.has_separator { after_separator } else { Some(next.line.0) };
        }
        let is_break = is_jump || next.between >= Between::Prose;
        if is_break {
            self.breaks.push(next.line.0);
        }
        if is_break || next.between != Between::Nothing || next.label == Label::DeviceCount {
            self.unbroken_rows.clear();
        }
        self.unbroken_rows.extend(next.row().map(|row| row.number));
        if next.label != Label::Caption {
            self.is_unbroken = self.before.is_some() && !is_break;
            self.before = Some((next.label, next.place));
        }
        self.is_counted |= next.label == Label::PlatformCount;
        if !self.is_counted {
            self.uncounted.push(next.line);
        }
        self.has_separator && self.last_jump.is_some()
    }

    /// Notes a break that only a whole record has shown.
    pub fn add_break(&mut self, line: usize) {
        self.breaks.insert(self.breaks.partition_point(|&earlier| earlier < line), line);
    }

    /// The number of the line before which the run should have ended, if it has gone past that.
    /// `next_run` is the line that showed another run.
    pub(super) fn look_back(&self, dialect: Dialect, next_run: Option<usize>) -> Option<usize> {
        if self.has_separator && self.last_jump.is_some() {
            return self.last_jump;
        }
        // Two platforms can share a raw tag and a count.
        let may_be_copy = dialect != Dialect::Raw || self.uncounted.len() > 2;
        if let (true, Some(line)) = (may_be_copy, start_of_copy(&self.uncounted)) {
            return Some(line);
        }
        let last_break = *self.breaks.iter().rfind(|&&line| Some(line) <= next_run)?;
        if Some(last_break) < next_run { Some(last_break) } else { None }
    }

    /// Whether the statement cannot have been the neighbour of the one before it in a report.
    pub(super) fn is_jump(&self, dialect: Dialect, next: &Statement) -> bool {
        let Some((before, place)) = self.before else { return false };
        let is_name = |label: Label| label.is(&key::CL_PLATFORM_NAME);
        match (before, next.label) {
            _ if dialect == Dialect::List => false,
            (_, Label::PlatformCount) => true,
            (_, Label::Row(row)) if row.property.owner == Owner::Loader => false,
            (Label::Row(_) | Label::DeviceCount | Label::FormatTable, Label::DeviceCount) => {
                !is_name(before)
            }
            (Label::DeviceCount | Label::FormatTable, Label::Row(_)) => {
                !dialect.is_opening(next.label)
            }
            (Label::Row(row), Label::FormatTable) => !dialect.may_end_with(row),
            (Label::Row(one), Label::Row(other)) => {
                let is_alike = one.property.owner == other.property.owner && place == next.place;
                let is_again =
                    other.number <= one.number && self.unbroken_rows.contains(&other.number);
                if is_alike && !is_again && are_near(dialect, one, other) {
                    return false;
                }
                if !dialect.is_opening(next.label) {
                    return true;
                }
                let is_first_device = is_name(before) && other.property.owner == Owner::Device;
                // AMD's program has no blank line between its platforms.
                let is_apart =
                    next.between != Between::Nothing || next.label.is(&key::CL_PLATFORM_PROFILE);
                !(is_first_device || is_apart && dialect.may_end_with(one))
            }
            _ => false,
        }
    }
}

/// Old releases swap some neighbours, so one row may seem to be skipped, and print a few at the end.
fn are_near(dialect: Dialect, one: Row, other: Row) -> bool {
    let required = || dialect.required_rows().iter();
    let are_near = |one: usize, other: usize| {
        let between = one.min(other) + 1..one.max(other);
        let is_skipped = |row: &&Row| between.contains(&row.number) && !row.has_moved();
        between.is_empty() || required().filter(is_skipped).count() < 2
    };
    let old_number = |row: Row| {
        let end = required().find(|end| *end.property == *key::CL_DEVICE_EXTENSIONS);
        if row.has_moved() { end.unwrap_or(&row).number } else { row.number }
    };
    are_near(one.number, other.number) || are_near(old_number(one), old_number(other))
}

/// The number of the line from which the lines come a second time, if that is all there is to them.
/// Three or more that are all alike are rather those of as many cards.
fn start_of_copy(lines: &[(usize, &str)]) -> Option<usize> {
    let repeats_after = |period: usize| {
        lines.iter().zip(&lines[period..]).all(|(one, other)| one.1.trim() == other.1.trim())
    };
    let half = lines.len() / 2;
    if half == 0 || lines.len() % 2 == 1 || !repeats_after(half) {
        return None;
    }
    let has_shorter_period = (1..half).any(|period| half % period == 0 && repeats_after(period));
    if has_shorter_period { None } else { Some(lines[half].0) }
}
