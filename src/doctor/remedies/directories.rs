//! Gives a driver another directory for its cache or its temporary files.

use super::{Remedies, Shell};
use crate::doctor::facts::{Change, Facts, RegisteredDriver, TEMPORARY_DIRECTORIES};
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::runtime::Runtime;

/// The variables that name such a directory, the most particular first.
const VARIABLES: [&str; 7] = [
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "NEO_CACHE_DIR",
    "MESA_SHADER_CACHE_DIR",
    "XDG_CACHE_HOME",
    "TMPDIR",
    "HOME",
];

/// The variables with which a driver would make this file elsewhere, the most particular first.
pub fn variables_that_move(facts: &Facts, path: &str) -> Vec<&'static str> {
    if path.contains("/pocl/kcache") {
        return vec!["POCL_CACHE_DIR"];
    }
    let is_above = |name: &&str| {
        let directory = facts.variable(name).unwrap_or_default();
        !directory.is_empty() && path.starts_with(directory)
    };
    let mut names: Vec<_> = VARIABLES.into_iter().filter(is_above).collect();
    if path.starts_with("/tmp/") && facts.variable("TMPDIR").is_none() {
        names.push("TMPDIR");
    }
    // A cache can move without the whole home.
    if names.first() == Some(&"HOME") {
        names.insert(0, "XDG_CACHE_HOME");
    }
    names
}

/// Whether a new directory in any of these variables helped. `None` if none was tried.
pub fn moving_helps(facts: &Facts, names: &[&str]) -> Option<bool> {
    let changes = names.iter().flat_map(|name| changes(name));
    changes.filter_map(|change| facts.helps(&change)).max()
}

fn changes(name: &str) -> [Change; 3] {
    TEMPORARY_DIRECTORIES.map(|directory| Change::set(name, directory))
}

/// The first new directory that was seen to help. Until one is, all are to be tried, and none is
/// shown. If the variable is at fault, doing without it comes first.
pub fn moves(facts: &Facts, name: &str, advice: &str) -> Vec<Fix> {
    let shell = Shell::new(facts);
    let mut fixes = Vec::new();
    if facts.helps(&Change::unset(name)) == Some(true) {
        fixes.push(shell.change(&format!("Unset {name}"), Change::unset(name)));
    }
    let mut changes = Vec::from(changes(name));
    if let Some(cure) = changes.iter().find(|change| facts.helps(change) == Some(true)) {
        changes = vec![cure.clone()];
    }
    fixes.extend(changes.into_iter().map(|change| shell.change(advice, change).only_if_proven()));
    fixes
}

/// PoCL builds each kernel in its cache, so the directory's name, file system or content may be what
/// makes it fail. The fix is shown only if a trial proves that.
pub fn new_cache(case: &Case, driver: &RegisteredDriver) -> Option<Fix> {
    if driver.runtime() != Some(Runtime::Pocl) {
        return None;
    }
    let change = Change::set("POCL_CACHE_DIR", TEMPORARY_DIRECTORIES[0]);
    let advice = "Give PoCL a new cache, since the fault lies with the directory that it has now";
    Some(Shell::of(case)?.change(advice, change).only_if_proven())
}
