//! Follows the system calls of a program's threads and children with ptrace.
//!
//! A program may be of another architecture than ours, and number its calls differently. So a call
//! that names a file is known by its arguments, which have one form everywhere.

use super::{breakpoints, os_string};
use crate::probe::sys::follow::{FollowedRun, Follower, PathCall, Tracing};
use crate::probe::sys::ptrace::{
    CONTINUE, DETACH, ENTRY, EVENT_STOP, INTERRUPT, LISTEN, SEIZE, SYSCALL, SYSCALL_STOP,
};
use crate::probe::sys::ptrace::{CallInfo, call_info, control, wait_for_thread};
use libc::{c_int, c_long, pid_t};
use rustix::thread::CapabilitySet;
use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// `execve` here, and in the 32-bit programs of x86, Arm, POWER and IBM Z.
const EXECVE: [c_long; 2] = [libc::SYS_execve, 11];
/// The old `open`, which musl uses, on x86-64 and on the others that have it.
const OPEN: [c_long; 2] = [2, 5];

/// Starts to trace a child of ours from this thread, and says whether the system allows that.
pub fn attach(process: pid_t) -> bool {
    let options = libc::PTRACE_O_TRACESYSGOOD
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_TRACEEXIT;
    if !control(SEIZE, process, options) || !control(INTERRUPT, process, 0) {
        return false;
    }
    let can_trace = wait_for_thread().is_ok() && call_info(process).is_some();
    control(if can_trace { SYSCALL } else { DETACH }, process, 0) && can_trace
}

/// A thread that we trace.
#[derive(Default)]
struct TracedThread {
    id: pid_t,
    /// The first thread of its process.
    leader: pid_t,
    is_ending: bool,
    /// The call that it is in.
    call: Option<CallInfo>,
    /// It may yet get the signal of a breakpoint, which would end it if we had left.
    may_hit_breakpoint: bool,
}

/// Tells a follower what the traced threads do.
pub struct ProgramTracer<'a> {
    pub follower: &'a mut dyn Follower,
    pub run: FollowedRun,
    threads: Vec<TracedThread>,
    /// A setuid program keeps its privileges only under a tracer that has this right.
    may_trace_any: bool,
    is_leaving: bool,
}

impl<'a> ProgramTracer<'a> {
    pub fn new(follower: &'a mut dyn Follower) -> ProgramTracer<'a> {
        let may_trace_any = rustix::thread::capabilities(None)
            .is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_PTRACE));
        ProgramTracer {
            follower,
            run: FollowedRun::default(),
            threads: Vec::new(),
            may_trace_any,
            is_leaving: false,
        }
    }

    pub fn has_threads(&self) -> bool {
        !self.threads.is_empty()
    }

    /// Asks the threads that have breakpoints to stop, so that `handle` can take those away.
    pub fn start_leaving(&mut self) {
        if std::mem::replace(&mut self.is_leaving, true) {
            return;
        }
        for thread in self.threads.iter().filter(|thread| thread.may_hit_breakpoint) {
            control(INTERRUPT, thread.id, 0);
        }
    }

    /// Whether we are leaving, and no thread needs us any more.
    pub fn has_left(&self) -> bool {
        self.is_leaving && !self.threads.iter().any(|thread| thread.may_hit_breakpoint)
    }

    /// Takes note of why a thread has stopped, and lets it go on.
    pub fn handle(&mut self, id: pid_t, status: c_int) {
        if !libc::WIFSTOPPED(status) {
            return self.threads.retain(|thread| thread.id != id);
        }
        let (signal, event) = (libc::WSTOPSIG(status), status >> 16);
        if signal == SYSCALL_STOP {
            return self.at_system_call(id);
        }
        let thread = self.thread(id);
        if thread.may_hit_breakpoint {
            // Whatever has stopped it, its next call is traced, and the follower is asked after that.
            breakpoints::clear(id);
            // The kernel tells of this event before it delivers a signal that is already on its way.
            thread.may_hit_breakpoint = event == EVENT_STOP && is_trap_pending(id);
            if event == 0 && breakpoints::caused_signal(id) {
                breakpoints::block_trap_again(id);
                control(SYSCALL, id, 0);
                return;
            }
        }
        if event == libc::PTRACE_EVENT_EXEC {
            // Whichever thread made the call, it has the leader's id now, and the others are gone.
            self.threads.retain(|thread| thread.leader != id);
            self.follower.executes(id as u32);
        } else if event == libc::PTRACE_EVENT_EXIT {
            self.thread(id).is_ending = true;
            if self.process_of(id) == id as u32 {
                self.follower.ends(id as u32);
            }
        }
        match event {
            // A signal is on its way to the thread, and we pass it on.
            0 => control(SYSCALL, id, signal),
            // The process was stopped, as by Ctrl-Z, and must stay so until SIGCONT.
            EVENT_STOP if signal != libc::SIGTRAP => control(LISTEN, id, 0),
            _ => control(SYSCALL, id, 0),
        };
    }

    fn thread(&mut self, id: pid_t) -> &mut TracedThread {
        let place = self.threads.iter().position(|thread| thread.id == id).unwrap_or_else(|| {
            let leader = status_of(id, "Tgid:").parse().unwrap_or(id);
            self.threads.push(TracedThread { id, leader, ..TracedThread::default() });
            self.threads.len() - 1
        });
        &mut self.threads[place]
    }

    /// The id by which the follower knows the thread's process. `/proc` shows nothing by the id of a
    /// leader that has ended, so a thread that outlives its leader counts as a process of its own.
    fn process_of(&mut self, id: pid_t) -> u32 {
        let leader = self.thread(id).leader;
        let is_alone = self.threads.iter().any(|thread| thread.id == leader && thread.is_ending);
        if is_alone { id as u32 } else { leader as u32 }
    }

    /// A thread stops twice for each call: its arguments show at the entry, its result at the exit.
    fn at_system_call(&mut self, id: pid_t) {
        let info = call_info(id).unwrap_or_default();
        let entry = self.thread(id).call.take();
        if info.operation != ENTRY {
            let process = self.process_of(id);
            if let Some(call) = entry.and_then(|entry| path_call(id, &entry, info.number_or_result))
            {
                self.follower.uses_path(process, &call);
            }
            let tracing = self.follower.tracing_after(process, info.instruction);
            self.resume(id, tracing);
        } else if starts_tracer(&info) {
            // A process has one tracer at most. This thread waits until we have let go of all.
            self.run.has_own_tracer = true;
        } else if !self.may_trace_any && starts_privileged_program(id, &info) {
            self.run.has_privileged_helper = true;
            self.threads.retain(|thread| thread.id != id);
            control(DETACH, id, 0);
        } else {
            self.thread(id).call = Some(info);
            control(SYSCALL, id, 0);
        }
    }

    fn resume(&mut self, id: pid_t, tracing: Tracing) {
        let request = match tracing {
            Tracing::CallsAt(places) if !self.is_leaving && breakpoints::set(id, &places) => {
                self.thread(id).may_hit_breakpoint = true;
                CONTINUE
            }
            Tracing::AllCalls | Tracing::CallsAt(_) => SYSCALL,
            Tracing::NoCalls => CONTINUE,
        };
        control(request, id, 0);
    }
}

