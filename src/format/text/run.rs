//! Goes through the lines of one run, and tells the report's own from those around and among them.

use super::interval::{Interval, MOST_UNREAD, is_like_property};
use super::labels::{Dialect, Label, Labelled, has_column};
use super::lines::{Line, Lines};
use super::outline::{Between, Outline, Stop};
use super::start::{self, Start};
use super::statement::{Ending, Statement};
use super::store::{StoreOutcome, store};
use super::wrap::Wrap;
use super::{repair, value};
use crate::format::json::Wanted;
use crate::model::catalog::{Owner, Properties, key};
use crate::model::report::{FurtherRuns, Provenance, Writer};
use crate::model::value::{Failure, Version};

pub struct TextRun<'a> {
    pub dialect: Dialect,
    pub outline: Outline<'a>,
    pub provenance: Provenance,
    pub has_elision: bool,
    /// Why our own report lacks answers.
    pub loss: Option<String>,
    is_aligned: bool,
    has_tags: bool,
    wanted: Wanted<'a>,
    wrap: Wrap,
    statement: Option<Statement<'a>>,
    interval: Interval<'a>,
}

/// `None` if the report has too many platforms and devices.
pub fn read<'a>(start: Start<'a>, wanted: Wanted<'a>) -> Option<TextRun<'a>> {
    let writer = if start.dialect == Dialect::Amd { Writer::Amd } else { Writer::Unknown };
    let mut run = TextRun {
        dialect: start.dialect,
        outline: Outline::default(),
        provenance: Provenance { writer, from_text: true, ..Provenance::default() },
        has_elision: false,
        loss: None,
        is_aligned: start.is_aligned,
        has_tags: false,
        wanted,
        wrap: Wrap::of(&start),
        statement: None,
        interval: Interval::default(),
    };
    let mut lines = start.lines;
    let mut rest = lines.clone();
    let mut result = Ok(());
    while let Some(line) = lines.next() {
        match run.offer(line, &lines) {
            Ok(Taken::Yes) => rest = lines.clone(),
            Ok(Taken::No) => {}
            Ok(Taken::End) => break,
            Err(stop) => {
                result = Err(stop);
                break;
            }
        }
    }
    run.close_statement(false);
    let interval = std::mem::take(&mut run.interval);
    interval.unread[..interval.adjoining].iter().for_each(|line| run.note_unread(line));
    run.provenance.unread_lines.sort();
    match result.and(run.outline.finish(run.dialect)) {
        Err(Stop::TooLarge) => return None,
        Err(Stop::SecondRun) => run.provenance.further_runs = FurtherRuns::Different,
        Ok(()) if start::find(rest).is_some() => {
            run.provenance.further_runs = FurtherRuns::Different
        }
        Ok(()) => {}
    }
    Some(run)
}

enum Taken {
    Yes,
    No,
    /// What follows is no longer this run's.
    End,
}

impl<'a> TextRun<'a> {
    fn offer(&mut self, line: Line<'a>, after: &Lines<'a>) -> Result<Taken, Stop> {
        if line.text.is_empty() {
            self.interval.has_blank |= self.interval.between == Between::Nothing && line.is_ended;
            return Ok(Taken::No);
        }
        if !line.has_margin && after.margin.is_of_other_host(line.text) {
            if start::has_opening(line.text) {
                self.provenance.further_runs = FurtherRuns::Different;
            }
            return Ok(Taken::No);
        }
        if self.statement.as_mut().is_some_and(|statement| statement.take_family_line(line)) {
            self.resume();
            return Ok(Taken::Yes);
        }
        let (dialect, wrap) = (self.dialect, self.wrap);
        let is_inside =
            || after.ahead().next().is_some_and(|next| dialect.split(next.text).is_some());
        if let Some(labelled) = self.labelled(&line, is_inside) {
            return self.take_labelled(line, labelled).map(|()| Taken::Yes);
        }
        let is_mark = line.is_fence() || line.is_prompt() || line.is_elision();
        if !is_mark && self.statement.as_mut().is_some_and(|one| one.take(line, wrap, is_inside)) {
            self.resume();
            return Ok(Taken::Yes);
        }
        Ok(self.pass_over(line))
    }

