//! Tells from the other lines of a report whether a list of names is whole.

use super::record::Record;
use super::repair;
use crate::format::json::Wanted;
use crate::format::text::doubt::End;
use crate::format::text::parse::Statement;
use crate::format::text::syntax::extensions::{self, ends_in_stump};
use crate::format::text::syntax::labels::Dialect;
use crate::format::text::syntax::tokens::NOTHING;
use crate::model::catalog::{Gap, Owner, Properties, Property, When, key};
use crate::model::value::{NamedVersion, Typed, Value, ValueKind};
use std::collections::HashSet;

/// What the lists so far have shown.
#[derive(Default)]
pub struct Lists {
    /// The last platform's extensions, which its devices often have too.
    of_platform: String,
    /// The texts of those that were cut. A list with the same text met the same edge.
    cut: HashSet<String>,
}

/// The names in a versioned list, in either dialect.
fn versioned_names(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let words = text.split_ascii_whitespace().filter(|word| !word.starts_with(['0', '(']));
    words.map(|word| word.split_once(':').map_or(word, |(name, _)| name))
}

/// Whether the list is the start of one with these names, and stops before its end.
fn is_start_of<'a>(list: &str, mut names: impl Iterator<Item = &'a str>) -> bool {
    let mut words = Property::words(list).peekable();
    while let (Some(word), Some(name)) = (words.next(), names.next()) {
        if words.peek().is_none() {
            return name.starts_with(word) && (name != word || names.next().is_some());
        }
        if name != word {
            break;
        }
    }
    false
}

/// The extensions of which a condition needs one. It is empty if something else may meet it.
fn needed_extensions(when: &When) -> Vec<&'static str> {
    match *when {
        When::Extension(name) => vec![name],
        When::Any(parts) if parts.iter().all(|part| matches!(part, When::Extension(_))) => {
            parts.iter().flat_map(needed_extensions).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the record has an answer that is asked for only with an extension that the list lacks.
fn lacks_promised(record: &Record, list: &str) -> bool {
    // Only `-a` and `-A` show both, and they ask for everything, as AMD's program does.
    let has_both = record.find(&key::CL_DEVICE_QUEUE_PROPERTIES).is_some()
        && record.find(&key::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES).is_some();
    if has_both || record.dialect == Dialect::Amd {
        return false;
    }
    record.statements.iter().any(|statement| {
        let Some(property) = statement.property() else { return false };
        let has_answer = !statement.text.ends_with(NOTHING) && !statement.text.starts_with('<');
        let needed = needed_extensions(&property.when);
        has_answer
            && matches!(property.tried, When::Never)
            && !needed.is_empty()
            && !list.split_ascii_whitespace().any(|name| needed.contains(&name))
    })
}

impl Lists {
    /// Marks the lists that other lines contradict as cut.
    pub fn doubt(&mut self, record: &mut Record, wanted: Wanted) {
        for index in 0..record.statements.len() {
            let statement = &record.statements[index];
            let is_list = statement.label.kind() == Some(ValueKind::Words);
            // A platform's list may show that a device's is cut, so it counts even if not wanted.
            let matters =
                || statement.end == End::Open || repair::needs(statement.property(), wanted);
            if is_list && statement.end <= End::Open && matters() && self.is_cut(record, statement)
            {
                self.cut.insert(statement.text.to_string());
                let twin = statement.property().and_then(Property::with_versions);
                record.statements[index].doubt(End::PerhapsCut);
                // If the twin is the widest line, it has met the same edge.
                for other in &mut record.statements {
                    if other.property() == twin && other.end == End::Open {
                        other.doubt(End::PerhapsCut);
                    }
                }
            }
        }
        if let Some(list) = record.find(&key::CL_PLATFORM_EXTENSIONS) {
            self.of_platform = list.text.to_string();
        }
    }

    fn is_cut(&self, record: &Record, statement: &Statement) -> bool {
        let (Some(property), list) = (statement.property(), &*statement.text) else { return false };
        let is_open = statement.end == End::Open;
        if let Some(twin) = property.with_versions().and_then(|twin| record.find(twin)) {
            let names = versioned_names(&twin.text);
            if twin.end <= End::Open && names.clone().next_back() == list.rsplit([' ', ';']).next()
            {
                return false;
            }
            // Drivers do give lists that differ, but not so.
            if ends_in_stump(list, names.clone()) || is_open && is_start_of(list, names) {
                return true;
            }
            if twin.end <= End::Open {
                return false;
            }
        }
        if property != property.owner.extensions() {
            return false;
        }
        let of_platform = self.of_platform.split_ascii_whitespace();
        let is_of_device = property.owner == Owner::Device;
        let stops_short = || {
            lacks_promised(record, list) || is_of_device && is_start_of(list, of_platform.clone())
        };
        is_open && stops_short()
            || ends_in_stump(list, extensions::known().chain(of_platform.clone()))
    }

    /// Settles the two lists of extensions, once the whole run is read. They have the same names,
    /// so the plain one shows whether the other is whole. Returns whether either lacks some.
    pub fn settle(&self, properties: &mut dyn Properties, is_damaged: bool) -> bool {
        let plain = properties.owner().extensions();
        let Some(versioned) = plain.with_versions() else { return false };
        let Some(list) = properties.value(plain).and_then(str::within) else {
            return properties.gap(versioned).is_some();
        };
        if self.cut.contains(list) {
            let start = list.rsplit_once(' ').map_or("", |(start, _)| start);
            properties.insert_partial(plain, Value::Text(start.into()), Gap::Rest);
            return true;
        }
        let Some(with_versions) = properties.shown(versioned).cloned() else { return false };
        let count = <[NamedVersion]>::within(&with_versions).unwrap_or_default().len();
        let is_in_doubt = is_damaged || properties.gap(versioned).is_some();
        let is_short = is_in_doubt && count < list.split_ascii_whitespace().count();
        if is_short {
            properties.insert_partial(versioned, with_versions, Gap::Rest);
        } else {
            properties.insert(versioned, Ok(with_versions));
        }
        is_short
    }
}
