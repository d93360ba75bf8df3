//! What some messages of drivers and their compilers mean. All words are in lower case.

use super::data::{DataFile, DataRow};
use std::sync::LazyLock;

static FILE: DataFile = DataFile::new("messages.toml", include_str!("messages.toml"));

/// A message whose meaning we know.
pub struct KnownMessage {
    /// It has one of these.
    pub words: Vec<&'static str>,
    pub meaning: &'static str,
    pub advice: &'static str,
}

pub static KNOWN: LazyLock<Vec<KnownMessage>> = LazyLock::new(|| {
    let message = |row: DataRow| KnownMessage {
        words: row.texts("words"),
        meaning: row.text("meaning"),
        advice: row.text("advice"),
    };
    FILE.rows("message", &["words", "meaning", "advice"]).into_iter().map(message).collect()
});

/// Drivers print these on healthy machines too.
pub static HARMLESS: LazyLock<Vec<&str>> = LazyLock::new(|| FILE.texts("harmless", "words"));

/// A line that has one of these only announces or frames a driver's log.
pub static OF_LOGGING: LazyLock<Vec<&str>> = LazyLock::new(|| FILE.texts("logging", "words"));

/// A line that has one of these seems to say that something is wrong.
pub static COMPLAINTS: LazyLock<Vec<&str>> = LazyLock::new(|| FILE.texts("complaint", "words"));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_valid() {
        let known = KNOWN.iter().flat_map(|message| &message.words).copied();
        for word in known.chain(HARMLESS.iter().copied()).chain(COMPLAINTS.iter().copied()) {
            assert!(!word.is_empty() && word == word.to_lowercase(), "{word}");
        }
    }
}
