//! Starts a program, and waits until it ends or the user presses Ctrl-C.
//!
//! A thread of ours traces it. When that thread ends, the kernel lets all that it traced go on.

use super::held_signals::HeldSignals;
use super::tracer::{self, ProgramTracer};
use crate::probe::sys::follow::{FollowedRun, Follower, Invocation};
use crate::probe::sys::ptrace::wait_for_thread;
use libc::{c_int, pid_t};
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// How often we look at a program that is not traced, and at the time.
const INTERVAL: Duration = Duration::from_millis(5);
/// A launcher may end once it has started the real program, so what it leaves gets this long.
const WAIT_FOR_LEFT_PROCESSES: Duration = Duration::from_secs(5);
/// How long the program may take to end after Ctrl-C.
const WAIT_AFTER_INTERRUPT: Duration = Duration::from_secs(1);

/// What the new process is told before it starts the program.
const TRACED: u8 = 1;
const UNTRACED: u8 = 0;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The program's first process, until it has been collected.
static PROGRAM: AtomicI32 = AtomicI32::new(0);

/// What the tracing thread and the waiting one share.
#[derive(Default)]
struct Progress {
    /// The status of the program's first process.
    status: OnceLock<c_int>,
    tracing_thread: OnceLock<pid_t>,
    must_stop: AtomicBool,
}

/// Runs the program with our standard input, and our stderr for both of its outputs. The error says
/// why it does not start. Call this before any thread has been started.
pub fn run(invocation: &Invocation, follower: &mut dyn Follower) -> io::Result<FollowedRun> {
    let (gate, programs_gate) = UnixStream::pair()?;
    // SAFETY: there is no other thread, so the child inherits no lock that is held.
    let program = match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()),
        0 => {
            drop(gate);
            become_program(invocation, programs_gate)
        }
        program => program,
    };
    drop(programs_gate);
    PROGRAM.store(program, SeqCst);
    // This comes after the fork, so that the program inherits what our caller chose.
    let callers_action = catch_interrupts();
    // SAFETY: no handler is installed. If this is ignored, the system drops the program's status.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };

    let progress = Progress::default();
    let mut deadline = EndOfWait::default();
    let held_signals = HeldSignals::new();
    let mut run = std::thread::scope(|scope| {
        let work = || trace(program, &gate, follower, &progress);
        let Ok(tracing) = std::thread::Builder::new().spawn_scoped(scope, work) else {
            return start_untraced(&gate);
        };
        while !tracing.is_finished() {
            if held_signals.has_one_come() || deadline.has_passed(progress.status.get().is_some()) {
                progress.stop_tracing();
            }
            std::thread::sleep(INTERVAL);
        }
        tracing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    drop(held_signals);
    while progress.status.get().is_none() && !deadline.has_passed(false) {
        follower.look_at(program as u32);
        let mut status = 0;
        // SAFETY: the pointer is to a local variable.
        match unsafe { libc::waitpid(program, &mut status, libc::WNOHANG) } {
            0 => std::thread::sleep(INTERVAL),
            -1 => break,
            _ => _ = progress.status.set(status),
        }
    }
    PROGRAM.store(0, SeqCst);
    // SAFETY: this is the action that the system gave us.
    unsafe { libc::sigaction(libc::SIGINT, &callers_action, std::ptr::null_mut()) };

    let mut errno = [0; 4];
    gate.set_nonblocking(true)?;
    if (&gate).read_exact(&mut errno).is_ok() {
        return Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)));
    }
    run.ending = progress.status.get().map(|&status| describe_ending(status));
    Ok(run)
}

/// The new process waits until it is traced or cannot be. It answers only if the program does not
/// start, with the `errno`.
fn become_program(invocation: &Invocation, mut gate: UnixStream) -> ! {
    let mut order = [UNTRACED];
    if let (Ok(()), [program, arguments @ ..]) = (gate.read_exact(&mut order), invocation.words) {
        let mut command = Command::new(program);
        command.args(arguments).stdout(io::stderr());
        if order == [UNTRACED] {
            command.envs(invocation.variables_if_untraced.iter().cloned());
        }
        let errno = command.exec().raw_os_error().unwrap_or(libc::EINVAL);
        let _ = gate.write_all(&errno.to_ne_bytes());
    }
    // SAFETY: _exit has no preconditions.
    unsafe { libc::_exit(127) }
}

