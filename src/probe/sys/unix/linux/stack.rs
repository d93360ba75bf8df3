//! Finds the library of each frame on the calling thread's stack, without allocating.
//!
//! It needs no symbols, so it works in stripped files. `crash` says why a signal handler may use it.

// The unwinder of 32-bit Arm has another interface, so no stack is walked there.
#![cfg_attr(target_arch = "arm", allow(dead_code, unused_imports))]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::OnceLock;

/// A stack that has overflowed has more frames than are worth walking.
const MAX_FRAMES: usize = 256;

/// glibc's `_dl_find_object`, which is documented as safe in a signal handler. It came in 2.35, so
/// linking with it would keep the program from starting on older systems.
type FindObject = unsafe extern "C" fn(address: *mut c_void, found: *mut FoundObject) -> c_int;
static FIND_OBJECT: OnceLock<FindObject> = OnceLock::new();

/// glibc's `struct dl_find_object`.
#[repr(C)]
struct FoundObject {
    flags: u64,
    start: *mut c_void,
    end: *mut c_void,
    link_map: *const LinkMap,
    /// The fields that differ between architectures, of which there are at most ten.
    rest: [u64; 16],
}

/// The start of `struct link_map`.
#[repr(C)]
struct LinkMap {
    load_address: usize,
    file: *const c_char,
}

/// Does what cannot be done in a signal handler.
pub fn prepare() {
    // SAFETY: the name is a C string, and the signature is that of glibc's dlfcn.h.
    let function = unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, c"_dl_find_object".as_ptr());
        std::mem::transmute::<*mut c_void, Option<FindObject>>(address)
    };
    if let Some(function) = function {
        let _ = FIND_OBJECT.set(function);
    }
}

/// The state of a walk.
struct Walk {
    tell: fn(&[u8]),
    frames: usize,
}

/// Calls `tell` with the file of each frame's library, innermost first. The name is the one that
/// the library was loaded by, with its symbolic links, and so matches a driver's registration.
#[cfg(not(target_arch = "arm"))]
pub fn for_each_library(tell: fn(&[u8])) {
    // This is the unwinder of Rust's own panics. `std::backtrace` would allocate.
    type Visit = extern "C" fn(frame: *mut c_void, walk: &mut Walk) -> c_int;
    #[allow(improper_ctypes, reason = "the unwinder only passes the pointer on")]
    unsafe extern "C" {
        fn _Unwind_Backtrace(visit: Visit, walk: &mut Walk) -> c_int;
        fn _Unwind_GetIP(frame: *mut c_void) -> usize;
    }

    /// Any result but 0 ends the walk.
    extern "C" fn visit(frame: *mut c_void, walk: &mut Walk) -> c_int {
        // SAFETY: the frame comes from the unwinder.
        let address = unsafe { _Unwind_GetIP(frame) };
        if let Some(file) = file_holding(address) {
            // SAFETY: the name is a C string, which lasts while the library's code is running.
            (walk.tell)(unsafe { CStr::from_ptr(file) }.to_bytes());
        }
        walk.frames += 1;
        c_int::from(walk.frames == MAX_FRAMES)
    }

    // SAFETY: the callback has the signature that the unwinder asks for.
    unsafe { _Unwind_Backtrace(visit, &mut Walk { tell, frames: 0 }) };
}

#[cfg(target_arch = "arm")]
pub fn for_each_library(_: fn(&[u8])) {}

/// `dladdr` is of no use here: it waits for any thread that is loading a driver.
fn file_holding(address: usize) -> Option<*const c_char> {
    // The outermost frame has no caller.
    if address == 0 {
        return None;
    }
    let file = find_without_lock(address).unwrap_or_else(|| find_under_lock(address));
    if file.is_null() { None } else { Some(file) }
}

/// `None` for other C libraries, and for a library that `dlopen` is still relocating.
fn find_without_lock(address: usize) -> Option<*const c_char> {
    let find_object = FIND_OBJECT.get()?;
    // SAFETY: zero is valid for every field, and on success the record has a link map.
    unsafe {
        let mut found: FoundObject = std::mem::zeroed();
        if find_object(address as *mut c_void, &mut found) != 0 {
            return None;
        }
        Some((*found.link_map).file)
    }
}

/// An address, and the file that holds it once that is found.
struct LibrarySearch {
    address: usize,
    file: *const c_char,
}

/// Null if no library holds the address. This may block, but only on the lock that the unwinder
/// itself takes where there is no `_dl_find_object`.
fn find_under_lock(address: usize) -> *const c_char {
    let mut search = LibrarySearch { address, file: std::ptr::null() };
    // SAFETY: the callback takes its data for a `LibrarySearch`.
    unsafe { libc::dl_iterate_phdr(Some(check_library), (&raw mut search).cast()) };
    search.file
}

/// Any result but 0 ends the search.
unsafe extern "C" fn check_library(
    library: *mut libc::dl_phdr_info,
    _: usize,
    search: *mut c_void,
) -> c_int {
    // SAFETY: the dynamic linker describes a loaded library, and passes our pointer on.
    let (library, search) = unsafe { (&*library, &mut *search.cast::<LibrarySearch>()) };
    let address_in_file = search.address.wrapping_sub(library.dlpi_addr as usize);
    for index in 0..usize::from(library.dlpi_phnum) {
        // SAFETY: the library has that many program headers.
        let segment = unsafe { &*library.dlpi_phdr.add(index) };
        let offset = address_in_file.wrapping_sub(segment.p_vaddr as usize);
        if segment.p_type == libc::PT_LOAD && offset < segment.p_memsz as usize {
            search.file = library.dlpi_name;
            return 1;
        }
    }
    0
}
