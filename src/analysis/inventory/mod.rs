//! `clinfo inventory`: one row for each device, or for each card.
//!
//! [`Inventory::list`] reduces a report to its rows, and [`Inventory::write`] prints the rows of all
//! reports. Reports pass through one at a time, so a large fleet needs little memory. Devices and
//! cards differ only in the `source` of a row; columns, filters, groups and formats serve both.

mod card;
mod cell;
mod choice;
mod column;
mod filter;
mod fitted;
mod group;
mod listing;
mod prometheus;
mod same_as;
mod sheet;
mod sort;
mod source;

pub use column::own_column_names;
pub use listing::{HostRows, RowCounts};

use crate::analysis::requirement::{Attribute, Requirement};
use crate::format::screen::Screen;
use crate::model::catalog::Property;
use crate::model::plan::Plan;
use crate::model::report::DeviceId;
use card::CardField;
use cell::Cell;
use column::Column;
use filter::RowFilter;
use fitted::FittedTable;
use sort::{Rank, SortKey};
use std::io::{self, Write};

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum InventoryFormat {
    Table,
    Csv,
    Tsv,
    Json,
    Markdown,
    Prometheus,
}

impl InventoryFormat {
    /// People get rounded sizes and words such as `Yes`, where programs get exact values.
    pub fn is_for_people(self) -> bool {
        matches!(self, InventoryFormat::Table | InventoryFormat::Markdown)
    }
}

/// One device or card, or one group of equal ones.
struct InventoryRow {
    cells: Vec<Cell>,
    /// One for each key of `--sort`.
    ranks: Vec<Rank>,
}

/// The command's options, other than `--columns`, `--sort` and `--where`.
pub struct Options {
    /// The rows are cards, and not devices.
    pub cards: bool,
    /// Those of `-d`. If there is none, every device is listed.
    pub devices: Vec<DeviceId>,
    pub format: InventoryFormat,
    pub header: bool,
    pub group: bool,
    pub count: bool,
    /// The reports come from files, and so have hosts.
    pub is_saved: bool,
}

/// The inventory that the user asked for: which devices, which columns, and in what order.
pub struct Inventory {
    pub options: Options,
    columns: Vec<Column>,
    has_default_columns: bool,
    sort: Vec<SortKey>,
    filters: Vec<RowFilter>,
}

impl Inventory {
    /// Takes the arguments of `--columns`, `--sort` and `--where`, and refuses options that
    /// contradict each other.
    pub fn new(
        options: Options,
        columns: &[String],
        sort: &[String],
        conditions: &[String],
    ) -> Result<Inventory, String> {
        if options.format == InventoryFormat::Prometheus {
            if options.group || options.count {
                return Err(
                    "--format prometheus has no --group or --count; PromQL's `count by` does that"
                        .into(),
                );
            }
            if !sort.is_empty() {
                return Err("--format prometheus has no --sort; PromQL's `sort` does that".into());
            }
        }
        let mut filters = Vec::new();
        for text in conditions {
            filters.push(RowFilter::parse(text, options.cards)?);
        }
        let has_default_columns = columns.is_empty();
        let columns = choice::columns(&options, columns)?;
        let sort = choice::sort_keys(&options, &columns, sort)?;
        let inventory = Inventory { options, columns, has_default_columns, sort, filters };
        if !inventory.options.is_saved {
            inventory.reject_what_needs_saved_reports()?;
        }
        Ok(inventory)
    }

    fn reject_what_needs_saved_reports(&self) -> Result<(), String> {
        if self.columns_read().any(|column| matches!(column, Column::Host)) {
            return Err("only saved reports have a host: it is the name of the file".into());
        }
        for requirement in self.required() {
            if let Some(error) = requirement.needs_saved_report() {
                return Err(error);
            }
        }
        Ok(())
    }

    fn sort_columns(&self) -> impl Iterator<Item = &Column> {
        self.sort.iter().map(|key| &key.column)
    }

