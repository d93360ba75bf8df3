//! Opens DLLs, and looks into the memory of this process.

use super::exceptions::fault_of;
use super::text::{path_buffer, wide};
use crate::model::report::Fault;
use crate::probe::sys::Linking;
use std::ffi::{CString, c_void};
use std::io;
use std::num::NonZeroUsize;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, HMODULE};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::LibraryLoader::*;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// A DLL that is never unloaded, by its module handle.
#[derive(Clone)]
pub struct Library(NonZeroUsize);

impl Library {
    pub fn open(name: &str, linking: Linking) -> Result<Library, String> {
        // Like the Khronos loader, look for a driver's dependencies beside the driver.
        let flags = if linking == Linking::Global { 0 } else { LOAD_WITH_ALTERED_SEARCH_PATH };
        let opened = match Library::load(name, flags) {
            // Windows may refuse the flag.
            Err(error) if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => {
                Library::load(name, 0)
            }
            opened => opened,
        };
        opened.map_err(|error| match error.raw_os_error().map(fault_of) {
            // Windows catches an exception in `DllMain`, and has no message for its code.
            Some(Fault::Signal(exception)) => format!("{name}: {exception} while it was loading"),
            // Some of Windows's messages have a place for the name.
            _ => format!("{name}: {}", error.to_string().replace("%1", "It")),
        })
    }

    fn load(name: &str, flags: LOAD_LIBRARY_FLAGS) -> io::Result<Library> {
        let name = wide(name);
        // SAFETY: this runs the library's own code, which is what a worker is there to risk.
        let module = unsafe { LoadLibraryExW(name.as_ptr(), null_mut(), flags) };
        Library::at(module).ok_or_else(io::Error::last_os_error)
    }

    /// Windows has no global scope of symbols.
    pub fn preloaded() -> Option<Library> {
        None
    }

    fn at(module: HMODULE) -> Option<Library> {
        NonZeroUsize::new(module as usize).map(Library)
    }

    pub fn symbol(&self, name: &str) -> Option<NonZeroUsize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the module is loaded, and the name is a C string.
        let function = unsafe { GetProcAddress(self.0.get() as HMODULE, name.as_ptr().cast()) };
        NonZeroUsize::new(function? as usize)
    }
}

/// Writes the path of the module that holds an address into the buffer, and gives that part of it,
/// which is empty if no module does. It allocates nothing, so that a crash can use it.
pub(super) fn write_file_of(address: usize, buffer: &mut [u16]) -> &[u16] {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = null_mut();
    // SAFETY: the address is only compared. A null one would stand for the program.
    if address == 0 || unsafe { GetModuleHandleExW(flags, address as *const u16, &mut module) } == 0
    {
        return &[];
    }
    // SAFETY: the buffer has that length.
    let length = unsafe { GetModuleFileNameW(module, buffer.as_mut_ptr(), buffer.len() as u32) };
    &buffer[..length as usize]
}

/// The file of the loaded module that holds an address.
pub fn file_of(address: usize) -> Option<String> {
    let file = String::from_utf16_lossy(write_file_of(address, &mut path_buffer()));
    if file.is_empty() { None } else { Some(file) }
}

/// The word at an address, or `None` if it cannot be read.
pub fn peek(address: usize) -> Option<usize> {
    let mut word = 0usize;
    let (from, into) = (address as *const c_void, (&raw mut word).cast());
    // SAFETY: the kernel reads the address, and refuses one that is not valid.
    let copied = unsafe {
        ReadProcessMemory(GetCurrentProcess(), from, into, size_of::<usize>(), null_mut())
    };
    if copied == 0 { None } else { Some(word) }
}

/// Sends on what drivers have printed through C's buffers. Each C runtime has its own, and one
/// that is linked into a driver is out of reach.
pub fn flush_c_streams() {
    type Flush = unsafe extern "C" fn(*mut c_void) -> i32;
    for runtime in ["ucrtbase.dll", "msvcrt.dll"] {
        // SAFETY: the name ends with a NUL.
        let loaded = Library::at(unsafe { GetModuleHandleW(wide(runtime).as_ptr()) });
        if let Some(flush) = loaded.and_then(|runtime| runtime.symbol("fflush")) {
            // SAFETY: that is fflush's signature, and null means every stream.
            unsafe { std::mem::transmute::<usize, Flush>(flush.get())(null_mut()) };
        }
    }
}
