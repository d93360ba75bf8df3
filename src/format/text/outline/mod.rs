//! Follows the order of a report's sections, to tell whose property each line is.

mod devices;
mod seen;

pub use devices::{DeviceList, DeviceSection};

use super::labels::{Dialect, Label, Labelled, Place, Row};
use super::value;
use crate::model::catalog::{LoaderProperties, Owner, PlatformProperties, Properties, key};
use crate::model::report::MAX_PLACES;
use seen::SeenRows;
use std::collections::HashSet;

/// What stands between a labelled line and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Between {
    #[default]
    Nothing,
    /// Such as a driver's banner, or prose.
    OtherText,
    Elision,
}

/// Why a line cannot be read into this report.
#[derive(PartialEq)]
pub enum Stop {
    SecondRun,
    TooLarge,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum LineTarget {
    #[default]
    Nothing,
    /// Only the next line tells whether a platform's name begins its block or its section.
    Name(Between, NameIs),
    Block,
    Device,
    Loader,
}

#[derive(Clone, Copy, PartialEq)]
enum NameIs {
    Either,
    OfBlock,
    OfSection,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub claimed: Option<usize>,
    pub has_count: bool,
    /// The platforms' own properties, which all come before the first device.
    pub blocks: Vec<PlatformProperties>,
    pub sections: Vec<DeviceSection<'a>>,
    pub loader: Option<LoaderProperties>,
    /// The text goes on past the last device.
    pub has_ending: bool,
    has_headings: bool,
    target: LineTarget,
    /// The section that a platform's name begins, unless it begins a block.
    named: DeviceSection<'a>,
    seen: SeenRows,
    block_names: HashSet<String>,
    places: usize,
}

impl<'a> Outline<'a> {
    /// Where the last line's value belongs.
    pub fn target(&mut self) -> Option<&mut dyn Properties> {
        Some(match self.target {
            LineTarget::Nothing => return None,
            LineTarget::Name(..) => &mut self.named.properties,
            LineTarget::Block => self.blocks.last_mut()?,
            LineTarget::Device => {
                &mut self.sections.last_mut()?.list().shown.last_mut()?.device.properties
            }
            LineTarget::Loader => self.loader.as_mut()?,
        })
    }

    /// Of a raw report: whether it has neither counts nor sections' names, as with `--prop`.
    pub fn is_filtered(&self) -> bool {
        !self.has_count && !self.has_headings
    }

