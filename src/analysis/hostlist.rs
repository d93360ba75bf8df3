//! Reads and writes host lists as Slurm and pdsh do: `gpu[001-016,018]`.

use crate::format::screen::{shorten, width_of};
use crate::model::sorting::StableSort;
use std::collections::{BTreeMap, HashSet};

/// The most names that a list may stand for.
const MAX_HOSTS: usize = 100_000;
/// The longest name, in bytes, as in DNS.
const MAX_NAME: usize = 255;
/// pdsh refuses a range of more hosts, or brackets with more ranges.
const MAX_RUN: usize = 10_000;

/// The names that a list stands for, in the order given and each once. Its patterns are separated
/// by commas or white space.
pub fn expand(list: &str) -> Result<Vec<String>, String> {
    let mut in_brackets = false;
    let is_separator = |c: char| {
        match c {
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            _ => {}
        }
        !in_brackets && (c == ',' || c.is_whitespace())
    };
    let mut names = Vec::new();
    for pattern in list.split(is_separator).filter(|pattern| !pattern.is_empty()) {
        match expand_pattern(pattern, MAX_HOSTS - names.len()) {
            Ok(expanded) => names.extend(expanded),
            Err(cause) => return Err(format!("'{}': {cause}", shorten(pattern, 60))),
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    Ok(names)
}

fn too_many() -> String {
    format!("a host list may have at most {MAX_HOSTS} names")
}

/// The names of one pattern, such as `r[1-2]n[1-8]`. It fails if there are more than `room`.
fn expand_pattern(pattern: &str, room: usize) -> Result<Vec<String>, String> {
    let longest = |texts: &[String]| texts.iter().map(String::len).max().unwrap_or(0);
    let mut names = vec![String::new()];
    let mut rest = pattern;
    while !rest.is_empty() {
        let (endings, after) = first_piece(rest)?;
        rest = after;
        if names.len().saturating_mul(endings.len()) > room {
            return Err(too_many());
        }
        if longest(&names) + longest(&endings) > MAX_NAME {
            return Err(format!("a host's name may have at most {MAX_NAME} bytes"));
        }
        let mut longer_names = Vec::new();
        for name in &names {
            for ending in &endings {
                longer_names.push(format!("{name}{ending}"));
            }
        }
        names = longer_names;
    }
    Ok(names)
}

/// Takes plain text, or one pair of brackets, off the start of a pattern. Returns the texts that
/// this piece stands for, and the rest of the pattern.
fn first_piece(pattern: &str) -> Result<(Vec<String>, &str), String> {
    if pattern.starts_with(']') {
        return Err("a ] has no [ before it".into());
    }
    if let Some(inside) = pattern.strip_prefix('[') {
        let (ranges, rest) = inside.split_once(']').ok_or("a [ is not closed")?;
        return Ok((expand_ranges(ranges)?, rest));
    }
    let (text, rest) = pattern.split_at(pattern.find(['[', ']']).unwrap_or(pattern.len()));
    Ok((vec![text.into()], rest))
}

/// The numbers of `01-16,18`. The first number of a range sets the width of all its numbers.
fn expand_ranges(ranges: &str) -> Result<Vec<String>, String> {
    let mut numbers = Vec::new();
    for range in ranges.split(',').map(str::trim) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (Some(low), Some(high)) = (parse_number(first), parse_number(last)) else {
            return Err(format!("expected a number or a range such as 01-16, not '{range}'"));
        };
        if low > high {
            return Err(format!("the range {range} runs backwards"));
        }
        if high - low >= (MAX_HOSTS - numbers.len()) as u64 {
            return Err(too_many());
        }
        for number in low..=high {
            numbers.push(format!("{number:0width$}", width = first.len()));
        }
    }
    Ok(numbers)
}

/// Takes digits only, and few enough that adding to the number cannot overflow.
fn parse_number(digits: &str) -> Option<u64> {
    if digits.len() > 18 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

/// The names, sorted and each once, as a list that `scontrol` and `pdsh` take. Slurm 22.05
/// refuses text after the brackets, so only a number that ends a name is folded.
pub fn compress(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    fold(names, str::len)
}

/// For people: as `compress`, but also `gpu[1-8].example.org` and `gpu[1-8]-ib`.
pub fn brief(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    fold(names, end_of_host_number)
}

/// Where the last number in the first label of a name ends, or else the last in the whole name.
/// A domain may have digits of its own, and an IP address has nothing else.
fn end_of_host_number(name: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let first_label = name.split('.').next().unwrap_or(name);
    let is_ip_address = parse_number(first_label).is_some();
    let searched =
        if first_label.contains(is_digit) && !is_ip_address { first_label } else { name };
    match searched.rfind(is_digit) {
        Some(last_digit) => last_digit + 1,
        None => name.len(),
    }
}

/// For people: a few names in full, which are easier to search for, and more as `brief` gives them.
pub fn spell(names: &[impl AsRef<str>]) -> String {
    if names.len() > 8 {
        return brief(names);
    }
    names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")
}

/// Whether the name can be part of a host list on a command line, and mean one host there.
pub fn is_host_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// The name without its domain. An IP address has none.
pub fn short_name(name: &str) -> &str {
    match name.split_once('.') {
        Some((first_label, _)) if parse_number(first_label).is_none() => first_label,
        _ => name,
    }
}

/// The `listed` hosts that are not among those `seen`, each once. Slurm's short names stand for
/// those with a domain, and the other way round.
pub fn absent<'a>(listed: &'a [String], seen: &mut dyn Iterator<Item = &str>) -> Vec<&'a str> {
    let (mut names, mut short_names) = (HashSet::new(), HashSet::new());
    let mut is_new = |name: &str| {
        let name = name.to_lowercase();
        let short = short_name(&name).to_string();
        let is_known = names.contains(&short) || short_names.contains(&name);
        short_names.insert(short);
        names.insert(name) && !is_known
    };
    for name in seen {
        is_new(name);
    }
    listed.iter().map(String::as_str).filter(|name| is_new(name)).collect()
}

