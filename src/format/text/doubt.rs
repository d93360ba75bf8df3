//! The one rule of doubt: a value is whole only if the text shows that it ended.
//!
//! The text shows that by going on with the report, from a line that met no edge. Failing that, the
//! value may show it by itself, as `16 bytes` does and `16` does not. Each stage of the reader only
//! notes the signs that it sees, as an [`End`]. What they leave of a value is decided here.

use super::syntax::labels::Dialect;
use super::syntax::tokens::NOTHING;
use super::syntax::{extensions, marks, members};
use crate::model::catalog::{Property, Unit, When, key};
use crate::model::value::{ValueKind, Version};
use std::borrow::Cow;

/// What the text shows of the end of a line or a value. The later ones leave less of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Whole,
    /// A cut here would leave no sign on the line: it is the widest, or the last of a run that may
    /// well end with it. It counts as whole unless another line contradicts it.
    Open,
    /// Its words are whole, but more may have followed.
    Early,
    /// Even the last word may have been longer.
    PerhapsCut,
}

/// What comes directly after a statement's last line.
#[derive(Clone, Copy, PartialEq)]
pub enum FollowedBy {
    Nothing,
    LineEnd,
    BlankLine,
}

/// The end of a run's last statement, which no line of the report follows. `may_end_here` says
/// whether an uncut run could have it as its last.
pub fn end_of_last(
    dialect: Dialect,
    property: Option<&Property>,
    text: &str,
    followed: FollowedBy,
    may_end_here: bool,
) -> End {
    let is_loaders_version = property == Some(&key::CL_ICDL_OCL_VERSION.property);
    if is_loaders_version && Version::from_version_string(text).is_some() {
        return End::Whole;
    }
    // A list is so short that people copy it by hand, and leave its last line end behind.
    let has_line_end = followed != FollowedBy::Nothing || dialect == Dialect::List;
    // What every driver must answer is hardly empty, so the cut was in the padding.
    let lacks_value =
        text.is_empty() && property.is_some_and(|row| matches!(row.when, When::Always));
    if may_end_here && has_line_end && !lacks_value { End::Open } else { End::PerhapsCut }
}

/// The part of a value's text that is sure.
pub struct Sure<'a> {
    pub text: Cow<'a, str>,
    pub is_whole: bool,
}

/// What is sure of a value on one line. `None` if any part of it would be another value.
pub fn sure_part<'a>(
    dialect: Dialect,
    property: &Property,
    text: &'a str,
    end: End,
) -> Option<Sure<'a>> {
    let foreign = || marks::foreign_text_in(text, end != End::Whole);
    let foreign = match property.kind {
        ValueKind::Text => second_column(dialect, text).or_else(foreign),
        ValueKind::Words => foreign(),
        _ => None,
    };
    let (mut text, mut end) = foreign.map_or((text, end), |at| (&text[..at], End::PerhapsCut));
    // Pagers and editors mark a clipped line, and a cut may split a character.
    if end == End::Open && text.ends_with('>') && !text.contains('<') {
        end = End::PerhapsCut;
    }
    if end == End::PerhapsCut {
        text = text.trim_end_matches(['>', '$', char::REPLACEMENT_CHARACTER]).trim_ascii_end();
    }
    // OpenCL has only two profiles, and both end so.
    let is_profile = property.name.ends_with("_PROFILE") && text.ends_with("_PROFILE");
    if text == NOTHING || is_profile {
        return Some(Sure { text: text.into(), is_whole: true });
    }
    if extensions::is_list(property) {
        let (text, has_all) = extensions::sure_names(text, end == End::PerhapsCut);
        return Some(Sure { text, is_whole: has_all && end <= End::Open });
    }
    if end <= End::Open || property.kind == ValueKind::Text {
        return Some(Sure { text: text.into(), is_whole: end <= End::Open });
    }
    let separators: &[char] = match property.kind {
        _ if property.unit == Unit::BitRanges => return None,
        ValueKind::Flags(_)
        | ValueKind::Bools(_)
        | ValueKind::Choices(..)
        | ValueKind::ChoiceGroups(_) => &[',', '|'],
        ValueKind::Uints | ValueKind::Sizes if property.unit == Unit::None => &[' '],
        ValueKind::Words => &[' ', ';'],
        ValueKind::NamedVersions
        | ValueKind::TextPointers
        | ValueKind::SpirvCapabilities
        | ValueKind::ImageFormats => &[' '],
        ValueKind::Uints
        | ValueKind::Sizes
        | ValueKind::Handle
        | ValueKind::Handles
        | ValueKind::FlagSets(_)
        | ValueKind::QueueFamilies => return None,
        _ if ends_by_itself(property, text, end) => {
            return Some(Sure { text: text.into(), is_whole: true });
        }
        _ => return None,
    };
    let (before, last) = text.rsplit_once(separators).unwrap_or(("", text));
    let kept = if is_whole_member(property.kind, last.trim_ascii(), end) { text } else { before };
    Some(Sure { text: kept.trim_ascii_end().into(), is_whole: false })
}

