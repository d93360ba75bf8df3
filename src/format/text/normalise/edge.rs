//! Measures whether the lines of a report met an edge, which clipped or wrapped them.
//!
//! An edge can only be where the widest line ends. It takes two lines to show one, since any text
//! has a widest line, and a driver's banner may follow it.

use super::lines::Lines;
use super::start::Start;
use super::wrap::{BreakAt, Breaks, Wrap, columns};
use crate::format::text::syntax::labels::{Dialect, Label, Labelled};
use crate::format::text::syntax::{extensions, marks, members, value};
use crate::model::catalog::Layout;
use crate::model::value::ValueKind;
use memchr::{memchr, memmem};

/// The narrowest window that we look for. Shorter lines often share a width by chance.
const NARROWEST: usize = 40;

pub enum Edge {
    Unseen {
        widest: usize,
    },
    /// Lines of this width or more lose what lay beyond it.
    Clipped {
        from: usize,
    },
    Wrapped(Wrap),
    /// Lines were joined before they were wrapped, as `fmt` does.
    Reflowed,
}

/// The widest lines that have a label.
struct Widest<'a> {
    width: usize,
    lines: Vec<Labelled<'a>>,
    /// Of all lines, with or without a label. A single word does not count, since it may stick out.
    greatest_width: usize,
    /// How far short of an edge a line may end that reached it. Where the spaces at the ends of
    /// lines were trimmed, that is as many as a driver puts between two words.
    slack: usize,
}

pub fn measure(start: &Start) -> Edge {
    let (dialect, lines) = (start.dialect, first_run(&start.lines));
    let by_characters = widest(dialect, lines.clone(), characters);
    let indent = lines.clone().next().map_or(0, |line| line.indent());
    let (width, slack) = (by_characters.width, by_characters.slack);
    let mut wrap = Wrap { breaks: Breaks::Unsure, width_of: characters, width, slack, indent };

    let is_before_values = has_only_labels(dialect, &lines);
    if is_before_values {
        // The edge is before the column of values, which are on lines of their own or lost.
        wrap.width = by_characters.greatest_width;
        if !lines.clone().any(|line| line.text.starts_with(|c: char| c.is_ascii_digit())) {
            return Edge::Clipped { from: 0 };
        }
    }
    // A tab is one character to some tools, and several columns to others.
    if lines.has_tabs() {
        let by_columns = widest(dialect, lines.clone(), columns);
        let has_wider_rest = (width + 1..=by_columns.width).contains(&by_characters.greatest_width);
        if is_before_values {
            (wrap.width_of, wrap.width) = (columns, by_columns.greatest_width);
        } else if has_wider_rest || by_columns.lines.len() > by_characters.lines.len() {
            (wrap.width_of, wrap.width) = (columns, by_columns.width);
        }
    }
    let breaks = if wrap.width >= NARROWEST { wrap.find_breaks(start, lines) } else { Vec::new() };

    wrap.indent = breaks.iter().fold(indent, |least, found| least.min(found.indent));
    let count = |at: BreakAt| breaks.iter().filter(|found| found.at == at).count();
    let is_reflowed = breaks.iter().any(|found| found.at == BreakAt::Label && found.is_certain);
    if is_reflowed || count(BreakAt::Label) > 1 {
        return Edge::Reflowed;
    }
    if is_before_values || breaks.len() > 1 || breaks.iter().any(|found| found.is_certain) {
        let is_at_column = count(BreakAt::Edge) > count(BreakAt::Word);
        let breaks = if is_at_column { Breaks::AtColumn } else { Breaks::BetweenWords };
        return Edge::Wrapped(Wrap { breaks, ..wrap });
    }
    if is_clipped(dialect, &by_characters) {
        return Edge::Clipped { from: by_characters.width.saturating_sub(by_characters.slack) };
    }
    if breaks.is_empty() {
        Edge::Unseen { widest: by_characters.width }
    } else {
        Edge::Wrapped(wrap)
    }
}

fn characters(line: &str) -> usize {
    line.chars().count()
}

/// Whether no label has a value beside it, though some property cannot be empty.
fn has_only_labels(dialect: Dialect, lines: &Lines) -> bool {
    let mut labelled = lines.clone().filter_map(|line| dialect.split(line.text));
    let needs_value = |line: Labelled| match line.label {
        Label::Row(row) => row.is_required() || row.property.kind.is_number(),
        _ => false,
    };
    labelled.next().is_some_and(|first| first.value.is_empty())
        && labelled.clone().all(|line| line.value.is_empty() || !line.is_aligned)
        && labelled.any(needs_value)
}

