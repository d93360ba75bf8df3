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
    /// The names of the hosts whose files we could not read, which says nothing of those hosts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread: Vec<String>,
    /// Filled only for JSON.
    hosts: Vec<HostEntry>,
    #[serde(skip)]
    passing: usize,
    /// There may be hosts that we never learnt of.
    #[serde(skip)]
    may_lack_hosts: bool,
    /// The failing hosts, grouped by the text that says how they fail.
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
    Judged(Box<Verdict>),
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
            unread: Vec::new(),
            passing: 0,
            may_lack_hosts: false,
            ways_to_fail: IndexMap::new(),
            screen,
        }
    }

    pub fn add(&mut self, host: String, verdict: Verdict) -> io::Result<()> {
        if verdict.met {
            self.passing += 1;
        } else {
            let mut text = Vec::new();
            if let Some(screen) = self.screen {
                verdict.write(&mut text, true, screen)?;
            }
            self.add_failing(&host, text);
        }
        self.add_entry(host, HostResult::Judged(Box::new(verdict)));
        Ok(())
    }

    /// Adds a host that fails because it gave no report, or a broken one.
    pub fn add_without_report(&mut self, host: String, error: &Error) {
        let text = match error.kind() {
            ErrorKind::Empty => "  The report is empty.\n",
            ErrorKind::NotAReport => "  The host gave no report.\n",
            _ => "  The report cannot be read.\n",
        };
        self.add_failing(&host, text.into());
        self.add_entry(host, HostResult::Unreadable { met: false, error: error.to_string() });
    }

    /// Adds a host that the plan lists, and of which there is no file.
    pub fn add_absent(&mut self, host: String) {
        let error = "The plan lists the host, but there is no report of it.";
        self.add_failing(&host, format!("  {error}\n").into());
        self.add_entry(host, HostResult::Unreadable { met: false, error: error.into() });
    }

    /// Adds a host whose report we could not read. It neither passes nor fails.
    pub fn add_unread(&mut self, host: String, error: &Error) {
        self.met = false;
        self.unread.push(host.clone());
        self.add_entry(host, HostResult::Unreadable { met: false, error: error.to_string() });
    }

    /// Makes the answer no, since a directory or a stream could not be read to its end.
    pub fn add_unknown_hosts(&mut self) {
        self.met = false;
        self.may_lack_hosts = true;
    }

    fn add_failing(&mut self, host: &str, text: Vec<u8>) {
        self.met = false;
        self.failing.push(host.into());
        self.ways_to_fail.entry(text).or_default().push(host.into());
    }

    fn add_entry(&mut self, host: String, result: HostResult) {
        if self.screen.is_none() {
            self.hosts.push(HostEntry { host, result });
        }
    }

    fn total(&self) -> usize {
        self.passing + self.failing.len() + self.unread.len()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(screen) = self.screen else { return json::write(out, self) };
        let names = |hosts: &[String]| escape(&hostlist::spell(hosts)).into_owned();
        for (text, hosts) in &self.ways_to_fail {
            screen.wrap(out, "", 0, &screen.paint(Tone::Heading, &format!("{}:", names(hosts))))?;
            out.write_all(text)?;
        }
        let mut total = count(self.total(), "host");
        if self.may_lack_hosts && self.unread.is_empty() {
            total += ", but there may be others";
        }
        let tone = if self.met { Tone::Good } else { Tone::Bad };
        let summary = format!("The requirements are met on {} of {total}.", self.passing);
        screen.wrap(out, "", 0, &screen.paint(tone, &summary))?;
        for (label, hosts) in [("Failing: ", &self.failing), ("Not read: ", &self.unread)] {
            if !hosts.is_empty() {
                screen.wrap(out, label, 2, &names(hosts))?;
            }
        }
        Ok(())
    }
}
