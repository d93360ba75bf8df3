//! The lines of a paste, without their margins.

use crate::format::lines::LABEL_WIDTH;
use crate::format::text::doubt::End;
use crate::format::text::syntax::tokens::{after_spaces, leading_number};
use memchr::{memchr, memrchr_iter};

/// Where values begin at the latest, which is in a raw report whose tags have a long suffix.
pub const LAST_COLUMN: usize = LABEL_WIDTH + "[ABCDEFGH/0]    ".len();

/// What stands before and after every line of a report: a quotation mark, a time, a host's name.
#[derive(Clone, Copy, Default)]
pub struct Margin<'a> {
    pub left: &'a str,
    pub right: &'a str,
}

impl Margin<'_> {
    /// As pdsh and clush write it: `node1: `.
    fn is_host(word: &str) -> bool {
        word.strip_suffix(':').is_some_and(|name| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c))
        })
    }

    /// Times and line numbers change from line to line. The digits of a host's name do not.
    fn has_counter(&self) -> bool {
        let is_clock = |three: &[u8]| {
            three[0].is_ascii_digit() && b":.".contains(&three[1]) && three[2].is_ascii_digit()
        };
        let is_number = !self.left.contains(char::is_alphabetic) && !self.left.ends_with(':');
        let has_clock = self.left.as_bytes().windows(3).any(is_clock);
        is_number || has_clock && !Margin::is_host(self.left)
    }

    fn after_left<'t>(&self, mut text: &'t str) -> Option<&'t str> {
        if after_line_number(self.left) == Some("") {
            return after_line_number(text);
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let (mut left, has_counter) = (self.left, self.has_counter());
        while let Some(mark) = left.chars().next() {
            text = text.trim_ascii_start();
            if has_counter && is_digit(mark) {
                text = text.strip_prefix(is_digit)?.trim_start_matches(is_digit);
                left = left.trim_start_matches(is_digit);
            } else {
                text = text.strip_prefix(mark)?;
                left = &left[mark.len_utf8()..];
            }
            left = left.trim_ascii_start();
        }
        Some(text)
    }

    /// The number that `grep -n` gave a line, or else 0.
    pub fn number_of(&self, whole: &str) -> u64 {
        if after_line_number(self.left) != Some("") {
            return 0;
        }
        leading_number(whole).map_or(0, |(number, _)| number)
    }

    /// Whether the line is from another host of the same parallel run.
    fn is_of_other_host(&self, text: &str) -> bool {
        Margin::is_host(self.left)
            && after_line_number(self.left).is_none()
            && text.split(' ').next().is_some_and(|word| word != self.left && Margin::is_host(word))
    }
}

/// What follows the `12:` or `13-` of `grep -n`.
pub fn after_line_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < text.len() { rest.strip_prefix([':', '-']) } else { None }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    /// As it stands in the text.
    pub whole: &'a str,
    /// Without its margin, and without space at either end.
    pub text: &'a str,
    pub end: End,
    pub is_of_other_host: bool,
    pub has_line_end: bool,
}

