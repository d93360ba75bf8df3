//! Turns the bytes that a driver returns into a value. Their size and content are never trusted.

use super::{
    Answer, Choices, Failure, Flags, ImageFormat, NamedVersion, PciAddress, QueueFamily, Value,
    Version,
};
use crate::model::value::ValueKind;
use crate::model::value::vocabulary::{QUEUE_FAMILY_CAPABILITIES, QUEUE_PROPERTIES};
use std::slice::ChunksExact;

const WORD: usize = size_of::<usize>();
/// The size of the name in a `cl_name_version`, and in a queue family.
const NAME_SIZE: usize = 64;

/// Fails with `Failure::Malformed` if no value of this kind has so many bytes.
pub fn decode(kind: ValueKind, bytes: &[u8]) -> Answer {
    if let Some(size) = kind.fixed_size() {
        if size != bytes.len() {
            return Err(Failure::wrong_size(bytes.len(), size));
        }
    }
    Ok(match kind {
        ValueKind::Text | ValueKind::Words | ValueKind::Handle => Value::Text(text(bytes)),
        ValueKind::TextPointers | ValueKind::Handles => {
            Value::Texts(bytes.split_inclusive(|&byte| byte == 0).map(text).collect())
        }
        ValueKind::Bool => Value::Bool(number(bytes) != 0),
        ValueKind::Uint | ValueKind::Ulong | ValueKind::Size => Value::Number(number(bytes)),
        ValueKind::Integer if matches!(bytes.len(), 4 | 8) => Value::Number(number(bytes)),
        ValueKind::Integer => return Err(Failure::wrong_size(bytes.len(), "4 or 8")),
        ValueKind::Uints => Value::Numbers(numbers(bytes, 4)?),
        ValueKind::Sizes => Value::Numbers(numbers(bytes, WORD)?),
        ValueKind::Version => Value::Version(Version(number(bytes) as u32)),
        ValueKind::NamedVersions => {
            Value::NamedVersions(elements(bytes, 4 + NAME_SIZE)?.map(named_version).collect())
        }
        ValueKind::Flags(vocabulary) => Value::Flags(Flags { bits: number(bytes), vocabulary }),
        ValueKind::Bools(vocabulary) => {
            let mut bits = 0;
            for (position, member) in numbers(bytes, 4)?.into_iter().enumerate() {
                if member != 0 {
                    bits |= 1 << position;
                }
            }
            Value::Flags(Flags { bits, vocabulary })
        }
        ValueKind::FlagSets(vocabulary) => {
            let sets = numbers(bytes, 8)?.into_iter();
            Value::FlagSets(sets.map(|bits| Flags { bits, vocabulary }).collect())
        }
        ValueKind::Choice(vocabulary) => {
            Value::Choices(Choices { values: vec![number(bytes)], vocabulary })
        }
        ValueKind::Choices(vocabulary, width) => {
            Value::Choices(Choices { values: numbers(bytes, width)?, vocabulary })
        }
        ValueKind::ChoiceGroups(vocabulary) => {
            let values = numbers(bytes, 4)?;
            let groups = values.split(|&value| value == 0).filter(|group| !group.is_empty());
            Value::ChoiceGroups(
                groups.map(|group| Choices { values: group.into(), vocabulary }).collect(),
            )
        }
        ValueKind::Uuid => Value::Text(hex_groups(bytes, &[4, 6, 8, 10])),
        ValueKind::Luid => Value::Text(hex_groups(bytes, &[2])),
        ValueKind::Pci => {
            let [domain, bus, device, function] = [0, 4, 8, 12].map(|offset| uint(bytes, offset));
            Value::Pci(PciAddress { domain, bus, device, function })
        }
        ValueKind::Topology => amd_topology(bytes),
        ValueKind::QueueFamilies => {
            // Two bit fields, a count and a name, padded as the platform aligns a cl_ulong.
            let size = (20 + NAME_SIZE).next_multiple_of(align_of::<u64>());
            Value::QueueFamilies(elements(bytes, size)?.map(queue_family).collect())
        }
        ValueKind::SpirvCapabilities => {
            Value::Texts(numbers(bytes, 4)?.into_iter().map(spirv_capability).collect())
        }
        ValueKind::ImageFormats => {
            let mut formats: Vec<_> = elements(bytes, 8)?.map(image_format).collect();
            // A driver's order means nothing. Sorting lets the lists of two drivers be compared.
            formats.sort_unstable();
            formats.dedup();
            Value::ImageFormats(formats)
        }
    })
}