    /// The columns that are shown, and those that the rows are sorted by.
    fn columns_read(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(self.sort_columns())
    }

    /// `--count` needs no cell, unless it counts groups.
    fn needs_cells(&self) -> bool {
        !self.options.count || self.options.group
    }

    /// What to ask the drivers, or to decode from a saved report.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        if self.needs_cells() {
            for column in self.columns_read() {
                column.add_to(&mut plan);
            }
        }
        for attribute in self.all_requirements().flat_map(Requirement::attributes) {
            attribute.add_to(&mut plan);
        }
        // The cards of this machine add what they need once they are found.
        if self.options.cards
            || self.options.is_saved
            || self.options.format == InventoryFormat::Prometheus
        {
            plan.add_card_inputs();
        }
        // A card may have devices besides those that `-d` names.
        if !self.options.cards {
            plan.devices.clone_from(&self.options.devices);
        }
        plan
    }

    /// Whether a column or a filter reads what only NVIDIA's management library may know.
    pub fn needs_nvml(&self) -> bool {
        let is_shown =
            self.columns_read().filter_map(Column::card_field).any(CardField::needs_nvml);
        let is_tested =
            self.filters.iter().flat_map(RowFilter::card_fields).any(CardField::needs_nvml);
        is_tested || (is_shown && self.needs_cells())
    }

    /// The requirements of `--where`.
    fn required(&self) -> impl Iterator<Item = &Requirement> {
        self.filters.iter().flat_map(|filter| &filter.requirements)
    }

    /// The requirements of `--where`, and the extensions that are columns.
    pub fn all_requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.required().chain(self.columns_read().filter_map(Column::requirement))
    }

    /// Whether the user named a property that only `bench` measures.
    pub fn needs_measurements(&self) -> bool {
        let is_measured = |column: &Column| column.property().is_some_and(Property::is_measured);
        let is_shown = !self.has_default_columns && self.columns.iter().any(is_measured);
        let mut required = self.required().flat_map(Requirement::attributes);
        is_shown
            || self.sort_columns().any(is_measured)
            || required.any(|attribute| attribute.property().is_measured())
    }

    /// Groups, sorts and prints the rows of all hosts.
    pub fn write(
        &self,
        out: &mut dyn Write,
        hosts: impl Iterator<Item = HostRows>,
        screen: Screen,
    ) -> io::Result<()> {
        let Options { cards, format, header, group, count, is_saved, .. } = self.options;
        if format == InventoryFormat::Prometheus {
            return prometheus::write(out, &self.columns, cards, hosts);
        }
        let mut columns = self.columns.clone();
        let mut rows: Box<dyn Iterator<Item = InventoryRow>> = if group {
            columns.insert(0, Column::Count);
            // Of the default columns the model is the last, even after the hosts.
            let ends_with_model = columns.last() == Some(&Column::Attribute(Attribute::Model));
            let hosts_position =
                columns.len() - usize::from(self.has_default_columns && ends_with_model);
            if is_saved {
                columns.insert(hosts_position, Column::Hosts);
            }
            Box::new(group::merge(hosts, hosts_position, format, &self.sort))
        } else {
            Box::new(hosts.flat_map(|host| host.rows))
        };
        if !self.sort.is_empty() {
            rows = Box::new(sort::sorted(rows, &self.sort).into_iter());
        }
        if count {
            return writeln!(out, "{}", rows.count());
        }
        let rows = rows.map(|row| row.cells);
        match format {
            InventoryFormat::Csv => sheet::csv(out, &columns, header, rows),
            InventoryFormat::Tsv => sheet::tsv(out, &columns, header, rows),
            InventoryFormat::Json => sheet::json(out, &columns, rows),
            InventoryFormat::Markdown => sheet::markdown(out, &columns, header, rows),
            _ if screen.width.is_none() => sheet::table(out, &columns, header, rows),
            _ => {
                let table = FittedTable::new(&columns, header, rows);
                table.write(out, self.has_default_columns, screen)
            }
        }
    }
}
