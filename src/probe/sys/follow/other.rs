//! The functions of `linux` for the systems on which no program can be followed.

use super::{Credentials, FollowedRun, Follower, Invocation};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn run(_: &Invocation, _: &mut dyn Follower) -> io::Result<FollowedRun> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn run_as(_: &mut Command, _: Option<&Credentials>, _: Option<&Path>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn set_limit(_: &str, _: u64) {}

pub fn file_identity(_: &Path) -> Option<(u64, u64)> {
    None
}

pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn descriptor_path(_: &std::fs::File) -> PathBuf {
    PathBuf::new()
}
