//! Finds the members of bit fields and enums by the names that people type.

use crate::model::catalog::normalise;
use crate::model::text::{did_you_mean, suggest};
use crate::model::value::{Term, Vocabulary};

const VENDOR_SUFFIXES: [&str; 6] = ["-khr", "-ext", "-intel", "-arm", "-img", "-amd"];

/// The symbol without the words that all the others start with too, and without a vendor's suffix:
/// `gpu`, `denorm`, `dma-buf`.
pub fn short_name(&Term(_, symbol, _): &Term, vocabulary: &Vocabulary) -> String {
    let mut shared_length = 0;
    for (underscore, _) in symbol.match_indices('_') {
        let prefix = &symbol[..=underscore];
        let has_prefix =
            |&Term(_, other, _): &Term| other == "CL_NONE" || other.starts_with(prefix);
        if !vocabulary.terms.iter().all(has_prefix) {
            break;
        }
        shared_length = prefix.len();
    }
    let name = normalise(&symbol[shared_length..]);
    VENDOR_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).into()
}

/// Finds a term by its symbol, its short name or its words in the human report, or else by words
/// that only its symbol has.
pub fn find(typed: &str, vocabulary: &'static Vocabulary) -> Result<&'static Term, String> {
    let wanted = hyphenate(typed);
    let terms = vocabulary.terms;
    let short = |term: &Term| short_name(term, vocabulary);
    for term @ Term(_, symbol, _) in terms {
        if hyphenate(symbol) == wanted || short(term) == wanted {
            return Ok(term);
        }
    }
    if let Some(term) = terms.iter().find(|Term(_, _, human)| hyphenate(human) == wanted) {
        return Ok(term);
    }

    // The hyphens at both ends make only whole words match.
    let words = format!("-{wanted}-");
    let has_words =
        |Term(_, symbol, _): &&Term| format!("-{}-", hyphenate(symbol)).contains(&words);
    let partial: Vec<_> = terms.iter().filter(has_words).collect();
    let mut hint = match partial.len() {
        1 => return Ok(partial[0]),
        2 | 3 => suggest(partial.into_iter().map(short).collect()),
        _ => did_you_mean(&wanted, terms.iter().map(short)),
    };
    if hint.is_empty() {
        let choices: Vec<_> = terms.iter().map(short).collect();
        hint = format!("; give one of {}", choices.join(", "));
    }
    Err(format!("'{typed}' is not among its values{hint}"))
}

/// In lower case, with `-` for `_` and for a space.
fn hyphenate(name: &str) -> String {
    normalise(name).replace(' ', "-")
}
