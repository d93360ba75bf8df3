//! What `explain` can explain, gathered from the catalog, from lint, doctor and package.

use crate::analysis::lint;
use crate::analysis::requirement::names;
use crate::doctor::FindingKind;
use crate::model::catalog::{self, Layout, Owner, Property, ValueSource, When, normalise};
use crate::package::PackageFault;

/// A property, a rule of lint by its id, or a finding of doctor or of package.
#[derive(Clone, Copy)]
pub enum ExplainTopic {
    Property(&'static Property),
    Rule(&'static str),
    Finding(FindingKind),
    PackageFinding(PackageFault),
}

/// The form in which names are compared. Spaces, `-` and `_` are all the same, and so are upper and
/// lower case.
fn comparable(name: &str) -> String {
    normalise(name.trim()).replace(' ', "-")
}

impl ExplainTopic {
    pub fn all() -> impl Iterator<Item = ExplainTopic> {
        let findings = FindingKind::ALL.iter().copied().map(ExplainTopic::Finding);
        // An id that both commands have means the same in each.
        let is_new = |fault: &PackageFault| fault.id().parse::<FindingKind>().is_err();
        let of_package = PackageFault::ALL.iter().copied().filter(is_new);
        catalog::all()
            .map(ExplainTopic::Property)
            .chain(lint::rule_ids().map(ExplainTopic::Rule))
            .chain(findings)
            .chain(of_package.map(ExplainTopic::PackageFinding))
    }

    pub fn name(self) -> &'static str {
        match self {
            ExplainTopic::Property(property) => property.name,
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
            ExplainTopic::Rule(_) => "lint rule",
            ExplainTopic::Finding(_) => "doctor finding",
            ExplainTopic::PackageFinding(_) => "package finding",
        }
    }

    /// Whether what was typed is one of its names, in full.
    pub fn is_named(self, typed: &str) -> bool {
        let typed = comparable(typed);
        let ExplainTopic::Property(property) = self else { return typed == self.name() };
        let mut own_names = names::of_property(property);
        own_names.extend(property.names().map(String::from));
        own_names.extend(id(property));
        // A label of one word, such as `SVM` or `Global`, means something only under its heading.
        if let Some(label) = label(property).filter(|label| label.contains(' ')) {
            own_names.push(label.into());
        }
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
            _ => has_typed(self.name()),
        }
    }

    /// What it means.
    pub fn sentences(self) -> Vec<String> {
        match self {
            ExplainTopic::Property(property) => vec![property.meaning().into()],
            ExplainTopic::Rule(id) => lint::describe_rule(id).unwrap_or_default(),
            ExplainTopic::Finding(kind) => vec![kind.explanation().into()],
            ExplainTopic::PackageFinding(fault) => vec![fault.explanation().into()],
        }
    }
}

/// The table below a property's meaning, as the label and the text of each line. The label is empty
/// if the line goes on from the one before.
pub fn details(property: &'static Property) -> Vec<(&'static str, String)> {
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
