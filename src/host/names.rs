//! Holds the names of files and the values of variables as text, though they need not be UTF-8.

use std::ffi::OsStr;

/// A byte that is not UTF-8 is kept as the private-use character this far above it.
const BYTE_CHARACTERS: u32 = 0x10fe00;

/// A name as text, from which `restored` gets its bytes back even if they are not UTF-8.
pub fn lossless(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        let stand_in = |&byte| char::from_u32(BYTE_CHARACTERS + u32::from(byte));
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text
}

/// The byte that a character of `lossless` stands for.
pub fn byte_of(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(BYTE_CHARACTERS)?).ok().filter(|byte| !byte.is_ascii())
}

pub fn restored(text: &str) -> Vec<u8> {
    text.chars()
        .flat_map(|c| byte_of(c).map_or(c.to_string().into_bytes(), |it| vec![it]))
        .collect()
}
