//! Tells what a line is by its label. The labels come from the catalog.

use super::tokens::after_spaces;
use crate::format::lines::LABEL_WIDTH;
use crate::model::catalog::other_labels::{
    AMD_CHECKLIST_LINES, AMD_LABELS, OLD_KEYS, OLD_LABELS, OtherLabel,
};
use crate::model::catalog::{self, Layout, Owner, Property, When, key};
use crate::model::sorting::StableSort;
use crate::model::value::ValueKind;
use foldhash::fast::FixedState;
use memchr::{memchr3, memmem};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Default)]
pub enum Dialect {
    #[default]
    Human,
    Raw,
    /// `-l`, with or without `--raw`.
    List,
    Amd,
}

/// A property, with its place in the order of the dialect's lines.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub property: &'static Property,
    pub number: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    PlatformCount,
    DeviceCount,
    OfflineCount,
    /// AMD's line for a platform whose devices it could not list. Its value is `(-1)`.
    ListError,
    /// The heading of `NULL platform behavior`, or one of its calls.
    NullSection,
    /// A heading, or another line that holds no property.
    Caption,
    Row(Row),
    /// A line of the checklist above it, for the bit of this name or symbol.
    Bit(&'static str),
    UnknownBits,
    /// A line of its own for the work-item size of this dimension.
    Dimension(usize),
    FormatTable,
    /// Our own last line after a fault.
    Incomplete,
}

/// What a raw tag or a list says of a line's owner.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place<'a> {
    pub suffix: &'a str,
    pub platform: Option<usize>,
    pub device: Option<usize>,
    pub is_offline: bool,
    /// A list's tree says that another device follows.
    pub has_next: bool,
}

pub struct Labelled<'a> {
    pub label: Label,
    pub value: &'a str,
    /// The value stands in a column, so the line is hardly prose that begins like a label.
    pub is_aligned: bool,
    /// Only older releases of the original have the label.
    pub is_old: bool,
    pub place: Option<Place<'a>>,
}

#[derive(Clone, Copy)]
struct Known {
    text: &'static str,
    label: Label,
    is_old: bool,
}

/// The labels of one dialect.
#[derive(Default)]
struct LabelIndex {
    by_text: HashMap<&'static str, Known, FixedState>,
    /// By their first word, the longest first.
    by_word: HashMap<&'static str, Vec<Known>, FixedState>,
    /// The rows that no whole report lacks.
    required: Vec<Row>,
}

impl Row {
    fn all() -> impl Iterator<Item = Row> {
        catalog::all().enumerate().map(|(number, property)| Row { property, number })
    }

    pub fn of(property: &Property) -> Row {
        Row::all().find(|row| row.property == property).expect("the catalog has every property")
    }

    /// Whether no whole report lacks it. The oldest releases have no line for the vendor's id.
    pub fn is_required(self) -> bool {
        matches!(self.property.when, When::Always) && *self.property != *key::CL_DEVICE_VENDOR_ID
    }

    /// Whether old releases print it far from where we do.
    pub fn has_moved(self) -> bool {
        [
            &key::CL_DEVICE_AVAILABLE,
            &key::CL_DEVICE_COMPILER_AVAILABLE,
            &key::CL_DEVICE_LINKER_AVAILABLE,
        ]
        .iter()
        .any(|key| *self.property == key.property)
    }
}

fn first_word(text: &str) -> &str {
    &text[..memchr3(b' ', b'\t', b':', text.as_bytes()).unwrap_or(text.len())]
}

/// What follows the label, whose spaces a paste may have stretched.
fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let mut at = 0;
    for byte in label.bytes() {
        let rest = &text.as_bytes()[at..];
        match byte {
            b' ' if rest.first()?.is_ascii_whitespace() => {
                at += rest.len() - rest.trim_ascii_start().len();
            }
            _ if *rest.first()? == byte => at += 1,
            _ => return None,
        }
    }
    Some(&text[at..])
}

