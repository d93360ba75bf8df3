//! The marks that people and their tools put around a report and into it.

use memchr::{memchr2, memchr3, memmem};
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
    let begins = |word: &[u8], stem: &str| {
        word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem.as_bytes()))
    };
    let mut words = text.as_bytes().split(|&byte| !byte.is_ascii_alphabetic() && byte != b'_');
    let stems = ["snip", "trunc", "omitted", "skipped", "trimmed"];
    // Most words that we meet are units, which are shorter than any stem.
    words.any(|word| {
        word.len() > 3 && stems.iter().any(|stem| begins(word, stem)) && !word.contains(&b'_')
    })
}

/// Where the first mark of an elision stands within a text.
pub fn elision_in(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    // Long lists seldom have a byte that begins a mark, and this finds that out in strides.
    if bytes.len() > 32 {
        memchr3(b'.', b'[', b'<', bytes).or_else(|| memchr2(b'(', 0xe2, bytes))?;
    }
    let is_dot = |c: char| c == '.' || c == '…';
    for (at, &byte) in bytes.iter().enumerate() {
        let close = match byte {
            b'[' => b']',
            b'(' => b')',
            b'<' => b'>',
            b'.' if bytes.get(at + 1) != Some(&b'.') => continue,
            // This byte is the first of `…`.
            0xe2 if !text[at..].starts_with('…') => continue,
            b'.' | 0xe2 => {
                return Some(at..text.len() - text[at..].trim_start_matches(is_dot).len());
            }
            _ => continue,
        };
        let Some(length) = memchr2(close, byte, &bytes[at + 1..]) else { continue };
        let inner = &text[at + 1..][..length];
        if inner.trim_ascii_start().starts_with(is_dot) || says_omitted(inner) {
            return Some(at..at + length + 2);
        }
    }
    None
}

/// A value without what people write beside it, or the pane of a window that stands there.
pub fn before_remark(value: &str) -> &str {
    // The last of these bytes is the first of `←` and of `│`.
    if memchr3(b'<', b'#', 0xe2, value.as_bytes()).is_none() || value.contains('\n') {
        return value;
    }
    let marks = ["<--", "<==", "<<<", "←", "  #", "│"];
    let end = marks.iter().filter_map(|mark| value.find(mark)).min();
    value[..end.unwrap_or(value.len())].trim_ascii_end()
}

/// Whether a word ends with a colon, as the name does with which a program begins its messages.
pub fn has_message(text: &str) -> bool {
    text.split(' ').any(|word| word.len() > 1 && word.ends_with(':'))
}

/// Where other output has run into a line that was cut: another run, or at the end a prompt.
pub fn foreign_text_in(text: &str, may_be_last: bool) -> Option<usize> {
    let mut openings = RUN_OPENINGS.iter().chain(&["Platform Name  "]);
    // Each of them has one of these bytes, which few long lists have.
    let run = memchr2(b'N', b'#', text.as_bytes()).and_then(|_| {
        openings.find_map(|opening| memmem::find(text.as_bytes(), opening.as_bytes()))
    });
    if run.is_some() || !may_be_last {
        return run;
    }
    let word = text[..text.rfind('@')?].rfind(' ').map_or(0, |space| space + 1);
    if is_prompt(&text[word..]) { Some(word) } else { None }
}
