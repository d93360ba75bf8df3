//! The C types that queries return.

use crate::model::value::Vocabulary;

/// The C type that a query returns, which decides how its bytes become a `Value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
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

impl ValueKind {
    /// The names of its values, if they have any.
    pub fn vocabulary(self) -> Option<&'static Vocabulary> {
        match self {
            ValueKind::Flags(vocabulary)
            | ValueKind::Bools(vocabulary)
            | ValueKind::FlagSets(vocabulary)
            | ValueKind::Choice(vocabulary)
            | ValueKind::Choices(vocabulary, _)
            | ValueKind::ChoiceGroups(vocabulary) => Some(vocabulary),
            _ => None,
        }
    }

    /// The size of an answer in bytes, or `None` if it varies.
    pub fn fixed_size(self) -> Option<usize> {
        match self {
            ValueKind::Bool | ValueKind::Uint | ValueKind::Version | ValueKind::Choice(_) => {
                Some(4)
            }
            ValueKind::Ulong | ValueKind::Flags(_) | ValueKind::Luid => Some(8),
            ValueKind::Size => Some(size_of::<usize>()),
            ValueKind::Bools(members) => Some(4 * members.terms.len()),
            ValueKind::Uuid | ValueKind::Pci => Some(16),
            ValueKind::Topology => Some(24),
            _ => None,
        }
    }

    /// Its type in plain words, with the C type where that adds something.
    pub fn description(self) -> &'static str {
        match self {
            ValueKind::Text => "text",
            ValueKind::Words => "text that is a list of names",
            ValueKind::TextPointers | ValueKind::SpirvCapabilities => "list of names",
            ValueKind::Handle => "platform or device",
            ValueKind::Handles => "list of devices",
            ValueKind::Bool => "boolean (cl_bool)",
            ValueKind::Uint => "number (cl_uint)",
            ValueKind::Ulong => "number (cl_ulong)",
            ValueKind::Size => "number (size_t)",
            ValueKind::Integer => "number (4 or 8 bytes)",
            ValueKind::Uints => "list of numbers (cl_uint[])",
            ValueKind::Sizes => "list of numbers (size_t[])",
            ValueKind::Version => "version (cl_version)",
            ValueKind::NamedVersions => "list of names with versions (cl_name_version[])",
            ValueKind::Flags(_) => "bit field (cl_bitfield)",
            ValueKind::Bools(_) => "struct of booleans",
            ValueKind::FlagSets(_) => "list of bit fields",
            ValueKind::Choice(_) => "enumeration",
            ValueKind::Choices(..) => "list of enumeration values",
            ValueKind::ChoiceGroups(_) => "lists of enumeration values",
            ValueKind::Uuid => "UUID (16 bytes)",
            ValueKind::Luid => "LUID (8 bytes)",
            ValueKind::Pci | ValueKind::Topology => "PCI address",
            ValueKind::QueueFamilies => "list of queue families",
            ValueKind::ImageFormats => "list of image formats (cl_image_format[])",
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, ValueKind::Uint | ValueKind::Ulong | ValueKind::Size | ValueKind::Integer)
    }
}

/// The Rust type of the fields of each `ValueKind`, under the kind's own name. This lets the catalog's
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
