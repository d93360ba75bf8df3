//! The lines that have no label of ours: the members of a list, and properties that we do not know.

use super::labels::{Dialect, Label};
use super::tokens::has_column;
use super::value::{FAMILY_CAPABILITIES, FAMILY_PROPERTIES, family_line, versioned_line};
use super::{format_table, places};
use crate::model::value::ValueKind;

/// Whether the label's value has a line for each member.
pub fn has_several_lines(dialect: Dialect, label: Label) -> bool {
    let is_list = matches!(
        label.kind(),
        Some(ValueKind::NamedVersions | ValueKind::FlagSets(_) | ValueKind::QueueFamilies)
    );
    dialect == Dialect::Human && is_list || label == Label::FormatTable
}

/// Of the names in versioned lists, only that of the language has a space.
fn is_member_name(name: &str) -> bool {
    let word = name.strip_prefix("OpenCL ").unwrap_or(name).as_bytes();
    let mut last = 0;
    for &byte in word {
        if matches!((last, byte), (_, b' ' | b'\t' | b'[' | b'<' | 0x80..) | (b'.', b'.')) {
            return false;
        }
        last = byte;
    }
    !name.is_empty()
}

/// Whether it is a whole line of a versioned list.
pub fn is_versioned(text: &str) -> bool {
    versioned_line(text).is_some_and(|(name, _)| is_member_name(name))
}

/// The second and third lines of a queue family. The second has the label of another property.
pub fn is_family_detail(text: &str) -> bool {
    let mut rests = [FAMILY_PROPERTIES, FAMILY_CAPABILITIES].into_iter();
    rests.any(|label| text.strip_prefix(label).is_some_and(|rest| !rest.starts_with(" (on")))
}

/// Whether it is a line of one of the lists that have no versions.
pub fn is_unversioned(text: &str) -> bool {
    let is_set = text.split_once(": ").is_some_and(|(index, _)| index.parse::<usize>().is_ok());
    is_set || family_line(text).is_some() || is_family_detail(text) || format_table::is_line(text)
}

/// Whether it may be a further line of the list that has this label.
pub fn is_member_of(label: Label, text: &str) -> bool {
    if label.kind() != Some(ValueKind::NamedVersions) {
        return is_unversioned(text);
    }
    // A clipped line has lost its version.
    let name = || text.split("  ").next().unwrap_or(text);
    is_versioned(text) || is_member_name(name()) && (text.contains('_') || has_column(text))
}

/// Whether a line that we have no label for has the shape of a property.
pub fn is_like_property(text: &str, dialect: Dialect, is_aligned: bool) -> bool {
    let is_label = text.starts_with(|c: char| c.is_ascii_uppercase());
    match dialect {
        Dialect::Human if is_aligned => {
            let label = text.split("  ").next().unwrap_or_default();
            is_label && has_column(text) && !label.contains(':') && !is_versioned(text)
        }
        // With no column to go by, any line may be one that does not end as a sentence does.
        Dialect::Human => {
            is_label && text.contains(' ') && !text.ends_with(['.', ':', '?', '!', ','])
        }
        Dialect::Raw => text.starts_with("CL_") || places::tagged(text).is_some(),
        Dialect::List => text.contains("Device #"),
        Dialect::Amd => {
            let Some((_, value)) = text.split_once(':') else { return false };
            is_label && (!is_aligned || value.starts_with("  ") || value.starts_with('\t'))
        }
    }
}
