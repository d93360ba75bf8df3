//! The lines of a paste without their margins, and the marks that stand around a report.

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

    /// Whether the line is from another host of the same parallel run.
    pub fn is_of_other_host(&self, text: &str) -> bool {
        Margin::is_host(self.left)
            && text.split(' ').next().is_some_and(|word| word != self.left && Margin::is_host(word))
    }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    /// As it stands in the text.
    pub whole: &'a str,
    /// Without its margin, and without space at either end.
    pub text: &'a str,
    /// It has the margin of the report, if that has one.
    pub has_margin: bool,
    /// Nothing was cut from its end by the end of the text.
    pub is_ended: bool,
}

#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
    number: usize,
    pub margin: Margin<'a>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Lines<'a> {
        Lines { rest: text, number: 0, margin: Margin::default() }
    }

    /// The next few lines that have any text.
    pub fn ahead(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.clone().take(12).filter(|line| !line.text.is_empty())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let line_feed = memchr::memchr(b'\n', self.rest.as_bytes());
        let whole;
        (whole, self.rest) = match line_feed {
            Some(end) => (&self.rest[..end], &self.rest[end + 1..]),
            None => (self.rest, ""),
        };
        self.number += 1;
        let inside = match self.margin.left {
            "" => Some(whole),
            _ => self.margin.after_left(whole),
        };
        let mut text = after_spaces(inside.unwrap_or(whole)).trim_ascii_end();
        // A reply may quote only some lines, and a fence may share the first or the last.
        while let Some(rest) = text.strip_prefix('>') {
            text = rest.trim_ascii_start();
        }
        let mut is_ended = line_feed.is_some();
        if !self.margin.right.is_empty() {
            // The last of a list of quoted lines has no comma.
            let right = self.margin.right;
            let shorter =
                text.strip_suffix(right).or(text.strip_suffix(right.trim_end_matches(',')));
            text = shorter.unwrap_or(text).trim_ascii_end();
        }
        if text.ends_with('`') && !text.starts_with("```") {
            (text, is_ended) = (text.trim_end_matches('`').trim_ascii_end(), true);
            // The whole line may be code, but the tree of a list begins with a backtick too.
            text = text
                .strip_prefix('`')
                .filter(|rest| !rest.starts_with("--"))
                .unwrap_or(text)
                .trim_ascii_start();
        }
        Some(Line { number: self.number, whole, text, has_margin: inside.is_some(), is_ended })
    }
}

impl Line<'_> {
    pub fn width(&self) -> usize {
        self.whole.trim_ascii_end().chars().count()
    }

    pub fn is_fence(&self) -> bool {
        ["```", "~~~", "{{{", "}}}", "[code]", "[/code]"]
            .iter()
            .any(|mark| self.text.starts_with(mark))
    }

    /// `user@host:~$ ls`, `$ ls` or `C:\>dir`.
    pub fn is_prompt(&self) -> bool {
        let mut words = self.text.split(' ').take(3);
        let is_shell = |word: &str| word.contains(['$', '#', '%']);
        match words.next().unwrap_or_default() {
            "%" | "PS" | "❯" | "➜" => true,
            first if first.starts_with('$') => true,
            first if first.contains('@') => is_shell(first) || words.any(is_shell),
            first => first.get(1..3) == Some(":\\") && self.text.contains('>'),
        }
    }

    /// `...`, `[snip]` and the like.
    pub fn is_elision(&self) -> bool {
        let only_dots = self.text.chars().all(|c| ".…⋮:[]()<>{} ".contains(c));
        // `grep -A` parts its groups with two dashes.
        self.text == "--"
            || only_dots && self.text.contains(['.', '…', '⋮'])
            || self.text.len() < 80 && is_elision_mark(self.text)
    }
}

/// Half of a report is padding, which this passes over in strides.
pub fn after_spaces(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix("        ") {
        text = rest;
    }
    text.trim_ascii_start()
}

/// Whether a short text says that something was left out.
pub fn is_elision_mark(text: &str) -> bool {
    let text = text.trim_start_matches(['[', '(', '<', '{', '-', '*', ' ']).to_lowercase();
    text.starts_with("..")
        || text.starts_with('…')
        || ["snip", "trunc", "omitted", "skipped", "trimmed"].iter().any(|word| {
            text.split(|c: char| !c.is_alphabetic()).any(|found| found.starts_with(word))
        })
}
