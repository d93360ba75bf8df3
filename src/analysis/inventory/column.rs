//! The columns: their names, the properties that they need, and the cell that each gives a row.

use super::card::CardField;
use super::same_as::Repeats;
use super::source::RowSource;
use super::{Cell, InventoryFormat};
use crate::analysis::requirement::{Attribute, CheckSubject, Requirement, parse};
use crate::model::catalog::{Owner, Properties, Property, key, normalise};
use crate::model::plan::Plan;
use crate::model::text::{nearest, suggest};
use strum::VariantArray;

/// What one column shows. Two columns are equal if their keys are.
#[derive(Clone)]
pub enum Column {
    Host,
    /// The device's `P:D`.
    Id,
    /// The device's name for people, with its model if that differs.
    Title,
    /// Just the number of `CL_DEVICE_VERSION`.
    OpenclVersion,
    /// Where an earlier platform lists the same hardware.
    SameAs,
    /// A property, or the PCI address.
    Attribute(Attribute),
    /// Whether the device has an extension or an OpenCL C feature.
    Extension(Requirement),
    /// A fact of the card, with `--cards`.
    Card(CardField),
    /// The number of rows in a group.
    Count,
    /// The hosts of a group.
    Hosts,
}

impl PartialEq for Column {
    fn eq(&self, other: &Column) -> bool {
        self.key() == other.key()
    }
}

impl Column {
    fn of(property: &'static Property) -> Column {
        Column::Attribute(Attribute::Property(property))
    }

    /// The default columns in their order, each with its short heading.
    fn defaults_with_headings() -> [(Column, &'static str); 10] {
        [
            (Column::Id, "P:D"),
            (Column::of(&key::CL_DEVICE_TYPE), "TYPE"),
            (Column::of(&key::CL_DEVICE_NAME), "NAME"),
            (Column::of(&key::CL_PLATFORM_NAME), "PLATFORM"),
            (Column::of(&key::CL_DRIVER_VERSION), "DRIVER"),
            (Column::OpenclVersion, "OPENCL"),
            (Column::of(&key::CL_DEVICE_MAX_COMPUTE_UNITS), "CUS"),
            (Column::of(&key::CL_DEVICE_GLOBAL_MEM_SIZE), "MEMORY"),
            (Column::Attribute(Attribute::PciAddress), "PCI"),
            (Column::SameAs, "SAME-AS"),
        ]
    }

    pub fn device_defaults(format: InventoryFormat) -> Vec<Column> {
        let mut columns = Vec::new();
        for (column, _) in Column::defaults_with_headings() {
            let is_name = column == Column::of(&key::CL_DEVICE_NAME);
            columns.push(if is_name && format.is_for_people() { Column::Title } else { column });
        }
        // In the metrics, another label would end the series that users already have.
        if !format.is_for_people() && format != InventoryFormat::Prometheus {
            columns.push(Column::Attribute(Attribute::Model));
        }
        columns
    }

    pub fn card_defaults() -> Vec<Column> {
        let fields = CardField::VARIANTS.iter().copied();
        fields.filter(|field| field.is_default()).map(Column::Card).collect()
    }

    /// A column for each figure of `bench`.
    pub fn measured() -> impl Iterator<Item = Column> {
        Owner::Device.properties().filter(|property| property.is_measured()).map(Column::of)
    }

    /// The column that a name in `--columns` or `--sort` stands for.
    pub fn find(typed: &str, lists_cards: bool) -> Result<Column, String> {
        match CardField::find(typed) {
            Some(field) if lists_cards => return Ok(Column::Card(field)),
            Some(field) => reject_card_column(field)?,
            None => {}
        }
        let name = normalise(typed);
        match name.as_str() {
            "" => Err("a column's name cannot be empty".into()),
            "host" => Ok(Column::Host),
            "id" | "p:d" => Ok(Column::Id),
            "opencl" | "opencl-version" => Ok(Column::OpenclVersion),
            "same-as" => Ok(Column::SameAs),
            _ if parse::is_extension(&name) => match parse::one(&name.replace('-', "_")) {
                Ok(requirement) => Ok(Column::Extension(requirement)),
                Err(error) => Err(error.to_string()),
            },
            _ => match Attribute::find(typed) {
                Ok(attribute) => Ok(Column::Attribute(attribute)),
                Err(error) => Err(suggest_column(typed, &name, lists_cards).unwrap_or(error)),
            },
        }
    }

    /// Its name in CSV, JSON and metrics.
    pub fn key(&self) -> String {
        match self {
            Column::Host => "host".into(),
            Column::Id => "id".into(),
            Column::Title => "name".into(),
            Column::Card(field) => field.key().into(),
            Column::OpenclVersion => "opencl_version".into(),
            Column::SameAs => "same_as".into(),
            Column::Attribute(attribute) => attribute.name().replace('-', "_"),
            Column::Extension(requirement) => requirement.to_string(),
            Column::Count => "count".into(),
            Column::Hosts => "hosts".into(),
        }
    }

    /// Its name in a table and in Markdown.
    pub fn heading(&self) -> String {
        for (column, heading) in Column::defaults_with_headings() {
            if column == *self {
                return heading.into();
            }
        }
        match self {
            Column::Extension(_) => self.key(),
            _ => normalise(&self.key()).to_uppercase(),
        }
    }

    pub fn property(&self) -> Option<&'static Property> {
        if let Column::Attribute(attribute) = self { Some(attribute.property()) } else { None }
    }

