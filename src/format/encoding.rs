//! Turns the bytes of a user's file into text. They are UTF-8 unless a byte order mark says UTF-16,
//! which a redirect in PowerShell writes. What is not valid becomes the replacement character.
//!
//! The encoding_rs crate does the same, but its tables for other encodings cannot be left out, and
//! they take 150 kB.

use std::borrow::Cow;

/// The text of a whole file, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (bytes, utf16) = strip_byte_order_mark(bytes);
    let Some(mut decoder) = utf16 else {
        // The strict function is much the quicker, and nearly all files pass it.
        return match std::str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => String::from_utf8_lossy(bytes),
        };
    };
    let mut text = decoder.decode(bytes);
    let ends_within_character = decoder.high_surrogate.is_some() || bytes.len() % 2 != 0;
    if ends_within_character {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    text.into()
}

/// What follows the mark, if there is one, and a decoder if the mark is that of UTF-16.
pub fn strip_byte_order_mark(bytes: &[u8]) -> (&[u8], Option<Utf16Decoder>) {
    let decoder = |unit_of| Some(Utf16Decoder { unit_of, high_surrogate: None });
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => (rest, None),
        [0xff, 0xfe, rest @ ..] => (rest, decoder(u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => (rest, decoder(u16::from_be_bytes)),
        _ => (bytes, None),
    }
}

/// Decodes UTF-16 that may come in several chunks.
pub struct Utf16Decoder {
    unit_of: fn([u8; 2]) -> u16,
    /// The first half of a character, if the previous chunk ended with one.
    high_surrogate: Option<u16>,
}

impl Utf16Decoder {
    /// Only the last chunk may have an odd length. Its last byte is then dropped.
    pub fn decode(&mut self, chunk: &[u8]) -> String {
        let mut units = Vec::from_iter(self.high_surrogate.take());
        units.extend(chunk.chunks_exact(2).map(|pair| (self.unit_of)([pair[0], pair[1]])));
        if matches!(units.last(), Some(0xd800..=0xdbff)) {
            self.high_surrogate = units.pop();
        }
        String::from_utf16_lossy(&units)
    }
}

/// The lines of a text, each with its number. A carriage return alone ends a line too.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "gpü \u{1f600}\r\n";

    fn utf16(bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{TEXT}").encode_utf16().flat_map(bytes_of).collect()
    }

    #[test]
    fn the_mark_decides_the_encoding() {
        let marked = format!("\u{feff}{TEXT}").into_bytes();
        for bytes in [TEXT.into(), marked, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(decode(&bytes), TEXT);
        }
    }

    #[test]
    fn what_is_not_valid_is_replaced() {
        assert_eq!(decode(b"gp\xfc"), "gp\u{fffd}");
        for length in [11, 12, 13] {
            assert_eq!(decode(&utf16(u16::to_le_bytes)[..length]), "gpü \u{fffd}");
        }
    }

    #[test]
    fn a_chunk_may_end_within_a_character() {
        let bytes = utf16(u16::to_le_bytes);
        for length in (2..bytes.len()).step_by(2) {
            let (first, decoder) = strip_byte_order_mark(&bytes[..length]);
            let mut decoder = decoder.unwrap();
            assert_eq!(decoder.decode(first) + &decoder.decode(&bytes[length..]), TEXT);
        }
    }
}
