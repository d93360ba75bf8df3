//! Bits and enum values from their names, in any spelling.

use super::tokens::{NOTHING, leading_number};
use crate::model::catalog::other_labels::OTHER_TERMS;
use crate::model::value::{Choices, Flags, Vocabulary};

const SEPARATORS: [char; 5] = [' ', ',', '|', '\n', '\t'];

/// The value that the text starts with, and the rest. One name may begin another.
fn leading<'a>(vocabulary: &Vocabulary, text: &'a str) -> Option<(u64, &'a str)> {
    let own = vocabulary.terms.iter().flat_map(|term| [(term.1, term.0), (term.2, term.0)]);
    let others = OTHER_TERMS.iter().filter(|(name, _)| text.starts_with(name)).filter_map(
        |&(name, symbol)| Some((name, vocabulary.terms.iter().find(|term| term.1 == symbol)?.0)),
    );
    let named =
        own.chain(others).filter_map(|(name, value)| Some((value, text.strip_prefix(name)?)));
    let unnamed = || {
        let inner =
            vocabulary.unknown.and_then(|words| text.strip_prefix(words)?.strip_prefix(" ("));
        let digits = inner.unwrap_or(text);
        let (value, rest) = leading_number(digits)?;
        let rest = if inner.is_some() { rest.strip_prefix(')')? } else { rest };
        if value == 0 || digits.starts_with("0x") { Some((value, rest)) } else { None }
    };
    let found = named.min_by_key(|(_, rest)| rest.len()).or_else(unnamed);
    found.filter(|(_, rest)| rest.is_empty() || rest.starts_with(SEPARATORS))
}

fn values(vocabulary: &Vocabulary, text: &str) -> Option<Vec<u64>> {
    let text = text.trim_ascii();
    // A separator at the end promises more than there is.
    let mut rest = Some(text).filter(|text| !text.ends_with(SEPARATORS))?;
    let mut values = Vec::new();
    while !rest.is_empty() && rest != NOTHING {
        let (value, after) = leading(vocabulary, rest)?;
        values.push(value);
        rest = after.trim_start_matches(SEPARATORS);
    }
    Some(values)
}

pub fn flags(vocabulary: &'static Vocabulary, text: &str) -> Option<Flags> {
    let bits = values(vocabulary, text)?.into_iter().fold(0, |bits, bit| bits | bit);
    Some(Flags { bits, vocabulary })
}

pub fn choices(vocabulary: &'static Vocabulary, text: &str) -> Option<Choices> {
    Some(Choices { values: values(vocabulary, text)?, vocabulary })
}
