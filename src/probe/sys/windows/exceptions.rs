//! Tells an exception's code from an exit status, and names it.

use crate::model::report::Fault;
use windows_sys::Win32::Foundation;

/// Pairs each constant with its name.
macro_rules! named {
    ($($name:ident)*) => { [$((Foundation::$name, stringify!($name))),*] };
}

const EXCEPTIONS: &[(i32, &str)] = &named![
    STATUS_ACCESS_VIOLATION STATUS_ARRAY_BOUNDS_EXCEEDED STATUS_ASSERTION_FAILURE STATUS_BREAKPOINT
    STATUS_CONTROL_C_EXIT STATUS_DATATYPE_MISALIGNMENT STATUS_DLL_INIT_FAILED STATUS_DLL_NOT_FOUND
    STATUS_ENTRYPOINT_NOT_FOUND STATUS_FAIL_FAST_EXCEPTION STATUS_FATAL_APP_EXIT
    STATUS_FLOAT_DIVIDE_BY_ZERO STATUS_FLOAT_INVALID_OPERATION STATUS_FLOAT_OVERFLOW
    STATUS_GUARD_PAGE_VIOLATION STATUS_HEAP_CORRUPTION STATUS_ILLEGAL_INSTRUCTION
    STATUS_IN_PAGE_ERROR STATUS_INTEGER_DIVIDE_BY_ZERO STATUS_INTEGER_OVERFLOW
    STATUS_INVALID_CRUNTIME_PARAMETER STATUS_INVALID_HANDLE STATUS_NO_MEMORY
    STATUS_PRIVILEGED_INSTRUCTION STATUS_STACK_BUFFER_OVERRUN STATUS_STACK_OVERFLOW
];

/// A process that dies of an exception has that exception's code as its exit code.
pub fn fault_of(code: i32) -> Fault {
    match exception_name(code) {
        Some(name) => Fault::Signal(format!("{name} ({code:#010X})")),
        None => Fault::Exit(code),
    }
}

fn exception_name(code: i32) -> Option<&'static str> {
    if let Some((_, name)) = EXCEPTIONS.iter().find(|(known, _)| *known == code) {
        return Some(name);
    }
    match code as u32 {
        // The codes of Microsoft's compiler and of GCC.
        0xE06D_7363 | 0x2047_4343 => Some("an uncaught C++ exception"),
        // Above these are small negative numbers, which come from `exit(-1)` and the like.
        0x8000_0000..=0xEFFF_FFFF => Some("an exception"),
        _ => None,
    }
}
