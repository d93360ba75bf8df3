//! Tells the [`Witness`] which thread ends a worker, and which libraries are on its stack.
//!
//! Only a signal handler on that thread can see its stack, and POSIX has no way to walk a stack
//! that is safe in a handler. The unwinder takes the dynamic linker's lock on musl, on Android and
//! before glibc 2.35, and it follows pointers that a driver may have overwritten. So the walk may
//! block or fault, and the handler is built so that neither matters:
//!
//! - It never returns, so the code that it interrupted never sees what it did.
//! - It first arranges that a fault, or a second's delay, ends the worker with the original signal.
//! - It sends each library as soon as it is found, so a walk that fails loses only the outer ones.

use super::stack;
use crate::probe::sys::Witness;
use crate::probe::sys::os::signals;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

const CRASH_SIGNALS: [c_int; 7] = [
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGABRT,
    libc::SIGTRAP,
    libc::SIGSYS,
];

/// The stack that Rust gives a thread for its signals can be too small for the unwinder.
const HANDLER_STACK_SIZE: usize = 64 << 10;
/// A walk takes about a millisecond unless it is blocked. This is the least that `alarm` takes.
const WALK_LIMIT_SECONDS: u32 = 1;

static WITNESS: OnceLock<Witness> = OnceLock::new();
/// The id of the process whose end is still to be reported, or 0. A flag would not do, since a
/// process that a driver forks inherits the handlers.
static WATCHED_PROCESS: AtomicU32 = AtomicU32::new(0);
/// The signal of the crash that is being reported.
static ORIGINAL_SIGNAL: AtomicI32 = AtomicI32::new(0);

type Handler = extern "C" fn(c_int, *const libc::siginfo_t, *mut c_void);

/// From now on, the witness is told of a crash or a call of `exit`.
pub fn watch_for_crashes(witness: Witness) {
    let _ = WITNESS.set(witness);
    stack::prepare();
    WATCHED_PROCESS.store(std::process::id(), Ordering::SeqCst);
    set_handler_stack();
    // SAFETY: the function has the signature that atexit asks for.
    unsafe { libc::atexit(on_exit) };
    for signal in CRASH_SIGNALS {
        set_handler(signal, on_crash);
    }
}

pub fn stop_watching() {
    WATCHED_PROCESS.store(0, Ordering::SeqCst);
}

/// Gives the calling thread a second stack, on which it can report that the first has overflowed.
fn set_handler_stack() {
    let memory = Box::leak(Box::<[u8]>::new_uninit_slice(HANDLER_STACK_SIZE));
    // SAFETY: zero is valid for every field, and the memory is never freed.
    unsafe {
        let mut stack: libc::stack_t = std::mem::zeroed();
        stack.ss_sp = memory.as_mut_ptr().cast();
        stack.ss_size = memory.len();
        libc::sigaltstack(&stack, null_mut());
    }
}

/// The handler runs once, and the signal then has its default action again.
fn set_handler(signal: c_int, handler: Handler) {
    let mut flags = libc::SA_SIGINFO | libc::SA_RESETHAND | libc::SA_NODEFER;
    // Only a stack overflow needs the second stack, which is small on our other threads.
    if signal == libc::SIGSEGV {
        flags |= libc::SA_ONSTACK;
    }
    // SAFETY: zero is valid for every field, and the handler has the signature for SA_SIGINFO.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = flags as _;
        libc::sigaction(signal, &action, null_mut());
    }
}

extern "C" fn on_exit() {
    if claim_report() {
        report();
    }
}

extern "C" fn on_crash(signal: c_int, info: *const libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes the details of the signal. A driver's handler may pass on null.
    let details = unsafe { info.as_ref() };
    // A signal that was sent to the whole process says nothing of the thread that takes it.
    let is_from_this_thread = details.is_some_and(|details| details.si_code != libc::SI_USER);
    if is_from_this_thread && claim_report() {
        ORIGINAL_SIGNAL.store(signal, Ordering::SeqCst);
        for failure in CRASH_SIGNALS.into_iter().chain([libc::SIGALRM]) {
            set_handler(failure, on_failed_report);
            unblock(failure);
        }
        // SAFETY: alarm has no preconditions.
        unsafe { libc::alarm(WALK_LIMIT_SECONDS) };
        report();
    }
    die_of(signal);
}

/// The walk has faulted or is blocked, or another thread has crashed meanwhile.
extern "C" fn on_failed_report(_: c_int, _: *const libc::siginfo_t, _: *mut c_void) {
    die_of(ORIGINAL_SIGNAL.load(Ordering::SeqCst));
}

/// True for the first thread that asks, and only in the watched process.
fn claim_report() -> bool {
    let this_process = std::process::id();
    WATCHED_PROCESS.compare_exchange(this_process, 0, Ordering::SeqCst, Ordering::SeqCst).is_ok()
}

fn report() {
    if let Some(witness) = WITNESS.get() {
        (witness.thread)();
        stack::for_each_library(witness.library);
    }
}

/// Ends the process as if we had never handled the signal.
fn die_of(signal: c_int) {
    signals::restore_default(signal);
    unblock(signal);
    // SAFETY: raise has no preconditions, and may be called in a handler.
    unsafe { libc::raise(signal) };
}

fn unblock(signal: c_int) {
    // SAFETY: the set is initialised before it is read. All three may be called in a handler.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, null_mut());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Output};

    /// Tells a copy of the test program to crash.
    const VARIABLE: &str = "CLINFO_TEST_CRASH";

    /// Runs the calling test again in another process, which calls `prepare` and then aborts.
    fn abort_elsewhere(prepare: fn(), library: fn(&[u8])) -> Output {
        if std::env::var_os(VARIABLE).is_some() {
            watch_for_crashes(Witness { thread: || {}, library });
            prepare();
            std::process::abort();
        }
        let for_core_file = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", std::thread::current().name().unwrap(), "--test-threads=2"]);
        command.env(VARIABLE, "1").current_dir(&for_core_file).output().unwrap()
    }

    fn block() -> ! {
        loop {
            std::thread::park();
        }
    }

    #[test]
    fn a_report_that_blocks_ends_with_the_original_signal() {
        let output = abort_elsewhere(|| {}, |_| block());
        assert_eq!(output.status.signal(), Some(libc::SIGABRT));
    }

    #[test]
    fn a_report_that_faults_ends_with_the_original_signal() {
        // SAFETY: raise has no preconditions.
        let output = abort_elsewhere(|| {}, |_| _ = unsafe { libc::raise(libc::SIGSEGV) });
        assert_eq!(output.status.signal(), Some(libc::SIGABRT));
    }

    #[test]
    fn a_thread_that_keeps_the_dynamic_linkers_lock_does_not_turn_a_crash_into_a_hang() {
        static IS_LOCKED: std::sync::Barrier = std::sync::Barrier::new(2);
        extern "C" fn keep_lock(_: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
            IS_LOCKED.wait();
            block()
        }
        let take_lock = || {
            // SAFETY: the callback reads none of its arguments.
            std::thread::spawn(|| unsafe { libc::dl_iterate_phdr(Some(keep_lock), null_mut()) });
            IS_LOCKED.wait();
        };
        assert_eq!(abort_elsewhere(take_lock, |_| {}).status.signal(), Some(libc::SIGABRT));
    }
}
