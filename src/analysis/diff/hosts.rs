//! Sums up the differences of many hosts, so that each change is given once with its hosts. A
//! host's reports pass through one pair at a time, and only what is distinct takes memory.

use super::host_facts::CardMarks;
use super::text::{self, ChangeLine, WRAP_INDENT};
use super::{ChangeStatus, Differences, SubjectChange, SubjectKind};
use crate::analysis::hostlist;
use crate::format::screen::{Screen, Tone};
use crate::model::report::Problem;
use crate::model::sorting::StableSort;
use crate::model::text::{count, escape};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use std::cmp::Reverse;
use std::io::{self, Write};
use std::rc::Rc;

/// The most cards that the text names under one heading. More would bury the other changes.
const NAMED_CARDS: usize = 10;

/// What a change happened to, whatever its place on each host.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ChangedSubject {
    status: ChangeStatus,
    kind: SubjectKind,
    name: String,
}

/// The smallest change that hosts can share.
#[derive(PartialEq, Eq, Hash)]
struct HostChange {
    subject: ChangedSubject,
    /// One line of a changed subject, or `None` for one that was added or removed.
    line: Option<ChangeLine>,
    /// How many such subjects were added or removed on each host. Losing one card is another change
    /// than losing two.
    number: Option<usize>,
}

/// The hosts on which a change happened.
#[derive(Default, PartialEq, Eq, Hash)]
struct AffectedHosts {
    names: Vec<Rc<str>>,
    /// The subjects' `P:D` or `P`, or `None` if these are not the same on every host.
    places: Option<Vec<String>>,
    /// The cards that were added or removed, each with its host.
    cards: Vec<(Rc<str>, CardMarks)>,
}

/// Gathers the differences of all hosts, either for the text or for the JSON.
#[derive(Default)]
pub struct Summary {
    as_json: bool,
    /// The number of hosts that have a report on both sides.
    compared: usize,
    text_changes: IndexMap<HostChange, AffectedHosts>,
    /// Each member of the JSON's `changes`, with its hosts.
    json_changes: IndexMap<Json, AffectedHosts>,
    /// Each with its host. Only the JSON has them, since stderr tells people.
    problems: Vec<(Rc<str>, Problem)>,
}

impl Summary {
    pub fn new(as_json: bool) -> Summary {
        Summary { as_json, ..Summary::default() }
    }

    pub fn is_different(&self) -> bool {
        !self.text_changes.is_empty() || !self.json_changes.is_empty()
    }

    /// Takes a host that has a report on one side only.
    pub fn add_unpaired(&mut self, host: &str, status: ChangeStatus) {
        let changes = vec![SubjectChange::new(SubjectKind::Host, status)];
        self.gather(host.into(), Differences { different: true, changes, problems: Vec::new() });
    }

    /// Takes back the hosts that were added, or those that were removed.
    pub fn forget_unpaired(&mut self, status: ChangeStatus) {
        self.json_changes.shift_remove(&json!(SubjectChange::new(SubjectKind::Host, status)));
        self.text_changes.retain(|HostChange { subject, .. }, _| {
            subject.kind != SubjectKind::Host || subject.status != status
        });
    }

    /// Takes the differences between a host's two reports.
    pub fn add(&mut self, host: &str, differences: Differences) {
        self.compared += 1;
        self.gather(host.into(), differences);
    }

    fn gather(&mut self, host: Rc<str>, differences: Differences) {
        if self.as_json {
            self.gather_for_json(host, differences);
        } else {
            self.gather_for_text(host, &differences);
        }
    }

    fn gather_for_json(&mut self, host: Rc<str>, differences: Differences) {
        for mut change in differences.changes {
            // Hosts share a change, although each has its own card.
            let mut card = change.card.take();
            for json in split_by_property(change) {
                let hosts = self.json_changes.entry(json).or_default();
                hosts.names.push(host.clone());
                hosts.cards.extend(card.take().map(|card| (host.clone(), card)));
            }
        }
        for problem in differences.problems {
            self.problems.push((host.clone(), problem));
        }
    }

