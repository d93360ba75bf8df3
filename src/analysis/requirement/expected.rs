//! What a requirement expects of a value, and whether a value has it. `operand` reads it from text.

use super::attribute::Attribute;
use super::operator::Operator;
use super::release::Release;
use super::subject::SearchCache;
use crate::model::catalog::{Gap, Predicate, Unit, normalise};
use crate::model::value::{NamedVersion, PciAddress, Value};

/// The operator and the value of a requirement. People type these, so unlike a [`Predicate`], a
/// name matches in any case, and a version is compared only as far as it is typed.
#[derive(Clone)]
pub enum Expected {
    /// A boolean, bits, or a member whose exact name we know.
    Predicate(Predicate),
    /// A member of a list that drivers fill with their own names.
    Listed(String),
    /// The version of one such member.
    Revision(String, Operator, Release),
    /// The whole text, in lower case.
    Text(String),
    /// A part of the value as a report prints it, in lower case.
    Fragment(String),
    Number(Operator, u64),
    /// One number for each dimension.
    Dimensions(Operator, Vec<u64>),
    /// A version, or the one that a text states.
    Release(Operator, Release),
    Pci(PciAddress),
}

impl Expected {
    /// `None` if the answer lies in the `gap`, or the value is not of the form that it should be.
    pub fn test(
        &self,
        attribute: Attribute,
        value: &Value,
        gap: Option<Gap>,
        cache: &mut SearchCache,
    ) -> Option<bool> {
        let property = attribute.property();
        let is_whole = gap.is_none();
        match (self, value) {
            (Self::Predicate(predicate), _) => predicate.test_value(property, value, gap),
            (Self::Listed(name), _) => {
                // A queue family's capability is typed as `family:capability`.
                let may_be_left_out = value.lacks_capabilities() && name.contains(':');
                let is_listed = cache.names(attribute, value).contains_key(&normalise(name));
                Predicate::found(is_listed, is_whole && !may_be_left_out)
            }
            (Self::Revision(name, operator, wanted), _) => {
                match cache.names(attribute, value).get(&normalise(name)) {
                    Some(&version) => Some(Release::from(version?).satisfies(*operator, wanted)),
                    None => Predicate::found(false, is_whole),
                }
            }
            (Self::Fragment(part), _) => {
                let lines = cache.spellings(attribute, value);
                let is_found = lines.iter().any(|line| line.contains(part));
                Predicate::found(is_found, is_whole && !value.lacks_capabilities())
            }
            (Self::Text(wanted), Value::Text(text)) => {
                let shown = text.trim().to_lowercase();
                let matches = if is_whole { *wanted == shown } else { wanted.starts_with(&shown) };
                true_so_far(matches, is_whole)
            }
            (Self::Number(operator, wanted), Value::Number(number)) if is_whole => {
                Some(operator.accepts(number.cmp(wanted)))
            }
            (Self::Number(operator, wanted), Value::Numbers(numbers)) => {
                test_numbers(numbers, property.unit, *operator, *wanted, is_whole)
            }
            (Self::Dimensions(operator, wanted), Value::Numbers(sizes)) => {
                test_dimensions(sizes, *operator, wanted, is_whole)
            }
            (Self::Release(operator, wanted), Value::Text(text)) => {
                // The last word of a text that is cut short may have lost digits.
                let text = if is_whole { text } else { text.rsplit_once(' ')?.0 };
                Some(Release::stated_in(property, text)?.satisfies(*operator, wanted))
            }
            (Self::Release(operator, wanted), Value::Version(version)) => {
                Some(Release::from(*version).satisfies(*operator, wanted))
            }
            (Self::Release(operator, wanted), Value::NamedVersions(entries)) => {
                test_versions(entries, *operator, wanted, is_whole)
            }
            (Self::Pci(wanted), Value::Pci(address)) if is_whole => Some(address == wanted),
            _ => None,
        }
    }
}

/// The result of a test that every part of a value must pass. A part that is not shown could still
/// fail it, so a yes counts only if the value is whole.
fn true_so_far(has_passed: bool, is_whole: bool) -> Option<bool> {
    if has_passed && !is_whole { None } else { Some(has_passed) }
}

/// `=` looks for the number in the list. `<` and the like must hold for each number.
fn test_numbers(
    numbers: &[u64],
    unit: Unit,
    operator: Operator,
    wanted: u64,
    is_whole: bool,
) -> Option<bool> {
    let accepts = |number: &u64| operator.accepts(number.cmp(&wanted));
    if unit == Unit::Kibibytes {
        // AMD gives the free memory as the total and then the largest block. The total is meant.
        numbers.first().map(accepts)
    } else if operator.is_ordering() && !numbers.is_empty() {
        true_so_far(numbers.iter().all(accepts), is_whole)
    } else {
        Predicate::found(numbers.contains(&wanted), is_whole)
    }
}

/// Each size is compared with the wanted one for its dimension. Only `=` forbids more dimensions.
fn test_dimensions(
    sizes: &[u64],
    operator: Operator,
    wanted: &[u64],
    is_whole: bool,
) -> Option<bool> {
    if !sizes.iter().zip(wanted).all(|(size, wanted)| operator.accepts(size.cmp(wanted))) {
        Some(false)
    } else if operator.is_ordering() {
        Predicate::found(sizes.len() >= wanted.len(), is_whole)
    } else if is_whole {
        Some(sizes.len() == wanted.len())
    } else {
        None
    }
}

/// `=` looks for the version in the list. `<` and the like are about the newest version.
fn test_versions(
    entries: &[NamedVersion],
    operator: Operator,
    wanted: &Release,
    is_whole: bool,
) -> Option<bool> {
    let accepts = |entry: &NamedVersion| Release::from(entry.version).satisfies(operator, wanted);
    if matches!(operator, Operator::Less | Operator::AtMost) && !entries.is_empty() {
        true_so_far(entries.iter().all(accepts), is_whole)
    } else {
        Predicate::found(entries.iter().any(accepts), is_whole)
    }
}
