//! A labelled line, with the lines below it that belong to it.

use crate::format::text::doubt::{End, FollowedBy};
use crate::format::text::normalise::Line;
use crate::format::text::syntax::labels::{Dialect, Label, Labelled, Place, Row};
use crate::format::text::syntax::{extensions, marks};
use crate::model::catalog::{Layout, Property, Unit};
use crate::model::value::{Failure, ValueKind};
use std::borrow::Cow;

/// What stands between a statement and the one before it. Of several things, the later one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Between {
    #[default]
    Nothing,
    BlankLine,
    /// Lines like properties, whose labels we do not know.
    UnreadLines,
    /// Such as a driver's banner.
    Prose,
    BuildLog,
    Elision,
}

pub struct Statement<'a> {
    pub label: Label,
    pub place: Option<Place<'a>>,
    /// A line end stands between the members of a list that has a line for each.
    pub text: Cow<'a, str>,
    /// The lines of a checklist.
    pub parts: Vec<(Label, &'a str)>,
    pub end: End,
    pub between: Between,
    pub followed: FollowedBy,
    /// The number and the text of its first line.
    pub line: (usize, &'a str),
}

impl Between {
    pub fn is_other_text(self) -> bool {
        self > Between::BlankLine && self != Between::Elision
    }
}

impl<'a> Statement<'a> {
    /// It has no value yet.
    pub(super) fn new(labelled: &Labelled<'a>, line: &Line<'a>, between: Between) -> Statement<'a> {
        Statement {
            label: labelled.label,
            place: labelled.place,
            text: "".into(),
            parts: Vec::new(),
            end: End::Whole,
            between,
            followed: FollowedBy::LineEnd,
            line: (line.number, line.whole),
        }
    }

    pub fn property(&self) -> Option<&'static Property> {
        self.label.property()
    }

    pub fn row(&self) -> Option<Row> {
        match self.label {
            Label::Row(row) => Some(row),
            _ => None,
        }
    }

    /// Notes a sign that its value may go on.
    pub fn doubt(&mut self, end: End) {
        self.end = self.end.max(end);
    }

    /// Whether the line begins in the column of its value.
    pub(super) fn is_above(&self, line: &Line) -> bool {
        line.indent() + self.text.len() == self.line.1.trim_ascii_end().len()
    }

    /// Whether other text stands before the next statement, or a blank line where the report has
    /// none.
    pub(super) fn is_parted_from(&self, dialect: Dialect, next: &Statement) -> bool {
        let is_inner = || next.property().is_some() && !dialect.is_opening(next.label);
        match (self.between, next.between) {
            (Between::Nothing, Between::BlankLine) => is_inner(),
            _ => next.between.is_other_text(),
        }
    }

    /// Whether any words would read as its value.
    pub(super) fn is_free_text(&self) -> bool {
        let takes_any = self.property().is_some_and(|row| match row.kind {
            ValueKind::Words => !extensions::is_list(row),
            ValueKind::Text | ValueKind::Handle | ValueKind::Handles => true,
            kind => matches!(kind, ValueKind::TextPointers | ValueKind::SpirvCapabilities),
        });
        takes_any && Failure::parse(&self.text).is_none()
    }

    /// Whether its value is in the labelled lines below it.
    pub(super) fn is_heading(&self) -> bool {
        self.property().is_some_and(|row| {
            matches!(row.layout, Layout::Checklist(_)) || row.unit == Unit::Dimensions
        })
    }

    /// Adds the text of a line to the value.
    pub(super) fn add_line(&mut self, text: &'a str) {
        if self.text.is_empty() {
            self.text = text.into();
        } else {
            let joined = self.text.to_mut();
            joined.push('\n');
            *joined += text;
        }
    }

    /// Adds the text up to any mark of an elision. If there is one, it returns what follows that.
    pub(super) fn add_up_to_mark(&mut self, text: &'a str) -> Option<&'a str> {
        let is_failure =
            text.starts_with('<') && !text.contains("> ") && Failure::parse(text).is_some();
        let mark = if is_failure { None } else { marks::elision_in(text) };
        let Some(mark) = mark else {
            self.add_line(text);
            return None;
        };
        let kept = &text[..mark.start];
        let is_after_word = kept.is_empty() || kept.ends_with(' ');
        self.doubt(if is_after_word { End::Early } else { End::PerhapsCut });
        self.add_line(kept.trim_end_matches([' ', ',', '|']));
        Some(&text[mark.end..])
    }
}
