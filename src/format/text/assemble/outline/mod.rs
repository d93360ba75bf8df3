//! Follows the order of a report's parts, to tell whose property each statement is.

mod platforms;

use super::lists::Lists;
use super::record::{Boundary, Record, RowSet};
use super::repair;
use super::sections::{NextRun, Sections};
use super::store::{Stored, store};
use crate::format::json::Wanted;
use crate::format::text::doubt::{self, End, FollowedBy};
use crate::format::text::parse::{Between, Statement, Statements};
use crate::format::text::syntax::labels::{Dialect, Label, Row};
use crate::format::text::syntax::value;
use crate::model::catalog::{LoaderProperties, Owner, PlatformProperties, Properties, key};
use crate::model::report::{Device, MAX_PLACES};
use crate::model::value::error_codes::CL_DEVICE_NOT_FOUND;
use crate::model::value::{Failure, ValueKind};
use std::collections::HashMap;

/// A platform's first appearance, with its own properties.
pub struct Block {
    pub properties: PlatformProperties,
    pub rows: RowSet,
    pub is_fragment: bool,
}

/// What comes after a record. Only that tells whether a platform's name began a section.
#[derive(Clone, Copy, PartialEq)]
enum AfterRecord {
    DeviceCount,
    Device,
    Other,
}

pub struct Outline<'a, 'w> {
    dialect: Dialect,
    wanted: Wanted<'w>,
    /// The count of platforms, if it has a line, and the number that it claims.
    pub count: Option<Option<usize>>,
    pub blocks: Vec<Block>,
    pub sections: Sections<'a>,
    pub loader: Option<LoaderProperties>,
    /// The text goes on past the last device.
    pub has_ending: bool,
    /// A value has lost a part.
    pub has_cut_value: bool,
    /// Why the report lacks answers, by its own words.
    pub loss: Option<String>,
    pub unread: Vec<(usize, &'a str)>,
    lists: Lists,
    record: Record<'a>,
    /// For each platform's name, and each raw tag's suffix, how many blocks have it.
    blocks_with: HashMap<String, usize>,
    named_blocks: usize,
    sections_named: HashMap<String, usize>,
    /// Of the rows that no whole record lacks: how many were shown, and how many left out.
    tally: (usize, usize),
    places: usize,
}

impl<'a, 'w> Outline<'a, 'w> {
    fn new(dialect: Dialect, wanted: Wanted<'w>) -> Outline<'a, 'w> {
        Outline {
            dialect,
            wanted,
            count: None,
            blocks: Vec::new(),
            sections: Sections::default(),
            loader: None,
            has_ending: false,
            has_cut_value: false,
            loss: None,
            unread: Vec::new(),
            lists: Lists::default(),
            record: Record::of(dialect, Vec::new()),
            blocks_with: HashMap::new(),
            named_blocks: 0,
            sections_named: HashMap::new(),
            tally: (0, 0),
            places: 0,
        }
    }

    pub fn claimed(&self) -> Option<usize> {
        self.count.flatten()
    }

    /// Whether it is a raw report with neither counts nor sections' names, as with `--prop`.
    pub fn is_filtered(&self) -> bool {
        let has_headings = self.sections.all.iter().any(|section| section.has_heading());
        self.dialect == Dialect::Raw && self.count.is_none() && !has_headings
    }

    /// Reads one run, and gives the number of the line at which the next begins, if it meets one.
    /// `None` if it has too many platforms and devices.
    pub fn read(
        statements: &mut Statements<'a>,
        wanted: Wanted<'w>,
    ) -> Option<(Self, Option<usize>)> {
        loop {
            let mut outline = Outline::new(statements.dialect(), wanted);
            let mut result = Ok(());
            for statement in &mut *statements {
                result = outline.add(statement);
                // A platform has a block and a section, and is counted exactly in the end.
                if outline.places > MAX_PLACES + outline.blocks.len().min(MAX_PLACES) {
                    return None;
                } else if result.is_err() {
                    break;
                }
            }
            outline.doubt_last_line();
            let next_run = outline.close(AfterRecord::Other).and(result).err().map(|next| next.0);
            let lacks_device = outline.sections.all.iter().any(|one| one.online.room() > Some(0));
            let lacks_block = Some(outline.blocks.len()) < outline.claimed();
            let falls_short = lacks_device || lacks_block || outline.has_room_for_section();
            // A run that has its ending has not run into another.
            let overrun = if outline.has_ending { None } else { next_run };
            if overrun.is_some() {
                let devices = outline.sections.all.iter().flat_map(|one| &one.online.shown);
                if let Some(line) = devices.rev().find_map(|device| device.record.last_gap()) {
                    statements.seams.add_break(line);
                }
            }
            if !statements.reconsider(overrun, outline.lists.cut_width, falls_short) {
                return Some((outline, next_run));
            }
        }
    }

