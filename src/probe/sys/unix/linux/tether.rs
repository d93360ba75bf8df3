//! Has the kernel kill a worker's process group, at our word or when we end.

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::Pid;
use std::os::fd::{AsRawFd, OwnedFd};

/// The libc crate lacks it for glibc. It is the same on every architecture that Rust has.
const F_SETSIG: i32 = 10;

/// A pipe whose two ends we hold. Each end sends SIGKILL to the worker's process group when
/// something happens at the other. When we end, in whatever way, one of them closes first.
///
/// The kernel remembers the group itself and not its id, so the signal cannot reach a later group
/// that has the same id.
pub struct Tether {
    /// The end to read and the end to write.
    ends: Option<[OwnedFd; 2]>,
}

impl Tether {
    /// If this fails, the worker itself still dies with us.
    pub fn to_group(group: Pid) -> Tether {
        let ends = pipe_with(PipeFlags::CLOEXEC).ok().map(<[OwnedFd; 2]>::from);
        for end in ends.iter().flatten() {
            let end = end.as_raw_fd();
            // SAFETY: the descriptor is open, and these commands take an integer.
            let _is_armed = unsafe {
                libc::fcntl(end, libc::F_SETOWN, -group.as_raw_nonzero().get()) == 0
                    && libc::fcntl(end, F_SETSIG, libc::SIGKILL) == 0
                    && libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC) == 0
            };
        }
        Tether { ends }
    }

    /// Kills the group now.
    pub fn kill_group(&mut self) {
        if let Some([_reader, writer]) = self.ends.take() {
            // Closing is not enough while a process that we are starting still shares the ends.
            let _ = rustix::io::write(writer, &[0]);
        }
    }

    /// Lets the group outlive us.
    pub fn untie(self) {
        for end in self.ends.iter().flatten() {
            let _ = rustix::fs::fcntl_setfl(end, rustix::fs::OFlags::empty());
        }
    }
}
