//! The C types that queries return.

use crate::model::value::Vocabulary;

/// The C type that a query returns, which decides how its bytes become a `Value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// Text that is a list, separated by spaces or semicolons.
    Words,
    /// `const char*[]`. The worker follows the pointers and sends the strings.
    TextPointers,
    /// A platform or device. The worker sends its index, since addresses differ on each run.
    Handle,
    Handles,
    Bool,
    Uint,
    Ulong,
    Size,
    /// Four or eight bytes, for vendor queries whose width the registry does not give.
    Integer,
    Uints,
    Sizes,
    Version,
    NamedVersions,
    /// A bit field.
    Flags(&'static Vocabulary),
    /// A struct of `cl_bool`, read as one flag for each member.
    Bools(&'static Vocabulary),
    /// An array of bit fields.
    FlagSets(&'static Vocabulary),
    /// One enum value.
    Choice(&'static Vocabulary),
    /// An array of enums, each of so many bytes.
    Choices(&'static Vocabulary, usize),
    /// Lists of enums, each ended by a zero.
    ChoiceGroups(&'static Vocabulary),
    Uuid,
    Luid,
    /// A `cl_device_pci_bus_info_khr`.
    Pci,
    /// AMD's union, which usually holds a PCI address.
    Topology,
    QueueFamilies,
    SpirvCapabilities,
    ImageFormats,
}

impl Kind {
    /// The names of its values, if they have any.
    pub fn vocabulary(self) -> Option<&'static Vocabulary> {
        match self {
            Kind::Flags(vocabulary)
            | Kind::Bools(vocabulary)
            | Kind::FlagSets(vocabulary)
            | Kind::Choice(vocabulary)
            | Kind::Choices(vocabulary, _)
            | Kind::ChoiceGroups(vocabulary) => Some(vocabulary),
            _ => None,
        }
    }

    /// The size of an answer in bytes, or `None` if it varies.
    pub fn fixed_size(self) -> Option<usize> {
        match self {
            Kind::Bool | Kind::Uint | Kind::Version | Kind::Choice(_) => Some(4),
            Kind::Ulong | Kind::Flags(_) | Kind::Luid => Some(8),
            Kind::Size => Some(size_of::<usize>()),
            Kind::Bools(members) => Some(4 * members.terms.len()),
            Kind::Uuid | Kind::Pci => Some(16),
            Kind::Topology => Some(24),
            _ => None,
        }
    }

    /// Its type in plain words, with the C type where that adds something.
    pub fn description(self) -> &'static str {
        match self {
            Kind::Text => "text",
            Kind::Words => "text that is a list of names",
            Kind::TextPointers | Kind::SpirvCapabilities => "list of names",
            Kind::Handle => "platform or device",
            Kind::Handles => "list of devices",
            Kind::Bool => "boolean (cl_bool)",
            Kind::Uint => "number (cl_uint)",
            Kind::Ulong => "number (cl_ulong)",
            Kind::Size => "number (size_t)",
            Kind::Integer => "number (4 or 8 bytes)",
            Kind::Uints => "list of numbers (cl_uint[])",
            Kind::Sizes => "list of numbers (size_t[])",
            Kind::Version => "version (cl_version)",
            Kind::NamedVersions => "list of names with versions (cl_name_version[])",
            Kind::Flags(_) => "bit field (cl_bitfield)",
            Kind::Bools(_) => "struct of booleans",
            Kind::FlagSets(_) => "list of bit fields",
            Kind::Choice(_) => "enumeration",
            Kind::Choices(..) => "list of enumeration values",
            Kind::ChoiceGroups(_) => "lists of enumeration values",
            Kind::Uuid => "UUID (16 bytes)",
            Kind::Luid => "LUID (8 bytes)",
            Kind::Pci | Kind::Topology => "PCI address",
            Kind::QueueFamilies => "list of queue families",
            Kind::ImageFormats => "list of image formats (cl_image_format[])",
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Kind::Uint | Kind::Ulong | Kind::Size | Kind::Integer)
    }
}

/// The Rust type of the fields of each `Kind`, under the kind's own name. This lets the catalog's
/// macros take both from one word in a row.
pub mod rust_type {
    pub use crate::model::value::{
        Choices as Choice, Choices, Flags as Bools, Flags, PciAddress as Pci,
        PciAddress as Topology, Version,
    };
    use crate::model::value::{ImageFormat, NamedVersion, QueueFamily};
    pub use std::primitive::{
        bool as Bool, str as Handle, str as Luid, str as Text, str as Uuid, str as Words,
        u64 as Integer, u64 as Size, u64 as Uint, u64 as Ulong,
    };
    pub(crate) type Uints = [u64];
    pub(crate) type Sizes = [u64];
    pub(crate) type Handles = [String];
    pub(crate) type TextPointers = [String];
    pub(crate) type SpirvCapabilities = [String];
    pub(crate) type FlagSets = [Flags];
    pub(crate) type ChoiceGroups = [Choices];
    pub(crate) type NamedVersions = [NamedVersion];
    pub(crate) type QueueFamilies = [QueueFamily];
    pub(crate) type ImageFormats = [ImageFormat];
}
