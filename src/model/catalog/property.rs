//! One row of the catalog.

use super::{Caption, Layout, Origin, Owner, Properties, Unit, When};
use crate::model::value::ValueKind;
use std::marker::PhantomData;
use std::ops::Deref;

/// Where a property's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueSource {
    /// The owner's info function, with this id.
    Info(u32),
    /// Known only by building a kernel.
    Kernel,
    /// `clGetSupportedImageFormats`, for this image type and these memory flags.
    Formats(u32, u64),
    /// Found by `bench`, and by no other command.
    Measured,
}

/// All that we know about one query. Each is a static, so properties are compared by address.
pub struct Property {
    /// The key in raw and JSON output.
    pub name: &'static str,
    meaning: &'static str,
    /// The query's other name in the OpenCL registry, such as the one without `_KHR`.
    pub alias: Option<&'static str>,
    pub owner: Owner,
    /// Its place among the rows of its owner.
    pub(super) index: usize,
    pub source: ValueSource,
    pub kind: ValueKind,
    /// Its label in the human report.
    pub label: &'static str,
    pub unit: Unit,
    /// When the driver has promised an answer.
    pub when: When,
    /// When to ask without a promise, and show the answer if there is one.
    pub tried: When,
    /// It changes by itself, so `diff` passes over it.
    pub volatile: bool,
    /// AMD's offline devices, which are only compilation targets, have it too.
    pub offline: bool,
    pub layout: Layout,
    /// The remark after its value that says where the feature comes from.
    pub origin: Option<&'static Origin>,
    /// A heading above the row.
    pub heading: Option<Caption>,
    /// A `Yes` line below the row.
    pub footer: Option<Caption>,
}

/// A property together with the Rust type of its value. The statics in `key` are of this type.
pub struct Key<T: ?Sized> {
    pub property: Property,
    read_as: PhantomData<fn() -> Box<T>>,
}

impl<T: ?Sized> Key<T> {
    pub(super) const fn new(property: Property) -> Key<T> {
        Key { property, read_as: PhantomData }
    }
}

impl<T: ?Sized> Deref for Key<T> {
    type Target = Property;

    fn deref(&self) -> &Property {
        &self.property
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Property) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A row calls `new`, and then one of the other methods for each of its modifiers. Each of those
/// sets the field of its name.
impl Property {
    pub(super) const fn new(
        name: &'static str,
        meaning: &'static str,
        (owner, index): (Owner, usize),
        id: u32,
        kind: ValueKind,
        label: &'static str,
    ) -> Property {
        Property {
            name,
            meaning,
            alias: None,
            owner,
            index,
            source: ValueSource::Info(id),
            kind,
            label,
            unit: Unit::None,
            when: When::Always,
            tried: When::Never,
            volatile: false,
            offline: false,
            layout: if label.is_empty() { Layout::Hidden } else { Layout::Line },
            origin: None,
            heading: None,
            footer: None,
        }
    }

    pub(super) const fn alias(self, alias: &'static str) -> Property {
        Property { alias: Some(alias), ..self }
    }

    pub(super) const fn source(self, source: ValueSource) -> Property {
        Property { source, ..self }
    }

    pub(super) const fn unit(self, unit: Unit) -> Property {
        Property { unit, ..self }
    }

    pub(super) const fn when(self, when: When) -> Property {
        Property { when, ..self }
    }

    /// Short for `when(Extension(name))`.
    pub(super) const fn extension(self, name: &'static str) -> Property {
        self.when(When::Extension(name))
    }

    pub(super) const fn tried(self, tried: When) -> Property {
        Property { tried, ..self }
    }

    pub(super) const fn volatile(self) -> Property {
        Property { volatile: true, ..self }
    }

    pub(super) const fn offline(self) -> Property {
        Property { offline: true, ..self }
    }

    pub(super) const fn layout(self, layout: Layout) -> Property {
        Property { layout, ..self }
    }

    pub(super) const fn origin(self, origin: &'static Origin) -> Property {
        Property { origin: Some(origin), ..self }
    }

    pub(super) const fn heading(
        self,
        label: &'static str,
        when: When,
        origin: Option<&'static Origin>,
    ) -> Property {
        Property { heading: Some(Caption { label, when, origin }), ..self }
    }

    pub(super) const fn footer(self, label: &'static str, when: When) -> Property {
        Property { footer: Some(Caption { label, when, origin: None }), ..self }
    }
}

impl Property {
    /// What it means, in a sentence or two. The same text documents its field.
    pub fn meaning(&self) -> &'static str {
        self.meaning.trim_start()
    }

    /// Whether an ordinary report asks for it.
    pub fn is_expected(&self, properties: &dyn Properties) -> bool {
        self.when.holds(properties) || self.tried.holds(properties)
    }

    pub fn is_measured(&self) -> bool {
        self.source == ValueSource::Measured
    }

    pub fn is_image_formats(&self) -> bool {
        matches!(self.source, ValueSource::Formats(..))
    }

    /// Its name, and then its alias if it has one.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.alias)
    }
}
