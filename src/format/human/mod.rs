//! The human report's lines, laid out as the catalog says.

mod format_table;
pub(super) mod null_behavior;
mod value;

pub use value::{lines, number, rate, size};

use super::lines::{ELLIPSIS, LineWriter};
use super::raw;
use super::raw::foreign;
use crate::model::catalog::{
    Caption, Gap, Key, Layout, Origin, Owner, Predicate, Properties, Property, Unit, key,
};
use crate::model::report::{Report, Scope};
use crate::model::value::{Answer, Failure, Flags, Spelling, Value, hex};
use std::io::{self, Write};
use value::yes_or_no;

pub fn write(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    report: &Report,
) -> io::Result<()> {
    // An offline device, or one saved with `--prop`, has too little to say which features it lacks.
    let complete = [properties.owner().version(), properties.owner().extensions()]
        .iter()
        .all(|property| properties.answer(property).is_some());
    for property in properties.owner().properties() {
        let answer = properties.entry(property).map(|entry| &entry.answer);
        let applies = |caption: &Caption| match report.provenance.from_text {
            true => answer.is_some(),
            false => complete && (report.scope > Scope::Promised || caption.when.holds(properties)),
        };
        if let Some(heading) = property.heading.filter(applies) {
            lines.indented(heading.label, &origin(heading.origin, properties))?;
        }
        // Precisions that a device lacks keep their line.
        let always_named = complete
            && matches!(property.layout, Layout::Checklist(_))
            && property.origin.is_some_and(|o| o.first_only);
        match answer {
            None | Some(Err(Failure::Refused(_)) | Ok(Value::Flags(Flags { bits: 0, .. })))
                if always_named && !property.when.holds(properties) =>
            {
                lines.indented(property.label, &origin(property.origin, properties))?;
            }
            Some(answer) => row(lines, properties, property, answer)?,
            None => {}
        }
    }
    format_table::write(lines, properties, report.provenance.from_text)?;
    properties.unknown().iter().try_for_each(|(key, value)| lines.indented(key, &foreign(value)))
}

fn origin(origin: Option<&Origin>, properties: &dyn Properties) -> String {
    let Some(origin) = origin else { return String::new() };
    let holding =
        origin.sources.iter().filter(|(when, _)| when.holds(properties)).map(|(_, name)| *name);
    let names: Vec<_> = holding.take(if origin.first_only { 1 } else { usize::MAX }).collect();
    if names.is_empty() && properties.answer(properties.owner().extensions()).is_none() {
        // The extensions are not known, so neither is their absence.
        return String::new();
    }
    format!("({})", if names.is_empty() { origin.otherwise.into() } else { names.join(", ") })
}

fn row(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    property: &Property,
    answer: &Answer,
) -> io::Result<()> {
    let text = match (property.layout, answer) {
        (Layout::Hidden | Layout::FormatTable, _) => return Ok(()),
        (_, Err(failure)) => Err(failure),
        (Layout::Checklist(always), Ok(Value::Flags(flags))) => {
            lines.indented(property.label, &origin(property.origin, properties))?;
            for (index, term) in flags.vocabulary.terms.iter().enumerate() {
                let is_shown = Predicate::Bits(term.0).test(property, properties).is_some();
                if index < always && is_shown || flags.contains(term.0) {
                    lines.indented(
                        &format!("  {}", term.name(Spelling::Human)),
                        yes_or_no(flags.contains(term.0)),
                    )?;
                }
            }
            if flags.unknown_bits() != 0 {
                lines.indented("  Unknown bits", &hex(flags.unknown_bits()))?;
            }
            let footer = property.footer.filter(|footer| footer.when.holds(properties));
            return footer.map_or(Ok(()), |footer| lines.indented(footer.label, yes_or_no(true)));
        }
        (Layout::Line | Layout::Checklist(_), Ok(value)) => {
            return plain(lines, property, value, properties.gap(property));
        }
        (Layout::Joined(parts, separator), Ok(_)) => {
            joined(properties, parts, separator, property.unit)
        }
        (Layout::AddressBits, Ok(bits)) => address_bits(properties, raw::value(property, bits)),
        (Layout::NvidiaTopology, Ok(_)) => {
            let slot = part(properties, &key::CL_DEVICE_PCI_SLOT_ID_NV);
            match properties.nvidia_topology() {
                Some(address) => Ok(raw::value(property, &Value::Pci(address))),
                None if slot.is_ok() => return Ok(()),
                None => slot,
            }
        }
        (Layout::VectorWidths(native), Ok(preferred)) => {
            vector_widths(properties, property, preferred, native)
        }
    };
    lines.indented(property.label, &text.unwrap_or_else(ToString::to_string))
}

