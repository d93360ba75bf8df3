//! Joins the lines that a terminal or a mail program has wrapped.

use super::lines::{LAST_COLUMN, Line, Lines};
use super::start::Start;
use crate::format::lines::LABEL_WIDTH;
use crate::format::text::doubt::End;
use crate::format::text::syntax::labels::{Dialect, Labelled};
use crate::format::text::syntax::tokens::has_column;
use crate::format::text::syntax::{extensions, marks, members, places, value};
use crate::model::catalog::{Layout, Property};
use crate::model::value::{Value, ValueKind};

/// Where the long lines of a text are broken.
#[derive(Clone, Copy, PartialEq)]
pub enum Breaks {
    AtColumn,
    BetweenWords,
    /// Too few lines are broken to show how, or that it is not other text that follows them.
    Unsure,
}

/// How often a line of the report seems to go on in the next. It takes two such signs to be believed,
/// and one that is certain, as when the next line has more of a list's names, counts twice.
#[derive(Default)]
pub struct Signs {
    pub all: usize,
    /// Exactly at the edge, where a terminal breaks every line.
    pub at_column: usize,
    /// Short of the edge, as a mail program does.
    pub between_words: usize,
    /// In the label of another line, which was joined to this one before both were wrapped.
    pub in_label: usize,
}

#[derive(Clone, Copy)]
pub struct Wrap {
    pub breaks: Breaks,
    pub width: usize,
    pub width_of: fn(&str) -> usize,
    /// How many spaces a line that reached the edge may have lost.
    pub slack: usize,
    /// What all lines have, since the whole text may have been indented afterwards.
    pub indent: usize,
}

/// A text whose lines are joined again.
pub struct Unwrapped {
    pub text: String,
    /// For each of its lines, the number that it had, and its end.
    pub lines: Vec<(usize, End)>,
}

/// What a line is to the one before it.
#[derive(PartialEq)]
enum NextPiece {
    OwnLine,
    Rest,
    Either,
}