    fn add(&mut self, statement: Statement<'a>) -> Result<(), NextRun> {
        let (label, next_run) = (statement.label, NextRun(statement.line.0));
        // In the NULL platform's section, the names of platforms and devices come again.
        let is_name = label.is(&key::CL_PLATFORM_NAME) || label.is(&key::CL_DEVICE_NAME);
        let is_in_null_section = self.has_ending && self.record.owner().is_none();
        if label == Label::Caption || is_name && is_in_null_section {
            return Ok(());
        }
        if let Some(Failure::Lost(cause)) = Failure::parse(&statement.text) {
            self.loss.get_or_insert(cause);
        }
        match label {
            Label::Incomplete => {
                self.loss.get_or_insert("the text says that it is incomplete".into());
                self.close(AfterRecord::Other)?;
            }
            Label::NullSection if self.record.owner() == Some(Owner::Loader) => {
                return Err(next_run);
            }
            Label::NullSection => {
                self.close(AfterRecord::Other)?;
                self.has_ending = true;
            }
            Label::Row(row) if row.property.owner == Owner::Loader => {
                self.add_row(row, statement)?;
                self.has_ending = true;
            }
            _ if self.has_ending => return Err(next_run),
            Label::Row(row) => self.add_row(row, statement)?,
            Label::PlatformCount => {
                if self.count.is_some() || self.places > 0 || self.record.owner().is_some() {
                    return Err(next_run);
                }
                self.count = Some(self.claim(&statement).and_then(Result::ok));
            }
            Label::FormatTable => {
                let is_its = self.record.owner() == Some(Owner::Device)
                    && statement.between != Between::Elision
                    && self.record.statements.iter().all(|earlier| earlier.label != label);
                if is_its {
                    self.record.push(statement);
                }
            }
            _ => self.add_device_count(&statement)?,
        }
        Ok(())
    }

    fn add_row(&mut self, row: Row, mut statement: Statement<'a>) -> Result<(), NextRun> {
        // A raw tag says whose a line is, unless two platforms share its suffix.
        let suffix = statement.place.unwrap_or_default().suffix;
        if statement.between == Between::Elision
            && !suffix.is_empty()
            && self.blocks_with.get(suffix) < Some(&2)
        {
            statement.between = Between::BlankLine;
        }
        let start = match self.record.boundary(row, &statement) {
            Boundary::None => {
                self.record.push(statement);
                return Ok(());
            }
            Boundary::At(start) => start,
            // The count has room for this device and the next, whose start is then missing.
            Boundary::Repeat(_) if self.sections.room() > Some(1) => self.record.statements.len(),
            Boundary::Repeat(start) => {
                let later = self.record.split_off(start);
                self.record.doubt_last_list(End::PerhapsCut);
                let first = later.statements.first().unwrap_or(&statement);
                return Err(NextRun(first.line.0));
            }
        };
        let mut later = self.record.split_off(start);
        let is_cut = statement.between == Between::Elision;
        let is_device = row.property.owner == Owner::Device && !is_cut;
        self.tally = self.tally_with_record(is_cut);
        self.close(if is_device { AfterRecord::Device } else { AfterRecord::Other })?;
        later.push(statement);
        self.record = later;
        Ok(())
    }

    fn tally_with_record(&self, is_cut: bool) -> (usize, usize) {
        // A platform's name stands alone above its devices.
        if self.record.has_only(&key::CL_PLATFORM_NAME) && self.tally.0 > self.tally.1 {
            return self.tally;
        }
        (self.tally.0 + self.record.shown(), self.tally.1 + self.record.skipped(is_cut))
    }

    /// What a count says, or the error in its place.
    fn claim(&mut self, count: &Statement<'a>) -> Option<Result<usize, Failure>> {
        let text = &*count.text;
        if count.label == Label::ListError {
            let code = text.strip_prefix('(')?.strip_suffix(')')?.parse().ok()?;
            let has_none = code == CL_DEVICE_NOT_FOUND;
            return Some(if has_none { Ok(0) } else { Err(Failure::Refused(code)) });
        }
        // A count that is cut is too low. Only 0 cannot go on.
        let is_whole = count.end <= End::Open && count.followed != FollowedBy::Nothing;
        if !is_whole && text != "0" && !text.ends_with('>') {
            return None;
        }
        let claim = value::count(text);
        if claim.is_none() {
            self.unread.push(count.line);
        }
        claim?.transpose()
    }

    fn add_device_count(&mut self, count: &Statement<'a>) -> Result<(), NextRun> {
        let is_elided = count.between == Between::Elision;
        let is_named = self.record.has_only(&key::CL_PLATFORM_NAME) && !is_elided;
        let (shown, skipped) = self.tally_with_record(true);
        // Where nothing is filtered, a blank line stands above each section.
        let lacks_blank_line = count.between == Between::Nothing && shown > 1 && skipped == 0;
        self.close(if is_named { AfterRecord::DeviceCount } else { AfterRecord::Other })?;
        let before = self.sections.all.last();
        if before.is_none() || !is_named && count.label != Label::OfflineCount {
            let mut earlier = self.sections.all.iter().rev();
            let heading = earlier.find(|one| one.has_count || !one.is_after_elision);
            let is_after_elision = is_elided && heading.is_some_and(|one| !one.has_count);
            let is_extra = before.is_some() && !self.has_room_for_section();
            let is_after_all = is_elided && !is_after_elision && self.claimed().is_some();
            let is_apart = count.between.is_other_text() || is_after_all;
            if self.is_of_other_run(count, lacks_blank_line) || is_extra && is_apart {
                return Err(NextRun(count.line.0));
            }
            self.sections.begin(count.place, is_after_elision);
            self.places += 1;
        }
        let claim = self.claim(count);
        if let Some(section) = self.sections.all.last_mut() {
            if count.label == Label::OfflineCount {
                section.offline.get_or_insert_default();
            }
            section.has_count = true;
            section.list().claimed = claim;
        }
        Ok(())
    }

