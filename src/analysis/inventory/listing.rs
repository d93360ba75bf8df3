//! Reduces one report to its rows, and to the counts that the metrics and the hints need.

use super::card::{self, CardNote, ListedCard};
use super::filter::FilterResult;
use super::same_as::Repeats;
use super::source::RowSource;
use super::{Inventory, InventoryFormat, InventoryRow};
use crate::analysis::requirement::{CheckSubject, PossibleTypos};
use crate::model::catalog::Properties;
use crate::model::report::{Device, Report};

/// All that is kept of one report.
#[derive(Default)]
pub struct HostRows {
    /// `None` for this machine.
    pub host: Option<String>,
    pub(super) rows: Vec<InventoryRow>,
    /// The number of faults that made the report incomplete.
    pub(super) problems: usize,
    /// These two are for the metrics. Each is `None` if the report does not show it.
    pub(super) card_count: Option<usize>,
    pub(super) cards_without_device: Option<usize>,
    /// The cards that a list of devices would pass over in silence.
    pub card_notes: Vec<CardNote>,
    pub counts: RowCounts,
}

impl HostRows {
    /// A host whose file is empty or unreadable has no row, but the metrics must show its fault.
    pub fn unreadable(host: String) -> HostRows {
        HostRows { host: Some(host), problems: 1, ..HostRows::default() }
    }
}

/// Numbers of devices or cards, which explain a list that is shorter or emptier than the user expects.
#[derive(Clone, Copy, Default)]
pub struct RowCounts {
    /// All that `-d` selects.
    pub selected: usize,
    /// Those that meet the requirements, and so have a row.
    pub listed: usize,
    /// Those left out because their report does not show whether they meet the requirements.
    pub undecided: usize,
    /// Those that have a measurement of `bench`.
    pub measured: usize,
    /// The reports whose cards are known only through their devices.
    pub reports_without_cards: usize,
    /// The devices of those reports that may be cards, and have no row since their type is not shown.
    pub untyped_devices: usize,
}

impl RowCounts {
    pub fn add(&mut self, other: RowCounts) {
        self.selected += other.selected;
        self.listed += other.listed;
        self.undecided += other.undecided;
        self.measured += other.measured;
        self.reports_without_cards += other.reports_without_cards;
        self.untyped_devices += other.untyped_devices;
    }
}

impl Inventory {
    /// Makes a row for each device or card of the report that meets the requirements. It shows their
    /// devices to `typos`, since a name that some device has is no misspelling.
    pub fn list(&self, host: Option<&str>, report: &Report, typos: &PossibleTypos) -> HostRows {
        let mut listing = HostRows {
            host: host.map(String::from),
            problems: report.problems.len(),
            ..HostRows::default()
        };
        let repeats = Repeats::of(report);
        let mut add = |source: RowSource| self.add_row(&mut listing, source, &repeats, typos);
        if self.options.cards {
            self.for_each_card(host, report, &mut add);
            if !report.knows_cards() {
                listing.counts.reports_without_cards = 1;
                listing.counts.untyped_devices = count_untyped_devices(report);
            }
        } else {
            for device in report.selected(&self.options.devices) {
                let devices = vec![CheckSubject::new(host, report, device)];
                add(RowSource { host, card: None, devices });
            }
            listing.card_notes = card::notes(report);
        }
        if self.options.format == InventoryFormat::Prometheus {
            self.count_cards(&mut listing, report);
        }
        listing
    }

    /// With `-d`, it passes over the cards that have none of those devices.
    fn for_each_card(&self, host: Option<&str>, report: &Report, add: &mut dyn FnMut(RowSource)) {
        let selection = &self.options.devices;
        let all_devices: Vec<_> = report.devices().collect();
        for (index, card) in report.cards().iter().enumerate() {
            if !selection.is_empty() && !card.devices.iter().any(|id| id.is_among(selection)) {
                continue;
            }
            let mut devices = Vec::new();
            for id in &card.devices {
                if let Ok(position) = all_devices.binary_search_by_key(id, |device| device.id) {
                    devices.push(CheckSubject::new(host, report, all_devices[position]));
                }
            }
            let card = ListedCard { card, index, state: report.card_state(card) };
            add(RowSource { host, card: Some(card), devices });
        }
    }

    /// Counts the device or card, and gives it a row if it meets the requirements.
    fn add_row(
        &self,
        listing: &mut HostRows,
        mut source: RowSource,
        repeats: &Repeats,
        typos: &PossibleTypos,
    ) {
        let counts = &mut listing.counts;
        counts.selected += 1;
        for device in &mut source.devices {
            typos.see(device);
            if device.at.properties().iter().any(|(property, _)| property.is_measured()) {
                counts.measured += 1;
            }
        }
        let results = self.filters.iter().map(|filter| filter.test(&mut source));
        match results.max().unwrap_or(FilterResult::Met) {
            FilterResult::Met => {
                counts.listed += 1;
                listing.rows.push(self.row(&mut source, repeats));
            }
            FilterResult::NotShown => counts.undecided += 1,
            FilterResult::Unmet => {}
        }
    }

    fn row(&self, source: &mut RowSource, repeats: &Repeats) -> InventoryRow {
        let columns = if self.needs_cells() { &self.columns[..] } else { &[] };
        let format = self.options.format;
        let cells = columns.iter().map(|column| column.cell(source, repeats, format)).collect();
        let mut ranks = Vec::with_capacity(self.sort.len());
        for key in &self.sort {
            // A table rounds its sizes, so the order comes from the exact value that JSON has.
            let exact = key.column.cell(source, repeats, InventoryFormat::Json);
            ranks.push(key.rank(&exact));
        }
        InventoryRow { cells, ranks }
    }

    /// Counts all the host's cards, whichever rows are listed.
    fn count_cards(&self, listing: &mut HostRows, report: &Report) {
        let has_all_devices = self.options.devices.is_empty()
            && report.lists_all_devices()
            && report.problems.is_empty()
            && count_untyped_devices(report) == 0;
        if report.knows_cards() || has_all_devices {
            listing.card_count = Some(report.cards().len());
        }
        // Devices alone cannot show that no card has lost its device.
        if report.knows_cards() {
            listing.cards_without_device = Some(report.count_cards_without_device());
        }
    }
}

/// The devices of which the report does not show whether they are cards, as that of `-l` does not.
fn count_untyped_devices(report: &Report) -> usize {
    let is_untyped =
        |device: &Device| device.properties.device_type.value().is_none() && !device.may_be_card();
    report.devices().filter(|at| is_untyped(at.device)).count()
}
