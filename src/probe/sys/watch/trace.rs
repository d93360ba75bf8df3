//! A child of the worker follows the worker's system calls with ptrace, as strace does.
//!
//! The worker stays the supervisor's own child and gets every signal, so it ends as it would have.
//! The programs that a driver starts are followed too, but for those that a trace would rob of
//! their privileges, such as `nvidia-modprobe`.

use super::system_calls::{CallTarget, classify};
use super::{MARK, VARIABLE};
use crate::probe::sys::ptrace::{
    DETACH, ENTRY, EVENT_STOP, EXIT, INTERRUPT, LISTEN, SEIZE, SYSCALL, SYSCALL_STOP,
};
use crate::probe::sys::ptrace::{call_info, control, wait_for_thread};
use libc::{c_int, c_long, pid_t};
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::panic::catch_unwind;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Forks the tracer, and returns once it has attached itself or has failed to.
///
/// Changing the environment, and running ordinary code after `fork`, are sound only in a process
/// with one thread. A preloaded library may have started another, and then nothing is traced.
pub fn start() {
    // Otherwise a crash loses what the driver printed last.
    // SAFETY: the stream is the C library's own, and an unbuffered one needs no buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    if !is_only_thread() {
        return;
    }
    // The dynamic linker has read LD_DEBUG, and a driver's children should inherit neither.
    // SAFETY: there is no other thread, and only this one could have started one since the check.
    unsafe {
        std::env::remove_var("LD_DEBUG");
        std::env::remove_var(VARIABLE);
    }
    let Ok((mut workers_end, tracers_end)) = UnixStream::pair() else { return };
    let worker = std::process::id() as pid_t;
    // SAFETY: there is still no other thread, so the child inherits no lock that is held.
    match unsafe { libc::fork() } {
        -1 => {}
        0 => {
            drop(workers_end);
            // Not even a panic may take the child back into the worker's code.
            let _ = catch_unwind(|| trace(worker, tracers_end));
            // SAFETY: _exit has no preconditions.
            unsafe { libc::_exit(0) }
        }
        tracer => {
            drop(tracers_end);
            // Under Yama, a child may trace its parent only if the parent names it.
            // SAFETY: this option takes a process id.
            unsafe { libc::prctl(libc::PR_SET_PTRACER, tracer as libc::c_ulong) };
            if workers_end.write_all(&[0]).is_ok() {
                let _ = workers_end.read(&mut [0]);
            }
        }
    }
}

/// False also where /proc does not say. The tracer cannot work without /proc either.
fn is_only_thread() -> bool {
    std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
}

/// The tracer's whole life. The worker writes a byte to `gate` when it may be traced, and then
/// waits until `gate` closes.
fn trace(worker: pid_t, mut gate: UnixStream) {
    let options = libc::PTRACE_O_TRACESYSGOOD
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC;
    if gate.read_exact(&mut [0]).is_err() || !control(SEIZE, worker, options) {
        return;
    }
    control(INTERRUPT, worker, 0);
    drop(gate);
    // The supervisor must see the worker's channel close when the worker ends.
    // SAFETY: this process never returns to the code that owns the descriptors.
    unsafe { close_all_but_stderr() };
    let mut tracer = Tracer::default();
    while let Ok((thread, status)) = wait_for_thread() {
        // A program that outlives the worker is let go when the tracer ends.
        if thread == worker && !libc::WIFSTOPPED(status) {
            return;
        }
        tracer.handle(thread, status);
    }
}

/// # Safety
///
/// Nothing may use or close those descriptors afterwards.
unsafe fn close_all_but_stderr() {
    let Ok(entries) = std::fs::read_dir("/proc/self/fd") else { return };
    // The listing has a descriptor of its own, so it must be finished first.
    let names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    for name in names {
        match name.to_string_lossy().parse() {
            Ok(libc::STDERR_FILENO) | Err(_) => {}
            // SAFETY: the caller answers for it.
            Ok(descriptor) => _ = unsafe { libc::close(descriptor) },
        }
    }
}

