//! Finds where one run or `grep` ends and another begins, with nothing between them.

use super::{Between, Statement};
use crate::format::text::syntax::labels::{Dialect, Label, Row};
use crate::format::text::syntax::marks;
use crate::model::catalog::{Owner, key};

#[derive(Default)]
pub struct Seams<'a> {
    /// The text has grep's `--`, so lines that it does not part were neighbours.
    pub(super) has_separator: bool,
    /// The last line that was the report's.
    pub(super) last_text: &'a str,
    /// The number of the line at which another run begins, once later lines have shown that.
    pub(super) found: Option<usize>,
    /// The number of the last line that cannot have followed the one before it.
    last_jump: Option<usize>,
    grep_number: usize,
    /// A count of platforms or a raw tag would show a second run.
    is_counted: bool,
    /// Otherwise, the labelled lines so far.
    uncounted: Vec<(usize, &'a str)>,
}

impl<'a> Seams<'a> {
    /// Whether the run ends before the statement.
    pub(super) fn is_before(
        &mut self,
        next: &Statement<'a>,
        before: Option<&Statement>,
        dialect: Dialect,
        grep_number: usize,
    ) -> bool {
        let has_gone_back = grep_number < std::mem::replace(&mut self.grep_number, grep_number);
        // The first line of another run may have been glued onto a line that was cut.
        let may_be_second_line = next.label == Label::DeviceCount
            || next.property().is_some_and(|row| row.owner == Owner::Platform);
        let last_text = self.last_text.get(1..).unwrap_or_default();
        let is_glued = may_be_second_line && marks::foreign_text_in(last_text, false).is_some();
        if has_gone_back || is_glued || self.found == Some(next.line.0) {
            return true;
        }
        let has_jumped = self.has_separator && self.last_jump.is_some();
        if !has_jumped && before.is_some_and(|before| is_jump(dialect, before, next)) {
            self.last_jump = Some(next.line.0);
        }
        self.is_counted |= next.label == Label::PlatformCount || dialect == Dialect::Raw;
        if !self.is_counted {
            self.uncounted.push(next.line);
        }
        self.has_separator && self.last_jump.is_some()
    }

    /// Whether the statements turn out to have gone on into another run. After a rewind they end
    /// before it.
    pub fn look_back(&mut self) -> bool {
        let jump = if self.has_separator { self.last_jump } else { None };
        self.found = jump.or_else(|| start_of_copy(&self.uncounted));
        self.found.is_some()
    }
}

/// Whether the two cannot have been neighbours in a report, though no mark parts them.
fn is_jump(dialect: Dialect, before: &Statement, after: &Statement) -> bool {
    let is_name = |label: Label| label.is(&key::CL_PLATFORM_NAME);
    let opens = |row: Row| row.property == dialect.opening(row.property.owner);
    match (before.label, after.label) {
        _ if after.between > Between::BlankLine || dialect == Dialect::List => false,
        (Label::Row(_) | Label::DeviceCount, Label::DeviceCount) => !is_name(before.label),
        (Label::DeviceCount, Label::Row(row)) => !opens(row) && !is_name(after.label),
        (Label::Row(one), Label::Row(other)) => {
            if one.property.owner == other.property.owner
                && before.place == after.place
                && are_near(dialect, one, other)
            {
                return false;
            }
            if !opens(other) && !is_name(after.label) {
                return other.property.owner != Owner::Loader;
            }
            let is_first_device = is_name(before.label) && other.property.owner == Owner::Device;
            // AMD's program has no blank line between its platforms.
            let is_amds_block = after.label.is(&key::CL_PLATFORM_PROFILE);
            after.between == Between::Nothing && !is_first_device && !is_amds_block
        }
        _ => false,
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
    one != other
        && (are_near(one.number, other.number) || are_near(old_number(one), old_number(other)))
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
