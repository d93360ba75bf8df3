//! What `doctor` needs to follow another program, and to run workers as that program runs. Only
//! Linux has it.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod os;

pub use os::{descriptor_path, file_identity, os_string, run, run_as, set_limit};

use std::ffi::OsString;
use std::path::PathBuf;

pub const IS_SUPPORTED: bool = cfg!(target_os = "linux");

/// Is told what the processes of a program do. The thread in question waits meanwhile.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub trait Follower: Send {
    /// The process has started another executable.
    fn executes(&mut self, process: u32);
    /// A system call of the process named a file.
    fn uses_path(&mut self, process: u32, call: &PathCall);
    /// A system call from this address has ended. The answer holds for the thread that made it.
    fn tracing_after(&mut self, process: u32, caller: u64) -> Tracing;
    /// The process is ending, and still has its memory.
    fn ends(&mut self, process: u32);
    /// Called again and again while the program is not traced, with its first process.
    fn look_at(&mut self, process: u32);
    /// Whether the processes that the program has left behind are of no further interest.
    fn has_seen_enough(&self) -> bool;
}

/// Which system calls of a thread are seen. Its children, its `exec` and its end always are.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
#[derive(Clone, Copy, Default)]
pub enum Tracing {
    #[default]
    AllCalls,
    /// The first that it makes once it has reached a breakpoint, or all if the system has no
    /// breakpoints.
    CallsAt(Breakpoints),
    NoCalls,
}

/// Places in a process's code, of which a processor can watch four.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
#[derive(Clone, Copy)]
pub struct Breakpoints {
    /// A system call, by the address that follows it, as `PathCall::caller` has it.
    pub after_call: u64,
    pub functions: [u64; 3],
}

/// A system call that named a file.
pub struct PathCall {
    pub path: PathBuf,
    /// 0 if it succeeded.
    pub errno: i32,
    /// The address of the code that made the call.
    pub caller: u64,
}

/// A program to run and to follow.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Invocation<'a> {
    /// The program and its arguments.
    pub words: &'a [OsString],
    /// What the program gets in its environment if it cannot be traced.
    pub variables_if_untraced: &'a [(&'a str, OsString)],
}

/// How a program ran, and what of it could not be traced.
#[derive(Default)]
pub struct FollowedRun {
    /// Such as `ended with status 1`. `None` if it still runs.
    pub ending: Option<String>,
    /// The system does not allow tracing.
    pub is_untraced: bool,
    /// Tracing was given up, because the program traces processes itself.
    pub has_own_tracer: bool,
    /// A process started a setuid program, which was let go so that it keeps its privileges.
    pub has_privileged_helper: bool,
    /// Processes that it started were still running when we stopped following.
    pub has_left_processes: bool,
}

/// Who a process runs as.
#[derive(Clone, PartialEq)]
pub struct Credentials {
    pub user: u32,
    pub group: u32,
    pub groups: Vec<u32>,
    pub has_no_new_privileges: bool,
}