    fn gather_for_text(&mut self, host: Rc<str>, differences: &Differences) {
        // Equal devices of this host share their lines.
        let mut sharing_a_line: IndexMap<_, Vec<&SubjectChange>> = IndexMap::new();
        for (change, lines) in text::without_repeats(differences) {
            let subject = ChangedSubject {
                status: change.status,
                kind: change.subject,
                name: change.title.clone(),
            };
            if lines.is_empty() {
                sharing_a_line.entry((subject.clone(), None)).or_default().push(change);
            }
            for line in lines {
                sharing_a_line.entry((subject.clone(), Some(line))).or_default().push(change);
            }
        }
        for ((subject, line), changes) in sharing_a_line {
            let places: Vec<_> = changes.iter().filter_map(|change| text::place(change)).collect();
            let number = if line.is_none() { Some(changes.len()) } else { None };
            let hosts = self.text_changes.entry(HostChange { subject, line, number }).or_default();
            let are_places_shared =
                hosts.names.is_empty() || hosts.places.as_ref() == Some(&places);
            hosts.places = if are_places_shared { Some(places) } else { None };
            hosts.names.push(host.clone());
            for card in changes.iter().filter_map(|change| change.card.clone()) {
                hosts.cards.push((host.clone(), card));
            }
        }
    }

    pub fn write(self, out: &mut dyn Write, screen: Screen) -> io::Result<()> {
        if self.as_json {
            return crate::format::json::write(out, &self.into_json());
        }
        // Lines that hold for the same devices of the same hosts share a heading.
        let mut blocks: IndexMap<_, Vec<ChangeLine>> = IndexMap::new();
        for (change, hosts) in self.text_changes {
            blocks.entry((change.subject, change.number, hosts)).or_default().extend(change.line);
        }
        let mut blocks = Vec::from_iter(blocks);
        blocks.stable_sort_by_key(|((_, _, hosts), _)| Reverse(hosts.names.len()));
        for ((subject, number, hosts), lines) in blocks {
            write_heading(out, &subject, number, &hosts, screen)?;
            write_cards(out, &hosts.cards, screen)?;
            text::write_lines(out, &lines, screen)?;
        }
        Ok(())
    }

    fn into_json(self) -> Json {
        let different = self.is_different();
        let mut changes = Vec::new();
        for (mut change, hosts) in self.json_changes {
            change["hosts"] = hosts.names.iter().map(|host| &**host).collect();
            if !hosts.cards.is_empty() {
                let cards = hosts.cards.iter().map(|(host, card)| with_host(json!(card), host));
                change["cards"] = cards.collect();
            }
            changes.push(change);
        }
        let mut problems = Vec::new();
        for (host, problem) in self.problems {
            problems.push(with_host(json!(problem), &host));
        }
        json!({
            "different": different,
            "compared": self.compared,
            "changes": changes,
            "problems": problems,
        })
    }
}

fn with_host(mut object: Json, host: &str) -> Json {
    object["host"] = host.into();
    object
}

fn write_cards(
    out: &mut dyn Write,
    cards: &[(Rc<str>, CardMarks)],
    screen: Screen,
) -> io::Result<()> {
    for (host, card) in cards.iter().take(NAMED_CARDS) {
        screen.wrap(out, "  ", WRAP_INDENT, &escape(&format!("{host}: {card}")))?;
    }
    if cards.len() > NAMED_CARDS {
        writeln!(out, "  and {} more, which --json names", cards.len() - NAMED_CARDS)?;
    }
    Ok(())
}

/// Writes what changed, and on which hosts.
fn write_heading(
    out: &mut dyn Write,
    subject: &ChangedSubject,
    number: Option<usize>,
    hosts: &AffectedHosts,
    screen: Screen,
) -> io::Result<()> {
    let host_count = count(hosts.names.len(), "host");
    let host_names = escape(&hostlist::spell(&hosts.names)).into_owned();
    if subject.kind == SubjectKind::Host && subject.status != ChangeStatus::Changed {
        return text::write_heading(out, subject.status, &host_count, &host_names, screen);
    }
    let kind: &str = subject.kind.into();
    let what = if let Some(places) = &hosts.places {
        format!("{kind} {}", places.join(", "))
    } else if let Some(number) = number {
        count(number, kind)
    } else {
        kind.into()
    };
    // The loader has no place, which leaves a space at the end.
    text::write_heading(out, subject.status, what.trim_end(), &subject.name, screen)?;
    let label = screen.paint(Tone::Heading, &format!("on {host_count}:"));
    screen.wrap(out, &format!("  {label} "), WRAP_INDENT, &host_names)
}

/// The change as JSON, once for each of its properties. Hosts can then share the change of one
/// property, even if some of them have other changes too.
fn split_by_property(mut change: SubjectChange) -> Vec<Json> {
    if change.properties.is_empty() {
        return vec![json!(change)];
    }
    let mut parts = Vec::new();
    for property in std::mem::take(&mut change.properties) {
        change.properties = vec![property];
        parts.push(json!(change));
    }
    parts
}