    /// Moves on to the line's owner.
    pub fn advance(
        &mut self,
        dialect: Dialect,
        line: &Labelled<'a>,
        between: Between,
    ) -> Result<(), Stop> {
        let owner = line.label.property().map(|property| property.owner);
        let is_name = line.label.is(&key::CL_PLATFORM_NAME);
        // In the last sections, the names of platforms and devices come again.
        if self.has_ending
            && (is_name || line.label.is(&key::CL_DEVICE_NAME))
            && self.loader.is_none()
        {
            return Ok(());
        }
        self.has_headings |= line.label == Label::DeviceCount || is_name && line.place.is_some();
        let is_late = self.has_ending && owner.is_some_and(|owner| owner != Owner::Loader);
        match line.label {
            _ if is_late => Err(Stop::SecondRun),
            Label::PlatformCount if self.has_count || self.places > 0 || self.has_ending => {
                Err(Stop::SecondRun)
            }
            Label::PlatformCount => {
                self.has_count = true;
                self.claimed = value::count(line.value).and_then(Result::ok).flatten();
                Ok(())
            }
            Label::DeviceCount | Label::ListError | Label::OfflineCount => {
                self.count(dialect, line, between)
            }
            Label::NullSection => {
                self.leave(dialect, NameIs::Either).map(|()| self.has_ending = true)
            }
            Label::Row(row) => {
                match row.property.owner {
                    Owner::Platform => self.platform_row(dialect, row, line.place, between)?,
                    Owner::Device => self.device_row(dialect, row, line.place, between)?,
                    Owner::Loader if self.target == LineTarget::Loader && self.seen.has(row) => {
                        return Err(Stop::SecondRun);
                    }
                    Owner::Loader if self.target == LineTarget::Loader => {}
                    Owner::Loader => {
                        self.leave(dialect, NameIs::Either)?;
                        self.loader.get_or_insert_default();
                        (self.target, self.has_ending) = (LineTarget::Loader, true);
                    }
                }
                self.seen.add(row);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn count_place(&mut self) -> Result<(), Stop> {
        self.places += 1;
        // A platform has a block and a section, and is counted exactly in the end.
        if self.places > MAX_PLACES + self.blocks.len().min(MAX_PLACES) {
            Err(Stop::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Is done with the target. `next` is what the next line makes of a platform's name.
    fn leave(&mut self, dialect: Dialect, next: NameIs) -> Result<(), Stop> {
        match std::mem::take(&mut self.target) {
            LineTarget::Device => {
                let last = self.sections.last_mut().and_then(|one| one.list().shown.last_mut());
                if let Some(shown) = last {
                    shown.is_whole = self.seen.is_whole_device(dialect);
                    shown.has_only_name = self.seen.count() == 1;
                    self.seen.doubt_lists(dialect, &mut shown.device.properties);
                }
            }
            LineTarget::Block => {
                if let Some(block) = self.blocks.last_mut() {
                    self.seen.doubt_lists(dialect, block);
                }
            }
            LineTarget::Name(between, known) => {
                self.place_name(between, if known == NameIs::Either { next } else { known })?;
                if self.target == LineTarget::Block && next == NameIs::OfBlock {
                    return Ok(());
                }
                self.target = LineTarget::Nothing;
            }
            _ => {}
        }
        self.seen.clear();
        Ok(())
    }

    pub fn finish(&mut self, dialect: Dialect) -> Result<(), Stop> {
        self.leave(dialect, NameIs::Either)
    }

    fn place_name(&mut self, between: Between, is: NameIs) -> Result<(), Stop> {
        let mut named = std::mem::take(&mut self.named);
        if is == NameIs::OfSection && named.properties.name.value() == Some("") {
            // That is how we print a name that we do not know.
            named.properties = PlatformProperties::default();
        }
        let name = named.properties.name.value().unwrap_or_default();
        let is_new = !self.block_names.contains(name) || Some(self.blocks.len()) < self.claimed;
        if is == NameIs::OfBlock || is == NameIs::Either && self.sections.is_empty() && is_new {
            self.block_names.insert(name.into());
            return self.begin_block(named.properties, between);
        }
        let before = self.sections.last();
        let is_again =
            before.is_some_and(|before| named.number.is_some() && named.number <= before.number);
        let is_extra = before.is_some()
            && named.number.is_none()
            && self.sections.len() >= self.claimed.unwrap_or(0).max(self.blocks.len());
        if is_again || is_extra && between == Between::OtherText {
            return Err(Stop::SecondRun);
        }
        self.sections.push(named);
        self.count_place()
    }

    fn begin_block(
        &mut self,
        properties: PlatformProperties,
        between: Between,
    ) -> Result<(), Stop> {
        let is_extra = self.claimed.is_some_and(|claimed| self.blocks.len() >= claimed);
        if !self.sections.is_empty() || is_extra && between == Between::OtherText {
            return Err(Stop::SecondRun);
        }
        self.blocks.push(properties);
        self.target = LineTarget::Block;
        self.count_place()
    }

    fn platform_row(
        &mut self,
        dialect: Dialect,
        row: Row,
        place: Option<Place<'a>>,
        between: Between,
    ) -> Result<(), Stop> {
        let is_in_block = self.target == LineTarget::Block && !self.seen.has(row);
        // AMD's block has its name in the middle.
        let is_inner = is_in_block && dialect == Dialect::Amd && between != Between::Elision;
        if *row.property == *key::CL_PLATFORM_NAME && !is_inner {
            self.leave(dialect, NameIs::Either)?;
            let is = match (place, dialect) {
                (Some(_), _) => NameIs::OfSection,
                (None, Dialect::Raw) => NameIs::OfBlock,
                (None, _) => NameIs::Either,
            };
            let Place { suffix, platform: number, .. } = place.unwrap_or_default();
            self.named = DeviceSection { suffix, number, ..DeviceSection::default() };
            self.target = LineTarget::Name(between, is);
        } else if !is_in_block {
            self.leave(dialect, NameIs::OfBlock)?;
            if self.target != LineTarget::Block {
                self.begin_block(PlatformProperties::default(), between)?;
            }
        }
        Ok(())
    }
}
