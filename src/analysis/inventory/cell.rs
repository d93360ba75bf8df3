//! The value in one column of one row, and its text.

use super::InventoryFormat;
use crate::analysis::requirement::is_partial;
use crate::format::{inline, raw};
use crate::model::catalog::{Entry, Gap, Property, key};
use crate::model::text::escape;
use crate::model::value::constants::CL_DEVICE_TYPE_DEFAULT;
use crate::model::value::{Flags, Value};
use serde::Serialize;

/// A value with the type that it has in JSON. In a format for people, a property's value is always
/// the `Text` to show.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// The value is missing, failed or unknown.
    Missing,
    Bool(bool),
    Number(u64),
    Text(Box<str>),
    List(Box<[Cell]>),
}

impl Cell {
    /// What a table shows in place of a blank.
    pub const DASH: &str = "-";

    pub fn of_text(text: Option<impl ToString>) -> Cell {
        match text {
            Some(text) => Cell::Text(text.to_string().into()),
            None => Cell::Missing,
        }
    }

    pub fn of_texts(texts: impl IntoIterator<Item: ToString>) -> Cell {
        Cell::List(texts.into_iter().map(|text| Cell::Text(text.to_string().into())).collect())
    }

    /// The cell for a device's answer to a property.
    pub fn of(property: &Property, entry: &Entry, format: InventoryFormat) -> Cell {
        let Ok(value) = &entry.answer else { return Cell::Missing };
        if let Value::Flags(flags) = value {
            if *property == *key::CL_DEVICE_TYPE {
                return Cell::of_device_type(*flags, entry.gap);
            }
        }
        if format.is_for_people() {
            let gap = if is_partial(entry) { Some(Gap::Rest) } else { None };
            return Cell::Text(inline::marked(inline::brief(property, value), gap).into());
        }
        // A program would take a part of a value for the whole.
        if is_partial(entry) {
            return Cell::Missing;
        }
        match value {
            Value::Bool(is_set) => Cell::Bool(*is_set),
            Value::Number(number) => Cell::Number(*number),
            Value::Numbers(all) => Cell::List(all.iter().copied().map(Cell::Number).collect()),
            Value::Version(_) | Value::Pci(_) => Cell::Text(inline::brief(property, value).into()),
            _ => match property.members(value) {
                Some(members) => Cell::of_texts(members),
                None => Cell::Text(raw::value(property, value).into()),
            },
        }
    }

    /// Being its platform's default says nothing of a device's type, so that bit is shown only if
    /// the device is known to have no other.
    fn of_device_type(mut flags: Flags, gap: Option<Gap>) -> Cell {
        let other_bits = flags.bits & !CL_DEVICE_TYPE_DEFAULT;
        if other_bits != 0 {
            flags.bits = other_bits;
        } else if gap.is_some() {
            return Cell::Missing;
        }
        Cell::Text(inline::brief(&key::CL_DEVICE_TYPE, &Value::Flags(flags)).into())
    }

    /// The value on one line, with no control character. A missing value is empty.
    pub fn text(&self) -> String {
        match self {
            Cell::Missing => String::new(),
            Cell::Bool(is_set) => is_set.to_string(),
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) => escape(text).into(),
            Cell::List(members) => join(members, ", ", Cell::text),
        }
    }

    /// As `text`, but never blank.
    pub fn text_or_dash(&self) -> String {
        let text = self.text();
        if text.is_empty() { Cell::DASH.into() } else { text }
    }
}

/// The `text` of each cell, with the separator between them.
pub fn join(cells: &[Cell], separator: &str, text: impl Fn(&Cell) -> String) -> String {
    cells.iter().map(text).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_list_is_marked_for_people_and_withheld_from_programs() {
        let entry = Entry { answer: Ok(Value::Text("cl_khr_fp64".into())), gap: Some(Gap::Rest) };
        let cell = |format| Cell::of(&key::CL_DEVICE_EXTENSIONS, &entry, format);
        assert_eq!(cell(InventoryFormat::Table).text(), "cl_khr_fp64 ...");
        assert_eq!(
            [InventoryFormat::Csv, InventoryFormat::Json].map(cell),
            [Cell::Missing, Cell::Missing]
        );
    }
}
