//! Makes statements of a run's lines, and tells the report's own from those around and among them.

mod further_lines;
mod other_lines;
mod seam;
mod statement;

pub use statement::{Between, Statement};

use super::doubt::{End, FollowedBy};
use super::normalise::{Line, Lines, Start, has_opening};
use super::syntax::labels::{Dialect, Label, Labelled};
use super::syntax::tokens::has_column;
use super::syntax::{marks, members};
use crate::model::catalog::Owner;
use crate::model::report::{FurtherRuns, Provenance, Writer};
use crate::model::value::ValueKind;
use seam::Seams;

/// No report has so many odd lines, and a file of nothing else would take too much memory.
const MOST_UNREAD: usize = 10_000;

/// The statements of one run. They go on into the next, if no prompt or prose parts the two.
#[derive(Default)]
pub struct Statements<'a> {
    start: Start<'a>,
    lines: Lines<'a>,
    /// Those after the last line that was the report's.
    later_lines: Lines<'a>,
    /// It is given once a line shows that it has no more.
    current: Option<Statement<'a>>,
    /// The number of the last line that was the report's.
    last_line: usize,
    /// What has come since that line.
    between: Between,
    has_fence: bool,
    /// That line ends with the mark of an elision.
    ends_in_mark: bool,
    odd_lines: Vec<(usize, &'a str)>,
    has_tags: bool,
    /// The text has gone on past the last device.
    has_ending: bool,
    /// Prose stands among the platforms and devices.
    has_prose: bool,
    pub seams: Seams<'a>,
    /// An earlier reading has shown that the lines from this one on may be another run's.
    seam: Option<usize>,
    /// An earlier reading has shown that prose stands for missing lines, in whatever words.
    doubts_prose: bool,
    /// What the lines show of the text's origin and state.
    pub provenance: Provenance,
    /// The number of marked elisions among the platforms and devices.
    pub elisions: usize,
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        while let Some(line) = self.lines.next() {
            if self.seam.is_some_and(|seam| seam <= line.number) {
                self.end_run();
            } else if let Some(done) = self.step(&line) {
                return Some(done);
            }
        }
        // Odd lines after the last one count only if they adjoin it.
        for (index, line) in std::mem::take(&mut self.odd_lines).into_iter().enumerate() {
            if line.0 == self.last_line + index + 1 {
                self.note_unread(line);
            }
        }
        if (self.has_ending || self.seam.is_some()) && self.between != Between::Nothing {
            self.withdraw_if_spliced();
        }
        self.interrupt_list();
        self.current.take()
    }
}

impl<'a> Statements<'a> {
    pub fn new(start: Start<'a>) -> Statements<'a> {
        let writer = if start.dialect == Dialect::Amd { Writer::Amd } else { Writer::Unknown };
        Statements {
            lines: start.lines.clone(),
            later_lines: start.lines.clone(),
            start,
            provenance: Provenance { writer, from_text: true, ..Provenance::default() },
            ..Statements::default()
        }
    }

    /// Goes back to the start if a reading of them all casts doubt on some, and returns whether it
    /// did. That reading found a line of the `next_run`, a list that was cut at `cut_width`, or that
    /// the text `falls_short` of its counts.
    pub fn reconsider(
        &mut self,
        next_run: Option<usize>,
        cut_width: usize,
        falls_short: bool,
    ) -> bool {
        let seam = self.seams.look_back(self.dialect(), next_run);
        if self.start.lines.may_reach_edge(cut_width) && !self.start.lines.is_clipped {
            self.start.lines.is_clipped = true;
        } else if seam.is_some() && self.seam.is_none() {
            self.seam = seam;
        } else if falls_short && self.has_prose && !self.doubts_prose {
            self.doubts_prose = true;
        } else {
            return false;
        }
        let Statements { seam, doubts_prose, .. } = *self;
        *self = Statements { seam, doubts_prose, ..Statements::new(self.start.clone()) };
        true
    }

    pub fn dialect(&self) -> Dialect {
        self.start.dialect
    }

    /// The lines from the one with this number on, or else those after the last statement.
    pub fn lines_from(&self, number: Option<usize>) -> Lines<'a> {
        if number.is_none() && self.last_line > 0 {
            return self.later_lines.clone();
        }
        let mut lines = self.start.lines.clone();
        // The first line is this run's in any case, so that each run takes some.
        lines.next();
        lines.skip_to(number.unwrap_or(0));
        lines
    }

    pub fn note_unread(&mut self, (number, line): (usize, &str)) {
        if self.provenance.unread_lines.len() < MOST_UNREAD {
            self.provenance.unread_lines.push((number, line.trim_ascii().into()));
        }
    }

