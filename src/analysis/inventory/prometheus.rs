//! Rows as metrics: a gauge for each column that measures, and labels for the others.

use super::{Cell, Column, HostRows};
use crate::model::catalog::{Property, Unit};
use crate::model::text::escape;
use crate::model::value::Kind;
use std::fmt::Display;
use std::io::{self, Write};

/// The format wants each metric's lines together, so they wait here until every host is read.
struct Metric {
    name: String,
    help: String,
    samples: Vec<u8>,
}

impl Metric {
    fn new(name: &str, help: &str) -> Metric {
        Metric { name: format!("clinfo_{name}"), help: help.into(), samples: Vec::new() }
    }

    fn add(&mut self, labels: &str, value: impl Display) -> io::Result<()> {
        match labels {
            "" => writeln!(self.samples, "{} {value}", self.name),
            _ => writeln!(self.samples, "{}{{{labels}}} {value}", self.name),
        }
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        if !self.samples.is_empty() {
            writeln!(out, "# HELP {0} {1}\n# TYPE {0} gauge", self.name, self.help)?;
        }
        out.write_all(&self.samples)
    }
}

/// How a number gets into a base unit, as Prometheus asks.
#[derive(Clone, Copy)]
enum Scale {
    Times(u128),
    Per(u32),
}

struct Gauge {
    metric: Metric,
    scale: Scale,
}

/// The ending of each of a property's metrics. A property that measures nothing has none.
fn base_units(property: &Property) -> &'static [(&'static str, Scale)] {
    use Scale::{Per, Times};
    match property.unit {
        Unit::Kibibytes => &[("_bytes", Times(1024))],
        _ if !property.kind.is_number() && property.kind != Kind::Bool => &[],
        // Identifiers and masks are numbers that measure nothing.
        Unit::Hex | Unit::BitRanges => &[],
        Unit::Bytes | Unit::FewBytes => &[("_bytes", Times(1))],
        Unit::PixelsLabelledBytes => &[("_pixels", Times(1))],
        Unit::Bits => &[("_bytes", Per(8))],
        Unit::Megahertz => &[("_hertz", Times(1_000_000))],
        Unit::Nanoseconds | Unit::Timestamp => &[("_seconds", Per(1_000_000_000))],
        Unit::Celsius => &[("_celsius", Times(1))],
        Unit::BytesPerSecond => &[("_bytes_per_second", Times(1))],
        Unit::TransfersPerSecond => &[("_transfers_per_second", Times(1))],
        _ => &[("", Times(1))],
    }
}

impl Gauge {
    fn all_of(column: &Column) -> Vec<Gauge> {
        // Prometheus keeps `_count` for histograms, and takes `bits` for a unit to convert.
        let key = match column.key().as_str() {
            "address_bits" => "address_width".into(),
            "reference_count" => "references".into(),
            key => key.trim_start_matches('_').to_string(),
        };
        let gauge = |help: &str, (unit, scale): (&str, Scale)| Gauge {
            metric: Metric::new(&format!("device_{key}{unit}"), help),
            scale,
        };
        if let Some(name) = column.requirement() {
            return vec![gauge(&format!("Whether the device has {name}."), ("", Scale::Times(1)))];
        }
        let Some(property) = column.property() else { return Vec::new() };
        let help = format!("The value of {}.", property.name);
        base_units(property).iter().map(|&unit| gauge(&help, unit)).collect()
    }

    /// A missing value has no sample.
    fn add(&mut self, labels: &str, cell: &Cell) -> io::Result<()> {
        match (cell, self.scale) {
            // Of AMD's two figures for free memory, the first is the total.
            (Cell::List(all), _) => all.first().map_or(Ok(()), |total| self.add(labels, total)),
            (Cell::Bool(set), _) => self.metric.add(labels, u8::from(*set)),
            (Cell::Number(number), Scale::Times(factor)) => {
                self.metric.add(labels, u128::from(*number) * factor)
            }
            (Cell::Number(number), Scale::Per(divisor)) => {
                self.metric.add(labels, *number as f64 / f64::from(divisor))
            }
            (Cell::Missing | Cell::Text(_), _) => Ok(()),
        }
    }
}

/// `key="text"`.
pub fn label(key: &str, text: &str) -> String {
    format!("{key}=\"{}\"", escape(text).replace('\\', r"\\").replace('"', "\\\""))
}

pub(super) fn write(
    out: &mut dyn Write,
    columns: &[Column],
    listings: impl Iterator<Item = HostRows>,
) -> io::Result<()> {
    let mut devices = Metric::new("devices", "The number of OpenCL devices listed.");
    let mut problems =
        Metric::new("problems", "The number of faults that made the report incomplete.");
    let mut info = Metric::new("device_info", "An OpenCL device, described by its labels.");
    let keys: Vec<_> = columns.iter().map(Column::key).collect();
    let mut gauges: Vec<_> = columns.iter().map(Gauge::all_of).collect();
    let describing: Vec<_> = (0..columns.len()).filter(|&at| gauges[at].is_empty()).collect();
    let identifying: Vec<_> =
        (0..columns.len()).filter(|&at| matches!(columns[at], Column::Host | Column::Id)).collect();
    for listing in listings {
        let host = listing.host.map(|host| label("host", &host)).unwrap_or_default();
        devices.add(&host, listing.rows.len())?;
        problems.add(&host, listing.problems)?;
        for cells in listing.rows.iter().map(|row| &row.cells) {
            let labels = |positions: &[usize]| {
                let known = positions.iter().filter(|&&at| cells[at] != Cell::Missing);
                known.map(|&at| label(&keys[at], &cells[at].text())).collect::<Vec<_>>().join(",")
            };
            info.add(&labels(&describing), 1)?;
            let place = labels(&identifying);
            for (of_column, cell) in gauges.iter_mut().zip(cells) {
                of_column.iter_mut().try_for_each(|gauge| gauge.add(&place, cell))?;
            }
        }
    }
    let measures = gauges.into_iter().flatten().map(|gauge| gauge.metric);
    [devices, problems, info].into_iter().chain(measures).try_for_each(|metric| metric.write(out))
}
