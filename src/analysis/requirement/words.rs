//! Finds the quotes, the comment and each `or` in the text of a requirement.

/// Trims the text, and removes the quotes that a shell would have removed. A line that is pasted
/// into a file still has them.
pub fn unquote(text: &str) -> &str {
    let text = text.trim();
    for quote in ['\'', '"'] {
        if let Some(inside) = text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            return inside;
        }
    }
    text
}

/// A `#` starts a comment at the start of a line or after a space, outside quotes.
pub fn without_comment(line: &str) -> &str {
    for start in word_starts(line) {
        if line[start..].starts_with('#') {
            return &line[..start];
        }
    }
    line
}

pub fn is_or(word: &str) -> bool {
    word.eq_ignore_ascii_case("or")
}

/// Splits the text at each word `or` that is outside quotes.
pub fn split_at_or(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    for word_start in word_starts(text) {
        if text[word_start..].split_whitespace().next().is_some_and(is_or) {
            parts.push(&text[part_start..word_start]);
            part_start = word_start + "or".len();
        }
    }
    parts.push(&text[part_start..]);
    parts
}

/// The positions of the words that start outside quotes.
fn word_starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut open_quote = None;
    let mut previous = ' ';
    for (position, c) in text.char_indices() {
        if open_quote.is_none() {
            if previous.is_whitespace() && !c.is_whitespace() {
                starts.push(position);
            }
            // After a letter or digit, it is an apostrophe or a sign for inches.
            if matches!(c, '\'' | '"') && !previous.is_alphanumeric() {
                open_quote = Some(c);
            }
        } else if open_quote == Some(c) {
            open_quote = None;
        }
        previous = c;
    }
    starts
}
