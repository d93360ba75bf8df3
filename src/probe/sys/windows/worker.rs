//! A worker, as its supervisor sees it.

use super::channel::{INPUT_VARIABLE, OUTPUT_VARIABLE};
use super::{check, exceptions, pipe};
use crate::model::report::Fault;
use crate::probe::sys::Received;
use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::ptr::null;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, WaitForSingleObject,
};

/// How long a worker that is done may spend unloading its drivers.
const TEARDOWN_MILLISECONDS: u32 = 5000;

/// The running program, to be started again as a worker.
pub struct ThisProgram(PathBuf);

impl ThisProgram {
    pub fn current() -> io::Result<ThisProgram> {
        std::env::current_exe().map(ThisProgram)
    }

    pub fn command(&self) -> Command {
        Command::new(&self.0)
    }
}

/// Windows has no zombies.
pub fn collects_orphans() -> bool {
    true
}

/// A process group of its own ignores Ctrl-C. The child of a program that has no console would
/// open a window for one.
pub fn detach(command: &mut Command) {
    // SAFETY: the call has no preconditions.
    let has_console = unsafe { GetConsoleCP() } != 0;
    command.creation_flags(if has_console { CREATE_NEW_PROCESS_GROUP } else { CREATE_NO_WINDOW });
}

/// A worker process. We hold it by a handle, so there is no id that could come to mean another.
pub struct Worker {
    child: Child,
    /// Closing it kills the worker and all that it has started. Windows does so when we end.
    job: OwnedHandle,
    /// Leads to the thread that writes to the worker.
    input: Option<mpsc::Sender<Vec<u8>>>,
    channel: Option<File>,
    output: Option<File>,
    buffer: Vec<u8>,
}

impl Worker {
    /// A thread does the writing, so `send` never blocks.
    pub fn start(mut command: Command, _: Duration) -> io::Result<Worker> {
        let job = new_job()?;
        let (their_input, writer) = pipe::new()?;
        let (channel, their_channel) = pipe::new()?;
        let (output, their_output) = pipe::new()?;
        let input = start_writer(writer)?;
        for (variable, end) in [(INPUT_VARIABLE, &their_input), (OUTPUT_VARIABLE, &their_channel)] {
            pipe::set_inherited(end, true)?;
            command.env(variable, (end.as_raw_handle() as usize).to_string());
        }
        detach(&mut command);
        command.stdin(Stdio::null()).stdout(their_output.try_clone()?).stderr(their_output);
        let child = command.spawn()?;
        // Until now the worker has only waited for us, and would have ended with its input. Some
        // sandboxes refuse a job, and then it ends at its next message instead.
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
        Ok(Worker {
            child,
            job,
            input: Some(input),
            channel: Some(channel),
            output: Some(output),
            buffer: vec![0; 2 * pipe::CAPACITY],
        })
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        let input = self.input.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        input.send(bytes.into()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Anonymous pipes cannot be waited for, so this looks at them at growing intervals.
    pub fn listen(&mut self, limit: Duration) -> io::Result<Received<'_>> {
        let start = Instant::now();
        let (for_sent, for_printed) = self.buffer.split_at_mut(pipe::CAPACITY);
        loop {
            let has_ended = self.child.try_wait()?.is_some();
            let sent = pipe::read_or_close(&mut self.channel, for_sent);
            let printed = pipe::read_or_close(&mut self.output, for_printed);
            if sent + printed > 0 || has_ended || start.elapsed() >= limit {
                return Ok(Received { sent: &for_sent[..sent], printed: &for_printed[..printed] });
            }
            std::thread::sleep(Duration::from_micros(250) + start.elapsed() / 8);
        }
    }

    pub fn ending(&mut self) -> Option<Fault> {
        let Ok(Some(status)) = self.child.try_wait() else { return None };
        status.code().map(exceptions::fault_of)
    }

    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.child.kill();
    }

    /// The worker may finish its teardown for as long as we live.
    pub fn release(self) -> Child {
        let Worker { child, job, .. } = self;
        if let Ok(process) = child.as_handle().try_clone_to_owned() {
            let _ = std::thread::Builder::new().spawn(move || {
                // SAFETY: the handle is open.
                unsafe { WaitForSingleObject(process.as_raw_handle(), TEARDOWN_MILLISECONDS) };
                drop(job);
            });
        }
        child
    }
}

/// Starts a thread that writes what it is sent, and closes the pipe when the sender is dropped.
fn start_writer(mut pipe: File) -> io::Result<mpsc::Sender<Vec<u8>>> {
    let (sender, queue) = mpsc::channel::<Vec<u8>>();
    std::thread::Builder::new().spawn(move || {
        for bytes in queue {
            if pipe.write_all(&bytes).is_err() {
                break;
            }
        }
    })?;
    Ok(sender)
}

/// A job object whose processes die when it is closed, and show no dialog when they crash.
fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: a job needs neither attributes nor a name, and the handle is ours.
    let created = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
    let job = OwnedHandle::try_from(created).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let class = JobObjectExtendedLimitInformation;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the record is of that class and size.
    check(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    })?;
    Ok(job)
}
