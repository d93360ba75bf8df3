//! Turns the bytes of a user's file into text and lines.

use std::borrow::Cow;

/// The text of a whole file. It is UTF-8 unless a byte order mark says UTF-16, which a redirect in
/// PowerShell writes. What is not valid becomes the replacement character.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The lines of a text, each with its number. A carriage return alone ends a line too.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