impl LabelIndex {
    fn add(&mut self, text: &'static str, label: Label, is_old: bool) {
        let text = text.trim_start();
        if text.is_empty() || self.by_text.contains_key(text) {
            return;
        }
        let known = Known { text, label, is_old };
        self.by_text.insert(text, known);
        let group = self.by_word.entry(first_word(text)).or_default();
        group.push(known);
        group.stable_sort_by_key(|known| std::cmp::Reverse(known.text.len()));
        if let Label::Row(row) = label {
            if row.is_required() && !self.required.contains(&row) {
                self.required.push(row);
            }
        }
    }

    fn of(fixed: &[(&'static str, Label)], old: &[OtherLabel]) -> LabelIndex {
        let mut index = LabelIndex::default();
        fixed.iter().for_each(|&(text, label)| index.add(text, label, false));
        for &(text, property) in old {
            index.add(text, Label::Row(Row::of(property)), true);
        }
        index
    }

    fn human() -> LabelIndex {
        let fixed = [
            ("Number of platforms", Label::PlatformCount),
            ("Number of devices", Label::DeviceCount),
            ("Number of offine devices (AMD)", Label::OfflineCount),
            ("NULL platform behavior", Label::NullSection),
            ("clGetPlatformInfo(NULL,", Label::NullSection),
            ("clGetDeviceIDs(NULL,", Label::NullSection),
            ("clCreateContext(NULL,", Label::NullSection),
            ("clCreateContextFromType(NULL,", Label::NullSection),
            ("ICD loader properties", Label::Caption),
            ("Max work item size[1]", Label::Dimension(1)),
            ("Max work item size[2]", Label::Dimension(2)),
            ("Unknown bits", Label::UnknownBits),
            ("Image formats", Label::FormatTable),
        ];
        let mut index = LabelIndex::of(&fixed, OLD_LABELS);
        for row @ Row { property, .. } in Row::all() {
            index.add(property.label, Label::Row(row), false);
            for caption in property.heading.iter().chain(&property.footer) {
                index.add(caption.label, Label::Caption, false);
            }
            if let (Layout::Checklist(_), ValueKind::Flags(bits)) = (property.layout, property.kind)
            {
                bits.terms.iter().for_each(|term| index.add(term.2, Label::Bit(term.2), false));
            }
        }
        index
    }

    fn raw() -> LabelIndex {
        let fixed = [
            ("#PLATFORMS", Label::PlatformCount),
            ("#DEVICES", Label::DeviceCount),
            ("#OFFDEVICES", Label::OfflineCount),
        ];
        let mut index = LabelIndex::of(&fixed, OLD_KEYS);
        for row in Row::all() {
            row.property.names().for_each(|name| index.add(name, Label::Row(row), false));
        }
        index
    }

    fn amd() -> LabelIndex {
        let fixed = [
            ("Number of platforms", Label::PlatformCount),
            ("Number of devices", Label::DeviceCount),
            ("ERROR: clGetDeviceIDs", Label::ListError),
            ("Platform ID", Label::Caption),
            ("Max work items[1]", Label::Dimension(1)),
            ("Max work items[2]", Label::Dimension(2)),
        ];
        let mut index = LabelIndex::of(&fixed, &[]);
        for &(text, property) in AMD_LABELS {
            // A misspelt label has the place of the right one.
            let number = AMD_LABELS.iter().take_while(|(_, other)| *other != property).count();
            index.add(text, Label::Row(Row { property, number }), false);
        }
        for &(text, symbol) in AMD_CHECKLIST_LINES {
            index.add(text, Label::Bit(symbol), false);
        }
        index
    }

    fn find<'a>(&self, text: &'a str) -> Option<(&Known, &'a str)> {
        static PADDING: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("  "));
        // Nearly every label ends where its padding begins, and none is twice its column's width.
        let start = &text.as_bytes()[..text.len().min(2 * LABEL_WIDTH)];
        let end = PADDING.find(start).unwrap_or(start.len());
        if let Some(known) = text.get(..end).and_then(|label| self.by_text.get(label)) {
            return Some((known, &text[end..]));
        }
        let ends_label = |rest: &&str| rest.is_empty() || rest.starts_with([' ', '\t', ':', '(']);
        let mut group = self.by_word.get(first_word(text))?.iter();
        group.find_map(|known| Some((known, after_label(text, known.text).filter(ends_label)?)))
    }
}

