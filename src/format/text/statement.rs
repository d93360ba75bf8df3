//! A labelled line, with the lines below it that belong to it.

use super::labels::{Dialect, Label};
use super::lines::{Line, is_elision_mark};
use super::value::{FAMILY_CAPABILITIES, FAMILY_PROPERTIES, family_line, versioned_line};
use super::wrap::{Edge, Wrap};
use super::{extensions, format_table};
use crate::model::catalog::{Layout, Property, Unit};
use crate::model::value::ValueKind;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Ending {
    Whole,
    /// Other text interrupts a list of several lines, and may stand for some of them.
    Interrupted,
    /// More may have followed.
    Early,
    /// Even the last word may have been longer.
    MidWord,
}

pub struct Statement<'a> {
    pub dialect: Dialect,
    pub label: Label,
    pub first: Line<'a>,
    last: Line<'a>,
    /// A line end stands between the members of a list that has a line for each.
    pub text: Cow<'a, str>,
    /// The lines of a checklist.
    pub parts: Vec<(Label, &'a str)>,
    pub ending: Ending,
    /// Otherwise its further lines are only passed over.
    pub is_wanted: bool,
}

/// Splits off a mark such as `...` or `[snip]` at the end.
pub fn before_mark(text: &str) -> Option<(&str, Ending)> {
    let kept = if text.ends_with([']', ')', '>']) {
        let start = text.rfind(['[', '(', '<'])?;
        Some(&text[..start])
            .filter(|_| text.len() - start < 40 && is_elision_mark(&text[start..]))?
    } else {
        Some(text.trim_end_matches(['.', '…'])).filter(|kept| text.len() > kept.len() + 1)?
    };
    let is_apart = kept.is_empty() || kept.ends_with([' ', '\n']);
    let kept = kept.trim_end_matches([' ', '\n', ',', '|']);
    Some((kept, if is_apart { Ending::Early } else { Ending::MidWord }))
}

/// Of the names in versioned lists, only that of the language has a space.
pub fn is_member_name(name: &str) -> bool {
    let word = name.strip_prefix("OpenCL ").unwrap_or(name);
    !name.is_empty() && memchr::memchr2(b' ', b'\t', word.as_bytes()).is_none()
}

