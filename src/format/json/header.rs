//! The `clinfo` key of a JSON report, which holds all that the original's keys have no place for.

use super::entries::{Entries, Whole, damaged, foreign, parse};
use crate::model::catalog::{Gap, UnknownKeys};
use crate::model::report::{Asked, Problem, Report, Scope, Writer};
use crate::model::sorting::StableSort;
use crate::model::value::Value;
use crate::model::{Error, ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Goes up only when an older release would misread the file.
const FORMAT: u64 = 1;

/// A field that has its default is left out of the file.
#[derive(Default, Serialize)]
pub struct Header {
    format: u64,
    version: String,
    pub problems: Vec<Problem>,
    /// The first release did not record it.
    pub asked: Option<AskedKeys>,
    #[serde(skip_serializing_if = "is_default")]
    pub source: Writer,
    #[serde(skip_serializing_if = "is_default")]
    pub from_text: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub cut_short: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Scope,
    #[serde(skip_serializing_if = "is_default")]
    pub null_platform: bool,
    /// The detected version of a loader that has no `icd_loader` key to hold it.
    #[serde(skip_serializing_if = "is_default")]
    pub loader_version: Option<String>,
    /// With `-d`: where each saved platform and device stood.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selection: Vec<Selected>,
    /// Some lists are JSON objects, whose order a tool that sorts keys destroys. For each, by its
    /// JSON pointer: the true position of every entry, taken in the order of their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub order: BTreeMap<String, Vec<Whole>>,
    /// By JSON pointer: the values and lists of which a text report showed only a part.
    #[serde(skip_serializing_if = "is_default")]
    pub gaps: BTreeMap<String, Gap>,
    #[serde(flatten)]
    pub unknown: UnknownKeys,
}

/// `"all"`, or a list of keys.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum AskedKeys {
    Word(String),
    Keys(Vec<String>),
}

/// A platform of a report saved with `-d`, and the indices that it and its devices had.
#[derive(Serialize, Deserialize)]
pub struct Selected {
    pub platform: Whole,
    pub name: Option<String>,
    pub suffix: Option<String>,
    pub device_count: Whole,
    pub devices: Vec<Whole>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Header {
    pub fn of(report: &Report, asked: &Asked) -> Header {
        let provenance = &report.provenance;
        Header {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            problems: report.problems.clone(),
            asked: Some(match asked {
                Asked::All => AskedKeys::Word("all".into()),
                Asked::Only(keys) => AskedKeys::Keys(keys.iter().map(|&key| key.into()).collect()),
            }),
            source: provenance.writer,
            from_text: provenance.from_text,
            cut_short: provenance.is_cut_short,
            scope: report.scope,
            null_platform: report.has_null_platform,
            loader_version: report.loader.detected_version.map(|version| version.short()),
            unknown: provenance.unknown.clone(),
            ..Header::default()
        }
    }

    /// Looks at the format before anything else, since a newer one may differ anywhere.
    pub fn read(raw: &RawValue) -> Result<Header> {
        let fields = &mut parse(raw).map_err(|error| damaged(error).at("the \"clinfo\" key"))?;
        let format = field(fields, "format").map_or(0, |Whole(format)| format);
        let version: String = field(fields, "version").unwrap_or_default();
        if format == 0 {
            return Err(damaged("the \"clinfo\" key has no format version"));
        }
        if format > FORMAT {
            let writer = if version.is_empty() {
                "a later clinfo-rs"
            } else {
                &format!("clinfo-rs {version}")
            };
            let message = format!(
                "report format {format}, written by {writer}; \
                 this release reads format {FORMAT}, so upgrade it"
            );
            return Err(Error::new(ErrorKind::NewerFormat, message));
        }
        Ok(Header {
            format,
            version,
            problems: field(fields, "problems")?,
            asked: field(fields, "asked")?,
            source: field(fields, "source")?,
            from_text: field(fields, "from_text")?,
            cut_short: field(fields, "cut_short")?,
            scope: field(fields, "scope")?,
            null_platform: field(fields, "null_platform")?,
            loader_version: field(fields, "loader_version")?,
            selection: field(fields, "selection")?,
            order: field(fields, "order")?,
            gaps: field(fields, "gaps")?,
            unknown: unknown_keys(fields)?,
        })
    }

    /// `None` if it does not say, or says it in a later release's word.
    pub fn asked(&self) -> Option<Asked> {
        match self.asked.as_ref()? {
            AskedKeys::Word(word) if word == "all" => Some(Asked::All),
            AskedKeys::Word(_) => None,
            AskedKeys::Keys(keys) => Some(Asked::keys(keys.iter().map(String::as_str))),
        }
    }
}

/// Takes a field out, or gives the default for one that is not there.
fn field<T: DeserializeOwned + Default>(fields: &mut Entries, name: &str) -> Result<T> {
    let Some(raw) = fields.take(name) else { return Ok(T::default()) };
    parse(raw).map_err(|error| damaged(error).at(format_args!("\"{name}\" in the \"clinfo\" key")))
}

/// The fields that are left once ours have been taken out.
fn unknown_keys(fields: &Entries) -> Result<UnknownKeys> {
    let mut unknown = UnknownKeys::default();
    for (key, raw) in &fields.0 {
        unknown.insert(key.to_string(), foreign(key, raw)?);
    }
    Ok(unknown)
}

/// What `Header::order` holds for a value, unless its names are in order anyway.
pub fn order_of(value: &Value) -> Option<Vec<Whole>> {
    let names: Vec<&str> = match value {
        Value::NamedVersions(list) => list.iter().map(|named| named.name.as_str()).collect(),
        Value::QueueFamilies(list) => list.iter().map(|family| family.name.as_str()).collect(),
        _ => return None,
    };
    let mut positions: Vec<usize> = (0..names.len()).collect();
    positions.stable_sort_by_key(|&position| names[position]);
    if positions.is_sorted() {
        return None;
    }
    Some(positions.into_iter().map(Whole::from).collect())
}
