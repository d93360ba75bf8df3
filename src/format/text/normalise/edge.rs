//! Measures whether the lines of a report met an edge, which clipped or wrapped them.
//!
//! An edge can only be where the widest line ends. It takes two lines to show one, since any text
//! has a widest line, and a driver's banner may follow it.

use super::lines::{Line, Lines};
use super::start::Start;
use super::wrap::{Breaks, Signs, Wrap, columns};
use crate::format::text::syntax::labels::{Dialect, Label, Labelled};
use crate::format::text::syntax::{extensions, marks, members, value};
use crate::model::catalog::Layout;
use crate::model::value::ValueKind;
use crate::model::{Error, ErrorKind, Result};
use memchr::{memchr, memmem};

/// The narrowest window that we look for. Shorter lines often share a width by chance.
const NARROWEST: usize = 40;

/// Notes the widest lines and whether they were clipped, or else returns how they were wrapped.
/// Fails if they cannot be told apart any more.
pub fn measure(start: &mut Start) -> Result<Option<Wrap>> {
    let (dialect, lines) = (start.dialect, first_run(&start.lines));
    // The edge may be before the column of values, which are then on lines of their own or lost.
    let is_before_values = has_only_labels(dialect, &lines);
    let is_number = |line: Line| line.text.starts_with(|c: char| c.is_ascii_digit());
    if is_before_values && !lines.clone().any(is_number) {
        (start.lines.widest, start.lines.is_clipped) = (0, true);
        return Ok(None);
    }
    // Where the spaces at the ends of lines were trimmed, a line that reached the edge may have lost
    // as many as a driver puts between two words. One line that keeps its own may have been cut.
    let is_trimmed = memmem::find_iter(lines.rest.as_bytes(), b" \n").nth(1).is_none();
    let slack = if is_trimmed { 2 } else { 0 };
    let indent = lines.clone().next().map_or(0, |line| line.indent());
    let try_edge = |width_of| {
        let (mut width, widest) = widest(dialect, lines.clone(), width_of);
        if is_before_values {
            // A single word does not count, since it may stick out.
            let with_spaces = lines.clone().filter(|line| line.text.contains(' '));
            width = with_spaces.map(|line| width_of(line.whole)).max().unwrap_or(0);
        }
        let breaks = if is_before_values { Breaks::BetweenWords } else { Breaks::Unsure };
        let mut wrap = Wrap { breaks, width_of, width, slack, indent };
        let signs = if width < NARROWEST {
            Signs::default()
        } else {
            wrap.find_signs(start, lines.clone())
        };
        (widest, wrap, signs)
    };
    let (widest, mut wrap, mut signs) = try_edge(characters);
    let width = wrap.width;
    if lines.has_tabs() {
        // A tab is one character to some tools, and several columns to others.
        let (_, by_columns, others) = try_edge(columns);
        if is_before_values || (others.all, others.at_column) > (signs.all, signs.at_column) {
            (wrap, signs) = (by_columns, others);
        }
    }

    if signs.in_label > 1 {
        let message = "the report's lines were run together, as in a paragraph, so its values \
            cannot be told from its labels; save it again, or paste it as code";
        return Err(Error::new(ErrorKind::Damaged, message));
    }
    if is_before_values || signs.all > 1 && signs.all > count_cut_off(dialect, lines, width) {
        let is_at_column = signs.at_column > signs.between_words;
        wrap.breaks = if is_at_column { Breaks::AtColumn } else { Breaks::BetweenWords };
        return Ok(Some(wrap));
    }
    (start.lines.widest, start.lines.slack) = (width, slack);
    start.lines.is_clipped = is_clipped(dialect, width, &widest);
    Ok(if signs.all == 0 || start.lines.is_clipped { None } else { Some(wrap) })
}

/// How many lines break off at the edge and have no rest, which a wrap never leaves.
fn count_cut_off(dialect: Dialect, lines: Lines, width: usize) -> usize {
    let is_cut_off = |(line, next): &(Line, Line)| {
        characters(line.whole) == width
            && dialect.split(next.text).is_some_and(|found| found.is_aligned)
            && dialect.split(line.text).is_some_and(|found| breaks_off(dialect, &found))
    };
    lines.clone().zip(lines.skip(1)).filter(is_cut_off).count()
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

/// The width of the widest lines that have a label, and those lines.
fn widest<'a>(
    dialect: Dialect,
    mut lines: Lines<'a>,
    width_of: fn(&str) -> usize,
) -> (usize, Vec<Labelled<'a>>) {
    let (mut greatest, mut widest, has_tabs) = (0, Vec::new(), lines.has_tabs());
    loop {
        // No character is wider than its bytes, except a tab.
        lines.skip_short(1, if has_tabs { 0 } else { greatest });
        let Some(whole) = lines.next_whole() else { return (greatest, widest) };
        let (width, text) = (width_of(whole), lines.line(whole).text);
        // A long key that was parted from its tag sticks out.
        if width < greatest || !text.contains([' ', '\t']) {
            continue;
        }
        // A fence, a prompt or another run may carry the last line past the edge.
        let sticks_out = lines.rest.is_empty() && width > greatest && widest.len() > 1;
        if sticks_out && (whole.ends_with('`') || marks::foreign_text_in(text, true).is_some()) {
            continue;
        }
        let Some(labelled) = dialect.split(text) else { continue };
        if width > greatest {
            (greatest, widest) = (width, Vec::new());
        }
        widest.push(labelled);
    }
}

/// Lines share a width for many reasons: two cards are alike, or two numbers have as many digits.
/// It is an edge if one of them breaks off there, or if unrelated texts end there.
fn is_clipped(dialect: Dialect, width: usize, widest: &[Labelled]) -> bool {
    if widest.len() < 2 {
        // A lone value that we cannot read may just be new to us.
        return false;
    }
    let is_free = |line: &&Labelled| match line.label.kind() {
        Some(ValueKind::NamedVersions) => dialect == Dialect::Raw,
        kind => matches!(kind, Some(ValueKind::Text | ValueKind::Words)),
    };
    let mut texts = widest.iter().filter(is_free);
    let are_unrelated = texts
        .next()
        .is_some_and(|one| texts.any(|other| other.label != one.label && other.value != one.value));
    // A list has only names, of much the same length, so two often end together by chance.
    let are_two_names = dialect == Dialect::List && widest.len() == 2;
    // An edge hardly falls at the end of a name in each of several lists.
    let ends_in_name = |line: &Labelled| {
        let last = line.value.rsplit(' ').next();
        extensions::known().any(|name| Some(name) == last)
    };
    let may_be_chance = width < NARROWEST || are_two_names || widest.iter().all(ends_in_name);
    are_unrelated && !may_be_chance || widest.iter().any(|line| breaks_off(dialect, line))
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
    let has_own_line = dialect == Dialect::Raw
        || matches!(property.layout, Layout::Line)
            && !members::has_several_lines(dialect, line.label);
    has_own_line && value::read(property, text).is_none()
}