    /// Prose and other programs' lines may begin like a label. Where no column marks the report's
    /// own, it takes a neighbour to believe one.
    fn labelled(&self, line: &Line<'a>, is_inside: impl Fn() -> bool) -> Option<Labelled<'a>> {
        let Some(labelled) = self.dialect.split(line.text) else {
            // A build log may lack its last line end.
            let (_, rest) = line.text.split_once("  ").filter(|_| self.interval.is_build_log)?;
            return self.dialect.split(rest.trim_ascii_start()).filter(|found| found.is_aligned);
        };
        // Mail may part a long key from its tag.
        let is_of_device = labelled.label.property().is_some_and(|row| row.owner == Owner::Device);
        if is_of_device && labelled.place.is_none() && self.has_tags {
            return None;
        }
        let is_clear = labelled.is_aligned && self.dialect != Dialect::Amd;
        let is_out_of_column = self.dialect == Dialect::Human
            && self.is_aligned
            && !labelled.is_aligned
            && labelled.label != Label::NullSection;
        let is_longer_label = is_out_of_column && has_column(labelled.value);
        // What is left of a cut label may be a shorter one.
        let is_stump = !line.is_ended && (labelled.value.is_empty() || is_out_of_column);
        let is_remark = is_out_of_column && is_of_device && self.outline.has_ending;
        let has_neighbour = || !self.interval.has_prose || is_inside();
        (!is_longer_label && !is_stump && !is_remark && (is_clear || has_neighbour()))
            .then_some(labelled)
    }

    fn take_labelled(
        &mut self,
        mut line: Line<'a>,
        mut labelled: Labelled<'a>,
    ) -> Result<(), Stop> {
        let label = labelled.label;
        self.has_tags |= labelled.place.is_some();
        if labelled.is_old {
            self.provenance.writer = Writer::Original;
        }
        if matches!(label, Label::Bit(_) | Label::UnknownBits | Label::Dimension(_)) {
            match &mut self.statement {
                Some(statement) if statement.is_heading() => {
                    statement.add_part(label, labelled.value, line)
                }
                _ if self.has_elision => {}
                _ => self.note_unread(&line),
            }
            self.resume();
            return Ok(());
        }
        self.close_statement(true);
        line.is_ended |= self.may_end_with(&labelled);
        // A count that is cut is too low. Only 0 cannot go on.
        if !line.is_ended
            && label.property().is_none()
            && labelled.value != "0"
            && !labelled.value.ends_with(')')
        {
            labelled.value = "";
        }
        self.outline.advance(self.dialect, &labelled, self.interval.between)?;
        self.resume();
        if labelled.value.starts_with('<') {
            self.note_failure(labelled.value);
        }
        match label {
            Label::Row(_) | Label::FormatTable => {
                let mut statement = Statement::new(self.dialect, label, line, labelled.value);
                statement.is_wanted = repair::needs(label.property(), self.wanted);
                self.statement = Some(statement);
            }
            Label::PlatformCount | Label::DeviceCount | Label::OfflineCount
                if line.is_ended && value::count(labelled.value).is_none() =>
            {
                self.note_unread(&line);
            }
            _ => {}
        }
        Ok(())
    }

    /// A file often lacks its last line end. That is taken for a cut, unless a report of its kind
    /// may well end with this line.
    fn may_end_with(&self, line: &Labelled) -> bool {
        let is_last_of_loader = line.label.is(&key::CL_ICDL_OCL_VERSION)
            && Version::from_version_string(line.value).is_some();
        is_last_of_loader
            || self.dialect == Dialect::List
            || self.dialect == Dialect::Raw
                && self.outline.is_filtered()
                && line.label != Label::PlatformCount
    }

    fn note_failure(&mut self, text: &str) {
        if let Some(Failure::Lost(cause)) = Failure::parse(text) {
            self.loss.get_or_insert(cause);
        } else if text.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok()) {
            // Only the original gives the line of its source.
            self.provenance.writer = Writer::Original;
        }
    }

    /// The report goes on, so the odd lines since its last one were inside it.
    fn resume(&mut self) {
        let interval = std::mem::take(&mut self.interval);
        interval.unread.iter().for_each(|line| self.note_unread(line));
    }

    fn note_unread(&mut self, line: &Line) {
        if self.provenance.unread_lines.len() < MOST_UNREAD {
            self.provenance.unread_lines.push((line.number, line.whole.trim_ascii().into()));
        }
    }

    fn pass_over(&mut self, line: Line<'a>) -> Taken {
        if line.is_elision() && !self.interval.is_build_log {
            if !self.outline.has_ending && !self.interval.has_prose {
                self.has_elision = true;
            }
            let is_list =
                |one: &&mut Statement| one.has_several_lines() && !self.interval.has_blank;
            self.statement.iter_mut().filter(is_list).for_each(|one| one.doubt(Ending::Early));
            self.close_statement(false);
            self.interval.between = Between::Elision;
            return Taken::No;
        }
        let is_odd = !self.outline.has_ending
            && !self.interval.is_build_log
            && is_like_property(line.text, self.dialect, self.is_aligned);
        if line.is_prompt() || self.interval.has_fence && !line.is_fence() && !is_odd {
            return Taken::End;
        }
        self.interval.add(line, is_odd);
        // An unknown line may be the heading of the checklist lines below it.
        let is_one_line = |one: &Statement| !one.has_several_lines() && one.parts.is_empty();
        if is_odd && self.statement.as_ref().is_some_and(is_one_line) {
            self.close_statement(true);
        }
        Taken::No
    }

    fn close_statement(&mut self, is_followed: bool) {
        let Some(mut statement) = self.statement.take() else { return };
        let is_followed = self.interval.has_blank || is_followed;
        statement.end(self.wrap, is_followed);
        let is_its = |target: &&mut dyn Properties| {
            target.owner() == statement.property().map_or(Owner::Device, |property| property.owner)
        };
        let outcome = match self.outline.target().filter(is_its) {
            Some(properties) if statement.is_wanted => store(&statement, properties),
            Some(_) if statement.ending >= Ending::Early => StoreOutcome::Cut,
            _ => StoreOutcome::Read,
        };
        match outcome {
            StoreOutcome::Read => {}
            StoreOutcome::Cut => self.provenance.is_cut_short = true,
            StoreOutcome::NotUnderstood => self.note_unread(&statement.first),
        }
    }
}
