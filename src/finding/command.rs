//! Breaks a long command into lines that a shell still takes for one.

use crate::format::screen::width_of;

/// Splits at each space that is neither quoted nor escaped.
fn words(command: &str, escape: char) -> Vec<&str> {
    let (mut words, mut start) = (Vec::new(), 0);
    let (mut quote, mut has_escapes, mut is_escaped) = (None, true, false);
    for (at, c) in command.char_indices() {
        match (c, quote) {
            _ if is_escaped => is_escaped = false,
            _ if c == escape && has_escapes => is_escaped = true,
            (_, Some(open)) if c == open => (quote, has_escapes) = (None, true),
            ('"', None) => quote = Some(c),
            // Bash's $'...' is the only kind of single quotes that has escapes.
            ('\'', None) => (quote, has_escapes) = (Some(c), command[..at].ends_with('$')),
            (' ', None) => {
                words.push(&command[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    words.push(&command[start..]);
    words
}

/// Each line but the last ends in `escape`, the shell's escape character. A word stays whole, and
/// one that is too long gives up its indent.
pub fn lines(command: &str, escape: char, indent: usize, width: usize) -> Vec<String> {
    if indent + width_of(command) <= width {
        return vec![format!("{:indent$}{command}", "")];
    }
    let room = width.saturating_sub(2);
    let mut lines: Vec<String> = Vec::new();
    for word in words(command, escape) {
        match lines.last_mut() {
            Some(line) if width_of(line) + 1 + width_of(word) <= room => {
                *line += &format!(" {word}")
            }
            last => {
                let wanted = if last.is_some() { indent + 2 } else { indent };
                last.into_iter().for_each(|line| line.extend([' ', escape]));
                let indent = wanted.min(room.saturating_sub(width_of(word)));
                lines.push(format!("{:indent$}{word}", ""));
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_space_is_no_place_to_break() {
        let posix = [r"'a\'", r"'b '\'' c'", r"$'d\' e'", r#""$(id -un)""#];
        assert_eq!(words(&posix.join(" "), '\\'), posix);
        let powershell = [r"'C:\a b\'", "'it''s so'", r#""a`" b\""#, "c"];
        assert_eq!(words(&powershell.join(" "), '`'), powershell);
    }

    #[test]
    fn lines_are_continued_and_a_long_word_moves_left() {
        assert_eq!(lines("mv a b", '\\', 4, 10), ["    mv a b"]);
        assert_eq!(lines("mv a 1234567 b", '\\', 4, 10), [r"    mv a \", r" 1234567 \", "      b"]);
    }
}
