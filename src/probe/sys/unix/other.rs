//! The fallback for macOS, the BSDs and systems that we do not know. It needs only POSIX.

use crate::probe::sys::Witness;
use rustix::process::{Pid, getppid};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Set when the worker may go on without its supervisor.
static IS_DONE: AtomicBool = AtomicBool::new(false);

/// The running program, to be started again as a worker.
pub struct ThisProgram(PathBuf);

impl ThisProgram {
    pub fn current() -> io::Result<ThisProgram> {
        match std::env::current_exe() {
            Ok(path) => Ok(ThisProgram(path)),
            Err(error) => Ok(ThisProgram(std::env::args_os().next().ok_or(error)?.into())),
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.0);
        command.arg0("clinfo");
        command
    }
}

/// Does nothing: POSIX has no way to tie a process group to us, so the worker watches us instead.
pub struct Tether;

impl Tether {
    pub fn to_group(_: Pid) -> Tether {
        Tether
    }

    pub fn kill_group(&mut self) {}

    pub fn untie(self) {}
}

/// Starts a thread that kills this worker once its parent has changed.
pub fn die_with_supervisor() -> io::Result<()> {
    let supervisor = getppid();
    // Without a thread, the worker still ends at its next message.
    let _ = std::thread::Builder::new().spawn(move || {
        while getppid() == supervisor {
            std::thread::sleep(Duration::from_millis(100));
        }
        if !IS_DONE.load(Ordering::SeqCst) {
            super::signals::kill_own_group();
        }
    });
    Ok(())
}

pub fn outlive_supervisor() {
    IS_DONE.store(true, Ordering::SeqCst);
}

/// POSIX has no list of processes, so only the worker's process group is killed.
pub fn descendants(_: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn collects_orphans() -> bool {
    true
}

/// No stack is reported here.
pub fn watch_for_crashes(_: Witness) {}
