//! Follows a program on Linux, and gives our own processes another's user, directory and limits.

mod breakpoints;
mod held_signals;
mod run;
mod tracer;

pub use run::run;

use super::Credentials;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Has the command run with these credentials, or not at all, and in the directory if it may enter
/// that. With credentials it keeps neither our terminal nor the files that we inherited.
pub fn run_as(
    command: &mut Command,
    credentials: Option<&Credentials>,
    directory: Option<&Path>,
) -> io::Result<()> {
    let directory = CString::new(directory.unwrap_or(Path::new(".")).as_os_str().as_bytes())?;
    let credentials = credentials.cloned();
    let mut descriptors: Vec<i32> = Vec::new();
    if credentials.is_some() {
        for entry in std::fs::read_dir("/proc/self/fd")? {
            descriptors.extend(entry?.file_name().to_string_lossy().parse::<i32>());
        }
    }
    let enter = move || {
        // SAFETY: these calls take numbers and C strings, and neither allocate nor lock.
        unsafe {
            if let Some(credentials) = &credentials {
                for &descriptor in descriptors.iter().filter(|&&descriptor| descriptor > 2) {
                    libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
                }
                // Whoever has our terminal can type commands into it.
                let terminal = libc::open(c"/dev/tty".as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
                if terminal >= 0 && libc::ioctl(terminal, libc::TIOCNOTTY) != 0 {
                    return Err(io::Error::last_os_error());
                }
                let Credentials { user, group, groups, has_no_new_privileges } = credentials;
                if libc::chdir(c"/".as_ptr()) != 0
                    || libc::setgroups(groups.len(), groups.as_ptr()) != 0
                    || libc::setresgid(*group, *group, *group) != 0
                    || libc::setresuid(*user, *user, *user) != 0
                {
                    return Err(io::Error::last_os_error());
                }
                rustix::thread::clear_ambient_capability_set().ok();
                if *has_no_new_privileges {
                    rustix::thread::set_no_new_privs(true)?;
                }
            }
            libc::chdir(directory.as_ptr());
        }
        Ok(())
    };
    // SAFETY: the closure makes only system calls.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

/// Sets a soft limit of this process, as far as the hard one allows. `option` is its letter in the
/// shell's `ulimit`, and `u64::MAX` is no limit.
pub fn set_limit(option: &str, value: u64) {
    let resource = match option {
        "v" => Resource::As,
        "d" => Resource::Data,
        "s" => Resource::Stack,
        "n" => Resource::Nofile,
        "u" => Resource::Nproc,
        "l" => Resource::Memlock,
        "f" => Resource::Fsize,
        _ => return,
    };
    let mut limit = getrlimit(resource);
    limit.current = if value == u64::MAX {
        limit.maximum
    } else {
        Some(value.min(limit.maximum.unwrap_or(u64::MAX)))
    };
    let _ = setrlimit(resource, limit);
}

/// The device and the inode, which are the same for every name of one file.
pub fn file_identity(path: &Path) -> Option<(u64, u64)> {
    let file = path.metadata().ok()?;
    Some((file.dev(), file.ino()))
}

pub fn os_string(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).into()
}

/// A path that leads our user's processes to a file that we hold open.
pub fn descriptor_path(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}
