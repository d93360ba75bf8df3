//! Tells a platform's block from the name above its devices, and either from those of another run.

use super::{AfterRecord, Block, Outline};
use crate::format::text::assemble::record::{Record, RowSet};
use crate::format::text::assemble::sections::NextRun;
use crate::format::text::parse::Between;
use crate::format::text::syntax::labels::Dialect;
use crate::model::catalog::{PlatformProperties, key};

impl<'a> Outline<'a, '_> {
    /// Whether a platform's record is the name above its devices, and not its block.
    pub(super) fn is_heading(&self, record: &Record, next: AfterRecord) -> bool {
        if !record.has_only(&key::CL_PLATFORM_NAME) || self.dialect == Dialect::Raw {
            return record.place().is_some();
        }
        let has_room_for_block = match self.claimed() {
            Some(claimed) => self.blocks.len() < claimed,
            None => !self.blocks_with.contains_key(&*record.statements[0].text),
        };
        self.dialect == Dialect::List
            || next != AfterRecord::Other
            || !self.sections.all.is_empty()
            || !has_room_for_block
    }

    pub(super) fn add_block(&mut self, record: &Record<'a>) -> Result<(), NextRun> {
        let is_extra = self.claimed().is_some_and(|claimed| self.blocks.len() >= claimed);
        // One `grep` finds the same required rows of every platform.
        let is_other_query = record.find(&key::CL_PLATFORM_NAME).is_none()
            && record.between() == Between::Nothing
            && self
                .blocks
                .last()
                .is_some_and(|before| !before.rows.is_like(&record.rows, self.dialect));
        if !self.sections.all.is_empty()
            || is_other_query
            || is_extra && record.between().is_other_text()
        {
            return Err(NextRun(record.first_line()));
        }
        for property in [&key::CL_PLATFORM_NAME, &key::CL_PLATFORM_ICD_SUFFIX_KHR] {
            if let Some(statement) = record.find(property) {
                *self.blocks_with.entry(statement.text.to_string()).or_default() += 1;
            }
        }
        let mut properties = PlatformProperties::default();
        self.store(record, &mut properties);
        self.named_blocks += usize::from(properties.name.value().is_some());
        let is_fragment = record.is_fragment() && !self.blocks.is_empty();
        self.blocks.push(Block { properties, rows: record.rows.clone(), is_fragment });
        Ok(())
    }

    pub(super) fn add_section(
        &mut self,
        record: &Record<'a>,
        next: AfterRecord,
    ) -> Result<(), NextRun> {
        let (name, has_room) = (&*record.statements[0].text, self.has_room_for_section());
        let may_be_unnamed = has_room && self.named_blocks < self.platforms();
        let earlier = self.sections_named.entry(name.into()).or_default();
        *earlier += 1;
        let number = record.place().and_then(|place| place.platform);
        let is_new = match self.sections.all.last() {
            None => true,
            Some(before) if number.is_some() => number > before.number,
            // Two platforms can share a name, but then the blocks or the count must show it.
            Some(_) if *earlier > 1 => {
                self.blocks_with.get(name) >= Some(earlier)
                    || may_be_unnamed && next == AfterRecord::DeviceCount
            }
            // A count of `1 or more` sets no limit.
            _ if self.count == Some(None) => true,
            _ if has_room || record.between() == Between::Elision => true,
            // One `grep` that finds this name would have found that of the platform before.
            Some(before) if !before.is_named() && before.suffix.is_empty() => {
                record.between() == Between::BlankLine
                    || before.online.shown.last().is_none_or(|last| last.record.is_whole())
            }
            Some(_) => self.count.is_none() && !record.between().is_other_text(),
        };
        if !is_new {
            return Err(NextRun(record.first_line()));
        }
        let mut properties = PlatformProperties::default();
        // An empty name is how we print one that we do not know.
        if !name.is_empty() {
            self.store(record, &mut properties);
        }
        self.sections.begin(record.place(), false).properties = properties;
        Ok(())
    }

    /// After `grep` has taken the count, only a heading shows whose the devices are, or else a tag
    /// together with a line that every platform has.
    pub fn drop_stray_blocks(&mut self) {
        let (None, Some(first)) = (self.count, self.sections.all.first()) else { return };
        if first.has_heading() {
            return;
        }
        let (has_tag, dialect) = (!first.suffix.is_empty(), self.dialect);
        self.blocks.retain(|block| has_tag && block.rows.exceeds(&RowSet::default(), dialect));
    }
}
