//! Which letters of a name are capitals, so that a command can spell a name that it does not show.

use std::fmt;

/// Prints as a pattern whose last letter holds for the rest: `Aa` for `Alice`, `A` for `ALICE`.
#[derive(Clone, Copy)]
pub struct LetterCases {
    /// Bit N is set if character N is a capital.
    capitals: u128,
    /// The length of the pattern.
    length: usize,
}

impl LetterCases {
    /// `None` for an empty name, or one whose pattern would be too long.
    pub fn of(name: &str) -> Option<LetterCases> {
        let mut cases = LetterCases { capitals: 0, length: 0 };
        let mut previous = None;
        for (index, character) in name.chars().enumerate() {
            // Either case leaves a digit or a dash as it is, so it continues the run before it.
            let is_capital = match previous {
                Some(previous) if !character.is_alphabetic() => previous,
                _ => character.is_uppercase(),
            };
            if previous != Some(is_capital) {
                cases.length = index + 1;
            }
            if is_capital {
                cases.capitals |= 1_u128.checked_shl(u32::try_from(index).ok()?)?;
            }
            previous = Some(is_capital);
        }
        if (1..=128).contains(&cases.length) { Some(cases) } else { None }
    }

    fn is_capital(self, index: usize) -> bool {
        self.capitals >> index & 1 == 1
    }

    /// An awk program that prints its input in these cases. Bash and Zsh share no way to do that.
    pub fn awk_program(self) -> String {
        let mut parts = Vec::new();
        for index in 0..self.length {
            let function = if self.is_capital(index) { "toupper" } else { "tolower" };
            let length = if index + 1 == self.length { "" } else { ",1" };
            parts.push(format!("{function}(substr($0,{}{length}))", index + 1));
        }
        format!("{{print {}}}", parts.join(" "))
    }
}

impl fmt::Display for LetterCases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in 0..self.length {
            f.write_str(if self.is_capital(index) { "A" } else { "a" })?;
        }
        Ok(())
    }
}
