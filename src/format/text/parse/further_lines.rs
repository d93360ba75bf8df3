//! Adds to a statement the lines below it: those of a checklist, and the members of a list.

use super::{Between, Statement, Statements};
use crate::format::text::doubt::End;
use crate::format::text::normalise::Line;
use crate::format::text::syntax::labels::{Label, Labelled};
use crate::format::text::syntax::{extensions, marks, members};
use crate::model::value::ValueKind;

impl<'a> Statements<'a> {
    /// Takes a labelled line that belongs to the heading above it.
    pub(super) fn take_part(&mut self, line: &Line<'a>, labelled: &Labelled<'a>) {
        // An unknown line may be the heading of the lines below it.
        let may_follow =
            |heading: &Statement| self.odd_lines.is_empty() || !heading.parts.is_empty();
        match &mut self.current {
            _ if self.between == Between::Elision => {}
            Some(heading) if heading.is_heading() && may_follow(heading) => {
                heading.parts.push((labelled.label, labelled.value));
                let mark = marks::elision_in(labelled.value);
                self.resume(line, mark.map(|mark| &labelled.value[mark.end..]));
            }
            _ => self.note_unread((line.number, line.whole)),
        }
    }

    /// Whether a line without a label is more of a list.
    pub(super) fn is_member(&self, line: &Line, is_whole_member: bool) -> bool {
        let (Some(list), text) = (&self.current, line.text) else { return false };
        if self.between == Between::Elision || self.has_fence {
            return false;
        }
        if list.property().is_some_and(extensions::is_list) {
            let names = marks::elision_in(text).map_or(text, |mark| &text[..mark.start]);
            // Some pastes have an empty line after every line.
            let distance = if names.contains(' ') { 2 } else { 1 };
            return line.number <= self.last_line + distance && extensions::goes_on_in(names);
        }
        // Only a version shows which lines of a list are whole, so others end at a cut one.
        let is_broken = list.end == End::PerhapsCut
            || self.between.is_other_text() && list.label != Label::FormatTable;
        members::has_several_lines(self.dialect(), list.label)
            && (list.label.kind() == Some(ValueKind::NamedVersions) || !is_broken)
            && (is_whole_member || members::is_member_of(list.label, text))
    }

    pub(super) fn take_member(&mut self, line: &Line<'a>, is_whole_member: bool) {
        let Some(list) = &mut self.current else { return };
        if !is_whole_member {
            let after_mark = list.add_up_to_mark(line.text);
            return self.resume(line, after_mark);
        }
        let is_after_text = self.between.is_other_text();
        if is_after_text {
            // That text may stand for the end of this list and the start of another.
            list.doubt(End::PerhapsCut);
            self.seams.breaks.push(line.number);
        }
        if self.between == Between::Prose || self.ends_in_mark {
            self.has_prose = true;
            if self.doubts_prose {
                return self.note_elision(End::PerhapsCut);
            }
        }
        // The rest of a line that a message ran into begins at the left edge.
        let is_at_edge = line.indent() == 0 && list.line.1.starts_with(' ');
        let is_broken = |last: &str| !members::is_versioned(last);
        if is_at_edge && (is_after_text || list.text.lines().next_back().is_some_and(is_broken)) {
            list.doubt(End::PerhapsCut);
        } else {
            list.add_line(line.text);
        }
        self.resume(line, None);
    }
}
