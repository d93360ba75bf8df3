//! What `explain` can explain, gathered from the catalog, the glossary, lint, doctor and package.

use crate::analysis::lint;
use crate::analysis::requirement::names;
use crate::doctor::FindingKind;
use crate::model::catalog::glossary::{self, ErrorEntry, ExtensionEntry};
use crate::model::catalog::{self, Layout, Owner, Property, ValueSource, When, normalise};
use crate::package::PackageFault;

/// Something that has a name and a meaning. A rule of lint is held by its id.
#[derive(Clone, Copy)]
pub enum ExplainTopic {
    Property(&'static Property),
    Extension(ExtensionEntry),
    Error(ErrorEntry),
    Rule(&'static str),
    Finding(FindingKind),
    PackageFinding(PackageFault),
}

/// The form in which names are compared. Spaces, `-` and `_` are all the same, and so are upper and
/// lower case.
fn comparable(name: &str) -> String {
    normalise(name.trim()).replace(' ', "-")
}

/// The error code in a text such as `-30`, or a report's `<CL_INVALID_VALUE: error -30>`. A program
/// that prints a code as unsigned gives `4294967266` or `0xffffffe2`.
pub fn error_code(typed: &str) -> Option<i32> {
    // Web pages have a minus sign that is not the hyphen.
    let typed = typed.to_lowercase().replace('\u{2212}', "-");
    let after_label = typed.rsplit_once("error").map_or(&*typed, |(_, rest)| rest);
    let number = after_label.trim_matches([' ', ':', '=', '(', ')', '>', '.', ',']);
    let code = match number.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok()? as i32,
        None => number.parse().or(number.parse::<u32>().map(|bits| bits as i32)).ok()?,
    };
    if code <= 0 { Some(code) } else { None }
}

impl ExplainTopic {
    pub fn all() -> impl Iterator<Item = ExplainTopic> {
        let findings = FindingKind::ALL.iter().copied().map(ExplainTopic::Finding);
        // An id that both commands have means the same in each.
        let is_new = |fault: &PackageFault| fault.id().parse::<FindingKind>().is_err();
        let of_package = PackageFault::ALL.iter().copied().filter(is_new);
        catalog::all()
            .map(ExplainTopic::Property)
            .chain(glossary::extensions().map(ExplainTopic::Extension))
            .chain(glossary::errors().map(ExplainTopic::Error))
            .chain(lint::rule_ids().map(ExplainTopic::Rule))
            .chain(findings)
            .chain(of_package.map(ExplainTopic::PackageFinding))
    }

    pub fn name(self) -> &'static str {
        match self {
            ExplainTopic::Property(property) => property.name,
            ExplainTopic::Extension(extension) => extension.name,
            ExplainTopic::Error(error) => error.name,
            ExplainTopic::Rule(id) => id,
            ExplainTopic::Finding(kind) => kind.id(),
            ExplainTopic::PackageFinding(fault) => fault.id(),
        }
    }

    /// The name that completions and hints offer.
    pub fn short_name(self) -> String {
        match self {
            ExplainTopic::Property(property) => catalog::short_name(property),
            _ => self.name().into(),
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            ExplainTopic::Property(property) => match property.owner {
                Owner::Platform => "platform property",
                Owner::Device => "device property",
                Owner::Loader => "loader property",
            },
            ExplainTopic::Extension(extension) if extension.is_feature() => "OpenCL C feature",
            ExplainTopic::Extension(_) => "extension",
            ExplainTopic::Error(_) => "error code",
            ExplainTopic::Rule(_) => "lint rule",
            ExplainTopic::Finding(_) => "doctor finding",
            ExplainTopic::PackageFinding(_) => "package finding",
        }
    }

    /// Whether what was typed is one of its names, in full.
    pub fn is_named(self, typed: &str) -> bool {
        let own_names = match self {
            ExplainTopic::Property(property) => property_names(property),
            ExplainTopic::Error(error) if error_code(typed) == Some(error.code) => return true,
            // Bindings for other languages leave out the prefix.
            ExplainTopic::Error(error) => {
                vec![error.name.into(), error.name.trim_start_matches("CL_").into()]
            }
            _ => vec![self.name().into()],
        };
        let typed = comparable(typed);
        own_names.iter().any(|name| comparable(name) == typed)
    }

