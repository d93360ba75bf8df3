//! Stops a thread at a few places in its code, with the debug registers of x86-64.
//!
//! They belong to one thread, change none of its memory, and pass to no child and through no `exec`.
//! But they outlive the tracer, and a thread that then reaches one is ended by SIGTRAP.
//!
//! The kernel forces that signal through. If the thread blocks or ignores it, the kernel unblocks it
//! and resets its action.

use crate::probe::sys::follow::Breakpoints;
use libc::{c_long, pid_t};

const READ_REGISTER: c_long = 3;
const WRITE_REGISTER: c_long = 6;
const GET_SIGNAL_INFO: c_long = 0x4202;
const GET_BLOCKED_SIGNALS: c_long = 0x420a;
const SET_BLOCKED_SIGNALS: c_long = 0x420b;

/// Where `u_debugreg` lies in the kernel's `struct user`. Its first four registers hold addresses.
const DEBUG_REGISTERS: usize = 848;
const CONTROL_REGISTER: usize = 7;
/// The control bits that stop the thread before it executes any of the four addresses.
const ALL_ENABLED: usize = 0b0101_0101;
/// Both `syscall` and `int 0x80` are this long.
const CALL_LENGTH: u64 = 2;

/// The bit of SIGTRAP in the kernel's sets of signals.
pub const TRAP: u64 = 1 << (libc::SIGTRAP - 1);
/// Signals 1 to 31, without the two that cannot be blocked.
const STANDARD_SIGNALS: u64 = 0x7fff_ffff & !(1 << (libc::SIGKILL - 1) | 1 << (libc::SIGSTOP - 1));

/// Says whether the stopped thread has the breakpoints now.
pub fn set(thread: pid_t, breakpoints: &Breakpoints) -> bool {
    if !cfg!(target_arch = "x86_64") || blocked_signals(thread) & TRAP != 0 {
        return false;
    }
    let [first, second, third] = breakpoints.functions;
    let addresses = [first, second, third, breakpoints.after_call - CALL_LENGTH];
    for (register, address) in addresses.into_iter().enumerate() {
        if !write(thread, register, address as usize) {
            return false;
        }
    }
    // gVisor has no such registers, but takes every write to them.
    write(thread, CONTROL_REGISTER, ALL_ENABLED) && read(thread, CONTROL_REGISTER) == ALL_ENABLED
}

pub fn clear(thread: pid_t) {
    write(thread, CONTROL_REGISTER, 0);
}

/// Whether the signal at which the thread has stopped comes from a breakpoint.
pub fn caused_signal(thread: pid_t) -> bool {
    // SAFETY: zero is valid for every field, and the kernel writes one such record.
    let info = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let thread = c_long::from(thread);
        libc::syscall(libc::SYS_ptrace, GET_SIGNAL_INFO, thread, 0usize, &raw mut info);
        info
    };
    info.si_signo == libc::SIGTRAP && info.si_code == libc::TRAP_HWBKPT
}

/// Call this after a breakpoint. A thread that now blocks every signal but SIGTRAP had blocked all.
pub fn block_trap_again(thread: pid_t) {
    let all = blocked_signals(thread) | TRAP;
    if all & STANDARD_SIGNALS == STANDARD_SIGNALS {
        let (thread, size) = (c_long::from(thread), size_of::<u64>());
        // SAFETY: the kernel reads `size` bytes.
        unsafe {
            libc::syscall(libc::SYS_ptrace, SET_BLOCKED_SIGNALS, thread, size, &raw const all)
        };
    }
}

fn blocked_signals(thread: pid_t) -> u64 {
    let (thread, size, mut set) = (c_long::from(thread), size_of::<u64>(), 0u64);
    // SAFETY: the kernel writes `size` bytes.
    unsafe { libc::syscall(libc::SYS_ptrace, GET_BLOCKED_SIGNALS, thread, size, &raw mut set) };
    set
}

fn offset(register: usize) -> usize {
    DEBUG_REGISTERS + register * size_of::<usize>()
}

fn write(thread: pid_t, register: usize, value: usize) -> bool {
    let thread = c_long::from(thread);
    // SAFETY: the request gets no address in this process.
    unsafe { libc::syscall(libc::SYS_ptrace, WRITE_REGISTER, thread, offset(register), value) == 0 }
}

fn read(thread: pid_t, register: usize) -> usize {
    let (thread, mut value) = (c_long::from(thread), 0usize);
    // SAFETY: the kernel writes one word.
    unsafe {
        libc::syscall(libc::SYS_ptrace, READ_REGISTER, thread, offset(register), &raw mut value)
    };
    value
}
