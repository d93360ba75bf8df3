//! The anonymous pipes between a supervisor and its worker.

use super::check;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

pub const CAPACITY: usize = 1 << 16;

/// Makes a pipe, and gives the end to read and the end to write. No child process inherits either.
pub fn new() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: on success both handles are new, and ours.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), CAPACITY as u32))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

/// Says whether child processes get this end.
pub fn set_inherited(end: &File, is_inherited: bool) -> io::Result<()> {
    let flags = if is_inherited { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: the call only changes a flag, and refuses a handle that is not open.
    check(unsafe { SetHandleInformation(end.as_raw_handle(), HANDLE_FLAG_INHERIT, flags) })
}

/// Reads what is there, without waiting, and closes a pipe that has ended.
pub fn read_or_close(pipe: &mut Option<File>, buffer: &mut [u8]) -> usize {
    let Some(reader) = pipe else { return 0 };
    match read_waiting(reader, buffer) {
        Ok(size) => size,
        Err(_) => {
            *pipe = None;
            0
        }
    }
}

fn read_waiting(reader: &mut File, buffer: &mut [u8]) -> io::Result<usize> {
    let mut waiting = 0;
    // SAFETY: only the number of bytes is asked for.
    check(unsafe {
        PeekNamedPipe(reader.as_raw_handle(), null_mut(), 0, null_mut(), &mut waiting, null_mut())
    })?;
    if waiting == 0 { Ok(0) } else { reader.read(buffer) }
}
