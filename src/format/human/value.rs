//! A value as the human report has it: words, units and rounded sizes.

use crate::format::raw::{self, join};
use crate::model::catalog::{Property, Unit};
use crate::model::value::Spelling::Human;
use crate::model::value::{Flags, NamedVersion, QueueFamily, Value, ValueKind, Version, hex};

/// Wide enough for the longest name that a `cl_name_version` holds.
const NAME_WIDTH: usize = 65;

/// One line for most values; one for each member of a list that would be too long.
pub fn lines(property: &Property, value: &Value) -> Vec<String> {
    let line = match value {
        Value::Text(_) | Value::Pci(_) => raw::value(property, value),
        Value::Texts(texts) if property.kind == ValueKind::Handles && !texts.is_empty() => {
            format!("[ {} ]", texts.join(", "))
        }
        Value::Texts(texts) => texts.join(" "),
        Value::Bool(set) => yes_or_no(*set).into(),
        Value::Number(figure) => number(property.unit, *figure),
        Value::Numbers(figures) => {
            let separator = match property.unit {
                Unit::Dimensions => "x",
                Unit::Kibibytes => " ",
                _ => ", ",
            };
            join(figures, separator, |figure| number(property.unit, *figure))
        }
        Value::Version(version) => packed(*version, 0),
        Value::NamedVersions(list) => return list.iter().map(named_version).collect(),
        Value::Flags(set) => flags(set),
        Value::FlagSets(sets) => return numbered_sets(sets),
        Value::Choices(choices) => choices.names_in(Human).join(", "),
        Value::ChoiceGroups(groups) => join(groups, ", ", |group| group.names_in(Human).join(" ")),
        Value::QueueFamilies(families) => return families.iter().flat_map(queue_family).collect(),
        Value::ImageFormats(formats) => join(formats, ", ", |format| format.name(Human)),
    };
    if line.is_empty() { Vec::new() } else { vec![line] }
}

pub fn yes_or_no(set: bool) -> &'static str {
    if set { "Yes" } else { "No" }
}

fn flags(flags: &Flags) -> String {
    flags.names_in(Human).join(", ")
}

fn numbered_sets(sets: &[Flags]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        let names = if set.bits == 0 { "(n/a)".into() } else { flags(set) };
        lines.push(format!("{index}: {names}"));
    }
    lines
}

/// `0xc00000 (3.0.0)`, with the number padded to `width`.
fn packed(version: Version, width: usize) -> String {
    format!("{:>width$} ({version})", hex(version.0.into()))
}

fn named_version(named: &NamedVersion) -> String {
    format!("{:NAME_WIDTH$}{}", named.name, packed(named.version, 8))
}

fn queue_family(family: &QueueFamily) -> [String; 3] {
    let capabilities = match &family.capabilities {
        None => "(unknown)".into(),
        Some(Flags { bits: 0, .. }) => "default (all)".into(),
        Some(set) => flags(set),
    };
    [
        format!("{:NAME_WIDTH$}({})", family.name, family.count),
        format!("{:>63}  {}", "Queue properties", flags(&family.properties)),
        format!("{:>63}  {capabilities}", "Capabilities"),
    ]
}

/// The number in full, with its unit or a form that is easier to read.
pub fn number(unit: Unit, number: u64) -> String {
    match unit {
        Unit::Bytes if number > 1024 => format!("{number} ({})", size(number as f64)),
        Unit::Kibibytes => format!("{number} ({})", size(number as f64 * 1024.0)),
        Unit::Bits => format!("{number} bits ({} bytes)", number / 8),
        Unit::Hex => hex(number),
        Unit::BitRanges => bit_ranges(number),
        Unit::Timestamp => format!("{number}ns ({})", local_time(number)),
        _ => match rate(unit, number) {
            Some(rounded) => format!("{number} ({rounded})"),
            None => format!("{number}{}", unit.suffix()),
        },
    }
}

/// Four significant digits, and the smaller unit on a boundary: `1024KiB`, `15.98GiB`.
pub fn size(mut bytes: f64) -> String {
    let mut units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB"].as_slice();
    while bytes > 1024.0 && units.len() > 1 {
        bytes /= 1024.0;
        units = &units[1..];
    }
    four_digits(bytes) + units[0]
}

/// `4.38TB/s`, or `None` if the unit is no rate.
pub fn rate(unit: Unit, number: u64) -> Option<String> {
    let power = number.checked_ilog10().unwrap_or(0) / 3;
    let prefix = ["", "k", "M", "G", "T", "P", "E"][power as usize];
    Some(four_digits(number as f64 / 1000_f64.powi(power as i32)) + prefix + unit.rate_symbol()?)
}

/// Four significant digits of a number that is at least 1, without zeros after the point.
fn four_digits(number: f64) -> String {
    let decimals = [1000.0, 100.0, 10.0].iter().filter(|&&limit| number < limit).count();
    let digits = format!("{number:.decimals$}");
    if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.').into() } else { digits }
}

/// The positions of the set bits, as in `0-3, 8`.
fn bit_ranges(bits: u64) -> String {
    let set: Vec<u32> = (0..64).filter(|bit| (bits >> bit) & 1 == 1).collect();
    let runs: Vec<_> = set.chunk_by(|a, b| a + 1 == *b).collect();
    join(&runs, ", ", |run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    })
}

fn local_time(nanoseconds: u64) -> String {
    let time = chrono::DateTime::from_timestamp((nanoseconds / 1_000_000_000) as i64, 0)
        .unwrap_or_default();
    // Finding the time zone takes a crate that depends on the system, so the bare library has UTC.
    #[cfg(feature = "cli")]
    let time = time.with_timezone(&chrono::Local);
    time.format("%a %b %e %H:%M:%S %Y").to_string()
}