impl<'a> Statement<'a> {
    pub fn new(dialect: Dialect, label: Label, line: Line<'a>, value: &'a str) -> Statement<'a> {
        Statement {
            dialect,
            label,
            first: line,
            last: line,
            text: value.into(),
            parts: Vec::new(),
            ending: Ending::Whole,
            is_wanted: true,
        }
    }

    fn kind(&self) -> Option<ValueKind> {
        self.label.property().map(|property| property.kind)
    }

    pub fn has_several_lines(&self) -> bool {
        let is_list = matches!(
            self.kind(),
            Some(ValueKind::NamedVersions | ValueKind::FlagSets(_) | ValueKind::QueueFamilies)
        );
        self.dialect == Dialect::Human && is_list || self.label == Label::FormatTable
    }

    /// Whether its value is in the labelled lines below it.
    pub fn is_heading(&self) -> bool {
        self.property().is_some_and(|row| {
            matches!(row.layout, Layout::Checklist(_)) || row.unit == Unit::Dimensions
        })
    }

    pub fn doubt(&mut self, ending: Ending) {
        if ending > self.ending {
            self.ending = ending;
        }
    }

    fn append(&mut self, joint: &str, line: Line<'a>) {
        if self.is_wanted {
            let text = self.text.to_mut();
            if !text.is_empty() {
                *text += joint;
            }
            *text += line.text;
        }
        self.last = line;
    }

    pub fn add_part(&mut self, label: Label, value: &'a str, line: Line<'a>) {
        if self.is_wanted {
            self.parts.push((label, value));
        }
        self.last = line;
    }

    /// A queue family has a line with the label of another property.
    pub fn take_family_line(&mut self, line: Line<'a>) -> bool {
        let is_its = self.kind() == Some(ValueKind::QueueFamilies)
            && [FAMILY_PROPERTIES, FAMILY_CAPABILITIES].iter().any(|label| {
                line.text.strip_prefix(label).is_some_and(|rest| !rest.starts_with(" (on"))
            });
        is_its.then(|| self.append("\n", line)).is_some()
    }

    /// Offers it a line that has no label. `is_inside` tells whether a labelled line follows that.
    pub fn take(&mut self, line: Line<'a>, wrap: Wrap, is_inside: impl Fn() -> bool) -> bool {
        let is_next = line.number == self.last.number + 1;
        let joint = match self.label.property() {
            Some(property) if extensions::is_list(property) => {
                self.list_joint(&line, wrap, is_next, is_inside)
            }
            _ => {
                let wrapped = || is_next.then(|| wrap.joint(&self.last, &line))?;
                self.member_joint(&line, wrapped).or_else(wrapped)
            }
        };
        match joint {
            Some(joint) => self.append(joint, line),
            None if self.has_several_lines() => self.doubt(Ending::Interrupted),
            // The line may be the rest of the value, or all of it.
            None if is_next && (self.text.is_empty() || wrap.is_full(self.last.width())) => {
                self.doubt(Ending::MidWord);
            }
            None => {}
        }
        joint.is_some()
    }

    fn list_joint(
        &mut self,
        line: &Line,
        wrap: Wrap,
        is_next: bool,
        is_inside: impl Fn() -> bool,
    ) -> Option<&'static str> {
        let text = before_mark(line.text).map_or(line.text, |(kept, _)| kept);
        // Some pastes have an empty line after every line.
        let is_near = is_next || line.number == self.last.number + 2 && text.contains(' ');
        if is_near && extensions::goes_on_in(text) {
            return Some("\n");
        }
        let is_tail = extensions::has_only_names(text)
            && !text.contains(' ')
            && !text.starts_with(char::is_uppercase);
        if !(is_next && is_tail && wrap.may_break(self.last.width())) {
            return None;
        }
        let is_sure = wrap.edge == Edge::Column || is_inside();
        if !is_sure {
            self.doubt(Ending::MidWord);
        }
        is_sure.then_some("\n")
    }

    fn member_joint(
        &self,
        line: &Line,
        wrapped: impl Fn() -> Option<&'static str>,
    ) -> Option<&'static str> {
        let text = line.text;
        let is_member = match self.kind() {
            _ if !self.has_several_lines() => false,
            None => format_table::is_line(text),
            Some(ValueKind::NamedVersions) => {
                let name = versioned_line(text).map(|(name, _)| name);
                if !self.last.text.ends_with([')', '>']) && (name.is_some() || wrapped().is_some())
                {
                    return wrapped().or(Some(" "));
                }
                // Its version may be on the next line.
                let is_bare = || text.contains('_') || text.starts_with(['O', 'S']);
                name.map_or_else(
                    || is_member_name(text.split("  ").next().unwrap_or(text)) && is_bare(),
                    is_member_name,
                )
            }
            Some(ValueKind::QueueFamilies) => family_line(text).is_some(),
            _ => text.split_once(": ").is_some_and(|(index, _)| index.parse::<usize>().is_ok()),
        };
        is_member.then_some("\n")
    }

    /// Settles its ending. `is_followed` tells whether an empty or labelled line came after it.
    pub fn end(&mut self, wrap: Wrap, is_followed: bool) {
        let is_wrapped = matches!(wrap.edge, Edge::Column | Edge::Words) && !is_followed;
        let is_at_edge =
            (is_wrapped || wrap.edge == Edge::Clipped) && wrap.is_full(self.last.width());
        let is_list = self.label.property().is_some_and(extensions::is_list);
        if !self.last.is_ended || is_at_edge {
            self.doubt(Ending::MidWord);
        } else if is_wrapped && wrap.edge == Edge::Words && is_list {
            self.doubt(Ending::Early);
        } else if !is_followed && self.has_several_lines() {
            self.doubt(Ending::Interrupted);
        }
    }

    pub fn last_is_whole(&self) -> bool {
        self.ending != Ending::MidWord
    }

    pub fn property(&self) -> Option<&'static Property> {
        self.label.property()
    }
}
