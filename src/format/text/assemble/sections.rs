//! The platforms' sections and the devices in them, of which none is counted twice.

use super::record::Record;
use crate::format::text::parse::Between;
use crate::format::text::syntax::labels::{Dialect, Place};
use crate::model::catalog::{PlatformProperties, Properties, key};
use crate::model::report::Device;
use crate::model::value::{Failure, PciAddress, Typed};
use std::collections::{HashMap, HashSet};

/// Another run begins, at the line with this number.
pub struct NextRun(pub usize);

pub struct ShownDevice<'a> {
    /// Boxed, so that a long list grows cheaply.
    pub device: Box<Device>,
    pub record: Record<'a>,
    /// It has the name and address of a device before it.
    pub is_like_earlier: bool,
}

#[derive(Default)]
pub struct DeviceList<'a> {
    /// What the text says of their number.
    pub claimed: Option<Result<usize, Failure>>,
    pub shown: Vec<ShownDevice<'a>>,
}

/// A platform's second appearance, with its devices.
#[derive(Default)]
pub struct DeviceSection<'a> {
    /// No more than its name.
    pub properties: PlatformProperties,
    pub suffix: &'a str,
    pub number: Option<usize>,
    pub has_count: bool,
    /// It is what follows an elision, and may be the rest of the section before.
    pub is_after_elision: bool,
    pub online: DeviceList<'a>,
    pub offline: Option<DeviceList<'a>>,
}

#[derive(Default)]
pub struct Sections<'a> {
    pub all: Vec<DeviceSection<'a>>,
    /// How many of them do not follow an elision, and so are each another platform's.
    pub distinct: usize,
    /// The indices of those with each raw tag.
    by_suffix: HashMap<&'a str, Vec<usize>>,
    /// The name of each device so far, both alone and with its address.
    cards: HashSet<(String, Option<PciAddress>)>,
    /// A name has come again, as it does in the NULL platform's section after the last device.
    has_repeated_name: bool,
    /// The index of the last section that has a device.
    last_with_device: usize,
}

impl DeviceList<'_> {
    /// How many devices it lacks, if it has a count.
    pub fn room(&self) -> Option<usize> {
        let claimed = *self.claimed.as_ref()?.as_ref().unwrap_or(&0);
        Some(claimed.saturating_sub(self.shown.len()))
    }
}

impl<'a> DeviceSection<'a> {
    /// The list that is being read.
    pub fn list(&mut self) -> &mut DeviceList<'a> {
        self.offline.as_mut().unwrap_or(&mut self.online)
    }

    pub fn has_heading(&self) -> bool {
        self.has_count || self.is_named()
    }

    pub fn is_named(&self) -> bool {
        self.properties.entry(&key::CL_PLATFORM_NAME).is_some()
    }
}

impl ShownDevice<'_> {
    /// Its index, where the text gives one.
    pub fn number(&self) -> Option<usize> {
        self.record.place()?.device
    }

    /// Takes in more lines of the same device.
    pub fn join(&mut self, other: ShownDevice) {
        join(&mut self.device.properties, &other.device.properties);
        self.record.rows.add_all(&other.record.rows);
    }
}

pub fn join(properties: &mut dyn Properties, more: &dyn Properties) {
    for (property, _) in more.iter() {
        properties.set(property, more.entry(property).cloned());
    }
}