    /// For a count with no name above it. One `grep` finds every count, and under one tag every
    /// name or none.
    fn is_of_other_run(&self, count: &Statement, lacks_blank_line: bool) -> bool {
        let (Some(first), Some(before)) = (self.sections.all.first(), self.sections.all.last())
        else {
            return false;
        };
        let has_same_tag = count.place.is_some_and(|place| place.suffix == before.suffix);
        let lacks_name =
            (has_same_tag || lacks_blank_line) && before.properties.name.value().is_some();
        let is_unlike = !before.has_count || lacks_name;
        let is_again =
            has_same_tag && before.has_count && self.blocks_with.get(before.suffix) == Some(&1);
        !first.has_heading() || is_again || is_unlike && count.between != Between::Elision
    }

    /// How many platforms the count or the blocks show.
    fn platforms(&self) -> usize {
        self.claimed().unwrap_or(0).max(self.blocks.len())
    }

    fn has_room_for_section(&self) -> bool {
        self.sections.distinct < self.platforms()
    }

    /// No line of the report shows that the last one ended, so it matters whether more was due.
    fn doubt_last_line(&mut self) {
        let (shown, skipped) = self.tally_with_record(true);
        let is_lone = self.places == 0 && self.count.is_none() && self.record.statements.len() == 1;
        let is_filtered =
            skipped > shown || is_lone || self.is_filtered() && self.record.place().is_some();
        let is_more_due = match self.record.owner() {
            Some(Owner::Device) => {
                // The human report goes on after its last device.
                self.dialect == Dialect::Human && self.count.is_some()
                    || self.sections.room() > Some(1)
                    || self.has_room_for_section()
            }
            owner => owner == Some(Owner::Platform),
        };
        let is_whole = self.record.is_whole();
        let Some(last) = self.record.statements.last_mut() else { return };
        let has_blank_line = last.followed == FollowedBy::BlankLine;
        let may_end_here = match self.dialect {
            Dialect::List => !last.place.is_some_and(|place| place.has_next),
            _ => is_filtered || is_whole && (has_blank_line || !is_more_due),
        };
        let property = last.property();
        let end =
            doubt::end_of_last(self.dialect, property, &last.text, last.followed, may_end_here);
        last.doubt(end);
    }

    /// Stores the record, and puts it in its place.
    fn close(&mut self, next: AfterRecord) -> Result<(), NextRun> {
        let mut record = std::mem::replace(&mut self.record, Record::of(self.dialect, Vec::new()));
        let Some(owner) = record.owner() else { return Ok(()) };
        record.withdraw_strays();
        self.lists.doubt(&mut record, self.wanted);
        match owner {
            Owner::Loader => {
                let mut properties = LoaderProperties::default();
                self.store(&record, &mut properties);
                self.loader = Some(properties);
                return Ok(());
            }
            Owner::Device => {
                if self.dialect == Dialect::Human {
                    record.doubt_blanks();
                }
                let mut device = Box::new(Device::new(Default::default()));
                self.store(&record, &mut device.properties);
                let suffix = record.place().unwrap_or_default().suffix;
                let is_only_block = !suffix.is_empty() && self.blocks_with.get(suffix) == Some(&1);
                let is_known = self.has_room_for_section() || self.claimed().is_some();
                let has_room = self.has_room_for_section() && !is_only_block;
                let has_room = if is_known { Some(has_room) } else { None };
                self.sections.add_device(record, device, has_room)?;
            }
            Owner::Platform if self.is_heading(&record, next) => self.add_section(&record, next)?,
            Owner::Platform => self.add_block(&record)?,
        }
        self.places += 1;
        Ok(())
    }

    fn store(&mut self, record: &Record<'a>, properties: &mut dyn Properties) {
        for statement in &record.statements {
            if !repair::needs(statement.property(), self.wanted) {
                continue;
            }
            // A banner may interrupt a list in a text that lacks nothing.
            let is_list = self.dialect == Dialect::Human
                && statement.label.kind() == Some(ValueKind::NamedVersions);
            let is_harmless = is_list || statement.end == End::Early || self.has_ending;
            match store(self.dialect, statement, properties) {
                Stored::Whole => {}
                Stored::Part => self.has_cut_value |= !is_harmless,
                Stored::NotUnderstood => self.unread.push(statement.line),
            }
        }
    }
}
