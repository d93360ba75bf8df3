//! One value from its text: the inverse of the human and raw writers, and of AMD's.

use super::terms;
use super::tokens::{NOTHING, before_spaces, leading_number};
use crate::model::catalog::{Property, Unit};
use crate::model::value::vocabulary::{QUEUE_FAMILY_CAPABILITIES, QUEUE_PROPERTIES};
use crate::model::value::{
    Choices, Failure, ImageFormat, NamedVersion, PciAddress, QueueFamily, Value, ValueKind, Version,
};
use memchr::{memrchr, memrchr2};

/// A count as the text claims it, or the error in its place. `1 or more` claims nothing.
pub fn count(text: &str) -> Option<Result<Option<usize>, Failure>> {
    match text.strip_suffix(" or more") {
        Some(least) => least.parse::<usize>().ok().map(|_| Ok(None)),
        None => text.parse().ok().map(|count| Ok(Some(count))).or(Failure::parse(text).map(Err)),
    }
}

/// `None` if the text is no value of this property.
pub fn read(property: &Property, text: &str) -> Option<Value> {
    let text = if text == NOTHING { "" } else { text };
    let words = || text.split_ascii_whitespace();
    Some(match property.kind {
        ValueKind::Text | ValueKind::Words | ValueKind::Handle => Value::Text(text.into()),
        ValueKind::Uuid => hex_digits(text, 32)?,
        ValueKind::Luid => hex_digits(text, 16)?,
        ValueKind::TextPointers | ValueKind::SpirvCapabilities => {
            Value::Texts(words().map(Into::into).collect())
        }
        ValueKind::Handles => {
            let inner = text.strip_prefix('[').map_or(Some(text), |rest| rest.strip_suffix(']'))?;
            let handles = inner.split([',', '|']).map(str::trim).filter(|one| !one.is_empty());
            Value::Texts(handles.map(Into::into).collect())
        }
        ValueKind::Bool => Value::Bool(truth(text)?),
        ValueKind::Uint | ValueKind::Ulong | ValueKind::Size | ValueKind::Integer => {
            Value::Number(number(property.unit, text)?)
        }
        ValueKind::Uints | ValueKind::Sizes => Value::Numbers(numbers(property.unit, text)?),
        ValueKind::Version => Value::Version(version(text)?),
        ValueKind::NamedVersions => Value::NamedVersions(named_versions(text)?),
        ValueKind::Flags(vocabulary) | ValueKind::Bools(vocabulary) => {
            Value::Flags(terms::flags(vocabulary, text)?)
        }
        ValueKind::FlagSets(vocabulary) => {
            let sets: Vec<_> = match text.starts_with("0:") {
                true => text.lines().map(|line| Some(line.split_once(':')?.1)).collect(),
                false => text.split_terminator(',').map(Some).collect(),
            };
            let sets = sets.into_iter().map(|set| terms::flags(vocabulary, set?));
            Value::FlagSets(sets.collect::<Option<_>>()?)
        }
        ValueKind::Choice(vocabulary) => {
            Value::Choices(terms::choices(vocabulary, text).filter(|one| one.values.len() == 1)?)
        }
        ValueKind::Choices(vocabulary, _) if text == "none specified" => {
            Value::Choices(Choices { values: Vec::new(), vocabulary })
        }
        ValueKind::Choices(vocabulary, _) => Value::Choices(terms::choices(vocabulary, text)?),
        ValueKind::ChoiceGroups(vocabulary) => {
            let groups =
                text.split_terminator([',', '|']).map(|one| terms::choices(vocabulary, one));
            Value::ChoiceGroups(groups.collect::<Option<_>>()?)
        }
        ValueKind::Topology if text.is_empty() || text.starts_with("<unknown (") => {
            Value::Text(text.into())
        }
        ValueKind::Pci | ValueKind::Topology => Value::Pci(address(text)?),
        ValueKind::QueueFamilies => Value::QueueFamilies(queue_families(text)?),
        ValueKind::ImageFormats => {
            Value::ImageFormats(words().map(ImageFormat::parse).collect::<Option<_>>()?)
        }
    })
}

