//! Decides which system calls of a process are traced.
//!
//! A traced call stops the process twice, which would nearly double the time that Python takes to
//! import a package. So all calls are traced only where a process starts, and where it starts OpenCL.

use crate::host::elf;
use crate::host::process::{Mapping, Process, is_c_library};
use crate::host::sysroot::open_regular;
use crate::probe::follow::{Breakpoints, Tracing, os_string};
use memchr::memmem;
use std::fs::File;
use std::io::Read;

/// Preparing breakpoints takes about as long as tracing this many calls, and most processes of a
/// launcher end sooner.
const CALLS_BEFORE_BREAKPOINTS: u32 = 500;
/// A process that has a driver is taken to be at work once it has made this many calls without
/// opening a library. Tracing them costs it under a second.
const CALLS_BEFORE_FULL_SPEED: u32 = 20_000;
/// What we take for a script may be a huge file of data, so only this much of it is read.
const MOST_SCRIPT_BYTES: u64 = 1 << 20;

/// A loader that is built into a library starts with `opendir`. The other two may start a setuid
/// program or a debugger, of which the tracer must let go first.
const WATCHED_FUNCTIONS: [&str; 3] = ["opendir", "execve", "ptrace"];

/// How far a process has come with OpenCL.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OpenclUse {
    #[default]
    NotBegun,
    /// It has a loader, or has looked for one or for drivers.
    Begun,
    HasDriver,
}

/// The tracing of one process.
#[derive(Default)]
pub struct Pace {
    usage: OpenclUse,
    /// The calls of its own code since `usage` changed, or since it opened a library for a driver.
    quiet_calls: u32,
    tracing: Tracing,
    /// The address after the call with which the dynamic linker opens every library.
    pub linkers_open: Option<u64>,
}

impl Pace {
    /// What to trace after one more call.
    pub fn next(&mut self, process: &Process, usage: OpenclUse, is_by_linker: bool) -> Tracing {
        // A driver may still be starting for as long as libraries are opened.
        if usage != self.usage || usage == OpenclUse::HasDriver && is_by_linker {
            *self = Pace { usage, linkers_open: self.linkers_open, ..Pace::default() };
        }
        if is_by_linker {
            return self.tracing;
        }
        self.quiet_calls = self.quiet_calls.saturating_add(1);
        match (usage, self.quiet_calls) {
            (OpenclUse::NotBegun, CALLS_BEFORE_BREAKPOINTS) => {
                if let Some(breakpoints) = self.breakpoints(process) {
                    self.tracing = Tracing::CallsAt(breakpoints);
                }
            }
            (OpenclUse::HasDriver, CALLS_BEFORE_FULL_SPEED) if !has_leak_check(process) => {
                self.tracing = Tracing::NoCalls;
            }
            _ => {}
        }
        self.tracing
    }

    pub fn has_breakpoints(&self) -> bool {
        matches!(self.tracing, Tracing::CallsAt(_))
    }

    /// `None` if the process may come to OpenCL, or to a tracer, by a way that they would not show,
    /// or if their SIGTRAP could reset its own action for that signal.
    fn breakpoints(&self, process: &Process) -> Option<Breakpoints> {
        let after_call = self.linkers_open?;
        if process.has_action_for_traps() || may_seek_loader(process) || has_leak_check(process) {
            return None;
        }
        let c_library = process.mappings().into_iter().find(|it| is_c_library(&it.file))?;
        let mut functions = [0; 3];
        for (address, name) in functions.iter_mut().zip(WATCHED_FUNCTIONS) {
            let offset = elf::offset_of(&process.reach(&c_library.file), name)?;
            *address = c_library.addresses.start.checked_add(offset)?;
        }
        Some(Breakpoints { after_call, functions })
    }
}

/// Whether the program may test for a loader's file by itself, before it opens one or gives up.
fn may_seek_loader(process: &Process) -> bool {
    let Ok(executable) = File::open(process.path("exe")) else { return true };
    if holds_word(executable, "OpenCL") {
        return true;
    }
    // An interpreter's program is the first file on its command line.
    let command_line = std::fs::read(process.path("cmdline")).unwrap_or_default();
    let mut arguments = command_line.split(|&byte| byte == 0).skip(1).map(os_string);
    let script = arguments.find_map(|name| open_regular(&process.path("cwd").join(name)).ok());
    // Scripts mention OpenCL in their comments and messages, so only the file's name counts there.
    holds_word(&command_line[..], "libOpenCL")
        || script.is_some_and(|file| holds_word(file.take(MOST_SCRIPT_BYTES), "libOpenCL"))
}

/// It reads in pieces, since filling fresh memory with a large executable keeps the process waiting.
fn holds_word(mut source: impl Read, word: &str) -> bool {
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 16).read_to_end(&mut bytes).is_ok_and(|count| count > 0) {
        if memmem::find(&bytes, word.as_bytes()).is_some() {
            return true;
        }
        // The word may begin at the end of this piece.
        bytes.drain(..bytes.len().saturating_sub(word.len()));
    }
    false
}

/// A sanitizer's leak check traces the process at its end, with calls that bypass the C library. The
/// tracer must see that start, and let go.
fn has_leak_check(process: &Process) -> bool {
    let has_it = |mapping: &Mapping| {
        mapping.is_code && elf::exports(&process.reach(&mapping.file), "__lsan_do_leak_check")
    };
    process.mappings().iter().any(has_it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_across_the_end_of_a_piece() {
        for padding in (1 << 16) - 8..(1 << 16) + 2 {
            let text = " ".repeat(padding) + "OpenCL";
            assert!(holds_word(text.as_bytes(), "OpenCL"));
            assert!(!holds_word(text.as_bytes(), "libOpenCL"));
        }
    }
}
