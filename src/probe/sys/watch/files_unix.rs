//! What this process may do with a file, on Unix. An error is an `errno`.

use rustix::fs::{Access, Mode, OFlags, StatVfsMountFlags};
use rustix::io::Errno;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The effective user, whose rights count.
pub fn user_id() -> Option<u32> {
    Some(rustix::process::geteuid().as_raw())
}

/// The owner, the group and the mode.
pub fn ownership(path: &Path) -> Option<(u32, u32, u32)> {
    let file = path.metadata().ok()?;
    Some((file.uid(), file.gid(), file.mode() & 0o7777))
}

/// Asks whether a node may be read and written, without entering its kernel driver.
pub fn access(path: &Path) -> Result<(), i32> {
    rustix::fs::access(path, Access::READ_OK | Access::WRITE_OK).map_err(Errno::raw_os_error)
}

/// Opens and closes a node as a driver would. It may never return if the GPU is wedged.
pub fn open(path: &Path) -> Result<(), i32> {
    let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::open(path, flags, Mode::empty()).map(drop).map_err(Errno::raw_os_error)
}

/// Whether files may be made in the directory.
pub fn may_write(directory: &Path) -> bool {
    rustix::fs::access(directory, Access::WRITE_OK | Access::EXEC_OK).is_ok()
}

/// Whether the path is on a file system that is mounted read-only.
pub fn is_read_only(path: &Path) -> bool {
    rustix::fs::statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::RDONLY))
}

/// The numbers differ between systems and architectures, so saved facts hold these names.
pub fn error_name(errno: i32) -> Option<&'static str> {
    Some(match errno {
        libc::EPERM => "EPERM",
        libc::ENOENT => "ENOENT",
        libc::EIO => "EIO",
        libc::ENXIO => "ENXIO",
        libc::ENOMEM => "ENOMEM",
        libc::EACCES => "EACCES",
        libc::EBUSY => "EBUSY",
        libc::EEXIST => "EEXIST",
        libc::ENODEV => "ENODEV",
        libc::ENOTDIR => "ENOTDIR",
        libc::EINVAL => "EINVAL",
        libc::EMFILE => "EMFILE",
        libc::ENOEXEC => "ENOEXEC",
        libc::EAGAIN => "EAGAIN",
        libc::EFBIG => "EFBIG",
        libc::ENOSPC => "ENOSPC",
        libc::EROFS => "EROFS",
        libc::EDQUOT => "EDQUOT",
        _ => return None,
    })
}
