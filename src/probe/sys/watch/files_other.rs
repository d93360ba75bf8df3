//! The functions of `files_unix.rs` for systems without Unix's permissions, where nothing is denied.

use std::path::Path;

pub fn user_id() -> Option<u32> {
    None
}

pub fn ownership(_: &Path) -> Option<(u32, u32, u32)> {
    None
}

pub fn access(_: &Path) -> Result<(), i32> {
    Ok(())
}

pub fn open(_: &Path) -> Result<(), i32> {
    Ok(())
}

pub fn may_write(_: &Path) -> bool {
    true
}

pub fn is_read_only(_: &Path) -> bool {
    false
}

pub fn error_name(_: i32) -> Option<&'static str> {
    None
}
