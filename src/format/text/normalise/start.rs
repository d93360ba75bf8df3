//! Finds where a report begins among other text, and in which dialect.

use super::lines::{Line, Lines, Margin, after_line_number};
use crate::format::lines::LABEL_WIDTH;
use crate::format::text::syntax::labels::{Dialect, Label, Labelled};
use crate::format::text::syntax::{marks, places, value};
use crate::model::catalog::{Owner, key};
use crate::model::value::ValueKind;

/// What a report, or the part of one that people quote, begins with. Text before it is a margin.
const OPENINGS: &[&str] = &[
    "Number of platforms",
    "#PLATFORMS",
    "Platform Name",
    "Platform Profile",
    "Number of devices",
    "Device Name",
    "Device Type:",
    "Platform #",
    "CL_PLATFORM_",
];

#[derive(Clone, Default)]
pub struct Start<'a> {
    pub dialect: Dialect,
    /// Values stand in a column. A web page leaves one space instead.
    pub is_aligned: bool,
    /// From the first line of the report on.
    pub lines: Lines<'a>,
}

impl Start<'_> {
    /// The text without the spaces with which a console or a frame fills each line up to its edge.
    /// `None` if it has none.
    pub fn without_padding(&self, text: &str) -> Option<String> {
        let first = self.lines.clone().next()?;
        let is_padded = first.whole[first.offset() + first.text.len()..].starts_with("   ");
        if !is_padded || self.dialect.split(first.text)?.value.is_empty() {
            return None;
        }
        let lines =
            text.lines().map(|line| line.strip_suffix(self.lines.margin.right).unwrap_or(line));
        Some(lines.flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect())
    }
}

pub fn find(mut lines: Lines<'_>) -> Option<Start<'_>> {
    lines.margin = Margin::default();
    loop {
        let before = lines.clone();
        let line = lines.next()?;
        if line.text.len() < 4 {
            continue;
        }
        for left in std::iter::once("").chain(margin_of(&line)) {
            let mut lines = before.clone();
            lines.margin.left = left;
            if let Some(start) = at(lines) {
                return Some(start);
            }
        }
    }
}

pub fn has_opening(text: &str) -> bool {
    OPENINGS.iter().any(|opening| text.contains(opening))
}

fn margin_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.whole;
    let mut brackets = text.match_indices('[').map(|(at, _)| at);
    let tag = brackets.find(|&at| places::tagged(&text[at..]).is_some());
    let opening = OPENINGS.iter().filter_map(|opening| text.find(opening)).chain(tag).min();
    let end = opening.or_else(|| Some(text.len() - after_line_number(text)?.len()))?;
    Some(text[..end].trim_ascii()).filter(|left| !left.is_empty())
}

fn at(mut lines: Lines<'_>) -> Option<Start<'_>> {
    let text = lines.clone().next()?.text;
    [Dialect::Human, Dialect::Amd, Dialect::Raw, Dialect::List].into_iter().find_map(|dialect| {
        let first = dialect.split(text)?;
        lines.margin.right = "";
        lines.margin.right = right_margin(&first, &lines);
        // Without that, there is no telling where a quoted value ends.
        let is_closed = |mark| lines.margin.left.ends_with(mark) && first.value.contains(mark);
        if lines.margin.right.is_empty() && ['"', '\'', '|'].into_iter().any(is_closed) {
            return None;
        }
        let mut ahead = lines.ahead();
        let mut first = dialect.split(ahead.next()?.text)?;
        let mut next: Vec<_> = ahead.map(|line| (line, dialect.split(line.text))).collect();
        // A narrow window puts the value on the next line, and then each label has one between.
        let is_heading = matches!(first.label, Label::PlatformCount | Label::DeviceCount)
            || first.label.is(&key::CL_PLATFORM_NAME);
        if let (true, "", Some((line, None))) = (is_heading, first.value, next.first()) {
            (first.value, first.is_aligned) = (line.text, true);
            next.retain(|(_, labelled)| labelled.is_some());
        }
        next.truncate(5);
        let is_start = match dialect {
            Dialect::Human => starts_human(&first, text, &next, lines.margin.left),
            Dialect::Raw => starts_raw(&first, text),
            Dialect::List => starts_list(&first, text, &next, lines.margin.left),
            Dialect::Amd => starts_amd(&first, &next),
        };
        if !is_start {
            return None;
        }
        Some(Start { dialect, is_aligned: first.is_aligned, lines: lines.clone() })
    })
}

/// What follows every line, such as the quote in a program's own output or the `$` of `cat -E`.
fn right_margin<'a>(first: &Labelled<'a>, lines: &Lines) -> &'a str {
    let word = first.value.rsplit(' ').next().unwrap_or_default();
    let after_count = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if first.label == Label::PlatformCount && after_count.len() < word.len() {
        return if after_count.contains('`') { "" } else { after_count };
    }
    let Some(at) = word.find(['"', '\'', '$', '^', '\\', '|', '│']) else { return "" };
    let is_shared = lines.ahead().nth(1).is_some_and(|next| next.text.ends_with(&word[at..]));
    if is_shared { &word[at..] } else { "" }
}