    /// Returns the statement before the line, if the line begins another.
    fn step(&mut self, line: &Line<'a>) -> Option<Statement<'a>> {
        if line.text.is_empty() {
            if let (Between::Nothing, true, Some(current)) =
                (self.between, line.has_line_end && !self.has_fence, &mut self.current)
            {
                (current.followed, self.between) = (FollowedBy::BlankLine, Between::BlankLine);
            }
            return None;
        }
        if line.is_of_other_host {
            if has_opening(line.text) {
                self.provenance.further_runs = FurtherRuns::Different;
            }
            return None;
        }
        let kind = self.current.as_ref().and_then(|current| current.label.kind());
        let is_in_family =
            kind == Some(ValueKind::QueueFamilies) && members::is_family_detail(line.text);
        let is_whole_member =
            kind == Some(ValueKind::NamedVersions) && members::is_versioned(line.text);
        let has_no_label = is_in_family || is_whole_member && self.dialect() == Dialect::Human;
        let labelled = if has_no_label { None } else { self.labelled(line) };
        match labelled {
            Some(labelled) if labelled.label.is_part() => self.take_part(line, &labelled),
            Some(labelled) => return self.begin(line, &labelled),
            None if self.is_member(line, is_whole_member) => {
                self.take_member(line, is_whole_member)
            }
            None => self.pass_over(line),
        }
        None
    }

    fn end_run(&mut self) {
        self.lines = Lines::of("");
    }

    /// Prose and other programs' lines may begin like a label. Where no column marks the report's
    /// own, it takes a neighbour to believe one.
    fn labelled(&self, line: &Line<'a>) -> Option<Labelled<'a>> {
        let dialect = self.dialect();
        let Some(labelled) = dialect.split(line.text) else {
            if self.between != Between::BuildLog {
                return None;
            }
            // A build log may lack its last line end.
            let (_, rest) = line.text.split_once("  ")?;
            return dialect.split(rest.trim_ascii_start()).filter(|found| found.is_aligned);
        };
        // Mail may part a long key from its tag, and an elision may take the tag.
        let needs_tag =
            self.has_tags || dialect == Dialect::Raw && self.between == Between::Elision;
        let is_of_device = labelled.label.property().is_some_and(|row| row.owner == Owner::Device);
        if is_of_device && labelled.place.is_none() && needs_tag {
            return None;
        }
        if labelled.place.is_some_and(|place| marks::elision_in(place.suffix).is_some()) {
            return None;
        }
        if labelled.is_aligned && dialect != Dialect::Amd {
            return Some(labelled);
        }
        let next = || self.lines.ahead().next();
        let is_out_of_column = dialect == Dialect::Human && self.start.is_aligned;
        if labelled.label != Label::NullSection {
            let is_longer_label = is_out_of_column
                && (has_column(labelled.value) || marks::has_message(labelled.value));
            let is_remark = is_out_of_column && is_of_device && self.has_ending;
            // What is left of a cut label may be a shorter one.
            let has_value = !labelled.value.is_empty();
            let lacks_padding =
                if has_value { is_out_of_column } else { !line.whole.ends_with("  ") };
            let is_stump = lacks_padding && next().is_none_or(|next| marks::is_mark(next.text));
            if is_longer_label || is_remark || is_stump {
                return None;
            }
        }
        let is_after_prose = matches!(self.between, Between::Prose | Between::BuildLog);
        if is_after_prose && next().is_none_or(|next| dialect.split(next.text).is_none()) {
            return None;
        }
        Some(labelled)
    }

    /// Begins a statement, and returns the one before it.
    fn begin(&mut self, line: &Line<'a>, labelled: &Labelled<'a>) -> Option<Statement<'a>> {
        let label = labelled.label;
        if self.has_fence {
            // People leave lines out between two blocks of code.
            self.note_elision(End::PerhapsCut);
        }
        let mut statement = Statement::new(labelled, line, self.between);
        if let Some(Statement { label: Label::Caption, between, .. }) = self.current {
            statement.between = statement.between.max(between);
        }
        if self
            .current
            .as_ref()
            .is_some_and(|current| current.is_parted_from(self.dialect(), &statement))
        {
            self.withdraw_if_spliced();
        }
        let is_jump = !self.has_ending && self.seams.is_jump(self.dialect(), &statement);
        if statement.between == Between::Prose && !self.has_ending {
            self.weigh_prose(&mut statement, is_jump);
        } else if is_jump && self.ends_in_mark {
            // The mark may stand for more than the rest of its line.
            self.has_prose = true;
            if self.doubts_prose {
                self.note_elision(End::PerhapsCut);
                statement.between = Between::Elision;
            }
        }
        let grep_number = self.lines.margin.number_of(line.whole);
        if self.seams.is_before(&statement, is_jump, grep_number) {
            self.end_run();
            return None;
        }
        self.has_tags |= labelled.place.is_some();
        self.has_ending |= label == Label::NullSection
            || label.property().is_some_and(|row| row.owner == Owner::Loader);
        // Only the original gives the line of its source in an error.
        let has_source_line = labelled.value.starts_with('<')
            && labelled.value.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
        if labelled.is_old || has_source_line {
            self.provenance.writer = Writer::Original;
        }

        let after_mark = statement.add_up_to_mark(labelled.value);
        if labelled.value.is_empty() && self.lines.may_hide_value(line) {
            statement.doubt(End::PerhapsCut);
        }
        let done = self.current.replace(statement);
        self.resume(line, after_mark);
        if label == Label::Incomplete {
            self.end_run();
        }
        done
    }

    /// Notes that the line is the current statement's, so the odd lines before it were inside the
    /// report. `after_mark` is what follows an elision on the line.
    fn resume(&mut self, line: &Line<'a>, after_mark: Option<&str>) {
        if !self.odd_lines.is_empty() {
            for odd_line in std::mem::take(&mut self.odd_lines) {
                self.note_unread(odd_line);
            }
        }
        (self.later_lines, self.seams.last_text) = (self.lines.clone(), line.text);
        (self.last_line, self.between, self.has_fence) = (line.number, Between::Nothing, false);
        self.ends_in_mark = after_mark.is_some();
        let Some(statement) = &mut self.current else { return };
        statement.doubt(line.end);
        statement.followed =
            if line.has_line_end { FollowedBy::LineEnd } else { FollowedBy::Nothing };
        let Some(rest) = after_mark else { return };
        self.provenance.is_cut_short |= !self.has_ending;
        if !rest.is_empty() {
            // The rest may be of any later line, and the cut may be in a word before a space.
            self.note_elision(End::PerhapsCut);
        }
    }
}