impl Label {
    pub fn property(self) -> Option<&'static Property> {
        match self {
            Label::Row(row) => Some(row.property),
            _ => None,
        }
    }

    pub fn kind(self) -> Option<ValueKind> {
        self.property().map(|property| property.kind)
    }

    pub fn is(self, property: &Property) -> bool {
        self.property() == Some(property)
    }

    /// Whether its line belongs to the heading above it.
    pub fn is_part(self) -> bool {
        matches!(self, Label::Bit(_) | Label::UnknownBits | Label::Dimension(_))
    }

    /// Where one space ends the label, only the value tells it from a longer one that we lack.
    fn may_have(self, value: &str) -> bool {
        let is_number = value.starts_with(|c: char| c.is_ascii_digit() || "<?".contains(c));
        let is_bool = value.starts_with(['Y', 'N', 'C', '<']);
        match self {
            Label::NullSection | Label::ListError => true,
            Label::Caption => value.starts_with(['(', 'Y', '0']),
            Label::Bit(_) => is_bool,
            Label::Row(Row { property, .. }) => match (property.kind, property.layout) {
                (ValueKind::Bool, _) => is_bool,
                (_, Layout::Checklist(_)) => value.starts_with(['(', '<', 'C', '0']),
                (_, Layout::NvidiaTopology) => is_number || value.starts_with("PCI"),
                (kind, _) if kind.is_number() => is_number || value == "(n/a)",
                _ => !value.starts_with('(') || value == "(n/a)",
            },
            _ => is_number,
        }
    }
}

impl Dialect {
    fn index(self) -> &'static LabelIndex {
        static HUMAN: LazyLock<LabelIndex> = LazyLock::new(LabelIndex::human);
        static RAW: LazyLock<LabelIndex> = LazyLock::new(LabelIndex::raw);
        static AMD: LazyLock<LabelIndex> = LazyLock::new(LabelIndex::amd);
        match self {
            Dialect::Human => &HUMAN,
            Dialect::Raw | Dialect::List => &RAW,
            Dialect::Amd => &AMD,
        }
    }

    pub fn required_rows(self) -> &'static [Row] {
        &self.index().required
    }

    /// The row that begins the lines of a platform or device.
    pub fn opening(self, owner: Owner) -> &'static Property {
        match (self, owner) {
            (Dialect::Amd, Owner::Platform) => &key::CL_PLATFORM_PROFILE,
            (Dialect::Amd, _) => &key::CL_DEVICE_TYPE,
            (_, Owner::Platform) => &key::CL_PLATFORM_NAME,
            _ => &key::CL_DEVICE_NAME,
        }
    }

    /// Whether a platform or device may begin with this label.
    pub fn is_opening(self, label: Label) -> bool {
        label.is(&key::CL_PLATFORM_NAME)
            || label.property().is_some_and(|row| row == self.opening(row.owner))
    }

    /// Whether a whole platform or device may end with this row.
    pub fn may_end_with(self, row: Row) -> bool {
        let mut later = self.required_rows().iter().filter(|later| later.number > row.number);
        later.all(|later| later.property.owner != row.property.owner)
    }

    /// Splits a line that has no tag.
    pub fn label_and_value(self, text: &str) -> Option<Labelled<'_>> {
        let (&Known { label, is_old, .. }, mut rest) = self.index().find(text)?;
        if self == Dialect::Amd && !rest.is_empty() && label != Label::ListError {
            rest = rest.strip_prefix(':').or(rest.strip_prefix(" :"))?;
        } else if matches!(rest.as_bytes(), [b'(', ..]) && label != Label::ListError {
            return None;
        }
        let value = after_spaces(rest);
        let is_aligned = rest.len() > value.len() + 1 || matches!(rest.as_bytes(), [b'\t', ..]);
        // Other programs' listings have these between the same labels and their values.
        let is_foreign = matches!(value.as_bytes(), [b':' | b'=' | b'|', ..]);
        let fits = self == Dialect::Amd || is_aligned || value.is_empty() || label.may_have(value);
        let line = Labelled { label, value, is_aligned, is_old, place: None };
        if fits && !is_foreign { Some(line) } else { None }
    }
}
