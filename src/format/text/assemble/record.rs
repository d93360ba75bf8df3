//! The statements that the text shows to be of one platform, device or loader.

use crate::format::text::doubt::{End, FollowedBy};
use crate::format::text::parse::{Between, Statement};
use crate::format::text::syntax::labels::{Dialect, Place, Row};
use crate::format::text::syntax::members;
use crate::format::text::syntax::tokens::NOTHING;
use crate::model::catalog::{Layout, Owner, Property, key};
use crate::model::value::ValueKind;
use std::ops::Range;

/// A set of rows, by their numbers.
#[derive(Clone, Default, PartialEq)]
pub struct RowSet(Vec<u64>);

impl RowSet {
    pub fn has(&self, row: Row) -> bool {
        self.0.get(row.number / 64).is_some_and(|word| word >> (row.number % 64) & 1 == 1)
    }

    fn add(&mut self, row: Row) {
        self.0.resize(self.0.len().max(row.number / 64 + 1), 0);
        self.0[row.number / 64] |= 1 << (row.number % 64);
    }

    pub fn add_all(&mut self, other: &RowSet) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    /// Whether both have the same rows of those that no whole record lacks, as after one query.
    pub fn is_like(&self, other: &RowSet, dialect: Dialect) -> bool {
        !self.exceeds(other, dialect) && !other.exceeds(self, dialect)
    }

    /// Whether it has a required row that the other lacks.
    pub fn exceeds(&self, other: &RowSet, dialect: Dialect) -> bool {
        dialect.required_rows().iter().any(|&row| self.has(row) && !other.has(row))
    }

    pub fn first(&self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * 64 + self.0[index].trailing_zeros() as usize)
    }

    pub fn overlaps(&self, other: &RowSet) -> bool {
        self.0.iter().zip(&other.0).any(|(one, other)| one & other != 0)
    }
}

pub struct Record<'a> {
    pub dialect: Dialect,
    pub statements: Vec<Statement<'a>>,
    pub rows: RowSet,
}

/// What a row is to the record before it.
pub enum Boundary {
    /// It is more of the same record.
    None,
    /// The next record begins at the statement of this index, which may be the new one.
    At(usize),
    /// It comes again where no record begins. So another query or run has begun, at the statement of
    /// this index if not later, or else a part of the text is missing.
    Repeat(usize),
}

impl<'a> Record<'a> {
    pub fn of(dialect: Dialect, statements: Vec<Statement<'a>>) -> Record<'a> {
        let mut rows = RowSet::default();
        statements.iter().filter_map(Statement::row).for_each(|row| rows.add(row));
        Record { dialect, statements, rows }
    }

    pub fn push(&mut self, statement: Statement<'a>) {
        if let Some(row) = statement.row() {
            self.rows.add(row);
        }
        self.statements.push(statement);
    }

    /// Takes the statements from this index on.
    pub fn split_off(&mut self, index: usize) -> Record<'a> {
        if index == self.statements.len() {
            return Record::of(self.dialect, Vec::with_capacity(index));
        }
        let later = self.statements.split_off(index);
        *self = Record::of(self.dialect, std::mem::take(&mut self.statements));
        Record::of(self.dialect, later)
    }

    pub fn owner(&self) -> Option<Owner> {
        Some(self.statements.first()?.property()?.owner)
    }