/// Where another line of a report stands beside a string, as after `diff -y`.
fn second_column(dialect: Dialect, text: &str) -> Option<usize> {
    let gap = text.find('\t').or(text.find("  "))?;
    if dialect.split(text[gap..].trim_ascii())?.is_aligned { Some(gap) } else { None }
}

/// Whether a single value, if it can be read at all, is all there.
pub fn ends_by_itself(property: &Property, text: &str, end: End) -> bool {
    match property.kind {
        _ if end != End::PerhapsCut => true,
        ValueKind::Bool | ValueKind::Uuid | ValueKind::Luid => true,
        ValueKind::Pci | ValueKind::Topology => text.starts_with("PCI"),
        ValueKind::Choice(_) => is_whole_member(property.kind, text, end),
        _ if text.starts_with("0x") || property.unit == Unit::Hex => text.ends_with([')', 'h']),
        // A unit or a gloss has begun.
        _ => text.contains('(') || text.ends_with(|c: char| c.is_alphabetic() && c != 'x'),
    }
}

/// Whether the last member of a list is all there. A name must not be the start of another, as
/// "workgroup batch size" is of "workgroup batch size modifier".
fn is_whole_member(kind: ValueKind, member: &str, end: End) -> bool {
    let Some(vocabulary) = kind.vocabulary() else { return end != End::PerhapsCut };
    let names = || vocabulary.terms.iter().flat_map(|term| [term.1, term.2]);
    let may_go_on = matches!(kind, ValueKind::ChoiceGroups(_))
        || names().any(|name| name != member && name.starts_with(member));
    !may_go_on && (end != End::PerhapsCut || names().any(|name| name == member))
}

/// What is sure of a list that has a line for each member.
pub fn sure_lines<'a>(property: &Property, text: &'a str, end: End) -> Sure<'a> {
    if text == NOTHING {
        return Sure { text: text.into(), is_whole: true };
    }
    let mut lines: Vec<_> = text.lines().collect();
    let count = lines.len();
    if property.kind == ValueKind::NamedVersions {
        if end == End::PerhapsCut {
            // It may go on with another list's lines. The names of one begin alike: `cl_`,
            // `__opencl_c_`, `OpenCL C`.
            let beginning = text.get(..2).unwrap_or_default();
            lines.truncate(text.lines().take_while(|line| line.starts_with(beginning)).count());
        }
        lines.retain(|line| members::is_versioned(line));
    } else if end == End::PerhapsCut {
        lines.pop();
    }
    if let ValueKind::FlagSets(_) = property.kind {
        // A set is known by its index, so none after a missing one has a place.
        let is_in_place = |(index, line): &(usize, &&str)| line.starts_with(&format!("{index}:"));
        let in_place = lines.iter().enumerate().take_while(is_in_place).count();
        lines.truncate(in_place);
    }
    if property.kind == ValueKind::QueueFamilies && end > End::Open {
        lines.truncate(lines.len() / 3 * 3);
    }
    if lines.len() == count {
        return Sure { text: text.into(), is_whole: end <= End::Open };
    }
    Sure { text: lines.join("\n").into(), is_whole: false }
}
