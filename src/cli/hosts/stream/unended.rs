//! Follows the JSON of the original clinfo through pdsh, which has no line end to go by.
//!
//! pdsh writes such output as a label and then parts of a fixed size. The parts of other hosts may
//! come between them, with nothing to show whose each is. A whole line from stderr may come between
//! any two bytes, and that does no harm once it is taken out.

use super::marks::{self, JSON_START};
use crate::format::input::REPORT_LIMIT;
use memchr::{memchr_iter, memmem};

/// The size of the parts.
const PDSH_PART: usize = 8191;

/// The reports that have begun and not yet ended, taken together.
#[derive(Default)]
pub struct UnendedReports {
    pub labels: Vec<usize>,
    /// All their text, in the order in which it came.
    text: Vec<u8>,
    starts: usize,
    open_braces: isize,
}

impl UnendedReports {
    /// Takes the text from one label to the next, or to the line end. If it may be mixed up with
    /// that of an earlier label, this returns that label.
    pub fn begin(&mut self, label: usize, text: &[u8]) -> Option<usize> {
        let is_line = text.ends_with(b"\n");
        if self.labels.len() == 1 && self.text.len() % PDSH_PART != 0 {
            if is_line {
                return None;
            }
            // pdsh does not pause within a part, so the earlier host printed no more.
            *self = UnendedReports::default();
        }
        let earlier = self.labels.last().copied();
        let is_unended = match earlier {
            None => !is_line && (text.is_empty() || marks::begins_as_json_report(text)),
            Some(_) => !is_line || open_braces(text) != 0 || starts(text) > 1,
        };
        if !is_unended {
            return None;
        }
        self.labels.push(label);
        self.go_on(text);
        earlier
    }

    /// Takes more text of the reports that have begun.
    pub fn go_on(&mut self, text: &[u8]) {
        if self.text.len() as u64 <= REPORT_LIMIT.bytes() {
            self.text.extend_from_slice(text);
        }
        self.starts += starts(text);
        self.open_braces += open_braces(text);
    }

    pub fn have_ended(&self) -> bool {
        let are_all_closed = self.open_braces <= 0 && self.starts >= self.labels.len();
        are_all_closed || (self.labels.len() == 1 && self.text.ends_with(b"\n"))
    }

    /// The report, if several hosts all gave the same one. Only then does it not matter whose each
    /// part is.
    pub fn common_report(&self) -> Option<Vec<u8>> {
        let (hosts, mut rest) = (self.labels.len(), self.text.trim_ascii_end());
        if hosts < 2 || rest.len() % hosts != 0 {
            return None;
        }
        let length = rest.len() / hosts;
        // The parts of the report so far, each with how often it has come.
        let mut parts: Vec<(&[u8], usize)> = Vec::new();
        while !rest.is_empty() {
            let is_next = |(part, count): &(&[u8], usize)| *count < hosts && rest.starts_with(part);
            let position = parts.iter().position(is_next).unwrap_or(parts.len());
            if position == parts.len() {
                let left = length.checked_sub(position * PDSH_PART).filter(|&left| left > 0)?;
                parts.push((rest.get(..left.min(PDSH_PART))?, 0));
            }
            let (part, count) = &mut parts[position];
            *count += 1;
            rest = &rest[part.len()..];
        }
        // No part came too often, and together they fill the text, so each came once for each host.
        Some(parts.iter().flat_map(|(part, _)| *part).copied().collect())
    }
}

fn starts(text: &[u8]) -> usize {
    memmem::find_iter(text, JSON_START).count()
}

fn open_braces(text: &[u8]) -> isize {
    memchr_iter(b'{', text).count() as isize - memchr_iter(b'}', text).count() as isize
}
