//! The human report's lines, laid out as the catalog says.

mod format_table;
pub(super) mod null_behavior;
mod value;

pub use value::{lines, number, rate, size};

use super::lines::{ELLIPSIS, LineWriter};
use super::raw;
use super::raw::foreign;
use crate::model::catalog::{
    Gap, Key, Layout, Origin, Owner, Predicate, Properties, Property, Unit, key,
};
use crate::model::report::{Report, Scope};
use crate::model::value::{Answer, Failure, Flags, Spelling, Value, hex};
use std::io::{self, Write};
use value::yes_or_no;

/// Writes the lines of one platform, device or loader.
pub fn write(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    report: &Report,
) -> io::Result<()> {
    // An offline device, or one saved with `--prop`, has too little to say which features it lacks.
    let owner = properties.owner();
    let knows_features = properties.answer(owner.version()).is_some()
        && properties.answer(owner.extensions()).is_some();
    for property in owner.properties() {
        let answer = properties.entry(property).map(|entry| &entry.answer);
        if let Some(heading) = property.heading {
            let applies = if report.provenance.from_text {
                answer.is_some()
            } else {
                knows_features && (report.scope > Scope::Promised || heading.when.holds(properties))
            };
            if applies {
                lines.indented(heading.label, &origin(heading.origin, properties))?;
            }
        }
        if knows_features && is_absent_precision(properties, property, answer) {
            lines.indented(property.label, &origin(property.origin, properties))?;
        } else if let Some(answer) = answer {
            write_property(lines, properties, property, answer)?;
        }
    }
    format_table::write(lines, properties, report.provenance.from_text)?;
    for (key, value) in properties.unknown() {
        lines.indented(key, &foreign(value))?;
    }
    Ok(())
}

/// A floating-point precision that the device lacks keeps its line, without the checklist.
fn is_absent_precision(
    properties: &dyn Properties,
    property: &Property,
    answer: Option<&Answer>,
) -> bool {
    let is_precision = matches!(property.layout, Layout::Checklist(_))
        && property.origin.is_some_and(|origin| origin.first_only);
    let has_no_bits = matches!(
        answer,
        None | Some(Err(Failure::Refused(_)) | Ok(Value::Flags(Flags { bits: 0, .. })))
    );
    is_precision && has_no_bits && !property.when.holds(properties)
}

/// Where a feature comes from, as in `(core)` or `(cl_khr_fp64)`.
fn origin(origin: Option<&Origin>, properties: &dyn Properties) -> String {
    let Some(origin) = origin else { return String::new() };
    let mut names = Vec::new();
    for (when, name) in origin.sources {
        if when.holds(properties) {
            names.push(*name);
            if origin.first_only {
                break;
            }
        }
    }
    if !names.is_empty() {
        format!("({})", names.join(", "))
    } else if properties.answer(properties.owner().extensions()).is_some() {
        format!("({})", origin.otherwise)
    } else {
        // The extensions are not known, so neither is their absence.
        String::new()
    }
}

fn write_property(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    property: &Property,
    answer: &Answer,
) -> io::Result<()> {
    if matches!(property.layout, Layout::Hidden | Layout::FormatTable) {
        return Ok(());
    }
    let value = match answer {
        Ok(value) => value,
        Err(failure) => return lines.indented(property.label, &failure.to_string()),
    };
    // Where a line joins several properties, the failure of any takes the place of them all.
    let text = match property.layout {
        Layout::Joined(parts, separator) => joined(properties, parts, separator, property.unit),
        Layout::AddressBits => address_bits(properties, raw::value(property, value)),
        Layout::VectorWidths(native) => vector_widths(properties, property, value, native),
        Layout::NvidiaTopology => match properties.nvidia_topology() {
            Some(address) => Ok(raw::value(property, &Value::Pci(address))),
            None => match part(properties, &key::CL_DEVICE_PCI_SLOT_ID_NV) {
                Ok(_) => return Ok(()),
                Err(failure) => Err(failure),
            },
        },
        layout => {
            if let (Layout::Checklist(always_shown), Value::Flags(flags)) = (layout, value) {
                return write_checklist(lines, properties, property, flags, always_shown);
            }
            return write_value(lines, property, value, properties.gap(property));
        }
    };
    lines.indented(property.label, &text.unwrap_or_else(ToString::to_string))
}

