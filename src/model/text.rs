//! Helpers for text: escaping what drivers and users wrote, suggesting names, and shortening logs.

use crate::model::sorting::StableSort;
use std::borrow::Cow;
use std::collections::VecDeque;

/// Whether a terminal would act on the character instead of showing it.
pub fn is_control(c: char) -> bool {
    // Besides the controls: line separators, and the characters that change the text's direction.
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes what could move the cursor or forge a line.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            _ if c.is_ascii_control() => escaped += &format!("\\x{:02x}", u32::from(c)),
            _ if is_control(c) => escaped.extend(c.escape_unicode()),
            _ => escaped.push(c),
        }
    }
    escaped.into()
}

/// Up to three candidates that `typed` may have meant, the likeliest first.
pub fn nearest(typed: &str, mut candidates: impl Iterator<Item = String>) -> Vec<String> {
    nearest_among(typed, &mut candidates)
}

/// The body of [`nearest`]. It is not generic, so that the binary has one copy of it.
fn nearest_among(typed: &str, candidates: &mut dyn Iterator<Item = String>) -> Vec<String> {
    // No name is this long, and comparing takes time in proportion to the length.
    if typed.len() > 200 {
        return Vec::new();
    }
    let typed = typed.to_lowercase();
    let mut scored = Vec::new();
    for candidate in candidates {
        scored.push((likeness(&typed, &candidate.to_lowercase()), candidate));
    }
    scored.stable_sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(best_score, _)) = scored.first() else { return Vec::new() };

    // A candidate that is much worse than the best, or poor in itself, would only mislead.
    let least_score = (best_score - 0.15).max(0.45);
    scored.truncate(3);
    scored.retain(|(score, _)| *score >= least_score);
    scored.into_iter().map(|(_, name)| name).collect()
}

/// From 0 to 1. A candidate that contains what was typed gets at least a half.
fn likeness(typed: &str, candidate: &str) -> f64 {
    let similarity = strsim::normalized_damerau_levenshtein(typed, candidate);
    if candidate.contains(typed) { 0.5 + similarity / 2.0 } else { similarity }
}

/// `; did you mean a or b?`, or nothing.
pub fn suggest(names: Vec<String>) -> String {
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(" or ")) }
}

/// The end of a message about an unknown name: a suggestion, or nothing if no candidate is near.
pub fn did_you_mean(typed: &str, candidates: impl Iterator<Item = String>) -> String {
    suggest(nearest(typed, candidates))
}

/// `1 device`, `2 devices`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A sort key that ignores case, and puts `node2` before `node10`. Each number is preceded by its
/// length, so that shorter numbers come first.
pub fn natural_key(bytes: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    for run in bytes.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            let digits = &run[leading_zeros..];
            // The `0` keeps a number where digits sort among other characters.
            key.extend([b'0', digits.len().min(255) as u8]);
            key.extend(digits);
        } else {
            key.extend(run.to_ascii_lowercase());
        }
    }
    key
}

/// The first and last lines of a text of any length.
#[derive(Default)]
pub struct Excerpt {
    first: Vec<String>,
    last: VecDeque<String>,
    omitted: usize,
}

impl Excerpt {
    /// The number of lines that are kept at each end.
    const KEPT: usize = 20;

    /// The excerpt of a text that is already whole.
    pub fn of(text: &str) -> Vec<String> {
        let mut excerpt = Excerpt::default();
        for line in text.lines() {
            excerpt.push(line);
        }
        excerpt.lines()
    }

    pub fn push(&mut self, line: &str) {
        if self.first.len() < Self::KEPT {
            self.first.push(line.into());
            return;
        }
        self.last.push_back(line.into());
        if self.last.len() > Self::KEPT {
            self.last.pop_front();
            self.omitted += 1;
        }
    }

    /// The lines that were kept, with one between them that counts the others.
    pub fn lines(self) -> Vec<String> {
        let mut lines = self.first;
        if self.omitted > 0 {
            lines.push(format!("... {} omitted ...", count(self.omitted, "line")));
        }
        lines.extend(self.last);
        lines
    }
}
