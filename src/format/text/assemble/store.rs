//! Turns a statement into the properties that it shows: the inverse of the catalog's layouts.

use crate::format::text::doubt::{self, End, Sure};
use crate::format::text::parse::Statement;
use crate::format::text::syntax::labels::{Dialect, Label};
use crate::format::text::syntax::tokens::{NOTHING, leading_number};
use crate::format::text::syntax::{format_table, marks, members, value};
use crate::model::catalog::{self, Entry, Gap, Layout, Properties, Property, Unit, key};
use crate::model::value::vocabulary::FP_CONFIG;
use crate::model::value::{Failure, Flags, Value, ValueKind, Vocabulary};

/// How much of a statement was stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Whole,
    /// The text has lost a part of the value, or all of it.
    Part,
    NotUnderstood,
}

/// The original's raw report follows the first bits of the floating-point atomics with this.
const GARBLED_BITS: &str = "CL_UNKNOWN_FP_ATOMIC";

pub fn store(dialect: Dialect, statement: &Statement, properties: &mut dyn Properties) -> Stored {
    let (text, end) = (&*statement.text, statement.end);
    let Some(property) = statement.property() else {
        let is_whole =
            end != End::PerhapsCut && format_table::store(text, properties) == Some(true);
        return if is_whole { Stored::Whole } else { Stored::Part };
    };
    let layout = match (dialect, property.layout) {
        (Dialect::Human, layout) | (Dialect::Amd, layout @ Layout::Checklist(_)) => layout,
        _ => Layout::Line,
    };
    if let Some(failure) = Failure::parse(text) {
        store_failure(property, layout, text, failure, properties);
        return Stored::Whole;
    }
    let text = marks::before_remark(text);
    let has_sizes_below =
        property.unit == Unit::Dimensions && dialect != Dialect::Raw && !text.contains('x');
    let stored = match (layout, property.kind) {
        (Layout::Checklist(count), ValueKind::Flags(vocabulary)) => {
            checklist(property, vocabulary, count, statement, properties)
        }
        _ if has_sizes_below => work_item_sizes(statement, properties),
        _ if text.starts_with('<') && !text.starts_with("<unknown") => None,
        (Layout::Line | Layout::Checklist(_), _) => plain(dialect, statement, text, properties),
        _ => shared_line(property, text, end, properties),
    };
    stored.unwrap_or(if end <= End::Open { Stored::NotUnderstood } else { Stored::Part })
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
    dialect: Dialect,
    statement: &Statement,
    text: &str,
    properties: &mut dyn Properties,
) -> Option<Stored> {
    let property = statement.property()?;
    let has_bits = matches!(property.kind, ValueKind::Flags(_));
    let before_garbled = if has_bits { text.split_once(GARBLED_BITS) } else { None };
    let Sure { text, is_whole } = match before_garbled {
        Some((start, _)) => Sure { text: start.into(), is_whole: false },
        None if members::has_several_lines(dialect, statement.label) => {
            doubt::sure_lines(property, text, statement.end)
        }
        None => doubt::sure_part(dialect, property, text, statement.end)?,
    };
    let stored = if is_whole || before_garbled.is_some() { Stored::Whole } else { Stored::Part };
    if !is_whole && text.is_empty() {
        return Some(stored);
    }
    let value = match (dialect, property.unit) {
        (Dialect::Human, Unit::BitRanges) if text == NOTHING => Value::Number(0),
        (Dialect::Human, Unit::BitRanges) => Value::Number(value::bit_ranges(&text)?),
        _ => value::read(property, &text)?,
    };
    let gap = match (&value, property.layout) {
        (Value::Flags(flags), _) if !is_whole => Some(Gap::Bits(!flags.bits)),
        _ if !is_whole => Some(Gap::Rest),
        // Of a floating-point configuration, the original's raw report has only the bits of its
        // checklist. A report that has any other is not the original's.
        (Value::Flags(flags), Layout::Checklist(count)) if *flags.vocabulary == FP_CONFIG => {
            let others = u64::MAX << count;
            if flags.bits & others == 0 { Some(Gap::Bits(others)) } else { None }
        }
        _ => None,
    };
    properties.set(property, Some(Entry { answer: Ok(value), gap }));
    Some(stored)
}

