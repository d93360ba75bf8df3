//! Weighs the lines that are not the report's: prose, fences, elisions and a driver's messages. Each
//! may cast doubt on the statement above it.

use super::{Between, MOST_UNREAD, Statement, Statements};
use crate::format::text::doubt::End;
use crate::format::text::normalise::Line;
use crate::format::text::syntax::labels::Label;
use crate::format::text::syntax::{marks, members};

/// The C library writes to a pipe or file in blocks of this size, and stderr comes between them.
const PIPE_BLOCK: usize = 4096;
const BUILD_LOG: &str = "=== CL_PROGRAM_BUILD_LOG ===";

impl<'a> Statements<'a> {
    /// A line of stderr may have run into the last value, whose rest is then the text below it.
    /// Nothing shows where such a message begins, so no part of the value is sure.
    pub(super) fn withdraw_if_spliced(&mut self) {
        let Some(current) = &mut self.current else { return };
        let reach = self.start.lines.offset_of(current.line.1) % PIPE_BLOCK + current.line.1.len();
        let is_between_blocks =
            reach > PIPE_BLOCK && self.between != Between::UnreadLines && !self.has_ending;
        if current.is_free_text() && (is_between_blocks || marks::has_message(&current.text)) {
            (current.text, current.end) = ("".into(), End::PerhapsCut);
        }
    }

    /// What looks like a driver's banner is someone's own mark for missing lines, if the lines
    /// around it or the counts show that some are missing.
    pub(super) fn weigh_prose(&mut self, next: &mut Statement, is_jump: bool) {
        if matches!(next.label, Label::PlatformCount | Label::Caption) {
            return;
        }
        self.has_prose = true;
        let is_cut = is_jump && self.seams.is_unbroken;
        if let (true, Some(current)) = (is_cut, &mut self.current) {
            current.doubt(End::PerhapsCut);
        }
        let is_inner = next.label == Label::DeviceCount
            || next.property().is_some() && !self.dialect().is_opening(next.label);
        if self.doubts_prose || is_cut && is_inner {
            self.elisions += 1;
            next.between = if is_inner { Between::Elision } else { Between::Prose };
        }
    }

    /// Other text may stand for some lines of a list, and so may the end of the text.
    pub(super) fn interrupt_list(&mut self) {
        let dialect = self.dialect();
        let Some(current) = &mut self.current else { return };
        if members::has_several_lines(dialect, current.label) {
            current.doubt(End::Early);
        }
    }

    /// `end` is what the elision says of the line directly before it.
    pub(super) fn note_elision(&mut self, end: End) {
        if self.between == Between::Elision {
            return;
        }
        self.interrupt_list();
        if let (Between::Nothing, Some(current)) = (self.between, &mut self.current) {
            current.doubt(end);
        }
        self.between = Between::Elision;
        self.elisions += usize::from(!self.has_ending);
    }

    pub(super) fn pass_over(&mut self, line: &Line<'a>) {
        let text = line.text;
        let is_in_log = self.between == Between::BuildLog;
        let is_odd = !self.has_ending
            && !is_in_log
            && members::is_like_property(text, self.dialect(), self.start.is_aligned);
        if marks::is_fence(text) {
            self.has_fence = true;
        } else if marks::is_prompt(text)
            || marks::foreign_text_in(text, false).is_some()
            || self.has_fence && !is_odd && !marks::is_elision(text)
        {
            self.end_run();
        } else if !is_in_log && self.is_elision(text, is_odd) {
            // grep leaves out whole lines, while others may leave out the end of the one before.
            let is_separator = text == marks::GREP_SEPARATOR;
            // The same mark stands above the signature of a mail.
            self.seams.has_separator |= is_separator && !self.has_ending && self.goes_on();
            self.note_elision(if is_separator { End::Whole } else { End::PerhapsCut });
        } else {
            let is_member = || members::is_versioned(text) || members::is_unversioned(text);
            if self.between <= Between::BlankLine && is_member() {
                // `grep` has taken the label of its list.
                self.seams.is_unbroken = false;
            } else if let (Between::Nothing, Some(current)) = (self.between, &mut self.current) {
                // An editor puts the rest of a value below its start.
                if current.is_above(line) {
                    current.doubt(End::PerhapsCut);
                }
            }
            if self.between <= Between::BlankLine {
                self.interrupt_list();
            }
            if is_odd && self.odd_lines.len() < MOST_UNREAD && line.has_line_end {
                self.odd_lines.push((line.number, line.whole));
            }
            let kind = match is_odd {
                true => Between::UnreadLines,
                false if text.ends_with(BUILD_LOG) => Between::BuildLog,
                false => Between::Prose,
            };
            self.between = self.between.max(kind);
        }
    }

    /// Dots in prose are an elision only if the report goes on below them.
    fn is_elision(&self, text: &str, is_odd: bool) -> bool {
        let is_marked =
            if is_odd { marks::elision_in(text).is_some() } else { marks::is_elision(text) };
        is_marked && (self.between != Between::Prose || self.goes_on())
    }

    fn goes_on(&self) -> bool {
        self.lines.ahead().any(|next| self.dialect().split(next.text).is_some())
    }
}
