//! Writes rows as Prometheus metrics. A column that holds a quantity becomes a gauge, and each
//! other column becomes a label of `clinfo_device_info` or `clinfo_card_info`.

use super::card::CardField;
use super::{Cell, Column, HostRows};
use crate::format::metrics::{Metric, label};
use crate::model::catalog::{Property, Unit};

use crate::model::value::ValueKind;

use std::io::{self, Write};

/// How a number is converted to the base unit that Prometheus asks for.
#[derive(Clone, Copy)]
enum Scale {
    Times(u128),
    Per(u32),
}

/// The metric of a column that holds a quantity.
struct Gauge {
    metric: Metric,
    scale: Scale,
}

/// The ending of a property's metric, and the conversion to that unit. It is `None` for a property
/// that is no quantity.
fn base_unit(property: &Property) -> Option<(&'static str, Scale)> {
    use Scale::{Per, Times};
    Some(match property.unit {
        // This comes first because AMD's free memory is a list, and has a gauge all the same.
        Unit::Kibibytes => ("_bytes", Times(1024)),
        _ if !property.kind.is_number() && property.kind != ValueKind::Bool => return None,
        // Identifiers and masks are numbers that measure nothing.
        Unit::Hex | Unit::BitRanges => return None,
        Unit::Bytes | Unit::FewBytes => ("_bytes", Times(1)),
        Unit::PixelsLabelledBytes => ("_pixels", Times(1)),
        Unit::Bits => ("_bytes", Per(8)),
        Unit::Megahertz => ("_hertz", Times(1_000_000)),
        Unit::Nanoseconds | Unit::Timestamp => ("_seconds", Per(1_000_000_000)),
        Unit::Celsius => ("_celsius", Times(1)),
        Unit::BytesPerSecond => ("_bytes_per_second", Times(1)),
        Unit::TransfersPerSecond => ("_transfers_per_second", Times(1)),
        _ => ("", Times(1)),
    })
}

impl Gauge {
    /// The column's gauge, or `None` if the column becomes a label. `noun` is what a row is.
    fn of(column: &Column, noun: &str) -> Option<Gauge> {
        let key = column.key();
        // Prometheus keeps `_count` for histograms, and takes `bits` for a unit to convert.
        let name = match key.as_str() {
            "address_bits" => "address_width",
            "reference_count" => "references",
            key => key.trim_start_matches('_'),
        };
        if let Some(extension) = column.requirement() {
            let help = format!("Whether the device has {extension}.");
            let metric = Metric::new(&format!("{noun}_{name}"), &help);
            return Some(Gauge { metric, scale: Scale::Times(1) });
        }
        let (property, subject) = match column.card_field() {
            Some(field) => (field.measured_as()?, field.key()),
            None => (column.property()?, column.property()?.name),
        };
        let (unit, scale) = base_unit(property)?;
        let help = format!("The value of {subject}.");
        Some(Gauge { metric: Metric::new(&format!("{noun}_{name}{unit}"), &help), scale })
    }

    /// Adds the cell as a sample. A missing value has none.
    fn add(&mut self, labels: &str, cell: &Cell) -> io::Result<()> {
        match cell {
            Cell::Bool(is_set) => self.metric.add(labels, u8::from(*is_set)),
            Cell::Number(number) => match self.scale {
                Scale::Times(factor) => self.metric.add(labels, u128::from(*number) * factor),
                Scale::Per(divisor) => self.metric.add(labels, *number as f64 / f64::from(divisor)),
            },
            // Of AMD's two figures for free memory, the first is the total.
            Cell::List(figures) => self.add(labels, figures.first().unwrap_or(&Cell::Missing)),
            Cell::Missing | Cell::Text(_) => Ok(()),
        }
    }
}

/// The cells at these positions as labels. A missing value has none.
fn labels(positions: &[usize], keys: &[String], cells: &[Cell]) -> String {
    let mut labels = Vec::new();
    for &position in positions {
        if cells[position] != Cell::Missing {
            labels.push(label(&keys[position], &cells[position].text()));
        }
    }
    labels.join(",")
}

/// The columns that tell the rows of one host apart, and so label every sample of a row.
pub(super) fn identifying_columns(lists_cards: bool) -> Vec<Column> {
    if lists_cards {
        vec![Column::Card(CardField::Index), Column::Card(CardField::PciAddress)]
    } else {
        vec![Column::Id]
    }
}

pub(super) fn write(
    out: &mut dyn Write,
    columns: &[Column],
    lists_cards: bool,
    hosts: impl Iterator<Item = HostRows>,
) -> io::Result<()> {
    let mut devices = Metric::new("devices", "The number of OpenCL devices listed.");
    let mut problems =
        Metric::new("problems", "The number of faults that made the report incomplete.");
    let mut cards = Metric::new("cards", "The number of physical GPUs and accelerators.");
    let mut without_device = Metric::new(
        "cards_without_device",
        "The number of cards that have neither a working OpenCL device nor an excuse.",
    );
    let (noun, mut info) = if lists_cards {
        ("card", Metric::new("card_info", "A GPU or accelerator, described by its labels."))
    } else {
        ("device", Metric::new("device_info", "An OpenCL device, described by its labels."))
    };

    // The columns by their positions: those that have a gauge, those that label `info`, and those
    // that label every gauge too.
    let mut gauges = Vec::new();
    let mut describing = Vec::new();
    let mut identifying = Vec::new();
    for (position, column) in columns.iter().enumerate() {
        match Gauge::of(column, noun) {
            Some(gauge) => gauges.push((position, gauge)),
            None => describing.push(position),
        }
        if *column == Column::Host || identifying_columns(lists_cards).contains(column) {
            identifying.push(position);
        }
    }

    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    for host in hosts {
        let host_label = host.host.map(|name| label("host", &name)).unwrap_or_default();
        if !lists_cards {
            devices.add(&host_label, host.rows.len())?;
        }
        if let Some(count) = host.card_count {
            cards.add(&host_label, count)?;
        }
        if let Some(count) = host.cards_without_device {
            without_device.add(&host_label, count)?;
        }
        problems.add(&host_label, host.problems)?;
        for row in &host.rows {
            info.add(&labels(&describing, &keys, &row.cells), 1)?;
            let device_labels = labels(&identifying, &keys, &row.cells);
            for (position, gauge) in &mut gauges {
                gauge.add(&device_labels, &row.cells[*position])?;
            }
        }
    }

    for metric in [devices, problems, cards, without_device, info] {
        metric.write(out)?;
    }
    for (_, gauge) in gauges {
        gauge.metric.write(out)?;
    }
    Ok(())
}
