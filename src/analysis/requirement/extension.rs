//! Recognises the names of extensions and OpenCL C features. Anyone may name a new one, so no list
//! of them is complete, and the standard names serve only to catch misspellings.

use crate::model::catalog::{self, Property, glossary, key, normalise, short_name};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The names of Khronos's extensions and features. Those of vendors are too alike to tell a
/// misspelling from a name that we lack.
pub fn standard_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut names = Vec::new();
        for entry in glossary::extensions() {
            let is_core_feature = entry.is_feature() && !entry.name.starts_with("__opencl_c_ext_");
            if entry.name.starts_with("cl_khr_") || is_core_feature {
                names.push(entry.name.into());
            }
        }
        names
    });
    &NAMES
}

/// The list that would have `name`, if it is spelt as an extension or a feature is.
pub fn list_of(name: &str) -> Option<&'static Property> {
    let name = normalise(name);
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return None;
    }
    match name.split('-').collect::<Vec<_>>()[..] {
        ["", "", "opencl", "c", _, ..] => Some(&key::CL_DEVICE_OPENCL_C_FEATURES),
        ["cl", "device" | "platform" | "driver" | "kernel", ..] => None,
        ["cl", "khr", "icd", ..] => Some(&key::CL_PLATFORM_EXTENSIONS),
        ["cl" | "cles", _, _, ..] => Some(&key::CL_DEVICE_EXTENSIONS),
        _ => None,
    }
}

/// Like `list_of`, but `None` for a property's name or a misspelling of one. `cl_image_suport` has
/// the form of an extension too.
pub fn list_unless_property(name: &str) -> Option<&'static Property> {
    static PROPERTY_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut names = Vec::new();
        for property in catalog::all() {
            names.push(property.name.into());
            names.push(format!("cl-{}", short_name(property)));
            if let Some(alias) = property.alias {
                names.push(alias.replace("DEVICE_", ""));
            }
        }
        names
    });
    let list = list_of(name)?;
    let is_property = !is_standard(name) && !nearest(name, &PROPERTY_NAMES).is_empty();
    if is_property { None } else { Some(list) }
}

fn is_standard(name: &str) -> bool {
    standard_names().contains(&normalise(name).replace('-', "_"))
}

/// The candidates of which `name` may be a misspelling. A standard name is never one.
pub fn misspelt(name: &str, candidates: &[String]) -> Vec<String> {
    if is_standard(name) {
        return Vec::new();
    }
    let mut near = nearest(name, candidates);
    near.retain(|candidate| normalise(candidate) != normalise(name));
    near
}

/// The candidates with the fewest edits between them and `name`, if those are at most two.
fn nearest(name: &str, candidates: &[String]) -> Vec<String> {
    for edits in 0..=2 {
        let is_near = |candidate: &&String| is_within(name.as_bytes(), candidate.as_bytes(), edits);
        let near: BTreeSet<_> = candidates.iter().filter(is_near).collect();
        if !near.is_empty() {
            return near.into_iter().cloned().collect();
        }
    }
    Vec::new()
}

/// Whether so many letters added, dropped, replaced or swapped make one name the other. A file may
/// have thousands of names, and computing each whole edit distance would take seconds.
fn is_within(left: &[u8], right: &[u8], edits: usize) -> bool {
    if left.len().abs_diff(right.len()) > edits {
        return false;
    }
    let shared = left.iter().zip(right).take_while(|&(&a, &b)| is_same_letter(a, b)).count();
    let (left, right) = (&left[shared..], &right[shared..]);
    if left.is_empty() || right.is_empty() {
        return true;
    }
    if edits == 0 {
        return false;
    }
    // The first letters differ, so one edit goes there: a replacement, a drop, an addition or a swap.
    let is_rest_within = |skip_left: usize, skip_right: usize| {
        is_within(&left[skip_left..], &right[skip_right..], edits - 1)
    };
    let is_swap = match (left, right) {
        (&[a, b, ..], &[c, d, ..]) => is_same_letter(a, d) && is_same_letter(b, c),
        _ => false,
    };
    is_rest_within(1, 1)
        || is_rest_within(1, 0)
        || is_rest_within(0, 1)
        || (is_swap && is_rest_within(2, 2))
}

/// Case does not matter, and `-` is the same as `_`.
fn is_same_letter(a: u8, b: u8) -> bool {
    a.eq_ignore_ascii_case(&b) || matches!([a, b], [b'-', b'_'] | [b'_', b'-'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounded_test_agrees_with_the_edit_distance() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut name =
            || -> String { (0..random.usize(..6)).map(|_| random.char('a'..='c')).collect() };
        for _ in 0..5000 {
            let (one, other) = (name(), name());
            let edits = (0..=2).find(|&edits| is_within(one.as_bytes(), other.as_bytes(), edits));
            let distance = strsim::osa_distance(&one, &other);
            assert_eq!(edits, (distance <= 2).then_some(distance), "{one} {other}");
        }
    }

    #[test]
    fn a_standard_name_is_never_a_misspelling_of_another() {
        assert_eq!(misspelt("CL-KHR-FP61", standard_names()), ["cl_khr_fp16", "cl_khr_fp64"]);
        assert!(misspelt("cl_khr_fp16", &["cl_khr_fp64".into()]).is_empty());
    }
}
