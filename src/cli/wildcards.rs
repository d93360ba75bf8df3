//! Expands wildcards in the arguments, since the shells of Windows leave that to the program.

use crate::probe::SHELL_EXPANDS_WILDCARDS;
use std::ffi::OsString;

/// Our arguments, as a Unix shell would have passed them.
pub fn arguments() -> Vec<OsString> {
    if SHELL_EXPANDS_WILDCARDS {
        return std::env::args_os().collect();
    }
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        let files = argument.to_str().map(matching).unwrap_or_default();
        if files.is_empty() {
            arguments.push(argument);
        } else {
            arguments.extend(files);
        }
    }
    arguments
}

/// As in `dir`, only `*` and `?` are special, and also within quotes: no file's name has them, and
/// PowerShell quotes every path that has a space.
fn matching(pattern: &str) -> Vec<OsString> {
    if !pattern.contains(['*', '?']) || pattern.starts_with('-') {
        return Vec::new();
    }
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let files = glob::glob_with(&pattern.replace('[', "[[]"), options);
    let Ok(files) = files else { return Vec::new() };
    files.filter_map(Result::ok).map(Into::into).collect()
}