/// The width of a line on a screen.
pub fn columns(line: &str) -> usize {
    line.chars().fold(0, |column, c| if c == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

impl Wrap {
    /// How far a line reaches. Some tools count its bytes, but those leave no more than fit.
    fn reach(&self, line: &Line) -> usize {
        let width = (self.width_of)(line.whole);
        if line.whole.len() > self.width { width } else { width.max(line.whole.len()) }
    }

    fn is_full(&self, line: &Line) -> bool {
        self.reach(line) + self.slack >= self.width
    }

    /// Whether the next line's first word would not have fitted. `fold -s` needs room for the
    /// space after it too.
    fn has_no_room(&self, line: &Line, next: &Line) -> bool {
        self.is_full(line) || self.reach(line) + 1 + first_word(next.text).len() >= self.width
    }

    /// It also notes the least indentation of the lines that go on with others.
    pub fn find_signs(&mut self, start: &Start, mut lines: Lines) -> Signs {
        let (mut signs, mut indent) = (Signs::default(), self.indent);
        // Trimmed padding makes a line look short, and so do tabs.
        let least = if lines.has_tabs() { 0 } else { self.width.saturating_sub(LAST_COLUMN) };
        let mut begun = None;
        loop {
            let mut first = begun.take();
            if lines.skip_short(2, least) {
                first = None;
            }
            let Some(before) = lines.next_whole() else { break };
            let mut later = lines.clone();
            let Some(whole) = later.next_whole() else { break };
            let (line, next) = (lines.line(before), lines.line(whole));
            let has_no_room = self.has_no_room(&line, &next);
            if start.dialect.split(next.text).is_some_and(|found| found.is_aligned || !has_no_room)
            {
                continue;
            }
            let so_far = first.unwrap_or(line.text);
            let Some(labelled) = start.dialect.split(so_far) else { continue };
            let is_list = labelled.label.kind() == Some(ValueKind::Words);
            let has_more_names = is_list && extensions::goes_on_in(next.text);
            let is_too_wide = (self.width_of)(whole) > self.width && next.text.contains(' ');
            let is_rest = || self.follower(start, so_far, &line, &next) == NextPiece::Rest;
            let is_certain = if first.is_none() && labelled.value.is_empty() {
                if !self.has_value_below(&labelled, &next) || !is_rest() {
                    continue;
                }
                has_more_names
            } else if is_too_wide && !has_more_names {
                continue;
            } else if runs_into_label(start.dialect, &labelled, &next) {
                let is_certain = has_column(next.text) && !is_labelled(start, &next);
                signs.all += 1;
                signs.in_label += 1 + usize::from(is_certain);
                continue;
            } else if has_no_room && is_rest() {
                self.note_break(&mut signs, &line, &next);
                let is_in_report =
                    || later.ahead().next().is_some_and(|after| is_labelled(start, &after));
                has_more_names || is_list && !next.text.contains([' ', ':']) && is_in_report()
            } else {
                continue;
            };
            signs.all += 1 + usize::from(is_certain);
            begun = Some(so_far);
            if !next.text.is_empty() {
                indent = indent.min(next.indent());
            }
        }
        self.indent = indent;
        signs
    }

    /// Whether the line below a bare label reads as its value, and had no room in the column.
    fn has_value_below(&self, labelled: &Labelled, next: &Line) -> bool {
        let Some(property) = labelled.label.property() else { return false };
        let is_at_column = LAST_COLUMN + self.indent + first_word(next.text).len() >= self.width;
        is_at_column && value::read(property, next.text).is_some()
    }

    /// A break in padding or at a space near the edge is no sign of either kind, since both do that.
    fn note_break(&self, signs: &mut Signs, line: &Line, next: &Line) {
        let widths = [(self.width_of)(line.whole), line.whole.len()];
        let has_padding = line.whole.ends_with("  ") || next.indent() > self.indent;
        // A terminal's edge may fall on a space too, which may then have been trimmed.
        let is_near_edge =
            widths.iter().any(|width| matches!(self.width.checked_sub(*width), Some(0 | 1)));
        let begins_word = extensions::begins_name(next.text) || next.text.starts_with('(');
        let is_at_space = has_padding || begins_word || line.whole.ends_with(' ');
        if !has_padding && !is_near_edge {
            signs.between_words += 1;
        } else if !is_at_space && widths.contains(&self.width) {
            signs.at_column += 1;
        }
    }

    /// `so_far` is the text of the report's line, whose `last` piece the `next` one follows.
    fn follower(&self, start: &Start, so_far: &str, last: &Line, next: &Line) -> NextPiece {
        let labelled = start.dialect.split(so_far);
        let property = labelled.as_ref().and_then(|labelled| labelled.label.property());
        let value = labelled.map(|labelled| labelled.value);
        let lacks_value = value == Some("");
        // Padding has a piece to itself only where the value's first word had no room in it.
        let reach = self.indent + LAST_COLUMN + first_word(next.text).len();
        if last.text.is_empty() && lacks_value && reach < 2 * self.width {
            return NextPiece::OwnLine;
        }
        if next.text.is_empty()
            && lacks_value
            && property.is_some()
            && self.breaks != Breaks::Unsure
            && self.width <= self.indent + LAST_COLUMN
        {
            // The padding may fill a whole piece.
            return NextPiece::Rest;
        }
        // A value may begin like a tag: `[Radeon RX 470/480] rev 1`.
        let is_key = |rest: &str| rest.is_empty() || rest.starts_with('#') || rest.contains('_');
        if next.text.is_empty()
            || places::tagged(next.text).is_some_and(|(_, rest)| is_key(rest))
            || so_far.ends_with(')') && value::versioned_line(so_far).is_some()
        {
            return NextPiece::OwnLine;
        }
        if let Some(found) = start.dialect.split(next.text) {
            // A long key may be parted from its tag, and the original's errors have keys in them.
            let is_after_tag = places::tagged(so_far).is_some_and(|(_, rest)| rest.is_empty());
            let is_in_error =
                value.is_some_and(|text| text.starts_with('<') && !text.ends_with('>'));
            let is_key = start.dialect == Dialect::Raw && !found.is_aligned;
            if is_after_tag || is_in_error && is_key && self.has_no_room(last, next) {
                return NextPiece::Rest;
            }
            // `Global` and `Atomics` are labels, and the values of other lines too.
            let is_named = |row: &Property| {
                matches!(row.layout, Layout::Line)
                    && matches!(
                        value::read(row, next.text),
                        Some(Value::Choices(_) | Value::Flags(_))
                    )
            };
            let is_value = lacks_value && property.is_some_and(is_named);
            return if is_value { NextPiece::Rest } else { NextPiece::OwnLine };
        }
        let has_no_room = match self.breaks {
            // In a narrow window, `fold -s` too breaks most lines at the edge, in their padding.
            Breaks::AtColumn if !last.whole.ends_with(' ') => self.is_full(last),
            _ => self.has_no_room(last, next),
        };
        // The end of a value may look like a remark in brackets, but not like a fence or dots.
        let is_bracket =
            || next.text.starts_with(['(', '<']) && marks::elision_in(next.text).is_none();
        if marks::is_mark(next.text) && !(has_no_room && is_bracket()) {
            return if has_no_room { NextPiece::Either } else { NextPiece::OwnLine };
        }
        let is_indented = next.indent() > self.indent + 1;
        let is_like_label = is_indented && next.text.starts_with(char::is_uppercase);
        let is_padded = is_indented && has_column(next.text);
        if is_like_label && self.breaks == Breaks::Unsure {
            return NextPiece::OwnLine;
        }
        // Where the padding before a value or a version was trimmed, the line looks short.
        let is_version = next.text.starts_with('0') && !next.text.starts_with("0:");
        let is_string = property.is_some_and(|row| row.kind == ValueKind::Text);
        if lacks_value && (is_string || !(is_padded && is_like_label)) || is_version {
            return NextPiece::Rest;
        }
        let is_member = members::is_unversioned(next.text) && (is_indented || !has_no_room);
        let value_column = value.map_or(LABEL_WIDTH, |value| so_far.len() - value.len());
        let column = self.indent.min(last.indent()) + value_column.min(LABEL_WIDTH);
        if is_member || is_indented && next.indent() >= column {
            return NextPiece::OwnLine;
        }
        if property.is_some_and(extensions::is_list) {
            let has_names = extensions::has_only_names(next.text) && !next.text.contains(' ');
            let is_rest = extensions::goes_on_in(next.text) || has_names && has_no_room;
            if is_rest || self.breaks == Breaks::Unsure {
                return if is_rest { NextPiece::Rest } else { NextPiece::OwnLine };
            }
        }

        if is_like_label {
            return if self.is_full(last) { NextPiece::Either } else { NextPiece::OwnLine };
        }
        match self.breaks {
            _ if has_no_room => NextPiece::Rest,
            Breaks::Unsure => NextPiece::OwnLine,
            // `fmt` breaks some lines early, to even them out, and trimming hides a line's reach.
            _ => NextPiece::Either,
        }
    }

    /// The number of spaces that stood between two pieces, besides those that `last` has kept.
    fn spaces_between(&self, dialect: Dialect, so_far: &str, last: &Line, next: &Line) -> usize {
        if dialect.split(so_far).is_some_and(|labelled| labelled.value.is_empty()) {
            // The label may be the start of a longer one.
            let longer = |joint| {
                let joined = format!("{so_far}{joint}{}", next.text);
                dialect.split(&joined).is_some_and(|found| found.value.len() < next.text.len())
            };
            return if longer(" ") {
                usize::from(!last.whole.ends_with(' '))
            } else if longer("") {
                0
            } else {
                2
            };
        }
        let kept = next.indent().saturating_sub(self.indent);
        if last.whole.ends_with(' ') {
            return kept;
        }
        let before = last.text.rsplit(' ').next().unwrap_or_default();
        let is_between_names = [before, next.text].into_iter().all(extensions::begins_name)
            && !extensions::is_unfinished(before);
        // A member of a raw list ends with its version, which has six digits.
        let is_after_version = before.rsplit_once(":0x").is_some_and(|(_, hex)| hex.len() >= 6)
            && !next.text.starts_with(|c: char| c.is_ascii_digit());
        let is_in_word = match self.breaks {
            _ if self.reach(last) < self.width || is_between_names || is_after_version => false,
            Breaks::AtColumn => true,
            // Only a word that no line can hold is broken.
            _ => before.len() + first_word(next.text).len() > self.width,
        };
        // A run of spaces leaves it to the names of extensions to show whether they were broken.
        let is_name = extensions::begins_name(before) || before == "cl";
        let may_be_half = is_name && !extensions::begins_name(next.text);
        if is_in_word { kept } else { 1 + usize::from(may_be_half && !next.text.starts_with('0')) }
    }

    pub fn undo(&self, start: &Start) -> Unwrapped {
        let mut unwrapped = Unwrapped { text: String::new(), lines: Vec::new() };
        let text = &mut unwrapped.text;
        let mut lines = start.lines.clone().peekable();
        while let Some(first) = lines.next() {
            let offset = text.len() + first.offset();
            *text += first.whole;
            let (mut last, mut end) = (first, End::Whole);
            while let Some(next) = lines.peek() {
                if next.text.is_empty() && self.is_full(&last) && !last.text.contains(' ') {
                    // After a word that fills a line, `fold -s` gives the space a line of its own.
                    text.push(' ');
                    lines.next();
                    continue;
                }
                let so_far = text[offset..].trim_ascii();
                let follower = self.follower(start, so_far, &last, next);
                let may_join = self.breaks != Breaks::Unsure && !so_far.is_empty();
                if follower != NextPiece::Rest || !may_join {
                    if follower != NextPiece::OwnLine && !so_far.is_empty() {
                        end = End::PerhapsCut;
                    }
                    break;
                }
                let spaces = self.spaces_between(start.dialect, so_far, &last, next);
                text.extend(std::iter::repeat_n(' ', spaces));
                *text += &next.whole[next.offset()..];
                last = *next;
                lines.next();
            }
            // What ends the text may also have taken the last pieces of this line.
            let is_last = lines.peek().is_none_or(|next| marks::is_fence(next.text));
            if is_last && (self.breaks == Breaks::BetweenWords || self.is_full(&last)) {
                end = End::PerhapsCut;
            }
            if last.has_line_end {
                text.push('\n');
            }
            unwrapped.lines.push((first.number, end));
        }
        unwrapped
    }
}

fn is_labelled(start: &Start, line: &Line) -> bool {
    start.dialect.split(line.text).is_some()
}

/// Whether the last words of a value are a label, or the start of one that the next line finishes.
fn runs_into_label(dialect: Dialect, line: &Labelled, next: &Line) -> bool {
    let Some((_, words)) = line.value.split_once(' ') else { return false };
    // No label has more words.
    let starts = words.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).take(8);
    // The name of a raw flag may begin with a key.
    let starts = starts.filter(|&at| !words[..at].ends_with("| "));
    let mut tails =
        starts.map(|at| &words[at..]).filter(|tail| !tail.starts_with(char::is_lowercase));
    tails.any(|tail| {
        let joined = format!("{tail} {}", next.text);
        // The labels below a heading are single words such as `SVM`, which values have too.
        dialect.split(&joined).is_some_and(|found| {
            let is_long = found.label.property().is_some_and(|row| !row.label.starts_with(' '));
            is_long && !tail.is_empty() && found.value.len() <= next.text.len()
        })
    })
}
