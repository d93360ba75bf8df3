//! Tells the [`Witness`] which thread an exception ends a worker on, and which DLLs are on its stack.

use super::library::write_file_of;
use crate::probe::sys::Witness;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_EXECUTE_HANDLER, EXCEPTION_POINTERS, RtlCaptureStackBackTrace,
    SetUnhandledExceptionFilter,
};

const MAX_FRAMES: usize = 62;
/// In UTF-16 units. The stack may have little room left, so a longer path is cut.
const MAX_PATH_LENGTH: usize = 520;

static WITNESS: OnceLock<Witness> = OnceLock::new();
static HAS_CRASHED: AtomicBool = AtomicBool::new(false);

/// Windows runs no handler for `abort` or `exit`, so only exceptions are seen.
pub fn watch_for_crashes(witness: Witness) {
    if WITNESS.set(witness).is_ok() {
        // SAFETY: the filter has the signature that Windows expects.
        unsafe { SetUnhandledExceptionFilter(Some(on_exception)) };
    }
}

unsafe extern "system" fn on_exception(exception: *const EXCEPTION_POINTERS) -> i32 {
    let Some(witness) = WITNESS.get() else { return EXCEPTION_EXECUTE_HANDLER };
    if HAS_CRASHED.swap(true, Ordering::SeqCst) {
        return EXCEPTION_EXECUTE_HANDLER;
    }
    (witness.thread)();
    // SAFETY: Windows passes a valid record.
    let failed = unsafe { (*(*exception).ExceptionRecord).ExceptionAddress };
    let mut frames = [null_mut(); MAX_FRAMES];
    // SAFETY: the array has room for that many frames.
    let count =
        unsafe { RtlCaptureStackBackTrace(0, MAX_FRAMES as u32, frames.as_mut_ptr(), null_mut()) };
    report_library(witness, failed as usize);
    // The frames before the one that failed are those of this handler.
    let callers = frames[..count.into()].iter().skip_while(|&&frame| frame != failed).skip(1);
    for &caller in callers {
        report_library(witness, caller as usize);
    }
    EXCEPTION_EXECUTE_HANDLER
}

/// Reports the DLL that holds an address, if one does. It allocates nothing.
fn report_library(witness: &Witness, address: usize) {
    let mut buffer = [0; MAX_PATH_LENGTH];
    let path = write_file_of(address, &mut buffer);
    // One unit of UTF-16 takes at most three bytes of UTF-8.
    let mut utf8 = [0; 3 * MAX_PATH_LENGTH];
    let mut size = 0;
    for letter in char::decode_utf16(path.iter().copied()).flatten() {
        size += letter.encode_utf8(&mut utf8[size..]).len();
    }
    if size > 0 {
        (witness.library)(&utf8[..size]);
    }
}