    pub fn requirement(&self) -> Option<&Requirement> {
        if let Column::Extension(requirement) = self { Some(requirement) } else { None }
    }

    pub fn card_field(&self) -> Option<CardField> {
        if let Column::Card(field) = self { Some(*field) } else { None }
    }

    /// Whether it differs between equal devices or cards, as their places do.
    pub fn is_individual(&self) -> bool {
        match self {
            Column::Id | Column::SameAs | Column::Attribute(Attribute::PciAddress) => true,
            Column::Card(field) => field.is_individual(),
            _ => false,
        }
    }

    /// Asks for the properties that its cells are made from.
    pub fn add_to(&self, plan: &mut Plan) {
        match self {
            Column::Attribute(attribute) => attribute.add_to(plan),
            Column::Extension(requirement) => {
                for attribute in requirement.attributes() {
                    attribute.add_to(plan);
                }
            }
            Column::Title => Attribute::Model.add_to(plan),
            Column::OpenclVersion => plan.add(&key::CL_DEVICE_VERSION),
            Column::SameAs => Repeats::add_to(plan),
            Column::Host | Column::Id | Column::Card(_) | Column::Count | Column::Hosts => {}
        }
    }

    /// Its cell for one row. In the row of a card, a device's column shows the first device.
    pub(super) fn cell(
        &self,
        row: &mut RowSource,
        repeats: &Repeats,
        format: InventoryFormat,
    ) -> Cell {
        match (self, row.card, row.devices.first_mut()) {
            (Column::Host, ..) => Cell::of_text(row.host),
            (Column::Card(field), Some(card), _) => field.cell(card, format),
            (_, _, Some(subject)) => self.device_cell(subject, repeats, format),
            _ => Cell::Missing,
        }
    }

    fn device_cell(
        &self,
        subject: &mut CheckSubject,
        repeats: &Repeats,
        format: InventoryFormat,
    ) -> Cell {
        let device = subject.at;
        match self {
            Column::Title if device.device.board().is_some() => {
                Cell::Text(device.device.title().into())
            }
            Column::Title => Column::of(&key::CL_DEVICE_NAME).device_cell(subject, repeats, format),
            Column::Id => Cell::of_text(Some(device.id)),
            Column::OpenclVersion => {
                Cell::of_text(device.properties().stated_version().map(|version| version.short()))
            }
            Column::SameAs => Cell::of_text(repeats.same_as(device.id)),
            Column::Attribute(attribute) => match attribute.entry(device) {
                Some(entry) => Cell::of(attribute.property(), &entry, format),
                None => Cell::Missing,
            },
            Column::Extension(requirement) => match requirement.test_subject(subject) {
                None => Cell::Missing,
                Some(is_listed) if !format.is_for_people() => Cell::Bool(is_listed),
                Some(true) => Cell::Text("Yes".into()),
                Some(false) => Cell::Text("No".into()),
            },
            // The last two are filled in when rows are merged.
            Column::Host | Column::Card(_) | Column::Count | Column::Hosts => Cell::Missing,
        }
    }
}

/// Fails for a card's column that a device does not have too, since `--cards` was not given.
pub fn reject_card_column(field: CardField) -> Result<(), String> {
    match Attribute::find(field.key()) {
        Ok(_) => Ok(()),
        Err(_) => Err(format!("{} is a column of cards; add --cards", field.key())),
    }
}

/// The names of columns that are not those of properties, as people type them.
pub fn own_column_names(lists_cards: bool) -> Vec<String> {
    let mut own =
        vec!["host", "opencl-version", "pci-address", "same-as", "memory", "driver", "model"];
    if lists_cards {
        own.extend(CardField::VARIANTS.iter().map(|field| field.key()));
    }
    own.into_iter().map(normalise).collect()
}

/// The error for a name that is close to one of inventory's own columns or to an extension, which
/// the search for a property would not suggest. `name` is `typed`, normalised.
fn suggest_column(typed: &str, name: &str, lists_cards: bool) -> Option<String> {
    let mut near = nearest(name, own_column_names(lists_cards).into_iter());
    near.truncate(1);
    near.retain(|column| strsim::osa_distance(name, column) <= 2);
    for meant in parse::meant_by(name) {
        if parse::is_extension(&meant) {
            near.push(meant);
        }
    }
    if near.is_empty() {
        return None;
    }
    Some(format!("no column is named '{typed}'{}", suggest(near)))
}
