//! The plan of a fleet: a file that says how many cards of which kind each host should have.
//!
//! ```text
//! n[513-534],login[5-6]  2 x type=gpu name~v100 'driver>=580'
//! uan*                   0 x type=gpu
//! ```
//!
//! This module reads the file. `index` finds a host's lines, and `line` holds a report to one.

mod index;
mod line;

pub use index::HostIndex;
pub use line::{PlanBreach, PlanLine};

use crate::format::encoding;
use crate::format::input::{self, SizeLimit};
use crate::model::plan::Plan;
use crate::model::report::Report;
use crate::model::{Error, ErrorKind, Result};
use std::path::Path;

const PLAN_LIMIT: SizeLimit = SizeLimit { mebibytes: 16, what: "a plan" };

/// The lines of a plan, and the hosts that each covers.
#[derive(Default)]
pub struct HostPlan {
    lines: Vec<PlanLine>,
    hosts: HostIndex,
}

impl HostPlan {
    /// Reads a file, or standard input for `-`. An error names the file and the line.
    pub fn read(path: &Path) -> Result<HostPlan> {
        let bytes = PLAN_LIMIT.read_file(path);
        bytes.and_then(|bytes| HostPlan::parse(&bytes)).map_err(|error| error.at(input::name(path)))
    }

    fn parse(bytes: &[u8]) -> Result<HostPlan> {
        let text = encoding::decode(bytes);
        let mut plan = HostPlan::default();
        for (number, line) in encoding::numbered_lines(&text) {
            plan.add_line(number, line).map_err(|cause| {
                Error::new(ErrorKind::InvalidRequirement, format!("line {number}: {cause}"))
            })?;
        }
        if plan.lines.is_empty() {
            return Err(Error::new(ErrorKind::Empty, "the plan has no line"));
        }
        Ok(plan)
    }

    fn add_line(&mut self, number: usize, text: &str) -> Result<(), String> {
        // A line that was copied from a web page may have no-break spaces.
        let words = shlex::split(&text.replace('\u{a0}', " ")).ok_or("a quote is not closed")?;
        let Some((hosts, devices)) = words.split_first() else { return Ok(()) };
        let line = PlanLine::parse(number, devices)?;
        for (position, host) in self.hosts.add(hosts)? {
            let earlier = &self.lines[position];
            if earlier.rules_out(&line) || line.rules_out(earlier) {
                let number = earlier.number;
                return Err(format!("{host} is on line {number} too, and cannot meet both"));
            }
        }
        self.lines.push(line);
        Ok(())
    }

    pub fn lines(&self) -> &[PlanLine] {
        &self.lines
    }

    /// The hosts that are named without a wildcard, and so must have a report.
    pub fn listed_hosts(&self) -> &[String] {
        self.hosts.listed_hosts()
    }

    /// The lines that cover the host. It must meet them all.
    pub fn lines_of(&self, host: &str) -> Vec<&PlanLine> {
        self.hosts.lists_of(host).into_iter().map(|position| &self.lines[position]).collect()
    }

    /// Makes a run, or a reader of reports, get what these lines need.
    pub fn add_to<'a>(lines: impl IntoIterator<Item = &'a PlanLine>, plan: &mut Plan) {
        plan.add_card_inputs();
        for attribute in lines.into_iter().flat_map(PlanLine::attributes) {
            attribute.add_to(plan);
        }
    }

    /// The ways in which a host's report does not meet its lines, or `None` if no line covers it.
    /// Whether the report is complete is for the caller to judge.
    pub fn hold(&self, host: &str, report: &Report) -> Option<Vec<PlanBreach>> {
        let lines = self.lines_of(host);
        if lines.is_empty() {
            return None;
        }
        Some(lines.iter().filter_map(|line| line.hold(host, report)).collect())
    }
}
