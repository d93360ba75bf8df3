//! All that depends on the operating system.
//!
//! `unix` and `windows` each have the items below, and the rest of the probe uses no others.
//!
//! | For the supervisor | |
//! |---|---|
//! | `ThisProgram::current()`, `.command()` | This program, and a `Command` that starts it again |
//! | `Worker::start(command, limit)` | Starts a worker that dies with us, as do its children. No `send` blocks past the limit |
//! | `.send(bytes)`, `.close_input()` | Writes to the worker, and says that nothing more will come |
//! | `.listen(limit)` | Waits until the worker has sent or printed something, or has ended |
//! | `.ending()` | How it ended, if it has |
//! | `.kill()` | Kills it and all that it has started, without waiting |
//! | `.release()` | Lets it outlive us, and gives the `Child` to be collected |
//! | `detach(command)` | Keeps the terminal's Ctrl-C from a process |
//! | `collects_orphans()` | Whether a worker that outlives us leaves no zombie |
//! | `CAN_CONFINE_LOADER` | Whether variables can make the loader see only chosen drivers |
//! | `registered_libraries(lookup)` | What the loader would try with the variables that `lookup` gives, or `None` where `.icd` files say that |
//! | `LOADER_ADVICE` | A sentence on how to get a loader |
//! | `windows_setup()` | What `doctor` needs to know of Windows, and `None` elsewhere |
//! | `machine_names()` | What the system calls this machine and itself |
//!
//! | For the worker | |
//! |---|---|
//! | `become_worker()` | Gives the `Channel`, joins stdout to stderr, and lets faults end the process as they would an application |
//! | `Channel::send(bytes)`, `Read for &Channel` | A `send` of up to 4 KiB is not split, takes no lock, and is safe in a crash |
//! | `watch_for_crashes(witness)` | Tells the [`Witness`] of a crash or an `exit`, where the system can |
//! | `outlive_supervisor(limit)` | Lets a worker that is done go on, for no longer than the limit |
//! | `Library::open(name, linking)`, `.symbol(name)` | A library that is never closed. The error is the system's own text |
//! | `Library::preloaded()` | The program's global scope, if the system has one |
//! | `LOADER_NAMES` | Where OpenCL is, with the usual name first |
//! | `file_of(address)` | The file of the loaded library that holds an address |
//! | `peek(address)` | The word at an address that may not be valid |
//! | `flush_c_streams()` | Sends on what drivers have printed through C's buffers |

#![allow(unsafe_code)]

pub mod follow;
pub mod pcie;
#[cfg(target_os = "linux")]
mod ptrace;
pub mod watch;
pub mod windows_setup;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

pub use os::{
    CAN_CONFINE_LOADER, Channel, LOADER_ADVICE, LOADER_NAMES, Library, ThisProgram, Worker,
    become_worker, collects_orphans, detach, file_of, flush_c_streams, machine_names,
    outlive_supervisor, peek, registered_libraries, watch_for_crashes, windows_setup,
};

/// The name of the system's function behind [`Library::open`], for messages.
pub const OPEN_FUNCTION: &str = if cfg!(windows) { "LoadLibrary" } else { "dlopen" };

/// Whether the shell expands wildcards. If not, a program gets `*.json` as it was typed.
#[cfg(feature = "cli")]
pub const SHELL_EXPANDS_WILDCARDS: bool = !cfg!(windows);

/// Whether `PATH` and `Path` name the same environment variable.
pub const VARIABLES_IGNORE_CASE: bool = cfg!(windows);

/// What the system calls this machine and itself.
#[derive(Default)]
pub struct MachineNames {
    pub host: Option<String>,
    /// The kernel's release.
    pub kernel: Option<String>,
    pub system: Option<String>,
    /// The product's name.
    pub machine: Option<String>,
}

/// How a library is opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    /// Its symbols are resolved at their first use, as under ocl-icd.
    Lazy,
    /// Every symbol is resolved at once, as under the Khronos loader.
    Eager,
    /// As if the program had been linked with it.
    Global,
}

/// What came from a worker during one wait.
pub struct Received<'a> {
    /// Through its channel.
    pub sent: &'a [u8],
    /// On its stdout and stderr.
    pub printed: &'a [u8],
}

/// The functions that report the end of a worker. They are called on the thread that ends it,
/// perhaps in a signal handler, so they must neither allocate nor lock.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "some systems have no way to call it")]
pub struct Witness {
    /// Called first, and for one thread only.
    pub thread: fn(),
    /// Called with the file of each library on that thread's stack, innermost first.
    pub library: fn(&[u8]),
}
