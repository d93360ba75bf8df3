//! The conditions in the catalog's rows, such as "OpenCL 2.0 or cl_amd_svm". They say when a query
//! is worth asking.

use super::{Key, Owner, Predicate, Properties, Property, key, short_name};
use crate::model::value::{Flags, Spelling, ValueKind, Version};
use std::fmt;

/// A condition on a platform or device. It joins [`Predicate`]s with "and" and "or", in a form that
/// can be written as a constant.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    Never,
    /// The OpenCL version is this one or a later one.
    Since(Version),
    /// The OpenCL version is older than this one.
    Before(Version),
    /// The extension is listed.
    Extension(&'static str),
    /// The device has this revision of the extension, or a later one.
    Revision(&'static str, Version),
    /// The answer is true, or not zero.
    Set(&'static Property),
    /// The answer has all of these bits.
    Has(&'static Key<Flags>, u64),
    All(&'static [When]),
    Any(&'static [When]),
}

impl When {
    /// The property that a simple condition reads, and the test of it. `Before` has the test of
    /// `Since`, which the caller inverts.
    fn predicate(&self, owner: Owner) -> Option<(&'static Property, Predicate)> {
        Some(match *self {
            When::Since(version) | When::Before(version) => {
                (owner.version(), Predicate::States(version))
            }
            When::Extension(name) => (owner.extensions(), Predicate::Member(name.into())),
            When::Revision(name, least) => {
                (&key::CL_DEVICE_EXTENSIONS_WITH_VERSION, Predicate::Revision(name.into(), least))
            }
            When::Set(property) => (property, Predicate::Set),
            When::Has(key, mask) => (key, Predicate::Bits(mask)),
            When::Always | When::Never | When::All(_) | When::Any(_) => return None,
        })
    }

    /// Whether the condition is true, or `None` if the report does not tell.
    pub fn test(&self, properties: &dyn Properties) -> Option<bool> {
        match *self {
            When::Always => Some(true),
            When::Never => Some(false),
            When::All(parts) => Predicate::all(parts.iter().map(|part| part.test(properties))),
            When::Any(parts) => Predicate::any(parts.iter().map(|part| part.test(properties))),
            When::Before(version) => When::Since(version).test(properties).map(|since| !since),
            _ => {
                let (property, predicate) = self.predicate(properties.owner())?;
                predicate.test(property, properties)
            }
        }
    }

    /// Like `test`, for a caller that must decide. A feature that the report does not show counts
    /// as absent, and an unknown version as the oldest.
    pub fn holds(&self, properties: &dyn Properties) -> bool {
        match *self {
            When::Before(version) => !When::Since(version).holds(properties),
            When::All(parts) => parts.iter().all(|part| part.holds(properties)),
            When::Any(parts) => parts.iter().any(|part| part.holds(properties)),
            _ => self.test(properties) == Some(true),
        }
    }

    /// Whether this extension is among its parts.
    pub fn names_extension(&self, extension: &str) -> bool {
        match *self {
            When::Extension(name) | When::Revision(name, _) => name == extension,
            When::All(parts) | When::Any(parts) => {
                parts.iter().any(|part| part.names_extension(extension))
            }
            _ => false,
        }
    }

    /// The properties that it reads.
    pub fn inputs(&self, owner: Owner) -> Vec<&'static Property> {
        if let When::All(parts) | When::Any(parts) = *self {
            return parts.iter().flat_map(|part| part.inputs(owner)).collect();
        }
        match self.predicate(owner) {
            Some((property, _)) => vec![property],
            None => Vec::new(),
        }
    }
}

/// In words, with the names that requirements take: `OpenCL 2.0 or cl_amd_svm`.
impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            When::Always | When::Never => f.write_str("nothing"),
            When::Since(version) => write!(f, "OpenCL {}", version.short()),
            When::Before(version) => write!(f, "an OpenCL before {}", version.short()),
            When::Extension(name) => f.write_str(name),
            When::Revision(name, least) => write!(f, "{name}>={least}"),
            When::Set(property) => f.write_str(&short_name(property)),
            When::Has(key, bits) => match key.kind {
                ValueKind::Flags(vocabulary) => {
                    f.write_str(&vocabulary.name(bits, Spelling::Symbol))
                }
                _ => f.write_str(&short_name(key)),
            },
            When::All(parts) => f.write_str(&join(self, parts, " and ")),
            When::Any(parts) => f.write_str(&join(self, parts, " or ")),
        }
    }
}

/// Joins the parts of `whole`. An "or" within an "and" goes in parentheses, and so does the reverse.
fn join(whole: &When, parts: &[When], word: &str) -> String {
    let mut texts = Vec::new();
    for part in parts {
        texts.push(match (whole, part) {
            (When::All(_), When::Any(_)) | (When::Any(_), When::All(_)) => format!("({part})"),
            _ => part.to_string(),
        });
    }
    texts.join(word)
}
