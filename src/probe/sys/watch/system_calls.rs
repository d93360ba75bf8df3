//! The Linux system calls that a watched worker reports, by the names in [`super::Call`].

use libc::{c_int, c_long};

/// What a system call acts on.
#[derive(Clone, Copy)]
pub enum CallTarget {
    /// The address of a C string in the caller.
    Path(u64),
    Descriptor(u64),
    Nothing,
}

#[cfg(any(target_arch = "x86", target_arch = "arm"))]
const MMAP: c_long = libc::SYS_mmap2;
#[cfg(not(any(target_arch = "x86", target_arch = "arm")))]
const MMAP: c_long = libc::SYS_mmap;

/// The name that we report a system call by, and its target. `None` for a call of no interest.
pub fn classify(number: c_long, arguments: [u64; 6]) -> Option<(&'static str, CallTarget)> {
    use CallTarget::{Descriptor, Nothing, Path};
    let [first, second, third, _, fifth, _] = arguments;
    let has = |flags: u64, flag: c_int| flags as c_int & flag != 0;
    let open = |flags| if has(flags, libc::O_CREAT) { "create" } else { "open" };
    let access = |mode| if has(mode, libc::X_OK) { "find" } else { "stat" };
    Some(match number {
        libc::SYS_openat => (open(third), Path(second)),
        libc::SYS_mkdirat => ("create", Path(second)),
        libc::SYS_faccessat | libc::SYS_faccessat2 => (access(third), Path(second)),
        libc::SYS_ioctl => ("ioctl", Descriptor(first)),
        libc::SYS_write
        | libc::SYS_writev
        | libc::SYS_pwrite64
        | libc::SYS_ftruncate
        | libc::SYS_fallocate => ("write", Descriptor(first)),
        libc::SYS_execve => ("start", Path(first)),
        libc::SYS_clone | libc::SYS_clone3 => ("clone", Nothing),
        #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
        libc::SYS_open => (open(second), Path(first)),
        #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
        libc::SYS_mkdir => ("create", Path(first)),
        #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
        libc::SYS_rename => ("create", Path(second)),
        #[cfg(target_arch = "aarch64")]
        libc::SYS_renameat => ("create", Path(arguments[3])),
        #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
        libc::SYS_access => (access(second), Path(first)),
        #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
        libc::SYS_stat => ("stat", Path(first)),
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        libc::SYS_newfstatat => ("stat", Path(second)),
        libc::SYS_mprotect if has(third, libc::PROT_EXEC) => ("execute", Nothing),
        // glibc makes the stacks of threads writable so, which is when limits on memory count.
        libc::SYS_mprotect => ("mmap", Nothing),
        MMAP if has(third, libc::PROT_EXEC) => ("execute", Descriptor(fifth)),
        MMAP => ("mmap", Nothing),
        _ => return None,
    })
}
