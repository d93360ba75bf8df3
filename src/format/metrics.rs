//! The text format of Prometheus. Every metric of ours is a gauge.

use crate::model::text::escape;
use std::fmt::Display;
use std::io::{self, Write};

/// One metric with its samples. The format wants a metric's lines together, so they wait here
/// until every host is read.
pub struct Metric {
    name: String,
    help: String,
    samples: Vec<u8>,
}

impl Metric {
    /// The name gets the prefix `clinfo_`.
    pub fn new(name: &str, help: &str) -> Metric {
        Metric { name: format!("clinfo_{name}"), help: help.into(), samples: Vec::new() }
    }

    /// `labels` are those of [`label`], joined by commas.
    pub fn add(&mut self, labels: &str, value: impl Display) -> io::Result<()> {
        if labels.is_empty() {
            writeln!(self.samples, "{} {value}", self.name)
        } else {
            writeln!(self.samples, "{}{{{labels}}} {value}", self.name)
        }
    }

    /// A metric without samples is left out.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        if !self.samples.is_empty() {
            writeln!(out, "# HELP {0} {1}\n# TYPE {0} gauge", self.name, self.help)?;
        }
        out.write_all(&self.samples)
    }
}

/// `key="text"`, with the text escaped.
pub fn label(key: &str, text: &str) -> String {
    format!("{key}=\"{}\"", escape(text).replace('\\', r"\\").replace('"', "\\\""))
}