/// Follows the threads of a worker, and the programs that it starts.
#[derive(Default)]
struct Tracer {
    /// For each thread, the name and the target of the call that it is in.
    running: HashMap<pid_t, (&'static str, CallTarget)>,
    /// The program that each child process has started, or is about to.
    programs: HashMap<pid_t, String>,
}

impl Tracer {
    /// Takes note of why a thread has stopped, and lets it go on.
    fn handle(&mut self, thread: pid_t, status: c_int) {
        let signal = libc::WSTOPSIG(status);
        let event = status >> 16;
        if !libc::WIFSTOPPED(status) {
            self.at_end(thread, status);
        } else if signal == SYSCALL_STOP {
            let request = self.at_system_call(thread);
            control(request, thread, 0);
        } else if event == EVENT_STOP && signal != libc::SIGTRAP {
            // The whole worker was stopped, as by SIGSTOP, and must stay so until SIGCONT.
            control(LISTEN, thread, 0);
        } else if event == 0 {
            // A signal is on its way to the thread, and we pass it on.
            control(SYSCALL, thread, signal);
        } else {
            control(SYSCALL, thread, 0);
        }
    }

    /// Reports the end of a program. As in a shell, a signal counts as 128 plus its number.
    fn at_end(&mut self, thread: pid_t, status: c_int) {
        self.running.remove(&thread);
        let Some(program) = self.programs.remove(&thread) else { return };
        if libc::WIFSIGNALED(status) {
            report("exit", 128 + libc::WTERMSIG(status), &program);
        } else {
            report("exit", libc::WEXITSTATUS(status), &program);
        }
    }

    /// A thread stops twice for each call: its arguments show at the entry, its result at the exit.
    /// Returns the request that lets it go on.
    fn at_system_call(&mut self, thread: pid_t) -> c_long {
        let info = call_info(thread).unwrap_or_default();
        let entered = self.running.remove(&thread);
        if info.operation == EXIT {
            if let Some((name, target)) = entered {
                self.at_return(thread, name, target, info.number_or_result);
            }
        } else if info.operation == ENTRY {
            let Some((name, target)) = classify(info.number_or_result as c_long, info.arguments)
            else {
                return SYSCALL;
            };
            if name == "start" {
                // The memory that holds the path is gone once the program runs.
                let program = path(thread, target);
                if gains_privileges(&program) {
                    report(name, 0, &program);
                    return DETACH;
                }
                self.programs.insert(thread, program);
            }
            self.running.insert(thread, (name, target));
        }
        SYSCALL
    }

    /// Reports each call that fails, and each that gets a file or a program.
    fn at_return(&mut self, thread: pid_t, name: &str, target: CallTarget, result: i64) {
        let errno = if (-4095..0).contains(&result) { -result as c_int } else { 0 };
        if name == "start" {
            report(name, errno, self.programs.get(&thread).map_or("", String::as_str));
            if errno != 0 {
                self.programs.remove(&thread);
            }
        } else if errno != 0 || matches!(name, "open" | "create" | "find") {
            report(name, errno, &path(thread, target));
        }
    }
}

fn report(name: &str, code: c_int, path: &str) {
    let line = format!("{MARK}{name}\t{code}\t{}\n", path.replace('\n', " "));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Whether the program is setuid or setgid, or has capabilities of its own.
fn gains_privileges(program: &str) -> bool {
    let mode = std::fs::metadata(program).map_or(0, |file| file.mode());
    mode & 0o6000 != 0
        || rustix::fs::getxattr(program, "security.capability", &mut [0u8; 64][..]).is_ok()
}

/// The path of what a stopped thread's call acts on. It is empty if there is none.
fn path(thread: pid_t, target: CallTarget) -> String {
    match target {
        CallTarget::Path(address) => {
            // A line shorter than PIPE_BUF never mixes with a driver's output.
            let mut bytes = [0; 1024];
            let memory = File::open(format!("/proc/{thread}/mem"));
            let size = memory.and_then(|memory| memory.read_at(&mut bytes, address)).unwrap_or(0);
            let text = bytes[..size].split(|&byte| byte == 0).next().unwrap_or_default();
            String::from_utf8_lossy(text).into_owned()
        }
        CallTarget::Descriptor(number) => {
            let link = format!("/proc/{thread}/fd/{}", number as c_int);
            std::fs::read_link(link).unwrap_or_default().display().to_string()
        }
        CallTarget::Nothing => String::new(),
    }
}
