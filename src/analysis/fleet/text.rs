//! The fleet, for people. On a terminal it takes one screen.

use super::difference::{AffectedDevices, Difference, DifferenceType, SlowFigure};
use super::kind::HostKind;
use super::layout::{HostLine, HostSection};
use super::{Fleet, OddHost};
use crate::format::screen::{Screen, Tone};
use crate::model::text::count;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct FleetView {
    pub screen: Screen,
    /// The rows that there are, if it must fit them.
    pub height: Option<usize>,
    /// Also show side effects.
    pub all: bool,
}

pub fn write(out: &mut dyn Write, fleet: &Fleet, view: FleetView) -> io::Result<()> {
    let section = |lines, tone, noun| HostSection { screen: view.screen, lines, tone, noun };
    let kinds = fleet.kinds.iter().map(|kind| kind_line(kind, fleet, view.all)).collect();
    let kinds = section(kinds, Tone::Good, "kind");
    let odd = section(odd_lines(&fleet.odd, view.all), Tone::Bad, "way");
    let tie = fleet.odd.iter().any(|host| host.is_tie);
    let tie = tie.then_some("It was a tie. To say which host is right, use `--expect FILE`.");
    let (kind_rows, odd_rows) = match view.height {
        // The headings and the prompt take a row each. The kinds are sure of a third of the rest.
        Some(height) => {
            let room = height.saturating_sub(3 + usize::from(tie.is_some())).max(6);
            let odd_rows = odd.fitted(room - kinds.fitted(room / 3).len());
            (kinds.fitted(room - odd_rows.len()), odd_rows)
        }
        None => (kinds.whole(), odd.whole()),
    };

    view.screen.wrap(out, "", 0, &view.screen.paint(Tone::Heading, &headline(fleet)))?;
    kind_rows.iter().try_for_each(|row| writeln!(out, "{row}"))?;
    if !fleet.odd.is_empty() {
        let heading =
            format!("{} {} odd:", fleet.odd.len(), if fleet.odd.len() == 1 { "is" } else { "are" });
        writeln!(out, "{}", view.screen.paint(Tone::Heading, &heading))?;
    }
    odd_rows.iter().try_for_each(|row| writeln!(out, "{row}"))?;
    tie.iter().try_for_each(|note| view.screen.wrap(out, "", 0, note))
}

fn headline(fleet: &Fleet) -> String {
    let (good, hosts) = (fleet.hosts - fleet.odd.len(), count(fleet.hosts, "host"));
    let state = match (good, fleet.is_expected) {
        (1, true) => "is as expected",
        (_, true) => "are as expected",
        (1, _) if fleet.hosts == 1 => "has no peers to differ from",
        (1, _) => "is like its peers",
        _ => "are like their peers",
    };
    format!("{good} of {hosts} {state}.")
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

/// Hosts that are odd in the same way share a line, whichever of their cards it is.
fn odd_lines(odd: &[OddHost], all: bool) -> Vec<HostLine> {
    let (mut ways, mut positions) = (Vec::<Vec<&OddHost>>::new(), HashMap::new());
    for host in odd {
        let way = shown(&host.differences, all).map(|difference| {
            let devices =
                difference.subject.as_ref().map(|one| (&one.device, one.ids.len(), one.total));
            // No two measurements are the same.
            let is_measured =
                !all && difference.figures.first().is_some_and(|worst| worst.actual.is_some());
            (devices, if is_measured { difference.property } else { Some(&*difference.message) })
        });
        let position = *positions.entry(Vec::from_iter(way)).or_insert(ways.len());
        ways.resize_with(ways.len().max(position + 1), Vec::new);
        ways[position].push(host);
    }
    ways.sort_by_key(|hosts| Reverse(hosts.len()));
    let line = |hosts: &Vec<&OddHost>| {
        let (names, differences): (Vec<_>, Vec<_>) =
            hosts.iter().map(|odd| (odd.host.as_str(), &odd.differences[..])).unzip();
        HostLine::new(&names, &sentences(&differences, all))
    };
    ways.iter().map(line).collect()
}

/// Takes the differences of each host, which are the same but for places and measured figures.
fn sentences(hosts: &[&[Difference]], all: bool) -> String {
    let mut others: Vec<_> = hosts.iter().map(|host| shown(host, all)).collect();
    let (mut parts, mut previous) = (Vec::new(), None);
    for difference in shown(hosts[0], all) {
        let same: Vec<_> = others.iter_mut().filter_map(Iterator::next).collect();
        let place =
            difference.subject.as_ref().filter(|_| difference.topic != DifferenceType::Count);
        let place = place.map(|subject| {
            let is_shared = |other: &&Difference| {
                other.subject.as_ref().is_some_and(|one| one.ids == subject.ids)
            };
            place_of(subject, same.iter().all(is_shared))
        });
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
