//! The worker's side: its channel to the supervisor, and what it changes as it starts.

use super::pipe;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{FromRawHandle, RawHandle};
use std::time::Duration;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};

/// These name the channel's inherited handles. The standard ones would not do: each C runtime in
/// the process keeps its own copy of those, so they cannot be taken from the drivers.
pub(super) const INPUT_VARIABLE: &str = "CLINFO_INTERNAL_INPUT";
pub(super) const OUTPUT_VARIABLE: &str = "CLINFO_INTERNAL_OUTPUT";

/// The worker's ends of two pipes.
pub struct Channel {
    input: File,
    output: File,
}

impl Channel {
    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.output).write_all(bytes)
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.input).read(buffer)
    }
}

/// Sets this process up as a worker, and gives its channel.
pub fn become_worker() -> io::Result<Channel> {
    // Neither a crash nor a missing DLL may open a dialog, which would look like a hang.
    // SAFETY: the call only sets flags of this process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
    Ok(Channel { input: inherited(INPUT_VARIABLE)?, output: inherited(OUTPUT_VARIABLE)? })
}

/// Takes the handle that a variable names, and keeps it from the processes that drivers start.
fn inherited(variable: &str) -> io::Result<File> {
    let number = std::env::var(variable).ok().and_then(|text| text.parse::<usize>().ok());
    let handle = number.ok_or(io::ErrorKind::NotConnected)? as RawHandle;
    // SAFETY: the supervisor made this handle for us, and a process becomes a worker only once.
    let end = unsafe { File::from_raw_handle(handle) };
    pipe::set_inherited(&end, false)?;
    Ok(end)
}

/// On Windows no worker outlives its supervisor, which also limits the teardown.
pub fn outlive_supervisor(_: Duration) {}
