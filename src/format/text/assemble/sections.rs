//! The platforms' sections and the devices in them, of which none is counted twice.

use super::record::{Record, RowSet};
use crate::format::text::parse::Between;
use crate::format::text::syntax::labels::{Dialect, Place};
use crate::model::catalog::{PlatformProperties, Properties, key};
use crate::model::report::Device;
use crate::model::value::{Failure, PciAddress};
use std::collections::{HashMap, HashSet};

/// Why the text cannot be read into this report from here on.
pub enum Stop {
    /// Another run begins, at the line with this number.
    NextRun(usize),
    TooLarge,
}

pub struct ShownDevice {
    /// Boxed, so that a long list grows cheaply.
    pub device: Box<Device>,
    /// Its index, where the text gives one.
    pub number: Option<usize>,
    pub rows: RowSet,
    pub is_whole: bool,
    /// An elision has taken its start.
    pub is_fragment: bool,
    /// Lines are missing among its own, as after `grep`.
    is_filtered: bool,
    is_in_order: bool,
    fingerprint: u64,
}

#[derive(Default)]
pub struct DeviceList {
    /// What the text says of their number.
    pub claimed: Option<Result<usize, Failure>>,
    pub shown: Vec<ShownDevice>,
    /// A list's tree goes on after the last device.
    pub has_next: bool,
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
    pub online: DeviceList,
    pub offline: Option<DeviceList>,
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

impl DeviceList {
    /// How many devices it lacks, if it has a count.
    pub fn room(&self) -> Option<usize> {
        let claimed = *self.claimed.as_ref()?.as_ref().unwrap_or(&0);
        Some(claimed.saturating_sub(self.shown.len()))
    }
}

impl DeviceSection<'_> {
    /// The list that is being read.
    pub fn list(&mut self) -> &mut DeviceList {
        self.offline.as_mut().unwrap_or(&mut self.online)
    }

    pub fn has_heading(&self) -> bool {
        self.has_count || self.properties.entry(&key::CL_PLATFORM_NAME).is_some()
    }
}

impl ShownDevice {
    pub fn new(record: &Record, device: Box<Device>) -> ShownDevice {
        let place = record.place();
        ShownDevice {
            device,
            number: place.and_then(|place| place.device),
            rows: record.rows.clone(),
            is_whole: record.is_whole(),
            is_fragment: record.is_fragment(),
            is_filtered: record.skipped_within() > 0,
            is_in_order: record.is_in_order(),
            fingerprint: if place.is_some() { record.fingerprint() } else { 0 },
        }
    }

    /// Takes in more lines of the same device.
    pub fn join(&mut self, other: ShownDevice) {
        join(&mut self.device.properties, &other.device.properties);
        self.rows.add_all(&other.rows);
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
        record: &Record<'a>,
        shown: ShownDevice,
        has_room_for_section: Option<bool>,
    ) -> Result<(), Stop> {
        let place = record.place().unwrap_or_default();
        let goes_on = self.all.last_mut().is_some_and(|section| {
            let is_elsewhere = section.suffix != place.suffix && !section.suffix.is_empty()
                || place.platform.is_some() && section.number != place.platform;
            if place.is_offline && !is_elsewhere {
                section.offline.get_or_insert_default();
            }
            let last = section.list().shown.last();
            let is_again =
                last.is_some_and(|last| shown.number.is_some() && shown.number <= last.number);
            !is_elsewhere && !is_again
        });
        if record.between() == Between::Elision
            && (goes_on || shown.is_fragment)
            && !self.all.is_empty()
        {
            let is_full = self.room() == Some(0) && has_room_for_section == Some(false);
            if is_full && !shown.is_fragment && !record.has_only(&key::CL_DEVICE_NAME) {
                return Err(Stop::NextRun(record.first_line()));
            }
            self.begin(record.place(), true);
        } else if !goes_on {
            if has_room_for_section != Some(true) && self.by_suffix.contains_key(place.suffix) {
                if let Some(earlier) = self.same_device(record, &shown)? {
                    earlier.join(shown);
                    return Ok(());
                }
                if has_room_for_section == Some(false) {
                    return Err(Stop::NextRun(record.first_line()));
                }
            }
            self.begin(record.place(), false);
        }
        if self.is_new(record, &shown)? {
            self.last_with_device = self.all.len().saturating_sub(1);
            if let Some(section) = self.all.last_mut() {
                section.online.has_next = place.has_next;
                section.list().shown.push(shown);
            }
        }
        Ok(())
    }