#[derive(Clone, Default)]
pub struct Lines<'a> {
    pub(super) rest: &'a str,
    /// The number of the last line that was given.
    number: usize,
    /// For each line to come in a text that was unwrapped, its number in the paste and its end.
    joined: &'a [(usize, End)],
    pub margin: Margin<'a>,
    /// Lines of so many bytes are the widest of the report.
    pub(super) widest: usize,
    /// How far short of an edge a line may end that reached it.
    pub(super) slack: usize,
    /// The widest lines end at an edge, and have lost what lay beyond it.
    pub is_clipped: bool,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Lines<'a> {
        Lines { rest: text, widest: usize::MAX, ..Lines::default() }
    }

    /// The same lines after they were unwrapped, with the number and the end of each.
    pub fn unwrapped(&self, text: &'a str, joined: &'a [(usize, End)]) -> Lines<'a> {
        Lines { joined, margin: self.margin, ..Lines::of(text) }
    }

    /// Whether a label may have lost its value at the edge, and then its padding to trimming.
    pub fn may_hide_value(&self, line: &Line) -> bool {
        self.is_clipped && !line.whole.ends_with(' ') && self.widest <= line.offset() + LAST_COLUMN
    }

    /// Whether a line of so many bytes is one of the widest, but for spaces that were trimmed.
    pub fn may_reach_edge(&self, width: usize) -> bool {
        width.saturating_add(self.slack) >= self.widest
    }

    /// How many bytes come before one of these lines.
    pub fn offset_of(&self, whole: &str) -> usize {
        whole.as_ptr().addr() - self.rest.as_ptr().addr()
    }

    /// The next few lines that have any text.
    pub fn ahead(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.clone().take(12).filter(|line| !line.text.is_empty())
    }

    /// Passes over the lines before the one with this number.
    pub fn skip_to(&mut self, number: usize) {
        while self.next_number() < number && self.next_whole().is_some() {}
    }

    pub(super) fn has_tabs(&self) -> bool {
        memchr(b'\t', self.rest.as_bytes()).is_some()
    }

    /// Passes over the lines from which `count` lines together have fewer bytes than `length`, and
    /// returns whether there were any. It is quick because it does not count them.
    pub(super) fn skip_short(&mut self, count: usize, length: usize) -> bool {
        let before = self.rest.len();
        loop {
            let window = &self.rest.as_bytes()[..length.min(self.rest.len())];
            match memrchr_iter(b'\n', window).nth(count - 1) {
                Some(end) => self.rest = &self.rest[end + 1..],
                None => return self.rest.len() < before,
            }
        }
    }

    fn next_number(&self) -> usize {
        self.joined.first().map_or(self.number + 1, |&(number, _)| number)
    }

    /// The next line as it stands in the text, which takes less time than a [`Line`].
    pub(super) fn next_whole(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        self.number = self.next_number();
        self.joined = self.joined.get(1..).unwrap_or_default();
        let whole;
        (whole, self.rest) = match memchr(b'\n', self.rest.as_bytes()) {
            Some(end) => (&self.rest[..end], &self.rest[end + 1..]),
            None => (self.rest, ""),
        };
        Some(whole)
    }

    /// Takes the margin off a line, which is then as if it had come last and had a line end.
    pub(super) fn line(&self, whole: &'a str) -> Line<'a> {
        let inside = match self.margin.left {
            "" => Some(whole),
            _ => self.margin.after_left(whole),
        };
        let mut text = after_spaces(inside.unwrap_or(whole)).trim_ascii_end();
        // A reply may quote only some lines.
        while let [b'>', ..] = text.as_bytes() {
            text = text[1..].trim_ascii_start();
        }
        if !self.margin.right.is_empty() {
            // The last of a list of quoted lines has no comma.
            let right = self.margin.right;
            let shorter =
                text.strip_suffix(right).or(text.strip_suffix(right.trim_end_matches(',')));
            text = shorter.unwrap_or(text).trim_ascii_end();
        }
        // A fence may share the last line.
        if matches!(text.as_bytes(), [.., b'`']) && !text.starts_with("```") {
            text = text.trim_end_matches('`').trim_ascii_end();
            // The whole line may be code, but the tree of a list begins with a backtick too.
            if !text.starts_with("`--") {
                text = text.strip_prefix('`').unwrap_or(text).trim_ascii_start();
            }
        }
        let end = match whole.len() {
            width if !self.may_reach_edge(width) => End::Whole,
            _ if self.is_clipped => End::PerhapsCut,
            _ => End::Open,
        };
        let is_of_other_host = inside.is_none() && self.margin.is_of_other_host(text);
        Line { number: self.number, whole, text, end, is_of_other_host, has_line_end: true }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (length, joined) = (self.rest.len(), self.joined.first());
        let whole = self.next_whole()?;
        let mut line = self.line(whole);
        line.has_line_end = whole.len() < length || whole.ends_with('`');
        if let Some(&(_, end)) = joined {
            line.end = end;
        }
        Some(line)
    }
}

impl Line<'_> {
    /// Where its text begins in the whole line.
    pub(super) fn offset(&self) -> usize {
        self.text.as_ptr().addr() - self.whole.as_ptr().addr()
    }

    /// The number of spaces directly before its text.
    pub fn indent(&self) -> usize {
        self.offset() - self.whole[..self.offset()].trim_ascii_end().len()
    }
}
