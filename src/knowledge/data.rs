//! Reads the TOML files that are compiled into the program.
//!
//! A file holds lists of rows, and each row names the `source` of what it says. A file is parsed
//! when a table of it is first used. A mistake in one is a bug that the unit tests find, so the
//! functions here panic on it.

use super::{ReleaseNumber, version};
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use toml::de::{DeTable, DeValue};

/// One TOML file.
pub struct DataFile {
    name: &'static str,
    text: &'static str,
    parsed: OnceLock<DeTable<'static>>,
}

/// One `[[row]]` of a file.
#[derive(Clone, Copy)]
pub struct DataRow {
    file: &'static str,
    cells: &'static DeTable<'static>,
}

impl DataFile {
    pub const fn new(name: &'static str, text: &'static str) -> DataFile {
        DataFile { name, text, parsed: OnceLock::new() }
    }

    /// The rows of one list. Beside its source, a row may have only these keys.
    pub fn rows(&'static self, list: &str, keys: &[&str]) -> Vec<DataRow> {
        let cells = self.parsed.get_or_init(|| match DeTable::parse(self.text) {
            Ok(table) => table.into_inner(),
            Err(error) => panic!("{}: {}", self.name, error.message()),
        });
        let whole_file = DataRow { file: self.name, cells };
        let mut rows = Vec::new();
        for item in whole_file.items(list) {
            let Some(cells) = item.as_table() else { whole_file.reject(list) };
            let row = DataRow { file: self.name, cells };
            for key in cells.keys() {
                let key: &str = key.get_ref();
                if key != "source" && !keys.contains(&key) {
                    row.reject(key);
                }
            }
            if row.text("source").is_empty() {
                row.reject("source");
            }
            rows.push(row);
        }
        if rows.is_empty() {
            whole_file.reject(list);
        }
        rows
    }

    /// The strings of all rows of a list whose rows have just this one array.
    pub fn texts(&'static self, list: &str, key: &str) -> Vec<&'static str> {
        self.rows(list, &[key]).into_iter().flat_map(|row| row.texts(key)).collect()
    }
}

impl DataRow {
    /// Ends the program, because this key is missing, unknown or of the wrong form.
    pub fn reject(self, key: &str) -> ! {
        let first_value = self.cells.values().next().map(|value| value.span().start);
        panic!("{}: bad {key} in the row near byte {}", self.file, first_value.unwrap_or(0))
    }

    fn cell(self, key: &str) -> Option<&'static DeValue<'static>> {
        Some(self.cells.get(key)?.get_ref())
    }

    /// The items of an array. A missing array is an empty one.
    fn items(self, key: &str) -> Vec<&'static DeValue<'static>> {
        match self.cell(key) {
            None => Vec::new(),
            Some(DeValue::Array(items)) => items.iter().map(|item| item.get_ref()).collect(),
            Some(_) => self.reject(key),
        }
    }

    pub fn text(self, key: &str) -> &'static str {
        self.optional_text(key).unwrap_or_else(|| self.reject(key))
    }

    pub fn optional_text(self, key: &str) -> Option<&'static str> {
        Some(self.cell(key)?.as_str().unwrap_or_else(|| self.reject(key)))
    }

    /// An array of strings, which may be left out.
    pub fn texts(self, key: &str) -> Vec<&'static str> {
        let items = self.items(key).into_iter();
        items.map(|item| item.as_str().unwrap_or_else(|| self.reject(key))).collect()
    }

    /// A boolean, which is false if it is left out.
    pub fn flag(self, key: &str) -> bool {
        self.cell(key).is_some_and(|cell| cell.as_bool().unwrap_or_else(|| self.reject(key)))
    }

    pub fn number(self, key: &str) -> u32 {
        self.optional_number(key).unwrap_or_else(|| self.reject(key))
    }

    pub fn optional_number(self, key: &str) -> Option<u32> {
        let digits = self.cell(key)?.as_integer().unwrap_or_else(|| self.reject(key)).as_str();
        Some(digits.parse().unwrap_or_else(|_| self.reject(key)))
    }

    pub fn version(self, key: &str) -> ReleaseNumber {
        self.optional_version(key).unwrap_or_else(|| self.reject(key))
    }

    pub fn optional_version(self, key: &str) -> Option<ReleaseNumber> {
        Some(version(self.optional_text(key)?).unwrap_or_else(|| self.reject(key)))
    }

    /// PCI ids, written as `["0a84", "1900-1aff"]`.
    pub fn ids(self) -> PciIds {
        let hex = |text| u32::from_str_radix(text, 16).unwrap_or_else(|_| self.reject("ids"));
        let mut ranges = Vec::new();
        for range in self.texts("ids") {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            ranges.push(hex(first)..=hex(last));
        }
        PciIds(ranges)
    }
}

/// A set of PCI device ids.
pub struct PciIds(Vec<RangeInclusive<u32>>);

impl PciIds {
    pub fn contains(&self, id: u32) -> bool {
        self.0.iter().any(|range| range.contains(&id))
    }
}