/// The text up to the first NUL, or all of it if there is none.
fn text(bytes: &[u8]) -> String {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into()
}

/// A native integer of 4 or 8 bytes.
pub fn number(bytes: &[u8]) -> u64 {
    match <[u8; 4]>::try_from(bytes) {
        Ok(narrow) => u32::from_ne_bytes(narrow).into(),
        Err(_) => u64::from_ne_bytes(bytes.try_into().expect("integers have 4 or 8 bytes")),
    }
}

/// The `cl_uint` at this offset.
fn uint(bytes: &[u8], offset: usize) -> u32 {
    number(&bytes[offset..offset + 4]) as u32
}

/// Splits an array into elements of `size` bytes.
fn elements(bytes: &[u8], size: usize) -> Result<ChunksExact<'_, u8>, Failure> {
    let chunks = bytes.chunks_exact(size);
    if chunks.remainder().is_empty() {
        Ok(chunks)
    } else {
        Err(Failure::wrong_size(bytes.len(), format_args!("a multiple of {size}")))
    }
}

fn numbers(bytes: &[u8], width: usize) -> Result<Vec<u64>, Failure> {
    Ok(elements(bytes, width)?.map(number).collect())
}

/// The bytes in hexadecimal, with a dash before those at these positions.
fn hex_groups(bytes: &[u8], dashes_before: &[usize]) -> String {
    let mut text = String::new();
    for (position, byte) in bytes.iter().enumerate() {
        if dashes_before.contains(&position) {
            text.push('-');
        }
        text += &format!("{byte:02x}");
    }
    text
}

fn named_version(bytes: &[u8]) -> NamedVersion {
    NamedVersion { version: Version(uint(bytes, 0)), name: text(&bytes[4..]) }
}

fn image_format(bytes: &[u8]) -> ImageFormat {
    ImageFormat { order: number(&bytes[..4]), data_type: number(&bytes[4..]) }
}

fn queue_family(bytes: &[u8]) -> QueueFamily {
    QueueFamily {
        properties: Flags { bits: number(&bytes[..8]), vocabulary: &QUEUE_PROPERTIES },
        capabilities: Some(Flags {
            bits: number(&bytes[8..16]),
            vocabulary: &QUEUE_FAMILY_CAPABILITIES,
        }),
        count: number(&bytes[16..20]),
        name: text(&bytes[20..20 + NAME_SIZE]),
    }
}

fn spirv_capability(value: u64) -> String {
    match spirv::Capability::from_u32(value as u32) {
        Some(capability) => format!("{capability:?}"),
        None => value.to_string(),
    }
}

/// AMD's topology is a tag and then five words. With tag 1, the last three bytes are a PCI address,
/// which has no domain.
fn amd_topology(bytes: &[u8]) -> Value {
    match uint(bytes, 0) {
        0 => Value::Text(String::new()),
        1 => {
            let [bus, device, function] = [21, 22, 23].map(|offset| bytes[offset].into());
            Value::Pci(PciAddress { domain: 0, bus, device, function })
        }
        tag => {
            let words = [4, 8, 12, 16, 20].map(|offset| uint(bytes, offset).to_string());
            Value::Text(format!("<unknown ({tag}): {}>", words.join(" ")))
        }
    }
}