fn hex_digits(text: &str, length: usize) -> Option<Value> {
    let digits = text.bytes().filter(|&byte| byte != b'-');
    let fits = digits.clone().count() == length && { digits }.all(|byte| byte.is_ascii_hexdigit());
    if fits { Some(Value::Text(text.into())) } else { None }
}

pub fn truth(text: &str) -> Option<bool> {
    match text {
        "Yes" | "CL_TRUE" | "1" | "Little" | "Little-Endian" => Some(true),
        "No" | "CL_FALSE" | "0" | "Big" | "Big-Endian" => Some(false),
        _ => None,
    }
}

/// Only its own unit may follow a number. `8 GB`, as someone retyped it, is not 8 bytes.
pub fn number(unit: Unit, text: &str) -> Option<u64> {
    if let (Unit::Hex, Some(digits)) = (unit, text.strip_suffix('h')) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let (number, rest) = leading_number(text)?;
    let suffix = rest.split('(').next()?.trim_ascii();
    let fits = match unit {
        Unit::Bytes | Unit::Bits if contradicts_gloss(unit, number, rest) == Some(true) => false,
        _ if suffix.is_empty() => true,
        Unit::Bits => suffix == "bits",
        Unit::Timestamp => suffix == "ns",
        // Releases differ on which alignments they give in pixels.
        Unit::Pixels | Unit::PixelsLabelledBytes => ["pixels", "bytes"].contains(&suffix),
        _ => suffix.eq_ignore_ascii_case(unit.suffix().trim_start()),
    };
    if fits { Some(number) } else { None }
}

/// Whether the `(139.8GiB)` or `(128 bytes)` after a number is of another. `None` if there is none.
fn contradicts_gloss(unit: Unit, number: u64, rest: &str) -> Option<bool> {
    let gloss = rest.split_once('(')?.1.strip_suffix(')')?;
    if unit == Unit::Bits {
        return Some(gloss.strip_suffix(" bytes")?.parse::<u64>().ok()? != number / 8);
    }
    let (figure, prefix) =
        gloss.strip_suffix("iB")?.split_at_checked(gloss.len().checked_sub(3)?)?;
    let power = "KMGTPE".find(prefix)? as i32 + 1;
    let rounded = figure.trim_ascii().parse::<f64>().ok()? * 1024_f64.powi(power);
    // The gloss has four significant digits.
    Some((rounded - number as f64).abs() > rounded / 1000.0)
}

/// `0-3, 8`, which only the human report has.
pub fn bit_ranges(text: &str) -> Option<u64> {
    text.split_terminator(',').try_fold(0, |bits, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let bit = |digits: &str| digits.trim().parse().ok().filter(|&bit: &u32| bit < 64);
        Some((bit(first)?..=bit(last)?).fold(bits, |bits, bit| bits | 1 << bit))
    })
}

fn numbers(unit: Unit, text: &str) -> Option<Vec<u64>> {
    let words = text.split([' ', ',', '\n']).filter(|word| !word.is_empty());
    let figures = words.filter(|word| !(word.starts_with('(') && unit == Unit::Kibibytes));
    figures.flat_map(|word| word.split('x')).map(|digits| digits.parse().ok()).collect()
}

/// `0xc00000`, which the human report follows with `(3.0.0)`.
fn version(text: &str) -> Option<Version> {
    let (packed, rest) = leading_number(text)?;
    let is_hex = packed == 0 || text.starts_with("0x");
    let fits = rest.is_empty() || rest.trim_ascii_start().starts_with('(');
    if is_hex && fits { packed.try_into().ok().map(Version) } else { None }
}

/// Splits `name  0x400000 (1.0.0)`.
pub fn versioned_line(text: &str) -> Option<(&str, Version)> {
    let rest = text.strip_suffix(')')?;
    let rest = rest[..memrchr(b'(', rest.as_bytes())?].strip_suffix(' ')?.trim_ascii_end();
    let start = memrchr2(b' ', b'\t', rest.as_bytes()).map_or(0, |space| space + 1);
    Some((before_spaces(&rest[..start]), version(&rest[start..])?))
}

