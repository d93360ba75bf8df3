//! A worker, as its supervisor sees it.

use super::channel::{self, send_all};
use super::kernel::{self, Tether};
use crate::model::report::Fault;
use crate::probe::sys::Received;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

/// The most that one wait reads of the channel, and of the worker's output.
const BUFFER_SIZE: usize = 1 << 16;
/// Once the channel is closed, nothing wakes us when the worker ends, so we look this often.
const ENDING_INTERVAL: Duration = Duration::from_micros(250);

/// A worker process, which leads a process group of its own.
///
/// The system may give a process's id to another as soon as the process is collected. So a worker
/// that has ended is left as a zombie until `release`, which keeps `kill` from hitting a stranger.
pub struct Worker {
    child: Child,
    /// This and `output` are `None` once the worker has closed them.
    channel: Option<UnixStream>,
    output: Option<ChildStderr>,
    tether: Tether,
    state: ProcessState,
    buffer: Vec<u8>,
}

/// What has become of a worker.
enum ProcessState {
    Running,
    /// It has ended in this way, and still holds its id.
    Zombie(Fault),
    /// It has ended, and both its status and its id are gone: the program that uses the library
    /// ignores SIGCHLD, or collects every child itself.
    Collected,
}

/// Keeps the terminal's Ctrl-C from a process. A process group of its own also keeps a driver's
/// `kill(0, ...)` from us and our caller.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

impl Worker {
    /// The worker's only ties to us are the channel and its piped stderr, so one that is stuck in
    /// the kernel can never hold our own output open.
    pub fn start(mut command: Command, send_limit: Duration) -> io::Result<Worker> {
        let (ours, theirs) = channel::pair(send_limit)?;
        detach(&mut command);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().or_else(|_| spawn_plainly(&mut command))?;
        // The command still holds the worker's end, which would keep the channel open.
        drop(command);
        Ok(Worker {
            channel: Some(ours),
            output: child.stderr.take(),
            tether: Tether::to_group(Pid::from_child(&child)),
            child,
            state: ProcessState::Running,
            buffer: vec![0; 2 * BUFFER_SIZE],
        })
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let channel = self.channel.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        send_all(channel.as_fd(), bytes)
    }

    /// Tells the worker that nothing more will be sent.
    pub fn close_input(&mut self) {
        if let Some(channel) = &self.channel {
            let _ = channel.shutdown(Shutdown::Write);
        }
    }

    /// Waits until the worker has sent or printed something, or for `limit`.
    pub fn listen(&mut self, mut limit: Duration) -> io::Result<Received<'_>> {
        if self.channel.is_none() {
            limit = limit.min(ENDING_INTERVAL);
        }
        let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
        let mut sources = Vec::new();
        if let Some(channel) = &self.channel {
            sources.push(PollFd::new(channel, PollFlags::IN));
        }
        if let Some(output) = &self.output {
            sources.push(PollFd::new(output, PollFlags::IN));
        }
        rustix::io::retry_on_intr(|| poll(&mut sources, Some(&limit)))?;
        let is_ready = |source: &PollFd| !source.revents().is_empty();
        let has_sent = self.channel.is_some() && sources.first().is_some_and(is_ready);
        let has_printed = self.output.is_some() && sources.last().is_some_and(is_ready);

        let (for_sent, for_printed) = self.buffer.split_at_mut(BUFFER_SIZE);
        Ok(Received {
            sent: if has_sent { read_or_close(&mut self.channel, for_sent) } else { &[] },
            printed: if has_printed { read_or_close(&mut self.output, for_printed) } else { &[] },
        })
    }

    /// How the worker ended, or `None` while it runs.
    pub fn ending(&mut self) -> Option<Fault> {
        if matches!(self.state, ProcessState::Running) {
            self.update_state();
        }
        match &self.state {
            ProcessState::Running => None,
            ProcessState::Zombie(fault) => Some(fault.clone()),
            ProcessState::Collected => Some(Fault::Signal("an unknown signal".into())),
        }
    }

    /// Kills the worker and all that it has started, without waiting.
    ///
    /// An id is signalled only right after we have seen whose it is, which is the best that POSIX
    /// allows. The group of a worker that our caller has collected is left to the tether.
    pub fn kill(&mut self) {
        let worker = Pid::from_child(&self.child);
        if self.ending().is_none() {
            for descendant in kernel::descendants(worker) {
                let _ = kill_process(descendant, Signal::KILL);
            }
        }
        self.update_state();
        if !matches!(self.state, ProcessState::Collected) {
            let _ = kill_process(worker, Signal::KILL);
            let _ = kill_process_group(worker, Signal::KILL);
        }
        self.tether.kill_group();
    }

    /// Lets the worker outlive us. The caller is to collect the child.
    pub fn release(mut self) -> Child {
        self.tether.untie();
        if matches!(self.state, ProcessState::Zombie(_)) {
            let _ = self.child.try_wait();
        }
        self.child
    }

    fn update_state(&mut self) {
        // After that, the id may be that of another child.
        if !matches!(self.state, ProcessState::Collected) {
            self.state = state_of(&self.child);
        }
    }
}

