//! The typed values that drivers answer with.

pub mod constants;
mod decode;
pub mod error_codes;
mod failure;
mod image_format;
mod kind;
mod pci;
mod terms;
pub mod vendor_ids;
mod version;
pub mod vocabulary;

pub use decode::{decode, number};
pub use failure::Failure;
pub use image_format::ImageFormat;
pub use kind::{ValueKind, rust_type};
pub use pci::PciAddress;
pub use terms::{Choices, Flags, Spelling, Term, Vocabulary, hex};
pub use version::{NamedVersion, Version};

/// What a driver said to one query.
pub type Answer = Result<Value, Failure>;

/// The value of an [`AnyField`](crate::AnyField). Each variant holds what the typed
/// [`Field`](crate::Field) of the same property does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A string, or an id such as a UUID in its usual notation.
    Text(String),
    /// A list of strings.
    Texts(Vec<String>),
    /// A `cl_bool`.
    Bool(bool),
    /// An integer of any width.
    Number(u64),
    /// A list of integers, such as the work-item sizes.
    Numbers(Vec<u64>),
    /// A `cl_version`.
    Version(Version),
    /// A list of `cl_name_version`.
    NamedVersions(Vec<NamedVersion>),
    /// A bit field.
    Flags(Flags),
    /// A list of bit fields.
    FlagSets(Vec<Flags>),
    /// One member of an enumeration, or a list of them.
    Choices(Choices),
    /// Several lists of an enumeration's members.
    ChoiceGroups(Vec<Choices>),
    /// A PCI address.
    Pci(PciAddress),
    /// The queue families of an Intel device.
    QueueFamilies(Vec<QueueFamily>),
    /// A list of image formats.
    ImageFormats(Vec<ImageFormat>),
}

/// A family of command queues on an Intel device.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueueFamily {
    /// Such as `ccs`.
    pub name: String,
    /// The number of its queues.
    pub count: u64,
    /// The command queue properties that they support.
    pub properties: Flags,
    /// What they can do, with no bit set if they can do everything. `None` in a report of the
    /// original clinfo, which prints the properties in their place.
    pub capabilities: Option<Flags>,
}

/// The types that a [`Field`](crate::Field) can hold. Use it as the bound of a function over any
/// field. Only this crate implements it.
///
/// ```
/// use clinfo::{Field, FieldState, FieldType};
///
/// fn describe<T: FieldType + ?Sized>(field: &Field<T>) -> String {
///     match field.state() {
///         FieldState::Value(value) => format!("{value:?}"),
///         FieldState::Refused(code) => format!("error {code}"),
///         _ => "unknown".into(),
///     }
/// }
///
/// # let report: clinfo::Report = r#"{ "platforms": [{}], "devices": [{ "online": [{
/// #     "CL_DEVICE_MAX_WORK_ITEM_SIZES": [64, 64, 16],
/// #     "CL_DEVICE_GLOBAL_MEM_SIZE": "<CL_INVALID_VALUE: error -30>"
/// # }] }] }"#.parse()?;
/// # let properties = report.devices().next().unwrap().properties();
/// assert_eq!(describe(&properties.max_work_item_sizes), "[64, 64, 16]");
/// assert_eq!(describe(&properties.global_mem_size), "error -30");
/// assert_eq!(describe(&properties.name), "unknown");
/// # Ok::<(), clinfo::Error>(())
/// ```
pub trait FieldType: Typed + std::fmt::Debug + PartialEq {}

/// A Rust type that a [`Value`] can be read as. The library does not export it, which seals
/// [`FieldType`].
pub trait Typed {
    /// The content of the value, if it is of this type.
    fn within(value: &Value) -> Option<&Self>;
}

macro_rules! field_types {
    ($($variant:ident: $type:ty,)*) => {$(
        impl FieldType for $type {}

        impl Typed for $type {
            fn within(value: &Value) -> Option<&Self> {
                match value {
                    Value::$variant(inner) => Some(inner),
                    _ => None,
                }
            }
        }
    )*};
}

field_types! {
    Text: str,
    Texts: [String],
    Bool: bool,
    Number: u64,
    Numbers: [u64],
    Version: Version,
    NamedVersions: [NamedVersion],
    Flags: Flags,
    FlagSets: [Flags],
    Choices: Choices,
    ChoiceGroups: [Choices],
    Pci: PciAddress,
    QueueFamilies: [QueueFamily],
    ImageFormats: [ImageFormat],
}

impl FieldType for Value {}

impl Typed for Value {
    fn within(value: &Value) -> Option<&Self> {
        Some(value)
    }
}
