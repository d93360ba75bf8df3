//! Opens shared libraries, and looks into the memory of this process.

use crate::probe::sys::Linking;
use libloading::os::unix::{self, RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{CStr, c_void};
use std::io::Read;
use std::num::NonZeroUsize;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

/// A shared library that is never closed.
#[derive(Clone)]
pub struct Library(&'static unix::Library);

impl Library {
    /// The error is the dynamic linker's own text.
    pub fn open(name: &str, linking: Linking) -> Result<Library, String> {
        let flags = match linking {
            Linking::Lazy => RTLD_LAZY | RTLD_LOCAL,
            Linking::Eager => RTLD_NOW | RTLD_LOCAL,
            Linking::Global => RTLD_LAZY | RTLD_GLOBAL,
        };
        // SAFETY: this runs the library's own code, which is what a worker is there to risk.
        let opened = unsafe { unix::Library::open(Some(name), flags) };
        opened.map(Library::kept_open).map_err(|error| error.to_string())
    }

    /// The program's global scope, which includes what `LD_PRELOAD` names.
    pub fn preloaded() -> Option<Library> {
        // SAFETY: without a name, nothing is loaded. This fails in a static program.
        let program = unsafe { unix::Library::open(None::<&str>, RTLD_LAZY | RTLD_LOCAL) };
        program.ok().map(Library::kept_open)
    }

    fn kept_open(library: unix::Library) -> Library {
        Library(Box::leak(Box::new(library)))
    }

    pub fn symbol(&self, name: &str) -> Option<NonZeroUsize> {
        // SAFETY: the symbol is only taken for an address.
        let symbol = unsafe { self.0.get::<*mut c_void>(name.as_bytes()) };
        NonZeroUsize::new(symbol.ok()?.into_raw() as usize)
    }
}

/// The file of the loaded library that holds an address.
pub fn file_of(address: usize) -> Option<String> {
    // SAFETY: dladdr only compares the address, and on success sets the name to a C string.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address as *const c_void, &mut found) == 0 || found.dli_fname.is_null() {
            return None;
        }
        Some(CStr::from_ptr(found.dli_fname).to_string_lossy().into())
    }
}

/// The word at an address, or `None` if it cannot be read. The word goes through a socket, so that
/// a bad address is an error of the kernel's and not a crash of ours.
pub fn peek(address: usize) -> Option<usize> {
    let mut word = [0; size_of::<usize>()];
    let (writer, mut reader) = UnixStream::pair().ok()?;
    // SAFETY: the kernel reads the address, and refuses one that is not valid.
    unsafe { libc::write(writer.as_raw_fd(), address as *const c_void, word.len()) };
    // If less than the word was written, the read then meets the end of the stream.
    drop(writer);
    reader.read_exact(&mut word).ok()?;
    Some(usize::from_ne_bytes(word))
}

/// Sends on what drivers have printed through C's buffers.
pub fn flush_c_streams() {
    // SAFETY: null means every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