impl<'a> Sections<'a> {
    pub fn begin(
        &mut self,
        place: Option<Place<'a>>,
        is_after_elision: bool,
    ) -> &mut DeviceSection<'a> {
        let Place { suffix, platform: number, .. } = place.unwrap_or_default();
        let index = self.all.len();
        if !suffix.is_empty() {
            self.by_suffix.entry(suffix).or_default().push(index);
        }
        self.distinct += usize::from(!is_after_elision);
        self.all.push(DeviceSection {
            suffix,
            number,
            is_after_elision,
            ..DeviceSection::default()
        });
        &mut self.all[index]
    }

    /// How many devices the last list lacks, if it has a count.
    pub fn room(&mut self) -> Option<usize> {
        self.all.last_mut()?.list().room()
    }

    /// `has_room_for_section` says whether the count or the blocks leave room for another section,
    /// if they tell.
    pub fn add_device(
        &mut self,
        record: Record<'a>,
        device: Box<Device>,
        has_room_for_section: Option<bool>,
    ) -> Result<(), NextRun> {
        let place = record.place().unwrap_or_default();
        let mut shown = ShownDevice { device, record, is_like_earlier: false };
        let record = &shown.record;
        let goes_on = self.all.last_mut().is_some_and(|section| {
            let is_elsewhere = section.suffix != place.suffix && !section.suffix.is_empty()
                || place.platform.is_some() && section.number != place.platform;
            if place.is_offline && !is_elsewhere {
                section.offline.get_or_insert_default();
            }
            let last = section.list().shown.last();
            let is_again =
                last.is_some_and(|last| place.device.is_some() && place.device <= last.number());
            !is_elsewhere && !is_again
        });
        let is_after_elision = record.between() == Between::Elision && !self.all.is_empty();
        if is_after_elision && (goes_on || record.is_fragment()) {
            let is_full = self.room() == Some(0) && has_room_for_section == Some(false);
            if is_full && record.has_start() && !record.has_only(&key::CL_DEVICE_NAME) {
                return Err(NextRun(record.first_line()));
            }
            self.begin(record.place(), true);
        } else if !goes_on {
            if has_room_for_section != Some(true) && self.by_suffix.contains_key(place.suffix) {
                if let Some(earlier) = self.same_device(record)? {
                    earlier.join(shown);
                    return Ok(());
                }
                if has_room_for_section == Some(false) {
                    return Err(NextRun(record.first_line()));
                }
            }
            self.begin(record.place(), false);
        }
        if self.is_new(&mut shown)? {
            self.last_with_device = self.all.len().saturating_sub(1);
            if let Some(section) = self.all.last_mut() {
                section.list().shown.push(shown);
            }
        }
        Ok(())
    }

    /// For a raw tag that comes again: the device of which a second query shows more, or `None` if
    /// it is one of another platform that has the same suffix.
    fn same_device(&mut self, record: &Record) -> Result<Option<&mut ShownDevice<'a>>, NextRun> {
        let next_run = NextRun(record.first_line());
        let place = record.place().unwrap_or_default();
        let indices = &self.by_suffix[place.suffix];
        let devices = &mut self.all[indices[indices.len() - 1]].online.shown;
        let found = devices.binary_search_by_key(&place.device, ShownDevice::number);
        let Ok(index) = found else { return Ok(None) };
        let earlier = &devices[index].record;
        if !earlier.rows.overlaps(&record.rows) {
            return if indices.len() == 1 { Ok(Some(&mut devices[index])) } else { Err(next_run) };
        }
        let is_same_query = earlier.rows.is_like(&record.rows, record.dialect);
        if is_same_query && earlier.contradicts(record) { Ok(None) } else { Err(next_run) }
    }

    /// Whether the text shows that the device is none of those before it. A count or an index does,
    /// and so does a difference.
    fn is_new(&mut self, shown: &mut ShownDevice) -> Result<bool, NextRun> {
        // The part of a name that is left may be all of it.
        let name = shown.device.properties.shown(&key::CL_DEVICE_NAME).and_then(str::within);
        let name = name.unwrap_or_default();
        let address = shown.device.pci_address();
        let is_new_card = self.cards.insert((name.into(), address));
        let is_new_name =
            if address.is_some() { self.cards.insert((name.into(), None)) } else { is_new_card };
        shown.is_like_earlier = !is_new_card && !name.is_empty();

        let (room, record) = (self.room(), &shown.record);
        let (Some(section), None) = (self.all.last(), shown.number()) else { return Ok(true) };
        let next_run = Err(NextRun(record.first_line()));
        let earlier = &self.all[self.last_with_device];
        if let (Some(before), false) =
            (earlier.online.shown.last(), section.is_after_elision || earlier.is_after_elision)
        {
            if is_of_other_grep(record, &before.record, section.has_count) {
                return next_run;
            }
        }
        if room > Some(0) {
            return Ok(true);
        }
        if record.has_only(&key::CL_DEVICE_NAME) && record.dialect != Dialect::Amd {
            self.has_repeated_name |= !is_new_name && !section.is_after_elision;
            let is_unsure =
                section.is_after_elision && shown.device.properties.name.value().is_none();
            return Ok(is_new_name && !is_unsure);
        }
        let before = section.online.shown.last().map(|before| &before.record);
        // A count may be wrong, but it takes named devices that are all alike in their rows to show
        // that. Those before the last were checked when the count was first passed.
        let all = &section.online.shown;
        let is_first_beyond = section.online.claimed == Some(Ok(all.len()));
        let mut others = all.iter().rev().take(if is_first_beyond { all.len() } else { 1 });
        let is_alike = |other: &ShownDevice| {
            other.record.has_start() && other.record.rows.is_like(&record.rows, record.dialect)
        };
        let is_beyond_count = room == Some(0)
            && (record.between().is_other_text()
                || name.is_empty()
                || !record.has_start()
                || before.is_none()
                || !others.all(is_alike));
        // `-d` prints a heading for each platform and no count, and two cards may be alike.
        let is_selected =
            section.has_heading() && room.is_none() && before.is_none_or(Record::is_whole);
        let is_listed = section.is_after_elision || is_selected;
        let is_same_card = !is_new_card && (address.is_some() || record.is_whole());
        let is_other_query = !is_new_name
            && before.is_some_and(|before| !before.rows.is_like(&record.rows, record.dialect));
        let is_again = (is_same_card || is_other_query) && !is_listed;
        if self.has_repeated_name || is_beyond_count || is_again { next_run } else { Ok(true) }
    }
}

/// One `grep` finds the same required rows of every device. People who pick lines by hand do not,
/// but they keep each device's first line, and the order.
fn is_of_other_grep(record: &Record, before: &Record, has_count: bool) -> bool {
    if record.is_whole() || !record.rows.exceeds(&before.rows, record.dialect) {
        return false;
    }
    // Where nothing was filtered, a device has its start, and a count or a blank line above.
    let is_apart = record.has_start() && (record.between() != Between::Nothing || has_count);
    let is_filtered = before.skipped_within() > 0 || record.skipped_within() > 0 || !is_apart;
    is_filtered && !(before.is_in_order() && record.is_in_order())
}
