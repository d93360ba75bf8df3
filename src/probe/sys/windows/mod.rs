//! Windows. Its loader cannot be confined to some drivers, so those are loaded directly.

mod adapters;
mod channel;
mod crash;
mod exceptions;
mod graphics_kernel;
mod library;
mod names;
mod pipe;
mod setup;
mod text;
mod worker;

pub use channel::{Channel, become_worker, outlive_supervisor};
pub use crash::watch_for_crashes;
pub use library::{Library, file_of, flush_c_streams, peek};
pub use names::machine_names;
pub use setup::windows_setup;
pub use worker::{ThisProgram, Worker, collects_orphans, detach};

use std::ffi::OsString;
use std::io;

pub const CAN_CONFINE_LOADER: bool = false;
pub const LOADER_NAMES: &[&str] = &["OpenCL.dll"];
pub const LOADER_ADVICE: &str =
    "It comes with the graphics driver from the GPU's maker, and with Intel's runtime for CPUs";

/// The libraries that the loader would try in a process whose variables `lookup` gives.
pub fn registered_libraries(lookup: &dyn Fn(&str) -> Option<OsString>) -> Option<Vec<String>> {
    let setup = setup::read(lookup("OCL_ICD_FILENAMES"));
    Some(setup.tried().iter().map(|entry| entry.library.clone()).collect())
}

/// Gives the last error if `result` is zero, which most functions of Windows return on failure.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
