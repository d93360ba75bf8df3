//! The requests of ptrace that we make, and the wait for their effects.

use libc::{c_int, c_long, pid_t};
use std::io;

// The C libraries differ in the types of these, and some lack the last.
pub const CONTINUE: c_long = 7;
pub const DETACH: c_long = 17;
pub const SYSCALL: c_long = 24;
pub const SEIZE: c_long = 0x4206;
pub const INTERRUPT: c_long = 0x4207;
pub const LISTEN: c_long = 0x4208;
const GET_SYSCALL_INFO: c_long = 0x420e;

/// The event of a thread that is new, or that `INTERRUPT` or a signal such as SIGSTOP has stopped.
pub const EVENT_STOP: c_int = 128;
/// The signal of a thread that has stopped at a system call, under `PTRACE_O_TRACESYSGOOD`.
pub const SYSCALL_STOP: c_int = libc::SIGTRAP | 0x80;

// Values of `CallInfo::operation`.
pub const ENTRY: u8 = 1;
pub const EXIT: u8 = 2;

/// The kernel's `struct ptrace_syscall_info`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct CallInfo {
    pub operation: u8,
    padding: [u8; 3],
    pub architecture: u32,
    pub instruction: u64,
    stack: u64,
    /// The call's number at its entry, and its result at its exit.
    pub number_or_result: i64,
    pub arguments: [u64; 6],
}

/// Makes a request whose data is a number, and says whether it succeeded.
pub fn control(request: c_long, thread: pid_t, data: c_int) -> bool {
    let (thread, data) = (c_long::from(thread), c_long::from(data));
    // SAFETY: no request gets an address in this process.
    unsafe { libc::syscall(libc::SYS_ptrace, request, thread, 0usize, data) >= 0 }
}

/// `None` before Linux 5.3.
pub fn call_info(thread: pid_t) -> Option<CallInfo> {
    let mut info = CallInfo::default();
    let (thread, size) = (c_long::from(thread), size_of::<CallInfo>());
    // SAFETY: the kernel writes no more than `size` bytes, and any bytes are valid there.
    let result =
        unsafe { libc::syscall(libc::SYS_ptrace, GET_SYSCALL_INFO, thread, size, &raw mut info) };
    if result > 0 { Some(info) } else { None }
}

/// The next traced thread that stops or ends, with its status. It fails when none is left.
pub fn wait_for_thread() -> io::Result<(pid_t, c_int)> {
    let mut status = 0;
    // SAFETY: the pointer is to a local variable.
    match unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) } {
        -1 => Err(io::Error::last_os_error()),
        thread => Ok((thread, status)),
    }
}
