//! The differences of many hosts, with each change said once. A host's reports pass through one
//! pair at a time, so that only what is distinct takes memory.

use super::text::{self, ChangeLine, ChangeLines};
use super::{ChangeStatus, Differences, SubjectChange};
use crate::analysis::hostlist;
use crate::format::screen::{Screen, Tone};
use crate::model::report::Problem;
use crate::model::text::{count, escape};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::rc::Rc;

/// What a change happened to, whatever its place on each host.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ChangedSubject {
    status: ChangeStatus,
    kind: &'static str,
    name: String,
}

/// A subject that came or went, or one line of its change.
type HostChange = (ChangedSubject, Option<(String, ChangeLine)>);

/// The hosts on which a change happened.
#[derive(PartialEq, Eq, Hash)]
struct AffectedHosts {
    names: Vec<Rc<str>>,
    /// `None` if they are not the same on every host.
    places: Option<Vec<String>>,
}

/// Gathers the differences for the text or for the JSON.
#[derive(Default)]
pub struct Summary {
    as_json: bool,
    compared: usize,
    /// Under each change and, for what came or went, its number on each host.
    changes: IndexMap<(HostChange, Option<usize>), AffectedHosts>,
    /// Under each member of the JSON's `changes`.
    entries: IndexMap<Json, Vec<Rc<str>>>,
    problems: Vec<(Rc<str>, Problem)>,
}

impl Summary {
    pub fn new(as_json: bool) -> Summary {
        Summary { as_json, ..Summary::default() }
    }

    pub fn is_different(&self) -> bool {
        !self.changes.is_empty() || !self.entries.is_empty()
    }

    /// Takes a host that has a report on one side only.
    pub fn add_unpaired(&mut self, host: &str, is_new: bool) {
        let sides = if is_new { (None, Some(())) } else { (Some(()), None) };
        let changes = SubjectChange::of("host", sides, |(), ()| Vec::new()).into_iter().collect();
        self.gather(host.into(), Differences { different: true, changes, problems: Vec::new() });
    }

    pub fn add(&mut self, host: &str, differences: Differences) {
        self.compared += 1;
        self.gather(host.into(), differences);
    }

    fn gather(&mut self, host: Rc<str>, differences: Differences) {
        if !self.as_json {
            return self.gather_lines(host, &differences);
        }
        for entry in &differences.changes {
            for json in one_for_each_property(entry) {
                self.entries.entry(json).or_default().push(host.clone());
            }
        }
        self.problems.extend(differences.problems.into_iter().map(|one| (host.clone(), one)));
    }

    fn gather_lines(&mut self, host: Rc<str>, differences: &Differences) {
        let mut of_host: IndexMap<HostChange, Vec<String>> = IndexMap::new();
        for (entry, lines) in text::without_repeats(differences) {
            let subject = ChangedSubject {
                status: entry.status,
                kind: entry.subject,
                name: entry.name.clone(),
            };
            let came_or_went = lines.is_empty().then_some(None);
            for line in lines.into_iter().map(Some).chain(came_or_went) {
                of_host.entry((subject.clone(), line)).or_default().extend(text::place(entry));
            }
        }
        for (change, places) in of_host {
            let first = || AffectedHosts { names: Vec::new(), places: Some(places.clone()) };
            let number = change.1.is_none().then_some(places.len());
            let hosts = self.changes.entry((change, number)).or_insert_with(first);
            hosts.names.push(host.clone());
            hosts.places.take_if(|known| *known != places);
        }
    }

    pub fn write(self, out: &mut dyn Write, screen: Screen) -> io::Result<()> {
        if self.as_json {
            return crate::format::json::write(out, &self.json());
        }
        // Lines that hold for the same devices of the same hosts share a heading.
        let mut blocks: IndexMap<_, ChangeLines> = IndexMap::new();
        for (((subject, line), number), hosts) in self.changes {
            blocks.entry((subject, number, hosts)).or_default().extend(line);
        }
        blocks.sort_by_cached_key(|(.., hosts), _| std::cmp::Reverse(hosts.names.len()));
        for ((ChangedSubject { status, kind, name }, number, hosts), lines) in blocks {
            let subject = match (hosts.places, number) {
                (Some(places), _) => format!("{kind} {}", places.join(", ")).trim_end().into(),
                (None, Some(number)) => count(number, kind),
                (None, None) => kind.into(),
            };
            let names = escape(&hostlist::spell(&hosts.names)).into_owned();
            if kind == "host" {
                text::write_heading(out, status, &count(hosts.names.len(), kind), &names, screen)?;
                continue;
            }
            text::write_heading(out, status, &subject, &name, screen)?;
            let label =
                screen.paint(Tone::Heading, &format!("on {}:", count(hosts.names.len(), "host")));
            screen.wrap(out, &format!("  {label} "), 6, &names)?;
            text::write_lines(out, &lines, screen)?;
        }
        Ok(())
    }

    fn json(self) -> Json {
        let different = self.is_different();
        let changes = self.entries.into_iter().map(|(mut entry, hosts)| {
            entry["hosts"] = hosts.iter().map(|host| &**host).collect();
            entry
        });
        let problems = self.problems.iter().map(|(host, problem)| {
            let mut problem = json!(problem);
            problem["host"] = json!(**host);
            problem
        });
        json!({
            "different": different,
            "compared": self.compared,
            "changes": changes.collect::<Json>(),
            "problems": problems.collect::<Json>(),
        })
    }
}

/// So that a change which hosts share stands once, though one of them has another too.
fn one_for_each_property(entry: &SubjectChange) -> Vec<Json> {
    let mut whole = json!(entry);
    let Json::Array(properties) = std::mem::replace(&mut whole["properties"], json!([])) else {
        return vec![whole];
    };
    let with_only = |property| {
        let mut one = whole.clone();
        one["properties"] = json!([property]);
        one
    };
    if properties.is_empty() {
        vec![whole]
    } else {
        properties.into_iter().map(with_only).collect()
    }
}
