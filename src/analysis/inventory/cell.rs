//! What a row holds.

use super::InventoryFormat;
use crate::analysis::requirement::is_partial;
use crate::format::{inline, raw};
use crate::model::catalog::{Entry, Gap, Property, key};
use crate::model::text::escape;
use crate::model::value::constants::CL_DEVICE_TYPE_DEFAULT;
use crate::model::value::{Flags, Value};
use serde::Serialize;

/// In a format for people, every value is the text to show.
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
    pub fn of_text(text: Option<impl ToString>) -> Cell {
        text.map_or(Cell::Missing, |text| Cell::Text(text.to_string().into()))
    }

    pub fn of_texts(texts: impl IntoIterator<Item: ToString>) -> Cell {
        Cell::List(texts.into_iter().map(|text| Cell::of_text(Some(text))).collect())
    }

    /// A program would take a part of a value for the whole, so only people are shown one.
    pub fn of(property: &Property, entry: &Entry, format: InventoryFormat) -> Cell {
        let Ok(value) = &entry.answer else { return Cell::Missing };
        let text = |text: String| Cell::Text(text.into());
        match value {
            // Which device is a platform's default says nothing of its type.
            Value::Flags(flags) if *property == *key::CL_DEVICE_TYPE => {
                let kind = Some(flags.bits & !CL_DEVICE_TYPE_DEFAULT).filter(|&bits| bits != 0);
                let bits = kind.or(entry.gap.is_none().then_some(flags.bits));
                Cell::of_text(
                    bits.map(|bits| {
                        inline::brief(property, &Value::Flags(Flags { bits, ..*flags }))
                    }),
                )
            }
            _ if format.is_for_people() => {
                let gap = is_partial(entry).then_some(Gap::Rest);
                text(inline::marked(inline::brief(property, value), gap))
            }
            _ if is_partial(entry) => Cell::Missing,
            Value::Bool(set) => Cell::Bool(*set),
            Value::Number(number) => Cell::Number(*number),
            Value::Numbers(all) => Cell::List(all.iter().copied().map(Cell::Number).collect()),
            Value::Version(_) | Value::Pci(_) => text(inline::brief(property, value)),
            _ => property
                .members(value)
                .map_or_else(|| text(raw::value(property, value)), Cell::of_texts),
        }
    }

    /// On one line, with no control character. A missing value is empty.
    pub fn text(&self) -> String {
        match self {
            Cell::Missing => String::new(),
            Cell::Bool(set) => set.to_string(),
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) => escape(text).into(),
            Cell::List(members) => join(members, ", ", Cell::text),
        }
    }

    /// As `text`, but never blank.
    pub fn text_or_dash(&self) -> String {
        Some(self.text()).filter(|text| !text.is_empty()).unwrap_or_else(|| "-".into())
    }
}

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