fn start_untraced(mut gate: &UnixStream) -> FollowedRun {
    let _ = gate.write_all(&[UNTRACED]);
    FollowedRun { is_untraced: true, ..FollowedRun::default() }
}

/// The life of the tracing thread.
fn trace(
    program: pid_t,
    mut gate: &UnixStream,
    follower: &mut dyn Follower,
    progress: &Progress,
) -> FollowedRun {
    let _ = progress.tracing_thread.set(rustix::thread::gettid().as_raw_nonzero().get());
    if !tracer::attach(program) {
        return start_untraced(gate);
    }
    let _ = gate.write_all(&[TRACED]);
    let mut tracer = ProgramTracer::new(follower);
    loop {
        let has_ended = progress.status.get().is_some();
        if tracer.run.has_own_tracer {
            tracer.start_leaving();
        } else if progress.must_stop.load(SeqCst) || has_ended && tracer.follower.has_seen_enough()
        {
            tracer.run.has_left_processes = has_ended && tracer.has_threads();
            tracer.start_leaving();
        }
        if tracer.has_left() {
            break;
        }
        let (thread, status) = match wait_for_thread() {
            Ok(event) => event,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => break,
        };
        if thread == program && !libc::WIFSTOPPED(status) {
            PROGRAM.store(0, SeqCst);
            let _ = progress.status.set(status);
        }
        tracer.handle(thread, status);
    }
    tracer.run
}

impl Progress {
    /// The signal ends the tracing thread's wait.
    fn stop_tracing(&self) {
        self.must_stop.store(true, SeqCst);
        IS_INTERRUPTED.store(true, SeqCst);
        if let Some(&thread) = self.tracing_thread.get() {
            // SAFETY: the call takes numbers, and reaches only a thread of this process.
            unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, libc::SIGINT) };
        }
    }
}

/// When we stop waiting. There is none until the program has ended or the user has interrupted it.
#[derive(Default)]
struct EndOfWait(Option<Instant>);

impl EndOfWait {
    fn has_passed(&mut self, has_ended: bool) -> bool {
        let now = Instant::now();
        let wait = if IS_INTERRUPTED.load(SeqCst) {
            WAIT_AFTER_INTERRUPT
        } else if has_ended {
            WAIT_FOR_LEFT_PROCESSES
        } else {
            return false;
        };
        let deadline = self.0.map_or(now + wait, |earlier| earlier.min(now + wait));
        self.0 = Some(deadline);
        now >= deadline
    }
}

/// Installs our handler, and returns the action that it replaces.
fn catch_interrupts() -> libc::sigaction {
    extern "C" fn handle(_: c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // The terminal signals the program too. A signal that was sent to us alone is passed on.
        // SAFETY: the system passes a valid record, and `kill` may be called in a handler.
        unsafe {
            let is_from_terminal = (*info).si_code == libc::SI_KERNEL;
            let program = PROGRAM.load(SeqCst);
            if !IS_INTERRUPTED.swap(true, SeqCst) && !is_from_terminal && program > 0 {
                libc::kill(program, libc::SIGINT);
            }
        }
    }
    // SAFETY: zero is valid for every field, and the handler has the signature of SA_SIGINFO.
    unsafe {
        let (mut action, mut replaced): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGINT, &action, &mut replaced);
        replaced
    }
}

fn describe_ending(status: c_int) -> String {
    let status = ExitStatus::from_raw(status);
    let Some(signal) = status.signal() else {
        return format!("ended with status {}", status.code().unwrap_or_default());
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("was ended by {name}"),
        None => format!("was ended by signal {signal}"),
    }
}
