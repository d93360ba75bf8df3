//! The columns: their names, what they need, and their cells.

use super::{Cell, InventoryFormat};
use crate::analysis::requirement::cards::Cards;
use crate::analysis::requirement::{Attribute, Requirement, Subject, parse};
use crate::model::catalog::{Owner, Properties, Property, key, normalise};
use crate::model::plan::Plan;
use crate::model::text::{nearest, suggest};

#[derive(Clone)]
pub enum Column {
    Host,
    Id,
    /// Just the number of `CL_DEVICE_VERSION`.
    OpenclVersion,
    /// Where an earlier platform lists the same hardware.
    SameAs,
    Attribute(Attribute),
    /// Whether the device has an extension or an OpenCL C feature.
    Extension(Requirement),
    /// These two belong to a group of rows.
    Count,
    Hosts,
}

impl PartialEq for Column {
    fn eq(&self, other: &Column) -> bool {
        self.key() == other.key()
    }
}

fn of(property: &'static Property) -> Column {
    Column::Attribute(Attribute::Property(property))
}

impl Column {
    fn headed() -> [(Column, &'static str); 10] {
        [
            (Column::Id, "P:D"),
            (of(&key::CL_DEVICE_TYPE), "TYPE"),
            (of(&key::CL_DEVICE_NAME), "NAME"),
            (of(&key::CL_PLATFORM_NAME), "PLATFORM"),
            (of(&key::CL_DRIVER_VERSION), "DRIVER"),
            (Column::OpenclVersion, "OPENCL"),
            (of(&key::CL_DEVICE_MAX_COMPUTE_UNITS), "CUS"),
            (of(&key::CL_DEVICE_GLOBAL_MEM_SIZE), "MEMORY"),
            (Column::Attribute(Attribute::PciAddress), "PCI"),
            (Column::SameAs, "SAME-AS"),
        ]
    }

    pub fn defaults() -> Vec<Column> {
        Column::headed().map(|(column, _)| column).into()
    }

    pub fn measured() -> impl Iterator<Item = Column> {
        Owner::Device.properties().filter(|property| property.is_measured()).map(of)
    }

    pub fn find(typed: &str) -> Result<Column, String> {
        Ok(match normalise(typed).as_str() {
            "" => return Err("a column's name cannot be empty".into()),
            "host" => Column::Host,
            "id" | "p:d" => Column::Id,
            "opencl" | "opencl-version" => Column::OpenclVersion,
            "same-as" => Column::SameAs,
            name if parse::is_extension(name) => Column::Extension(
                parse::one(&name.replace('-', "_")).map_err(|error| error.to_string())?,
            ),
            name => Column::Attribute(Attribute::find(typed).map_err(|error| {
                let own = ["host", "opencl-version", "pci-address", "same-as", "memory", "driver"];
                let mut near = nearest(name, own.into_iter().map(Into::into));
                near.truncate(1);
                near.retain(|own| strsim::osa_distance(name, own) <= 2);
                near.extend(
                    parse::meant_by(name).into_iter().filter(|one| parse::is_extension(one)),
                );
                if near.is_empty() {
                    error
                } else {
                    format!("no column is named '{typed}'{}", suggest(near))
                }
            })?),
        })
    }

    /// Its name in CSV, JSON and metrics.
    pub fn key(&self) -> String {
        match self {
            Column::Host => "host".into(),
            Column::Id => "id".into(),
            Column::OpenclVersion => "opencl_version".into(),
            Column::SameAs => "same_as".into(),
            Column::Attribute(attribute) => attribute.name().replace('-', "_"),
            Column::Extension(requirement) => requirement.to_string(),
            Column::Count => "count".into(),
            Column::Hosts => "hosts".into(),
        }
    }

    pub fn heading(&self) -> String {
        match Column::headed().into_iter().find(|(column, _)| column == self) {
            Some((_, heading)) => heading.into(),
            None if self.requirement().is_some() => self.key(),
            None => normalise(&self.key()).to_uppercase(),
        }
    }

    pub fn property(&self) -> Option<&'static Property> {
        if let Column::Attribute(attribute) = self { Some(attribute.property()) } else { None }
    }

    pub fn requirement(&self) -> Option<&Requirement> {
        if let Column::Extension(requirement) = self { Some(requirement) } else { None }
    }

    pub fn is_place(&self) -> bool {
        matches!(self, Column::Id | Column::SameAs | Column::Attribute(Attribute::PciAddress))
    }

    pub fn add_to(&self, plan: &mut Plan) {
        match self {
            Column::Attribute(attribute) => attribute.add_to(plan),
            Column::Extension(listed) => listed.attributes().for_each(|list| list.add_to(plan)),
            Column::OpenclVersion => plan.add(&key::CL_DEVICE_VERSION),
            Column::SameAs => Cards::add_to(plan),
            Column::Host | Column::Id | Column::Count | Column::Hosts => {}
        }
    }

    pub(super) fn cell(
        &self,
        subject: &mut Subject,
        cards: &Cards,
        format: InventoryFormat,
    ) -> Cell {
        let at = subject.at;
        match self {
            Column::Host => Cell::of_text(subject.host),
            Column::Id => Cell::of_text(Some(at.id)),
            Column::OpenclVersion => {
                Cell::of_text(at.properties().stated_version().map(|version| version.short()))
            }
            Column::SameAs => Cell::of_text(cards.same_as(at.id)),
            Column::Attribute(attribute) => match attribute.entry(at) {
                Some(entry) => Cell::of(attribute.property(), &entry, format),
                None => Cell::Missing,
            },
            Column::Extension(listed) => match listed.test_subject(subject) {
                Some(is_listed) if !format.is_for_people() => Cell::Bool(is_listed),
                is_listed => {
                    Cell::of_text(is_listed.map(|is_listed| if is_listed { "Yes" } else { "No" }))
                }
            },
            Column::Count | Column::Hosts => Cell::Missing,
        }
    }
}
