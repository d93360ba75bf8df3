//! `clinfo inventory`: one row for each device.
//!
//! [`Inventory::list`] reduces a report to its rows, and [`Inventory::write`] prints the rows of all
//! reports. Reports pass through one at a time, so a large fleet needs little memory.

mod cell;
mod column;
mod fitted;
mod group;
pub mod prometheus;
mod sheet;
mod sort;

use crate::analysis::requirement::cards::Cards;
use crate::analysis::requirement::{CheckSubject, PossibleTypos, Requirement};
use crate::format::screen::Screen;
use crate::model::catalog::{Properties, Property};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Report};
use cell::Cell;
use column::Column;
use fitted::FittedTable;
use sort::{Rank, SortKey};
use std::collections::HashSet;
use std::io::{self, Write};

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum InventoryFormat {
    Table,
    Csv,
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

/// One device, or one group of equal devices.
struct InventoryRow {
    cells: Vec<Cell>,
    /// One for each key of `--sort`.
    ranks: Vec<Rank>,
}

/// The command's options, other than `--columns` and `--sort`.
pub struct Options {
    /// Those of `--where`.
    pub requirements: Vec<Requirement>,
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
}

/// All that is kept of one report.
#[derive(Default)]
pub struct HostRows {
    /// `None` for this machine.
    host: Option<String>,
    rows: Vec<InventoryRow>,
    /// The number of faults that made the report incomplete.
    problems: usize,
    pub counts: DeviceCounts,
}

impl HostRows {
    /// A host whose file is empty or unreadable has no row, but the metrics must show its fault.
    pub fn unreadable(host: String) -> HostRows {
        HostRows { host: Some(host), problems: 1, ..HostRows::default() }
    }
}

/// Numbers of devices, which explain a list that is shorter or emptier than the user expects.
#[derive(Clone, Copy, Default)]
pub struct DeviceCounts {
    /// All that `-d` selects.
    pub devices: usize,
    /// Those that meet the requirements, and so have a row.
    pub listed: usize,
    /// Those left out because their report does not show whether they meet the requirements.
    pub undecided: usize,
    /// Those that have a measurement of `bench`.
    pub measured: usize,
}

impl DeviceCounts {
    pub fn add(&mut self, other: DeviceCounts) {
        self.devices += other.devices;
        self.listed += other.listed;
        self.undecided += other.undecided;
        self.measured += other.measured;
    }
}

/// The named columns, or else the default ones, after those that identify a row.
fn choose_columns(options: &Options, names: &[String]) -> Result<Vec<Column>, String> {
    let is_metrics = options.format == InventoryFormat::Prometheus;
    let mut columns = Vec::new();
    for name in names {
        columns.push(Column::find(name.trim())?);
    }
    if columns.is_empty() {
        columns = Column::defaults();
        if options.group {
            // A device's place would keep equal devices apart.
            columns.retain(|column| !column.is_place());
        }
        if is_metrics && options.is_saved {
            // A missing value has no sample, so these show only for the reports of `bench`.
            columns.extend(Column::measured());
        }
    }
    if is_metrics && !columns.contains(&Column::Id) {
        columns.insert(0, Column::Id);
    }
    if options.is_saved && !options.group && !columns.contains(&Column::Host) {
        columns.insert(0, Column::Host);
    }
    // A key may appear only once in a JSON object or among a metric's labels.
    let mut keys = HashSet::new();
    columns.retain(|column| keys.insert(column.key()));
    Ok(columns)
}

/// Reads the keys of `--sort`. A group can be sorted only by what all its rows share.
fn choose_sort_keys(
    options: &Options,
    columns: &[Column],
    names: &[String],
) -> Result<Vec<SortKey>, String> {
    let mut keys = Vec::new();
    for name in names {
        keys.push(SortKey::parse(name.trim())?);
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

impl Inventory {
    /// Takes the arguments of `--columns` and `--sort`, and refuses options that contradict each other.
    pub fn new(options: Options, columns: &[String], sort: &[String]) -> Result<Inventory, String> {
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
        let has_default_columns = columns.is_empty();
        let columns = choose_columns(&options, columns)?;
        let sort = choose_sort_keys(&options, &columns, sort)?;
        let inventory = Inventory { options, columns, has_default_columns, sort };
        if !inventory.options.is_saved {
            inventory.reject_what_needs_saved_reports()?;
        }
        Ok(inventory)
    }

    fn reject_what_needs_saved_reports(&self) -> Result<(), String> {
        if self.columns_read().any(|column| matches!(column, Column::Host)) {
            return Err("only saved reports have a host: it is the name of the file".into());
        }
        for requirement in &self.options.requirements {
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
        plan.devices.clone_from(&self.options.devices);
        plan
    }

    /// The requirements of `--where`, and the extensions that are columns.
    pub fn all_requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.options.requirements.iter().chain(self.columns_read().filter_map(Column::requirement))
    }

    /// Whether the user named a property that only `bench` measures.
    pub fn needs_measurements(&self) -> bool {
        let is_measured = |column: &Column| column.property().is_some_and(Property::is_measured);
        let is_shown = !self.has_default_columns && self.columns.iter().any(is_measured);
        let mut required = self.options.requirements.iter().flat_map(Requirement::attributes);
        is_shown
            || self.sort_columns().any(is_measured)
            || required.any(|attribute| attribute.property().is_measured())
    }

    /// Makes a row for each device of the report that meets the requirements. It shows every device
    /// to `typos`, since a name that some device has is no misspelling.
    pub fn list(&self, host: Option<&str>, report: &Report, typos: &PossibleTypos) -> HostRows {
        let cards = Cards::of(report);
        let mut rows = Vec::new();
        let mut counts = DeviceCounts::default();
        for device in report.selected(&self.options.devices) {
            let subject = &mut CheckSubject::new(host, report, device);
            typos.see(subject);
            let mut unmet = Vec::new();
            for requirement in &self.options.requirements {
                if requirement.test_subject(subject) != Some(true) {
                    unmet.push(requirement);
                }
            }
            counts.devices += 1;
            if unmet.is_empty() {
                counts.listed += 1;
                rows.push(self.row(subject, &cards));
            } else if unmet.iter().all(|requirement| requirement.is_not_shown(subject)) {
                counts.undecided += 1;
            }
            if device.properties().iter().any(|(property, _)| property.is_measured()) {
                counts.measured += 1;
            }
        }
        HostRows { host: host.map(String::from), rows, problems: report.problems.len(), counts }
    }

    fn row(&self, subject: &mut CheckSubject, cards: &Cards) -> InventoryRow {
        let columns = if self.needs_cells() { &self.columns[..] } else { &[] };
        let format = self.options.format;
        let cells = columns.iter().map(|column| column.cell(subject, cards, format)).collect();
        let mut ranks = Vec::with_capacity(self.sort.len());
        for key in &self.sort {
            // A table rounds its sizes, so the order comes from the exact value that JSON has.
            let exact = key.column.cell(subject, cards, InventoryFormat::Json);
            ranks.push(key.rank(&exact));
        }
        InventoryRow { cells, ranks }
    }

    /// Groups, sorts and prints the rows of all hosts.
    pub fn write(
        &self,
        out: &mut dyn Write,
        hosts: impl Iterator<Item = HostRows>,
        screen: Screen,
    ) -> io::Result<()> {
        let Options { format, header, group, count, is_saved, .. } = self.options;
        if format == InventoryFormat::Prometheus {
            return prometheus::write(out, &self.columns, hosts);
        }
        let mut columns = self.columns.clone();
        let mut rows: Box<dyn Iterator<Item = InventoryRow>> = if group {
            columns.insert(0, Column::Count);
            if is_saved {
                columns.push(Column::Hosts);
            }
            Box::new(group::merge(hosts, format, &self.sort))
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