fn named_versions(text: &str) -> Option<Vec<NamedVersion>> {
    let named = |(name, version): (&str, _)| NamedVersion { name: name.into(), version };
    if text.ends_with(')') {
        return text.lines().map(|line| versioned_line(line).map(named)).collect();
    }
    // A raw name may hold a space, so only its version shows where it ends.
    let (mut all, mut start, mut end) = (Vec::new(), 0, 0);
    for word in text.split(' ') {
        if word.ends_with(':') {
            // No name has such a word, so a message has run into one.
            return None;
        }
        end += word.len();
        let last = word.rsplit_once(':');
        if let Some((packed, version)) = last.and_then(|(_, rest)| Some((rest, version(rest)?))) {
            all.push(named((text[start..end - packed.len() - 1].trim_ascii_start(), version)));
            start = end;
        }
        end += 1;
    }
    if start == text.len() { Some(all) } else { None }
}

/// `PCI-E, 0000:01:00.0`, the older `PCI-E, 01:00.0`, or AMD's `PCI[ B#1, D#0, F#0 ]`.
pub fn address(text: &str) -> Option<PciAddress> {
    if let Some(fields) = text.strip_prefix("PCI[") {
        // AMD prints a bus from 128 up as a negative byte.
        let field = |field: &str| Some(field.split_once('#')?.1.trim().parse::<i16>().ok()? as u8);
        let fields: Vec<_> =
            fields.strip_suffix(']')?.split(',').map(field).collect::<Option<_>>()?;
        let [bus, device, function] = <[u8; 3]>::try_from(fields).ok()?.map(u32::from);
        return Some(PciAddress { domain: 0, bus, device, function });
    }
    let address = text.strip_prefix(PciAddress::PREFIX)?;
    PciAddress::parse(address).or_else(|| PciAddress::parse(&format!("0:{address}")))
}

pub const FAMILY_PROPERTIES: &str = "Queue properties";
pub const FAMILY_CAPABILITIES: &str = "Capabilities";

/// Splits `ccs  (4)`.
pub fn family_line(text: &str) -> Option<(&str, &str)> {
    let (name, count) = text.strip_suffix(')')?.rsplit_once('(')?;
    count.parse::<u64>().ok().map(|_| (name.trim_ascii_end(), count))
}

fn queue_families(text: &str) -> Option<Vec<QueueFamily>> {
    let mut families = Vec::new();
    if family_line(text.lines().next().unwrap_or_default()).is_some() {
        for lines in text.lines().collect::<Vec<_>>().chunks(3) {
            let [first, properties, capabilities] = lines else { return None };
            let (name, count) = family_line(first)?;
            let properties = properties.strip_prefix(FAMILY_PROPERTIES)?;
            families.push(family(
                name,
                count,
                properties,
                capabilities.strip_prefix(FAMILY_CAPABILITIES)?,
            )?);
        }
    } else if !text.is_empty() {
        // Raw: `name:count:properties:capabilities`, then a space and the next.
        let mut fields = text.split(':').peekable();
        let mut name = fields.next()?;
        while let Some(count) = fields.next() {
            let (properties, last) = (fields.next()?, fields.next()?);
            let (capabilities, next) = match fields.peek() {
                Some(_) => last.rsplit_once(' ')?,
                None => (last, ""),
            };
            families.push(family(name, count, properties, capabilities)?);
            name = next;
        }
    }
    Some(families).filter(|families| families.is_empty() == text.is_empty())
}

fn family(name: &str, count: &str, properties: &str, capabilities: &str) -> Option<QueueFamily> {
    let properties = terms::flags(&QUEUE_PROPERTIES, properties)?;
    let capabilities = match capabilities.trim() {
        "?" | "(unknown)" => None,
        "default (all)" => Some(terms::flags(&QUEUE_FAMILY_CAPABILITIES, "")?),
        // The original prints the bits of the properties a second time.
        named => Some(terms::flags(&QUEUE_FAMILY_CAPABILITIES, named)?)
            .filter(|capabilities| capabilities.bits != properties.bits),
    };
    Some(QueueFamily { name: name.into(), count: count.parse().ok()?, properties, capabilities })
}
