//! The answer of `check` for many hosts, each of which must pass.

use super::verdict::Verdict;
use crate::analysis::hostlist;
use crate::analysis::requirement::Requirement;
use crate::format::json;
use crate::format::screen::{Screen, Tone};
use crate::model::text::{count, escape};
use crate::model::{Error, ErrorKind};
use indexmap::IndexMap;
use serde::Serialize;
use std::io::{self, Write};

/// Gathers the verdicts for the text or for the JSON.
#[derive(Serialize)]
pub struct HostVerdicts {
    met: bool,
    requirements: Vec<String>,
    /// The names of the hosts that fail.
    failing: Vec<String>,
    /// Filled only for JSON.
    hosts: Vec<HostEntry>,
    #[serde(skip)]
    total: usize,
    /// The failing hosts, grouped by the text that says how they fail. It is filled only for text.
    #[serde(skip)]
    ways_to_fail: IndexMap<Vec<u8>, Vec<String>>,
    /// `None` for JSON.
    #[serde(skip)]
    screen: Option<Screen>,
}

/// One member of the JSON's `hosts`.
#[derive(Serialize)]
struct HostEntry {
    host: String,
    #[serde(flatten)]
    result: HostResult,
}

/// One host's entry in the JSON: its verdict, or why its report could not be read.
#[derive(Serialize)]
#[serde(untagged)]
enum HostResult {
    Judged(Verdict),
    Unreadable { met: bool, error: String },
}

impl HostVerdicts {
    /// It writes text for the screen, or JSON if there is none.
    pub fn new(requirements: &[Requirement], screen: Option<Screen>) -> HostVerdicts {
        HostVerdicts {
            met: true,
            requirements: requirements.iter().map(Requirement::to_string).collect(),
            failing: Vec::new(),
            hosts: Vec::new(),
            total: 0,
            ways_to_fail: IndexMap::new(),
            screen,
        }
    }

    /// Adds a host's verdict, or the error that kept its report from being read.
    pub fn add(&mut self, host: String, verdict: Result<Verdict, Error>) -> io::Result<()> {
        let is_met = verdict.as_ref().is_ok_and(|verdict| verdict.met);
        self.total += 1;
        self.met &= is_met;
        if !is_met {
            self.failing.push(host.clone());
        }
        let Some(screen) = self.screen else {
            let result = match verdict {
                Ok(verdict) => HostResult::Judged(verdict),
                Err(error) => HostResult::Unreadable { met: false, error: error.to_string() },
            };
            self.hosts.push(HostEntry { host, result });
            return Ok(());
        };
        let mut text = Vec::new();
        match verdict {
            Ok(verdict) if verdict.met => return Ok(()),
            Ok(verdict) => verdict.write(&mut text, 2, screen)?,
            Err(error) if error.kind() == ErrorKind::Empty => {
                writeln!(text, "  The report is empty.")?;
            }
            Err(_) => writeln!(text, "  The report cannot be read.")?,
        }
        self.ways_to_fail.entry(text).or_default().push(host);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(screen) = self.screen else { return json::write(out, self) };
        let names = |hosts: &[String]| escape(&hostlist::spell(hosts)).into_owned();
        for (text, hosts) in &self.ways_to_fail {
            screen.wrap(out, "", 0, &screen.paint(Tone::Heading, &format!("{}:", names(hosts))))?;
            out.write_all(text)?;
        }
        let passing = self.total - self.failing.len();
        let total = count(self.total, "host");
        let tone = if self.met { Tone::Good } else { Tone::Bad };
        let summary = format!("The requirements are met on {passing} of {total}.");
        screen.wrap(out, "", 0, &screen.paint(tone, &summary))?;
        if !self.met {
            screen.wrap(out, "Failing: ", 2, &names(&self.failing))?;
        }
        Ok(())
    }
}