    /// For a raw tag that comes again: the device of which a second query shows more, or `None` if
    /// it is one of another platform that has the same suffix.
    fn same_device(
        &mut self,
        record: &Record,
        shown: &ShownDevice,
    ) -> Result<Option<&mut ShownDevice>, Stop> {
        let next_run = Stop::NextRun(record.first_line());
        let suffix = record.place().unwrap_or_default().suffix;
        let indices = &self.by_suffix[suffix];
        let devices = &mut self.all[indices[indices.len() - 1]].online.shown;
        let found = devices.binary_search_by_key(&shown.number, |earlier| earlier.number);
        let Ok(index) = found else { return Ok(None) };
        let earlier = &mut devices[index];
        if !earlier.rows.overlaps(&shown.rows) {
            return if indices.len() == 1 { Ok(Some(earlier)) } else { Err(next_run) };
        }
        let is_same_query = earlier.rows.is_like(&shown.rows, record.dialect);
        if is_same_query && earlier.fingerprint != shown.fingerprint {
            Ok(None)
        } else {
            Err(next_run)
        }
    }

    /// Whether the text shows that the device is none of those before it. A count or an index does,
    /// and so does a difference.
    fn is_new(&mut self, record: &Record, shown: &ShownDevice) -> Result<bool, Stop> {
        let name = shown.device.properties.name.value().unwrap_or_default();
        let address = shown.device.pci_address();
        let is_new_card = self.cards.insert((name.into(), address));
        let is_new_name =
            if address.is_some() { self.cards.insert((name.into(), None)) } else { is_new_card };

        let room = self.room();
        let Some(section) = self.all.last() else { return Ok(true) };
        if shown.number.is_some() {
            return Ok(true);
        }
        // One `grep` finds the same required rows of every device. People who pick lines by hand do
        // not, but they keep each device's first line, and the order.
        let earlier = &self.all[self.last_with_device];
        let has_elision = section.is_after_elision || earlier.is_after_elision;
        let has_other_rows = earlier.online.shown.last().is_some_and(|before| {
            let may_be_picked = before.is_in_order && shown.is_in_order;
            // Where nothing was filtered, a device has its start, and a count or a blank line above.
            let is_apart =
                record.has_start() && (record.between() != Between::Nothing || section.has_count);
            let is_filtered = before.is_filtered || shown.is_filtered || !is_apart;
            is_filtered && !may_be_picked && shown.rows.exceeds(&before.rows, record.dialect)
        });
        if has_other_rows && !has_elision && !shown.is_whole {
            return Err(Stop::NextRun(record.first_line()));
        }
        if room > Some(0) {
            return Ok(true);
        }
        if record.has_only(&key::CL_DEVICE_NAME) && record.dialect != Dialect::Amd {
            self.has_repeated_name |= !is_new_name && !section.is_after_elision;
            let is_unsure = name.is_empty() && section.is_after_elision;
            return Ok(is_new_name && !is_unsure);
        }
        let before = section.online.shown.last();
        // `-d` prints a heading for each platform and no count, and two cards may be alike.
        let is_selected =
            section.has_heading() && room.is_none() && before.is_none_or(|one| one.is_whole);
        let is_listed = section.is_after_elision || is_selected;
        let is_same_card = !is_new_card && (address.is_some() || shown.is_whole);
        let is_other_query = !is_new_name
            && before.is_some_and(|before| !before.rows.is_like(&shown.rows, record.dialect));
        let is_after_list = room == Some(0) && record.between().is_other_text();
        if self.has_repeated_name || is_after_list || (is_same_card || is_other_query) && !is_listed
        {
            return Err(Stop::NextRun(record.first_line()));
        }
        Ok(true)
    }
}
