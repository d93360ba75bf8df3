//! Bit fields and enums, with the names of their members.

use std::fmt;

/// Which of a term's two names to use.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// The name in the OpenCL headers, for raw and JSON output.
    Symbol,
    /// The name in the human report.
    Human,
}

/// One member of an enum or a bit field: its value or mask, its symbol, and its human name.
#[derive(Debug, PartialEq)]
pub struct Term(pub u64, pub &'static str, pub &'static str);

/// The members of one enum or bit field.
#[derive(Debug, PartialEq)]
pub struct Vocabulary {
    pub terms: &'static [Term],
    /// For a bit field, the JSON key under which the names of its bits are listed.
    pub json_key: &'static str,
    /// For an enum, the words for a value that has no name. The number follows in parentheses.
    pub unknown: Option<&'static str>,
}

/// A bit field, which knows the names of its bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Flags {
    pub(crate) bits: u64,
    pub(crate) vocabulary: &'static Vocabulary,
}

/// One or more members of an OpenCL enumeration, which know their names.
#[derive(Clone, PartialEq)]
pub struct Choices {
    pub(crate) values: Vec<u64>,
    pub(crate) vocabulary: &'static Vocabulary,
}

/// As C's `%#x`, which gives zero no prefix.
pub fn hex(number: u64) -> String {
    if number == 0 { "0".into() } else { format!("{number:#x}") }
}

impl Term {
    pub fn name(&self, spelling: Spelling) -> &'static str {
        match spelling {
            Spelling::Symbol => self.1,
            Spelling::Human => self.2,
        }
    }
}

impl Vocabulary {
    /// The vocabulary of a bit field.
    pub const fn bits(json_key: &'static str, terms: &'static [Term]) -> Vocabulary {
        Vocabulary { terms, json_key, unknown: None }
    }

    /// The vocabulary of an enum.
    pub const fn values(unknown: Option<&'static str>, terms: &'static [Term]) -> Vocabulary {
        Vocabulary { terms, json_key: "", unknown }
    }

    /// The name of a value, or the value in hexadecimal if it has none.
    pub fn name(&self, value: u64, spelling: Spelling) -> String {
        if let Some(term) = self.terms.iter().find(|term| term.0 == value) {
            return term.name(spelling).into();
        }
        match self.unknown {
            Some(words) => format!("{words} ({})", hex(value)),
            None => hex(value),
        }
    }

    /// The inverse of `name` for symbols.
    pub fn parse(&self, text: &str) -> Option<u64> {
        // The original clinfo misspells one symbol.
        let text = text.replace("DISPALY", "DISPLAY");
        if let Some(term) = self.terms.iter().find(|term| term.1 == text) {
            return Some(term.0);
        }
        // A value without a name is a number, alone or in parentheses after some words.
        let number = text.rsplit('(').next()?.trim_end_matches(')');
        if number == "0" {
            return Some(0);
        }
        u64::from_str_radix(number.strip_prefix("0x")?, 16).ok()
    }
}

impl Flags {
    /// The bits, as the driver gave them.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The names in the OpenCL headers of the bits that are set, such as `CL_DEVICE_TYPE_GPU`.
    /// Bits without a name follow as one hexadecimal number.
    pub fn names(self) -> Vec<String> {
        self.names_in(Spelling::Symbol)
    }

    /// Whether all the bits of `mask` are set.
    pub fn contains(self, mask: u64) -> bool {
        self.bits & mask == mask
    }

    /// The bits that are set and have no name.
    pub(crate) fn unknown_bits(self) -> u64 {
        let mut unknown = self.bits;
        for Term(mask, ..) in self.vocabulary.terms {
            unknown &= !mask;
        }
        unknown
    }

    /// The names of the bits that are set, then one number for those without a name.
    pub(crate) fn names_in(self, spelling: Spelling) -> Vec<String> {
        let mut names = Vec::new();
        for term in self.vocabulary.terms {
            if self.contains(term.0) {
                names.push(term.name(spelling).into());
            }
        }
        let unknown = self.unknown_bits();
        if unknown != 0 {
            names.push(hex(unknown));
        }
        names
    }
}

impl Choices {
    /// The values, as the driver gave them.
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    /// Their names in the OpenCL headers. A value without one is given in hexadecimal.
    pub fn names(&self) -> Vec<String> {
        self.names_in(Spelling::Symbol)
    }

    pub(crate) fn names_in(&self, spelling: Spelling) -> Vec<String> {
        self.values.iter().map(|&value| self.vocabulary.name(value, spelling)).collect()
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Flags({})", self.names().join(" | "))
    }
}

impl fmt::Debug for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Choices({})", self.names().join(", "))
    }
}
