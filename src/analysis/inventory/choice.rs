//! Settles which columns are shown and sorted by, from the options and the names that were typed.

use super::card::CardField;
use super::column::Column;
use super::sort::SortKey;
use super::{InventoryFormat, Options, prometheus};
use std::collections::HashSet;

/// The named columns, or else the default ones, after those that identify a row.
pub fn columns(options: &Options, names: &[String]) -> Result<Vec<Column>, String> {
    let mut columns = Vec::new();
    for name in names {
        columns.push(Column::find(name.trim(), options.cards)?);
    }
    if columns.is_empty() {
        columns = default_columns(options);
    }
    if options.format == InventoryFormat::Prometheus {
        let mut absent = prometheus::identifying_columns(options.cards);
        absent.retain(|column| !columns.contains(column));
        columns = [absent, columns].concat();
    }
    if options.is_saved && !options.group && !columns.contains(&Column::Host) {
        columns.insert(0, Column::Host);
    }
    // A key may appear only once in a JSON object or among a metric's labels.
    let mut keys = HashSet::new();
    columns.retain(|column| keys.insert(column.key()));
    Ok(columns)
}

fn default_columns(options: &Options) -> Vec<Column> {
    let is_metrics = options.format == InventoryFormat::Prometheus;
    let mut columns = if options.cards {
        Column::card_defaults()
    } else {
        Column::device_defaults(options.format)
    };
    if options.group {
        columns.retain(|column| !column.is_individual());
    }
    if options.cards && (options.group || is_metrics) {
        // Otherwise a lost card would be grouped with the working ones, and no alert could name it.
        columns.push(Column::Card(CardField::State));
    } else if is_metrics && options.is_saved {
        // A missing value has no sample, so these show only for the reports of `bench`.
        columns.extend(Column::measured());
    }
    columns
}

/// Reads the keys of `--sort`. A group can be sorted only by what all its rows share.
pub fn sort_keys(
    options: &Options,
    columns: &[Column],
    names: &[String],
) -> Result<Vec<SortKey>, String> {
    let mut keys = Vec::new();
    for name in names {
        keys.push(SortKey::parse(name.trim(), options.cards)?);
    }
    for SortKey { column, .. } in &keys {
        if *column == Column::Count {
            if !options.group {
                return Err("--sort count needs --group".into());
            }
        } else if options.group && !columns.contains(column) {
            let key = column.key();
            return Err(format!(
                "groups cannot be sorted by {key}, which is not among their columns"
            ));
        }
    }
    Ok(keys)
}
