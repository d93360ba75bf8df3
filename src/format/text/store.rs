//! Turns a statement into the properties that it shows: the inverse of the catalog's layouts.

use super::format_table;
use super::labels::{Dialect, Label};
use super::statement::{Ending, Statement, before_mark};
use super::sure::{ends_clearly, whole_lines, whole_words};
use super::tokens::{NOTHING, leading_number};
use super::value;
use crate::model::catalog::{self, Entry, Gap, Layout, Properties, Property, Unit, key};
use crate::model::value::vocabulary::FP_CONFIG;
use crate::model::value::{Failure, Flags, Value, ValueKind, Vocabulary};

#[derive(Clone, Copy, PartialEq)]
pub enum StoreOutcome {
    Read,
    /// The text has lost a part of the value.
    Cut,
    NotUnderstood,
}

/// The original's raw report follows the first bits of the floating-point atomics with this.
const GARBLED_BITS: &str = "CL_UNKNOWN_FP_ATOMIC";

pub fn store(statement: &Statement, properties: &mut dyn Properties) -> StoreOutcome {
    let Some(property) = statement.property() else {
        let is_whole = statement.last_is_whole()
            && format_table::store(&statement.text, properties) == Some(true);
        return if is_whole { StoreOutcome::Read } else { StoreOutcome::Cut };
    };
    let layout = match (statement.dialect, property.layout) {
        (Dialect::Human, layout) | (Dialect::Amd, layout @ Layout::Checklist(_)) => layout,
        _ => Layout::Line,
    };
    if let Some(failure) = Failure::parse(&statement.text) {
        store_failure(property, layout, &statement.text, failure, properties);
        return StoreOutcome::Read;
    }
    // People point at the line that matters.
    let has_arrow = !statement.has_several_lines()
        && (statement.text.contains('<') || statement.text.contains('←'));
    let text = ["<--", "<==", "<<<", "←"].iter().fold(&*statement.text, |text, arrow| {
        let before = has_arrow.then(|| text.split_once(arrow)).flatten();
        before.map_or(text, |(value, _)| value.trim_ascii_end())
    });
    let (text, ending) = match before_mark(text) {
        Some((kept, ending)) if ending > statement.ending => (kept, ending),
        Some((kept, _)) => (kept, statement.ending),
        None => (text, statement.ending),
    };
    let stored = match (layout, property.kind) {
        (Layout::Checklist(_), ValueKind::Flags(vocabulary)) => {
            return checklist(property, vocabulary, statement, properties);
        }
        _ if property.unit == Unit::Dimensions
            && statement.dialect != Dialect::Raw
            && !text.contains('x') =>
        {
            work_item_sizes(statement, properties).map(|()| Ending::Whole)
        }
        (Layout::Line | Layout::Checklist(_), _) => {
            plain(property, statement, text, ending, properties)
        }
        _ if ending == Ending::MidWord && !ends_clearly(property, text) => None,
        _ => shared_line(property, text, properties).map(|()| Ending::Whole),
    };
    match stored {
        Some(Ending::Whole | Ending::Interrupted) => StoreOutcome::Read,
        None if ending == Ending::Whole => StoreOutcome::NotUnderstood,
        _ => StoreOutcome::Cut,
    }
}

/// Where several queries share a line, only the original says which of them failed.
fn store_failure(
    property: &Property,
    layout: Layout,
    text: &str,
    failure: Failure,
    properties: &mut dyn Properties,
) {
    let failed = match layout {
        Layout::Line | Layout::Checklist(_) | Layout::FormatTable => Some(property),
        _ => {
            text.split(' ').find_map(catalog::by_name).filter(|named| named.owner == property.owner)
        }
    };
    failed.into_iter().for_each(|failed| properties.insert(failed, Err(failure.clone())));
}

fn plain(
    property: &Property,
    statement: &Statement,
    text: &str,
    ending: Ending,
    properties: &mut dyn Properties,
) -> Option<Ending> {
    let is_error = text.starts_with('<') && !text.starts_with("<unknown");
    let has_bits = matches!(property.kind, ValueKind::Flags(_));
    let (text, ending) = match has_bits.then(|| text.split_once(GARBLED_BITS)).flatten() {
        _ if is_error => return None,
        Some((start, _)) => (start.into(), Ending::Interrupted),
        None if statement.has_several_lines() => whole_lines(property, text, ending),
        None => whole_words(property, text, ending)?,
    };
    if ending != Ending::Whole && text.is_empty() {
        return Some(ending);
    }
    let value = match (statement.dialect, property.unit) {
        (Dialect::Human, Unit::BitRanges) if text == NOTHING => Value::Number(0),
        (Dialect::Human, Unit::BitRanges) => Value::Number(value::bit_ranges(&text)?),
        _ => value::read(property, &text)?,
    };
    let gap = match (&value, property.layout) {
        (Value::Flags(flags), _) if ending != Ending::Whole => Some(Gap::Bits(!flags.bits)),
        _ if ending != Ending::Whole => Some(Gap::Rest),
        // Of a floating-point configuration, the original's raw report has only the bits of its
        // checklist. A report that has any other is not the original's.
        (Value::Flags(flags), Layout::Checklist(count)) if *flags.vocabulary == FP_CONFIG => {
            let others = u64::MAX << count;
            (flags.bits & others == 0).then_some(Gap::Bits(others))
        }
        _ => None,
    };
    properties.set(property, Some(Entry { answer: Ok(value), gap }));
    Some(ending)
}