/// The number in a host's name.
#[derive(PartialEq)]
struct HostNumber<'a> {
    value: u64,
    /// As the name has it, with any leading zeros.
    digits: &'a str,
}

impl HostNumber<'_> {
    /// Whether a range would give `next` after this number, with the same leading zeros.
    fn is_followed_by(&self, next: &HostNumber) -> bool {
        next.value == self.value + 1
            && next.digits == format!("{:0width$}", next.value, width = self.digits.len())
    }
}

/// Joins the names that differ only in a number into one pattern. `end_of_number` says where in a
/// name that number ends.
fn fold(names: impl IntoIterator<Item: AsRef<str>>, end_of_number: fn(&str) -> usize) -> String {
    let names: Vec<_> = names.into_iter().collect();
    // The numbers are kept under the text before and after them. A name without a number is a
    // prefix with no suffix and no numbers.
    let mut families: BTreeMap<(&str, Option<&str>), Vec<HostNumber>> = BTreeMap::new();
    for name in names.iter().map(AsRef::as_ref) {
        let (start, suffix) = name.split_at(end_of_number(name));
        let prefix = start.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &start[prefix.len()..];
        if let Some(value) = parse_number(digits) {
            families.entry((prefix, Some(suffix))).or_default().push(HostNumber { value, digits });
        } else {
            families.insert((name, None), Vec::new());
        }
    }
    let mut patterns = Vec::new();
    for ((prefix, suffix), mut numbers) in families {
        numbers.stable_sort_by_key(|number| (number.digits.len(), number.value));
        numbers.dedup();
        let suffix = suffix.unwrap_or_default();
        match &numbers[..] {
            [] => patterns.push(prefix.to_string()),
            [only] => patterns.push(format!("{prefix}{}{suffix}", only.digits)),
            _ => {
                for chunk in numbers.chunks(MAX_RUN) {
                    patterns.push(format!("{prefix}[{}]{suffix}", fold_ranges(chunk)));
                }
            }
        }
    }
    patterns.join(",")
}

