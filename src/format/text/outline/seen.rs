//! The rows that one platform or device has had a line for.

use crate::format::text::labels::{Dialect, Row};
use crate::model::catalog::{Gap, Owner, Properties, key};
use crate::model::value::ValueKind;
use std::sync::LazyLock;

#[derive(Default)]
pub struct SeenRows {
    rows: Vec<bool>,
    count: usize,
}

impl SeenRows {
    pub fn has(&self, row: Row) -> bool {
        self.rows.get(row.number) == Some(&true)
    }

    pub fn add(&mut self, row: Row) {
        self.rows.resize(self.rows.len().max(row.number + 1), false);
        self.rows[row.number] = true;
        self.count += 1;
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.count = 0;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn first_missing(&self, dialect: Dialect, owner: Owner) -> Option<usize> {
        let required = dialect.required_rows().iter().filter(|row| row.property.owner == owner);
        required.filter(|row| !self.has(**row)).map(|row| row.number).min()
    }

    /// Whether a device has every line that its writer would have printed, as far as we can tell.
    pub fn is_whole_device(&self, dialect: Dialect) -> bool {
        static VERSIONED: LazyLock<[Row; 2]> = LazyLock::new(|| {
            [&*key::CL_DEVICE_NUMERIC_VERSION, &key::CL_DEVICE_EXTENSIONS_WITH_VERSION].map(Row::of)
        });
        let [first, last] = *VERSIONED;
        self.first_missing(dialect, Owner::Device).is_none() && (self.has(last) || !self.has(first))
    }

    /// Where lines are missing among the others, as after `grep`, a list may lack lines too.
    pub fn doubt_lists(&self, dialect: Dialect, properties: &mut dyn Properties) {
        let missing = self.first_missing(dialect, properties.owner());
        if dialect != Dialect::Human || missing.is_none_or(|missing| missing >= self.rows.len()) {
            return;
        }
        for row in properties.owner().properties() {
            let is_list = matches!(
                row.kind,
                ValueKind::NamedVersions | ValueKind::FlagSets(_) | ValueKind::QueueFamilies
            );
            if let Some(list) = properties.value(row).filter(|_| is_list).cloned() {
                properties.insert_partial(row, list, Gap::Rest);
            }
        }
    }
}
