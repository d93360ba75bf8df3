//! The fleet, for people. On a terminal it takes one screen.

use super::difference::{AffectedDevices, Difference, DifferenceType, SlowFigure};
use super::kind::HostKind;
use super::layout::{HostLine, HostSection};
use super::{FlaggedHost, Fleet, plan_lines};
use crate::format::screen::{Screen, Tone};
use crate::model::sorting::StableSort;
use crate::model::text::count;
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct FleetView {
    pub screen: Screen,
    /// The rows that there are, if it must fit them.
    pub height: Option<usize>,
    /// Also show side effects.
    pub all: bool,
}

const TIE: &str = "It was a tie. To say which host is right, use `--expect FILE`.";
const SETTLING: &str = "If they are as they should be, say so with these lines of a `--plan FILE`:";

pub fn write(out: &mut dyn Write, fleet: &Fleet, view: FleetView) -> io::Result<()> {
    let section = |lines, tone, noun| HostSection { screen: view.screen, lines, tone, noun };
    let kinds_where = |no_peers: bool| {
        let kinds = fleet.kinds.iter().filter(|kind| kind.no_peers == no_peers);
        Vec::from_iter(kinds.map(|kind| kind_line(kind, fleet, view.all)))
    };
    let lines_of = |ways: &[Vec<&FlaggedHost>]| {
        Vec::from_iter(ways.iter().map(|hosts| flagged_line(hosts, view.all)))
    };
    let (alone, odd, undecided) = (kinds_where(true), fleet.odd.len(), fleet.undecided.len());
    let doubts = ways(&fleet.undecided, view.all);
    let mut parts = vec![
        (headline(fleet, alone.len()), section(kinds_where(false), Tone::Good, "kind")),
        (heading(alone.len(), ["has", "have"], "no peers"), section(alone, Tone::Note, "kind")),
        (
            heading(odd, ["is", "are"], "odd"),
            section(lines_of(&ways(&fleet.odd, view.all)), Tone::Bad, "way"),
        ),
        (
            heading(undecided, ["is", "are"], "undecided"),
            section(lines_of(&doubts), Tone::Warning, "way"),
        ),
    ];
    parts.retain(|(heading, _)| !heading.is_empty());
    let mut settling = settling_lines(&doubts, fleet);
    let is_tie = fleet.odd.iter().any(|host| host.is_tie);

    let rows: Vec<Vec<String>> = match view.height {
        Some(height) => {
            // The headings, the notes and the prompt take a row each.
            let notes = usize::from(is_tie) + usize::from(!settling.is_empty());
            let room = height.saturating_sub(parts.len() + notes + 1).max(3 * parts.len());
            if settling.len() > room / 4 {
                settling.truncate((room / 4).saturating_sub(1));
                settling.push("# and more: see --all".into());
            }
            share_room(&Vec::from_iter(parts.iter().map(|part| &part.1)), room - settling.len())
        }
        None => parts.iter().map(|(_, section)| section.whole()).collect(),
    };
    for ((heading, _), rows) in parts.iter().zip(rows) {
        view.screen.wrap(out, "", 0, &view.screen.paint(Tone::Heading, heading))?;
        rows.iter().try_for_each(|row| writeln!(out, "{row}"))?;
    }
    if !settling.is_empty() {
        view.screen.wrap(out, "", 0, SETTLING)?;
        // These are not wrapped, so that they can be copied.
        settling.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    if is_tie {
        view.screen.wrap(out, "", 0, TIE)?;
    }
    Ok(())
}

/// The rows of each section. The shortest go first, and leave what they do not need to the others.
fn share_room(sections: &[&HostSection], mut room: usize) -> Vec<Vec<String>> {
    let mut order = Vec::from_iter(0..sections.len());
    order.stable_sort_by_key(|&position| sections[position].lines.len());
    let mut rows = vec![Vec::new(); sections.len()];
    for (done, position) in order.into_iter().enumerate() {
        rows[position] = sections[position].fitted(room / (sections.len() - done));
        room = room.saturating_sub(rows[position].len());
    }
    rows
}

fn headline(fleet: &Fleet, without_peers: usize) -> String {
    let good = fleet.hosts - fleet.odd.len() - fleet.undecided.len() - without_peers;
    if good == 0 && without_peers > 0 {
        return String::new();
    }
    let state = match (good == 1 || fleet.hosts == 1, fleet.is_expected) {
        (true, true) => "is as expected",
        (false, true) => "are as expected",
        (true, false) => "is like its peers",
        (false, false) => "are like their peers",
    };
    format!("{good} of {} {state}.", count(fleet.hosts, "host"))
}

/// It is empty if there are no such hosts.
fn heading(hosts: usize, [singular, plural]: [&str; 2], state: &str) -> String {
    match hosts {
        0 => String::new(),
        1 => format!("1 {singular} {state}:"),
        _ => format!("{hosts} {plural} {state}:"),
    }
}

/// The lines of a plan for each way in which hosts are undecided.
fn settling_lines(ways: &[Vec<&FlaggedHost>], fleet: &Fleet) -> Vec<String> {
    let mut lines = Vec::new();
    for way in ways {
        let mut by_gpus: IndexMap<_, Vec<_>> = IndexMap::new();
        for flag in way {
            let Some(plan) = &flag.plan else { continue };
            let devices = Vec::from_iter(plan.lines().map(|line| line.strip_prefix(&flag.host)));
            by_gpus.entry(devices).or_default().push(&fleet.all[flag.position]);
        }
        for plan in by_gpus.values().filter_map(|hosts| plan_lines::settling(hosts)) {
            lines.extend(plan.lines().map(String::from));
        }
    }
    lines
}

fn kind_line(kind: &HostKind, fleet: &Fleet, all: bool) -> HostLine {
    let mut text = kind.summary();
    // Most variants differ in the driver, which the summary has.
    if kind.variant_of.is_some_and(|first| all || fleet.kinds[first].summary() == text) {
        text = format!("{text}; {}", sentences(&[&kind.differences], all));
    }
    HostLine::new(&Vec::from_iter(kind.hosts.iter().map(String::as_str)), &text)
}

fn shown(differences: &[Difference], all: bool) -> impl Iterator<Item = &Difference> {
    differences.iter().filter(move |difference| all || !difference.is_side_effect)
}

/// The hosts that differ in the same way, whichever of their cards it is. The most come first.
fn ways(flagged: &[FlaggedHost], all: bool) -> Vec<Vec<&FlaggedHost>> {
    let mut ways: IndexMap<_, Vec<&FlaggedHost>> = IndexMap::new();
    for host in flagged {
        let way = shown(&host.differences, all).map(|difference| {
            let devices =
                difference.subject.as_ref().map(|one| (&one.device, one.ids.len(), one.total));
            // No two measurements are the same.
            let is_measured =
                !all && difference.figures.first().is_some_and(|worst| worst.actual.is_some());
            (devices, if is_measured { difference.property } else { Some(&*difference.message) })
        });
        ways.entry((host.rule, host.line, Vec::from_iter(way))).or_default().push(host);
    }
    let mut ways = Vec::from_iter(ways.into_values());
    ways.stable_sort_by_key(|hosts| Reverse(hosts.len()));
    ways
}

fn flagged_line(hosts: &[&FlaggedHost], all: bool) -> HostLine {
    let (names, differences): (Vec<_>, Vec<_>) =
        hosts.iter().map(|flag| (flag.host.as_str(), &flag.differences[..])).unzip();
    let first = hosts[0];
    let mut text = sentences(&differences, all);
    match first.line {
        // What a host lacks by the plan names the line itself.
        Some(line) if first.rule != "plan" => {
            text += &format!(" [{}, line {line} of the plan]", first.rule);
        }
        _ => text += &format!(" [{}]", first.rule),
    }
    if let Some(question) = first.question {
        text += &format!(" {question}");
    }
    HostLine::new(&names, &text)
}

/// Takes the differences of each host, which are the same but for places and measured figures.
fn sentences(hosts: &[&[Difference]], all: bool) -> String {
    let mut others: Vec<_> = hosts.iter().map(|host| shown(host, all)).collect();
    let (mut parts, mut previous) = (Vec::new(), None);
    for difference in shown(hosts[0], all) {
        let same: Vec<_> = others.iter_mut().filter_map(Iterator::next).collect();
        let place = match &difference.subject {
            // The message of a count names its devices itself.
            Some(subject) if difference.topic != DifferenceType::Count => {
                let is_shared = |other: &&Difference| {
                    other.subject.as_ref().is_some_and(|one| one.ids == subject.ids)
                };
                Some(place_of(subject, same.iter().all(is_shared)))
            }
            _ => None,
        };
        let figures: Vec<_> = same.iter().flat_map(|other| &other.figures).copied().collect();
        let message = if figures.is_empty() {
            difference.message.clone()
        } else {
            SlowFigure::sentence(&figures)
        };
        parts.push(match &place {
            Some(place) if Some(place) != previous.as_ref() => format!("{place} {message}"),
            _ => message,
        });
        previous = place;
    }
    let hidden = hosts.iter().map(|host| host.len() - shown(host, all).count()).max();
    match hidden.unwrap_or(0) {
        0 => parts.join("; "),
        hidden => format!("{} (with {})", parts.join("; "), count(hidden, "side effect")),
    }
}

fn place_of(
    AffectedDevices { device, ids, total, .. }: &AffectedDevices,
    has_same_ids: bool,
) -> String {
    match ids.len() {
        count if count == *total => format!("{device}:"),
        _ if has_same_ids => ids.join(","),
        count => format!("{count} of {total} x {device}:"),
    }
}
