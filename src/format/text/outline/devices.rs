//! The platforms' sections, and the devices in them.

use super::{Between, LineTarget, NameIs, Outline, Stop};
use crate::format::text::labels::{Dialect, Label, Labelled, Place, Row};
use crate::format::text::value;
use crate::model::catalog::{PlatformProperties, key};
use crate::model::report::Device;
use crate::model::value::Failure;
use crate::model::value::error_codes::CL_DEVICE_NOT_FOUND;

pub struct ShownDevice {
    /// Boxed, so that a long list grows cheaply.
    pub device: Box<Device>,
    /// Its index, where the text gives one.
    pub number: Option<usize>,
    pub is_whole: bool,
    pub has_only_name: bool,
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
    pub online: DeviceList,
    pub offline: Option<DeviceList>,
}

impl DeviceList {
    fn is_full(&self) -> bool {
        self.claimed.as_ref().is_some_and(|count| self.shown.len() >= *count.as_ref().unwrap_or(&0))
    }
}

impl DeviceSection<'_> {
    pub(super) fn list(&mut self) -> &mut DeviceList {
        self.offline.as_mut().unwrap_or(&mut self.online)
    }
}

fn claim(line: &Labelled) -> Option<Result<usize, Failure>> {
    if line.label != Label::ListError {
        return value::count(line.value)?.transpose();
    }
    let code = line.value.strip_prefix('(')?.strip_suffix(')')?.parse().ok()?;
    Some(if code == CL_DEVICE_NOT_FOUND { Ok(0) } else { Err(Failure::Refused(code)) })
}

impl<'a> Outline<'a> {
    fn begin_section(&mut self, place: Place<'a>) -> Result<(), Stop> {
        self.sections.push(DeviceSection {
            suffix: place.suffix,
            number: place.platform,
            ..DeviceSection::default()
        });
        self.count_place()
    }

    pub(super) fn count(
        &mut self,
        dialect: Dialect,
        line: &Labelled<'a>,
        between: Between,
    ) -> Result<(), Stop> {
        let is_named = matches!(self.target, LineTarget::Name(..));
        self.leave(dialect, NameIs::OfSection)?;
        let is_offline = line.label == Label::OfflineCount;
        if self.has_ending {
            return Err(Stop::SecondRun);
        }
        if self.sections.is_empty() || !is_named && !is_offline {
            let is_extra = !self.sections.is_empty() && Some(self.sections.len()) >= self.claimed;
            if is_extra && between == Between::OtherText {
                return Err(Stop::SecondRun);
            }
            self.begin_section(line.place.unwrap_or_default())?;
        }
        if let Some(section) = self.sections.last_mut() {
            if is_offline {
                section.offline.get_or_insert_default();
            }
            section.has_count = true;
            section.list().claimed = claim(line);
        }
        Ok(())
    }

    pub(super) fn device_row(
        &mut self,
        dialect: Dialect,
        row: Row,
        place: Option<Place<'a>>,
        between: Between,
    ) -> Result<(), Stop> {
        let opening = if dialect == Dialect::Amd {
            &key::CL_DEVICE_TYPE.property
        } else {
            &key::CL_DEVICE_NAME
        };
        let is_opening = row.property == opening;
        let place = place.unwrap_or_default();
        let is_elsewhere = |section: &DeviceSection| {
            section.suffix != place.suffix && !section.suffix.is_empty()
                || place.platform.is_some() && section.number != place.platform
        };
        if self.target == LineTarget::Device && !self.seen.has(row) && !is_opening {
            let is_same = |section: &mut DeviceSection| {
                !is_elsewhere(section)
                    && section.list().shown.last().is_some_and(|last| last.number == place.device)
            };
            if self.sections.last_mut().is_some_and(is_same) {
                return Ok(());
            }
        }
        self.leave(dialect, NameIs::OfSection)?;
        let needs_section = match self.sections.last_mut() {
            Some(section) if !is_elsewhere(section) => {
                if place.is_offline {
                    section.offline.get_or_insert_default();
                }
                let list = section.list();
                let last = list.shown.last();
                let is_again =
                    last.is_some_and(|last| place.device.is_some() && place.device <= last.number);
                let is_repeat = last.is_some() && !is_opening && place.device.is_none();
                let is_extra = list.is_full() || is_again;
                match between {
                    Between::OtherText if is_extra || is_repeat && list.claimed.is_none() => {
                        return Err(Stop::SecondRun);
                    }
                    Between::Nothing if is_repeat && is_extra => return Err(Stop::SecondRun),
                    Between::Elision => is_extra,
                    _ => is_again,
                }
            }
            _ => true,
        };
        if needs_section {
            if self.claimed.is_some_and(|claimed| self.sections.len() >= claimed.max(1)) {
                return Err(Stop::SecondRun);
            }
            self.begin_section(place)?;
        }
        if let Some(section) = self.sections.last_mut() {
            section.online.has_next = place.has_next;
            let device = Box::new(Device::new(Default::default()));
            section.list().shown.push(ShownDevice {
                device,
                number: place.device,
                is_whole: false,
                has_only_name: false,
            });
        }
        self.target = LineTarget::Device;
        self.count_place()
    }
}
