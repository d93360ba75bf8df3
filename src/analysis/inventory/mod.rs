//! One row for each device. Reports pass through one at a time, so a fleet needs little memory.

mod cell;
mod column;
mod fitted;
mod group;
pub mod prometheus;
mod sheet;
mod sort;

use crate::analysis::requirement::cards::Cards;
use crate::analysis::requirement::{PossibleTypos, Requirement, Subject};
use crate::format::screen::Screen;
use crate::model::catalog::{Properties, Property};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Report};
use cell::Cell;
use column::Column;
use sort::{Rank, SortKey};
use std::collections::HashSet;
use std::io::{self, Write};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum InventoryFormat {
    #[default]
    Table,
    Csv,
    Json,
    Prometheus,
    Markdown,
}

impl InventoryFormat {
    pub fn is_for_people(self) -> bool {
        matches!(self, InventoryFormat::Table | InventoryFormat::Markdown)
    }
}

struct InventoryRow {
    cells: Vec<Cell>,
    /// One for each key of `--sort`.
    ranks: Vec<Rank>,
}

pub struct Options {
    pub requirements: Vec<Requirement>,
    pub devices: Vec<DeviceId>,
    pub format: InventoryFormat,
    pub header: bool,
    pub group: bool,
    pub count: bool,
    /// The reports come from files, and so have hosts.
    pub is_saved: bool,
}

pub struct Inventory {
    pub options: Options,
    columns: Vec<Column>,
    has_default_columns: bool,
    sort: Vec<SortKey>,
}

/// All that is kept of one report.
#[derive(Default)]
pub struct HostRows {
    host: Option<String>,
    rows: Vec<InventoryRow>,
    problems: usize,
    pub tally: DeviceCounts,
}

/// What explains a list that is shorter or emptier than expected.
#[derive(Clone, Copy, Default)]
pub struct DeviceCounts {
    pub devices: usize,
    pub listed: usize,
    /// Those left out that may meet the requirements, since their report does not tell.
    pub undecided: usize,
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

impl HostRows {
    /// A host whose file is empty or unreadable has no row, but the metrics must show its fault.
    pub fn unreadable(host: String) -> HostRows {
        HostRows { host: Some(host), problems: 1, ..HostRows::default() }
    }
}

/// The named columns, or the default ones, after those that identify a row.
fn columns(options: &Options, names: &[String]) -> Result<Vec<Column>, String> {
    let is_metrics = options.format == InventoryFormat::Prometheus;
    let mut columns: Vec<_> =
        names.iter().map(|name| Column::find(name.trim())).collect::<Result<_, _>>()?;
    if columns.is_empty() {
        columns = Column::defaults();
        // A device's place would keep equal devices apart.
        columns.retain(|column| !(options.group && column.is_place()));
        // A missing value has no sample, so these show only for the reports of `bench`.
        columns.extend(Column::measured().filter(|_| is_metrics && options.is_saved));
    }
    let added = [(Column::Id, is_metrics), (Column::Host, options.is_saved && !options.group)];
    for (column, needed) in added {
        if needed && !columns.contains(&column) {
            columns.insert(0, column);
        }
    }
    // A key may stand only once in an object or among labels.
    let mut keys = HashSet::new();
    columns.retain(|column| keys.insert(column.key()));
    Ok(columns)
}

impl Inventory {
    /// Takes the arguments of `--columns` and `--sort`.
    pub fn new(options: Options, names: &[String], sort: &[String]) -> Result<Inventory, String> {
        let (is_metrics, is_grouped) =
            (options.format == InventoryFormat::Prometheus, options.group);
        if is_metrics && (is_grouped || options.count) {
            return Err(
                "--format prometheus has no --group or --count; PromQL's `count by` does that"
                    .into(),
            );
        } else if is_metrics && !sort.is_empty() {
            return Err("--format prometheus has no --sort; PromQL's `sort` does that".into());
        }
        let columns = columns(&options, names)?;
        let sort: Vec<_> =
            sort.iter().map(|key| SortKey::parse(key.trim())).collect::<Result<_, _>>()?;
        for SortKey { column, .. } in &sort {
            match column {
                Column::Count if !is_grouped => return Err("--sort count needs --group".into()),
                Column::Count => {}
                _ if is_grouped && !columns.contains(column) => {
                    let key = column.key();
                    return Err(format!(
                        "groups cannot be sorted by {key}, which is not among their columns"
                    ));
                }
                _ => {}
            }
        }
        let query = Inventory { options, columns, has_default_columns: names.is_empty(), sort };
        if !query.options.is_saved {
            if query.columns_read().any(|column| matches!(column, Column::Host)) {
                return Err("only saved reports have a host: it is the name of the file".into());
            }
            let mut unanswerable = query.options.requirements.iter();
            unanswerable.find_map(Requirement::needs_saved_report).map_or(Ok(()), Err)?;
        }
        Ok(query)
    }

