//! Splits what a worker's drivers print into lines, for the observer and for a problem's excerpt.

use crate::model::text::Excerpt;
use crate::probe::Observer;

/// A longer line is passed on in pieces, so that a flood without newlines takes no memory.
const LONGEST_LINE: usize = 1 << 14;

/// The output of one worker.
#[derive(Default)]
pub struct Output<'a> {
    observer: Option<&'a dyn Observer>,
    partial: Vec<u8>,
    excerpt: Excerpt,
}

impl<'a> Output<'a> {
    pub fn new(observer: Option<&'a dyn Observer>) -> Output<'a> {
        Output { observer, ..Output::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.partial.extend(piece);
            if piece.ends_with(b"\n") || self.partial.len() >= LONGEST_LINE {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let text = String::from_utf8_lossy(&self.partial);
        let line = text.trim_end_matches(['\n', '\r']);
        if let Some(observer) = self.observer {
            observer.driver_output(line);
        }
        self.excerpt.push(line);
        self.partial.clear();
    }

    /// Returns the first and last lines of all that was printed.
    pub fn finish(mut self) -> Vec<String> {
        if !self.partial.is_empty() {
            self.end_line();
        }
        self.excerpt.lines()
    }
}