fn plain(
    lines: &mut LineWriter,
    property: &Property,
    value: &Value,
    gap: Option<Gap>,
) -> io::Result<()> {
    let mut texts = value::lines(property, value);
    let is_one_line =
        !matches!(value, Value::NamedVersions(_) | Value::FlagSets(_) | Value::QueueFamilies(_));
    match (gap, texts.last_mut()) {
        (None, _) => {}
        (Some(_), Some(last)) if is_one_line => last.push_str(ELLIPSIS),
        (Some(_), _) => texts.push(ELLIPSIS.trim().into()),
    }
    let lists_extensions =
        [&*key::CL_DEVICE_EXTENSIONS, &*key::CL_DEVICE_EXTENSIONS_WITH_VERSION].contains(&property);
    let nothing = if property.owner == Owner::Device && !lists_extensions { "(n/a)" } else { "" };
    lines.indented(property.label, texts.first().map_or(nothing, |first| first))?;
    texts.iter().skip(1).try_for_each(|text| lines.indented("", text))
}

/// One of the values that share a line, as raw text.
fn part<'a>(properties: &'a dyn Properties, property: &Property) -> Result<String, &'a Failure> {
    properties
        .answer(property)
        .map_or(Ok("?".into()), |answer| Ok(raw::value(property, answer.as_ref()?)))
}

fn joined<'a>(
    properties: &'a dyn Properties,
    parts: &[&Property],
    separator: &str,
    unit: Unit,
) -> Result<String, &'a Failure> {
    let texts =
        parts.iter().map(|property| part(properties, property)).collect::<Result<Vec<_>, _>>()?;
    Ok(texts.join(separator) + unit.suffix())
}

fn address_bits(properties: &dyn Properties, bits: String) -> Result<String, &Failure> {
    part(properties, &key::CL_DEVICE_ENDIAN_LITTLE)?;
    Ok(match properties.get(&key::CL_DEVICE_ENDIAN_LITTLE) {
        Some(true) => bits + ", Little-Endian",
        Some(false) => bits + ", Big-Endian",
        None => bits,
    })
}

fn vector_widths<'a>(
    properties: &'a dyn Properties,
    property: &Property,
    preferred: &Value,
    native: &Key<u64>,
) -> Result<String, &'a Failure> {
    let note = property.origin.map(|_| format!(" {}", origin(property.origin, properties)));
    let preferred = raw::value(property, preferred);
    Ok(format!("{preferred:>8} / {:<8}{}", part(properties, native)?, note.unwrap_or_default()))
}

/// Warns where the loader is older than it says, or than the platforms.
pub fn version_notes(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let Some(detected) = report.loader.detected_version else { return Ok(()) };
    let declared = report.loader.properties.as_ref().and_then(Properties::stated_version);
    if let Some(declared) = declared.filter(|&declared| declared < detected) {
        writeln!(
            out,
            "\tNOTE:\tyour OpenCL library declares to support OpenCL {},",
            declared.short()
        )?;
        writeln!(out, "\t\tbut it seems to support up to OpenCL {} too.", detected.short())?;
    }
    let supported = detected.max(declared.unwrap_or(detected));
    let newest = report.platforms.iter().map(|platform| platform.properties.opencl_version()).max();
    if let Some(newest) = newest.filter(|&newest| newest > supported).map(|newest| newest.short()) {
        writeln!(out, "\tNOTE:\tyour OpenCL library only supports OpenCL {},", supported.short())?;
        writeln!(out, "\t\tbut some installed platforms support OpenCL {newest}.")?;
        writeln!(
            out,
            "\t\tPrograms using {newest} features may crash\n\t\tor behave unexpectedly"
        )?;
    }
    Ok(())
}
