//! What Linux, and so Android, can do beyond POSIX. `other.rs` has the same items for the rest.

mod crash;
mod processes;
mod program;
mod stack;
mod tether;

pub use crash::watch_for_crashes;
pub use processes::{collects_orphans, descendants};
pub use program::ThisProgram;
pub use tether::Tether;

use rustix::process::{Signal, set_parent_process_death_signal};
use std::io;

/// Called in a new worker.
pub fn die_with_supervisor() -> io::Result<()> {
    // Started through /proc/self/exe, the worker would be listed as "exe".
    let _ = rustix::thread::set_name(c"clinfo");
    // A daemon that a driver starts then stays among the worker's descendants.
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// Called in a worker that is done.
pub fn outlive_supervisor() {
    crash::stop_watching();
    let _ = set_parent_process_death_signal(None);
}