/// The value on one line of the thread's status, or nothing if it has ended.
fn status_of(thread: pid_t, label: &str) -> String {
    let status = std::fs::read(format!("/proc/{thread}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    status.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default().trim().into()
}

fn is_trap_pending(thread: pid_t) -> bool {
    let pending = u64::from_str_radix(&status_of(thread, "SigPnd:"), 16).unwrap_or(0);
    pending & breakpoints::TRAP != 0
}

/// The file that a finished call named, if it is one of the `…at` calls, the old `open`, or any call
/// that did not find its first argument.
fn path_call(thread: pid_t, entry: &CallInfo, result: i64) -> Option<PathCall> {
    let [first, second, ..] = entry.arguments;
    let is_open = OPEN.contains(&(entry.number_or_result as c_long));
    let address = if first as c_int == libc::AT_FDCWD {
        second
    } else if is_open || result == -i64::from(libc::ENOENT) {
        first
    } else {
        return None;
    };
    let path = read_path(thread, address)?;
    let errno = if (-4095..0).contains(&result) { -result as i32 } else { 0 };
    Some(PathCall { path, errno, caller: entry.instruction })
}

/// The C string at an address in the thread's memory.
fn read_path(thread: pid_t, address: u64) -> Option<PathBuf> {
    // Nothing is mapped in the first page, so this is some other call's descriptor.
    if address < 4096 {
        return None;
    }
    let mut bytes = [0; libc::PATH_MAX as usize];
    let size = File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let length = bytes[..size].iter().position(|&byte| byte == 0)?;
    Some(os_string(&bytes[..length]).into())
}

/// Whether the call is a debugger's, or starts the thread with which a sanitizer stops the others.
fn starts_tracer(entry: &CallInfo) -> bool {
    // These numbers are those of our own architecture. The bit is the kernel's __AUDIT_ARCH_64BIT.
    let is_64_bit = entry.architecture & 0x8000_0000 != 0;
    if is_64_bit != (usize::BITS == 64) {
        return false;
    }
    let number = entry.number_or_result as c_long;
    let flags = entry.arguments[usize::from(cfg!(target_arch = "s390x"))] as c_int;
    number == libc::SYS_ptrace || number == libc::SYS_clone && flags & libc::CLONE_UNTRACED != 0
}

/// Whether the call starts a program that is setuid or setgid, or has capabilities.
fn starts_privileged_program(thread: pid_t, entry: &CallInfo) -> bool {
    if !EXECVE.contains(&(entry.number_or_result as c_long)) {
        return false;
    }
    let Some(path) = read_path(thread, entry.arguments[0]) else { return false };
    let file = match path.strip_prefix("/") {
        Ok(below_root) => Path::new(&format!("/proc/{thread}/root")).join(below_root),
        Err(_) => Path::new(&format!("/proc/{thread}/cwd")).join(&path),
    };
    let is_setuid = |file: std::fs::Metadata| {
        file.is_file() && file.mode() & (libc::S_ISUID | libc::S_ISGID) != 0
    };
    file.metadata().is_ok_and(is_setuid)
        || rustix::fs::getxattr(&file, "security.capability", &mut [0u8; 64]).is_ok()
}
