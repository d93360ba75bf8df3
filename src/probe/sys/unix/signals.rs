//! Changes how a worker takes signals. Every function here may be called in a signal handler.

use rustix::process::{Signal, getpid, kill_process, kill_process_group};
use std::ffi::c_int;

pub fn restore_default(signal: c_int) {
    // SAFETY: no handler of ours is installed.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

pub fn ignore(signal: c_int) {
    // SAFETY: no handler of ours is installed.
    unsafe { libc::signal(signal, libc::SIG_IGN) };
}

/// Lets every signal reach the calling thread.
pub fn unblock_all() {
    // SAFETY: the set is initialised before it is read.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// Kills this worker and the processes that it has started. If the worker leads no process group,
/// no group has its id, and only the worker dies.
pub fn kill_own_group() {
    let _ = kill_process_group(getpid(), Signal::KILL);
    let _ = kill_process(getpid(), Signal::KILL);
}