fn checklist(
    property: &Property,
    vocabulary: &'static Vocabulary,
    always_shown: usize,
    statement: &Statement,
    properties: &mut dyn Properties,
) -> Option<Stored> {
    let (mut bits, mut shown) = (0, 0);
    for &(label, text) in &statement.parts {
        if let Label::Bit(name) = label {
            // A bit that comes again is under a heading that was lost. So are the local
            // floating-point atomics, which the original names like the global ones.
            let mut others = vocabulary.terms.iter().filter(|term| term.0 & shown == 0);
            let found = others.find(|term| term.1 == name || term.2 == name);
            let Some((term, is_set)) = found.zip(value::truth(text)) else { break };
            // After `grep`, a bit for which this heading has no line may be of a later one.
            let is_its = vocabulary.terms.iter().take(always_shown).any(|own| own.0 == term.0)
                || shown.count_ones() as usize >= always_shown;
            if !is_its {
                break;
            }
            shown |= term.0;
            bits |= if is_set { term.0 } else { 0 };
        } else if let (Some((others, "")), End::Whole | End::Open) =
            (leading_number(text), statement.end)
        {
            bits |= others;
            shown |= Flags { bits: u64::MAX, vocabulary }.unknown_bits();
        }
    }
    if shown != 0 {
        let gap = if shown == u64::MAX { None } else { Some(Gap::Bits(!shown)) };
        let answer = Ok(Value::Flags(Flags { bits, vocabulary }));
        properties.set(property, Some(Entry { answer, gap }));
    }
    let is_heading = statement.text.is_empty() || statement.text.starts_with('(');
    if is_heading || shown != 0 { Some(Stored::Whole) } else { None }
}

fn work_item_sizes(statement: &Statement, properties: &mut dyn Properties) -> Option<Stored> {
    let mut sizes = vec![statement.text.parse().ok()?];
    for &(label, text) in &statement.parts {
        if label != Label::Dimension(sizes.len()) {
            return None;
        }
        sizes.push(text.parse().ok()?);
    }
    let dimensions = properties.value(&key::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    let is_whole = dimensions.is_none_or(|count| *count == Value::Number(sizes.len() as u64));
    if !is_whole || sizes.len() < 3 || statement.end == End::PerhapsCut {
        return None;
    }
    properties.insert(&key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Ok(Value::Numbers(sizes)));
    Some(Stored::Whole)
}

/// A line with the values of several queries. `?` stands for one that its writer did not know.
fn shared_line(
    property: &'static Property,
    text: &str,
    end: End,
    properties: &mut dyn Properties,
) -> Option<Stored> {
    let mut parts: Vec<(&Property, &str)> = match property.layout {
        Layout::Joined(parts, separator) => {
            let texts: Vec<_> = text.splitn(parts.len(), separator).collect();
            if texts.len() < parts.len() {
                return None;
            }
            parts.iter().copied().zip(texts).collect()
        }
        Layout::VectorWidths(native) => {
            let (preferred, rest) = text.split_once('/')?;
            vec![(property, preferred), (native, rest)]
        }
        Layout::AddressBits => match text.split_once(',') {
            Some((bits, order)) => vec![(property, bits), (&key::CL_DEVICE_ENDIAN_LITTLE, order)],
            None => vec![(property, text)],
        },
        Layout::NvidiaTopology => return nvidia_topology(text, properties).map(|()| Stored::Whole),
        _ => return None,
    };
    let &(last, last_text) = parts.last()?;
    let is_whole = doubt::ends_by_itself(last, last_text.trim_ascii(), end);
    if !is_whole {
        parts.pop();
    }
    let known = parts.into_iter().filter(|(_, text)| !text.trim_ascii().starts_with('?'));
    let values = known.map(|(part, text)| {
        let with_unit = || value::number(property.unit, text.trim_ascii()).map(Value::Number);
        Some((part, value::read(part, text.trim_ascii()).or_else(with_unit)?))
    });
    for (part, value) in values.collect::<Option<Vec<_>>>()? {
        properties.insert(part, Ok(value));
    }
    Some(if is_whole { Stored::Whole } else { Stored::Part })
}

fn nvidia_topology(text: &str, properties: &mut dyn Properties) -> Option<()> {
    if text == NOTHING {
        return Some(());
    }
    let address = value::address(text).filter(|address| address.function < 8)?;
    let mut insert = |key: &Property, number| properties.insert(key, Ok(Value::Number(number)));
    insert(&key::CL_DEVICE_PCI_BUS_ID_NV, address.bus.into());
    let slot = u64::from(address.device) << 3 | u64::from(address.function);
    insert(&key::CL_DEVICE_PCI_SLOT_ID_NV, slot);
    if text.matches(':').count() == 2 {
        insert(&key::CL_DEVICE_PCI_DOMAIN_ID_NV, address.domain.into());
    }
    Some(())
}
