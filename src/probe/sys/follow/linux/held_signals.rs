//! Puts off the signals that would end us, so that we can first take our breakpoints away.

use libc::c_int;

const ENDING_SIGNALS: [c_int; 6] =
    [libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM];

/// They are blocked in this thread, and in those that it starts, until this is dropped.
pub struct HeldSignals {
    held: Vec<c_int>,
    earlier_mask: libc::sigset_t,
}

impl HeldSignals {
    /// A signal that our caller ignores or blocks, as `nohup` does, would not end us.
    pub fn new() -> HeldSignals {
        let mut held = Vec::new();
        // SAFETY: zero is valid for both types and is the empty set, and the pointers are to locals.
        unsafe {
            let (mut mask, mut action): (libc::sigset_t, libc::sigaction) = std::mem::zeroed();
            libc::pthread_sigmask(libc::SIG_BLOCK, std::ptr::null(), &mut mask);
            let earlier_mask = mask;
            for signal in ENDING_SIGNALS {
                libc::sigaction(signal, std::ptr::null(), &mut action);
                if action.sa_sigaction == libc::SIG_DFL && libc::sigismember(&mask, signal) == 0 {
                    libc::sigaddset(&mut mask, signal);
                    held.push(signal);
                }
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
            HeldSignals { held, earlier_mask }
        }
    }

    pub fn has_one_come(&self) -> bool {
        // SAFETY: as above.
        unsafe {
            let mut pending: libc::sigset_t = std::mem::zeroed();
            libc::sigpending(&mut pending);
            self.held.iter().any(|&signal| libc::sigismember(&pending, signal) == 1)
        }
    }
}

impl Drop for HeldSignals {
    /// A signal that has come ends the process here.
    fn drop(&mut self) {
        // SAFETY: this is the mask that the system gave us.
        unsafe {
            libc::pthread_sigmask(libc::SIG_SETMASK, &self.earlier_mask, std::ptr::null_mut())
        };
    }
}