/// A line for each bit. The first `always_shown` bits get one even if they are not set.
fn write_checklist(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    property: &Property,
    flags: &Flags,
    always_shown: usize,
) -> io::Result<()> {
    lines.indented(property.label, &origin(property.origin, properties))?;
    for (index, term) in flags.vocabulary.terms.iter().enumerate() {
        let is_set = flags.contains(term.0);
        // A text report that was cut short may not show the bit.
        let is_known = Predicate::Bits(term.0).test(property, properties).is_some();
        if is_set || (index < always_shown && is_known) {
            lines.indented(&format!("  {}", term.name(Spelling::Human)), yes_or_no(is_set))?;
        }
    }
    if flags.unknown_bits() != 0 {
        lines.indented("  Unknown bits", &hex(flags.unknown_bits()))?;
    }
    match property.footer {
        Some(footer) if footer.when.holds(properties) => lines.indented(footer.label, "Yes"),
        _ => Ok(()),
    }
}

/// The label with the value's first line, and any others below that.
fn write_value(
    lines: &mut LineWriter,
    property: &Property,
    value: &Value,
    gap: Option<Gap>,
) -> io::Result<()> {
    let mut texts = value::lines(property, value);
    if gap.is_some() {
        let has_line_per_member =
            matches!(value, Value::NamedVersions(_) | Value::FlagSets(_) | Value::QueueFamilies(_));
        match texts.last_mut() {
            Some(last) if !has_line_per_member => last.push_str(ELLIPSIS),
            _ => texts.push(ELLIPSIS.trim().into()),
        }
    }
    let Some((first, rest)) = texts.split_first() else {
        let lists_extensions = *property == *key::CL_DEVICE_EXTENSIONS
            || *property == *key::CL_DEVICE_EXTENSIONS_WITH_VERSION;
        let nothing =
            if property.owner == Owner::Device && !lists_extensions { "(n/a)" } else { "" };
        return lines.indented(property.label, nothing);
    };
    lines.indented(property.label, first)?;
    for text in rest {
        lines.indented("", text)?;
    }
    Ok(())
}

/// One of the values that share a line, as raw text.
fn part<'a>(properties: &'a dyn Properties, property: &Property) -> Result<String, &'a Failure> {
    match properties.answer(property) {
        Some(Ok(value)) => Ok(raw::value(property, value)),
        Some(Err(failure)) => Err(failure),
        None => Ok("?".into()),
    }
}

fn joined<'a>(
    properties: &'a dyn Properties,
    parts: &[&Property],
    separator: &str,
    unit: Unit,
) -> Result<String, &'a Failure> {
    let mut texts = Vec::new();
    for property in parts {
        texts.push(part(properties, property)?);
    }
    Ok(texts.join(separator) + unit.suffix())
}

fn address_bits(properties: &dyn Properties, bits: String) -> Result<String, &Failure> {
    match properties.answer(&key::CL_DEVICE_ENDIAN_LITTLE) {
        Some(Ok(Value::Bool(true))) => Ok(bits + ", Little-Endian"),
        Some(Ok(Value::Bool(false))) => Ok(bits + ", Big-Endian"),
        Some(Err(failure)) => Err(failure),
        _ => Ok(bits),
    }
}

fn vector_widths<'a>(
    properties: &'a dyn Properties,
    property: &Property,
    preferred: &Value,
    native: &Key<u64>,
) -> Result<String, &'a Failure> {
    let preferred = raw::value(property, preferred);
    let widths = format!("{preferred:>8} / {:<8}", part(properties, native)?);
    if property.origin.is_none() {
        return Ok(widths);
    }
    Ok(format!("{widths} {}", origin(property.origin, properties)))
}

/// Warns if the loader is newer than it says, or older than a platform.
pub fn version_notes(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let Some(detected) = report.loader.detected_version else { return Ok(()) };
    let declared = report.loader.properties.as_ref().and_then(Properties::stated_version);
    let declared = declared.unwrap_or(detected);
    if declared < detected {
        let (declared, detected) = (declared.short(), detected.short());
        writeln!(out, "\tNOTE:\tyour OpenCL library declares to support OpenCL {declared},")?;
        writeln!(out, "\t\tbut it seems to support up to OpenCL {detected} too.")?;
    }
    let supported = detected.max(declared);
    let versions = report.platforms.iter().map(|platform| platform.properties.opencl_version());
    let newest = versions.max().unwrap_or(supported);
    if newest > supported {
        let (supported, newest) = (supported.short(), newest.short());
        writeln!(out, "\tNOTE:\tyour OpenCL library only supports OpenCL {supported},")?;
        writeln!(out, "\t\tbut some installed platforms support OpenCL {newest}.")?;
        writeln!(out, "\t\tPrograms using {newest} features may crash")?;
        writeln!(out, "\t\tor behave unexpectedly")?;
    }
    Ok(())
}
