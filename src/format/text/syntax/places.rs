//! The lines that say whose they are: raw ones with their tags, and those of a list.

use super::labels::{Dialect, Label, Labelled, Place, Row};
use crate::format::lines::INCOMPLETE;
use crate::model::catalog::key;
use memchr::memchr2;
use std::sync::LazyLock;

impl Dialect {
    /// `text` has no space at either end.
    pub fn split(self, text: &str) -> Option<Labelled<'_>> {
        if text == INCOMPLETE {
            return Some(in_place(Label::Incomplete, "", None));
        }
        match self {
            Dialect::Human | Dialect::Amd => self.label_and_value(text),
            Dialect::List => listed(text),
            Dialect::Raw => match tagged(text) {
                Some((place, rest)) => {
                    Some(Labelled { place: Some(place), ..self.label_and_value(rest)? })
                }
                // `-l --prop` puts a list among raw lines.
                None => self
                    .label_and_value(text)
                    .or_else(|| listed(text).filter(|line| line.label.is(&key::CL_DEVICE_NAME))),
            },
        }
    }
}

fn in_place<'a>(label: Label, value: &'a str, place: Option<Place<'a>>) -> Labelled<'a> {
    Labelled { label, value, is_aligned: true, is_old: false, place }
}

/// Splits `[NV/0]  rest`. Offline devices count downwards, from `0`.
pub fn tagged(text: &str) -> Option<(Place<'_>, &str)> {
    let inner = text.strip_prefix('[')?;
    // Another tag within it has run into one that was cut.
    let end = memchr2(b']', b'[', inner.as_bytes()).filter(|&end| inner.as_bytes()[end] == b']')?;
    let slash = inner.as_bytes()[..end].iter().rposition(|&byte| byte == b'/')?;
    let (suffix, device, rest) = (&inner[..slash], &inner[slash + 1..end], &inner[end + 1..]);
    let device = match device {
        "*" => None,
        number => Some(number.trim_start_matches('-').parse().ok()?),
    };
    Some((Place { suffix, device, ..Place::default() }, rest.trim_ascii_start()))
}

/// Reads `Platform #0: name` and `+-- Device #0: name`, or the raw `0: name` and `0.0: name`.
fn listed(text: &str) -> Option<Labelled<'_>> {
    static NAMES: LazyLock<[Row; 2]> =
        LazyLock::new(|| [Row::of(&key::CL_PLATFORM_NAME), Row::of(&key::CL_DEVICE_NAME)]);
    // Markdown takes a backtick for the start of code, so the branch may have lost it.
    let branch = text.trim_start_matches(['+', '`', '\'']).strip_prefix("-- ");
    if let Some(error) = branch.filter(|rest| rest.starts_with('<')) {
        return Some(in_place(Label::DeviceCount, error, None));
    }
    let (title, name) = branch.unwrap_or(text).split_once(':')?;
    let number = |digits: &str| if digits.starts_with('+') { None } else { digits.parse().ok() };
    let place = if branch.is_some() {
        let (kind, device) = title.split_once("Device #")?;
        Place {
            device: Some(number(device)?),
            is_offline: kind == "Offline ",
            has_next: text.starts_with('+'),
            ..Place::default()
        }
    } else if let Some((platform, device)) = title.split_once(['.', '*']) {
        Place {
            platform: Some(number(platform)?),
            device: Some(number(device)?),
            is_offline: title.contains('*'),
            ..Place::default()
        }
    } else {
        let platform = title.strip_prefix("Platform #").unwrap_or(title);
        Place { platform: Some(number(platform)?), ..Place::default() }
    };
    let row = NAMES[usize::from(place.device.is_some())];
    let line = in_place(Label::Row(row), name.trim_ascii_start(), Some(place));
    if name.is_empty() || name.starts_with(' ') { Some(line) } else { None }
}
