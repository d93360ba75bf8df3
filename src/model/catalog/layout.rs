//! How a property is laid out in the human report.

use super::{Key, Property, When};

/// The lines that a property has in the human report.
#[derive(Clone, Copy)]
pub enum Layout {
    /// One line, with its label and its value.
    Line,
    /// Another row's line shows it.
    Hidden,
    /// One line with the values of these properties, joined by the text.
    Joined(&'static [&'static Property], &'static str),
    /// The width of an address, with the byte order.
    AddressBits,
    /// One PCI address, made from NVIDIA's bus, slot and domain.
    NvidiaTopology,
    /// The preferred width, with the native width that this key gives.
    VectorWidths(&'static Key<u64>),
    /// A `Yes` or `No` line for each of this many flags. A later flag has a line only if it is set.
    Checklist(usize),
    /// One table shows all such rows.
    FormatTable,
}

/// A remark in parentheses that says where a feature comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Each name that the remark may give, with the condition under which it applies.
    pub sources: &'static [(When, &'static str)],
    /// Name only the first source that applies.
    pub first_only: bool,
    /// The remark if no source applies.
    pub otherwise: &'static str,
}

/// A heading or a footer: a line with no query of its own, shown if `when` holds.
#[derive(Clone, Copy)]
pub struct Caption {
    pub label: &'static str,
    pub when: When,
    pub origin: Option<&'static Origin>,
}

impl Origin {
    /// Names the first source that applies, or else says `n/a`.
    pub const fn first(sources: &'static [(When, &'static str)]) -> Origin {
        Origin { sources, first_only: true, otherwise: "n/a" }
    }

    /// Names every source that applies.
    pub const fn all(sources: &'static [(When, &'static str)], otherwise: &'static str) -> Origin {
        Origin { sources, first_only: false, otherwise }
    }
}
