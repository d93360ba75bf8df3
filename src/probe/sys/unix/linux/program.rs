//! Starts this very program again, however it was started and whatever has become of its file.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The running file, also after it has been replaced or deleted.
const RUNNING: &str = "/proc/self/exe";

/// The running program, to be started again as a worker.
pub struct ThisProgram {
    executable: PathBuf,
    /// Set if the executable is the dynamic linker.
    through_linker: Option<LinkerCommand>,
}

/// The words that follow the dynamic linker in `ld.so OPTIONS PROGRAM`.
struct LinkerCommand {
    options: Vec<OsString>,
    path: PathBuf,
    /// Keeps the program within reach if its path comes to name another file.
    file: File,
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let (Ok(first), Ok(second)) = (first.metadata(), second.metadata()) else { return false };
    first.dev() == second.dev() && first.ino() == second.ino()
}

impl ThisProgram {
    pub fn current() -> io::Result<ThisProgram> {
        let executable = match std::env::current_exe() {
            // Under qemu-user and valgrind, the link reads as our file and leads to theirs.
            Ok(path) if path.exists() && !is_same_file(&path, RUNNING.as_ref()) => path,
            Ok(_) => RUNNING.into(),
            // Packaging checks run in chroots without /proc.
            Err(error) => std::env::args_os().next().ok_or(error)?.into(),
        };
        Ok(ThisProgram { executable, through_linker: LinkerCommand::find() })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.arg0("clinfo");
        if let Some(LinkerCommand { options, path, file }) = &self.through_linker {
            let open_file =
                PathBuf::from(format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()));
            let is_replaced = open_file.exists() && !is_same_file(path, &open_file);
            command.args(options).arg(if is_replaced { &open_file } else { path });
        }
        command
    }
}

impl LinkerCommand {
    /// `None` if the program was started in the usual way.
    fn find() -> Option<LinkerCommand> {
        // The kernel loads no linker for an executable that is itself the linker.
        // SAFETY: getauxval has no preconditions.
        if unsafe { libc::getauxval(libc::AT_BASE) } != 0 {
            return None;
        }
        // The linker takes its own words from our arguments, but the kernel's copy keeps them.
        let command_line = std::fs::read("/proc/self/cmdline").ok()?;
        let words = command_line.strip_suffix(&[0])?.split(|&byte| byte == 0);
        let words: Vec<_> = words.map(OsStr::from_bytes).collect();
        let taken_count = words.len().checked_sub(std::env::args_os().len())?;
        let (program, options) = words.get(1..=taken_count)?.split_last()?;
        let path = std::path::absolute(program).ok()?;
        let options = options.iter().map(Into::into).collect();
        Some(LinkerCommand { options, file: File::open(&path).ok()?, path })
    }
}
