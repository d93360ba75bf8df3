//! Fits a subcommand's text to a terminal. The default screen is a pipe, and changes nothing.

use anstyle::{AnsiColor, Style};
use std::borrow::Cow;
use std::io::{self, Write};
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

pub use textwrap::core::display_width as width_of;

/// The width and colours that output may use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    /// In columns. `None` is never wrapped or shortened.
    pub width: Option<usize>,
    pub color: bool,
}

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// An error, a failure, or something removed.
    Bad,
    Warning,
    Note,
    /// A pass, or something added.
    Good,
    Heading,
}

impl Screen {
    /// `text` must be escaped already.
    pub fn paint(self, tone: Tone, text: &str) -> String {
        if !self.color {
            return text.into();
        }
        let style = match tone {
            Tone::Bad => AnsiColor::Red.on_default(),
            Tone::Warning => AnsiColor::Yellow.on_default(),
            Tone::Note => AnsiColor::Cyan.on_default(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Heading => Style::new().bold(),
        };
        format!("{style}{text}{style:#}")
    }

    /// Writes one line of prose after `prefix`, and what does not fit below it after `indent`
    /// spaces. A command in backticks is never broken, so that it can be copied.
    pub fn wrap(
        self,
        out: &mut dyn Write,
        prefix: &str,
        indent: usize,
        text: &str,
    ) -> io::Result<()> {
        let Some(width) = self.width else { return writeln!(out, "{prefix}{text}") };
        let widths = [width.saturating_sub(width_of(prefix)), width.saturating_sub(indent)];
        for (index, line) in fold(text, widths).iter().enumerate() {
            if index == 0 {
                writeln!(out, "{prefix}{line}")?;
            } else {
                writeln!(out, "{:indent$}{line}", "")?;
            }
        }
        Ok(())
    }
}

/// The text in lines of these widths: the first line's, and that of the others.
pub fn fold(text: &str, widths: [usize; 2]) -> Vec<String> {
    let room = widths[1].max(1);
    let mut pieces = Vec::new();
    for word in words(text) {
        if word.contains('`') || width_of(&word) <= room {
            pieces.push(word);
        } else {
            pieces.extend(word.break_apart(room));
        }
    }
    // An empty first piece lets a long word go to the second line.
    pieces.insert(0, Word::from(""));
    let mut lines = Vec::new();
    for words in wrap_first_fit(&pieces, &widths.map(|width| width as f64)) {
        let line: String = words.iter().flat_map(|word| [word.word, word.whitespace]).collect();
        lines.push(line.trim_end().into());
    }
    lines
}

/// Splits after each run of spaces that is not between backticks.
fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (offset, c) in text.char_indices() {
        if c != ' ' && !is_quoted && text[start..offset].ends_with(' ') {
            words.push(Word::from(&text[start..offset]));
            start = offset;
        }
        // A backtick that nothing closes is an ordinary character.
        if c == '`' {
            is_quoted = !is_quoted && text[offset + 1..].contains('`');
        }
    }
    words.push(Word::from(&text[start..]));
    words
}

/// The text in at most `width` columns, ending in an ellipsis if some is cut off.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    if width_of(text) <= width {
        return text.into();
    }
    if width <= 1 {
        return "…".into();
    }
    let start = Word::from(text).break_apart(width - 1).next().map_or("", |piece| piece.word);
    format!("{start}…").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(width: Option<usize>, text: &str) -> String {
        let mut out = Vec::new();
        Screen { width, color: false }.wrap(&mut out, "> ", 4, text).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_pipe_gets_the_text_as_it_is() {
        assert_eq!(wrapped(None, "one  two three "), "> one  two three \n");
        assert_eq!(Screen::default().paint(Tone::Bad, "x"), "x");
    }

    #[test]
    fn prose_and_long_words_are_folded_and_commands_are_not() {
        assert_eq!(wrapped(Some(10), "one two three"), "> one two\n    three\n");
        assert_eq!(wrapped(Some(10), "a 0123456789"), "> a 012345\n    6789\n");
        assert_eq!(
            wrapped(Some(10), "run `clinfo doctor` now"),
            "> run\n    `clinfo doctor`\n    now\n"
        );
    }

    #[test]
    fn shortening_counts_columns() {
        assert_eq!(shorten("NVIDIA H200", 11), "NVIDIA H200");
        assert_eq!(shorten("NVIDIA H200", 7), "NVIDIA…");
        assert_eq!(shorten("显卡显卡", 5), "显卡…");
    }
}