fn checklist(
    property: &Property,
    vocabulary: &'static Vocabulary,
    statement: &Statement,
    properties: &mut dyn Properties,
) -> StoreOutcome {
    let (mut bits, mut shown) = (0, 0);
    for &(label, text) in &statement.parts {
        if let Label::Bit(name) = label {
            // A bit that comes again is under a heading that was lost. So are the local
            // floating-point atomics, which the original names like the global ones.
            let mut others = vocabulary.terms.iter().filter(|term| term.0 & shown == 0);
            let found = others.find(|term| term.1 == name || term.2 == name);
            let Some((term, is_set)) = found.zip(value::truth(text)) else { break };
            shown |= term.0;
            bits |= if is_set { term.0 } else { 0 };
        } else if let Some((others, "")) =
            leading_number(text).filter(|_| statement.last_is_whole())
        {
            bits |= others;
            shown |= Flags { bits: u64::MAX, vocabulary }.unknown_bits();
        }
    }
    if shown != 0 {
        let gap = (shown != u64::MAX).then_some(Gap::Bits(!shown));
        properties.set(
            property,
            Some(Entry { answer: Ok(Value::Flags(Flags { bits, vocabulary })), gap }),
        );
    }
    let is_heading = statement.text.is_empty() || statement.text.starts_with('(');
    if is_heading || shown != 0 { StoreOutcome::Read } else { StoreOutcome::NotUnderstood }
}

fn work_item_sizes(statement: &Statement, properties: &mut dyn Properties) -> Option<()> {
    let mut sizes = vec![statement.text.parse().ok()?];
    for &(label, text) in &statement.parts {
        sizes.push(text.parse().ok().filter(|_| label == Label::Dimension(sizes.len()))?);
    }
    let dimensions = properties.value(&key::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    let is_whole = dimensions.is_none_or(|count| *count == Value::Number(sizes.len() as u64));
    (is_whole && sizes.len() >= 3 && statement.last_is_whole())
        .then(|| properties.insert(&key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Ok(Value::Numbers(sizes))))
}

/// A line with the values of several queries. `?` stands for one that its writer did not know.
fn shared_line(
    property: &'static Property,
    text: &str,
    properties: &mut dyn Properties,
) -> Option<()> {
    let parts: Vec<(&Property, &str)> = match property.layout {
        Layout::Joined(parts, separator) => {
            let texts: Vec<_> = text.splitn(parts.len(), separator).collect();
            (texts.len() == parts.len()).then(|| parts.iter().copied().zip(texts).collect())?
        }
        Layout::VectorWidths(native) => {
            let (preferred, rest) = text.split_once('/')?;
            vec![(property, preferred), (native, rest)]
        }
        Layout::AddressBits => match text.split_once(',') {
            Some((bits, order)) => vec![(property, bits), (&key::CL_DEVICE_ENDIAN_LITTLE, order)],
            None => vec![(property, text)],
        },
        Layout::NvidiaTopology => return nvidia_topology(text, properties),
        _ => return None,
    };
    let known = parts.into_iter().filter(|(_, text)| !text.trim_ascii().starts_with('?'));
    let values = known.map(|(part, text)| {
        let with_unit = || value::number(property.unit, text.trim_ascii()).map(Value::Number);
        Some((part, value::read(part, text.trim_ascii()).or_else(with_unit)?))
    });
    for (part, value) in values.collect::<Option<Vec<_>>>()? {
        properties.insert(part, Ok(value));
    }
    Some(())
}

fn nvidia_topology(text: &str, properties: &mut dyn Properties) -> Option<()> {
    if text == NOTHING {
        return Some(());
    }
    let address = value::address(text).filter(|address| address.function < 8)?;
    let mut insert = |key: &Property, number| properties.insert(key, Ok(Value::Number(number)));
    insert(&key::CL_DEVICE_PCI_BUS_ID_NV, address.bus.into());
    insert(
        &key::CL_DEVICE_PCI_SLOT_ID_NV,
        u64::from(address.device) << 3 | u64::from(address.function),
    );
    if text.matches(':').count() == 2 {
        insert(&key::CL_DEVICE_PCI_DOMAIN_ID_NV, address.domain.into());
    }
    Some(())
}
