//! The worker's side: its channel to the supervisor, and what it changes as it starts and ends.

use super::{kernel, signals};
use rustix::io::Errno;
use rustix::net::{RecvFlags, SendFlags};
use std::io::{self, Read};
use std::os::fd::{BorrowedFd, IntoRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// The worker's end of a socket. It has two descriptors, since some drivers close descriptors that
/// are not theirs. Those that close all from 3 up spare stdin, and those that close stdin spare
/// the copy.
pub struct Channel {
    copy: RawFd,
}

const STDIN: RawFd = 0;
/// High enough that no file that a driver opens takes the copy's number, should it become free.
const LOWEST_COPY: RawFd = 63;

/// Makes a channel, and gives the supervisor's end and the worker's.
pub(super) fn pair(send_limit: Duration) -> io::Result<(UnixStream, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_write_timeout(Some(send_limit))?;
    // A driver that reads stdin must not wait there.
    theirs.set_read_timeout(Some(Duration::from_millis(20)))?;
    #[cfg(target_vendor = "apple")]
    for end in [&ours, &theirs] {
        rustix::net::sockopt::set_socket_nosigpipe(end, true)?;
    }
    Ok((ours, theirs))
}

/// Unlike `write_all`, it raises no SIGPIPE, and fails if a file has taken the socket's number.
pub(super) fn send_all(socket: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    // On Apple's systems, `pair` has turned SIGPIPE off for the whole socket.
    #[cfg(target_vendor = "apple")]
    let flags = SendFlags::empty();
    #[cfg(not(target_vendor = "apple"))]
    let flags = SendFlags::NOSIGNAL;
    while !bytes.is_empty() {
        let sent = rustix::io::retry_on_intr(|| rustix::net::send(socket, bytes, flags))?;
        bytes = &bytes[sent..];
    }
    Ok(())
}

impl Channel {
    /// Makes the call on the copy, and if that fails on stdin.
    fn with_socket<T>(&self, mut call: impl FnMut(BorrowedFd) -> io::Result<T>) -> io::Result<T> {
        // SAFETY: we never close either. If a driver has, the call fails, since it needs a socket.
        let (copy, stdin) =
            unsafe { (BorrowedFd::borrow_raw(self.copy), BorrowedFd::borrow_raw(STDIN)) };
        call(copy).or_else(|_| call(stdin))
    }

    /// It neither locks nor allocates, so a signal handler may call it.
    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        self.with_socket(|socket| send_all(socket, bytes))
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_socket(|socket| {
            loop {
                match rustix::net::recv(socket, &mut *buffer, RecvFlags::empty()) {
                    // The socket's timeout is meant for drivers that read stdin, and not for us.
                    Err(Errno::AGAIN | Errno::INTR) => {}
                    result => return Ok(result?.0),
                }
            }
        })
    }
}

/// Sets this process up as a worker, and gives its channel.
pub fn become_worker() -> io::Result<Channel> {
    kernel::die_with_supervisor()?;
    let copy = match rustix::io::fcntl_dupfd_cloexec(rustix::stdio::stdin(), LOWEST_COPY) {
        Ok(copy) => copy.into_raw_fd(),
        Err(_) => STDIN,
    };
    rustix::stdio::dup2_stdout(io::stderr())?;
    // Rust's runtime swallows or ignores these, and the calling program may have blocked others.
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGPIPE] {
        signals::restore_default(signal);
    }
    signals::unblock_all();
    Ok(Channel { copy })
}

/// Lets a worker that is done go on without its supervisor, for no longer than `limit`.
pub fn outlive_supervisor(limit: Duration) {
    let timer = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(limit);
        signals::kill_own_group();
    });
    if timer.is_err() {
        signals::restore_default(libc::SIGALRM);
        // SAFETY: alarm has no preconditions.
        unsafe { libc::alarm(limit.as_secs().clamp(1, 60) as u32) };
    }
    // Soon nobody reads what the drivers print, and that must not cut their teardown short.
    signals::ignore(libc::SIGPIPE);
    kernel::outlive_supervisor();
}
