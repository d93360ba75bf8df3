//! Output in which each line starts with its host's name, for `-H`.

use crate::model::text::escape;
use std::io::{self, Write};

pub struct LabelledLines<'a> {
    out: &'a mut dyn Write,
    label: String,
    is_at_line_start: bool,
}

impl<'a> LabelledLines<'a> {
    pub fn new(out: &'a mut dyn Write, host: &str) -> LabelledLines<'a> {
        // The label must be one word for awk, and must not be read back as a list of hosts.
        let name = escape(host).replace(|c: char| c.is_whitespace() || "[],".contains(c), "_");
        LabelledLines { out, label: format!("{name}: "), is_at_line_start: true }
    }
}

impl Write for LabelledLines<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.is_at_line_start {
                self.out.write_all(self.label.as_bytes())?;
            }
            self.out.write_all(line)?;
            self.is_at_line_start = line.ends_with(b"\n");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