    fn columns_read(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(self.sort.iter().map(|key| &key.column))
    }

    /// A plain count reads no cell.
    fn has_cells(&self) -> bool {
        !self.options.count || self.options.group
    }

    pub fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        self.columns_read()
            .filter(|_| self.has_cells())
            .for_each(|column| column.add_to(&mut plan));
        let required = self.all_requirements().flat_map(Requirement::attributes);
        required.for_each(|attribute| attribute.add_to(&mut plan));
        plan.devices.clone_from(&self.options.devices);
        plan
    }

    /// Those of `--where`, and the extensions that are columns.
    pub fn all_requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.options.requirements.iter().chain(self.columns_read().filter_map(Column::requirement))
    }

    /// Whether the user named something that only `bench` finds.
    pub fn needs_measurements(&self) -> bool {
        let shown = self.columns.iter().filter(|_| !self.has_default_columns);
        let named =
            shown.chain(self.sort.iter().map(|key| &key.column)).filter_map(Column::property);
        let required = self.options.requirements.iter().flat_map(Requirement::attributes);
        named.chain(required.map(|one| one.property())).any(Property::is_measured)
    }

    pub fn list(&self, host: Option<&str>, report: &Report, typos: &PossibleTypos) -> HostRows {
        let cards = Cards::of(report);
        let (mut rows, mut tally) = (Vec::new(), DeviceCounts::default());
        for at in report.selected(&self.options.devices) {
            let subject = &mut Subject::new(host, report, at);
            typos.see(subject);
            let requirements = self.options.requirements.iter();
            let unmet: Vec<_> =
                requirements.filter(|one| one.test_subject(subject) != Some(true)).collect();
            if unmet.is_empty() {
                rows.push(self.row(subject, &cards));
            } else if unmet.iter().all(|one| one.is_not_shown(subject)) {
                tally.undecided += 1;
            }
            tally.devices += 1;
            tally.measured += usize::from(at.properties().iter().any(|(one, _)| one.is_measured()));
        }
        tally.listed = rows.len();
        HostRows { host: host.map(Into::into), rows, problems: report.problems.len(), tally }
    }

    fn row(&self, subject: &mut Subject, cards: &Cards) -> InventoryRow {
        let columns = self.columns.iter().filter(|_| self.has_cells());
        let cells =
            columns.map(|column| column.cell(subject, cards, self.options.format)).collect();
        // A table rounds its sizes, so the order comes from the exact form.
        let rank =
            |key: &SortKey| key.rank(&key.column.cell(subject, cards, InventoryFormat::Json));
        InventoryRow { cells, ranks: self.sort.iter().map(rank).collect() }
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        listings: impl Iterator<Item = HostRows>,
        screen: Screen,
    ) -> io::Result<()> {
        let Options { format, header, group, count, is_saved, .. } = self.options;
        if format == InventoryFormat::Prometheus {
            return prometheus::write(out, &self.columns, listings);
        }
        let mut columns = self.columns.clone();
        let mut rows: Box<dyn Iterator<Item = InventoryRow>> = if group {
            columns.insert(0, Column::Count);
            columns.extend(is_saved.then_some(Column::Hosts));
            Box::new(group::merge(listings, format, &self.sort))
        } else {
            Box::new(listings.flat_map(|listing| listing.rows))
        };
        if !self.sort.is_empty() {
            rows = Box::new(sort::sorted(rows, &self.sort).into_iter());
        }
        let rows = rows.map(|row| row.cells);
        match format {
            _ if count => writeln!(out, "{}", rows.count()),
            InventoryFormat::Csv => sheet::csv(out, &columns, header, rows),
            InventoryFormat::Json => sheet::json(out, &columns, rows),
            InventoryFormat::Markdown => sheet::markdown(out, &columns, header, rows),
            _ if screen.width.is_none() => sheet::table(out, &columns, header, rows),
            _ => fitted::Table::of(&columns, header, rows).write(
                out,
                self.has_default_columns,
                screen,
            ),
        }
    }
}