/// Sorted numbers as ranges, such as `01-16,18`.
fn fold_ranges(numbers: &[HostNumber]) -> String {
    let mut ranges = Vec::new();
    for run in numbers.chunk_by(HostNumber::is_followed_by) {
        ranges.push(match run {
            [first, .., last] => format!("{}-{}", first.digits, last.digits),
            _ => run[0].digits.to_string(),
        });
    }
    ranges.join(",")
}

/// As much of a list as fits in `width` columns, such as `gpu[001-016,018,...]`.
pub fn fit(list: &str, width: usize) -> String {
    if width_of(list) <= width {
        return list.into();
    }
    // If not even the part before the first comma fits, the list is cut anywhere.
    let mut longest_fitting = shorten(list, width).into_owned();
    for (comma, _) in list.match_indices(',') {
        let start = &list[..comma];
        let is_in_brackets = start.rfind('[') > start.rfind(']');
        let cut = format!("{start},...{}", if is_in_brackets { "]" } else { "" });
        if width_of(&cut) > width {
            break;
        }
        longest_fitting = cut;
    }
    longest_fitting
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> String {
        expand(list).unwrap().join(" ")
    }

    #[test]
    fn lists_expand_as_in_slurm_and_pdsh() {
        assert_eq!(names("gpu[001-002,018]"), "gpu001 gpu002 gpu018");
        assert_eq!(names("n[9-10,098-100]"), "n9 n10 n098 n099 n100");
        assert_eq!(names("n[01-2],m[9-010]"), "n01 n02 m9 m10");
        assert_eq!(names("r[1-2]n[1-2]-ib"), "r1n1-ib r1n2-ib r2n1-ib r2n2-ib");
        assert_eq!(names(" a b,,c\r\na n[1, 2]"), "a b c n1 n2");
        assert_eq!(names(""), "");
    }

    #[test]
    fn a_bad_list_is_refused_with_its_cause() {
        let long = "n".repeat(256);
        for (list, cause) in [
            ("n[3-1]", "runs backwards"),
            ("n[1", "not closed"),
            ("n1]", "has no ["),
            ("n[]", "expected a number"),
            ("n[a-c]", "expected a number"),
            ("n[+1]", "expected a number"),
            ("n[[1]]", "expected a number"),
            ("n[0-100000]", "at most 100000"),
            ("n[1-100000],m", "at most 100000"),
            ("a[1-999]b[1-999]", "at most 100000"),
            (&long, "at most 255 bytes"),
        ] {
            assert!(expand(list).unwrap_err().contains(cause), "{list}");
        }
    }

    #[test]
    fn only_the_form_for_people_has_text_after_brackets() {
        assert_eq!(
            compress(["n10", "n9", "n", "n9", "m1", "n099", "n100"]),
            "m1,n,n[9-10,099-100]"
        );
        assert_eq!(compress(["n1.dc1.org", "n2.dc1.org"]), "n1.dc1.org,n2.dc1.org");
        assert_eq!(brief(["n1.dc1.org", "n2.dc1.org"]), "n[1-2].dc1.org");
        assert_eq!(brief(["10.0.0.1", "10.0.0.2", "login"]), "10.0.0.[1-2],login");
    }

    #[test]
    fn compressing_loses_no_name() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut name = || {
                let (number, width) =
                    (random.choice([0, 8, 97]).unwrap() + random.u8(..4), random.usize(..5));
                format!("n{number:0width$}{}", random.choice(["", "", ".a1", "-ib"]).unwrap())
            };
            let all: HashSet<_> = (0..60).map(|_| name()).collect();
            for list in [compress(&all), brief(&all)] {
                assert_eq!(HashSet::from_iter(expand(&list).unwrap()), all, "{list}");
            }
        }
    }

    #[test]
    fn a_long_list_is_cut_between_ranges() {
        assert_eq!(fit("gpu[001-016,018-041,043]", 24), "gpu[001-016,018-041,043]");
        assert_eq!(fit("gpu[001-016,018-041,043]", 23), "gpu[001-016,...]");
        assert_eq!(fit("a[1-2],login,viz[1-2]", 17), "a[1-2],login,...");
        assert_eq!(fit("a-long-name", 6), "a-lon…");
    }
}