/// The lines up to the next run or fence, since those may come from another window.
fn first_run<'a>(lines: &Lines<'a>) -> Lines<'a> {
    let mut run = lines.clone();
    let text = run.rest.as_bytes();
    let line_end = |at: usize| memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    let second_line = line_end(0);
    let mut end = text.len();
    for mark in marks::RUN_OPENINGS.into_iter().chain(["```"]) {
        if let Some(at) = memmem::find(&text[second_line..end], mark.as_bytes()) {
            end = line_end(second_line + at);
        }
    }
    run.rest = &run.rest[..end];
    run
}

fn widest<'a>(dialect: Dialect, mut lines: Lines<'a>, width_of: fn(&str) -> usize) -> Widest<'a> {
    let is_trimmed = memmem::find(lines.rest.as_bytes(), b" \n").is_none();
    let slack = if is_trimmed { 2 } else { 0 };
    let mut widest = Widest { width: 0, lines: Vec::new(), greatest_width: 0, slack };
    let has_tabs = lines.has_tabs();
    loop {
        // No character is wider than its bytes, except a tab.
        lines.skip_short(1, if has_tabs { 0 } else { widest.width });
        let Some(whole) = lines.next_whole() else { break };
        let width = width_of(whole);
        let text = lines.line(whole).text;
        if text.contains(' ') {
            widest.greatest_width = widest.greatest_width.max(width);
        }
        // A long key that was parted from its tag sticks out as well.
        let (Some(labelled), true) = (dialect.split(text), text.contains([' ', '\t'])) else {
            continue;
        };
        if width > widest.width {
            widest.width = width;
            widest.lines.clear();
        }
        if width == widest.width {
            widest.lines.push(labelled);
        }
    }
    widest
}

/// Lines share a width for many reasons: two cards are alike, or two numbers have as many digits.
/// It is an edge if one of them breaks off there, or if unrelated texts end there.
fn is_clipped(dialect: Dialect, widest: &Widest) -> bool {
    if let [only] = &widest.lines[..] {
        // A lone value that we cannot read may just be new to us, but half a name is not.
        return only.label.property().is_some_and(extensions::is_list) && breaks_off(dialect, only);
    }
    let is_free = |line: &&Labelled| match line.label.kind() {
        Some(ValueKind::NamedVersions) => dialect == Dialect::Raw,
        kind => matches!(kind, Some(ValueKind::Text | ValueKind::Words)),
    };
    let mut texts = widest.lines.iter().filter(is_free);
    let are_unrelated = texts
        .next()
        .is_some_and(|one| texts.any(|other| other.label != one.label && other.value != one.value));
    // A list has only names, of much the same length, so two often end together by chance.
    let are_two_names = dialect == Dialect::List && widest.lines.len() == 2;
    // An edge hardly falls at the end of a name in each of several lists.
    let ends_in_name = |line: &Labelled| {
        let last = line.value.rsplit(' ').next();
        extensions::known().any(|name| Some(name) == last)
    };
    let may_be_chance =
        widest.width < NARROWEST || are_two_names || widest.lines.iter().all(ends_in_name);
    are_unrelated && !may_be_chance || widest.lines.iter().any(|line| breaks_off(dialect, line))
}

/// Whether the line shows by itself that its value goes on.
fn breaks_off(dialect: Dialect, line: &Labelled) -> bool {
    let (Some(property), text) = (line.label.property(), line.value) else { return false };
    let is_open = |open, close| text.matches(open).count() > text.matches(close).count();
    if is_open('(', ')') || is_open('<', '>') {
        return true;
    }
    if text.ends_with('>') && text.starts_with('<') {
        return false;
    }
    if extensions::is_list(property) {
        let is_unfinished =
            text.rsplit_once(' ').is_some_and(|(_, last)| extensions::is_unfinished(last));
        return is_unfinished || extensions::ends_in_stump(text, extensions::known());
    }
    if members::has_several_lines(dialect, line.label) {
        return property.kind == ValueKind::NamedVersions
            && !text.is_empty()
            && !text.ends_with(')');
    }
    let has_own_line = dialect == Dialect::Raw || matches!(property.layout, Layout::Line);
    has_own_line && value::read(property, text).is_none()
}
