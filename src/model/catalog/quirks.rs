//! Answers that need more than their type to be read: another answer, or an older specification.

use super::key::{
    CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR as COMMAND_BUFFER,
    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_LUID_KHR,
    CL_DEVICE_LUID_VALID_KHR,
};
use super::{Properties, Property};
use crate::model::value::{Answer, Failure, Flags, Value, ValueKind, decode, number, vocabulary};

/// Whether the answer has the size that an older specification gave it. The provisional OpenCL 3.0
/// had a `cl_bool` under this id, and NVIDIA and PoCL still answer with one.
pub fn has_outdated_size(property: &Property, bytes: &[u8]) -> bool {
    *property == *CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES && bytes.len() == 4
}

/// Decodes what a driver returned for the property.
pub fn decode_answer(property: &Property, bytes: &[u8]) -> Answer {
    if has_outdated_size(property, bytes) {
        // True is the "supported" bit.
        return decode(property.kind, &number(bytes).to_ne_bytes());
    }
    decode(property.kind, bytes)
}

/// The property that must be asked for too, so that `apply_quirks` can correct this one.
pub(super) fn input(property: &Property) -> Option<&'static Property> {
    if *property == *CL_DEVICE_LUID_KHR {
        Some(&CL_DEVICE_LUID_VALID_KHR)
    } else if *property == *COMMAND_BUFFER {
        Some(&CL_DEVICE_EXTENSIONS_WITH_VERSION)
    } else {
        None
    }
}

/// Corrects the answers that depend on others. Call it once all of a device's answers are in.
pub fn apply_quirks(properties: &mut dyn Properties) {
    zero_invalid_luid(properties);
    name_command_buffer_bits(properties);
}

/// NVIDIA returns stray memory for a LUID that is not valid.
fn zero_invalid_luid(properties: &mut dyn Properties) {
    let is_invalid = properties.get(&CL_DEVICE_LUID_VALID_KHR) == Some(&false);
    let answer = properties.answer(&CL_DEVICE_LUID_KHR);
    let is_answered = matches!(answer, Some(Ok(_) | Err(Failure::Malformed(_))));
    if is_invalid && is_answered {
        properties.insert(&CL_DEVICE_LUID_KHR, decode(ValueKind::Luid, &[0; 8]));
    }
}

/// The meaning of the capability bits changed between revisions of `cl_khr_command_buffer`.
fn name_command_buffer_bits(properties: &mut dyn Properties) {
    let Some(&Flags { bits, .. }) = properties.get(&COMMAND_BUFFER) else { return };
    let Some(revision) = properties.revision("cl_khr_command_buffer") else { return };
    let vocabulary = vocabulary::command_buffer(revision);
    properties.insert(&COMMAND_BUFFER, Ok(Value::Flags(Flags { bits, vocabulary })));
}
