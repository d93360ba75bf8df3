//! Mends a list of extensions that was broken in the middle of its names.

use super::tokens::NOTHING;
use crate::model::catalog::{Property, glossary, key};
use std::borrow::Cow;
use std::sync::LazyLock;

pub fn is_list(property: &Property) -> bool {
    *property == *key::CL_DEVICE_EXTENSIONS || *property == *key::CL_PLATFORM_EXTENSIONS
}

/// The names that we know, which are not all: anyone may name an extension.
pub fn known<'a>() -> impl Iterator<Item = &'a str> + Clone {
    static NAMES: LazyLock<Vec<&str>> =
        LazyLock::new(|| glossary::extensions().map(|entry| entry.name).collect());
    NAMES.iter().copied()
}

/// Whether the word is a name that we know, and the start of no other.
fn ends_by_itself(word: &str) -> bool {
    known().filter(|name| name.starts_with(word)).eq([word])
}

/// Whether the list's last word is none of these names, but the start of one.
pub fn ends_in_stump<'a>(list: &str, mut names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let last = list.rsplit([' ', ';']).next().unwrap_or_default();
    !last.is_empty()
        && !names.clone().any(|name| name == last)
        && names.any(|name| name.starts_with(last))
}

pub fn begins_name(text: &str) -> bool {
    text.starts_with("cl_") || text.starts_with("cles_")
}

/// Whether the text may be one word of a name, or several names.
pub fn has_only_names(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b' ' | b'\t'))
}

/// Whether a line below a list is clearly more of it.
pub fn goes_on_in(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let (mut later, mut any) = (words.clone(), words);
    // The last word of a line may be no more than the `c` of a name.
    has_only_names(text)
        && (first.contains('_') || any.any(begins_name))
        && later.all(|word| word.contains('_') || "cles".starts_with(word))
}

/// A name has a prefix, a vendor and something after.
pub fn is_unfinished(word: &str) -> bool {
    "cles".starts_with(word)
        || begins_name(word) && (word.ends_with('_') || word.matches('_').nth(1).is_none())
}

/// The list without the words that are no whole names, and whether it had none of those.
pub fn sure_names(list: &str, may_be_cut: bool) -> (Cow<'_, str>, bool) {
    let is_broken = list.contains('\n') || list.contains("  ");
    let list: Cow<str> = if is_broken { mend(list).into() } else { list.into() };
    let is_name = |word: &str| word.contains('_') && has_only_names(word);
    let mut words = list.split_ascii_whitespace();
    let last = words.next_back();
    let is_last_sure = last.is_none_or(|last| {
        if may_be_cut { ends_by_itself(last) } else { is_name(last) && !is_unfinished(last) }
    });
    if is_last_sure && words.clone().all(is_name) || list == NOTHING {
        return (list, true);
    }
    // Other text may have run into a name, so the words on both sides of it may be halves.
    let (mut sure, mut is_after_name) = (Vec::new(), true);
    for (word, next) in words.zip(list.split_ascii_whitespace().skip(1)) {
        let has_start = is_after_name || begins_name(word);
        if has_start && is_name(word) && (is_name(next) || is_unfinished(next))
            || known().any(|name| name == word)
        {
            sure.push(word);
        }
        is_after_name = is_name(word);
    }
    if let (Some(last), true) = (last, is_last_sure) {
        if is_after_name || begins_name(last) {
            sure.push(last);
        }
    }
    (sure.join(" ").into(), false)
}

/// Joins the halves of names around a line end, or around the spaces that a terminal left for one.
fn mend(list: &str) -> String {
    let mut mended = String::with_capacity(list.len());
    let (mut rest, mut last) = (list, 0);
    while !rest.is_empty() {
        let word = rest.trim_ascii_start();
        let space = &rest[..rest.len() - word.len()];
        let (word, after) = word.split_at(word.find([' ', '\t', '\n']).unwrap_or(word.len()));
        let is_break = space.contains('\n') || space.len() > 1;
        let is_start = begins_name(word) || word.starts_with("__opencl_");
        // The checks look at no more of the name so far than a real one has.
        let before = Some(&mended[last..]).filter(|before| before.len() < 128).unwrap_or_default();
        let is_half = !before.is_empty()
            && (is_unfinished(before) || begins_name(before) && !is_start)
            && has_only_names(word)
            // `c` or `cl` alone, with another break after it, is the start of the next name.
            && !(is_unfinished(word) && word.len() < 3 && after.starts_with('\n'));
        if !(is_break && is_half) {
            mended += if space.contains('\n') { " " } else { space };
            last = mended.len();
        }
        mended += word;
        rest = after;
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_mended_wherever_it_was_broken() {
        let list =
            "cl_khr_icd cl_pocl_content_size cles_khr_int64 cl_ext_cxx_for_opencl cl_APPLE_clut";
        for at in 1..list.len() {
            for gap in ["\n", "                 "] {
                let (first, second) = list.split_at(at);
                let broken = format!("{}{gap}{}", first.trim_end(), second.trim_start());
                let mended = mend(&broken);
                assert!(mended.split_whitespace().eq(list.split(' ')), "{broken:?}: {mended:?}");
            }
        }
    }

    #[test]
    fn spaces_between_whole_names_stay() {
        assert_eq!(mend("cl_khr_fp64   cl_khr_spir odd"), "cl_khr_fp64   cl_khr_spir odd");
    }
}