type Next<'a> = [(Line<'a>, Option<Labelled<'a>>)];

fn is_count(line: &Labelled) -> bool {
    matches!(line.label, Label::PlatformCount | Label::DeviceCount)
        && value::count(line.value).is_some()
}

fn starts_human(first: &Labelled, text: &str, next: &Next, margin: &str) -> bool {
    let following = next.iter().filter_map(|(_, line)| line.as_ref());
    let is_name = first.label.is(&key::CL_PLATFORM_NAME) || first.label.is(&key::CL_DEVICE_NAME);
    match first.label {
        Label::PlatformCount if is_count(first) => {
            first.is_aligned || !margin.contains(char::is_alphabetic) || following.count() > 0
        }
        Label::DeviceCount if is_count(first) => first.is_aligned || following.count() > 1,
        _ if first.value.is_empty() => false,
        Label::Row(row) if row.property.owner != Owner::Loader => {
            let is_lone_name = is_name && first.is_aligned && margin.is_empty();
            let is_in_column = first.is_aligned && text.len() == LABEL_WIDTH + first.value.len();
            // Many programs print a name, a vendor and a version, but not under these labels.
            let is_alike =
                |line: &&Labelled| line.is_aligned == first.is_aligned || line.value.is_empty();
            let alike = following.filter(is_alike);
            if !first.is_aligned && alike.clone().all(|line| line.value.is_empty()) {
                // The text was clipped before its values, and this is the rest of a longer label.
                return false;
            }
            is_lone_name || is_in_column || alike.count() >= if first.is_aligned { 2 } else { 4 }
        }
        _ => false,
    }
}

fn starts_raw(first: &Labelled, text: &str) -> bool {
    match (first.label.property(), first.place) {
        (None, _) => is_count(first),
        (Some(property), Some(place)) => {
            !place.suffix.is_empty() && property.owner != Owner::Loader
        }
        // Home-made listings have the same keys, but not the same column.
        (Some(property), None) => {
            property.owner == Owner::Platform
                && text.len() == LABEL_WIDTH.max(property.name.len() + 2) + first.value.len()
        }
    }
}

fn starts_list(first: &Labelled, text: &str, next: &Next, margin: &str) -> bool {
    let is_raw = text.starts_with(|c: char| c.is_ascii_digit());
    let listed = || next.iter().map_while(|(_, line)| line.as_ref());
    let mut labelled = next.iter().filter_map(|(_, line)| line.as_ref());
    let has_device = labelled.any(|line| !line.label.is(&key::CL_PLATFORM_NAME));
    let Some(place) = first.place.filter(|place| place.device.is_none()) else { return false };
    if is_raw {
        let is_its_device = |line: &Labelled| {
            line.place.is_some_and(|at| at.device.is_some() && at.platform >= place.platform)
        };
        return place.platform < Some(16) && listed().any(is_its_device);
    }
    // Other programs number platforms in the same way, and go on with lines of their own.
    let ends_there = next.get(listed().count()).is_none_or(|(line, _)| marks::is_mark(line.text));
    has_device || place.platform == Some(0) && !margin.contains(char::is_alphabetic) && ends_there
}

/// Labels with colons are what everyone prints, so AMD's must come as it orders them.
fn starts_amd(first: &Labelled, next: &Next) -> bool {
    let following: Vec<_> = next.iter().filter_map(|(_, line)| line.as_ref()).collect();
    let label = |at: usize| following.get(at).map_or(Label::Caption, |line| line.label);
    let is_type = |line: &Labelled| {
        line.label.is(&key::CL_DEVICE_TYPE) && line.value.starts_with("CL_DEVICE_TYPE_")
    };
    let has_devices = |count: &Labelled, after: Option<&&Labelled>| {
        count.label == Label::ListError
            || count.label == Label::DeviceCount
                && (count.value == "0" && count.is_aligned
                    || after.is_some_and(|line| is_type(line)))
    };
    match first.label {
        Label::PlatformCount if is_count(first) => {
            label(0).is(&key::CL_PLATFORM_PROFILE)
                || first.is_aligned
                    && (first.value == "0"
                        || next.first().is_none_or(|(line, _)| marks::is_mark(line.text)))
        }
        Label::DeviceCount => is_count(first) && has_devices(first, following.first()),
        row if row.is(&key::CL_PLATFORM_PROFILE) => {
            label(0).is(&key::CL_PLATFORM_VERSION) && label(1).is(&key::CL_PLATFORM_NAME)
        }
        row if row.is(&key::CL_PLATFORM_NAME) && !following.is_empty() => {
            has_devices(following[0], following.get(1))
        }
        _ if is_type(first) => label(0).is(&key::CL_DEVICE_VENDOR_ID),
        // The rest of a device whose start has scrolled away.
        Label::Row(row) => {
            let is_device = |line: &&&Labelled| {
                line.is_aligned
                    && line.label.property().is_none_or(|row| row.owner == Owner::Device)
            };
            row.property.owner == Owner::Device
                && (row.property.kind != ValueKind::Text
                    || label(1).is(&key::CL_DEVICE_OPENCL_C_VERSION))
                && following.iter().filter(is_device).count() == 5
        }
        _ => false,
    }
}
