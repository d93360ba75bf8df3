//! What `doctor` needs of the operating system: the system calls that fail in a worker, and what
//! this process may do with a file.

#[cfg_attr(unix, path = "files_unix.rs")]
#[cfg_attr(not(unix), path = "files_other.rs")]
mod files;
#[cfg(target_os = "linux")]
mod system_calls;
#[cfg(target_os = "linux")]
mod trace;

pub use files::{access, error_name, is_read_only, may_write, open, ownership, user_id};

/// A worker that has this variable reports its failed system calls on stderr.
pub const VARIABLE: &str = "CLINFO_INTERNAL_WATCH";
/// The start of such a report. It may follow a driver's unfinished line.
const MARK: &str = "\u{1e}clinfo-watch\t";

/// A system call of a watched worker.
#[derive(Debug, PartialEq)]
pub struct Call<'a> {
    /// | Name | The call |
    /// |---|---|
    /// | `open`, `create`, `stat`, `write`, `ioctl` | Does that to a file |
    /// | `mmap` | Maps memory |
    /// | `execute` | Maps a file, or memory if there is no path, as code |
    /// | `clone` | Starts a thread or a process |
    /// | `find` | Asks whether a file may be run |
    /// | `start`, `exit` | Starts a program; that program ends |
    pub name: &'a str,
    /// 0 if it succeeded. For `exit` it is the program's status.
    pub errno: i32,
    pub path: &'a str,
}

impl Call<'_> {
    /// Splits a line of a worker's output into what a driver printed, and the call that follows it.
    pub fn split(line: &str) -> Option<(&str, Call<'_>)> {
        let (printed, call) = line.split_once(MARK)?;
        let mut fields = call.splitn(3, '\t');
        let name = fields.next()?;
        let errno = fields.next()?.parse().ok()?;
        let path = fields.next()?;
        Some((printed, Call { name, errno, path }))
    }
}

/// Starts the reports if [`VARIABLE`] is set and the system allows it. There are none in a process
/// that has started a thread, so a worker calls this early.
pub fn start_if_requested() {
    #[cfg(target_os = "linux")]
    if std::env::var_os(VARIABLE).is_some() {
        trace::start();
    }
}

/// glibc reserves 64 MiB of address space for each thread that allocates. Under `ulimit -v`, that
/// would end doctor before it could name the limit. Call this before any thread is started.
pub fn spare_address_space() {
    // SAFETY: mallopt has no preconditions.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