    pub fn place(&self) -> Option<Place<'a>> {
        self.statements.first()?.place
    }

    /// What stands before its first line.
    pub fn between(&self) -> Between {
        self.statements.first().map_or(Between::Nothing, |first| first.between)
    }

    pub fn first_line(&self) -> usize {
        self.statements.first().map_or(0, |first| first.line.0)
    }

    pub fn find(&self, property: &Property) -> Option<&Statement<'a>> {
        self.statements.iter().find(|statement| statement.label.is(property))
    }

    pub fn has_only(&self, property: &Property) -> bool {
        matches!(&self.statements[..], [only] if only.label.is(property))
    }

    /// Whether an elision has taken its start, so that it may be the rest of the record before.
    pub fn is_fragment(&self) -> bool {
        self.between() == Between::Elision && !self.has_start()
    }

    pub fn has_start(&self) -> bool {
        self.owner().is_none_or(|owner| self.statements[0].label.is(self.dialect.opening(owner)))
    }

    fn required_rows(&self) -> impl Iterator<Item = Row> + use<> {
        let owner = self.owner();
        let all = self.dialect.required_rows().iter().copied();
        all.filter(move |row| Some(row.property.owner) == owner)
    }

    /// Whether it has every line that its writer would have printed, as far as we can tell.
    pub fn is_whole(&self) -> bool {
        let lacks_last_list = self.find(&key::CL_DEVICE_NUMERIC_VERSION).is_some()
            && self.find(&key::CL_DEVICE_EXTENSIONS_WITH_VERSION).is_none();
        self.required_rows().all(|row| self.rows.has(row)) && !lacks_last_list
    }

    /// How many of the rows that no whole record lacks it has.
    pub fn shown(&self) -> usize {
        self.required_rows().filter(|&row| self.rows.has(row)).count()
    }

    /// How many of those rows were left out without a mark. With `is_last`, those after its last
    /// line do not count, since the text may be cut there.
    pub fn skipped(&self, is_last: bool) -> usize {
        let first = if self.is_fragment() { self.first_number() } else { 0 };
        self.skipped_among(first..if is_last { self.last_number() } else { usize::MAX })
    }

    /// The same, between its first line and its last.
    pub fn skipped_within(&self) -> usize {
        self.skipped_among(self.first_number()..self.last_number())
    }

    /// The number of the last line before which one of those rows is missing.
    pub fn last_gap(&self) -> Option<usize> {
        let pair = self.statements.windows(2).rfind(|pair| {
            let rows = pair[0].row().zip(pair[1].row());
            rows.is_some_and(|(one, next)| self.skipped_among(one.number..next.number) > 0)
        })?;
        Some(pair[1].line.0)
    }

    fn skipped_among(&self, numbers: Range<usize>) -> usize {
        self.required_rows()
            .filter(|&row| numbers.contains(&row.number) && !self.rows.has(row))
            .count()
    }

    fn first_number(&self) -> usize {
        self.statements.first().and_then(Statement::row).map_or(usize::MAX, |row| row.number)
    }

    /// The table of image formats has no row, and comes after them all.
    fn last_number(&self) -> usize {
        self.statements.last().and_then(Statement::row).map_or(usize::MAX, |row| row.number)
    }

    /// Whether it begins with its first row, and has the others in the order in which we print them.
    pub fn is_in_order(&self) -> bool {
        let numbers = self.statements.iter().filter_map(Statement::row).map(|row| row.number);
        self.has_start() && numbers.is_sorted()
    }

    /// Whether the two have different values for a property that does not change by itself.
    pub fn contradicts(&self, other: &Record) -> bool {
        self.statements.iter().any(|own| {
            let Some(property) = own.property() else { return false };
            !property.volatile && other.find(property).is_some_and(|its| its.text != own.text)
        })
    }

    pub fn boundary(&self, row: Row, next: &Statement) -> Boundary {
        let (owner, length) = (row.property.owner, self.statements.len());
        if self.owner() != Some(owner) || self.place() != next.place {
            return Boundary::At(length);
        }
        if next.between == Between::Elision && owner != Owner::Loader {
            return Boundary::At(length);
        }
        let is_earlier =
            |statement: &Statement| statement.row().is_some_and(|it| it.number < row.number);
        if next.label.is(&key::CL_PLATFORM_NAME) {
            // AMD's block has its name in the middle.
            let is_inner = self.statements.iter().all(is_earlier);
            return if is_inner { Boundary::None } else { Boundary::At(length) };
        }
        let is_end = |one: &Statement| one.row().is_some_and(|it| self.dialect.may_end_with(it));
        let is_opening = self.dialect.is_opening(next.label);
        if !self.rows.has(row) {
            if next.place.is_some() {
                return Boundary::None;
            }
            if !is_opening {
                let is_before_all = row.is_required() && !is_earlier(&self.statements[0]);
                let is_apart = || !row.has_moved() || length == 1 || self.skipped_within() > 0;
                let last = &self.statements[length - 1];
                let is_after_end =
                    next.between != Between::Nothing && is_end(last) && !is_earlier(last);
                let is_out_of_turn = is_before_all && is_apart() || is_after_end;
                return if is_out_of_turn { Boundary::Repeat(length) } else { Boundary::None };
            }
            // Only the rest of a record whose start is lost comes before a start.
            let has_ended = next.between != Between::Nothing
                || self.is_fragment()
                || self.statements.iter().any(is_end);
            return if has_ended { Boundary::At(length) } else { Boundary::Repeat(length) };
        }
        if is_opening {
            return Boundary::At(length);
        }
        // After one `grep`, all records have the same required rows, so the first of those is the
        // first to come again. Optional rows directly before it are the new record's.
        let start = length - self.statements.iter().rev().take_while(|one| is_earlier(one)).count();
        let is_required = |statement: &Statement| statement.row().is_some_and(Row::is_required);
        let has_missed_its_turn =
            self.statements[..start].iter().any(|one| is_earlier(one) && is_required(one));
        if !has_missed_its_turn && !self.is_fragment() && owner != Owner::Loader {
            return Boundary::At(start);
        }
        let first = self.statements.iter().position(|one| one.label == next.label);
        let is_apart = self.is_whole() || next.between != Between::Nothing;
        Boundary::Repeat(if is_apart { start } else { first.unwrap_or(length) })
    }

    /// Nothing shows the end of a list of several lines but the line that comes after it.
    pub fn doubt_last_list(&mut self, end: End) {
        let Some(last) = self.statements.last_mut() else { return };
        if members::has_several_lines(self.dialect, last.label) {
            last.doubt(end);
        }
    }

    /// A web page takes an error in angle brackets for a tag, and leaves a blank. That is no empty
    /// value if the device's writer has `(n/a)` for those.
    pub fn doubt_blanks(&mut self) {
        let has_mark_when_empty = |statement: &Statement| {
            statement.property().is_some_and(|row| {
                let is_extensions = row.name.starts_with(key::CL_DEVICE_EXTENSIONS.name);
                // Old releases have the mark for a missing topology alone.
                matches!(row.layout, Layout::Line)
                    && row.kind != ValueKind::Topology
                    && !is_extensions
            })
        };
        if self.statements.iter().any(|one| one.text == NOTHING && has_mark_when_empty(one)) {
            for statement in &mut self.statements {
                if statement.text.is_empty() && has_mark_when_empty(statement) {
                    statement.doubt(End::PerhapsCut);
                }
            }
        }
    }

    /// Where lines were left out without a mark, as by `grep`, withdraws those that may be another
    /// device's or another list's.
    pub fn withdraw_strays(&mut self) {
        if self.place().is_none() && self.skipped(false) > self.shown() {
            // A line that belongs above the first one is of another query.
            let first = self.first_number();
            self.statements.retain(|one| one.row().is_none_or(|row| row.number >= first));
        }
        if !self.is_whole() {
            self.doubt_last_list(End::Early);
        }
        // `grep Platform` finds every label of a block, but neither its lists nor the blank line.
        let lacks_blank_line = self.dialect == Dialect::Human
            && self.owner() == Some(Owner::Platform)
            && self.statements.last().is_some_and(|last| last.followed != FollowedBy::BlankLine);
        if self.dialect == Dialect::List || self.skipped(true) == 0 && !lacks_blank_line {
            return;
        }
        // Without a row that every device has, nothing shows where the next one begins.
        let is_unmarked = self.place().is_none() && !self.is_fragment();
        if self.shown() == 0 && is_unmarked && self.owner() == Some(Owner::Device) {
            let condition = |one: &Statement| one.property().map(|row| row.when.to_string());
            let first = condition(&self.statements[0]);
            self.statements.retain(|one| condition(one) == first);
        }
        for list in &mut self.statements {
            if list.text == NOTHING {
                // A feature that is absent has no checklist of its own.
                list.parts.clear();
            }
            if members::has_several_lines(self.dialect, list.label) {
                // The lines of a later list may have lost their label.
                let is_versioned = list.label.kind() == Some(ValueKind::NamedVersions);
                list.doubt(if is_versioned { End::PerhapsCut } else { End::Early });
            }
        }
    }
}
