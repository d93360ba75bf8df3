//! Tells from the other lines of a report whether a list of names is whole.

use super::record::Record;
use super::repair;
use crate::format::json::Wanted;
use crate::format::text::doubt::End;
use crate::format::text::parse::Statement;
use crate::format::text::syntax::extensions::{self, ends_in_stump, is_unfinished};
use crate::format::text::syntax::labels::Dialect;
use crate::format::text::syntax::tokens::NOTHING;
use crate::model::catalog::{Gap, Owner, Properties, Property, When, key};
use crate::model::value::{NamedVersion, Typed, ValueKind};

/// What the lists so far have shown.
#[derive(Default)]
pub struct Lists {
    /// The last platform's extensions, which its devices often have too.
    of_platform: String,
    /// The greatest width at which one was cut, or may have been.
    pub cut_width: usize,
}

/// The names in a versioned list, in either dialect.
fn versioned_names(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let words = text.split_ascii_whitespace().filter(|word| !word.starts_with(['0', '(']));
    words.map(|word| word.split_once(':').map_or(word, |(name, _)| name))
}

type Names<'a, 'i> = &'i mut dyn Iterator<Item = &'a str>;

/// Whether the words are the start of these names, and stop before their end.
fn is_start_of(words: Names, names: Names) -> bool {
    let mut words = words.peekable();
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

/// Whether nothing but an extension meets the condition.
fn needs_extension(when: &When) -> bool {
    matches!(when, When::Extension(_))
        || matches!(when, When::Any(parts) if parts.iter().all(needs_extension))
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
        has_answer
            && matches!(property.tried, When::Never)
            && needs_extension(&property.when)
            && !list.split_ascii_whitespace().any(|name| property.when.names_extension(name))
    })
}

impl Lists {
    /// Marks the lists that other lines contradict as cut.
    pub fn doubt(&mut self, record: &mut Record, wanted: Wanted) {
        for index in 0..record.statements.len() {
            let statement = &record.statements[index];
            // The widest list may show an edge, so it counts even if not wanted.
            let matters =
                || statement.end == End::Open || repair::needs(statement.property(), wanted);
            match statement.label.kind() {
                Some(ValueKind::NamedVersions) if record.dialect == Dialect::Human => {
                    // The versions stand in a column far to the right, which an edge takes first.
                    let lacks_version = statement.text.ends_with(|last| !")>".contains(last));
                    if lacks_version && statement.end <= End::Open {
                        self.cut_width = usize::MAX;
                    }
                }
                Some(ValueKind::Words | ValueKind::NamedVersions)
                    if statement.end <= End::Open
                        && matters()
                        && self.is_cut(record, statement) =>
                {
                    self.cut_width = self.cut_width.max(statement.line.1.len());
                    record.statements[index].doubt(End::PerhapsCut);
                }
                _ => {}
            }
        }
        if let Some(list) = record.find(&key::CL_PLATFORM_EXTENSIONS) {
            self.of_platform = list.text.to_string();
        }
    }

    fn is_cut(&self, record: &Record, statement: &Statement) -> bool {
        let (Some(property), list) = (statement.property(), &*statement.text) else { return false };
        let (is_open, plain) = (statement.end == End::Open, property.owner.extensions());
        let is_start_of_all =
            |names: Names| is_open && is_start_of(&mut Property::words(list), names);
        if plain.with_versions() == Some(property) {
            let names = record.find(plain).map_or("", |plain| &plain.text);
            let has_last = versioned_names(list).next_back() == names.rsplit(' ').next();
            return is_open
                && !has_last
                && is_start_of(&mut versioned_names(list), &mut Property::words(names));
        }
        if let Some(twin) = property.with_versions().and_then(|twin| record.find(twin)) {
            let names = versioned_names(&twin.text);
            if twin.end <= End::Open && names.clone().next_back() == list.rsplit([' ', ';']).next()
            {
                return false;
            }
            // Drivers do give lists that differ, but not so.
            if ends_in_stump(list, names.clone()) || is_start_of_all(&mut names.clone()) {
                return true;
            }
            if twin.end <= End::Open {
                return false;
            }
        }
        if property != plain {
            return false;
        }
        let of_platform = self.of_platform.split_ascii_whitespace();
        let ends_unfinished = list.rsplit_once(' ').is_some_and(|(_, last)| is_unfinished(last));
        is_open && (ends_unfinished || lacks_promised(record, list))
            || property.owner == Owner::Device && is_start_of_all(&mut of_platform.clone())
            || ends_in_stump(list, extensions::known().chain(of_platform.clone()))
    }
}

/// Settles the two lists of extensions, once the whole run is read. They have the same names, so the
/// plain one shows whether the other is whole. Returns whether either lacks some.
pub fn settle(properties: &mut dyn Properties, is_damaged: bool) -> bool {
    let plain = properties.owner().extensions();
    let Some(versioned) = plain.with_versions() else { return false };
    let Some(list) = properties.value(plain).and_then(str::within) else {
        return properties.gap(versioned).is_some();
    };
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
