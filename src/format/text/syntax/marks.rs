//! The marks that people and their tools put around a report and into it.

use memchr::{memchr2, memchr3};
use std::ops::Range;

/// The first label of a whole run, in the human dialects and the raw one.
pub const RUN_OPENINGS: [&str; 2] = ["Number of platforms", "#PLATFORMS"];
/// What `grep -A` puts between its groups of lines.
pub const GREP_SEPARATOR: &str = "--";

/// Whether the line is a fence, a prompt or an elision.
pub fn is_mark(text: &str) -> bool {
    is_fence(text) || is_prompt(text) || is_elision(text)
}

pub fn is_fence(text: &str) -> bool {
    ["```", "~~~", "{{{", "}}}", "[code]", "[/code]"].iter().any(|mark| text.starts_with(mark))
}

/// `user@host:~$ ls`, `$ ls` or `C:\>dir`.
pub fn is_prompt(text: &str) -> bool {
    let mut words = text.split(' ').take(3);
    let is_shell = |word: &str| word.contains(['$', '#', '%']);
    match words.next().unwrap_or_default() {
        "%" | "PS" | "❯" | "➜" => true,
        first if first.starts_with('$') => true,
        first if first.contains('@') => is_shell(first) || words.any(is_shell),
        first => first.get(1..3) == Some(":\\") && text.contains('>'),
    }
}

/// Whether a line without a label says that something was left out: `...`, `[snip]` and the like.
pub fn is_elision(text: &str) -> bool {
    let has_only_dots = text.chars().all(|c| ".…⋮:[]()<>{} ".contains(c));
    // No driver's banner is in brackets, so a remark such as `[20 more lines]` is a person's.
    let is_remark = [('[', ']'), ('<', '>'), ('(', ')')].iter().any(|&(open, close)| {
        text.starts_with(open) && text.ends_with(close) && text.contains(' ')
    });
    let is_progress = text.starts_with(char::is_alphabetic) && text.ends_with("...");
    text == GREP_SEPARATOR
        || has_only_dots && text.contains(['.', '⋮'])
        || is_remark && !text.contains(':')
        || says_omitted(text)
        || elision_in(text).is_some() && !is_progress
}

fn says_omitted(text: &str) -> bool {
    let begins = |word: &str, stem: &str| {
        word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem))
    };
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    let stems = ["snip", "trunc", "omitted", "skipped", "trimmed"];
    words.any(|word| !word.contains('_') && stems.iter().any(|stem| begins(word, stem)))
}

/// Where the first mark of an elision stands within a text.
pub fn elision_in(text: &str) -> Option<Range<usize>> {
    // Most values have none of the bytes that begin a mark, and this finds that out in strides.
    memchr3(b'.', b'[', b'<', text.as_bytes()).or_else(|| memchr2(b'(', 0xe2, text.as_bytes()))?;
    let is_dot = |c: char| c == '.' || c == '…';
    for (at, byte) in text.bytes().enumerate() {
        let close = match byte {
            b'[' => ']',
            b'(' => ')',
            b'<' => '>',
            // The other byte is the first of `…`.
            b'.' | 0xe2 if text[at..].starts_with("..") || text[at..].starts_with('…') => {
                return Some(at..text.len() - text[at..].trim_start_matches(is_dot).len());
            }
            _ => continue,
        };
        let Some(length) = text[at + 1..].find([close, char::from(byte)]) else { continue };
        let inner = &text[at + 1..][..length];
        if inner.trim_ascii_start().starts_with(is_dot) || says_omitted(inner) {
            return Some(at..at + length + 2);
        }
    }
    None
}

/// Where other output has run into a line that was cut: another run, or at the end a prompt.
pub fn foreign_text_in(text: &str, may_be_last: bool) -> Option<usize> {
    let run = RUN_OPENINGS.iter().find_map(|opening| text.find(opening));
    if run.is_some() || !may_be_last {
        return run;
    }
    let word = text[..text.rfind('@')?].rfind(' ').map_or(0, |space| space + 1);
    if is_prompt(&text[word..]) { Some(word) } else { None }
}
