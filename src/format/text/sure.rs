//! The part of a value's text that can be trusted when its end is in doubt.

use super::extensions;
use super::statement::{Ending, is_member_name};
use super::tokens::NOTHING;
use super::value::versioned_line;
use crate::model::catalog::{Property, Unit};
use crate::model::value::ValueKind;
use std::borrow::Cow;

/// Whether a single value shows by itself that it is all there.
pub fn ends_clearly(property: &Property, text: &str) -> bool {
    match property.kind {
        ValueKind::Bool | ValueKind::Uuid | ValueKind::Luid | ValueKind::Pci => true,
        ValueKind::Choice(_) => !text.starts_with('0'),
        _ if text.starts_with("0x") || property.unit == Unit::Hex => text.ends_with([')', 'h']),
        _ => !text.is_empty() && !text.ends_with(|c: char| c.is_ascii_digit() || ",.".contains(c)),
    }
}

/// The lines of a list that are all there.
pub fn whole_lines<'a>(
    property: &Property,
    text: &'a str,
    ending: Ending,
) -> (Cow<'a, str>, Ending) {
    if text == NOTHING {
        return (text.into(), if ending == Ending::Interrupted { Ending::Whole } else { ending });
    }
    let mut lines: Vec<_> = text.lines().collect();
    let count = lines.len();
    if property.kind == ValueKind::NamedVersions {
        lines.retain(|line| versioned_line(line).is_some_and(|(name, _)| is_member_name(name)));
    } else if ending != Ending::Whole {
        let whole = count.saturating_sub((ending == Ending::MidWord).into());
        lines.truncate(if property.kind == ValueKind::QueueFamilies {
            whole / 3 * 3
        } else {
            whole
        });
    }
    if lines.len() == count {
        (text.into(), ending)
    } else {
        (lines.join("\n").into(), Ending::Early)
    }
}

/// The part of a line that is sure. `None` if a part would be another value.
pub fn whole_words<'a>(
    property: &Property,
    text: &'a str,
    ending: Ending,
) -> Option<(Cow<'a, str>, Ending)> {
    let separators: &[char] = match property.kind {
        _ if extensions::is_list(property) => {
            let (list, is_whole) = extensions::sure_names(text, ending == Ending::MidWord);
            return Some((list, if is_whole { ending } else { Ending::Early }));
        }
        ValueKind::Text => return Some((text.into(), ending)),
        _ if ending == Ending::Whole => return Some((text.into(), ending)),
        ValueKind::Flags(_)
        | ValueKind::Bools(_)
        | ValueKind::Choices(..)
        | ValueKind::ChoiceGroups(_) => &[',', '|'],
        ValueKind::Uints | ValueKind::Sizes if property.unit == Unit::None => &[' '],
        _ if property.unit == Unit::BitRanges => return None,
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
        | ValueKind::QueueFamilies => {
            return None;
        }
        _ if ending == Ending::MidWord && !ends_clearly(property, text) => return None,
        _ => return Some((text.into(), Ending::Whole)),
    };
    let (before, last) = text.rsplit_once(separators).unwrap_or(("", text));
    let is_cut = ending == Ending::MidWord || may_go_on(property.kind, last.trim_ascii());
    Some((if is_cut { before } else { text }.trim_ascii_end().into(), ending))
}

/// Whether these words may be only the first of a member's, as in "workgroup batch size modifier".
fn may_go_on(kind: ValueKind, member: &str) -> bool {
    let mut terms = kind.vocabulary().into_iter().flat_map(|vocabulary| vocabulary.terms);
    matches!(kind, ValueKind::ChoiceGroups(_))
        || terms.any(|term| term.2.strip_prefix(member).is_some_and(|rest| rest.starts_with(' ')))
}