    /// Whether what was typed is a part of its name or of its label.
    pub fn has_in_name(self, typed: &str) -> bool {
        let typed = comparable(typed);
        let has_typed = |name: &str| comparable(name).contains(&typed);
        match self {
            ExplainTopic::Property(property) => {
                has_typed(property.name) || label(property).is_some_and(has_typed)
            }
            // People leave out the sign of a code.
            ExplainTopic::Error(error) => has_typed(error.name) || typed.parse() == Ok(-error.code),
            _ => has_typed(self.name()),
        }
    }

    /// What it means.
    pub fn sentences(self) -> Vec<String> {
        match self {
            ExplainTopic::Property(property) => vec![property.meaning().into()],
            ExplainTopic::Extension(extension) => vec![extension.meaning.into()],
            ExplainTopic::Error(error) => vec![error.meaning.into()],
            ExplainTopic::Rule(id) => lint::describe_rule(id).unwrap_or_default(),
            ExplainTopic::Finding(kind) => vec![kind.explanation().into()],
            ExplainTopic::PackageFinding(fault) => vec![fault.explanation().into()],
        }
    }

    /// The table below its meaning, as the label and the text of each line. The label is empty if
    /// the line goes on from the one before.
    pub fn details(self) -> Vec<(&'static str, String)> {
        match self {
            ExplainTopic::Property(property) => property_details(property),
            ExplainTopic::Extension(extension) => extension_details(extension),
            ExplainTopic::Error(error) => vec![("Code", error.code.to_string())],
            _ => Vec::new(),
        }
    }
}

fn property_names(property: &'static Property) -> Vec<String> {
    let mut own_names = names::of_property(property);
    own_names.extend(property.names().map(String::from));
    own_names.extend(id(property));
    // A label of one word, such as `SVM` or `Global`, means something only under its heading.
    if let Some(label) = label(property).filter(|label| label.contains(' ')) {
        own_names.push(label.into());
    }
    own_names
}

fn extension_details(extension: ExtensionEntry) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    if !extension.core_since.is_empty() {
        lines.push(("Core in", format!("OpenCL {}", extension.core_since)));
    }
    let queries = extension.queries();
    if queries.is_empty() {
        lines.push(("Queries", "none of a platform or device".into()));
    }
    for (index, query) in queries.into_iter().enumerate() {
        let label = if index == 0 { "Queries" } else { "" };
        lines.push((label, query.name.into()));
    }
    lines
}

fn property_details(property: &'static Property) -> Vec<(&'static str, String)> {
    let mut lines = vec![
        ("Also", property.alias.unwrap_or_default().into()),
        ("Label", label(property).unwrap_or_default().into()),
        ("Id", id(property).unwrap_or_default()),
        ("Type", property.kind.description().into()),
        ("Unit", printing_row(property).unit.name().unwrap_or_default().into()),
        ("Needs", needs(property)),
        ("In check", names::of_property(property).join(", ")),
        ("Values", names::of_values(property).join(", ")),
    ];
    lines.retain(|(_, text)| !text.is_empty());
    for (index, (rule, least)) in lint::minimums(property).into_iter().enumerate() {
        let label = if index == 0 { "Minimum" } else { "" };
        lines.push((label, format!("{least} [{rule}]")));
    }
    lines
}

/// The label of the property's line in the human report, if it has a line.
fn label(property: &'static Property) -> Option<&'static str> {
    let row = printing_row(property);
    match row.layout {
        Layout::Hidden | Layout::FormatTable => None,
        _ => Some(row.label.trim()),
    }
}

/// The catalog's row that has the label and the unit of the property's line. That is another row
/// if several properties share the line.
fn printing_row(property: &'static Property) -> &'static Property {
    for row in property.owner.properties() {
        if matches!(row.layout, Layout::Joined(parts, _) if parts.contains(&property)) {
            return row;
        }
    }
    property
}

/// The number of the query, if it is one of an info function.
fn id(property: &Property) -> Option<String> {
    let ValueSource::Info(id) = property.source else { return None };
    Some(format!("0x{id:04X}"))
}

/// What it takes for a report to have the property.
fn needs(property: &Property) -> String {
    match (property.source, property.when) {
        (ValueSource::Measured, _) => "a measurement by `clinfo bench`".into(),
        (ValueSource::Formats(..), when) => format!("{when}; asked only with --image-formats"),
        _ if property.owner == Owner::Loader => "a loader that says who it is".into(),
        (_, When::Always) => "OpenCL 1.0".into(),
        (_, When::Never) => "nothing promises it; asked with -a or -A".into(),
        (_, when) => when.to_string(),
    }
}
