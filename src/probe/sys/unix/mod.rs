//! What every Unix shares. `kernel` adds what only Linux can do, and has a plainer fallback for
//! macOS, the BSDs and systems that we do not know.

mod channel;
mod library;
mod names;
mod places;
mod signals;
mod worker;

#[cfg_attr(any(target_os = "linux", target_os = "android"), path = "linux/mod.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "android")), path = "other.rs")]
mod kernel;

pub use channel::{Channel, become_worker, outlive_supervisor};
pub use kernel::{ThisProgram, collects_orphans, watch_for_crashes};
pub use library::{Library, file_of, flush_c_streams, peek};
pub use names::machine_names;
pub use places::{LOADER_ADVICE, LOADER_NAMES};
pub use worker::{Worker, detach};

use std::ffi::OsString;

/// Every loader here reads `OCL_ICD_VENDORS`.
pub const CAN_CONFINE_LOADER: bool = true;

/// `None`, since here `.icd` files register the drivers.
pub fn registered_libraries(_: &dyn Fn(&str) -> Option<OsString>) -> Option<Vec<String>> {
    None
}

pub fn windows_setup() -> Option<super::windows_setup::Setup> {
    None
}