/// Starts a worker without `posix_spawn`, whose `clone3` old containers refuse, and without
/// `/dev/null`, which a chroot may lack. A worker soon makes its stderr its stdout.
fn spawn_plainly(command: &mut Command) -> io::Result<Child> {
    // SAFETY: the hook does nothing. Having one makes the standard library fork.
    unsafe { command.pre_exec(|| Ok(())) };
    command.stdout(Stdio::piped()).spawn().map_err(|error| {
        let cause = match error.raw_os_error() {
            Some(libc::EPERM) => "a seccomp filter or a security policy forbids it",
            Some(libc::EAGAIN) => "the limit on processes, `ulimit -u` or pids.max, is reached",
            _ => return error,
        };
        io::Error::new(error.kind(), format!("{error}: {cause}"))
    })
}

/// Like `Child::try_wait`, but it does not collect the child. rustix's `waitid` gives no status on
/// NetBSD.
fn state_of(child: &Child) -> ProcessState {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: zero is valid for every field, and each record that waitid writes has a status.
    let (code, status) = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        if libc::waitid(libc::P_PID, child.id() as libc::id_t, &mut info, options) != 0 {
            return ProcessState::Collected;
        }
        (info.si_code, info.si_status())
    };
    match code {
        // The BSDs give more than the eight bits that are an exit status everywhere else.
        libc::CLD_EXITED => ProcessState::Zombie(Fault::Exit(status & 0xff)),
        libc::CLD_KILLED | libc::CLD_DUMPED => ProcessState::Zombie(killed_by(status)),
        _ => ProcessState::Running,
    }
}

fn killed_by(signal: i32) -> Fault {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => Fault::Signal(name.into()),
        None => Fault::Signal(format!("signal {signal}")),
    }
}

/// Reads once, and closes a source that has ended or failed.
fn read_or_close<'a>(source: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(reader) = source else { return &[] };
    let size = reader.read(buffer).unwrap_or(0);
    if size == 0 {
        *source = None;
    }
    &buffer[..size]
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use rustix::process::{WaitOptions, test_kill_process, waitpid};

    fn start(script: &str) -> Worker {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]);
        Worker::start(command, Duration::from_secs(60)).unwrap()
    }

    fn wait_for_ending(worker: &mut Worker) -> Fault {
        loop {
            if let Some(fault) = worker.ending() {
                return fault;
            }
            worker.listen(Duration::from_millis(1)).unwrap();
        }
    }

    #[test]
    fn a_worker_that_has_ended_keeps_its_id_until_it_is_released() {
        for (script, fault) in
            [("exit 7", Fault::Exit(7)), ("kill -USR1 $$", Fault::Signal("SIGUSR1".into()))]
        {
            let mut worker = start(script);
            let id = Pid::from_child(&worker.child);
            assert_eq!(wait_for_ending(&mut worker), fault);
            assert!(test_kill_process(id).is_ok());
            let mut child = worker.release();
            assert!(waitpid(Some(id), WaitOptions::NOHANG).is_err());
            child.wait().unwrap();
        }
    }

    #[test]
    fn what_a_worker_left_is_killed_though_the_caller_has_collected_the_worker() {
        // The child prints only if it is not killed. `read` waits until there is a tether.
        let mut worker = start("until read -r _; do :; done; (sleep 30; echo alive >&2) &");
        worker.send(b"\n").unwrap();
        waitpid(Some(Pid::from_child(&worker.child)), WaitOptions::empty()).unwrap();
        assert_eq!(worker.ending(), Some(Fault::Signal("an unknown signal".into())));
        worker.kill();
        assert_eq!(io::read_to_string(worker.output.take().unwrap()).unwrap(), "");
    }
}
